"""Decks whose order is not known. Cards that no question of the rule's tells apart are of one kind.

A draw is counted as a whole, as a throw is, until the next one. Then it is *seated*: the odds fork on how
many of each kind it took, and the first card of each kind stands for the rest. If a later question tells
two cards of a kind apart, the kinds are split and the work starts again.
"""

from collections.abc import Hashable, Sequence
from functools import lru_cache

from rollbook.core.die import Die
from rollbook.core.questions import Question, over, throws_of
from rollbook.core.views import shape
from rollbook.exact.counting.dealing import lumps_of
from rollbook.exact.counting.lookup import Lookup
from rollbook.exact.signals import Restart

Kinds = tuple[int, ...]
"""For each of a deck's faces, the place of the first face of its kind."""


class Decks:
    def __init__(self, kinds: dict[Die, Kinds]) -> None:
        self._kinds = kinds
        self._seated: set[Die] = set()
        self._respected: set[Question] = set()

    def kinds(self, cards: Die) -> Kinds:
        """From here on, work rests on these."""
        self._seated.add(cards)
        return self._kinds.get(cards) or (0,) * len(cards.faces)

    def respect(self, question: Question) -> None:
        """Make sure that each kind is all alike to this question."""
        decks = {throw.die for throw in throws_of(question) if throw.left}
        if not decks:
            return
        question = over(question, shape)
        if question in self._respected:
            return
        _, lumps = lumps_of((question,))
        stale = False
        for cards in decks:
            before = self._kinds.get(cards) or (0,) * len(cards.faces)
            self._kinds[cards] = after = _firsts([*zip(before, map(lumps.get, cards.keys), strict=True)])
            stale |= after != before and cards in self._seated
        if stale:
            raise Restart
        self._respected.add(question)


def _firsts(marks: Sequence[Hashable]) -> Kinds:
    firsts: dict[Hashable, int] = {}
    return tuple([firsts.setdefault(mark, at) for at, mark in enumerate(marks)])


@lru_cache(maxsize=64)
def kind_of(cards: Die, kinds: Kinds) -> Lookup:
    return Lookup(dict(zip(cards.keys, kinds, strict=True)))


@lru_cache(maxsize=64)
def gathered(left: tuple[int, ...], kinds: Kinds) -> tuple[int, ...]:
    """The counts, with all of each kind given to its first face."""
    counts = [0] * len(left)
    for count, first in zip(left, kinds, strict=True):
        counts[first] += count
    return tuple(counts)
