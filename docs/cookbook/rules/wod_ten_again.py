from typing import Annotated

from rollbook import Between, Dice, rule


@rule
def wod_ten_again(
    dice: Dice, pool: Annotated[int, Between(0, 30)] = 5, again: Annotated[int, Between(8, 10)] = 10
) -> int:
    """Each d10 of 8 or more is a success, up to ten, and each at or above `again` grants another die."""
    return min(10, dice.roll(pool, 10, explode=range(again, 11)).count(at_least=8))
