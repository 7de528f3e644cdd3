from typing import Annotated

from rollbook import Between, Dice, rule

Target = Annotated[int, Between(2, 7)]


@rule
def unsaved_wound(
    dice: Dice,
    hit_on: Target = 4,
    wound_on: Target = 4,
    save_on: Target = 5,
    reroll_ones: bool = False,
) -> int:
    """One shot must hit, then wound, then not be saved."""
    hits = dice.roll(1, 6, reroll_once=reroll_ones).count(at_least=hit_on)
    wounds = dice.roll(hits, 6).count(at_least=wound_on)
    return dice.roll(wounds, 6).count(at_most=save_on - 1)


@rule
def wargame_volley(
    dice: Dice,
    shots: Annotated[int, Between(1, 200)] = 10,
    hit_on: Target = 4,
    wound_on: Target = 4,
    save_on: Target = 5,
    reroll_ones: bool = False,
) -> int:
    """Roll to hit, to wound and to save for each shot, and count the wounds
    that get through."""
    shot = unsaved_wound.given(
        hit_on=hit_on,
        wound_on=wound_on,
        save_on=save_on,
        reroll_ones=reroll_ones,
    )
    return dice.roll(shots, shot).total()
