"""The loops that `Dice` offers. They are plain rules, and their odds are worked out as any rule's are."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from rollbook.core.die import NamedDie
from rollbook.core.errors import RollbookError
from rollbook.core.rule import Rule, rule

if TYPE_CHECKING:
    from rollbook.core.dice import Dice

T = TypeVar("T")
Step = Callable[..., Any]
UNSAID: Any = ...


@dataclass(frozen=True)
class Done(Generic[T]):
    """What a step returns, in place of the next state, to end a loop with `result`."""

    result: T


@dataclass(frozen=True)
class Ending:
    """How `take_turns` ended. `winner` is 0 for the first side, 1 for the second, and None if it never ends.

    `rounds` is None if it never ends, or took more rounds than were being counted.
    """

    winner: int | None
    rounds: int | None


class NeverEnds(Exception):
    """Ends one of the `WATCHED` rules, once it has got to where it could only go on for ever."""


@rule
def repeat(dice: "Dice", step: Step, state: Any, fixed: tuple[Any, ...]) -> Any:
    while True:
        state = step(dice, state, *fixed)
        if isinstance(state, Done):
            return state.result


@rule
def count(dice: "Dice", step: Step, state: Any, fixed: tuple[Any, ...]) -> int:
    steps = 0
    while True:
        steps += 1
        state = step(dice, state, *fixed)
        if isinstance(state, Done):
            return steps


@rule
def reach(dice: "Dice", step: Step, left: int, fixed: tuple[Any, ...]) -> int:
    throws = 0
    while left > 0:
        throws += 1
        left -= step(dice, left, *fixed)
    return throws


def one_throw(dice: "Dice", _: int, die: Any) -> int:
    return dice.roll(1, die).total()


def turn(
    dice: "Dice", state: tuple[int, Any, Any], strike: Step, stance: Step, names: Any, *fixed: Any
) -> Any:
    side, actor, target = state
    dice._announce(side, names)
    after = strike(dice, stance(actor), target, *fixed)
    return Done(side) if isinstance(after, Done) else (1 - side, after, actor)


@rule
def alternate(dice: "Dice", step: Step, state: Any, fixed: tuple[Any, ...], count_to: int) -> Ending:
    turns = 1
    while True:
        turns += count_to > 0
        state = step(dice, state, *fixed)
        if isinstance(state, Done):
            return Ending(state.result, turns // 2 if 0 < turns // 2 <= count_to else None)


WATCHED = (repeat, count, reach, alternate)


class Loops:
    """The methods of `Dice` that repeat something."""

    def loop(self: Any, step: Step, state: Hashable, *fixed: Any, endless: Any = UNSAID) -> Any:
        """Repeat `state = step(dice, state, *fixed)` until it gives `Done(result)`, and give that result.

        If it can never end from where it has got to, give `endless`.
        """
        return _or_endless(self, endless, repeat, step, state, fixed)

    def count_steps(self: Any, step: Step, state: Hashable, *fixed: Any, endless: Any = UNSAID) -> Any:
        """Like `loop`, but give the number of steps taken, the last included."""
        return _or_endless(self, endless, count, step, state, fixed)

    def throws_to_reach(
        self: Any, target: int, die: int | Sequence[int] | NamedDie | Rule[..., int], *, endless: Any = UNSAID
    ) -> Any:
        """Throw a die again and again, and give the number of throws that bring its total to `target`."""
        return _or_endless(self, endless, reach, one_throw, target, (self._cast(die),)) if target > 0 else 0

    def take_turns(
        self: Any,
        strike: Step,
        first: T,
        second: T,
        *fixed: Any,
        stance: Callable[[T], Hashable],
        count_to: int = 0,
        names: tuple[str, str] | None = None,
    ) -> Ending:
        """A loop for two sides that act in turn, each changing only the other.

        `strike(dice, stance(actor), target, *fixed)` gives the target's next state, or `Done` when the actor
        has won. `stance` is all that matters about the actor, so each strike is worked out once for each
        stance and not once for each pair of states. Rounds are counted as far as `count_to`. When it is
        rolled, each turn is headed by its round and one of `names`.
        """
        ending: Ending = self._take_turns(
            strike, (first, second), fixed, stance, count_to, names
        ) or _or_endless(
            self,
            Ending(None, None),
            alternate,
            turn,
            (0, first, second),
            (strike, stance, names, *fixed),
            count_to,
        )
        return ending


def _or_endless(dice: "Dice", endless: Any, loop: Rule[..., Any], *inputs: Any) -> Any:
    try:
        return loop(dice, *inputs)
    except NeverEnds:
        if endless is UNSAID:
            raise RollbookError("This loop can go on for ever. Say what that gives, with endless=…") from None
        return endless
