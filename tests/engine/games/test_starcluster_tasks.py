"""Task resolution: the rulings, their options, and the conformance check."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from rollbook import Dice, Refused, RollbookError, TypedDice, rule
from rollbook.games.starcluster import (
    ADVANCEMENT,
    GENERATION,
    RESOLUTION,
    Advancement,
    Attributes,
    Generation,
    Grade,
    Outcome,
    Resolution,
    Rulings,
    check_plug_in,
    star20,
    steps,
    task,
)


def success(system, **inputs):
    return task.odds(system=system, **inputs).chance(lambda outcome: outcome.succeeded)


def test_steps_follow_the_post_and_keep_growing():
    found = [steps(attribute) for attribute in (1, 7, 8, 9, 10, 11, 13, 15, 17)]
    assert found == [0, 0, 0, 1, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("system", "inputs", "ruling", "ours", "other"),
    [
        ("starperc", {"attribute": 9, "rank": 3}, "strictly_under", "60/100", "59/100"),
        ("starperc", {"attribute": 15, "rank": 12}, "strictly_under", "1", "99/100"),
        ("starperc", {"attribute": 7, "shift": -1}, "strictly_under", "0", "0"),
        ("starperc", {"attribute": 13}, "bonus_from_rank_one", "28/100", "13/100"),
        ("starperc", {"attribute": 13, "rank": 1}, "bonus_from_rank_one", "60/100", "60/100"),
        ("starpool", {"attribute": 7}, "strictly_under", "7/20", "6/20"),
        ("starpool", {"attribute": 19}, "strictly_under", "19/20", "18/20"),
        ("starpool", {"attribute": 20}, "strictly_under", "1", "1"),
        ("star20", {}, "strictly_under", "206/1296", "206/1296"),
    ],
)
def test_each_option_changes_the_chance_as_it_says(system, inputs, ruling, ours, other):
    assert success(system, **inputs) == Fraction(ours)
    assert success(system, **inputs, rulings=Rulings(**{ruling: True})) == Fraction(other)


@pytest.mark.parametrize("runs_on", [False, True])
def test_star20_successes_equal_a_count_of_every_throw(runs_on):
    expected = {}
    for faces in product(range(1, 7), repeat=4):
        total = sum(faces) - 4 + 3 + 5
        successes = sum(total >= needed for needed in (14, 16, 18, 19, 20, *range(21, 40 if runs_on else 0)))
        expected[successes] = expected.get(successes, 0) + Fraction(1, 1296)
    odds = task.odds(system="star20", attribute=13, rank=5, rulings=Rulings(successes_past_twenty=runs_on))
    assert dict(odds.of("successes")) == expected


@pytest.mark.parametrize(
    ("faces", "said"),
    [
        ("1 1 1 3", "critical failure"),
        ("1 1 1 4", "failure"),
        ("3 3 4 4", "success, quality 20 (1 success)"),
        ("5 6 6 6", "success, quality 100 (5 successes)"),
        ("6 6 6 6", "critical success, quality 100 (5 successes)"),
    ],
)
def test_star20_criticals_read_the_modified_total(faces, said):
    assert str(star20(TypedDice(faces), attribute=9, rank=3)) == said


@pytest.mark.parametrize("system", RESOLUTION)
def test_quality_stops_at_0(system):
    assert dict(task.odds(system=system, attribute=13, rank=4, modifier=-200).of("quality")) == {0: 1}


def test_karma_reaches_only_a_plug_in_that_takes_it():
    assert (success("starkarma", karma=2), success("starkarma", karma=3)) == (0, 1)
    assert success("starpool", karma=3) == Fraction(7, 20)


@pytest.mark.parametrize(
    "plug_in",
    [pytest.param(slot[name], id=name) for slot in (RESOLUTION, GENERATION, ADVANCEMENT) for name in slot],
)
def test_our_plug_ins_conform(plug_in):
    check_plug_in(plug_in)


def resolving(answer, multiplier=5):
    @rule
    def roll(dice: Dice, attribute: int, rank: int, modifier: int, shift: int) -> Outcome:
        return answer(modifier, shift)

    return Resolution(roll, multiplier)


def generating(made, **limits):
    @rule
    def attributes(dice: Dice, wanted: Attributes) -> Attributes:
        return made

    return Generation(attributes, **limits)


@rule
def shiftless(dice: Dice, attribute: int, rank: int, modifier: int) -> Outcome:
    return Outcome(Grade.FAILURE)


def refuse_rudely(progress):
    raise Refused("")


def passes_if(condition):
    return Outcome(Grade.SUCCESS if condition else Grade.FAILURE)


@pytest.mark.parametrize(
    ("plug_in", "complaint"),
    [
        ("starpool", "A plug-in is a Resolution"),
        (Resolution(lambda dice: None, 5), "marked @rule"),
        (Resolution(shiftless, 5), "shift"),
        (resolving(lambda *_: passes_if(True), multiplier=0), "multiplier"),
        (resolving(lambda *_: passes_if(True), multiplier=2.5), "multiplier"),
        (resolving(lambda *_: True), "give an Outcome"),
        (resolving(lambda *_: Outcome("success")), "must be a Grade"),
        (resolving(lambda *_: Outcome(Grade.SUCCESS, 1.5)), "whole number"),
        (resolving(lambda modifier, _: Outcome(Grade.SUCCESS, modifier)), "never below 0.*-200"),
        (resolving(lambda *_: Outcome(Grade.FAILURE, 1)), "a failure has quality 0"),
        (resolving(lambda _, shift: passes_if(shift < 0)), "must not be harder"),
        (resolving(lambda _, shift: passes_if(shift != 1)), "must not be harder"),
        (resolving(lambda modifier, _: passes_if(modifier > 0)), "only the quality"),
        (Generation(lambda dice, wanted: wanted), "marked @rule"),
        (generating(7), "give Attributes"),
        (generating(Attributes(agility=0)), "below 1"),
        (generating(Attributes(), ranks=10, highest_rank=1), "ranks must fit"),
        (generating(Attributes(), ranks=-1), "ranks must fit"),
        (Advancement(train=lambda progress: None), "give a Progress"),
        (Advancement(train=refuse_rudely), "its reason"),
        (Advancement(train=lambda progress: replace(progress, points=progress.points - 1)), "below 0"),
        (Advancement(lambda progress, _: replace(progress, marks=progress.marks - 1)), "below 0"),
        (Advancement(lambda progress, _: replace(progress, rank=0)), "never falls"),
    ],
)
def test_a_plug_in_that_breaks_a_promise_is_told_which(plug_in, complaint):
    with pytest.raises(RollbookError, match=complaint):
        check_plug_in(plug_in)


def test_a_plug_in_at_the_edge_of_every_promise_conforms():
    check_plug_in(resolving(lambda *_: passes_if(True), multiplier=1))
    check_plug_in(generating(Attributes(agility=1), ranks=9, highest_rank=1))
    check_plug_in(generating(Attributes(), ranks=0))
