from typing import Annotated

from rollbook import Between, Dice, rule


@rule
def ability_score(dice: Dice) -> int:
    """Roll 4d6 and sum the best three."""
    return dice.roll(4, 6).highest(3)


@rule
def ability_scores(dice: Dice, rank: Annotated[int, Between(1, 6)] = 1) -> int:
    """Roll six ability scores, and give the best, the second best, or whichever
    `rank` says."""
    return dice.roll(6, ability_score).drop_highest(rank - 1).highest()
