from typing import Annotated

from rollbook import Between, Dice, Ranked, rule

Ladder = Annotated[int, Between(-4, 12)]


class Outcome(Ranked):
    FAIL = "fail"
    TIE = "tie"
    SUCCEED = "succeed"
    STYLE = "succeed with style"


@rule
def fate(dice: Dice, skill: Ladder = 2, opposition: Ladder = 2) -> Outcome:
    """Add four dice of −1, 0 and +1 to the skill, and compare it with the
    opposition."""
    shifts = dice.roll(4, (-1, 0, 1)).total() + skill - opposition
    if shifts <= 0:
        return Outcome.FAIL if shifts else Outcome.TIE
    return Outcome.STYLE if shifts >= 3 else Outcome.SUCCEED
