from typing import Annotated

from rollbook import Between, Dice, rule


def cost(faces: tuple[int, ...]) -> int:
    return sum(face for face in faces if face != 3)


@rule
def _set_aside(dice: Dice, pool: int) -> tuple[int, int]:
    def saving(aside: tuple[int, ...]) -> float:
        rest = game_of_threes.odds(pool=pool - len(aside)).mean()
        return -cost(aside) - float(rest)

    aside = dice.pick(
        dice.roll(pool, 6),
        range(1, pool + 1),
        prefer=saving,
        ask="Dice to set aside",
    )
    return cost(aside), pool - len(aside)


@rule
def game_of_threes(dice: Dice, pool: Annotated[int, Between(0, 5)] = 5) -> int:
    """Set aside at least one d6 and reroll the rest, for the least cost; threes
    are free."""
    if not pool:
        return 0
    paid, left = _set_aside(dice, pool)
    return paid + game_of_threes(dice, left)
