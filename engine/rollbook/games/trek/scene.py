"""A roll on the sheet, from spending points to living with the result."""

from dataclasses import replace
from typing import Annotated, Any

from rollbook import Among, Dice, Odds, Refused, rule
from rollbook.games.trek.character import (
    STRESS_BOXES,
    Approach,
    Attempt,
    Character,
    Key,
    Options,
    Standing,
    Way,
    changed,
    named,
)
from rollbook.games.trek.roll import (
    FAILURE_POINTS,
    Difficulty,
    Grade,
    Rating,
    Result,
    Spend,
    trek,
    trek_spend_after,
)

MOST_POINTS_AFTER = 3
Trouble = Annotated[str, "Name for any fallout"]


def settled(character: Character) -> None:
    if character.pending:
        raise Refused(f"The {character.pending.skill} roll is waiting. Accept it, or take stress, first.")


def on_the_sheet(character: Character, skill: str, approach: Approach, difficulty: int) -> dict[str, Any]:
    return {
        "skill": named(character.skills, skill, "skill").rating,
        "approach": character.approaches.of(approach).rating,
        "difficulty": difficulty,
        "stress": character.stress,
        "specialised": approach is character.specialised,
        "fallout": len(character.fallout),
    }


def pay(character: Character, skill: str, approach: Approach, points: int) -> Character:
    """Each point spent marks one experience on the skill, and one on the approach."""
    used, way = named(character.skills, skill, "skill"), character.approaches.of(approach)
    return replace(
        character,
        points=character.points - points,
        skills=changed(character.skills, used, experience=used.experience + points),
        approaches=character.approaches.having(approach, Way(way.rating, way.experience + points)),
    )


@rule
def attempt(
    dice: Dice,
    character: Character,
    options: Options,
    skill: Annotated[str, Among("skills")],
    approach: Approach = Approach.PHYSICAL,
    difficulty: Difficulty = 7,
    extra_dice: Rating = 0,
    keep_more: Rating = 0,
    keep_fewer: Rating = 0,
) -> Character:
    """Each extra die, and each die more or fewer kept, costs one point."""
    settled(character)
    skill = named(character.skills, skill, "skill").name
    for standing in character.standing:
        if standing.skill == skill:
            raise Refused(
                f"Let it Ride: the {skill} roll stands ({standing.outcome}) until the situation changes."
            )
    cost = extra_dice + keep_more + keep_fewer
    if cost and options.spend_after:
        raise Refused("This game spends points after the roll, so spend none now.")
    if cost > character.points:
        raise Refused(f"That costs {cost} in points, and you have {character.points}.")
    asked = on_the_sheet(character, skill, approach, difficulty)
    if options.spend_after:
        result = trek_spend_after(dice, **asked, points=min(character.points, MOST_POINTS_AFTER))
    else:
        result = trek(dice, **asked, extra_dice=extra_dice, keep_more=keep_more, keep_fewer=keep_fewer)
    dice.note(f"{skill} against {difficulty}, {result}.")
    pending = Attempt(skill, approach, difficulty, result, extra_dice, keep_more, keep_fewer)
    return replace(pay(character, skill, approach, result.points_spent), pending=pending)


def prospects(
    character: Character, options: Options, skill: str, approach: Approach, difficulty: int, **bought: int
) -> dict[str, Odds[Any]]:
    """The odds as things stand, and with each way of spending one more point."""
    asked = on_the_sheet(character, skill, approach, difficulty)
    ways = {"As it stands": trek.odds(**asked, **bought)}
    if options.spend_after:
        ways["With a point to spend after"] = trek_spend_after.odds(**asked, points=1)
    else:
        for name, spend in zip(("extra_dice", "keep_more", "keep_fewer"), list(Spend)[1:], strict=True):
            ways[f"A point: {spend}"] = trek.odds(**asked, **bought | {name: bought[name] + 1})
    return {way: odds.of("grade") for way, odds in ways.items()}


def waiting(character: Character) -> Attempt:
    if not character.pending:
        raise Refused("No roll is waiting. Make one first.")
    return character.pending


def let_it_ride(character: Character, points: int, outcome: str) -> Character:
    standing = (*character.standing, Standing(waiting(character).skill, outcome))
    return replace(character, points=character.points + points, pending=None, standing=standing)


@rule
def accept(dice: Dice, character: Character) -> Character:
    """Take the result and its points."""
    result: Result = waiting(character).result
    dice.note(f"The {result.grade} stands. Points gained: {result.points_gained}.")
    return let_it_ride(character, result.points_gained, str(result.grade))


def add_fallout(dice: Dice, character: Character, count: int, trouble: str) -> Character:
    trouble = trouble.strip()
    if count and not trouble:
        raise Refused(f"This leaves {count} fallout. Name the trouble, then try again.")
    for _ in range(count):
        taken = {key.name.casefold() for key in character.drives}
        names = (trouble if n == 1 else f"{trouble} ({n})" for n in range(1, len(taken) + 2))
        name = next(name for name in names if name.casefold() not in taken)
        dice.note(f"Fallout: {name}.")
        character = replace(character, fallout=(*character.fallout, Key(name)))
    return character


def add_stress(dice: Dice, character: Character, stress: int, trouble: str) -> Character:
    """Stress that does not fit becomes fallout."""
    fits = min(stress, STRESS_BOXES - character.stress)
    dice.note(f"Stress is {character.stress + fits} of {STRESS_BOXES}.")
    return add_fallout(dice, replace(character, stress=character.stress + fits), stress - fits, trouble)


@rule
def take_stress(dice: Dice, character: Character, trouble: Trouble = "") -> Character:
    """One stress turns the failure into a success. It earns no point for failing."""
    result = waiting(character).result
    if result.grade is not Grade.FAILURE:
        raise Refused(f"The roll was a {result.grade}, so there is no failure to buy off.")
    points = result.points_gained - FAILURE_POINTS
    dice.note(f"The failure is bought off. Points gained: {points}.")
    return add_stress(dice, let_it_ride(character, points, "success, bought with stress"), 1, trouble)


def can_reroll(character: Character) -> list[int]:
    skill = character.pending.skill.casefold() if character.pending else None
    return [i for i, each in enumerate(character.secrets) if each.skill.casefold() == skill and not each.used]


@rule
def reroll(dice: Dice, character: Character) -> Character:
    """Use a Secret, once a scene. The second roll stands, and only it earns points."""
    first = waiting(character)
    if not can_reroll(character) or first.rerolled:
        raise Refused(f"Let it Ride: only an unused Secret for {first.skill} allows a reroll, and only one.")
    secret = character.secrets[can_reroll(character)[0]]
    result = trek(
        dice,
        **on_the_sheet(character, first.skill, first.approach, first.difficulty),
        extra_dice=first.extra_dice,
        keep_more=first.keep_more,
        keep_fewer=first.keep_fewer,
    )
    dice.note(f"{secret.name} rerolls {first.skill}, {result}.")
    secrets = changed(character.secrets, secret, used=True)
    return replace(character, secrets=secrets, pending=replace(first, result=result, rerolled=True))


@rule
def take_hit(
    dice: Dice,
    character: Character,
    critical: bool = False,
    as_stress: Annotated[bool, "Take stress instead"] = True,
    trouble: Trouble = "",
) -> Character:
    """A hit is 1 stress or 1 fallout. A critical hit is 2."""
    settled(character)
    suffer = add_stress if as_stress else add_fallout
    return suffer(dice, character, 2 if critical else 1, trouble)
