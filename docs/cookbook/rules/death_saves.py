from typing import Annotated

from rollbook import Between, Dice, Done, rule


def save(
    dice: Dice, tally: tuple[int, int], dc: int
) -> tuple[int, int] | Done[str]:
    successes, failures = tally
    d20 = dice.roll(1, 20)
    if d20.count(20):
        return Done("revived")
    if d20.count(at_least=dc):
        return Done("stable") if successes == 2 else (successes + 1, failures)
    failures += 2 if d20.count(1) else 1
    return Done("dead") if failures >= 3 else (successes, failures)


@rule
def death_saves(
    dice: Dice, dc: Annotated[int, Between(2, 20), "DC"] = 10
) -> str:
    """Roll a d20 each turn until three successes, three failures or a 20; a 1
    fails twice."""
    return str(dice.loop(save, (0, 0), dc))
