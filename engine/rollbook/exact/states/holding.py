"""Freezing the rolls and decks that a rule holds, of which far less need be kept than of other objects."""

from collections.abc import Callable
from typing import Any

from rollbook.core.deck import Deck
from rollbook.core.roll import Roll
from rollbook.core.views import View
from rollbook.exact.asking.facts import Held, Hidden, found_in
from rollbook.exact.asking.unseen import UnseenDice
from rollbook.exact.guarding.world import World
from rollbook.exact.states import parts
from rollbook.exact.states.freezing import Freezer, Unfreezable
from rollbook.exact.states.parts import Const, Frozen

_OF_A_DECK = {"_dice", "_cards", "_left", "_size", "_unseen"}


class Holder:
    def __init__(self, freezer: Freezer, dice: UnseenDice, world: World) -> None:
        self._freezer, self._dice, self._world = freezer, dice, world
        self._is_seen = False
        freezer.own |= {Roll: self._roll, Hidden: self._hidden, Deck: self._deck}

    def seen(self, values: tuple[Any, ...]) -> Frozen:
        """As a player sees them: every face is asked for, so this forks."""
        self._is_seen = True
        try:
            return self._freezer.freeze(values)
        finally:
            self._is_seen = False

    def _roll(self, roll: Roll) -> Any:
        if roll._dice is not self._dice or not _can_hash(roll._view):
            raise Unfreezable
        freezer, shown = self._freezer, self._dice.shown(roll) if self._is_seen else roll
        slots, hidden = [], []
        for throw in shown._throws:
            if type(throw) is not Held:
                among, throw = found_in(*throw)
                hidden.append(among)
            slots.append(throw)
        if not hidden and not self._world.by_identity:
            return freezer.alike((Roll, shown._view, *slots), Roll(shown._dice, shown._view, shown._throws))
        detail = _roll, freezer.alike((Hidden, shown._view, *slots), [shown._dice, shown._view, slots])
        inner = freezer.all(hidden)
        if self._world.by_identity:
            freezer.numbered(roll)
        return freezer.node(parts.numbered if self._world.by_identity else parts.made, detail, inner)

    def _hidden(self, hidden: Hidden) -> Any:
        inner = self._freezer.all([hidden.joined, hidden.offset])
        return self._freezer.node(parts.numbered, (Hidden, self._freezer.numbered(hidden).facts), inner)

    def _deck(self, deck: Deck) -> Any:
        if deck._dice is not self._dice or vars(deck).keys() != _OF_A_DECK:
            raise Unfreezable
        left = self._dice.seated(deck) if self._is_seen else deck._left
        inner = self._freezer.all([deck._unseen])
        self._freezer.numbered(deck)
        cards = self._freezer.alike(deck._cards, deck._cards)
        return self._freezer.node(parts.numbered, (self._new_deck, cards, left, deck._size), inner)

    def _new_deck(self, cards: Const, left: tuple[int, ...], size: int, unseen: Roll | None) -> Deck:
        deck = Deck(self._dice, cards.value)
        deck._left, deck._size, deck._unseen = left, size, unseen
        return deck


def _can_hash(view: View) -> bool:
    """Not if it was given a list by mistake, which is told at the line that asks it something."""
    try:
        hash(view)
    except TypeError:
        return False
    return True


def _roll(shape: Const, *hidden: Hidden) -> Roll:
    dice, view, slots = shape.value
    take: Callable[[], Hidden] = iter(hidden).__next__
    return Roll(dice, view, tuple([each if type(each) is Held else (take(), each) for each in slots]))
