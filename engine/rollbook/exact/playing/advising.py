"""Advice during a real roll. The machines follow it on the same faces, to find each choice's state."""

from collections.abc import Iterator
from typing import Any

from rollbook.core.aims import Advice, Aim
from rollbook.core.dice import Offer
from rollbook.core.errors import Unending
from rollbook.core.hands import Hand
from rollbook.exact.asking.unseen import ChoiceMet
from rollbook.exact.lowering.machine import Site
from rollbook.exact.playing.game import Game
from rollbook.exact.signals import Stopped
from rollbook.exact.solving.graph import State, parted
from rollbook.exact.states.freezing import Unfreezable
from rollbook.exact.states.points import Key
from rollbook.exact.states.stepping import Going, Stepper, is_choice, split
from rollbook.exact.states.summaries import inlined


class Follower:
    """`faces` and `taken` grow as the real roll goes on."""

    def __init__(self, game: Game, stepper: Stepper, key: Key, faces: list[Hand], taken: list[int]) -> None:
        self._game, self._stepper, self._faces, self._taken = game, stepper, iter(faces), taken
        self._choices = self._followed(key)
        self._passed = self._earned = 0

    def advice(self, aim: Aim) -> Advice:
        dice = self._stepper.dice
        while self._passed <= len(self._taken):
            dice.echo = self._faces
            try:
                state = next(self._choices, None)
            except Unfreezable:
                state = None
            finally:
                dice.echo = None
            self._passed += 1
            if not state:
                raise Stopped(ChoiceMet())
        assert state
        if not (advice := self._game.advice(state, aim, self._earned)):
            raise Stopped(Unending("However this is played from here, it can go on for ever."))
        return advice

    def _followed(self, key: Key) -> Iterator[State]:
        stepper, taken = self._stepper, iter(self._taken)
        going = stepper.opened(key, stepper.purpose)
        while type((stopped := stepper.until_stopped(going))[0]) is Site:
            site, _, values = split(stopped)
            self._earned += stopped[-1] if site.has_reward else 0
            if not is_choice(stopped):
                going = inlined(stepper, stopped)
                continue
            state, offers = parted(stepper.arrive(stopped))[0], list[Offer]()
            with stepper.dice.taking(0, offers):
                going = stepper.in_place(stopped)
            if offers and offers[0].options[1:]:
                yield state
                option: Any = offers[0].options[next(taken)]
                going = Going(site.machine.run, site.number, values, option)
