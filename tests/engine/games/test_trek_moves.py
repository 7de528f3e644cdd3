"""Each move on the sheet, and each refusal. The expected figures are worked from the rulebook."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from rollbook import Refused, RollbookError, TypedDice
from rollbook.book.widgets.saves import read_file, write_file
from rollbook.games.trek import (
    SHEET,
    Approach,
    Approaches,
    Character,
    Grade,
    Key,
    Options,
    Result,
    Secret,
    Skill,
    Spend,
    trek,
)
from rollbook.games.trek.character import Way

ASH = Character(
    name="Ash",
    specialised=Approach.SOCIAL,
    points=3,
    skills=(Skill("Piloting", 3), Skill("Science", 2)),
    keys=(Key("Home"),),
    secrets=(Secret("Instinct", " piloting"),),
)


def play(move, character, faces="", choices=(), **inputs):
    dice = TypedDice(faces, choices)
    after = SHEET.moves[move].rule(dice, character, **inputs)
    assert dice.used == len(dice.faces)
    return after


def roll(character, faces, skill="Piloting", after=False, **inputs):
    return play(
        "attempt", character, faces, options=Options(after), skill=skill, **{"difficulty": 7} | inputs
    )


def offered(character):
    return {name for name, move in SHEET.moves.items() if move.when and move.when(character)}


def enlist(**inputs):
    return SHEET.moves["enlist"].rule(TypedDice(""), **inputs)


def fallout(character):
    return [each.name for each in character.fallout]


FAILED = roll(ASH, "1 2 3")
SUCCEEDED = roll(ASH, "4 5 6")
FAILED_WITH_OPTION = roll(ASH, "2 2 3", after=True)


def test_a_new_character():
    made = enlist(
        best_skill="Science", second_skill="Command", weakest=Approach.SOCIAL, key="Home", secret="Hunch"
    )
    assert made.skills[:3] == (Skill("Science", 4), Skill("Command", 3), Skill("Diplomacy", 2))
    assert [skill.rating for skill in made.skills[2:]] == [2] * 6
    assert made.approaches == Approaches(Way(2, 0), Way(2, 0), Way(1, 0))
    assert (made.keys, made.secrets) == ((Key("Home"),), (Secret("Hunch", "Science", used=False),))
    assert (made.points, made.stress, made.fallout, made.scene) == (3, 0, (), 1)


def test_a_key_and_a_secret_may_be_left_blank():
    made = enlist(key=" ", secret="")
    assert (made.keys, made.secrets) == ((), ())


@pytest.mark.parametrize("weakest", Approach)
def test_the_roll_that_a_new_sheet_offers_can_succeed(weakest):
    made = enlist(weakest=weakest)
    after = play("attempt", made, "6 6 6 6", options=Options(), skill=made.skills[0].name)
    assert after.pending.result.grade >= Grade.SUCCESS


def test_points_buy_dice_and_mark_experience():
    after = roll(ASH, "1 2 4 6 6", approach=Approach.SOCIAL, extra_dice=2, keep_more=1)
    assert after.pending.result == Result(Grade.CRITICAL_SUCCESS, 7, points_gained=1, points_spent=3)
    assert after.points == 0
    assert after.skills == (Skill("Piloting", 3, experience=3), Skill("Science", 2, experience=0))
    assert after.approaches == Approaches(Way(1, 0), Way(2, 0), Way(2, 3))


@pytest.mark.parametrize(
    ("changes", "inputs", "faces", "total"),
    [
        ({}, {"keep_fewer": 1}, "6 6 6", 6),
        ({}, {"approach": Approach.PHYSICAL}, "6 6 6", 6),
        ({"stress": 2}, {}, "6", 6),
        ({"stress": 2}, {"approach": Approach.SOCIAL}, "6 6 6 6 6", 12),
        ({"stress": 4}, {"extra_dice": 1}, "", 0),
        ({"fallout": (Key("Burn"),)}, {}, "6 6 6", 6),
        ({"fallout": (Key("Burn"), Key("Limp"), Key("Dread"))}, {"keep_more": 1}, "6 6 6", 0),
    ],
)
def test_the_sheet_sets_how_many_dice_are_rolled_and_kept(changes, inputs, faces, total):
    assert roll(replace(ASH, **changes), faces, **inputs).pending.result.total == total


def test_the_player_may_fail_on_purpose_to_keep_a_one():
    assert roll(ASH, "1 3 4", choices=[[0, 1]]).pending.result == Result(Grade.FAILURE, 4, points_gained=2)


def test_the_preview_gives_the_odds_of_each_purchase():
    asked = {"skill": "Science", "approach": Approach.MENTAL, "difficulty": 6}
    ways = SHEET.moves["attempt"].preview(ASH, Options(), **asked, extra_dice=0, keep_more=0, keep_fewer=0)
    assert {way: odds[Grade.FAILURE] for way, odds in ways.items()} == {
        "As it stands": Fraction(10, 36),
        "A point: one more die": Fraction(23, 216),
        "A point: keep one more": Fraction(10, 36),
        "A point: keep one fewer": Fraction(25, 36),
    }


def test_a_roll_pays_only_when_it_is_accepted():
    accepted = play("accept", FAILED)
    assert (FAILED.points, accepted.points, accepted.pending) == (3, 5, None)


def test_the_status_says_what_waits_and_what_stands():
    assert SHEET.status(FAILED) == {
        "Scene": "1",
        "Waiting": "Piloting against 7, failure: total 4, gains 2 points",
    }
    both = play("accept", roll(play("accept", FAILED), "3 4", "Science"))
    assert SHEET.status(both)["Let it Ride"].endswith("Piloting (failure), Science (critical success)")


@pytest.mark.parametrize("move", ["change-situation", "new-scene", "rest"])
def test_a_standing_roll_ends(move):
    assert roll(play(move, play("accept", FAILED)), "4 5 6").pending


def test_stress_buys_off_a_failure_and_only_the_ones_pay():
    after = play("take-stress", FAILED)
    assert (after.stress, after.points, after.fallout, after.pending) == (1, 4, (), None)
    assert after.standing[0].outcome.startswith("success")


def test_buying_off_a_failure_on_a_full_track_is_fallout():
    after = play("take-stress", replace(FAILED, stress=4), trouble=" Shakes ")
    assert (after.stress, fallout(after)) == (4, ["Shakes"])


@pytest.mark.parametrize(
    ("stress", "inputs", "expected"),
    [
        (0, {}, (1, [])),
        (2, {"critical": True}, (4, [])),
        (3, {"critical": True}, (4, ["Burn"])),
        (4, {"critical": True}, (4, ["Burn", "Burn (2)"])),
        (0, {"as_stress": False}, (0, ["Burn"])),
        (1, {"as_stress": False, "critical": True}, (1, ["Burn", "Burn (2)"])),
    ],
)
def test_a_hit(stress, inputs, expected):
    after = play("take-hit", replace(ASH, stress=stress), trouble="Burn", **inputs)
    assert (after.stress, fallout(after)) == expected


def test_a_fallout_never_takes_the_name_of_a_key():
    assert fallout(play("take-hit", ASH, as_stress=False, trouble="home")) == ["home (2)"]


def test_only_the_second_roll_earns_points():
    second = play("reroll", roll(ASH, "1 1 2 2", extra_dice=1), "6 1 5 5")
    after = play("accept", second)
    assert second.pending.result == Result(Grade.CRITICAL_SUCCESS, 7, points_gained=1, points_spent=1)
    assert (after.points, after.skills[0].experience, after.secrets[0].used) == (3, 1, True)


def test_a_secret_comes_back_with_a_new_scene_and_not_a_new_situation():
    used = play("accept", play("reroll", FAILED, "4 5 6"))
    assert "reroll" not in offered(roll(play("change-situation", used), "1 2 3"))
    assert "reroll" in offered(roll(play("new-scene", used), "1 2 3"))


@pytest.mark.parametrize(
    ("spend", "faces", "result"),
    [
        (Spend.EXTRA_DIE, "6", Result(Grade.SUCCESS, 9, 0, 1)),
        (Spend.KEEP_MORE, "", Result(Grade.CRITICAL_SUCCESS, 7, 0, 1)),
        (Spend.KEEP_FEWER, "", Result(Grade.FAILURE, 3, 1, 1)),
    ],
)
def test_a_point_spent_after_the_roll(spend, faces, result):
    after = play("spend-point", FAILED_WITH_OPTION, faces, spend=spend)
    assert after.pending.result == result
    assert (after.points, after.skills[0].experience, after.approaches.mental.experience) == (2, 1, 1)


def test_a_reroll_keeps_what_was_bought_after_the_first_roll():
    bought = play("spend-point", play("spend-point", FAILED_WITH_OPTION, "2"), spend=Spend.KEEP_MORE)
    after = play("reroll", bought, "6 6 6 6")
    assert (after.pending.result, after.points) == (Result(Grade.SUCCESS, 18, 0, points_spent=2), 1)


@pytest.mark.parametrize(("bought", "faces", "owed"), [(1, "", "1 point"), (3, "4", "2 points")])
def test_the_sheet_says_when_points_only_make_up_for_stress(bought, faces, owed):
    dice = TypedDice(faces)
    SHEET.moves["attempt"].rule(dice, replace(ASH, stress=4), Options(), "Science", extra_dice=bought)
    assert f"Stress is above the skill, so making that up takes {owed}." in dice.events


def test_a_bought_die_first_makes_up_for_stress():
    no_dice = play("spend-point", roll(replace(ASH, stress=4), "", after=True))
    assert play("spend-point", no_dice, "5").pending.result.total == 5


@pytest.mark.parametrize(
    ("character", "moves"),
    [
        (ASH, set()),
        (SUCCEEDED, {"accept", "reroll"}),
        (FAILED, {"accept", "reroll", "take-stress"}),
        (roll(ASH, "4 5", "Science"), {"accept"}),
        (replace(FAILED_WITH_OPTION, points=1), {"accept", "reroll", "take-stress", "spend-point"}),
        (replace(FAILED_WITH_OPTION, points=0), {"accept", "reroll", "take-stress"}),
    ],
)
def test_what_is_offered_beside_a_roll(character, moves):
    assert offered(character) == moves


@pytest.mark.parametrize(("inputs", "points"), [({}, 4), ({"dearly": True}, 6)])
@pytest.mark.parametrize("key", ["Home", "Burn"])
def test_a_key_or_a_fallout_pays(key, inputs, points):
    assert play("hit-key", replace(ASH, fallout=(Key("Burn"),)), key=key, **inputs).points == points


@pytest.mark.parametrize(
    ("move", "stress", "scene"), [("rest", 0, 2), ("new-scene", 3, 2), ("change-situation", 3, 1)]
)
def test_only_rest_clears_stress_and_it_leaves_fallout(move, stress, scene):
    after = play(move, replace(ASH, stress=3, fallout=(Key("Burn"),)))
    assert (after.stress, after.scene, fallout(after)) == (stress, scene, ["Burn"])


def test_resolving_one_fallout_leaves_the_other():
    hurt = replace(ASH, fallout=(Key("Burn"), Key("Limp")))
    assert fallout(play("resolve-fallout", hurt, fallout="Burn")) == ["Limp"]


@pytest.mark.parametrize("spare", [0, 3])
def test_experience_raises_a_rating(spare):
    ready = Character(
        skills=(Skill("Piloting", 3, 8 + spare),), approaches=Approaches(social=Way(4, 25 + spare))
    )
    assert play("raise-skill", ready, skill="Piloting").skills == (Skill("Piloting", 4, spare),)
    raised = play("raise-approach", ready, approach=Approach.SOCIAL)
    assert raised.approaches == Approaches(Way(1), Way(2), Way(5, spare))


@pytest.mark.parametrize(
    ("move", "inputs", "said"),
    [
        ("new-scene", {}, ["Scene 2 begins."]),
        ("take-hit", {}, ["A hit.", "Stress is 3 of 4."]),
        ("take-hit", {"critical": True}, ["A critical hit.", "Stress is 4 of 4."]),
        ("raise-skill", {"skill": "Piloting"}, ["Piloting rises to 4, for 8 experience."]),
    ],
)
def test_a_move_says_what_it_did(move, inputs, said):
    dice = TypedDice("")
    SHEET.moves[move].rule(dice, Character(stress=2, skills=(Skill("Piloting", 3, 9),)), **inputs)
    assert dice.events == said


@pytest.mark.parametrize(
    "character", [enlist(), FAILED_WITH_OPTION, roll(replace(ASH, stress=4), ""), play("accept", FAILED)]
)
def test_a_character_is_saved_whole_at_any_point_of_a_roll(character):
    opened, _ = read_file(SHEET, json.dumps(write_file(SHEET, character)))
    assert {opened} == {character}


def test_points_are_spent_before_the_roll_unless_the_option_is_chosen():
    assert not Options().spend_after


def test_the_least_roll_is_no_dice_against_1():
    assert trek.odds(skill=0, approach=0, difficulty=1) == {Result(Grade.FAILURE, 0, points_gained=1): 1}
    with pytest.raises(RollbookError, match="difficulty must be at least 1"):
        trek.odds(difficulty=0)


TWO_SECRETS = replace(FAILED, secrets=(Secret("One", "Piloting"), Secret("Two", "Piloting")))
REFUSALS = {
    "two different skills": lambda: enlist(best_skill="Science", second_skill="Science"),
    "no skill called 'Cooking'": lambda: roll(ASH, "", "Cooking"),
    "costs 4 points, and you have 3": lambda: roll(ASH, "", extra_dice=2, keep_more=1, keep_fewer=1),
    "costs 1 point, and you have 0": lambda: play("spend-point", replace(FAILED_WITH_OPTION, points=0)),
    "spend none now": lambda: roll(ASH, "", after=True, extra_dice=1),
    "spends points before the roll": lambda: play("spend-point", FAILED),
    "Piloting roll is waiting": lambda: roll(FAILED, "", "Science"),
    r"Piloting roll stands \(failure\)": lambda: roll(play("accept", FAILED), "", approach=Approach.SOCIAL),
    "no failure to buy off": lambda: play("take-stress", SUCCEEDED),
    "1 fallout. Name the trouble": lambda: play("take-stress", replace(FAILED, stress=4), trouble=" "),
    "2 fallout. Name the trouble": lambda: play("take-hit", ASH, critical=True, as_stress=False),
    "unused Secret for Science": lambda: play("reroll", roll(ASH, "1 2", "Science")),
    "unused Secret for Piloting": lambda: play(
        "reroll", replace(FAILED, secrets=(Secret("Old", "Piloting", True),))
    ),
    "second roll stands": lambda: play("reroll", play("reroll", TWO_SECRETS, "1 2 3")),
    "no Key called 'Gold'": lambda: play("hit-key", ASH, key="Gold"),
    "no fallout called 'Home'": lambda: play("resolve-fallout", ASH, fallout="Home"),
    "Piloting 4 costs 8 experience, and it has 7": lambda: play(
        "raise-skill", Character(skills=(Skill("Piloting", 3, 7),)), skill="Piloting"
    ),
    "Physical 2 costs 10 experience, and it has 0": lambda: play("raise-approach", ASH),
    "stops at 5": lambda: play("raise-approach", replace(ASH, approaches=Approaches(Way(5, 99)))),
    "skills needs a name of its own": lambda: Character(skills=(Skill("Science"), Skill("science "))),
    "Keys or fallouts needs a name": lambda: Character(keys=(Key(" "),)),
    "no skill called 'Flying'": lambda: replace(ASH, secrets=(Secret("Instinct", "Flying"),)),
}


@pytest.mark.parametrize("reason", REFUSALS)
def test_a_refusal_gives_its_reason(reason):
    with pytest.raises(Refused, match=reason):
        REFUSALS[reason]()


@pytest.mark.parametrize("move", ["accept", "take-stress", "reroll", "spend-point"])
def test_these_moves_need_a_roll(move):
    with pytest.raises(Refused, match="No roll is waiting"):
        play(move, ASH)


@pytest.mark.parametrize(
    ("move", "inputs"),
    [
        *((move, {}) for move in ("take-hit", "change-situation", "new-scene", "rest", "raise-approach")),
        ("raise-skill", {"skill": "Piloting"}),
        ("resolve-fallout", {"fallout": "Burn"}),
    ],
)
def test_these_moves_wait_for_the_roll_to_be_settled(move, inputs):
    with pytest.raises(Refused, match="roll is waiting"):
        play(move, FAILED, **inputs)
