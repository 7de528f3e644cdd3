from typing import Annotated

from rollbook import Between, Dice, Done, rule

Army = Annotated[int, Between(1, 6)]


def clash(dice: Dice, armies: tuple[int, int]) -> tuple[int, int] | Done[int]:
    first, second = armies
    ours, theirs = dice.roll(first, 6), dice.roll(second, 6)
    first, second = first - theirs.beats(ours), second - ours.beats(theirs)
    return (first, second) if first and second else Done(first - second)


@rule
def risk_attrition(dice: Dice, first: Army = 3, second: Army = 2) -> int:
    """The lower die of each pair is lost, until a side has none; gives the
    first side's lead."""
    return int(dice.loop(clash, (first, second)))
