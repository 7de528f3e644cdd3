from typing import Annotated

from rollbook import Between, Dice, rule


@rule
def l5r_roll_and_keep(
    dice: Dice,
    rolled: Annotated[int, Between(1, 10)] = 5,
    kept: Annotated[int, Between(1, 10)] = 2,
) -> int:
    """Roll d10, adding another throw to any that shows 10, and sum the highest,
    up to 50."""
    return min(50, dice.roll(rolled, 10, compound=10).highest(kept))
