"""Dice for rolling one rule many times. No one looks at them, so they record nothing.

Faces are drawn in batches, and a hand that has come up before is the same `Roll` again, which remembers its
answers.
"""

import random
from bisect import bisect
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, repeat
from operator import itemgetter
from struct import unpack
from typing import Any

from rollbook.core import limits
from rollbook.core.deck import Deck, as_cards
from rollbook.core.dice import Offer
from rollbook.core.die import Die, NamedDie, as_die
from rollbook.core.hands import Hand, parts
from rollbook.core.loops import WATCHED
from rollbook.core.odds import Assumption
from rollbook.core.questions import Faces, Question
from rollbook.core.roll import Roll, Throws
from rollbook.core.views import Throw, View
from rollbook.rolling.happenings import Landed
from rollbook.rolling.thrown import Thrown

_STEP = 6
"""The work of anything but one die in a plain throw."""

_KEPT = 20_000
_BATCH = 256
_STREAMS = 200
_DICE = (int, list, tuple)
_NAME = frozenset(["name"])
_ONE = 1
"""Tested with `is`, so that `1.0` goes the long way, and is told what is wrong."""


def _remembered(question: Callable[..., Any]) -> Callable[..., Any]:
    def ask(roll: "_Ready", *args: Any, **named: Any) -> Any:
        for each in (*args, *named.values()) if named else args:
            if type(each) is not int:
                return question(roll, *args, **named)
        if (found := roll._known.get(key := (question, *args, *named.items()))) is None:
            found = roll._known[key] = question(roll, *args, **named)
        return found

    return ask


@cache
def _sides_of_bytes(sides: int) -> tuple[bytes, bytes]:
    return bytes(each % sides for each in range(256)), bytes(range(256 - 256 % sides, 256))


class _Ready(Roll):
    """Its dice are lowest first."""

    __slots__ = ("_faces", "_known", "_total")

    def __init__(self, dice: "LeanDice", view: View, throws: Throws) -> None:
        self._dice, self._view, self._throws = dice, view, throws
        self._faces = tuple([each.face for each in throws[0]])
        self._known: dict[Hashable, Any] = {}
        self._total: int | None = None

    def total(self, score: Callable[[Any], int] | None = None) -> int:
        if score is not None:
            return Roll.total(self, score)
        if self._total is None:
            self._total = Roll.total(self)
        return self._total

    def faces(self) -> Hand:
        return self._faces

    count, sets = _remembered(Roll.count), _remembered(Roll.sets)
    highest, lowest = _remembered(Roll.highest), _remembered(Roll.lowest)


class _Hands(dict[Any, Roll]):
    """The roll for each place among a die's sides, which are lowest first, or for several places in order."""

    def __init__(self, dice: "LeanDice", die: Die) -> None:
        self._dice, self._die = dice, die
        self._sides = [face for face, weight in die.sides() for _ in range(weight)]
        self._landed: dict[int, Landed] = {}

    def __missing__(self, key: Any) -> Roll:
        landed, places = self._landed, key if type(key) is tuple else (key,)
        dice = [landed.get(at) or landed.setdefault(at, Landed(self._sides[at])) for at in places]
        roll = self._dice._roll(self._dice, Throw(0, len(dice), self._die), (dice,))
        if len(self) * len(dice) < _KEPT:
            self[key] = roll
        return roll


class _Pile(Deck):
    """`_places` are the cards that are left."""

    _places: list[int]
    _hand: Callable[[Any], Roll]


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
        self._streams: dict[Hashable, tuple[Iterator[Roll], object]] = {}
        """Each is kept with its faces, as each deck is, so that no id is used again."""
        self._decks: dict[Hashable, tuple[Die, _Hands, object]] = {}

    def start_again(self) -> None:
        self._draws = 0
        if self.events or self.stopped:
            self.events.clear()
            if self.stopped:  # It may have been raised inside a stream, which ends that.
                self.stopped, self._singles, self._streams = None, {}, {}

    def roll(self, count: int, die: Any, **options: Any) -> Roll:
        if options and not _NAME.issuperset(options):
            return super().roll(count, die, **options)
        if count is _ONE and type(die) is int:
            try:
                return next(self._singles[die])
            except KeyError:
                pass
        kind = type(faces := die.faces if type(die) is NamedDie else die)
        if type(count) is not int or kind not in _DICE or self._has_aim:
            return super().roll(count, die)
        key = (count, faces) if kind is int else (count, None, *map(id, faces))
        if not (known := self._streams.get(key)):
            if not 0 < count <= limits.DICE:
                return super().roll(count, die)
            if len(self._streams) > _STREAMS:
                self._streams.clear()
            known = self._streams[key] = self._stream(count, as_die(faces)), kind is int or tuple(faces)
        if kind is int and count == 1:
            self._singles[faces] = known[0]
        return next(known[0])

    roll.__qualname__ = "Dice.roll"  # For the error when it is given too much.

    def _stream(self, count: int, die: Die) -> Iterator[Roll]:
        def batches() -> Iterator[Iterable[Roll]]:
            hands = _Hands(self, die)
            for size in chain([2, 16], repeat(2 + _BATCH // count)):
                self.work += size * (count + _STEP)
                self._draws += size * count - 1
                self._spend()
                places: Any = iter(self._places(size * count, die.out_of))
                keys = places if count == 1 else map(tuple, map(sorted, zip(*[places] * count, strict=False)))
                yield itemgetter(*keys)(hands)

        return chain.from_iterable(batches())

    def _places(self, count: int, sides: int) -> Sequence[int]:
        """A byte gives a small die's side, unless it is one of those left over."""
        if sides > 256:
            return [each % sides for each in unpack(f"<{count}Q", self._random.randbytes(8 * count))]
        found = b""
        while len(found) < count:
            found += self._random.randbytes(count + 8).translate(*_sides_of_bytes(sides))
        return found[:count]

    def _spend(self) -> None:
        self.work += _STEP
        Thrown._spend(self)

    def _face(self, die: Die, wanted: int) -> Any:
        return die.physical[int(self._random.random() * die.out_of)]

    def _card(self, cards: Die, left: Sequence[int], wanted: int) -> int:
        reached = list(accumulate(left))
        return bisect(reached, self._random.random() * reached[-1])

    def shuffle(self, cards: Iterable[Any] | Mapping[Any, int], *, name: str = "") -> Deck:
        if type(cards) not in (dict, list, tuple) or self._has_aim:
            return super().shuffle(cards)
        kept: Any = (
            cards if type(cards) is tuple else [*cards, *(cards.values() if type(cards) is dict else ())]
        )
        if not (
            known := self._decks.get(key := id(cards) if kept is cards else (type(cards), *map(id, kept)))
        ):
            if len(self._decks) > _STREAMS:
                self._decks.clear()
            known = self._decks[key] = (die := as_cards(cards)), _Hands(self, die), kept
        self._spend()
        deck = _Pile(self, known[0])
        deck._places, deck._hand = list(range(deck._size)), known[1].__getitem__
        return deck

    def _draw(self, deck: Deck, count: int) -> Roll:
        if type(deck) is not _Pile:
            return super()._draw(deck, count)
        places, chance = deck._places, self._random.random
        if count == 1:
            return deck._hand(places.pop(int(chance() * len(places))))
        self._spend()
        return deck._hand(tuple(sorted([places.pop(int(chance() * len(places))) for _ in range(count)])))

    def note(self, text: str) -> None:
        str(text)

    def _announce(self, side: int, names: tuple[str, str] | None) -> None:
        pass

    def _ask(self, question: Question, throws: Throws, quietly: bool = False) -> Any:
        return question.answer(throws)[0]

    def _pick(self, view: View, throws: Throws, sizes: tuple[int, ...], offer: Offer) -> Hand:
        hands = parts(Faces(view).answer(throws)[0], sizes)
        self.work += _STEP * len(hands)
        return hands[self._choose(offer._replace(options=hands))]

    def _choose(self, offer: Offer) -> int:
        if offer.is_default and not self._has_aim and offer.options[1:]:
            self.assumed[offer.assumption()] = None
        best, advice = self._advised(offer)
        if advice and self._adviser:
            self._adviser.took(best)
        return best

    def _call(self, rule: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if rule.aim:
            self._singles.clear()  # An adviser must be told of every throw.
        elif rule not in WATCHED:
            return rule.function(self, *args, **kwargs)
        return super()._call(rule, args, kwargs)
