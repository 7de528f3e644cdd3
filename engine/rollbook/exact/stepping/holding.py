"""Freezing the rolls and decks that a rule holds, of which far less need be kept than of other objects."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rollbook.core.deck import Deck
from rollbook.core.roll import Roll
from rollbook.core.views import View
from rollbook.exact.asking.facts import Held, Hidden, found_in
from rollbook.exact.stepping.freezing import Freezer
from rollbook.exact.stepping.thawing import Frozen, thaw

_OF_A_DECK = ["_dice", "_cards", "_left", "_size", "_unseen"]


class Holder(Freezer):
    def _way(self, kind: type) -> Callable[[Any], Any]:
        way = super()._way(kind)
        own: dict[type, Any] = {Roll: self._roll, Hidden: self._hidden, Deck: self._deck}
        return partial(own[kind], way) if kind in own and not self._world.by_identity else way

    def _roll(self, otherwise: Callable[[Any], Any], roll: Roll) -> Any:
        if roll._dice is not self._dice or not _can_hash(roll._view):
            return otherwise(roll)
        slots, hidden = [], []
        for throw in roll._throws:
            if type(throw) is not Held:
                among, throw = found_in(*throw)
                hidden.append(self._ways[Hidden](among))
            slots.append(throw)
        if not hidden:
            return self._alike((Roll, roll._view, *slots), roll)
        return _roll, self._alike((Hidden, roll._view, *slots), (roll._dice, roll._view, slots)), *hidden

    def _hidden(self, otherwise: Callable[[Any], Any], hidden: Hidden) -> Any:
        return otherwise(hidden) if hidden.joined else (_hidden, self._numbered(hidden).facts)

    def _deck(self, otherwise: Callable[[Any], Any], deck: Deck) -> Any:
        fields = vars(deck)
        if deck._dice is not self._dice or list(fields) != _OF_A_DECK:
            return otherwise(deck)
        self._numbered(deck)
        rest = self._alike((Deck, deck._cards, deck._left, deck._size), fields.copy())
        return (_deck, rest) if deck._unseen is None else (_deck, rest, *self._all([deck._unseen]))


def _can_hash(view: View) -> bool:
    """Not if it was given a list by mistake, which is told at the line that asks it something."""
    try:
        hash(view)
    except TypeError:
        return False
    return True


def _roll(key: Frozen, objects: list[Any]) -> Roll:
    dice, view, slots = key[1].value
    hidden = iter(key[2:])
    throws = [
        each if type(each) is Held else ((part := next(hidden))[0](part, objects), each) for each in slots
    ]
    return Roll(dice, view, tuple(throws))


def _hidden(key: Frozen, objects: list[Any]) -> Hidden:
    objects.append(hidden := Hidden(key[1]))
    return hidden


def _deck(key: Frozen, objects: list[Any]) -> Deck:
    objects.append(deck := object.__new__(Deck))
    vars(deck).update(key[1].value)
    deck._unseen = thaw(key[2:], objects)[0] if len(key) > 2 else None
    return deck
