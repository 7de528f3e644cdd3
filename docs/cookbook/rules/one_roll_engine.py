from typing import Annotated

from rollbook import Between, Dice, rule


@rule
def one_roll_engine(
    dice: Dice, pool: Annotated[int, Between(1, 15)] = 5
) -> str:
    """Roll a pool of d10, and give the size of each set of matching dice."""
    return "+".join(map(str, dice.roll(pool, 10).sets())) or "no set"
