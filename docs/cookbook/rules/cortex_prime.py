from typing import Annotated

from rollbook import Between, Dice, rule

Count = Annotated[int, Between(0, 5)]


@rule
def cortex_prime(
    dice: Dice,
    d4: Count = 0,
    d6: Count = 1,
    d8: Count = 2,
    d10: Count = 0,
    d12: Count = 0,
) -> int:
    """Roll a mixed pool and sum the two highest dice, setting aside any 1."""
    pool = (
        dice.roll(d4, 4)
        + dice.roll(d6, 6)
        + dice.roll(d8, 8)
        + dice.roll(d10, 10)
        + dice.roll(d12, 12)
    )
    return pool.keep_highest(2).without(1).total()
