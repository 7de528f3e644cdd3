"""What a character point buys, before the roll or, as an option, after it."""

from dataclasses import dataclass, replace
from typing import Annotated

from rollbook import Between, Dice, Ranked, Roll, rule
from rollbook.games.trek.roll import Difficulty, Grade, Keep, Rating, Result, keep_dice, under_stress

LADDER = (4, 6, 8, 10, 12)
"""The difficulties from Easy to Heroic."""

Points = Annotated[int, Between(0, 3), "Points to hand"]


class Spend(Ranked):
    NOTHING = "nothing"
    EXTRA_DIE = "one more die"
    KEEP_MORE = "keep one more"
    KEEP_FEWER = "keep one fewer"


@dataclass(frozen=True)
class Throw:
    """A roll under way. `pool` and `keep` may be below 0, and points must make that up first."""

    pool: int
    keep: int
    difficulty: Difficulty
    spent: int = 0
    hand: tuple[int, ...] = ()

    def buying(self, spend: Spend, times: int = 1) -> "Throw":
        if spend is Spend.NOTHING:
            return self
        if spend is Spend.EXTRA_DIE:
            return replace(self, pool=self.pool + times, spent=self.spent + times)
        more = times if spend is Spend.KEEP_MORE else -times
        return replace(self, keep=self.keep + more, spent=self.spent + times)

    def roll(self, dice: Dice) -> Roll:
        """The dice already on the table, and any that are still due."""
        return dice.roll(max(0, self.pool - len(self.hand)), 6) + self.hand


@rule
def finish(dice: Dice, throw: Throw) -> Result:
    """Spend no more, and pick."""
    return keep_dice(dice, throw.roll(dice), throw.keep, throw.difficulty, throw.spent)


@rule
def trek_with_point(
    dice: Dice,
    skill: Rating = 4,
    approach: Keep = 2,
    difficulty: Difficulty = 7,
    spend: Annotated[Spend, "A point buys"] = Spend.NOTHING,
) -> Result:
    """The roll with at most one point spent beforehand."""
    return finish(dice, Throw(skill, approach, difficulty).buying(spend))


def priorities(result: Result) -> dict[str, int]:
    """Avoid failure, then seek a critical, then come out furthest ahead in points."""
    return {
        "succeeding": result.grade is not Grade.FAILURE,
        "a critical": result.grade is Grade.CRITICAL_SUCCESS,
        "points gained less points spent": result.points_gained - result.points_spent,
    }


@rule(aim=priorities)
def trek_spend_after(
    dice: Dice,
    skill: Rating = 4,
    approach: Keep = 2,
    difficulty: Difficulty = 7,
    points: Points = 1,
    stress: Rating = 0,
    specialised: bool = False,
    fallout: Rating = 0,
) -> Result:
    """See the dice first, then spend points one at a time. Best play seeks a success, then a critical, then
    points."""
    throw = Throw(under_stress(skill, stress, specialised), approach - fallout, difficulty)
    while throw.spent < points:
        throw = replace(throw, hand=throw.roll(dice).faces())
        if (spend := dice.choose(Spend, ask="Spend a point on")) is Spend.NOTHING:
            break
        throw = throw.buying(spend)
    return finish(dice, throw)


@rule(aim="high")
def trek_rolls_to_come(
    dice: Dice,
    skill: Rating = 3,
    approach: Keep = 2,
    points: Points = 3,
    rolls: Annotated[int, Between(1, 5), "Rolls to come"] = 3,
) -> int:
    """Count the successes. You hear each difficulty, and then spend. New points are kept for another day."""
    successes = 0
    while rolls:
        difficulty = dice.roll(1, LADDER, name="Difficulty").total()
        spent = dice.choose(range(points + 1), ask="Points to spend")
        more = dice.choose(range(spent + 1), ask="How many of them keep one more, and not add a die")
        successes += dice.roll(skill + spent - more, 6).keep_highest(approach + more).total() >= difficulty
        points, rolls = points - spent, rolls - 1
    return successes
