"""The vehicle bolt-on. House. It knows only the sheet's numbers and the task-resolution slot."""

from dataclasses import dataclass
from typing import Annotated

from rollbook import Between, Dice, Done, rule
from rollbook.games.starcluster.fights import WINNERS, Duel, blow
from rollbook.games.starcluster.task import Modifier, Rank, Rulings, Score, Shift, System
from rollbook.games.starcluster.wounds import Wound, constitution, penalty, wound

Armour = Annotated[int, Between(0, 1000)]


@dataclass(frozen=True)
class Vehicle:
    attribute: Annotated[Score, "Pilot’s COOR"] = 9
    rank: Annotated[Rank, "Pilot rank"] = 3
    modifier: Annotated[Modifier, "Weapon"] = 25
    handling: Shift = 0
    hull: Annotated[int, Between(1, 200)] = 30
    armour: Armour = 10


@rule
def vehicle_shot(
    dice: Dice,
    system: System = "starpool",
    attribute: Annotated[Score, "Pilot’s COOR"] = 9,
    rank: Annotated[Rank, "Pilot rank"] = 3,
    modifier: Annotated[Modifier, "Weapon"] = 25,
    handling: Shift = 0,
    armour: Annotated[Armour, "Target’s armour"] = 10,
    rulings: Rulings = Rulings(),
) -> int:
    """The damage from one shot. Handling is a shift, and armour comes off each hit."""
    quality = blow(dice, system, attribute, rank, modifier, handling, rulings)
    dice.note(f"Quality {quality}, against armour {armour}." if quality else "A miss.")
    return max(0, quality - armour)


@rule
def vehicle_duel(
    dice: Dice,
    system: System = "starpool",
    first: Vehicle = Vehicle(),
    second: Vehicle = Vehicle(),
    rulings: Rulings = Rulings(),
) -> Duel:
    """Two vehicles fire in turn until one is at half. Hull stands in for the physical sum."""
    vehicles = first, second
    full = [constitution(system, vehicle.hull) for vehicle in vehicles]

    def strike(dice: Dice, shift: int, target: tuple[int, int]) -> tuple[int, int] | Done[None]:
        side, lost = target
        own, armour = vehicles[1 - side], vehicles[side].armour
        lost += vehicle_shot(
            dice, system, own.attribute, own.rank, own.modifier, own.handling + shift, armour, rulings
        )
        dice.note(f"The {WINNERS[side]} has {full[side] - lost} of {full[side]} left.")
        return Done(None) if wound(lost, full[side]) >= Wound.DOWN else (side, lost)

    ending = dice.take_turns(strike, (0, 0), (1, 0), stance=lambda own: penalty(wound(own[1], full[own[0]])))
    return Duel(WINNERS[ending.winner])
