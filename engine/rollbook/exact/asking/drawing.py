"""Drawing from a deck whose order is not known: as a whole, or one card at a time."""

from collections.abc import Callable
from itertools import compress
from typing import Any

from rollbook.core.deck import Deck
from rollbook.core.die import Die
from rollbook.core.questions import Faces, Question, over
from rollbook.core.roll import Roll, Throws
from rollbook.core.views import Throw, shape
from rollbook.exact.asking.decks import Decks, gathered, kind_of
from rollbook.exact.asking.facts import Knowledge
from rollbook.exact.asking.replay import Fork, Replay
from rollbook.exact.solving.graph import Row


class Drawing:
    """`unseen` and `certain` make a roll of a throw."""

    def __init__(
        self,
        decks: Decks,
        knowledge: Knowledge,
        replay: Replay,
        unseen: Callable[[Throw], Roll],
        certain: Callable[[Throw], Roll],
    ) -> None:
        self._decks, self._knowledge, self._replay = decks, knowledge, replay
        self._unseen, self._certain = unseen, certain
        self._top: Deck | None = None
        """The deck whose top card is about to be asked a question."""
        self._answers: dict[Question, dict[int, Any]] = {}

    def draw(self, deck: Deck, count: int, is_last: bool) -> Roll:
        self._seat(deck)
        if count > 1 or is_last:
            self._top = deck if count == 1 else None
            deck._unseen = self._unseen(Throw(0, count, deck._cards, deck._left))
            return deck._unseen
        left, kinds = self._kinds_left(deck)
        _take(deck, left, at := self._replay.fork(Fork, kinds))
        return self._certain(_card(deck._cards, at))

    def of_top(self, question: Question, throws: Throws) -> Fork | None:
        """If this is that question: the answer for each kind of card, which is seated at the same time."""
        deck = self._top
        if deck is None or deck._unseen is None or deck._unseen._throws is not throws:
            return None
        if not self._knowledge.is_fresh(throws[0]):
            return None
        left, kinds, row = self._replay.once(self._by_kind, question, deck)
        return Fork(row, lambda at: _take(deck, left, kinds.targets[at]))

    def _by_kind(self, question: Question, deck: Deck) -> tuple[tuple[int, ...], Row, Row]:
        self._decks.respect(question)
        left, kinds = self._kinds_left(deck)
        known = self._answers.setdefault(over(question, shape), {})
        for at in set(kinds.targets) - known.keys():
            asked = over(question, lambda view: view.over(lambda _: _card(deck._cards, at)))  # noqa: B023
            [known[at]] = self._knowledge.answers(asked, self._knowledge.nothing).targets
        return left, kinds, Row([known[at] for at in kinds.targets], kinds.weights, kinds.out_of)

    def _kinds_left(self, deck: Deck) -> tuple[tuple[int, ...], Row]:
        left = gathered(deck._left, self._decks.kinds(deck._cards))
        return left, Row([*compress(range(len(left)), left)], [*filter(None, left)], sum(left))

    def seated(self, deck: Deck) -> tuple[int, ...]:
        """How many cards of each kind are left."""
        self._seat(deck)
        return self._kinds_left(deck)[0]

    def _seat(self, deck: Deck) -> None:
        if (roll := deck._unseen) is None:
            return
        kinds = self._decks.kinds(deck._cards)
        place, left = kind_of(deck._cards, kinds), list(gathered(deck._left, kinds))
        for face in roll._dice._ask(Faces(roll._view, place), roll._throws, quietly=True):
            left[place(face)] -= 1
        deck._left, deck._unseen = tuple(left), None


def _card(cards: Die, at: int) -> Throw:
    return Throw(0, 1, cards, (0,) * at + (1,) + (0,) * (len(cards.faces) - at - 1))


def _take(deck: Deck, left: tuple[int, ...], at: int) -> None:
    deck._left, deck._unseen = (*left[:at], left[at] - 1, *left[at + 1 :]), None
