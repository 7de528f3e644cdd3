"""The two games written directly in icepool, with every shared part worked out once."""

from fractions import Fraction
from functools import cache

import icepool
from icepool import Die, d6, d20, d100

FAILED = (False, 0)
STAR20 = {14: 1, 15: 1, 16: 2, 17: 2, 18: 3, 19: 4, 20: 5}
MULTIPLIERS = {"starperc": 10, "starpool": 5, "star20": 8}
PHYSICAL = 28


def steps(attribute):
    return max(0, (attribute - 7) // 2)


def target(attribute, rank, shift=0):
    return min(100, max(0, (40 + 5 * rank if rank else attribute) + 5 * steps(attribute) + 10 * shift))


@cache
def _percentile(modifier):
    return d100.map(lambda roll: (True, max(0, roll + modifier)))


def starperc(attribute, rank, modifier=0, shift=0):
    """Each plug-in gives a die of whether it succeeded, and the quality."""
    hits = target(attribute, rank, shift)
    return Die([_percentile(modifier), FAILED], times=[hits, 100 - hits])


@cache
def _success(attribute):
    return d20 <= attribute


def starpool(attribute, rank, modifier=0, shift=0):
    successes = max(1, rank + 1 + shift) @ _success(attribute)
    return successes.map(lambda n: (True, max(0, 10 * n + modifier)) if n else FAILED)


def star20(attribute, rank, modifier=0, shift=0):
    def read(roll):
        successes = STAR20.get(min(20, roll - 4 + steps(attribute) + rank + 2 * shift))
        return (True, max(0, 20 * successes + modifier)) if successes else FAILED

    return (4 @ d6).map(read)


class Totals(icepool.MultisetEvaluator):
    """Every total that `keep` of the dice can make, as a bit mask. One evaluation serves all difficulties."""

    def initial_state(self, order, outcomes, size, *, keep):
        return (1,) + (0,) * keep

    def next_state(self, state, order, face, count):
        masks = list(state)
        for _ in range(min(count, len(masks) - 1)):
            for kept in range(len(masks) - 1, 0, -1):
                masks[kept] |= masks[kept - 1] << face
        return tuple(masks)

    def final_outcome(self, state, order, outcomes, size, *, keep):
        return state[-1]

    @property
    def next_state_key(self):
        return Totals


_TOTALS = Totals()


@cache
def _totals(dice, keep):
    return _TOTALS(d6.pool(dice), keep=min(dice, keep))


def trek(dice, keep, difficulty):
    """A die of 0 for a failure, 1 for a success and 2 for a critical."""
    return _totals(dice, keep).map(
        lambda totals: 2 if totals >> difficulty & 1 else int(totals >> difficulty > 0)
    )


def trek_dice(attribute, rank, modifier=0, shift=0):
    grades = trek(max(1, rank + 2 + shift), min(5, 2 + steps(attribute)), 10)
    return grades.map(lambda grade: (True, max(0, 30 * grade + modifier)) if grade else FAILED)


PLUG_INS = {"starperc": starperc, "starpool": starpool, "star20": star20, "trek-dice": trek_dice}


def mean_quality(system, attribute, rank, modifier):
    return PLUG_INS[system](attribute, rank, modifier).marginals[1].mean()


def hits_to_stun(system, attribute, rank, modifier):
    damage = PLUG_INS[system](attribute, rank, modifier).marginals[1].reroll([0], depth="inf")
    half = PHYSICAL * MULTIPLIERS[system] // 2
    lost, stunned = Die([0]), [Fraction(0)]
    while stunned[-1] < 1:
        lost = (lost + damage).clip(None, half)
        stunned.append(lost.probability(half))
    return sum(1 - before for before in stunned)


def duel(system, attribute, rank, modifier):
    """The chance that the first wins. Two misses in a row change nothing, so they are rerolled."""
    full = PHYSICAL * MULTIPLIERS[system]
    blows = [PLUG_INS[system](attribute, rank, modifier, shift).marginals[1] for shift in (0, -1)]

    @cache
    def wins(mine, theirs):
        def after_my_miss(damage):
            return suffer(theirs, mine + damage) if damage else icepool.Reroll

        reply = blows[4 * theirs >= full]
        strike = blows[4 * mine >= full]
        misses = strike.quantity(0) * (reply.denominator() - reply.quantity(0))
        outcomes = {damage: ways * reply.denominator() for damage, ways in strike.items()} | {0: misses}
        return (
            Die(outcomes)
            .map(lambda d: inflict(mine, theirs + d) if d else reply.map(after_my_miss))
            .simplify()
        )

    def suffer(theirs, mine):
        return False if 2 * mine >= full else wins(mine, theirs)

    @cache
    def inflict(mine, theirs):
        return True if 2 * theirs >= full else wins(theirs, mine).map(lambda won: not won)

    return wins(0, 0).probability(True)
