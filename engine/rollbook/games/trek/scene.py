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
    Secret,
    Standing,
    Way,
    changed,
    named,
    plain,
)
from rollbook.games.trek.points import Spend, Throw, finish
from rollbook.games.trek.roll import (
    FAILURE_POINTS,
    Difficulty,
    Grade,
    Rating,
    Result,
    in_points,
    keep_dice,
    under_stress,
)

FAILURE_STRESS = 1
HIT, CRITICAL_HIT = 1, 2

Trouble = Annotated[str, "Name for any fallout"]
Purchase = Annotated[Spend, (Spend.EXTRA_DIE, Spend.KEEP_MORE, Spend.KEEP_FEWER), "A point buys"]


def settled(character: Character) -> None:
    if character.pending:
        raise Refused(f"The {character.pending.skill} roll is waiting. Accept it, or take stress, first.")


def waiting(character: Character) -> Attempt:
    if not character.pending:
        raise Refused("No roll is waiting. Make one first.")
    return character.pending


def gather(
    character: Character,
    skill: str,
    approach: Approach,
    difficulty: int,
    extra_dice: int,
    keep_more: int,
    keep_fewer: int,
) -> Throw:
    """The dice that the sheet gives for a roll, and those that points buy."""
    rating = named(character.skills, skill, "skill").rating
    pool = under_stress(rating, character.stress, approach is character.specialised)
    keep = character.approaches.of(approach).rating - len(character.fallout)
    return (
        Throw(pool, keep, difficulty)
        .buying(Spend.EXTRA_DIE, extra_dice)
        .buying(Spend.KEEP_MORE, keep_more)
        .buying(Spend.KEEP_FEWER, keep_fewer)
    )


def pay(character: Character, skill: str, approach: Approach, points: int) -> Character:
    """Each point spent marks one experience on the skill, and one on the approach."""
    if points > character.points:
        raise Refused(f"That costs {in_points(points)}, and you have {character.points}.")
    used, way = named(character.skills, skill, "skill"), character.approaches.of(approach)
    return replace(
        character,
        points=character.points - points,
        skills=changed(character.skills, used, experience=used.experience + points),
        approaches=character.approaches.having(approach, Way(way.rating, way.experience + points)),
    )


def roll_and_keep(dice: Dice, what: str, throw: Throw) -> tuple[Throw, Result]:
    """The faces are remembered, since a point spent after the roll picks from them again."""
    roll = throw.roll(dice)
    result = keep_dice(dice, roll, throw.keep, throw.difficulty, throw.spent)
    dice.note(f"{what} against {throw.difficulty}, {result}.")
    return replace(throw, hand=roll.faces()), result


@rule
def attempt(
    dice: Dice,
    character: Character,
    options: Options,
    skill: Annotated[str, Among("skills")],
    approach: Approach = Approach.MENTAL,
    difficulty: Difficulty = 6,
    extra_dice: Rating = 0,
    keep_more: Rating = 0,
    keep_fewer: Rating = 0,
) -> Character:
    """Each extra die, and each die more or fewer kept, costs one point."""
    settled(character)
    skill = named(character.skills, skill, "skill").name
    for standing in character.standing:
        if plain(standing.skill) == plain(skill):
            raise Refused(
                f"Let it Ride: the {skill} roll stands ({standing.outcome}) until the situation changes."
            )
    throw = gather(character, skill, approach, difficulty, extra_dice, keep_more, keep_fewer)
    if throw.spent and options.spend_after:
        raise Refused("This game spends points after the roll, so spend none now.")
    character = pay(character, skill, approach, throw.spent)
    if (owed := min(extra_dice, extra_dice - throw.pool)) > 0:
        dice.note(f"Stress is above the skill, so making that up takes {in_points(owed)}.")
    throw, result = roll_and_keep(dice, skill, throw)
    return replace(character, pending=Attempt(skill, approach, throw, result, options.spend_after))


def prospects(character: Character, options: Options, **asked: Any) -> dict[str, Odds[Any]]:
    """The odds as things stand, and with each way of spending one more point."""
    throw = gather(character, **asked)
    names = {way: "As it stands" if way is Spend.NOTHING else f"A point: {way}" for way in Spend}
    return {name: finish.odds(throw=throw.buying(way)).of("grade") for way, name in names.items()}


@rule
def spend_point(dice: Dice, character: Character, spend: Purchase = Spend.EXTRA_DIE) -> Character:
    """With the option of spending after the roll: buy one thing, and pick again."""
    pending = waiting(character)
    if not pending.spend_after:
        raise Refused("This game spends points before the roll, so it is too late.")
    character = pay(character, pending.skill, pending.approach, 1)
    throw, result = roll_and_keep(dice, f"A point ({spend}): {pending.skill}", pending.throw.buying(spend))
    return replace(character, pending=replace(pending, throw=throw, result=result))


def secret_to_use(character: Character) -> Secret | None:
    if not character.pending or character.pending.rerolled:
        return None
    skill = plain(character.pending.skill)
    return next((each for each in character.secrets if plain(each.skill) == skill and not each.used), None)


@rule
def reroll(dice: Dice, character: Character) -> Character:
    """Use a Secret, once a scene. What points bought carries over, and only the second roll earns any."""
    first, secret = waiting(character), secret_to_use(character)
    if first.rerolled:
        raise Refused("Let it Ride: the second roll stands.")
    if not secret:
        raise Refused(f"Let it Ride: only an unused Secret for {first.skill} allows a reroll.")
    throw, result = roll_and_keep(dice, f"{secret.name} rerolls {first.skill}", replace(first.throw, hand=()))
    return replace(
        character,
        secrets=changed(character.secrets, secret, used=True),
        pending=replace(first, throw=throw, result=result, rerolled=True),
    )


def let_it_ride(character: Character, points: int, outcome: str) -> Character:
    standing = (*character.standing, Standing(waiting(character).skill, outcome))
    return replace(character, points=character.points + points, pending=None, standing=standing)


@rule
def accept(dice: Dice, character: Character) -> Character:
    """Take the result and its points."""
    result = waiting(character).result
    dice.note(f"The {result.grade} stands, and gains {in_points(result.points_gained)}.")
    return let_it_ride(character, result.points_gained, str(result.grade))


def add_fallout(dice: Dice, character: Character, count: int, trouble: str) -> Character:
    trouble = trouble.strip()
    if count and not trouble:
        raise Refused(f"This leaves {count} fallout. Name the trouble, then try again.")
    for _ in range(count):
        taken = {plain(key.name) for key in character.drives}
        names = (trouble if n == 1 else f"{trouble} ({n})" for n in range(1, len(taken) + 2))
        name = next(name for name in names if plain(name) not in taken)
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
    """Stress turns the failure into a success. It earns no point for failing."""
    result = waiting(character).result
    if result.grade is not Grade.FAILURE:
        raise Refused(f"The roll was a {result.grade}, so there is no failure to buy off.")
    points = result.points_gained - FAILURE_POINTS
    dice.note(f"The failure is bought off, and gains {in_points(points)}.")
    character = let_it_ride(character, points, "success, bought with stress")
    return add_stress(dice, character, FAILURE_STRESS, trouble)


@rule
def take_hit(
    dice: Dice,
    character: Character,
    critical: Annotated[bool, "Critical hit"] = False,
    as_stress: Annotated[bool, "Take stress instead"] = True,
    trouble: Trouble = "",
) -> Character:
    """A hit is fallout, unless you take stress in its place."""
    settled(character)
    dice.note("A critical hit." if critical else "A hit.")
    suffer = add_stress if as_stress else add_fallout
    return suffer(dice, character, CRITICAL_HIT if critical else HIT, trouble)
