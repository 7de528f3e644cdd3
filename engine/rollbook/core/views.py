"""Views: which of the dice on the table a roll holds, such as the best three of one throw.

They are tuples, which are quick to make and to hash.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from rollbook.core.die import Die
from rollbook.core.errors import RollbookError
from rollbook.core.values import identity, order


class Shown(Protocol):
    """One die, or one card, that has come to rest."""

    @property
    def face(self) -> Any: ...


S = TypeVar("S", bound=Shown)


def highest_first(dice: Iterable[S]) -> list[S]:
    listed = list(dice)
    whole = all([type(each.face) is int for each in listed])  # noqa: C419
    return sorted(listed, key=lambda each: each.face if whole else order(each.face), reverse=True)


class Match(NamedTuple):
    """Which faces are meant: those equal to one of `faces` or known by one of `keys`, within the bounds."""

    faces: tuple[Any, ...] | None = None
    keys: frozenset[Hashable] = frozenset()
    at_least: Any = None
    at_most: Any = None
    wanted: bool = True

    def __call__(self, face: Any) -> bool:
        fits = (
            (self.faces is None or face in self.faces or (self.keys and identity(face) in self.keys))
            and (self.at_least is None or face >= self.at_least)
            and (self.at_most is None or face <= self.at_most)
        )
        return bool(fits) == self.wanted


class Throw(NamedTuple):
    """All the dice of one throw. `slot` is its place among the throws of a roll.

    For cards, `left` counts each face in the deck that they were drawn from.
    """

    slot: int
    count: int  # type: ignore[assignment]
    die: Die
    left: tuple[int, ...] = ()

    def dice(self, hands: Sequence[Sequence[S]]) -> list[S]:
        """The dice in the view, given those of each slot."""
        return list(hands[self.slot])

    def size(self) -> int | None:
        """How many dice it holds, where that does not depend on the faces."""
        return self.count

    def throws(self) -> "list[Throw]":
        return [self]

    def over(self, change: "Callable[[Throw], View]") -> "View":
        """The same view of other throws."""
        return change(self)


class Both(NamedTuple):
    left: "View"
    right: "View"

    def throws(self) -> list[Throw]:
        return self.left.throws() + self.right.throws()

    def over(self, change: "Callable[[Throw], View]") -> "View":
        return Both(self.left.over(change), self.right.over(change))

    def dice(self, hands: Sequence[Sequence[S]]) -> list[S]:
        return self.left.dice(hands) + self.right.dice(hands)

    def size(self) -> int | None:
        left, right = self.left.size(), self.right.size()
        return None if left is None or right is None else left + right


class Cancel(NamedTuple):
    """The left, less one die for each of the same face in the right. `kind` makes it unequal to a `Both`."""

    left: "View"
    right: "View"
    kind: str = "cancel"

    def throws(self) -> list[Throw]:
        return self.left.throws() + self.right.throws()

    def over(self, change: "Callable[[Throw], View]") -> "View":
        return Cancel(self.left.over(change), self.right.over(change))

    def dice(self, hands: Sequence[Sequence[S]]) -> list[S]:
        mine, theirs = self.left.dice(hands), self.right.dice(hands)
        refuse_twins([each.face for each in mine + theirs])
        cancelling = Counter(each.face for each in theirs)
        left = []
        for each in reversed(mine):
            cancelling[each.face] -= 1
            left += [each] if cancelling[each.face] < 0 else []
        return left[::-1]

    def size(self) -> None:
        return None


def refuse_twins(faces: Sequence[Any]) -> None:
    if len(set(faces)) < len(set(map(identity, faces))):
        raise RollbookError(
            "Some of these faces are equal without being the same, so it is not clear which are cancelled."
        )


class Only(NamedTuple):
    inner: "View"
    match: Match

    def throws(self) -> list[Throw]:
        return self.inner.throws()

    def over(self, change: "Callable[[Throw], View]") -> "View":
        return Only(self.inner.over(change), self.match)

    def dice(self, hands: Sequence[Sequence[S]]) -> list[S]:
        return [each for each in self.inner.dice(hands) if self.match(each.face)]

    def size(self) -> None:
        return None


class Ranks(NamedTuple):
    """A slice of the dice, highest first."""

    inner: "View"
    start: int
    stop: int

    def throws(self) -> list[Throw]:
        return self.inner.throws()

    def over(self, change: "Callable[[Throw], View]") -> "View":
        return Ranks(self.inner.over(change), self.start, self.stop)

    def dice(self, hands: Sequence[Sequence[S]]) -> list[S]:
        return highest_first(self.inner.dice(hands))[self.start : self.stop]

    def size(self) -> int | None:
        whole = self.inner.size()
        return None if whole is None else len(range(whole)[self.start : self.stop])


View = Throw | Both | Cancel | Only | Ranks


def is_whole(view: View) -> bool:
    """Whether a view holds all the dice of its throws."""
    return type(view) is Throw or (type(view) is Both and is_whole(view.left) and is_whole(view.right))


def possible_faces(view: View) -> list[Any]:
    match view:
        case Throw():
            return list(view.die.faces)
        case Only():
            return [face for face in possible_faces(view.inner) if view.match(face)]
        case Ranks():
            return possible_faces(view.inner)
        case Cancel():
            return possible_faces(view.left)
    return list({identity(f): f for f in possible_faces(view.left) + possible_faces(view.right)}.values())


def shape(view: View) -> View:
    """The view with no counts or slots: all that decides which faces it may show."""
    return view.over(lambda throw: Throw(0, 0, throw.die))


def moved(view: View, slots: Sequence[int]) -> View:
    """The view, with the throw in each slot moved to another."""
    if list(slots) == list(range(len(slots))):
        return view
    return view.over(lambda throw: Throw(slots[throw.slot], throw.count, throw.die, throw.left))
