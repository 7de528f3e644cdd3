"""The rules of fresh_rules.py in icepool, with what does not depend on the state worked out once."""

from functools import cache

import icepool
from icepool import Die, d


def burning(size):
    @cache
    def burn(hp, fire):
        def hurt(now):
            return (now @ d(4)).map(lambda harm: (max(0, hp - harm), now))

        return (d(20) >= 12).map(lambda hit: hurt(min(3, fire + hit))) if hp else (0, 0)

    return Die([(size, 0)]).map(burn, repeat=8, star=True).marginals[0]


@cache
def heist(size):
    return d(10).map(lambda die: heist(size - (3 if die <= 2 else 1)) + die // 4) if size > 0 else Die([0])


def broadside(size):
    return ((size @ (d(8) >= 5)) @ d(6)) // 3


def arm_wrestling(size):
    pull = (2 @ d(6)).cmp(d(12))
    return Die([0]).map(lambda lead: lead + pull if abs(lead) < size else lead, repeat="inf") > 0


@cache
def levelling(size):
    return icepool.highest(levelling(size - 1) + 1, size @ d(8)) if size > 1 else Die([8])


_TWO_DICE = 2 @ d(6)


@cache
def mob(size, morale=9):
    if size <= 0:
        return Die([0])
    flees = morale < _TWO_DICE
    return d(4).map(lambda lost: flees.if_else(max(0, size - lost), mob(size - lost, max(5, morale - 1))))


def middle(size):
    return d(12).pool(size)[2:-2].sum()


_SHOT = d(20).map(lambda roll: d(6).map(lambda harm: (harm, False)) if roll >= 11 else (0, roll <= 2))
_CLEARING = d(6).map(lambda roll: (0, roll < 4))


@cache
def jamming(size, jammed=False):
    if not size:
        return Die([0])
    return (_CLEARING if jammed else _SHOT).map(lambda harm, now: jamming(size - 1, now) + harm, star=True)


_WINS = d(100) <= 47


@cache
def _bet(purse):
    stake = max(1, purse // 4)
    return _WINS.if_else(min(150, purse + stake), purse - stake) if purse else 0


def gambler(size):
    return Die([size]).map(_bet, repeat=20, star=False)


class _Tricks(icepool.MultisetEvaluator):
    def initial_state(self, order, *_, **__):
        if order > 0:
            raise icepool.UnsupportedOrder
        return 0, 2

    def next_state(self, state, order, outcome, count):
        kept = min(state[1], count)
        return state[0] + kept * outcome + 2 * count * (outcome >= 11), state[1] - kept

    def final_outcome(self, state, *_, **__):
        return state[0]


_TRICKS, _DECK = _Tricks(), icepool.Deck(range(1, 14), times=4)


def tricks(size):
    return _TRICKS(_DECK.deal(size))
