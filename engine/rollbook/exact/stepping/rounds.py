"""From a call's start to its ends, by way of the stops at which a counted loop goes round, or is over.

The states of a loop such as `for _ in range(n)` leave out how many rounds are left, so each is followed once
however many rounds there are. Chance goes round one round at a time, and a larger count goes on from there.
"""

import math
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from rollbook.core import limits
from rollbook.core.errors import TooBig
from rollbook.exact.budget import Budget
from rollbook.exact.counting.sums import power
from rollbook.exact.guarding.world import World
from rollbook.exact.solving.flow import Uncountable
from rollbook.exact.solving.graph import ENDLESS, Row, merged, summed
from rollbook.exact.solving.search import Search, is_far
from rollbook.exact.stepping.replay import Stopped, Way
from rollbook.exact.stepping.states import States
from rollbook.exact.stepping.thawing import Const

Heads = dict[Any, tuple[list[int], list[int]]]
"""For each stop, its counts and their weights."""


class _Progress(NamedTuple):
    """What is at a loop's head after some rounds, and what has left the loop in them."""

    heads: Heads
    out_of: int
    left: Row = Row([], [], 1)
    work: int = 0


class Rounds(States):
    """A stop is an end that begins with a site. At a loop's head, the count comes third, the first time."""

    def __init__(self, world: World, budget: Budget, precision: float) -> None:
        super().__init__(world, budget, precision)
        self.has_stopped = False
        self._from_heads: tuple[dict[Any, Way], ...] = {}, {}
        self._loops: dict[Hashable, dict[int, _Progress]] = {}

    def ends(self, row: Row) -> Row:
        for _ in range(limits.DEPTH):
            ends = self._solved(row)
            if not any([end is not ENDLESS and type(end[0]) is Const for end in ends.targets]):  # noqa: C419
                return merged(ends.targets, ends.weights, ends.out_of, ends.error) if ends.ticks else ends
            self.has_stopped = True
            row = self._past_stops(ends)
        raise Uncountable  # The function ends by calling itself, and comes back to its loops.

    def _solved(self, row: Row) -> Row:
        if not row.states:
            return row
        search = Search(self.expand, self.precision, self.budget)
        try:
            return search.solve(row)
        except (TooBig, Stopped) as error:
            stopped = error if isinstance(error, Stopped) else Stopped(error)
            stopped.graphs.append([*search.rows, *search.waiting])
            raise stopped from None

    def _past_stops(self, ends: Row) -> Row:
        targets: list[Any] = []
        ticks: list[int] = []
        weights: list[int] = []
        entering: dict[tuple[Const, int], Heads] = {}
        for end, (counts, shares) in _by_target(ends.edges()).items():
            if end is ENDLESS or type(end[0]) is not Const:
                ways: list[Way] = [(end, 0)] * len(counts)
            elif end[0].value.kind == "settle":
                ways = self.past(end, counts)
            else:
                entering.setdefault((end[0], end[2]), {})[*end[:2], None, *end[3:]] = counts, shares
                continue
            targets += [way[0] for way in ways]
            ticks += [way[1] for way in ways]
            weights += shares
        parts = [(merged(targets, weights, ends.out_of, ends.error, ticks), 1, 1)]
        for site, count in sorted(entering, key=lambda each: each[1]):
            heads = entering[site, count]
            share = sum([sum(shares) for _, shares in heads.values()])
            parts.append((self._gone_round(site, heads, share, count), share, ends.out_of))
        return summed(parts)

    def _gone_round(self, site: Const, heads: Heads, out_of: int, count: int) -> Row:
        """Where so many rounds lead."""
        common = math.gcd(*[each for _, shares in heads.values() for each in shares])
        heads = {head: (counts, [w // common for w in shares]) for head, (counts, shares) in heads.items()}
        key = tuple([(head, *counts, *shares) for head, (counts, shares) in heads.items()])
        known = self._loops.setdefault(key, {0: _Progress(heads, out_of // common)})
        done, guesses = max([each for each in known if each <= count]), self.guesses_used
        progress = (not done and self._all_at_once(heads, count)) or self._in_turn(
            site, known[done], done, count
        )
        if guesses == self.guesses_used:
            known[count] = progress
        return summed([(progress.left, 1, 1), (self._onward(progress.heads, progress.out_of, 0), 1, 1)])

    def _all_at_once(self, heads: Heads, count: int) -> _Progress | None:
        """Where a round does nothing but add to the counter, many rounds are a polynomial's power."""
        (head, (counts, _)), *others = heads.items()
        if others or counts != [0] or count < 4:
            return None
        ends = self._solved(self._onward(heads, 1, 1))
        if (
            set(ends.targets) != {head}
            or ends.error
            or sum(ends.weights) < ends.out_of
            or len(ends.targets) < 2
        ):
            return None
        sums = power(dict(zip(ends.ticks or (), ends.weights, strict=True)), count, self.budget)
        return _Progress({head: (list(sums), list(sums.values()))}, sum(sums.values()))

    def _in_turn(self, site: Const, progress: _Progress, done: int, count: int) -> _Progress:
        heads, out_of, left, work = progress
        while done < count and heads:
            if is_far(done, work, work) and _chance(heads, out_of) < self.precision:
                heads = {}
                break
            ends = self._solved(self._onward(heads, out_of, 1))
            heads, out_of = _by_target(ends.edges()), ends.out_of
            others = [end for end in heads if end is ENDLESS or end[0] is not site or end[2] is not None]
            if others or ends.error:
                gone = _as_row({end: heads.pop(end) for end in others}, out_of, ends.error)
                left = summed([(left, 1, 1), (gone, 1, 1)])
            done, work = done + 1, work + 4 * len(ends.targets)
            digits = out_of.bit_length() / 1_000  # Reducing a fraction takes their square.
            size = (len(ends.targets) + len(left.targets)) * (1 + digits) + 5 * digits**2
            self.budget.spend(5 + size / 10, "Repeat fewer times.")
        return _Progress(heads, out_of, left, work)

    def _onward(self, heads: Heads, out_of: int, goes_round: int) -> Row:
        targets: list[Any] = []
        ticks: list[int] = []
        weights: list[int] = []
        known, reached = self._from_heads[goes_round], set()
        for head, (counts, shares) in heads.items():
            if not (way := known.get(head)):
                guesses, [way] = self.guesses_used, self.past(head, [goes_round])
                if guesses == self.guesses_used:
                    known[head] = way
            target, tick = way
            reached.add(target)
            targets += [target] * len(counts)
            ticks += [count + tick for count in counts] if tick else counts
            weights += shares
        if len(reached) < len(heads):
            return merged(targets, weights, out_of, 0, ticks)
        return Row(targets, weights, out_of, 0, ticks if any(ticks) else None)


def _by_target(edges: Iterable[tuple[Any, int, int]]) -> Heads:
    found: Heads = {}
    last = None
    for target, count, weight in edges:
        if target is not last:
            counts, weights = found.setdefault(last := target, ([], []))
        counts.append(count)
        weights.append(weight)
    return found


def _as_row(ends: Heads, out_of: int, error: float) -> Row:
    targets = [end for end, (counts, _) in ends.items() for _ in counts]
    ticks, weights = ([each for parts in ends.values() for each in parts[at]] for at in (0, 1))
    return Row(targets, weights, out_of, error, ticks)


def _chance(heads: Heads, out_of: int) -> float:
    return sum([sum(shares) for _, shares in heads.values()]) / out_of
