"""The cookbook's mechanics written directly in icepool. Each gives a die, and is as short-cut as it can be."""

from functools import cache

import icepool
from icepool import Die, Pool, Vector, d, d6, d10, d20


def blades(pool):
    if not pool:
        return d6.lowest(2).map(lambda face: "success" if face == 6 else "partial" if face > 3 else "failure")
    best = Die([0, 0, 0, 1, 1, 3]).highest(pool, 2)
    return best.map(lambda n: "critical" if n == 6 else "success" if n > 2 else "partial" if n else "failure")


def wod_ten_again(pool, again):
    def read(face):
        return 1 + icepool.Again if face >= again else int(face >= 8)

    return (pool @ d10.map(read, again_depth=9, again_end=0)).clip(None, 10)


def l5r_roll_and_keep(rolled, kept):
    return d10.explode(depth=4).highest(rolled, kept).clip(None, 50)


def year_zero_push(base, skill, gear, max_banes):
    six, bane, spent, blank = Vector((1, 0, 0)), Vector((0, 1, 0)), Vector((0, 0, 1)), Vector((0, 0, 0))
    base_die, gear_die = (Die({six: 1, one: 1, blank: 4}) for one in (bane, spent))
    plain = Die({six: 1, blank: 5})

    def push(sixes, banes, broken):
        if sixes:
            return "success"
        if banes > max_banes:
            return "failure"
        again = (base - banes) @ base_die + (skill + gear - broken) @ plain
        return again.map(
            lambda s, b, _: f"pushed {'success' if s else 'failure'}, damage {banes + b}", star=True
        )

    return (base @ base_die + skill @ plain + gear @ gear_die).map(push, star=True)


def cortex_prime(**dice):
    return Pool({d(int(name[1:])).map({1: 0}): n for name, n in dice.items() if n}).highest(2).sum()


class Pairs(icepool.MultisetEvaluator):
    """The pairs that each side wins. `sort_pair` is wrong in some releases when the left pool is smaller."""

    def initial_state(self, order, outcomes, *sizes):
        if order > 0:
            raise icepool.UnsupportedOrder
        return 0, 0, 0

    def next_state(self, state, order, face, left, right):
        wins, losses, lead = state
        return wins + max(0, min(lead, right)), losses + max(0, min(-lead, left)), lead + left - right

    def final_outcome(self, state, *_):
        return state[:2]

    @property
    def next_state_key(self):
        return Pairs


_PAIRS = Pairs()


def risk_attack(attackers, defenders):
    return _PAIRS(d6.pool(attackers), d6.pool(defenders)).marginals[0]


def risk_attrition(first, second):
    @cache
    def result(a, b):
        if not (a and b):
            return Die([a - b])
        clash = _PAIRS(d6.pool(a), d6.pool(b))
        return clash.map(lambda won, lost: result(a - lost, b - won) if won or lost else icepool.Reroll)

    return result(first, second)


def one_roll_engine(pool):
    sets = d10.pool(pool).all_counts(filter=2)
    return sets.map(lambda sizes: "+".join(map(str, sizes)) or "no set", star=False)


def fate(skill, opposition):
    def read(roll):
        shifts = roll + skill - opposition
        return (
            "fail"
            if shifts < 0
            else "tie"
            if not shifts
            else "succeed"
            if shifts < 3
            else "succeed with style"
        )

    return (4 @ Die([-1, 0, 1])).map(read)


def genesys(ability, proficiency, difficulty):
    def die(faces):
        return Die(
            [Vector((f.count("S") - f.count("F"), f.count("A") - f.count("T"), int("!" in f))) for f in faces]
        )

    def read(successes, advantage, triumphs):
        middle = ", advantage" if advantage > 0 else ", threat" if advantage else ""
        return ("success" if successes > 0 else "failure") + middle + (", triumph" if triumphs else "")

    total = ability @ die(["", "S", "S", "SS", "A", "A", "SA", "AA"])
    total += proficiency @ die(["", "S", "S", "SS", "SS", "A", "SA", "SA", "SA", "AA", "AA", "S!"])
    return (total + difficulty @ die(["", "F", "FF", "T", "T", "T", "TT", "FT"])).map(read, star=True)


def death_saves(dc):
    save = d20.map(lambda face: (9, 0) if face == 20 else (1, 0) if face >= dc else (0, 1 + (face == 1)))

    @cache
    def end(successes, failures):
        if successes > 2 or failures > 2:
            return "revived" if successes > 8 else "stable" if successes > 2 else "dead"
        return save.map(lambda up, down: end(successes + up, failures + down))

    return end(0, 0)


def ability_scores(rank):
    return d6.highest(4, 3).pool(6)[-rank]


def shadowrun_glitch(pool, threshold):
    def read(hits, ones):
        outcome = "success" if hits >= threshold else "failure"
        return outcome if 2 * ones < pool else f"{outcome} with glitch" if hits else "critical glitch"

    return (pool @ Die({Vector((1, 0)): 2, Vector((0, 1)): 1, Vector((0, 0)): 3})).map(read, star=True)


class BestLeft(icepool.MultisetEvaluator):
    def next_state(self, state, order, face, action, danger):
        left = action - danger
        return max(state or 0, 0 if left < 1 else face + (left - 1 if face == 6 else 0))


def neon_city_overdrive(action, danger):
    return BestLeft()(d6.pool(action), d6.pool(danger))


def yahtzee(rolls):
    @cache
    def throw(held):
        return (d6.pool(5 - held) + [6] * held).largest_count()

    return Die([0]).map(throw, star=False, repeat=rolls)


def wargame_volley(shots, hit_on, wound_on, save_on, reroll_ones):
    hit = (d6.reroll([1], depth=1) if reroll_ones else d6) >= hit_on
    return shots @ (hit & (d6 >= wound_on) & (d6 < save_on)).if_else(1, 0)


def game_of_threes(pool):
    die = Die([1, 2, 0, 4, 5, 6])

    @cache
    def cost(dice):
        if not dice:
            return Die([0])
        ahead = [cost(left).mean() for left in range(dice)]

        def best(hand):
            aside = min(range(1, dice + 1), key=lambda n: sum(hand[:n]) + ahead[dice - n])
            return sum(hand[:aside]), dice - aside

        return (
            die.pool(dice).expand().map(best, star=False).map(lambda paid, left: paid + cost(left)).simplify()
        )

    return cost(pool)
