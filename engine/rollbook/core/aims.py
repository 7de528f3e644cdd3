"""What a player wants, and what best play says about a choice."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Protocol

from rollbook.core.errors import RollbookError, clip
from rollbook.core.values import Ranked

Aim = Callable[[Any], Any] | Literal["high", "low"]
Worth = tuple[float, ...]
"""The mean of each of an aim's priorities, under best play from here on."""


def checked(aim: Any) -> Aim:
    if not callable(aim) and aim not in ("high", "low"):
        raise RollbookError(f'An aim is "high", "low", or a function that scores a result, not {aim!r}.')
    return aim  # type: ignore[no-any-return]


def priorities(found: Any) -> tuple[Any, ...]:
    """What an aim gave. A dict names each."""
    return tuple(found.values()) if type(found) is dict else found if type(found) is tuple else (found,)


def score(aim: Aim, result: Any) -> dict[Any, Fraction]:
    """Each priority, by its name or its place, as a number of which more is better."""
    found = aim(result) if callable(aim) else result
    numbers = []
    for each in priorities(found):
        number = each.rank if isinstance(each, Ranked) else each
        if not isinstance(number, int | Fraction | float) or not math.isfinite(number):
            raise RollbookError(
                f"An aim must give a number, a bool, or a tuple or dict of them, not {clip(repr(found))}."
            )
        numbers.append(Fraction(number) * (-1 if aim == "low" else 1))
    return dict(zip(found, numbers, strict=True) if type(found) is dict else enumerate(numbers))


class Advice(NamedTuple):
    """`best` is the option that best play takes, and `tied` are all that are worth as much, by their places.

    An option from which play need never end has no worth. For a rival, the best is the one worth least.
    """

    options: Sequence[Any]
    worths: Sequence[Worth | None]
    best: int
    tied: Sequence[int]
    ask: str = ""
    is_rivals: bool = False


Chart = dict[tuple[Any, ...], list[Advice]]
"""For each value of some variables, each different piece of advice that is given while they have it."""


class Adviser(Protocol):
    """Follows one roll of a rule that has an aim. It is told each throw's faces, and each option taken."""

    def saw(self, faces: tuple[Any, ...]) -> None: ...

    def advice(self) -> Advice:
        """On the next choice that has two options or more."""

    def took(self, option: int) -> None: ...
