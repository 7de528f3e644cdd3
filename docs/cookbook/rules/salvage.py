from typing import Annotated

from rollbook import Between, Dice, rule


@rule(aim="high")
def salvage(dice: Dice, air: Annotated[int, Between(6, 20)] = 10) -> int:
    """Each dive uses a d6 of air, and adds a d6 to the haul. Use more air than
    you have, and you lose it all."""
    haul = 0
    while True:
        air -= dice.roll(1, 6, name="Air used").total()
        if air < 0:
            return 0
        haul += dice.roll(1, 6, name="Found").total()
        if (
            dice.choose(["Dive", "Surface"], ask=f"Haul {haul}, air {air}")
            != "Dive"
        ):
            return haul
