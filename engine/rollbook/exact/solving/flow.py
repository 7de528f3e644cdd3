"""Letting chance flow through a graph, in whole numbers, from its start to its ends."""

import math
from collections.abc import Mapping
from heapq import heappop, heappush
from typing import Any

from rollbook.core import limits
from rollbook.exact.budget import Budget
from rollbook.exact.solving import sweeping
from rollbook.exact.solving.cycles import EXACT_BITS, PRECISION, Eliminator, Tangled, Ways, returns_last
from rollbook.exact.solving.graph import ENDLESS, Row, State, components

ROUNDING = 1e-13
"""The most that rounding to `PRECISION` bits can add up to, in all the work that a budget allows."""

_LOST = object()


class Uncountable(Exception):
    """A variable cannot be left out of the states and counted beside them, as had been hoped."""


class Network:
    """A graph in numbers. A key is `place * across + count * along`, and no edge leads to a lower key.

    Where a counter rises on a cycle it is time, and comes first in the key. Cycles that take no time are
    solved, or, if there are too many, swept.
    """

    def __init__(self, start: Row, rows: Mapping[State, Row], budget: Budget) -> None:
        self._budget = budget
        self._rows = [start, *rows.values()]
        self._states = states = len(self._rows)
        numbers: dict[Any, int] = {state: index for index, state in enumerate([None, *rows]) if index}
        numbers |= {ENDLESS: states, _LOST: states + 1}
        self._targets = [
            [numbers.get(t) or numbers.setdefault(t, len(numbers) + 1) for t in row.targets]
            for row in self._rows
        ]
        self._ends = list(numbers)[states - 1 :]
        self._size = states + len(self._ends)
        self._inner = [[t for t in targets if t < states] for targets in self._targets]
        self._counts = any(row.rewards for row in self._rows)
        self._timed = self._is_tangled = self.rounded = False
        budget.spend(3 + states + sum(map(len, self._targets)) / 10)

        groups = components(states, self._inner.__getitem__)
        for group in filter(self._is_cycle, groups):
            self._inspect(group)
        if self._timed:
            if any(min(row.rewards) < 0 for row in self._rows if row.rewards):
                raise Uncountable
            self._inner = [
                [t for t, reward, _ in self._edges(s) if t < states and not reward] for s in range(states)
            ]
            groups = components(states, self._inner.__getitem__)
        try:
            self._ways = self._eliminated(groups)
        except Tangled:
            if self._counts:
                raise Uncountable from None
            self._is_tangled, self._ways = True, self._lay_out(groups)

    def _edges(self, state: int) -> Any:
        row = self._rows[state]
        return zip(self._targets[state], row.rewards or [0] * len(row.weights), row.weights, strict=True)

    def _is_cycle(self, group: list[int]) -> bool:
        return len(group) > 1 or group[0] in self._inner[group[0]]

    def _inspect(self, group: list[int]) -> None:
        """A cycle with no way out is endless."""
        inside = set(group)
        rows = [self._rows[state] for state in group]
        leaks = any(row.tail > limits.TAIL for row in rows)
        if leaks or any(t not in inside for state in group for t in self._targets[state]):
            self._timed |= self._counts and any(
                k and t in inside for s in group for t, k, _ in self._edges(s)
            )
            return
        for state, row in zip(group, rows, strict=True):
            self._rows[state] = Row([ENDLESS], [sum(row.weights)], row.out_of)
            self._targets[state], self._inner[state] = [self._states], []

    def _lay_out(self, groups: list[list[int]]) -> list[Ways]:
        order = [state for group in groups for state in group]
        self._start = order.index(0)
        span = 2 * sum(max(map(abs, row.rewards)) for row in self._rows if row.rewards) + 1
        self._across, self._along = (1, self._size) if self._timed else (span, 1)
        keys = list(range(0, self._size * self._across, self._across))
        lost = keys[self._states + 1]
        for place, state in enumerate(order):
            keys[state] = place * self._across
        laid = []
        for state in order:
            row = self._rows[state]
            if row.rewards:
                ways = {keys[t] + reward * self._along: weight for t, reward, weight in self._edges(state)}
            else:
                ways = dict(zip(map(keys.__getitem__, self._targets[state]), row.weights, strict=True))
            if tail := row.out_of - sum(row.weights):
                ways[lost] = tail
            laid.append(ways)
        return laid

    def _eliminated(self, groups: list[list[int]]) -> list[Ways]:
        groups = [returns_last(group, self._inner) if len(group) > 4 else group for group in groups]
        laid = self._lay_out(groups)
        eliminator = Eliminator(self._budget)
        end = 0
        for group in groups:
            end += len(group)
            if self._is_cycle(group):
                rows = {place * self._across: laid[place] for place in range(end - len(group), end)}
                eliminator.eliminate(rows)
                laid[end - len(group) : end] = rows.values()
        self.rounded = eliminator.rounded
        return laid

    def _locate(self, key: int) -> tuple[int, int]:
        """The place and the count."""
        if self._timed:
            return key % self._size, key // self._size
        place = (key + self._across // 2) // self._across
        return place, key - place * self._across

    def flow(self, precision: float) -> Row:
        """Where time could go on for ever, what is far rarer than `precision` is left unfollowed."""
        errors = [row.error for row in self._rows if row.error]
        error = max(errors, default=0) * min(len(errors), 100)
        if self._is_tangled:
            chances = sweeping.swept(self._ways, self._start, precision, self._budget)
            weights = {key: max(1, int(chance * 2.0**500)) for key, chance in chances.items() if chance}
            return self._row(weights, 0, error + sweeping.ROUNDING)
        across, half, size, timed, states = (
            self._across,
            self._across // 2,
            self._size,
            self._timed,
            self._states,
        )
        moves = [
            (sum(ways.values()), [(key - place * across, weight) for key, weight in ways.items()])
            for place, ways in enumerate(self._ways)
        ]
        self.rounded |= bool(errors)
        waiting = [self._start * across]
        held, ended = {waiting[0]: 1}, dict[int, int]()
        whole, least, lost, work = 1, 0, 0, 0
        scaled: dict[int, int] = {}
        while waiting:
            key = heappop(waiting)
            weight = held.pop(key)
            place = key % size if timed else (key + half) // across
            if place >= states:
                ended[key] = weight
                continue
            if weight < least:
                lost += weight
                continue
            out_of, edges = moves[place]
            share, rest = divmod(weight, out_of)
            if rest and not (self.rounded and share >> PRECISION):
                self.rounded |= whole.bit_length() > EXACT_BITS
                if self.rounded:
                    factor = 1 << 2 * PRECISION + max(0, out_of.bit_length() - weight.bit_length())
                else:  # With some to spare, as the same factor will be wanted again.
                    factor = out_of // math.gcd(rest, out_of)
                    scaled[factor] = times = min(16, 2 * scaled.get(factor, 0) or 1)
                    factor **= times
                held = {each: mass * factor for each, mass in held.items()}
                ended = {each: mass * factor for each, mass in ended.items()}
                whole, lost, share = whole * factor, lost * factor, weight * factor // out_of
                least = whole // int(10_000 / precision) if timed else 0
                work += len(held) + len(ended)
            for step, ways in edges:
                if (target := key + step) in held:
                    held[target] += share * ways
                else:
                    held[target] = share * ways
                    heappush(waiting, target)
            work += len(edges) + 6
            if work > 5_000:
                self._budget.spend(work * (1 + share.bit_length() / 1_000) / 30)
                work = 0
        return self._row(ended, lost, error + ROUNDING * self.rounded)

    def _row(self, ended: dict[int, int], lost: int, error: float) -> Row:
        found: dict[tuple[int, int], int] = {}
        for key, weight in ended.items():
            place, count = self._locate(key)
            if place == self._states + 1:
                lost += weight
            else:
                found[place, count] = found.get((place, count), 0) + weight
        common = math.gcd(lost, *found.values())
        weights = [weight // common for weight in found.values()]
        targets = [self._ends[place - self._states] for place, _ in found]
        rewards = [count for _, count in found] if self._counts else None
        return Row(targets, weights, sum(weights) + lost // common, error, rewards)
