"""The rules. Save a change here, and every table, number and roller in the book follows."""

from typing import Annotated

from rollbook import Between, Dice, Ranked, rule

PARTIAL = 7
FULL = 10


class Grade(Ranked):
    MISS = "miss"
    PARTIAL_SUCCESS = "partial success"
    FULL_SUCCESS = "full success"


@rule
def action(dice: Dice, skill: Annotated[int, Between(-2, 4)] = 1, helped: bool = False) -> Grade:
    """Roll two d6 and add the skill. With help, roll three and keep the best two."""
    total = dice.roll(3 if helped else 2, 6).highest(2) + skill
    if total >= FULL:
        return Grade.FULL_SUCCESS
    return Grade.PARTIAL_SUCCESS if total >= PARTIAL else Grade.MISS
