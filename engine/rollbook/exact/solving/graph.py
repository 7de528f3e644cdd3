"""A rule as a graph: each state has a row, which says where chance takes it."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

ENDLESS = ...
"""The end of whatever has none."""


Way = Any
"""Where a step leads: a state or an end, or a pair of one of those and the edge's reward."""


class Options(NamedTuple):
    """A choice. `order` has the options' places, in the order in which a tie is decided."""

    ways: list[Way]
    order: list[int]
    is_rivals: bool


class State:
    """A node of chance, which has a `row`, or of choice, which has `options`. Any other node is an end."""

    __slots__ = ("ends", "key", "options", "row")

    def __init__(self, key: Any) -> None:
        self.key = key
        self.row: Row | None = None
        self.options: Options | None = None
        self.ends: Row | None = None


class Row:
    """Distinct targets and their weights. What those fall short of `out_of` was not followed.

    `rewards` is what the way to each target adds to a counter that the states leave out. `error` bounds any
    rounding, and `cost` is the work that the row took.
    """

    __slots__ = ("_states", "cost", "error", "out_of", "rewards", "targets", "weights")

    def __init__(
        self,
        targets: Sequence[Any],
        weights: Sequence[int],
        out_of: int,
        error: float = 0,
        rewards: Sequence[int] | None = None,
    ) -> None:
        self.targets = targets
        self.weights = weights
        self.out_of = out_of
        self.error = error
        self.rewards = rewards
        self.cost = 0.0
        self._states: list[State] | None = None

    @property
    def tail(self) -> float:
        """The chance that was not followed."""
        return (self.out_of - sum(self.weights)) / self.out_of

    def edges(self) -> Iterable[tuple[Any, int, int]]:
        return zip(self.targets, self.rewards or [0] * len(self.targets), self.weights, strict=True)

    @property
    def states(self) -> list[State]:
        if self._states is None:
            self._states = [target for target in self.targets if type(target) is State]
        return self._states


def merged(targets: Sequence[Hashable], weights: Sequence[int], out_of: int, error: float) -> Row:
    """A row from targets that may repeat."""
    sums: dict[Any, int] = dict.fromkeys(targets, 0)
    if len(sums) == len(targets):
        return Row(targets, weights, out_of, error)
    for target, weight in zip(targets, weights):  # noqa: B905
        sums[target] += weight
    return Row(list(sums), list(sums.values()), out_of, error)


def row_of(ways: Sequence[Way], weights: Sequence[int], out_of: int, error: float = 0) -> Row:
    """A row from ways that may repeat."""
    row = merged(ways, weights, out_of, error)
    if tuple in map(type, row.targets):
        row.targets, row.rewards = zip(*map(parted, row.targets), strict=True)
    return row


def parted(way: Way) -> tuple[Any, int]:
    return way if type(way) is tuple else (way, 0)


def onward(node: Any) -> Sequence[Any]:
    """The nodes that this one is known to lead to."""
    if type(node) is not State:
        return ()
    return (
        [parted(way)[0] for way in node.options.ways]
        if node.options
        else node.row.targets
        if node.row
        else ()
    )


def reachable(start: Way) -> dict[Any, State | None]:
    """Each node that has been found from here, nearest first, with the state before it."""
    before: dict[Any, State | None] = {parted(start)[0]: None}
    waiting = list(before)
    for node in waiting:
        for target in onward(node):
            if target not in before:
                before[target] = node
                waiting.append(target)
    return before


def reduced(row: Row) -> Row:
    """Put a new row in its lowest terms."""
    if (common := math.gcd(row.out_of, *row.weights)) > 1:
        row.weights, row.out_of = [each // common for each in row.weights], row.out_of // common
    return row


def components(count: int, after: Callable[[int], Iterable[int]]) -> list[list[int]]:
    """The sets of nodes that can all reach each other, each before those it leads to, by Tarjan's method.

    Nodes are numbered from 0. Within a set, too, few edges lead to an earlier node.
    """
    found: list[list[int]] = []
    low = [0] * count
    finished: list[int] = []
    clock = 0
    for root in range(count):
        if low[root]:
            continue
        low[root] = clock = clock + 1
        path = [(root, clock, iter(after(root)), len(finished))]
        while path:
            node, entered, targets, base = path[-1]
            for target in targets:
                if not low[target]:
                    low[target] = clock = clock + 1
                    path.append((target, clock, iter(after(target)), len(finished)))
                    break
                if low[target] < low[node]:
                    low[node] = low[target]
            else:
                path.pop()
                finished.append(node)
                if low[node] == entered:
                    found.append(finished[base:][::-1])
                    del finished[base:]
                    for member in found[-1]:
                        low[member] = count + 1
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]
    return found[::-1]
