"""The rules of fresh_rules.py in icepool, with what does not depend on the state worked out once."""

from functools import cache

import icepool
from icepool import Die, d


@cache
def _shock(left):
    return (d(100) > left).if_else(left - d(6), left - 1).clip(0)


@cache
def sanity(size):
    return sanity(size - 1).map(_shock, star=False) if size else Die([60])


def tug(size):
    pull = d(8) - d(6)
    return Die([0]).map(lambda rope: rope + pull if abs(rope) < size else rope, repeat="inf") > 0


def climb(size):
    gain = d(6).pool(3).expand().map(lambda faces: 0 if faces.count(1) > 1 else faces[-1], star=False)
    return Die([0]).map(lambda at, up: min(size, at + up) if up else max(0, at - 3), gain, repeat=20)


def haggle(size):
    return (d(10).highest(size, 4) - d(8).highest(size, 4)).clip(0)


def swarm(size):
    return Die([size]).map(
        cache(lambda count: (count @ (d(6) >= 3) + d(4)).clip(0, 40)), repeat=6, star=False
    )


def regenerating(size):
    blow = (d(20) >= 10).if_else(2 @ d(6), 0)
    return Die([size]).map(lambda hp, hit: min(size, hp - hit + 3) if hp > hit else 0, blow, repeat=15) == 0


def armour(size):
    return size @ (d(10) - d(4)).clip(0)


def clocks(size):
    ticks = d(6).highest(2).map(lambda best: (2, 0) if best == 6 else (1, 1) if best >= 4 else (0, 2))

    def step(state, more):
        return state if max(state) >= size else (state[0] + more[0], state[1] + more[1])

    return Die([(0, 0)]).map(step, ticks, repeat=size, star=False).map(lambda at: at[0] >= size, star=False)


class _Wild(icepool.MultisetEvaluator):
    def next_state(self, state, order, outcome, count):
        total, highest, lead = state or (0, 0, 0)
        lead += count * ((outcome == 1) - (outcome == 6))
        return total + outcome * count, max(highest, outcome * bool(count)), lead

    def final_outcome(self, state, *_, **__):
        return state[0] - state[1] * (state[2] > 0)


_WILD = _Wild()


def wild_die(size):
    return _WILD(d(6).pool(size))


_CHANGE = d(12) - d(6)


@cache
def stockpile(size):
    if not size:
        return Die([10])
    return stockpile(size - 1).map(lambda grain, by: min(50, max(0, grain + by - grain // 8)), _CHANGE)
