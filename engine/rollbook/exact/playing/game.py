"""The graph of a rule whose choices are left open. The player at a choice has seen every face so far."""

import math
from collections.abc import Hashable
from fractions import Fraction
from functools import partial
from typing import Any

from rollbook.core import limits
from rollbook.core.aims import Advice, Aim, score
from rollbook.core.dice import Offer
from rollbook.core.errors import RollbookError, TooBig, Unending, explain, is_authors
from rollbook.core.values import as_result, identity
from rollbook.exact.signals import Stopped
from rollbook.exact.solving.best_play import ONE, BestPlay, Stalled, Value
from rollbook.exact.solving.graph import Options, Row, State, Way, onward, parted, row_of
from rollbook.exact.states.parts import counted, referred, thaw
from rollbook.exact.states.points import End, Key, Summary, Suspension
from rollbook.exact.states.settling import Settler
from rollbook.exact.states.stepping import Going, is_choice
from rollbook.exact.states.summaries import Summaries


class Failure(Exception):
    """Some way of playing ends in an error."""

    def __init__(self, end: End) -> None:
        self.end = end


class Game:
    def __init__(self, summaries: Summaries) -> None:
        self._summaries, self._stepper = summaries, summaries.stepper
        self.offers: dict[State, Offer] = {}
        self._plays: dict[Aim, BestPlay] = {}
        self._picked: dict[Hashable, Way] = {}

    def start(self, key: Key) -> Way:
        return self._stepper.follow(partial(self._stepper.opened, key, self._stepper.purpose))

    def summary(self, key: Key, start: Way, aim: Aim) -> Summary:
        """The odds of each end under best play."""
        play = self.solved(start, aim)
        if not play.worth(start):
            raise Stopped(Unending("However this is played, it can go on for ever. Give it a way to end."))

        def expand(state: State) -> Row:
            if state.options:
                return row_of([state.options.ways[play.decisions[state].best]], [1], 1)
            return state.row or self._summaries.expand(state)

        return self._summaries.finished(
            key, start, Settler(self._stepper, self._summaries.precision, expand, is_known=True)
        )

    def advice(self, state: State, aim: Aim, earned: int = 0) -> Advice | None:
        """`earned` is the rewards so far. None if play cannot end from here."""
        play, offer = self.solved(state, aim), self.offers[state]
        if not play.values[state]:
            return None
        assert state.options
        sign, (best, tied) = -1 if aim == "low" else 1, play.decisions[state]
        values = map(play.worth, state.options.ways)
        worths = [
            tuple([sign * each / ONE + earned for each in value]) if value else None for value in values
        ]
        return Advice(offer.options, worths, best, sorted(tied), offer.ask, offer.is_rivals)

    def solved(self, start: Way, aim: Aim) -> BestPlay:
        if not (play := self._plays.get(aim)):
            gain = -1 if aim == "low" else 1
            play = self._plays[aim] = BestPlay(partial(_value, aim, set()), gain, self._stepper.budget)
        if (first := parted(start)[0]) in play.values:
            return play
        nodes, seen = [first], {first}
        try:
            for node in nodes:
                if type(node) is State and not (node.row or node.options):
                    self._expand(node)
                elif type(node) is End and node.error:
                    raise Failure(node)
                nodes += (
                    new := [
                        each
                        for each in dict.fromkeys(onward(node))
                        if each not in seen and each not in play.values
                    ]
                )
                seen.update(new)
                if len(nodes) > limits.STATES:
                    raise TooBig(
                        f"Best play needs all of a game's states, and this has more than {limits.STATES:,}."
                    )
            play.solve(nodes)
        except Stalled as stalled:
            stopped, point = Stopped(Unending(str(stalled))), stalled.state.key
            stopped.place = point.site.place if point and is_authors(point.site.place.module) else None
            raise stopped from None
        except (RollbookError, Stopped) as error:
            stopped = error if isinstance(error, Stopped) else Stopped(error)
            stopped.graphs.append([each.key for each in nodes if type(each) is State and each.key])
            raise stopped from None
        return play

    def _expand(self, state: State) -> None:
        point, stepper, offers = state.key, self._stepper, list[Offer]()
        if not is_choice([None, *thaw(point.call[:1], [])]):
            if self._summaries.expand(state) is not state.row:
                raise TooBig("Best play cannot be worked out for a rule that calls itself without end.")
            return
        try:
            stepper.replay.nested(self.option, point, 0, offers)
        except Stopped as stopped:
            stopped.place = stopped.place or point.site.place
            raise
        if not offers:  # It raises.
            state.row = row_of([self._taking(point, 0)], [1], 1)
            return
        offer = self.offers[state] = offers[0]
        stepper.budget.spend(8 + len(offer.options) / 2)
        is_apart = min(referred(point.kept), default=math.inf) >= counted(point.call)
        if type(offer.options) is list and is_apart:
            ways = [self._picking(point, hand) for hand in offer.options]
        else:
            ways = [self._taking(point, at) for at in range(len(offer.options))]
        try:
            order = stepper.replay.nested(offer.ranked, is_away=True)
        except Exception as error:
            raise Stopped(error) from None
        state.options = Options(ways, order, offer.is_rivals)

    def _taking(self, point: Suspension, place: int) -> Way:
        self._stepper.budget.spend(3 + len(point.kept) / 4)
        return self._stepper.follow(partial(self.option, point, place))

    def _picking(self, point: Suspension, hand: tuple[Any, ...]) -> Way:
        """Where a hand leads is the same whatever it was picked from."""
        site, count = point.site, counted(point.call)
        if (way := self._picked.get(key := (site, point.kept, count, identity(hand)))) is None:
            self._stepper.budget.spend(3 + len(point.kept) / 4)
            way = self._picked[key] = self._stepper.follow(
                lambda: Going(site.machine.run, site.number, thaw(point.kept, [None] * count), hand)
            )
        return way

    def option(self, point: Suspension, place: int, offers: list[Offer] | None = None) -> Going:
        """The step that takes an option. What was offered goes into `offers`."""
        with self._stepper.dice.taking(place, [] if offers is None else offers):
            return self._stepper.in_place(point.stopped())


def _value(aim: Aim, shapes: set[tuple[Any, ...]], end: Any) -> Value:
    """A settlement is worth nothing more: its rewards are the result."""
    try:
        scores = score(aim, as_result(thaw([end.result], [])[0])) if type(end) is End else {0: Fraction(0)}
    except Exception as error:
        raise Stopped(error if isinstance(error, RollbookError) else explain(error)) from None
    shapes.add(tuple(scores))
    if len(shapes) > 1 or not scores:
        raise RollbookError("An aim must give every result the same priorities, one or more, in one order.")
    return tuple([each.numerator * ONE // each.denominator for each in scores.values()])
