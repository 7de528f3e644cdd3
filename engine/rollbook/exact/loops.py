"""Loops: a step on a state, with equal states merged and cycles solved."""

import math
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any

from rollbook import limits
from rollbook.dice import Done, Endless
from rollbook.errors import TooBig
from rollbook.exact.budget import Budget
from rollbook.exact.replay import Raised
from rollbook.odds import Odds
from rollbook.values import identity

Rows = Callable[[Any], Odds[Any]]
ROUNDING = 1e-10
"""The stated error of a chain that is solved in floats. Only additions of positive terms accumulate it."""

ENDLESS = -1
_FEW_STATES = 5_000
_EXACT_EDGES = 30_000
_EXACT_CYCLE_EDGES = 1_500
_ADVICE = "Keep less in the loop's state, so that more states are equal."


def _is_end(value: object) -> bool:
    return type(value) is Done or type(value) is Raised


class Graph:
    """States are numbered from 0, and ends from -2 down; `ENDLESS` is -1."""

    def __init__(self, rows: Rows, start: Any) -> None:
        self._rows = rows
        self._numbers: dict[Hashable, int] = {identity(start): 0}
        self._found: dict[int, Odds[int]] = {}
        self.states = [start]
        self.ends: list[Any] = [Endless()]
        self.error = 0.0

    def row(self, state: int) -> Odds[int]:
        if state not in self._found:
            odds = self._rows(self.states[state])
            self._found[state] = Odds(list(map(self._number, odds.results)), odds.weights, odds.out_of)
            self.error = max(self.error, odds.error)
        return self._found[state]

    def _number(self, value: Any) -> int:
        key = identity(value)
        if key not in self._numbers:
            if _is_end(value):
                self.ends.append(value.result if type(value) is Done else value)
                self._numbers[key] = -len(self.ends)
            else:
                self._numbers[key] = len(self.states)
                self.states.append(value)
                if len(self.states) > limits.STATES:
                    raise TooBig(f"This loop has more than {limits.STATES:,} states. {_ADVICE}")
        return self._numbers[key]

    def is_finite(self) -> bool:
        """Find every state, unless there seems to be no end of them."""
        done = depth = 0
        while done < len(self.states):
            depth += 1
            if depth > limits.DEPTH and len(self.states) > _FEW_STATES:
                return False
            for done in range(done + 1, len(self.states) + 1):  # noqa: B020
                self.row(done - 1)
        return True

    def trapped(self) -> set[int]:
        """The states, of those found, from which no end can be reached."""
        sources: dict[int, list[int]] = {}
        for state, row in self._found.items():
            for target in row.results:
                sources.setdefault(target, []).append(state)
        free = [target for target in sources if target not in self._found]
        trapped = set(self._found)
        for target in free:
            for state in sources.get(target, ()):
                if state in trapped:
                    trapped.remove(state)
                    free.append(state)
        return trapped


def follow(rows: Rows, start: Any, counted: bool, precision: float, budget: Budget) -> Odds[Any]:
    """The odds of a loop's result or, if `counted`, of its number of steps."""
    graph = Graph(rows, start)
    finite = graph.is_finite()
    if counted or not finite:
        return _step_by_step(graph, finite, counted, precision, budget)
    table = [graph.row(state) for state in range(len(graph.states))]
    rounded = sum(len(row.weights) for row in table) > _EXACT_EDGES or _back_edges(table) > _EXACT_CYCLE_EDGES
    divide: Callable[[int, int], Any] = int.__truediv__ if rounded else Fraction
    chances = [
        {t: divide(w, row.out_of) for t, w in zip(row.results, row.weights, strict=True)} for row in table
    ]
    lost = -len(graph.ends) - 1
    for chance, row in zip(chances, table, strict=True):
        if missing := row.out_of - sum(row.weights):
            chance[lost] = divide(missing, row.out_of)
    ends = absorb(chances, {0: 1}, budget)
    ends.pop(lost, None)
    error = graph.error * len(table) + (ROUNDING if rounded and (len(ends) > 1) else 0)
    if rounded and not error:
        ends = dict.fromkeys(ends, 1) if all(lost not in row for row in chances) else ends
    return Odds.from_chances(((graph.ends[-1 - end], chance) for end, chance in ends.items()), error)


def _order(targets: Sequence[Any], starts: Any) -> list[int]:
    """States in reverse postorder: each comes before those it leads to, but for cycles."""
    finished = []
    seen = set()
    stack = [(-1, iter(starts))]
    while stack:
        for target in stack[-1][1]:
            if target >= 0 and target not in seen:
                seen.add(target)
                stack.append((target, iter(targets[target])))
                break
        else:
            finished.append(stack.pop()[0])
    return finished[-2::-1]


def forward_order(targets: Sequence[Any]) -> list[int] | None:
    """An order in which no state leads to an earlier one, if there is such an order."""
    order = _order(targets, range(len(targets)))
    place = {state: index for index, state in enumerate(order)}
    goes_back = any(t >= 0 and place[t] < place[state] for state in order for t in targets[state])
    return None if goes_back else order


def _back_edges(table: Sequence[Odds[int]]) -> int:
    place = {state: index for index, state in enumerate(_order([row.results for row in table], [0]))}
    return sum(t >= 0 and place[t] < index for state, index in place.items() for t in table[state].results)


def absorb(rows: list[dict[int, Any]], start: dict[int, Any], budget: Budget) -> dict[int, Any]:
    """The chance of reaching each end. States are removed one by one, their ways out given to their ways in."""
    order = _order(rows, start)
    place = {state: index for index, state in enumerate(order)}
    later: dict[int, set[int]] = {}
    for state in order:
        for target in rows[state]:
            if target >= 0 and place[target] < place[state]:
                later.setdefault(target, set()).add(state)
    for state in order:
        row = rows[state]
        if row.pop(state, None) is not None:
            leaving = sum(row.values())
            row = {target: chance / leaving for target, chance in row.items()} or {ENDLESS: 1}
        sources = [source for source in sorted(later.pop(state, ())) if place[source] > place[state]]
        for source in [None, *sources]:
            into = start if source is None else rows[source]
            if share := into.pop(state, 0):
                bits = getattr(share, "denominator", 0).bit_length()
                budget.spend(len(row) * (0.3 + (bits / 1_500) ** 2 if bits else 0.02), _ADVICE)
                for target, chance in row.items():
                    if target in into:
                        into[target] += share * chance
                    else:
                        into[target] = share * chance
                        if source is not None and target >= 0:
                            later.setdefault(target, set()).add(source)
    return start


def _step_by_step(graph: Graph, finite: bool, counted: bool, precision: float, budget: Budget) -> Odds[Any]:
    """Move all the chance forward a step at a time, in whole numbers, until none or next to none is left."""
    trapped = graph.trapped()
    targets = (
        [() if s in trapped else graph.row(s).results for s in range(len(graph.states))] if finite else []
    )
    ends = finite and forward_order(targets) is not None and all(s not in t for s, t in enumerate(targets))
    going = {0: 1}
    out_of = 1
    ended: list[tuple[Any, int, int]] = []
    steps = 0
    while going and (
        ends or sum(going.values()) / out_of >= precision or not (finite or steps > limits.DEPTH)
    ):
        steps += 1
        scale = math.lcm(*{graph.row(state).out_of for state in going})
        out_of *= scale
        before, going = going, {}
        edges = 0
        for state, weight in before.items():
            row = Odds([ENDLESS], [1], 1) if state in trapped else graph.row(state)
            weight *= scale // row.out_of
            edges += len(row.weights)
            for target, ways in zip(row.results, row.weights, strict=True):
                going[target] = going.get(target, 0) + weight * ways
        budget.spend(1 + edges * (1 + out_of.bit_length() / 1_000) / 30, _ADVICE)
        for end in [target for target in going if target < 0]:
            result = graph.ends[-1 - end]
            is_count = counted and type(result) not in (Endless, Raised)
            ended.append((steps if is_count else result, going.pop(end), out_of))
    results = [result for result, _, _ in ended]
    weights = [weight * (out_of // part) for _, weight, part in ended]
    return Odds(results, weights, out_of, graph.error * steps).of(lambda result: result)


def can_end(rows: Rows, start: Any) -> bool:
    seen = {identity(start)}
    waiting = [start]
    while waiting and len(seen) < _FEW_STATES:
        odds = rows(waiting.pop())
        if odds.tail or any(map(_is_end, odds.results)):
            return True
        for state in reversed(odds.results):
            if (key := identity(state)) not in seen:
                seen.add(key)
                waiting.append(state)
    return bool(waiting)
