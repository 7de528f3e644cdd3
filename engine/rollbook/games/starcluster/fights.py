"""Fights: blow after blow, until someone goes down."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Annotated, Literal, NamedTuple

from rollbook import Dice, Done, FromSheet, Refused, rule
from rollbook.games.starcluster.character import BARE_HANDS, PISTOL, Attribute, Share, Skill, Weapon
from rollbook.games.starcluster.game import InPlay
from rollbook.games.starcluster.task import AVERAGE, Modifier, Rank, Rulings, Score, System, task
from rollbook.games.starcluster.wounds import (
    AVERAGE_PHYSICAL,
    Physical,
    Wound,
    constitution,
    constitution_left,
    leaves,
    penalty,
    stays_up,
    wound,
)

LONG_FIGHT = 20
UNARMED, UNTRAINED = Weapon("Bare hands", "Blade", BARE_HANDS), Skill("Blade", Attribute.AGY)


class Winner(StrEnum):
    FIRST = "first"
    SECOND = "second"
    NOBODY = "nobody"


WINNERS = {0: Winner.FIRST, 1: Winner.SECOND, None: Winner.NOBODY}


def called(side: Winner | str, article: str = "the") -> str:
    return f"{article} {side}" if isinstance(side, Winner) else side


@dataclass(frozen=True)
class Hits:
    hits: int | Literal["never"]

    def __str__(self) -> str:
        return "never" if self.hits == "never" else f"{self.hits} hit{'' if self.hits == 1 else 's'}"


@dataclass(frozen=True)
class Duel:
    winner: Winner | str
    """A fighter who has a name goes by it."""

    def __str__(self) -> str:
        return "nobody can win" if self.winner is Winner.NOBODY else f"{called(self.winner)} wins"


@dataclass(frozen=True)
class Fight(Duel):
    rounds: int | str

    def __str__(self) -> str:
        when = f"in round {self.rounds}" if isinstance(self.rounds, int) else f"in {self.rounds} rounds"
        return super().__str__() + ("" if self.winner is Winner.NOBODY else f" {when}")


@rule
def blow(
    dice: Dice, system: str, attribute: int, rank: int, modifier: int, shift: int, rulings: Rulings
) -> int:
    """Damage is quality, with the weapon's modifier."""
    return task(dice, system, attribute, rank, modifier, shift, rulings=rulings).quality


@rule
def damaging_blow(dice: Dice, system: str, attribute: int, rank: int, modifier: int, rulings: Rulings) -> int:
    """Swing until a blow does damage. If none can, the damage is 0."""

    def swing(dice: Dice, _: None) -> Done[int] | None:
        damage = blow(dice, system, attribute, rank, modifier, 0, rulings)
        return Done(damage) if damage else None

    return int(dice.loop(swing, None, endless=0))


@rule
def hits_to_stun(
    dice: Dice,
    system: System = "starpool",
    attribute: Score = 9,
    rank: Rank = 3,
    modifier: Modifier = PISTOL,
    physical: Physical = AVERAGE_PHYSICAL,
    until: Literal[Wound.HURT, Wound.DOWN, Wound.UNCONSCIOUS, Wound.DEAD] = Wound.DOWN,
    rulings: Rulings = Rulings(),
) -> Hits:
    """How many damaging blows bring a target to half its Constitution, or to another wound state."""
    damage = damaging_blow.given(
        system=system, attribute=attribute, rank=rank, modifier=modifier, rulings=rulings
    )
    needed = constitution(system, physical) - constitution_left(dice, system, physical, until)
    dice.note(f"It takes {needed} damage.")
    return Hits(dice.throws_to_reach(needed, damage, endless="never"))


@rule
def duel(
    dice: Dice,
    system: System = "starpool",
    attribute: Score = 9,
    rank: Rank = 3,
    modifier: Modifier = PISTOL,
    physical: Physical = AVERAGE_PHYSICAL,
    rulings: Rulings = Rulings(),
) -> Duel:
    """Two equal fighters strike in turn, with the wound penalty, until one is at half."""
    full = constitution(system, physical)

    def hit(dice: Dice, shift: int, lost: int) -> int | Done[None]:
        lost += blow(dice, system, attribute, rank, modifier, shift, rulings)
        dice.note(f"The other fighter has {full - lost} of {full} left.")
        return Done(None) if wound(lost, full) >= Wound.DOWN else lost

    return Duel(WINNERS[dice.take_turns(hit, 0, 0, stance=lambda lost: penalty(wound(lost, full))).winner])


@dataclass(frozen=True)
class Fighter:
    attribute: Score = 9
    rank: Rank = 3
    modifier: Annotated[Modifier, "Weapon"] = PISTOL
    physical: Physical = AVERAGE_PHYSICAL
    endurance: Annotated[Score, "END"] = AVERAGE
    overdo: Rank = 0
    damage: Annotated[Share, "Damage so far", "A share, such as 1/4."] = Fraction(0)
    stunned: bool = False
    name: str = ""


def as_fighter(play: InPlay) -> Fighter:
    """A character fights with the first weapon on the sheet, or else with bare hands."""
    character, attributes = play.character, play.character.attributes
    weapon = character.weapons[0] if character.weapons else UNARMED
    skill = character.skill(weapon.skill) if character.weapons else character.find(weapon.skill) or UNTRAINED
    return Fighter(
        attributes.of(skill.attribute), skill.rank, weapon.modifier,
        attributes.physical, attributes.endurance, character.overdo, character.damage,
        play.beside.stunned, character.name,
    )  # fmt: skip


def sides(first: Fighter, second: Fighter) -> tuple[Winner | str, Winner | str]:
    """What the fight calls each. Two of one name are told apart."""
    one, other = first.name.strip(), second.name.strip()
    if (one and one == other) or {one, other} & set(Winner):
        return f"{one} (first)".strip(), f"{other} (second)".strip()
    return one or Winner.FIRST, other or Winner.SECOND


@dataclass(frozen=True)
class Side:
    """A fighter in this fight, with their whole Constitution and what they had lost of it before."""

    fighter: Fighter
    name: Winner | str
    full: int
    before: int | Fraction

    def wound(self, lost: int) -> Wound:
        return wound(self.before + lost, self.full)


def entering(system: str, fighter: Fighter, name: Winner | str) -> Side:
    if (state := wound(fighter.damage)) >= Wound.UNCONSCIOUS:
        raise Refused(f"{called(name, 'The')} is {state} already.")
    full = constitution(system, fighter.physical)
    return Side(fighter, name, full, fighter.damage * full or 0)  # Whole numbers are far quicker.


class Standing(NamedTuple):
    """A stun that the second fighter `brought` outlasts the opening blow, as it has cost no action yet."""

    side: Side
    lost: int = 0
    stunned: bool = False
    brought: bool = False


class Stance(NamedTuple):
    side: Side
    stunned: bool
    shift: int = 0


def stance(actor: Standing) -> Stance:
    if actor.stunned:
        return Stance(actor.side, stunned=True)
    return Stance(actor.side, False, penalty(actor.side.wound(actor.lost)))


def strike(
    dice: Dice, actor: Stance, target: Standing, system: str, rulings: Rulings
) -> Standing | Done[None]:
    side, lost, _, brought = target  # Any other stun has cost the target its action by now.
    attacker, defender, name = actor.side.fighter, side.fighter, called(side.name, "The")
    if actor.stunned:
        dice.note(f"{called(actor.side.name, 'The')} is stunned, and loses an action.")
        return Standing(side, lost, brought)
    damage = blow(dice, system, attacker.attribute, attacker.rank, attacker.modifier, actor.shift, rulings)
    lost, is_hurt = lost + damage, damage > 0
    state = side.wound(lost)
    dice.note(f"{name} takes {damage}{leaves(state)}" if is_hurt else f"{name} is missed.")
    if state >= Wound.UNCONSCIOUS:
        return Done(None)
    shaken = is_hurt and state is Wound.DOWN
    stunned = shaken and not stays_up(dice, system, defender.endurance, defender.overdo, 0, rulings)
    return Standing(side, lost, stunned or brought)


@rule
def fight(
    dice: Dice,
    system: System = "starpool",
    first: Annotated[Fighter, FromSheet("starcluster", as_fighter)] = Fighter(),
    second: Annotated[Fighter, FromSheet("starcluster", as_fighter)] = Fighter(),
    rulings: Rulings = Rulings(),
) -> Fight:
    """Two fighters strike in turn, with wound penalties and Overdo checks, until one is unconscious."""
    names = one, other = sides(first, second)
    ending = dice.take_turns(
        strike,
        Standing(entering(system, first, one), stunned=first.stunned),
        Standing(entering(system, second, other), brought=second.stunned),
        system,
        rulings,
        stance=stance,
        count_to=LONG_FIGHT,
        names=(called(one), called(other)),
    )
    rounds = "endless" if ending.winner is None else ending.rounds or f"over {LONG_FIGHT}"
    return Fight(Winner.NOBODY if ending.winner is None else names[ending.winner], rounds)
