"""The roll: throw the skill, keep the approach, and try to land on the difficulty."""

from dataclasses import dataclass
from typing import Annotated

from rollbook import Between, Dice, Ranked, Roll, rule

BEST_APPROACH = 5
FAILURE_POINTS = 1

Rating = Annotated[int, Between(0, 30)]
Keep = Annotated[int, Between(0, BEST_APPROACH)]
Difficulty = Annotated[int, Between(1, 200)]


class Grade(Ranked):
    FAILURE = "failure"
    SUCCESS = "success"
    CRITICAL_SUCCESS = "critical success"


def in_points(count: int) -> str:
    return f"{count} point{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class Result:
    grade: Grade
    total: int
    points_gained: int
    points_spent: int = 0

    def __str__(self) -> str:
        spent = f" ({self.points_spent} spent)" if self.points_spent else ""
        return f"{self.grade}: total {self.total}, gains {in_points(self.points_gained)}{spent}"


def grade(total: int, difficulty: int) -> Grade:
    if total == difficulty:
        return Grade.CRITICAL_SUCCESS
    return Grade.SUCCESS if total > difficulty else Grade.FAILURE


def under_stress(skill: int, stress: int, specialised: bool) -> int:
    """Each stress takes a die away, or adds one in the specialised approach."""
    return skill + stress if specialised else skill - stress


def keep_dice(dice: Dice, roll: Roll, keep: int, difficulty: int, points_spent: int) -> Result:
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
    approach: Keep = 2,
    difficulty: Difficulty = 7,
    extra_dice: Rating = 0,
    keep_more: Rating = 0,
    keep_fewer: Rating = 0,
    stress: Rating = 0,
    specialised: bool = False,
    fallout: Rating = 0,
) -> Result:
    """Roll the skill in d6 and keep as many as the approach. Exactly the difficulty is a critical."""
    roll = dice.roll(max(0, under_stress(skill, stress, specialised) + extra_dice), 6)
    keep = approach + keep_more - keep_fewer - fallout
    return keep_dice(dice, roll, keep, difficulty, extra_dice + keep_more + keep_fewer)
