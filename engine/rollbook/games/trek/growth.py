"""Between the rolls: making a character, Keys, rest, experience and scenes."""

from dataclasses import replace
from typing import Annotated

from rollbook import Among, Dice, Refused, rule
from rollbook.games.trek.character import (
    WEAKEST_APPROACH,
    Approach,
    Approaches,
    Character,
    Key,
    Secret,
    Skill,
    Way,
    changed,
    named,
)
from rollbook.games.trek.roll import BEST_APPROACH, in_points
from rollbook.games.trek.scene import settled

SKILLS = ("Command", "Diplomacy", "Engineering", "Fighting", "Medicine", "Piloting", "Science", "Stealth")
BEST_SKILL, GOOD_SKILL, OTHER_SKILLS = 4, 3, 2
STARTING_POINTS = 3
KEY_POINTS, DEAR_KEY_POINTS = 1, 3
SKILL_COST, APPROACH_COST = 2, 5

ListedSkill = Annotated[str, SKILLS]


@rule
def enlist(
    dice: Dice,
    name: str = "New character",
    best_skill: ListedSkill = "Piloting",
    second_skill: ListedSkill = "Engineering",
    weakest: Annotated[Approach, "Weakest approach"] = Approach.PHYSICAL,
    specialised: Annotated[Approach, "Specialised approach"] = Approach.MENTAL,
    key: Annotated[str, "Key"] = "Leave no one behind",
    secret: Annotated[str, "Secret", "It rerolls the best skill."] = "Old instincts",
) -> Character:
    """Choose what your character is good at. You can edit the sheet afterwards."""
    if best_skill == second_skill:
        raise Refused("Choose two different skills.")
    ratings = {best_skill: BEST_SKILL, second_skill: GOOD_SKILL}
    ratings |= {skill: OTHER_SKILLS for skill in SKILLS if skill not in ratings}
    dice.note(f"{name} joins the crew.")
    return Character(
        name=name,
        specialised=specialised,
        points=STARTING_POINTS,
        approaches=Approaches(Way(), Way(), Way()).having(weakest, Way(WEAKEST_APPROACH)),
        skills=tuple(Skill(skill, rating) for skill, rating in ratings.items()),
        keys=(Key(key),) if key.strip() else (),
        secrets=(Secret(secret, best_skill),) if secret.strip() else (),
    )


@rule
def hit_key(
    dice: Dice,
    character: Character,
    key: Annotated[str, Among("drives"), "Key or fallout"],
    dearly: Annotated[bool, "It cost me dearly"] = False,
) -> Character:
    """Following a Key, or a fallout, earns points."""
    points = DEAR_KEY_POINTS if dearly else KEY_POINTS
    dice.note(f"{named(character.drives, key, 'Key').name} pays {in_points(points)}.")
    return replace(character, points=character.points + points)


@rule
def change_situation(dice: Dice, character: Character) -> Character:
    """The rolls that were standing no longer do."""
    settled(character)
    dice.note("The situation has changed. Every skill may be rolled again.")
    return replace(character, standing=())


@rule
def new_scene(dice: Dice, character: Character) -> Character:
    """A new situation, and every Secret can be used again."""
    settled(character)
    dice.note(f"Scene {character.scene + 1} begins.")
    secrets = tuple(replace(secret, used=False) for secret in character.secrets)
    return replace(character, scene=character.scene + 1, standing=(), secrets=secrets)


@rule
def rest(dice: Dice, character: Character) -> Character:
    """A restful scene clears all stress."""
    character = new_scene(dice, character)
    dice.note("It is a restful one, and clears all stress.")
    return replace(character, stress=0)


@rule
def resolve_fallout(dice: Dice, character: Character, fallout: Annotated[str, Among("fallout")]) -> Character:
    """A scene has dealt with the trouble."""
    settled(character)
    gone = named(character.fallout, fallout, "fallout")
    dice.note(f"{gone.name} is resolved.")
    return replace(character, fallout=tuple(each for each in character.fallout if each is not gone))


def improve(dice: Dice, name: str, rating: int, experience: int, price: int) -> tuple[int, int]:
    cost = price * (rating + 1)
    if experience < cost:
        raise Refused(f"{name} {rating + 1} costs {cost} experience, and it has {experience}.")
    dice.note(f"{name} rises to {rating + 1}, for {cost} experience.")
    return rating + 1, experience - cost


@rule
def raise_skill(dice: Dice, character: Character, skill: Annotated[str, Among("skills")]) -> Character:
    settled(character)
    old = named(character.skills, skill, "skill")
    rating, experience = improve(dice, old.name, old.rating, old.experience, SKILL_COST)
    return replace(character, skills=changed(character.skills, old, rating=rating, experience=experience))


@rule
def raise_approach(dice: Dice, character: Character, approach: Approach = Approach.PHYSICAL) -> Character:
    settled(character)
    old = character.approaches.of(approach)
    if old.rating >= BEST_APPROACH:
        raise Refused(f"An approach stops at {BEST_APPROACH}.")
    way = Way(*improve(dice, str(approach).capitalize(), old.rating, old.experience, APPROACH_COST))
    return replace(character, approaches=character.approaches.having(approach, way))
