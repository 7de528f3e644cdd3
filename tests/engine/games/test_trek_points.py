"""Spending points, against a solver that tries every throw, pick and purchase."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest

from rollbook import TypedDice
from rollbook.games.trek import (
    Grade,
    Result,
    Spend,
    trek,
    trek_rolls_to_come,
    trek_spend_after,
    trek_with_point,
)

FACES = range(1, 7)


def average(scores):
    return tuple(Fraction(sum(column), len(scores)) for column in zip(*scores, strict=True))


@cache
def best(hand, pool, keep, difficulty, points):
    """The chance of no failure, the chance of a critical, and the points gained less those spent."""
    if len(hand) < pool:
        throws = product(FACES, repeat=pool - len(hand))
        return average([best(tuple(sorted(hand + new)), pool, keep, difficulty, points) for new in throws])
    scores = [
        (sum(kept) >= difficulty, sum(kept) == difficulty, kept.count(1) + (sum(kept) < difficulty))
        for kept in combinations(hand, min(len(hand), max(0, keep)))
    ]
    for more_dice, more_kept in [(1, 0), (0, 1), (0, -1)] if points else []:
        made, critical, profit = best(hand, pool + more_dice, keep + more_kept, difficulty, points - 1)
        scores.append((made, critical, profit - 1))
    return max(scores)


def scored(odds):
    return (
        odds.chance(lambda result: result.grade >= Grade.SUCCESS),
        odds.chance(lambda result: result.grade is Grade.CRITICAL_SUCCESS),
        odds.of("points_gained").mean() - odds.of("points_spent").mean(),
    )


@pytest.mark.parametrize(
    ("inputs", "pool", "keep"),
    [
        ({"skill": 3, "approach": 2, "difficulty": 7, "points": 0}, 3, 2),
        ({"skill": 3, "approach": 2, "difficulty": 8, "points": 1}, 3, 2),
        ({"skill": 3, "approach": 3, "difficulty": 4, "points": 2}, 3, 3),
        ({"skill": 2, "approach": 1, "difficulty": 9, "points": 2}, 2, 1),
        ({"skill": 1, "approach": 2, "difficulty": 11, "points": 3}, 1, 2),
        ({"skill": 3, "approach": 2, "difficulty": 20, "points": 1}, 3, 2),
        ({"skill": 1, "approach": 2, "difficulty": 6, "points": 1, "stress": 2, "specialised": True}, 3, 2),
        ({"skill": 1, "approach": 2, "difficulty": 4, "points": 2, "stress": 2}, -1, 2),
        ({"skill": 2, "approach": 1, "difficulty": 4, "points": 2, "fallout": 2}, 2, -1),
    ],
)
def test_spending_after_the_roll_is_the_best_that_can_be_done(inputs, pool, keep):
    expected = best((), pool, keep, inputs["difficulty"], inputs["points"])
    assert scored(trek_spend_after.odds(**inputs)) == expected


@pytest.mark.parametrize(
    ("spend", "pool", "keep", "cost"),
    [
        (Spend.NOTHING, 3, 2, 0),
        (Spend.EXTRA_DIE, 4, 2, 1),
        (Spend.KEEP_MORE, 3, 3, 1),
        (Spend.KEEP_FEWER, 3, 1, 1),
    ],
)
def test_a_point_spent_before_the_roll(spend, pool, keep, cost):
    made, critical, gained = best((), pool, keep, 6, 0)
    inputs = {"skill": 3, "approach": 2, "difficulty": 6, "spend": spend}
    assert scored(trek_with_point.odds(**inputs)) == (made, critical, gained - cost)


def test_every_purchase_is_counted_as_spent():
    result = trek(TypedDice("1 2 6 6 6"), 1, 2, 9, extra_dice=4, keep_more=2, keep_fewer=1)
    assert result == Result(Grade.CRITICAL_SUCCESS, total=9, points_gained=1, points_spent=7)
    assert str(result) == "critical success: total 9, gains 1 point (7 spent)"


def test_the_player_may_refuse_the_best_play():
    nothing = [0]
    assert trek_spend_after(TypedDice("2 3 4"), 3, 2, 9) == Result(Grade.CRITICAL_SUCCESS, 9, 0, 1)
    assert trek_spend_after(TypedDice("2 3 4", [nothing]), 3, 2, 9) == Result(Grade.FAILURE, 7, 1, 0)


def test_points_are_shared_among_rolls_to_come_as_well_as_they_can_be():
    @cache
    def chance(pool, keep, difficulty):
        return average([[sum(sorted(t)[-keep:]) >= difficulty] for t in product(FACES, repeat=pool)])[0]

    def successes(points, rolls):
        buys = [(dice, kept) for dice in range(points + 1) for kept in range(points + 1 - dice)]
        later = [successes(left, rolls - 1) if rolls > 1 else 0 for left in range(points + 1)]
        ladder = range(4, 13, 2)
        return sum(max(chance(2 + d, 2 + k, n) + later[points - d - k] for d, k in buys) for n in ladder) / 5

    assert trek_rolls_to_come.odds(skill=2).mean() == successes(3, 3)
