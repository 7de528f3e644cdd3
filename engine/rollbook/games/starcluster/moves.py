"""What a character can do, each as a rule from one sheet to the next."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any

from rollbook import Among, Between, Dice, Refused, rule
from rollbook.games.starcluster.advancement import ADVANCEMENT, Progress, no_training
from rollbook.games.starcluster.character import OVERDO, Skill
from rollbook.games.starcluster.game import Game, InPlay
from rollbook.games.starcluster.magic import Power, spell
from rollbook.games.starcluster.task import RESOLUTION, Grade, Karma, Outcome, Shift, task
from rollbook.games.starcluster.wounds import Wound, constitution, leaves, penalty, stays_up, wound

POINTS_PER_ADVENTURE = 3
DAY_OF_REST = Fraction(1, 4)

SkillName = Annotated[str, Among("character.skills")]
Amount = Annotated[int, Between(1, 100_000)]


def beside(play: InPlay, **changes: Any) -> InPlay:
    return replace(play, beside=replace(play.beside, **changes))


def uses_karma(game: Game) -> bool:
    return "karma" in RESOLUTION[game.system].roll.inputs


def karma_left(play: InPlay) -> int:
    return max(0, play.character.attributes.extra - play.beside.karma_spent)


def act(play: InPlay, game: Game, karma: int) -> InPlay:
    """Check that the character can act, and spend the karma."""
    if (state := wound(play.character.damage)) >= Wound.UNCONSCIOUS:
        raise Refused(f"{play.name} is {state}, and cannot act.")
    if play.beside.stunned:
        raise Refused(f"{play.name} is stunned, and must lose an action first.")
    return spend_karma(play, game, karma)


def spend_karma(play: InPlay, game: Game, karma: int) -> InPlay:
    if karma and not uses_karma(game):
        raise Refused(f"{RESOLUTION.title(game.system)} does not use karma.")
    if karma > karma_left(play):
        raise Refused(f"That is {karma} karma, and you have {karma_left(play)}.")
    return beside(play, karma_spent=play.beside.karma_spent + karma)


def advance(dice: Dice, play: InPlay, skill: Skill, change: Callable[[Progress], Progress]) -> InPlay:
    marks = play.beside.marks
    after = change(Progress(skill.rank, marks.count(skill.name), play.beside.points))
    if after.rank != skill.rank:
        dice.note(f"{skill.name} rises to +{after.rank}.")
    marks = tuple(sorted([*(name for name in marks if name != skill.name), *[skill.name] * after.marks]))
    return beside(
        replace(play, character=play.character.with_rank(skill, after.rank)), marks=marks, points=after.points
    )


def learn(dice: Dice, play: InPlay, game: Game, skill: Skill, outcome: Outcome) -> InPlay:
    return advance(
        dice, play, skill, lambda progress: ADVANCEMENT[game.advancement].after_task(progress, outcome)
    )


def attempt(dice: Dice, play: InPlay, game: Game, name: str, modifier: int, shift: int, karma: int) -> InPlay:
    play = act(play, game, karma)
    skill = play.character.skill(name)
    attribute = play.character.attributes.of(skill.attribute)
    shift += penalty(wound(play.character.damage))
    outcome = task(dice, game.system, attribute, skill.rank, modifier, shift, karma, game.rulings)
    dice.note(f"{skill.name}+{skill.rank} under {RESOLUTION.title(game.system)}: {outcome}.")
    return learn(dice, play, game, skill, outcome)


@rule
def use_skill(
    dice: Dice, play: InPlay, game: Game, skill: SkillName, shift: Shift = 0, karma: Karma = 0
) -> InPlay:
    """The wound penalty is added for you."""
    return attempt(dice, play, game, skill, 0, shift, karma)


@rule
def attack(
    dice: Dice,
    play: InPlay,
    game: Game,
    weapon: Annotated[str, Among("character.weapons")],
    shift: Shift = 0,
    karma: Karma = 0,
) -> InPlay:
    """A hit does its quality in damage."""
    for held in play.character.weapons:
        if held.name == weapon:
            return attempt(dice, play, game, held.skill, held.modifier, shift, karma)
    raise Refused(f"There is no weapon called {weapon!r} on this sheet.")


def lose(dice: Dice, play: InPlay, game: Game, points: int | Fraction) -> InPlay:
    full = constitution(game.system, play.character.attributes.physical)
    damage = min(Fraction(1), max(Fraction(0), play.character.damage + Fraction(points, full)))
    state = wound(damage)
    change = f"loses {points}" if points > 0 else f"regains {float(-points):g}" if damage else "regains full"
    dice.note(f"{play.name} {change} Constitution{leaves(state)}")
    bleeding = state is Wound.UNCONSCIOUS and (points > 0 or play.beside.bleeding)
    stunned = state is Wound.DOWN and play.beside.stunned
    return beside(
        replace(play, character=replace(play.character, damage=damage)), bleeding=bleeding, stunned=stunned
    )


@rule
def take_damage(dice: Dice, play: InPlay, game: Game, damage: Amount = 25, karma: Karma = 0) -> InPlay:
    """At half or below, the Overdo check is rolled too. Karma is spent only on that."""
    play = lose(dice, play, game, damage)
    character = play.character
    if wound(character.damage) is not Wound.DOWN:
        return play
    play = spend_karma(play, game, karma)
    up = stays_up(dice, game.system, character.attributes.endurance, character.overdo, karma, game.rulings)
    if skill := character.find(OVERDO):
        play = learn(dice, play, game, skill, Outcome(Grade.SUCCESS if up else Grade.FAILURE))
    return beside(play, stunned=play.beside.stunned or not up)


@rule
def lose_action(dice: Dice, play: InPlay) -> InPlay:
    if not play.beside.stunned:
        raise Refused(f"{play.name} is not stunned.")
    dice.note(f"{play.name} loses an action, and is no longer stunned.")
    return beside(play, stunned=False)


@rule
def bleed(dice: Dice, play: InPlay, game: Game) -> InPlay:
    if not play.beside.bleeding:
        raise Refused(f"{play.name} is not bleeding.")
    return lose(dice, play, game, RESOLUTION[game.system].multiplier)


@rule
def treat(dice: Dice, play: InPlay) -> InPlay:
    if not play.beside.bleeding:
        raise Refused(f"{play.name} is not bleeding.")
    dice.note("The bleeding stops.")
    return beside(play, bleeding=False)


def is_dead(play: InPlay) -> bool:
    return wound(play.character.damage) is Wound.DEAD


def regain(dice: Dice, play: InPlay, game: Game, points: int | Fraction) -> InPlay:
    if is_dead(play):
        raise Refused(f"{play.name} is dead.")
    if not play.character.damage:
        raise Refused(f"{play.name} has lost no Constitution.")
    return lose(dice, play, game, -points)


@rule
def heal(dice: Dice, play: InPlay, game: Game, constitution: Amount = 10) -> InPlay:
    return regain(dice, play, game, constitution)


@rule
def rest_a_day(dice: Dice, play: InPlay, game: Game) -> InPlay:
    """A full day's rest restores a quarter of full Constitution."""
    if play.beside.bleeding:
        raise Refused(f"{play.name} would bleed to death. Treat the bleeding first.")
    full = constitution(game.system, play.character.attributes.physical)
    return beside(regain(dice, play, game, full * DAY_OF_REST), stunned=False)


@rule
def cast(
    dice: Dice, play: InPlay, game: Game, power: Power = 1, shift: Shift = 0, karma: Karma = 0
) -> InPlay:
    """A Spellcraft task on MAG, paid for in Constitution."""
    if game.extra != "MAG":
        raise Refused(f"This game’s extra attribute is {game.extra}. Spells need MAG.")
    play = act(play, game, karma)
    skill = play.character.skill("Spellcraft")
    shift += penalty(wound(play.character.damage))
    done = spell(
        dice, game.system, play.character.attributes.extra, skill.rank, power, shift, karma, game.rulings
    )
    dice.note(f"The spell: {done}.")
    return lose(dice, learn(dice, play, game, skill, Outcome(done.grade, done.strength)), game, done.cost)


@rule
def end_adventure(
    dice: Dice,
    play: InPlay,
    game: Game = Game(),
    points: Annotated[int, Between(0, 1000), "Training points earned"] = POINTS_PER_ADVENTURE,
) -> InPlay:
    """Karma is refilled. Points are earned only in a game where skills are trained."""
    if ADVANCEMENT[game.advancement].train is no_training:
        dice.note("The adventure ends. Karma is refilled. This game has no training points.")
        return beside(play, karma_spent=0)
    dice.note(
        f"The adventure ends. Karma is refilled, and training points are {play.beside.points + points}."
    )
    return beside(play, karma_spent=0, points=play.beside.points + points)


@rule
def train(dice: Dice, play: InPlay, game: Game, skill: SkillName) -> InPlay:
    return advance(dice, play, play.character.skill(skill), ADVANCEMENT[game.advancement].train)
