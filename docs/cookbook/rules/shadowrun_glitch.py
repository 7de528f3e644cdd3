from typing import Annotated

from rollbook import Between, Dice, rule


@rule
def shadowrun_glitch(
    dice: Dice,
    pool: Annotated[int, Between(1, 60)] = 6,
    threshold: Annotated[int, Between(1, 30)] = 2,
) -> str:
    """Each 5 or 6 is a hit, and ones on half the dice or more are a glitch."""
    roll = dice.roll(pool, 6)
    hits = roll.count(at_least=5)
    outcome = "success" if hits >= threshold else "failure"
    if 2 * roll.count(1) < pool:
        return outcome
    return f"{outcome} with glitch" if hits else "critical glitch"
