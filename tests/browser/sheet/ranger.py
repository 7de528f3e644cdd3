"""An author's own sheet, with every kind of field and no code for the widget."""

RULES = '''
from dataclasses import dataclass, replace
from typing import Annotated

from rollbook import Among, Between, Dice, Move, Refused, Sheet, Shown, rule


@dataclass(frozen=True)
class Skill:
    name: str = "Track"
    dice: Annotated[int, Between(1, 6)] = 3


@dataclass(frozen=True)
class Vow:
    name: str = "Find the ford"
    progress: Annotated[int, Between(0, 20), Shown.as_boxes(ticks=4)] = 0


@dataclass(frozen=True)
class Ranger:
    name: str = "Wren"
    harm: Annotated[int, Between(0, 5), Shown.AS_BOXES] = 0
    supply: Annotated[int, Between(0, 9)] = 2
    momentum: Annotated[int, Between(-4, 4), Shown.AS_BOXES, Shown.under("Spirit")] = 0
    shaken: Annotated[bool, Shown.under("Spirit")] = False
    best: Annotated[str, "Proudest of"] = "Track"
    skills: tuple[Skill, ...] = (Skill(), Skill("Shoot", 2))
    vows: Annotated[tuple[Vow, ...], Shown.under("Story")] = (Vow(),)
    notes: Annotated[str, Shown.under("Story")] = ""
    held: Annotated[int, Shown.NEVER] = 0


@rule
def venture(dice: Dice, ranger: Ranger, skill: Annotated[str, Among("skills")]) -> Ranger:
    """Roll the skill, and keep one die."""
    if ranger.held:
        raise Refused("Settle the last roll first.")
    pool = next(each.dice for each in ranger.skills if each.name == skill)
    [kept] = dice.pick(dice.roll(pool, 6), 1)
    dice.note(f"{skill} keeps {kept}.")
    return replace(ranger, held=kept)


@rule
def settle(dice: Dice, ranger: Ranger) -> Ranger:
    return replace(ranger, held=0, momentum=max(-4, min(4, ranger.momentum + ranger.held - 4)))


@rule
def press_on(dice: Dice, ranger: Ranger) -> Ranger:
    first = dice.roll(1, 6).total()
    if dice.choose(["go further", "stop"], ask="Now") == "stop":
        return ranger
    return replace(ranger, supply=min(9, first + dice.roll(1, 4).total()))


@rule
def forage(dice: Dice, ranger: Ranger) -> Ranger:
    [kept] = dice.pick(dice.roll(2, 4), 1)
    return replace(ranger, supply=kept + dice.roll(1, 4).total())


MOVES = [Move(venture, tap=True), Move(settle, when=lambda r: r.held), press_on, forage]
RANGER = Sheet("ranger", Ranger, MOVES)
'''
