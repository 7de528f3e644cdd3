"""The rules of loop_rules.py, as someone who knows icepool well would write them."""

from functools import cache

from icepool import Die, MultisetEvaluator, Pool, d, d6, d8, d10, d12, d20


def _chain(start, step, answer):
    """The state after any number of rounds, each going on from the last."""

    @cache
    def after(rounds):
        return after(rounds - 1).map(step, answer, star=False) if rounds else Die([start])

    return after


def _travel(state, beaten):
    progress, supply = state
    if not supply or (supply == 1 and not beaten):
        return -1, 0
    return min(40, progress + beaten), supply - (not beaten)


_journey = cache(lambda: _chain((0, 5), _travel, (d6 + 2).map(lambda action: 2 @ (d10 < action))))


def journey(size):
    return _journey()(size).marginals[0]


@cache
def _drop_dead(left, throws):
    if not left or not throws:
        return Die([0])
    alive = left @ Die([1, 3, 4, 6])
    return (left @ (d(3) == 1)).map(
        lambda dead: _drop_dead(left - dead, throws - 1) + (0 if dead else alive), star=False
    )


def drop_dead(size):
    return _drop_dead(size, 5)


@cache
def _seen(count):
    """Whether there is a 6, a 5 and a 4."""
    return Die([0, 0, 0, 1, 2, 4]).map(lambda new, old: new | old, _seen(count - 1)) if count else Die([0])


def ship_captain_crew(size):
    def found(had, seen):
        while had < 3 and seen >> had & 1:
            had += 1
        return had

    return Die([0]).map(lambda had: _seen(size - had).map(lambda seen: found(had, seen)), repeat=3)


def brains(size):
    throw = 3 @ d6.map(lambda face: (face <= 3) + 10 * (face == 6))

    def step(state, thrown):
        eaten, shots = state
        if shots >= 3 or eaten >= size:
            return state
        shots += thrown // 10
        return (0, 3) if shots >= 3 else (eaten + thrown % 10, shots)

    return Die([(0, 0)]).map(step, throw, repeat=20, star=False).marginals[0]


def _run(state, change):
    gap, turns = state
    if not gap:
        return state
    return (gap + change, turns + 1) if 0 < gap + change < 40 else (0, turns)


_chase = cache(lambda: _chain((10, 0), _run, 2 @ d6 - 2 @ d6))


def chase(size):
    return _chase()(size).marginals[1]


def torches(size):
    lit = Die([0])
    for sides in (20, 12, 10, 8, 6, 4):
        half = sides // 2
        uses = {n: (half - 1) ** (n - 1) * half ** (size - n) for n in range(1, size)}
        lit = (lit + Die(uses | {size: (half - 1) ** (size - 1) * half})).clip(None, size)
    return lit


def _wound(taken, damage):
    return min(taken + damage, taken // 4 * 4 + 4)


_overkill = cache(lambda: _chain(0, _wound, (d(9) <= 2).if_else(d(3), 0).simplify()))


def overkill(size):
    return _overkill()(size) // 4


def best_three(size):
    return Pool({d6: size, d8: size, d12: 1}).highest(3).sum()


def _extend(state, is_hit):
    best, run = state
    return (max(best, run + 1), run + 1) if is_hit else (best, 0)


_streak = cache(lambda: _chain((0, 0), _extend, (d20 >= 9).simplify()))


def streak(size):
    return _streak()(size).marginals[0]


def cards_to_reach(size):
    @cache
    def more(left):
        if 84 - sum(value * count for value, count in enumerate(left, 1)) >= size:
            return Die([0])
        after = [(*left[:at], count - 1, *left[at + 1 :]) for at, count in enumerate(left) if count]
        return Die(list(map(more, after)), times=list(filter(None, left))).simplify() + 1

    return more((4,) * 6)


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


class _Wild(MultisetEvaluator):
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
