"""Following every way through code that cannot be cut, by running it again for each."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, NoReturn, TypeVar

from rollbook.core import limits
from rollbook.core.errors import Place, RollbookError, Unending, authors_line
from rollbook.exact.budget import Budget
from rollbook.exact.solving.graph import Row, State, merged

T = TypeVar("T")
Heard = list[tuple[Any, Any]]
"""What was asked, and each answer."""
Way = tuple[Hashable, int]
"""A target and a tick."""

_AWAY = (
    "A score, a test and a preference must use only what they are given, and not the dice or a roll: ask the "
    "roll first, and use the answer."
)


class Stopped(BaseException):
    """Ends all the work, whatever a rule catches. On its way out it learns where, and in which graphs."""

    def __init__(self, reason: Exception) -> None:
        self.reason = reason
        self.place: Place | None = authors_line(reason)
        self.inputs = ""
        self.graphs: list[list[State]] = []


class _Lost(BaseException):
    """This way is not followed."""


class Fork(NamedTuple):
    asked: Any
    row: Row
    learn: Callable[[Sequence[int]], None] | None = None
    """Tells the throws that were asked about the answer, by its place in the row."""
    may_blur: bool = False
    """Whether they can be told several, when it is known only to be one of those."""


class Replay:
    """`trail` has the fork and the answer taken, for each question of this run and of the one before."""

    def __init__(self, budget: Budget, precision: float) -> None:
        self.trail: list[list[Any]] = []
        self.depth = self.throws = 0
        self.stopped: BaseException | None = None
        self.is_away = False
        self.is_last = False
        """Whether nothing is left to do but give the next answer. Then all its answers are given at once."""
        self.is_alone = False
        """Whether, besides, no more will be asked of the same dice."""
        self.reading: Any = None
        """How the answer will be read, while the call that is being made is one question."""
        self._budget = budget
        self._precision = precision

    def stop(self, reason: BaseException) -> NoReturn:
        self.stopped = self.stopped or (Stopped(reason) if isinstance(reason, Exception) else reason)
        raise self.stopped

    def aside(self, work: Callable[..., T], *args: Any, is_away: bool = False) -> T:
        """Do other work in the middle of a run."""
        saved = self.trail, self.depth, self.throws, self.is_away, self.is_last, self.is_alone, self.reading
        self.trail, self.depth, self.is_away, self.is_last, self.reading = [], 0, is_away, False, None
        try:
            return work(*args)
        finally:
            self.trail, self.depth, self.throws, self.is_away, self.is_last, self.is_alone, self.reading = (
                saved
            )

    def give_up(self) -> None:
        """Forget a run that will be made again, unless it has ended all the work."""
        if isinstance(self.stopped, Stopped):
            self.stopped.place = self.stopped.place or authors_line(self.stopped)
        if self.stopped and not isinstance(self.stopped, _Lost):
            raise self.stopped
        self.trail.clear()
        self.depth, self.stopped = 0, None

    def check_here(self) -> None:
        if self.stopped or self.is_away:
            self.stop(RollbookError(_AWAY))

    def once(self, find: Callable[..., Any], *args: Any) -> Any:
        """Something that need not be worked out again when this run is repeated."""
        return self.fork(_certainly, find, args)

    def fork(self, find: Callable[..., Fork], *args: Any) -> Any:
        """The answer on this way. Only a new question is worked out, by `find`."""
        self.check_here()
        if self.depth == len(self.trail):
            try:
                found = find(*args)
            except BaseException as error:  # It may come from a face that this way never shows.
                self.stop(error)
            if not found.row.targets or (self.depth > limits.QUESTIONS and self._chance() < self._precision):
                self.stop(_Lost())
            self.trail.append([found, 0])
        fork, at = self.trail[self.depth]
        self.depth += 1
        return fork.row.targets[at]

    def _chance(self) -> float:
        self._budget.spend(self.depth / 50)
        return math.prod([fork.row.weights[at] / fork.row.out_of for fork, at in self.trail])

    def count_throw(self) -> None:
        self.throws += 1
        if self.throws > limits.DRAWS:
            self.stop(Unending(f"This rule rolls over {limits.DRAWS:,} times in a row. It may never end."))

    def follow(self, run: Callable[[], Way]) -> Way:
        """Where a run goes. If that depends on the dice, it is a junction."""
        trail = self.trail
        ways: list[tuple[Any, int, int, int]] = []
        heard: dict[Hashable, Heard] = {}
        error = 0.0
        trail.clear()
        while True:
            self.depth = self.throws = 0
            try:
                target, tick = run()
            except _Lost:
                self.stopped = None
            else:
                if not trail:
                    return target, tick
                weight = math.prod([fork.row.weights[at] for fork, at in trail])
                out_of = math.prod([fork.row.out_of for fork, _ in trail])
                error = max(error, sum([fork.row.error for fork, _ in trail]))
                if weight == out_of and not error:
                    self.give_up()
                    return target, tick
                ways.append((target, tick, weight, out_of))
                if target not in heard:
                    heard[target] = [(fork.asked, fork.row.targets[at]) for fork, at in trail[-12:]]
            self._budget.spend(2 + len(trail))
            while trail and trail[-1][1] == len(trail[-1][0].row.targets) - 1:
                trail.pop()
            if not trail:
                self.depth = 0
                break
            trail[-1][1] += 1
        targets, ticks, weights, wholes = zip(*ways, strict=True) if ways else ((), (), (), ())
        out_of = math.lcm(*set(wholes))
        scaled = [weight * (out_of // whole) for weight, whole in zip(weights, wholes, strict=True)]
        return junction(merged(targets, scaled, out_of, error, ticks), heard.__getitem__), 0


def _certainly(find: Callable[..., Any], args: tuple[Any, ...]) -> Fork:
    return Fork(None, Row([find(*args)], [1], 1))


def junction(row: Row, heard: Callable[[Any], Heard]) -> State:
    """A state that is met only once. Its key says what the dice did on the way to each target."""
    state = State(heard)
    state.row = row
    return state
