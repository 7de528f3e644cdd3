from typing import Annotated

from rollbook import Between, Dice, rule


@rule(aim="low")
def game_of_threes(dice: Dice, pool: Annotated[int, Between(0, 5)] = 5) -> int:
    """Set aside at least one d6 and reroll the rest, for the least cost; threes
    are free."""
    cost = 0
    while pool:
        roll = dice.roll(pool, 6)
        aside = dice.pick(roll, range(1, pool + 1), ask="Dice to set aside")
        cost += sum(face for face in aside if face != 3)
        pool -= len(aside)
    return cost
