"""A character in play. The average one has 140 Constitution in StarPool, the default plug-in."""

from dataclasses import astuple, replace
from fractions import Fraction
from itertools import product

import pytest

from rollbook import Refused, SeededDice, TypedDice
from rollbook.games.starcluster import (
    ADVANCEMENT,
    GENERATION,
    RESOLUTION,
    SHEET,
    Attribute,
    Attributes,
    Character,
    Game,
    Skill,
    Weapon,
    constitution_left,
    creation,
    moves,
    spell,
    vehicle_shot,
)
from rollbook.games.starcluster.generation import Ranks

MULTIPLIERS = {"starperc": 10, "starpool": 5, "star20": 8, "starkarma": 6, "trek-dice": 8}
POOL, KARMA = Game(), Game(system="starkarma")
PRACTICE, MAGIC = Game(advancement="practice"), Game(extra="MAG")
ADA = creation.create(TypedDice(""), POOL, "Ada")


def play(move, character, game=POOL, faces="", **inputs):
    """The next character, and what was said. The move must use exactly these dice."""
    dice = TypedDice(faces)
    after = move(dice, character, *([game] if "game" in move.inputs else []), **inputs)
    assert dice.used == len(dice.faces)
    return after, " ".join(event for event in dice.events if isinstance(event, str))


def changed(character, **changes):
    return replace(character, character=replace(character.character, **changes))


def missing(points):
    return changed(ADA, damage=Fraction(points, 140))


def line(name, character, game=POOL):
    value = SHEET.status(character, game).get(name)
    return getattr(value, "text", value)


def prompts(character):
    return [
        name
        for name, move in SHEET.moves.items()
        if "play" in move.rule.inputs and move.when and move.when(character)
    ]


def rank(character, skill):
    return character.character.skill(skill).rank


def test_point_buy_keeps_the_attributes_asked_for():
    wanted = Attributes(15, 4, 5, 6, 7, 11, 1)
    made = creation.create(TypedDice(""), POOL, "Bo", wanted, Ranks(firearms=4, pilot=1))
    assert [made.character.attributes.of(each) for each in Attribute] == [15, 4, 5, 6, 7, 11, 1]
    assert made.character.skill("firearms") == Skill("Firearms", Attribute.COOR, 4)
    assert line("Constitution", made) == "150 of 150"


def test_rolled_attributes_are_2d6_each_in_order():
    dice = TypedDice("1 1 6 6 1 2 2 2 2 3 3 3 5 6")
    made = creation.create(dice, Game(generation="rolled"))
    assert [(throw.count, throw.name) for throw in dice.events[:-1]] == [(2, "d6")] * 7
    assert astuple(made.character.attributes) == (2, 12, 3, 4, 5, 6, 11)


@pytest.mark.parametrize(
    ("inputs", "reason"),
    [
        ({"attributes": Attributes(strength=8)}, "49 attribute points, and these add up to 50"),
        ({"attributes": Attributes(strength=6)}, "add up to 48"),
        ({"attributes": Attributes(16, 1, 4)}, "no attribute is above 15"),
        ({"ranks": Ranks(tech=1)}, "10 ranks, and these add up to 11"),
        ({"ranks": Ranks(pilot=1)}, "add up to 9"),
        ({"ranks": Ranks(firearms=5, pilot=0)}, "above rank 4"),
    ],
)
def test_a_character_outside_the_limits_is_refused(inputs, reason):
    with pytest.raises(Refused, match=reason):
        creation.create(TypedDice(""), POOL, **inputs)


def test_only_an_open_game_allows_an_attribute_above_15():
    made = creation.create(TypedDice(""), Game(capped=False), attributes=Attributes(16, 1, 4))
    assert SHEET.check(made, POOL) == {
        "character.attributes.strength": "STR is 16, and in this game no attribute is above 15."
    }
    assert line("Constitution", made) == "140 of 140"


def test_a_day_of_rest_restores_exactly_a_quarter():
    """A quarter of 145 is 36.25."""
    sturdy = changed(ADA, attributes=Attributes(strength=8), damage=Fraction(40, 145))
    rested, said = play(moves.rest_a_day, sturdy)
    assert (said, line("Constitution", rested)) == ("Ada regains 36.25 Constitution.", "141.25 of 145")
    assert line("Constitution", play(moves.rest_a_day, rested)[0]) == "145 of 145"
    with pytest.raises(Refused, match="Treat the bleeding first"):
        play(moves.rest_a_day, play(moves.take_damage, ADA, damage=110)[0])


@pytest.mark.parametrize(
    "lists", [{"skills": (Skill("Tech"), Skill(" tech"))}, {"weapons": (Weapon(" "),)}], ids=str
)
def test_skills_and_weapons_need_names_of_their_own(lists):
    with pytest.raises(Refused, match="a name of its own"):
        Character(**lists)


@pytest.mark.parametrize(
    ("damage", "faces", "state"),
    [
        (34, "", "unhurt"),
        (35, "", "hurt, one shift harder"),
        (69, "", "hurt, one shift harder"),
        (70, "7 20", "at half, one shift harder"),
        (104, "8 8", "at half, one shift harder, stunned"),
        (105, "", "unconscious, bleeding"),
        (139, "", "unconscious, bleeding"),
        (140, "", "dead"),
        (500, "", "dead"),
    ],
)
def test_wound_thresholds_are_inclusive(damage, faces, state):
    after, _ = play(moves.take_damage, ADA, faces=faces, damage=damage)
    assert line("Wound state", after) == state
    assert line("Constitution", after) == f"{max(0, 140 - damage)} of 140"


def test_thresholds_are_not_rounded():
    """Three quarters of 145 is 108.75."""
    sturdy = changed(ADA, attributes=Attributes(strength=8))
    states = [line("Wound state", play(moves.take_damage, sturdy, damage=damage)[0]) for damage in (36, 37)]
    assert states == ["unhurt", "hurt, one shift harder"]
    assert dict(constitution_left.odds(physical=29, state="hurt")) == {108: 1}


@pytest.mark.parametrize(("system", "multiplier"), MULTIPLIERS.items())
def test_a_wound_keeps_its_share_under_every_plug_in(system, multiplier):
    assert line("Constitution", missing(35), Game(system)) == f"{21 * multiplier} of {28 * multiplier}"


def test_a_share_that_is_not_whole_is_shown_to_one_place():
    assert line("Constitution", changed(ADA, damage=Fraction(1, 3))) == "93.3 of 140"


def test_a_hurt_character_rolls_one_shift_harder():
    assert play(moves.attack, ADA, faces="1 7 8 2", weapon="Pistol")[1].endswith("quality 45 (3 successes).")
    assert play(moves.attack, missing(35), faces="7", weapon="Knife")[1].endswith("quality 10 (1 success).")
    assert "quality 20" in play(moves.use_skill, missing(70), faces="1 7 8 9", skill="Firearms", shift=1)[1]


def test_the_overdo_check_is_on_end_with_no_penalty():
    tough = changed(missing(35), attributes=Attributes(4, 6, 6, 12))
    assert not play(moves.take_damage, tough, faces="13 12", damage=35)[0].beside.stunned
    after, said = play(moves.take_damage, changed(tough, skills=()), faces="13", damage=35)
    assert after.beside.stunned
    assert said == "Ada loses 35 Constitution, and is at half. The Overdo check fails: stunned."


def test_a_stun_costs_one_action_whatever_later_checks_say():
    stunned, _ = play(moves.take_damage, ADA, faces="8 8", damage=70)
    stunned, _ = play(moves.take_damage, stunned, faces="1 1", damage=1)
    assert prompts(stunned) == ["lose-action"]
    with pytest.raises(Refused, match="must lose an action"):
        play(moves.use_skill, stunned, skill="Tech")
    assert play(moves.lose_action, stunned)[0] == missing(71)
    assert play(moves.heal, stunned, constitution=2)[0] == missing(69)


@pytest.mark.parametrize(("system", "multiplier"), MULTIPLIERS.items())
def test_untreated_bleeding_kills_an_average_character_in_seven_rounds(system, multiplier):
    game = Game(system)
    ada, _ = play(moves.take_damage, ADA, game, damage=21 * multiplier)
    for rounds_left in range(7, 0, -1):
        assert line("Constitution", ada, game) == f"{rounds_left * multiplier} of {28 * multiplier}"
        ada, _ = play(moves.bleed, ada, game)
    assert line("Wound state", ada, game) == "dead"


def test_bleeding_stops_with_treatment_or_on_waking_and_starts_with_a_hit():
    bleeding, _ = play(moves.take_damage, ADA, damage=110)
    assert prompts(bleeding) == ["bleed", "treat"]
    assert play(moves.heal, bleeding, constitution=5)[0].beside.bleeding
    assert play(moves.heal, bleeding, constitution=6)[0] == missing(104)
    treated, _ = play(moves.treat, bleeding)
    assert play(moves.heal, treated, constitution=1)[0] == missing(109)
    assert play(moves.take_damage, treated, damage=1)[0].beside.bleeding


def test_healing_stops_at_full():
    assert play(moves.heal, missing(9), constitution=4) == (missing(5), "Ada regains 4 Constitution.")
    assert play(moves.heal, missing(9), constitution=10) == (ADA, "Ada regains full Constitution.")


@pytest.mark.parametrize(
    ("move", "character", "game", "inputs", "reason"),
    [
        (moves.use_skill, missing(105), POOL, {"skill": "Tech"}, "unconscious, and cannot act"),
        (moves.use_skill, ADA, POOL, {"skill": "Juggle"}, "no skill called"),
        (moves.use_skill, ADA, POOL, {"skill": "Tech", "karma": 1}, "does not use karma"),
        (moves.use_skill, ADA, KARMA, {"skill": "Tech", "karma": 8}, "you have 7"),
        (moves.attack, ADA, POOL, {"weapon": "Axe"}, "no weapon called"),
        (moves.cast, ADA, POOL, {}, "Spells need MAG"),
        (moves.cast, missing(105), MAGIC, {}, "cannot act"),
        (moves.heal, missing(140), POOL, {}, "is dead"),
        (moves.heal, ADA, POOL, {}, "lost no Constitution"),
        (moves.bleed, ADA, POOL, {}, "not bleeding"),
        (moves.treat, ADA, POOL, {}, "not bleeding"),
        (moves.lose_action, ADA, POOL, {}, "not stunned"),
        (moves.train, ADA, POOL, {"skill": "Tech"}, "costs 1 in points, and you have 0"),
        (moves.train, ADA, PRACTICE, {"skill": "Tech"}, "cannot be trained"),
    ],
)
def test_a_move_that_the_rules_forbid_says_why(move, character, game, inputs, reason):
    with pytest.raises(Refused, match=reason):
        play(move, character, game, **inputs)


def test_karma_is_spent_beside_the_sheet_and_refilled_each_adventure():
    ada, said = play(moves.use_skill, ADA, KARMA, skill="Tech", karma=4)
    assert "quality 20" in said
    assert (ada.character, line("Karma", ada, KARMA), line("Karma", ada)) == (ADA.character, "3 of 7", None)
    ada, _ = play(moves.use_skill, ada, KARMA, skill="Tech", karma=3)
    assert line("Karma", ada, KARMA) == "0 of 7"
    assert line("Karma", play(moves.end_adventure, ada)[0], KARMA) == "7 of 7"


def test_karma_goes_on_an_overdo_check_only_when_there_is_one():
    assert line("Karma", play(moves.take_damage, ADA, KARMA, damage=83, karma=2)[0], KARMA) == "7 of 7"
    ada, _ = play(moves.take_damage, ADA, KARMA, damage=84, karma=2)
    assert (ada.beside.stunned, line("Karma", ada, KARMA)) == (False, "5 of 7")


def test_a_trained_rank_costs_its_own_number():
    ada, said = play(moves.end_adventure, play(moves.end_adventure, ADA)[0], points=2)
    assert said.endswith("training points are 5.")
    ada, said = play(moves.train, ada, skill="Pilot")
    assert (said, line("Training points", ada)) == ("Pilot rises to +3.", 2)
    ada, _ = play(moves.train, ada, skill="Blade")
    assert [rank(ada, skill) for skill in ("Pilot", "Blade", "Medicine")] == [3, 2, 1]
    assert ada.beside.points == 0


def test_practice_raises_a_rank_when_failures_outnumber_it():
    ada, _ = play(moves.use_skill, ADA, PRACTICE, "9 9", skill="Blade")
    for faces in ("9 9 9", "1 9 9", "9 9 9"):
        ada, _ = play(moves.use_skill, ada, PRACTICE, faces, skill="Pilot")
    assert (rank(ada, "Pilot"), line("Marks", ada)) == (2, "Blade 1, Pilot 2")
    ada, _ = play(moves.use_skill, ada, PRACTICE, "9 9 9", skill="Pilot")
    assert (rank(ada, "Pilot"), line("Marks", ada)) == (3, "Blade 1")


def test_practice_awards_no_points():
    ada, said = play(moves.end_adventure, ADA, PRACTICE)
    assert (ada.beside.points, said.endswith("no training points.")) == (0, True)


def test_overdo_checks_and_spells_are_practice_too():
    assert line("Marks", play(moves.take_damage, ADA, PRACTICE, "9 9", damage=70)[0]) == "Overdo 1"
    assert not line("Marks", play(moves.take_damage, ADA, PRACTICE, "1 9", damage=70)[0])
    assert rank(play(moves.cast, ADA, replace(MAGIC, advancement="practice"), "9")[0], "Spellcraft") == 1


def test_under_training_a_failure_teaches_nothing():
    assert play(moves.use_skill, ADA, faces="9", skill="Tech")[0] == ADA


def test_a_spell_is_a_task_on_mag_and_is_paid_for_even_if_it_fails():
    mage = changed(missing(35), attributes=Attributes(extra=12))
    after, said = play(moves.cast, mage, MAGIC, "12 13", power=3, shift=2)
    assert "success, strength 40, for 15 Constitution" in said
    assert line("Constitution", after) == "90 of 140"
    assert play(moves.cast, missing(65), MAGIC, "8")[0] == missing(70)


def test_handling_is_a_shift_and_armour_comes_off_each_hit():
    """Two d20 at 9 or under: one success does 35 and two do 45, against armour 40."""
    odds = vehicle_shot.odds(attribute=9, rank=0, handling=1, modifier=25, armour=40)
    assert dict(odds) == {0: 1 - Fraction(81, 400), 5: Fraction(81, 400)}


@pytest.mark.parametrize(
    ("system", "generation", "advancement"), list(product(RESOLUTION, GENERATION, ADVANCEMENT))
)
def test_every_slot_and_bolt_on_works_with_every_other(system, generation, advancement):
    game, dice = Game(system, generation, advancement, extra="MAG"), SeededDice(1)
    ada = creation.create(dice, game, "Ada")
    scores = astuple(ada.character.attributes)

    # Twenty shifts down, a StarPool die can still succeed, so keep trying.
    for _ in range(30):
        ada = moves.use_skill(dice, ada, game, "Tech", shift=-20)
    assert (rank(ada, "Tech") > 0) == (advancement == "practice")
    if advancement == "training":
        assert rank(moves.train(dice, moves.end_adventure(dice, ada), game, "Pilot"), "Pilot") == 3

    ada = moves.cast(dice, moves.attack(dice, ada, game, "Pistol"), game, power=2)
    assert ada.character.damage == Fraction(2, sum(scores[:4]))

    shot = RESOLUTION[system].roll.odds(attribute=scores[1], rank=4, modifier=20, shift=1)
    cast = spell.odds(system=system, mag=scores[1], rank=4, power=2, shift=1)
    fired = vehicle_shot.odds(system=system, attribute=scores[1], rank=4, modifier=20, handling=1, armour=35)
    assert dict(cast.of("strength")) == dict(shot.of("quality"))
    assert dict(cast.of("cost")) == {2 * MULTIPLIERS[system]: 1}
    assert dict(fired) == dict(shot.of(lambda outcome: max(0, outcome.quality - 35)))
