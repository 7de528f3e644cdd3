"""Following every way through code that has no states, by running it again for each."""

import math
import random
from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple, NoReturn, TypeVar

from rollbook.core import limits
from rollbook.core.errors import RollbookError, TooBig, Unending, authors_line
from rollbook.exact.budget import Budget
from rollbook.exact.signals import Interrupt, Stopped
from rollbook.exact.solving.graph import Row, State, Way, row_of

T = TypeVar("T")
_AWAY = (
    "A score, a test and a preference must use only what they are given, and not the dice or a roll: ask the "
    "roll first, and use the answer."
)


_TOO_MANY = (
    "This has too many ways through to follow one by one, and equal ones cannot be merged: its dice are "
    "thrown in a generator, a `with` or a library's function, or while it holds something that cannot be "
    "copied. Throw them in a plain loop, or ask one roll: dice.roll(20, 6).count(at_least=3)."
)
_MANY, _SAMPLES = 2_000, 20


class _Lost(Interrupt):
    """This way is not followed."""


class Fork(NamedTuple):
    row: Row
    learn: Callable[[int], None] | None = None
    """Tells the throws that were asked about the answer, by its place in the row."""


class Replay:
    """`trail` has the row and the answer taken, for each question of this run and of the one before."""

    def __init__(self, budget: Budget, precision: float) -> None:
        self.trail: list[list[Any]] = []
        self.depth = self.throws = 0
        self.stopped: BaseException | None = None
        self._is_away = False
        self._chance: random.Random | None = None
        self._rarity = 0.0
        self._budget = budget
        self._precision = precision

    def stop(self, reason: BaseException) -> NoReturn:
        self.stopped = self.stopped or (Stopped(reason) if isinstance(reason, Exception) else reason)
        raise self.stopped

    def nested(self, work: Callable[..., T], *args: Any, is_away: bool = False) -> T:
        """Do other work in the middle of a run. If it `is_away`, it may not use the dice."""
        saved = self.trail, self.depth, self.throws, self._is_away, self._chance
        self.trail, self.depth, self._is_away, self._chance = [], 0, is_away, None
        try:
            return work(*args)
        finally:
            self.trail, self.depth, self.throws, self._is_away, self._chance = saved

    def sampled(self, run: Callable[[], T], chance: random.Random) -> T | None:
        """One way through, taken at random. None if that way is not followed."""

        def sample() -> T | None:
            self._chance, self._rarity = chance, 0
            try:
                return run()
            except _Lost:
                self.stopped = None
                return None

        return self.nested(sample)

    def give_up(self) -> None:
        """Forget a run that will be made again, unless it has ended all the work."""
        if isinstance(self.stopped, Stopped):
            self.stopped.place = self.stopped.place or authors_line(self.stopped)
        if self.stopped and not isinstance(self.stopped, _Lost):
            raise self.stopped
        self.trail.clear()
        self.depth, self.stopped = 0, None

    def check_here(self) -> None:
        if self.stopped or self._is_away:
            self.stop(RollbookError(_AWAY))

    def once(self, find: Callable[..., Any], *args: Any) -> Any:
        """Something that need not be worked out again when this run is repeated."""
        return self.fork(_certainly, find, args)

    def fork(self, find: Callable[..., Fork], *args: Any) -> Any:
        """The answer on this way. Only a new question is worked out, by `find`."""
        self.check_here()
        if self.depth == len(self.trail):
            try:
                row = find(*args).row
            except BaseException as error:  # It may come from a face that this way never shows.
                self.stop(error)
            if not row.targets:
                self.stop(_Lost())
            if self._chance:
                reached = list(accumulate(row.weights))
                at = bisect(reached, self._chance.randrange(reached[-1]))
                self._rarity += math.log(reached[-1]) - math.log(row.weights[at])
                return row.targets[at]
            if self.depth > limits.QUESTIONS and self._likelihood() < self._precision:
                self.stop(_Lost())
            self.trail.append([row, 0])
        row, at = self.trail[self.depth]
        self.depth += 1
        return row.targets[at]

    def _likelihood(self) -> float:
        self._budget.spend(self.depth / 50)
        return math.prod([row.weights[at] / row.out_of for row, at in self.trail])

    def count_throw(self) -> None:
        self.throws += 1
        if self.throws > limits.DRAWS:
            self.stop(Unending(f"This rule rolls over {limits.DRAWS:,} times in a row. It may never end."))

    def each(self, run: Callable[[], T]) -> Iterator[T]:
        """What each way through gives. `trail` has that way, until the next is asked for."""
        trail = self.trail
        trail.clear()
        while True:
            self.depth = self.throws = 0
            try:
                found = run()
            except _Lost:
                self.stopped = None
            else:
                yield found
            if trail:
                self._budget.spend(2 + 2 * len(trail))
            while trail and trail[-1][1] == len(trail[-1][0].targets) - 1:
                trail.pop()
            if not trail:
                self.depth = 0
                return
            trail[-1][1] += 1

    def follow(self, run: Callable[[], Way]) -> Way:
        """Where a run goes. If that depends on the dice, it is a junction."""
        ways, weights, wholes, error = [], [], [], 0.0
        for way in self.each(run):
            ways.append(way)
            if len(ways) == _MANY:
                self._foresee(run)
            weights.append(math.prod([row.weights[at] for row, at in self.trail]))
            wholes.append(math.prod([row.out_of for row, _ in self.trail]))
            error = max(error, sum([row.error for row, _ in self.trail]))
        if len(ways) == 1 and weights == wholes and not error:
            return ways[0]
        out_of = math.lcm(*set(wholes))
        scaled = [weight * (out_of // whole) for weight, whole in zip(weights, wholes, strict=True)]
        return junction(row_of(ways, scaled, out_of, error))

    def _foresee(self, run: Callable[[], Way]) -> None:
        """If most ways through, taken at random, are rarer than 1 in n, then there are about n or more."""
        chance, rarities = random.Random(0), []
        for _ in range(_SAMPLES):
            self.sampled(run, chance)
            rarities.append(self._rarity)
        if sorted(rarities)[_SAMPLES // 4] > math.log(limits.BRANCHES):
            raise Stopped(TooBig(_TOO_MANY))


def _certainly(find: Callable[..., Any], args: tuple[Any, ...]) -> Fork:
    return Fork(Row([find(*args)], [1], 1))


def junction(row: Row) -> State:
    """A state that is met only once, and so has no key."""
    state = State(None)
    state.row = row
    return state
