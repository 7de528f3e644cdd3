"""A rule as a graph: each state has a row, which says where chance takes it."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

ENDLESS = ...
"""The end of whatever has none."""


class State:
    """Whatever a row leads to that is not a `State` is an end."""

    __slots__ = ("ends", "key", "row")

    def __init__(self, key: Any) -> None:
        self.key = key
        self.row: Row | None = None
        self.ends: Row | None = None


class Row:
    """Distinct targets and their weights. What those fall short of `out_of` was not followed.

    `ticks` is what the way to each target adds to a counter that the states leave out. `error` bounds any
    rounding, and `cost` is the work that the row took.
    """

    __slots__ = ("_states", "cost", "error", "out_of", "targets", "ticks", "weights")

    def __init__(
        self,
        targets: Sequence[Any],
        weights: Sequence[int],
        out_of: int,
        error: float = 0,
        ticks: Sequence[int] | None = None,
    ) -> None:
        self.targets = targets
        self.weights = weights
        self.out_of = out_of
        self.error = error
        self.ticks = ticks
        self.cost = 0.0
        self._states: list[State] | None = None

    @property
    def tail(self) -> float:
        """The chance that was not followed."""
        return (self.out_of - sum(self.weights)) / self.out_of

    def edges(self) -> Iterable[tuple[Any, int, int]]:
        return zip(self.targets, self.ticks or [0] * len(self.targets), self.weights, strict=True)

    @property
    def states(self) -> list[State]:
        if self._states is None:
            self._states = [target for target in self.targets if type(target) is State]
        return self._states


def merged(
    targets: Sequence[Hashable],
    weights: Sequence[int],
    out_of: int,
    error: float,
    ticks: Sequence[int] | None = None,
) -> Row:
    """A row from targets that may repeat."""
    keys = list(zip(targets, ticks)) if ticks and any(ticks) else targets  # noqa: B905
    sums: dict[Any, int] = dict.fromkeys(keys, 0)
    if len(sums) == len(keys):
        return Row(targets, weights, out_of, error, None if keys is targets else ticks)
    for key, weight in zip(keys, weights):  # noqa: B905
        sums[key] += weight
    if keys is targets:
        return Row(list(sums), list(sums.values()), out_of, error)
    return Row([key[0] for key in sums], list(sums.values()), out_of, error, [key[1] for key in sums])


def summed(parts: Sequence[tuple[Row, int, int]]) -> Row:
    """Rows as one. Each is given with the share that it counts for, as a weight and a whole."""
    error = sum([row.error for row, _, _ in parts])
    parts = [each for each in parts if each[0].targets]
    if len(parts) == 1 and parts[0][1] == parts[0][2] and parts[0][0].error == error:
        return parts[0][0]
    out_of = math.lcm(*[row.out_of * whole for row, _, whole in parts])
    targets: list[Any] = []
    ticks: list[int] = []
    weights: list[int] = []
    for row, share, whole in parts:
        scale = out_of // (row.out_of * whole) * share
        targets += row.targets
        ticks += row.ticks or [0] * len(row.targets)
        weights += [scale * each for each in row.weights]
    return reduced(merged(targets, weights, out_of, error, ticks))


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
