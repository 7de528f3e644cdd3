"""Dice with faces: seeded, and typed in."""

import random

import pytest

from rollbook import SeededDice, TypedDice, rule
from rollbook.book.outcome import Outcome
from rollbook.notation import notation
from rollbook.rolling.happenings import BadAnswer, NeedChoice, NeedDice


def shown(dice):
    return [[die.face for die in throw.dice] for throw in dice.events]


@pytest.mark.parametrize(
    ("seed", "expected"),
    [
        (0, [[4, 4, 1, 3], [17, 16], [52], [0, 0, 0], ["crit", "crit", "hit"]]),
        (1, [[2, 5, 1, 3], [4, 16], [98], [0, 0, 1], ["hit", "crit", ""]]),
        (2**53 - 1, [[1, 5, 2, 2], [5, 4], [13], [-1, 0, 0], ["", "hit", "hit"]]),
    ],
)
def test_a_seed_always_gives_the_same_faces(seed, expected):
    """Shared links hold seeds. These are the draws of `random.Random(seed).randrange`, lowest face first."""
    dice = SeededDice(seed)
    for count, die in [(4, 6), (2, 20), (1, 100), (3, (1, -1, 0)), (3, ("hit", "", "hit", "crit"))]:
        dice.roll(count, die)
    assert shown(dice) == expected


def test_seeded_dice_leave_the_global_generator_alone():
    before = random.getstate()
    SeededDice(1).roll(3, 6)
    assert random.getstate() == before


@pytest.mark.parametrize(
    ("options", "typed", "faces"),
    [
        ({"explode": True}, "6 2 6 1", (1, 2, 6, 6)),
        ({"compound": True}, "6 6 6 1 3", (7, 15)),
        ({"reroll": True}, "1 2 1 5", (2, 5)),
        ({"reroll_once": (1, 2)}, "1 2 1 5", (1, 5)),
        ({"reroll_once": 1, "explode": 6}, "1 2 6 1 1", (1, 2, 6)),
        ({"reroll": 1, "compound": [5, 6]}, "5 2 1 3", (2, 8)),
        ({"explode": False}, "6 6", (6, 6)),
    ],
)
def test_dice_are_thrown_again_in_the_order_a_player_would(options, typed, faces):
    dice = TypedDice(typed)
    assert dice.roll(2, 6, **options).faces() == faces
    assert dice.used == len(dice.faces)


def test_each_die_says_what_became_of_it():
    dice = TypedDice("1 6 4 3 2")
    dice.roll(3, 6, reroll=1, compound=6).highest(2)
    assert [(d.face, d.counted, d.rerolled, d.exploded, d.parts) for d in dice.events[0].dice] == [
        (1, False, True, False, ()),
        (8, True, False, True, (6, 2)),
        (4, True, False, False, ()),
        (3, False, False, False, ()),
    ]


@pytest.mark.parametrize(
    ("ask", "counted"),
    [
        (lambda roll: roll.count(at_least=5), [6]),
        (lambda roll: roll.sets(), [2, 2]),
        (lambda roll: roll.total(lambda face: face == 3), [3]),
        (lambda roll: roll.without(2).lowest(), [3]),
    ],
)
def test_the_dice_that_counted_are_marked(ask, counted):
    dice = TypedDice("2 6 2 3")
    ask(dice.roll(4, 6))
    assert [die.face for die in dice.events[0].dice if die.counted] == counted


@pytest.mark.parametrize(
    ("die", "typed", "faces"),
    [
        (10, "0, 10;3", (3, 10, 10)),
        (100, "00 07 100", (7, 100, 100)),
        ((-1, 0, 1), "+ − blank", (-1, 0, 1)),
        (("", "Hit", "big hit"), "hit big-hit blank", ("", "Hit", "big hit")),
    ],
)
def test_faces_are_read_as_they_are_printed(die, typed, faces):
    assert TypedDice(typed).roll(3, die).faces() == faces


def test_too_few_or_impossible_faces_say_what_was_expected():
    with pytest.raises(NeedDice) as need:
        TypedDice("3").roll(4, 8)
    assert (need.value.count, need.value.die.name) == (3, "d8")
    with pytest.raises(BadAnswer, match="Die 2 is a d6, which shows 1 to 6, not '0'"):
        TypedDice("3 0").roll(2, 6)
    with pytest.raises(BadAnswer, match="is a dF, which shows -1, 0, 1, not '2'"):
        TypedDice("2").roll(1, (-1, 0, 1))


def test_a_pause_that_a_rule_swallows_is_still_on_record():
    @rule
    def careless(dice):
        try:
            return dice.roll(1, 6).total()
        except BaseException:
            return 0

    dice = TypedDice("")
    careless(dice)
    assert isinstance(dice.stopped, NeedDice)


@rule
def push(dice):
    kept = dice.pick(dice.roll(3, 6), 2)
    return kept, dice.choose(["stay", "push"], prefer=len) == "push" and dice.roll(1, 6).total()


def test_choices_take_their_defaults_or_the_players_answers():
    dice = TypedDice("5 1 5 4")
    assert push(dice) == ((5, 5), False)
    assert [choice.best for choice in dice.events[1:]] == [[0, 2], [0]]
    assert push(TypedDice("5 1 5 4", [[1, 0], [1]])) == ((1, 5), 4)


def test_a_rule_waits_for_a_choice_that_more_dice_depend_on():
    twice = rule(lambda dice: (dice.pick(dice.roll(2, 6), 1), dice.roll(1, 6).total()))
    with pytest.raises(NeedChoice):
        twice(TypedDice("1 2 3", asking=True))
    assert twice(TypedDice("1 2 3", [[0]], asking=True)) == ((1,), 3)
    with pytest.raises(NeedChoice):
        twice(TypedDice("1 2 3", [[0, 1]]))
    with pytest.raises(BadAnswer, match="only 2 to choose"):
        twice(TypedDice("1 2 3", [[2]]))


def test_a_set_of_options_is_offered_in_one_order_everywhere():
    dice = SeededDice(1)
    assert dice.choose({"parry", "dodge", "flee", "block"}) == "block"
    assert dice.events[0].offered == ["block", "dodge", "flee", "parry"]


@pytest.mark.parametrize(
    ("typed", "faces"),
    [
        ("17 3 2", [2, 3, 17]),
        ("10+7 3 2", [2, 3, 17]),
        ("10 3 2 7", [2, 3, 17]),
        ("10 24 2 7", [2, 17, 24]),
        ("20 3 2 1", [2, 3, 21]),
        ("10 3 2 15", [2, 3, 25]),
    ],
)
def test_a_die_that_compounds_may_be_typed_whole(typed, faces):
    dice = TypedDice(typed)
    assert (sorted(dice.roll(3, 10, compound=10).faces()), dice.used) == (faces, len(typed.split()))


def test_a_roll_that_is_short_says_which_die_is_to_be_added_to():
    def need(typed):
        return Outcome.of(notation("3d10!!"), {}, {"dice": typed}).need

    assert "2 more d10 (1 to 10) after the 2 typed. The last is to add to die 1." in need("10 7")
    assert need("17 7").endswith("1 more d10 (1 to 10) after the 2 typed.")
    assert "dice 1 and 3" in need("10 7 10")
