"""The moves, as the sheet offers them."""

from collections import Counter

from rollbook import Gauge, Move, Sheet
from rollbook.games.starcluster import creation, moves
from rollbook.games.starcluster.game import Game, InPlay
from rollbook.games.starcluster.generation import GENERATION
from rollbook.games.starcluster.wounds import Wound, constitution, wound

EFFECTS = {Wound.HURT: "one shift harder", Wound.DOWN: "one shift harder"}


def status(play: InPlay, game: Game) -> dict[str, object]:
    character, beside = play.character, play.beside
    full = constitution(game.system, character.attributes.physical)
    left = 1 - character.damage
    # A day's rest leaves quarters, which are shown whole.
    places = 1 if 4 * left * full % 1 else 2
    state = wound(character.damage)
    effects = [str(state), EFFECTS.get(state), beside.stunned and "stunned", beside.bleeding and "bleeding"]
    lines = {
        "Constitution": Gauge(f"{round(float(left * full), places):g} of {full}", float(left)),
        "Wound state": ", ".join(effect for effect in effects if effect),
        "Karma": moves.uses_karma(game) and f"{moves.karma_left(play)} of {character.attributes.extra}",
        "Extra attribute": game.extra,
        "Training points": beside.points,
        "Marks": ", ".join(f"{skill} {marks}" for skill, marks in Counter(beside.marks).items()),
    }
    return {name: line for name, line in lines.items() if line}


def check(play: InPlay, game: Game) -> dict[str, str]:
    character = play.character
    over = creation.over_the_cap(character.attributes, game)
    return {f"character.attributes.{name}": problem for name, problem in over.items()} | {
        f"character.weapons.{number}.skill": f"{weapon.name} uses {weapon.skill}, but you have no such skill."
        for number, weapon in enumerate(character.weapons)
        if not character.find(weapon.skill)
    }


def rolls(game: Game) -> bool:
    return GENERATION[game.generation].rolls


SHEET = Sheet(
    "starcluster",
    InPlay,
    [
        Move(
            creation.create,
            "Make the character",
            when=lambda game: not rolls(game),
            preview=creation.left_to_spend,
        ),
        Move(creation.roll_attributes, "Roll the attributes", when=rolls),
        Move(
            creation.choose_skills,
            "Choose these skills",
            when=creation.has_skills_to_choose,
            preview=creation.left_to_spend,
        ),
        Move(moves.use_skill, "Use a skill", tap=True),
        Move(moves.attack, "Attack", tap=True),
        Move(moves.cast, "Cast a spell"),
        Move(moves.lose_action, "Lose an action", when=lambda play: play.beside.stunned),
        Move(moves.bleed, "Bleed for a round", when=lambda play: play.beside.bleeding),
        Move(moves.treat, "Treat the bleeding", when=lambda play: play.beside.bleeding),
        Move(moves.take_damage, "Take damage", "Wounds"),
        Move(moves.heal, "Heal", "Wounds"),
        Move(moves.rest_a_day, "Rest for a day", "Wounds"),
        Move(moves.end_adventure, "End the adventure", "Advance"),
        Move(moves.train, "Train a skill", "Advance"),
    ],
    settings=Game,
    status=status,
    check=check,
    finished=moves.is_dead,
)
