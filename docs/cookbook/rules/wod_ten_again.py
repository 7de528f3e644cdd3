from typing import Annotated

from rollbook import Between, Dice, rule


@rule
def wod_ten_again(
    dice: Dice,
    pool: Annotated[int, Between(0, 30)] = 5,
    again: Annotated[int, Between(8, 10)] = 10,
) -> int:
    """Each d10 of 8 or more is a success, up to ten, and each at or above the
    again number grants another die."""
    roll = dice.roll(pool, 10, explode=range(again, 11))
    return min(10, roll.count(at_least=8))
