"""What each question about a roll means, for dice whose faces are known.

`answer` takes the dice of each slot, and gives the answer and the dice that it rests on. Questions are
tuples, as views are, and `kind` keeps two of different kinds from being equal.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from rollbook.core.errors import RollbookError
from rollbook.core.hands import Hand, holds
from rollbook.core.values import identity, in_order, level
from rollbook.core.views import S, Throw, View, highest_first

Hands = Sequence[Sequence[S]]


class Total(NamedTuple):
    view: View
    score: Callable[[Any], int] | None = None
    kind: str = "total"

    def answer(self, hands: Hands[S]) -> tuple[Any, list[S]]:
        dice = self.view.dice(hands)
        if self.score:
            scores = [whole_score(self.score(each.face)) for each in dice]
            return sum(scores), [each for each, score in zip(dice, scores, strict=True) if score]
        faces = [each.face for each in dice]
        if all([type(face) is int for face in faces]):  # noqa: C419
            return sum(faces), dice
        total: Any = 0
        counts = Counter(map(identity, faces))
        for each in highest_first(dice):  # In one fixed order, so that floats round alike everywhere.
            if count := counts.pop(identity(each.face), 0):
                total = total + each.face * count
        return total, dice


def whole_score(score: object) -> int:
    if not isinstance(score, int):
        raise RollbookError("A score must give a whole number for each face.")
    return int(score)


class Count(NamedTuple):
    view: View
    kind: str = "count"

    def answer(self, hands: Hands[S]) -> tuple[int, list[S]]:
        dice = self.view.dice(hands)
        return len(dice), dice


class Faces(NamedTuple):
    """With `alike`, the odds let the lowest face stand for all that it gives the same for."""

    view: View
    alike: Callable[[Any], Hashable] | None = None
    kind: str = "faces"

    def answer(self, hands: Hands[S]) -> tuple[Hand, list[S]]:
        dice = self.view.dice(hands)
        return in_order([each.face for each in dice]), dice


class Sets(NamedTuple):
    view: View
    key: Callable[[Any], Hashable] | None = None
    kind: str = "sets"

    def answer(self, hands: Hands[S]) -> tuple[tuple[int, ...], list[S]]:
        groups: dict[Hashable, list[S]] = {}
        for each in self.view.dice(hands):
            groups.setdefault(self.key(each.face) if self.key else each.face, []).append(each)
        sets = sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)
        return tuple(map(len, sets)), [each for group in sets for each in group]


class Beats(NamedTuple):
    view: View
    other: View
    kind: str = "beats"

    def answer(self, hands: Hands[S]) -> tuple[int, list[S]]:
        pairs = list(zip(*(highest_first(view.dice(hands)) for view in views_of(self)), strict=False))
        wins = sum(level(mine.face) > level(theirs.face) for mine, theirs in pairs)
        return wins, [each for pair in pairs for each in pair]


class Pick(NamedTuple):
    """The first of `ranked` that the view holds. Each is a hand, by the identities of its faces."""

    view: View
    ranked: tuple[Hand, ...]
    kind: str = "pick"

    def answer(self, hands: Hands[S]) -> tuple[int, list[S]]:
        dice = self.view.dice(hands)
        hand = [identity(face) for face in in_order([each.face for each in dice])]
        return next(index for index, part in enumerate(self.ranked) if holds(hand, part)), dice


Question = Total | Count | Faces | Sets | Beats | Pick


def views_of(question: Question) -> tuple[View, ...]:
    return (question.view, question.other) if type(question) is Beats else (question.view,)


def throws_of(question: Question) -> list[Throw]:
    return (
        question.view.throws() + question.other.throws()
        if type(question) is Beats
        else question.view.throws()
    )


def over(question: Question, change: Callable[[View], View]) -> Question:
    """The same question of other views."""
    if type(question) is Beats:
        return Beats(change(question.view), change(question.other))
    return tuple.__new__(type(question), (change(question.view), *question[1:]))
