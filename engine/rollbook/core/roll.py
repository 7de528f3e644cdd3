"""A roll: dice on the table, and the questions that a rule may ask of them."""

from collections.abc import Callable, Hashable, Iterable
from enum import Enum
from typing import Any, NoReturn, Protocol

from rollbook.core import limits
from rollbook.core.errors import RollbookError
from rollbook.core.questions import Beats, Count, Faces, Question, Sets, Total
from rollbook.core.values import identity
from rollbook.core.views import Both, Cancel, Match, Only, Ranks, View, moved

_EVERY = limits.DRAWS * limits.DICE
Throws = tuple[Any, ...]
"""An interpreter's own record of each throw, by slot."""


class Thrower(Protocol):
    """What a roll needs of the dice that threw it."""

    def _ask(self, question: Question, throws: Throws, quietly: bool = False) -> Any: ...

    def _passing(self, test: Callable[[Any], object], view: View, throws: Throws) -> list[Any]: ...

    def _hold(self, count: int, face: Any) -> "Roll": ...


class Roll:
    """Some dice, to ask about as often as a rule likes."""

    __slots__ = ("_dice", "_throws", "_view")

    def __init__(self, dice: Thrower, view: View, throws: Throws) -> None:
        self._dice = dice
        self._view = view
        self._throws = throws

    def total(self, score: Callable[[Any], int] | None = None) -> int:
        """The sum of the faces, or of `score(face)` for each die. No dice total 0."""
        total: int = self._dice._ask(Total(self._view, score), self._throws)
        return total

    def count(self, *faces: Any, at_least: Any = None, at_most: Any = None) -> int:
        """How many dice show one of `faces`, within the bounds. With neither, how many there are."""
        view = self.only(*faces, at_least=at_least, at_most=at_most)._view
        count: int = self._dice._ask(Count(view), self._throws)
        return count

    def highest(self, k: int = 1) -> int:
        """The sum of the `k` highest dice."""
        return self.keep_highest(k).total()

    def lowest(self, k: int = 1) -> int:
        """The sum of the `k` lowest dice."""
        return self.keep_lowest(k).total()

    def faces(self) -> tuple[Any, ...]:
        """Every face, lowest first."""
        faces: tuple[Any, ...] = self._dice._ask(Faces(self._view), self._throws)
        return faces

    def sets(self, key: Callable[[Any], Hashable] | None = None) -> tuple[int, ...]:
        """The size of each group of two or more dice that match, or whose `key(face)` does, largest first."""
        sets: tuple[int, ...] = self._dice._ask(Sets(self._view, key), self._throws)
        return sets

    def beats(self, other: "Roll") -> int:
        """Pair the two rolls off from the top, ignoring spare dice, and count the pairs this one wins."""
        view, throws = self._beside(other)
        wins: int = self._dice._ask(Beats(self._view, view), throws)
        return wins

    def keep_highest(self, k: int = 1) -> "Roll":
        return self._part(Ranks(self._view, 0, how_many(k, "keep")))

    def drop_highest(self, k: int = 1) -> "Roll":
        return self._part(Ranks(self._view, how_many(k, "drop"), _EVERY))

    def keep_lowest(self, k: int = 1) -> "Roll":
        return self.drop_highest(max(0, self._size() - how_many(k, "keep")))

    def drop_lowest(self, k: int = 1) -> "Roll":
        return self.keep_highest(max(0, self._size() - how_many(k, "drop")))

    def only(self, *faces: Any, at_least: Any = None, at_most: Any = None) -> "Roll":
        """The dice that `count` would count."""
        if not faces and at_least is None and at_most is None:
            return self
        return self._part(Only(self._view, Match(*self._meant(faces), at_least, at_most)))

    def without(self, *faces: Any) -> "Roll":
        """The dice that show none of `faces`."""
        return self._part(Only(self._view, Match(*self._meant(faces), wanted=False))) if faces else self

    def __sub__(self, other: "Roll") -> "Roll":
        """The dice left when each die of `other` cancels one of the same face."""
        view, throws = self._beside(other)
        return Roll(self._dice, Cancel(self._view, view), throws)

    def __add__(self, other: "Roll | tuple[Any, ...] | list[Any]") -> "Roll":
        """One pool of both rolls. A tuple or a list adds dice that are held, showing those faces."""
        if not isinstance(other, tuple | list):
            view, throws = self._beside(other)
            return Roll(self._dice, Both(self._view, view), throws)
        pool, keys = self, list(map(identity, other))
        for key, face in dict(zip(keys, other, strict=True)).items():
            pool += self._dice._hold(keys.count(key), face)
        return pool

    def __bool__(self) -> bool:
        raise RollbookError(
            "A roll is neither true nor false. Ask it something, such as .total() or .count()."
        )

    def __eq__(self, other: object) -> bool:
        raise RollbookError(
            "A roll cannot be compared. Ask it something first, such as .total() or .faces()."
        )

    def _is_no_number(self, *_: object) -> NoReturn:
        raise RollbookError("A roll is not a number or a list. Ask it something first, such as .total().")

    __lt__ = __le__ = __gt__ = __ge__ = __iter__ = __int__ = __radd__ = __mul__ = _is_no_number

    def __repr__(self) -> str:
        raise RollbookError("A roll has no text of its own. Ask it something first, such as .faces().")

    def __deepcopy__(self, _: object) -> "Roll":
        """Dice that have been thrown stay as they fell."""
        return self

    def _part(self, view: View) -> "Roll":
        return Roll(self._dice, view, self._throws)

    def _size(self) -> int:
        known = self._view.size()
        return self._dice._ask(Count(self._view), self._throws, quietly=True) if known is None else known

    def _meant(self, given: tuple[Any, ...]) -> tuple[tuple[Any, ...] | None, frozenset[Hashable]]:
        """Each of `given` is a face, several faces, or a test of a face."""
        faces: list[Any] = []
        passing: list[Any] = []
        for each in given:
            if type(each) is int:
                faces.append(each)
            elif callable(each) and not isinstance(each, Enum):
                passing += self._dice._passing(each, self._view, self._throws)
            elif type(each) in (tuple, frozenset):
                faces += [each] if self._is_a_face(each) else each
            elif isinstance(each, Iterable) and not isinstance(each, str | tuple | Enum):
                faces += each
            else:
                faces.append(each)
        return tuple(faces) if given else None, frozenset(map(identity, passing))

    def _is_a_face(self, several: object) -> bool:
        return any(several in throw.die.faces for throw in self._view.throws())

    def _beside(self, other: object) -> tuple[View, Throws]:
        """The other roll's view, and the throws of both."""
        if not isinstance(other, Roll):
            raise RollbookError(f"A roll combines with another roll, not {other!r}. Ask for .total() first.")
        if other._dice is not self._dice:
            raise RollbookError("These rolls come from different dice. Pass a roll to the rule that uses it.")
        throws = {id(throw): throw for throw in (*self._throws, *other._throws)}
        slots = list(throws)
        return moved(other._view, [slots.index(id(throw)) for throw in other._throws]), (*throws.values(),)


def how_many(count: object, verb: str) -> int:
    if not isinstance(count, int) or count < 0:
        raise RollbookError(f"Cannot {verb} {count!r} dice: it must be a whole number, 0 or more.")
    return int(count)
