"""Dice for rolling one rule many times. No one looks at them, so they record nothing.

Faces are drawn in batches, and a hand that has come up before is the same `Roll` again, which remembers its
answers.
"""

import random
from bisect import bisect
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, repeat
from typing import Any

from rollbook.core import limits
from rollbook.core.deck import Deck, as_cards
from rollbook.core.dice import Offer
from rollbook.core.die import Die, NamedDie, as_die
from rollbook.core.hands import Hand, parts
from rollbook.core.odds import Assumption
from rollbook.core.questions import Faces, Question
from rollbook.core.roll import Roll, Throws
from rollbook.core.values import shown
from rollbook.core.views import Throw, View
from rollbook.rolling.happenings import Landed
from rollbook.rolling.thrown import Thrown

_STEP = 6
"""The work of anything but one die in a plain throw."""

_KEPT = 20_000
_BATCH = 256
_STREAMS = 200
_ONE = 1

"""Tested with `is`, so that `True` and `1.0` go the long way, and are told what is wrong."""


def _remembered(question: Callable[..., Any]) -> Callable[..., Any]:
    def ask(roll: "_Ready", *args: Any, **named: Any) -> Any:
        for each in (*args, *named.values()) if named else args:
            if type(each) is not int:
                return question(roll, *args, **named)
        if (found := roll._known.get(key := (question, *args, *named.items()))) is None:
            found = roll._known[key] = question(roll, *args, **named)
        return found

    return ask


class _Ready(Roll):
    @cached_property
    def _known(self) -> dict[Hashable, Any]:
        return {}

    @cached_property
    def _total(self) -> int:
        return super().total()

    @cached_property
    def _faces(self) -> Hand:
        return super().faces()

    def total(self, score: Callable[[Any], int] | None = None) -> int:
        return self._total if score is None else Roll.total(self, score)

    def faces(self) -> Hand:
        return self._faces

    count, sets = _remembered(Roll.count), _remembered(Roll.sets)
    highest, lowest = _remembered(Roll.highest), _remembered(Roll.lowest)


class _Hands(dict[Any, Roll]):
    """The roll for each place among some faces, or for several places."""

    def __init__(self, dice: "LeanDice", die: Die, faces: Sequence[Any]) -> None:
        self._dice, self._die, self._faces = dice, die, faces
        self._landed: dict[int, Landed] = {}

    def __missing__(self, key: Any) -> Roll:
        landed, places = self._landed, key if type(key) is tuple else (key,)
        dice = [landed.get(at) or landed.setdefault(at, Landed(self._faces[at])) for at in places]
        roll = self._dice._roll(self._dice, Throw(0, len(dice), self._die), (dice,))
        if len(self) * len(dice) < _KEPT:
            self[key] = roll
        return roll


class LeanDice(Thrown):
    """`work` counts what all the rolls so far have taken."""

    _visits = 30
    _needs_best = True
    _roll: type[Roll] = _Ready

    def __init__(self, seed: int) -> None:
        super().__init__()
        self.work = 0
        self.assumed: dict[Assumption, None] = {}
        self._random = random.Random(seed)
        self._singles: dict[int, Iterator[Roll]] = {}
        self._streams: dict[Hashable, Iterator[Roll]] = {}
        self._decks: dict[Hashable, tuple[Die, _Hands, list[int], object]] = {}

    def start_again(self) -> None:
        self._draws = 0
        if self.events or self.stopped:
            self.events.clear()
            if self.stopped:  # It may have been raised inside a stream, which ends that.
                self.stopped, self._singles, self._streams = None, {}, {}

    def roll(self, count: int, die: Any, **options: Any) -> Roll:
        if count is _ONE and type(die) is int and not options and (single := self._singles.get(die)):
            return next(single)
        faces = die.faces if type(die) is NamedDie else die
        is_plain = type(count) is int and 0 < count <= limits.DICE and type(faces) in (int, list, tuple, Die)
        if not is_plain or self._has_aim or len(options) > ("name" in options):
            return super().roll(count, die, **options)
        if not (stream := self._streams.get(key := (count, id(cast := as_die(faces))))):
            if len(self._streams) > _STREAMS:
                self._streams.clear()
            stream = self._streams[key] = self._stream(count, cast)
        if count == 1 and type(faces) is int:
            self._singles[faces] = stream
        return next(stream)

    def _stream(self, count: int, die: Die) -> Iterator[Roll]:
        def batches() -> Iterator[list[int]]:
            for size in chain([2, 16], repeat(1 + _BATCH // count)):
                self.work += size * (count + _STEP)
                self._draws += size * count - 1
                self._spend()
                yield self._random.choices(range(die.out_of), k=size * count)

        places = chain.from_iterable(batches())
        hands: Iterator[Any] = (
            places if count == 1 else map(tuple, map(sorted, zip(*[places] * count, strict=False)))
        )
        return map(_Hands(self, die, die.physical).__getitem__, hands)

    def _spend(self) -> None:
        self.work += _STEP
        super()._spend()

    def _face(self, die: Die, wanted: int) -> Any:
        return die.physical[int(self._random.random() * die.out_of)]

    def _card(self, cards: Die, left: Sequence[int], wanted: int) -> int:
        reached = list(accumulate(left))
        return bisect(reached, self._random.random() * reached[-1])

    def shuffle(self, cards: Iterable[Any] | Mapping[Any, int], *, name: str = "") -> Deck:
        if type(cards) not in (dict, list, tuple):
            return super().shuffle(cards)
        kept: Any = (
            cards if type(cards) is tuple else [*cards, *(cards.values() if type(cards) is dict else ())]
        )
        if not (
            known := self._decks.get(key := id(cards) if kept is cards else (type(cards), *map(id, kept)))
        ):
            if len(self._decks) > _STREAMS:
                self._decks.clear()
            die = as_cards(cards)
            pile = [at for at, copies in enumerate(die.weights) for _ in range(copies)]
            known = self._decks[key] = die, _Hands(self, die, die.faces), pile, kept
        deck = Deck(self, known[0])
        vars(deck)["_pile"], vars(deck)["_hands"] = known[2][:], known[1].__getitem__
        return deck

    def _draw(self, deck: Deck, count: int) -> Roll:
        if self._has_aim or (pile := vars(deck).get("_pile")) is None:
            return super()._draw(deck, count)
        self._spend()
        chance = self._random.random
        places = [pile.pop(int(chance() * len(pile))) for _ in range(count)]
        return vars(deck)["_hands"](places[0] if count == 1 else tuple(sorted(places)))  # type: ignore[no-any-return]

    def note(self, text: str) -> None:
        str(text)

    def _announce(self, side: int, names: tuple[str, str] | None) -> None:
        pass

    def _ask(self, question: Question, throws: Throws, quietly: bool = False) -> Any:
        return question.answer(throws)[0]

    def _pick(self, view: View, throws: Throws, sizes: tuple[int, ...], offer: Offer) -> Hand:
        hands = parts(Faces(view).answer(throws)[0], sizes)
        self.work += _STEP * len(hands)
        return hands[self._taken(offer._replace(options=hands))]

    def _choose(self, offer: Offer) -> int:
        if not self._has_aim and not offer.prefer and offer.options[1:]:
            self.assumed[Assumption(offer.ask, shown(offer.options[0]))] = None
        return self._taken(offer)

    def _taken(self, offer: Offer) -> int:
        best, advice = self._advised(offer)
        if advice and self._adviser:
            self._adviser.took(best)
        return best

    def _call(self, rule: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if rule.aim:
            self._singles.clear()  # An adviser must be told of every throw.
        return super()._call(rule, args, kwargs)
