"""The roll: throw the skill, keep the approach, and try to land on the difficulty."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from rollbook import Between, Dice, Ranked, Roll, rule

FAILURE_POINTS = 1

Rating = Annotated[int, Between(0, 30)]
Difficulty = Annotated[int, Between(1, 200)]


class Grade(Ranked):
    FAILURE = "failure"
    SUCCESS = "success"
    CRITICAL_SUCCESS = "critical success"


class Spend(Ranked):
    """What one character point can buy."""

    NOTHING = "nothing"
    EXTRA_DIE = "one more die"
    KEEP_MORE = "keep one more"
    KEEP_FEWER = "keep one fewer"


@dataclass(frozen=True)
class Result:
    grade: Grade
    total: int
    points_gained: int
    points_spent: int = 0

    def __str__(self) -> str:
        points = f"{self.points_gained} point{'' if self.points_gained == 1 else 's'} gained"
        spent = f", {self.points_spent} spent" if self.points_spent else ""
        return f"{self.grade}: total {self.total}, {points}{spent}"


def grade(total: int, difficulty: int) -> Grade:
    if total == difficulty:
        return Grade.CRITICAL_SUCCESS
    return Grade.SUCCESS if total > difficulty else Grade.FAILURE


def pool(skill: int, extra_dice: int, stress: int, specialised: bool) -> int:
    return max(0, skill + extra_dice + (stress if specialised else -stress))


def keep_dice(dice: Dice, roll: Roll, keep: int, difficulty: int, points_spent: int = 0) -> Result:
    """The best pick has the best grade, and then the most ones."""
    kept = dice.pick(
        roll, max(0, keep), prefer=lambda kept: (grade(sum(kept), difficulty).rank, kept.count(1))
    )
    earned = grade(sum(kept), difficulty)
    points = kept.count(1) + (FAILURE_POINTS if earned is Grade.FAILURE else 0)
    return Result(earned, sum(kept), points, points_spent)


@rule
def trek(
    dice: Dice,
    skill: Rating = 4,
    approach: Annotated[int, Between(0, 5)] = 2,
    difficulty: Difficulty = 7,
    extra_dice: Rating = 0,
    keep_more: Rating = 0,
    keep_fewer: Rating = 0,
    stress: Rating = 0,
    specialised: bool = False,
    fallout: Rating = 0,
) -> Result:
    """Roll the skill in d6 and keep as many as the approach. Exactly the difficulty is a critical."""
    roll = dice.roll(pool(skill, extra_dice, stress, specialised), 6)
    keep = approach + keep_more - keep_fewer - fallout
    return keep_dice(dice, roll, keep, difficulty, extra_dice + keep_more + keep_fewer)


@rule
def trek_with_point(
    dice: Dice,
    skill: Rating = 4,
    approach: Annotated[int, Between(0, 5)] = 2,
    difficulty: Difficulty = 7,
    spend: Spend = Spend.NOTHING,
) -> Result:
    """The roll with at most one point spent beforehand."""
    extra, more, fewer = (int(spend is way) for way in (Spend.EXTRA_DIE, Spend.KEEP_MORE, Spend.KEEP_FEWER))
    return trek(dice, skill, approach, difficulty, extra, more, fewer)


@rule
def trek_spend_after(
    dice: Dice,
    skill: Rating = 4,
    approach: Annotated[int, Between(0, 5)] = 2,
    difficulty: Difficulty = 7,
    points: Annotated[int, Between(0, 3), "Points to hand"] = 1,
    stress: Rating = 0,
    specialised: bool = False,
    fallout: Rating = 0,
) -> Result:
    """The option of spending points after the roll, one at a time. Odds assume the best play."""
    hand = dice.roll(pool(skill, 0, stress, specialised), 6).faces()
    return second_thoughts(dice, hand, approach - fallout, difficulty, points)


@rule
def second_thoughts(dice: Dice, hand: tuple[int, ...], keep: int, difficulty: int, points: int) -> Result:
    def worth(spend: Spend) -> Any:
        """Best play avoids failure, then seeks a critical, then comes out furthest ahead in points."""
        odds = spend_point.odds(hand=hand, keep=keep, difficulty=difficulty, points=points, spend=spend)
        return (
            odds.chance(lambda result: result.grade is not Grade.FAILURE),
            odds.chance(lambda result: result.grade is Grade.CRITICAL_SUCCESS),
            odds.of(lambda result: result.points_gained - result.points_spent).mean(),
        )

    spend = dice.choose(Spend, prefer=worth, ask="Spend a point on") if points else Spend.NOTHING
    return spend_point(dice, hand, keep, difficulty, points, spend)


@rule
def spend_point(
    dice: Dice, hand: tuple[int, ...], keep: int, difficulty: int, points: int, spend: Spend
) -> Result:
    if spend is Spend.NOTHING:
        return keep_dice(dice, dice.roll(0, 6) + hand, keep, difficulty)
    if spend is Spend.EXTRA_DIE:
        hand = (dice.roll(1, 6) + hand).faces()
    keep += (spend is Spend.KEEP_MORE) - (spend is Spend.KEEP_FEWER)
    result = second_thoughts(dice, hand, keep, difficulty, points - 1)
    return replace(result, points_spent=result.points_spent + 1)
