"""Letting chance flow through a graph that has no cycles. Most have none, and this way is far quicker."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from rollbook.exact.budget import Budget
from rollbook.exact.solving.cycles import EXACT_BITS
from rollbook.exact.solving.graph import Row, State, reduced

_LONGEST = 300
"""States on one way through the graph. Each takes a frame of Python's stack."""


class _Unsuited(Exception):
    """The graph has a cycle, or is too long."""


def drained(start: Row, rows: Mapping[State, Row], budget: Budget) -> Row | None:
    """The odds of each end. `rows` must have every state."""
    wholes: dict[State, int] = {}
    order: list[tuple[Any, Row]] = []

    def whole_of(state: Any, row: Row, depth: int) -> int:
        """A number that every way on from here divides."""
        whole, wholes[state] = 1, 0
        for target in row.states:
            if (after := wholes.get(target)) is None and depth < _LONGEST:
                after = whole_of(target, rows[target], depth + 1)
            if not after:
                raise _Unsuited
            if whole % after:
                whole = math.lcm(whole, after)
        order.append((state, row))
        wholes[state] = whole = whole * row.out_of
        return whole

    try:
        whole = whole_of(None, start, 0)
    except _Unsuited:
        return None
    if whole.bit_length() > EXACT_BITS:
        return None
    order.reverse()
    cost = (1 + whole.bit_length() / 1_000) / 30
    is_counted = any([row.rewards for _, row in order])  # noqa: C419
    ends = reduced((_counted if is_counted else _plain)(order, whole, budget, cost))
    if any([row.error for _, row in order]):  # noqa: C419
        errors: dict[State, float] = {}
        for state, row in reversed(order):
            ends.error = errors[state] = row.error + max(map(errors.__getitem__, row.states), default=0)
    return ends


def _plain(order: list[tuple[Any, Row]], whole: int, budget: Budget, cost: float) -> Row:
    held, work = {None: whole}, 0
    so_far = held.get
    for state, row in order:
        share = held.pop(state) // row.out_of
        for target, weight in zip(row.targets, row.weights):  # noqa: B905
            held[target] = so_far(target, 0) + share * weight
        work += len(row.targets) + 6
    budget.spend(work * cost)
    return Row(list(held), list(held.values()), whole)


def _counted(order: list[tuple[Any, Row]], whole: int, budget: Budget, cost: float) -> Row:
    """Each state holds a weight for each count."""
    held: dict[Any, dict[int, int]] = defaultdict(dict)
    (_, start), *later = order
    scale = whole // start.out_of
    for target, reward, weight in start.edges():
        held[target][reward] = scale * weight
    for state, row in later:
        out_of = row.out_of
        shares = [(count, weight // out_of) for count, weight in held.pop(state).items()]
        budget.spend((len(row.targets) + 1) * (len(shares) + 2) * cost)
        for target, reward, weight in row.edges():
            into = held[target]
            so_far = into.get
            for count, share in shares:
                count += reward
                into[count] = so_far(count, 0) + share * weight
    ends = Row([], [], whole, 0, [])
    for target, counts in held.items():
        ends.targets += [target] * len(counts)  # type: ignore[operator]
        ends.rewards += counts  # type: ignore[operator]
        ends.weights += counts.values()  # type: ignore[operator]
    return ends
