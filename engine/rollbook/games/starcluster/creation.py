"""The moves that make a character: attributes first, and then skills."""

from dataclasses import astuple, fields, replace
from typing import Annotated, TypeVar

from rollbook import Dice, Refused, rule
from rollbook.games.starcluster.character import Attribute, Attributes, Character, Skill, Weapon
from rollbook.games.starcluster.game import CAP, Game, InPlay
from rollbook.games.starcluster.generation import (
    GENERATION,
    SKILLS,
    STARTING_RANKS,
    STARTING_WEAPONS,
    Ranks,
    starting_skills,
)

Item = TypeVar("Item", Skill, Weapon)


def over_the_cap(attributes: Attributes, game: Game) -> dict[str, str]:
    """A message for each attribute that this game does not allow, by its field's name."""
    return {
        field.name: f"{attribute} is {score}, and in this game no attribute is above {CAP}."
        for field, attribute, score in zip(fields(attributes), Attribute, astuple(attributes), strict=True)
        if game.capped and score > CAP
    }


def unskilled(dice: Dice, game: Game, name: str, wanted: Attributes) -> InPlay:
    attributes = GENERATION[game.generation].attributes(dice, wanted=wanted)
    for problem in over_the_cap(attributes, game).values():
        raise Refused(problem)
    return InPlay(Character(name, attributes))


@rule
def roll_attributes(dice: Dice, game: Game, name: str = "New character") -> InPlay:
    """Roll first. You choose your skills once you have seen your attributes."""
    play = unskilled(dice, game, name, Attributes())
    scores = ", ".join(f"{attribute} {play.character.attributes.of(attribute)}" for attribute in Attribute)
    dice.note(f"{name} has {scores}.")
    return play


def has_skills_to_choose(play: InPlay) -> bool:
    """A skill or two added by hand is not the choice. That gives the listed skills and their ranks."""
    listed = sum(bool(play.character.find(name)) for name in SKILLS)
    return 2 * listed < len(SKILLS) and sum(skill.rank for skill in play.character.skills) < STARTING_RANKS


def with_added(starting: tuple[Item, ...], added: tuple[Item, ...]) -> tuple[Item, ...]:
    """What a player has written in by hand stands."""
    by_name = {item.name.strip().casefold(): item for item in starting + added}
    return tuple(by_name.values())


@rule
def choose_skills(
    dice: Dice, play: InPlay, game: Game, ranks: Annotated[Ranks, "Skills"] = Ranks()
) -> InPlay:
    """Share out your ranks, and take your weapons."""
    skills = with_added(starting_skills(GENERATION[game.generation], ranks), play.character.skills)
    weapons = with_added(STARTING_WEAPONS, play.character.weapons)
    dice.note(f"{play.name} is ready.")
    return replace(play, character=replace(play.character, skills=skills, weapons=weapons))


@rule
def create(
    dice: Dice,
    game: Game,
    name: str = "New character",
    attributes: Attributes = Attributes(),
    ranks: Annotated[Ranks, "Skills"] = Ranks(),
) -> InPlay:
    return choose_skills(dice, unskilled(dice, game, name, attributes), game, ranks)


def left_of(allowed: int, chosen: Attributes | Ranks) -> str:
    left = allowed - sum(astuple(chosen))
    return f"{left} left of {allowed}" if left >= 0 else f"{-left} too many"


def left_to_spend(
    game: Game, ranks: Ranks, attributes: Attributes | None = None, **_: object
) -> dict[str, str]:
    plug_in, lines = GENERATION[game.generation], {}
    if attributes and plug_in.points:
        lines["Attribute points"] = left_of(plug_in.points, attributes)
    return lines | {"Ranks": left_of(plug_in.ranks, ranks)}
