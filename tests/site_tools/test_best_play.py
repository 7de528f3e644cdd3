"""Aims in fences, marks and rollers. The figures are worked by hand, for a d6 that may be thrown again."""

import re

import pytest

RULES = """
from dataclasses import dataclass

from rollbook import rule

SIDES = 6


@dataclass(frozen=True)
class Kept:
    score: int
    throws: int


@rule
def again(dice, throws: int = 2):
    for left in range(throws - 1, -1, -1):
        score = dice.roll(1, SIDES).total()
        if not left or dice.choose(["keep", "again"], ask="Well") == "keep":
            return score


@rule
def recorded(dice):
    score = dice.roll(1, 6).total()
    if dice.choose(["keep", "again"]) == "keep":
        return Kept(score, 1)
    return Kept(score, 2) if (score := dice.roll(1, 6).total()) > 1 else "bust"


@rule
def letters(dice):
    if dice.choose(["big", "mixed"]) == "big":
        return dice.roll(1, ["A", "A", "A", "a"]).faces()[0]
    return dice.roll(1, ["a", "b"]).faces()[0]


@rule
def until_six(dice):
    turns = 1
    while dice.roll(1, dice.choose([12, 6])).total() != 6:
        turns += 1
    return turns


@rule
def timid(dice):
    return dice.choose([1, 2], prefer=lambda coins: -coins)


@rule(aim=lambda coins: {"a pair": coins == 2, "coins": coins})
def greedy(dice):
    return dice.choose([1, 2])


@rule(aim="high")
def spoiled(dice):
    return sum(dice.pick(dice.roll(2, 6), 1, rival=True))


@rule(aim="high")
def endless(dice):
    total = 1
    while dice.choose(["stop", "double"]) == "double":
        total = 2 * total + dice.roll(1, 6).total()
    return total % 1000


@rule
def bag(dice):
    total = 0
    while True:
        total += dice.roll(1, 6).total()
        if total > 20 or dice.choose(["stop", "draw"]) == "stop":
            return total
"""


@pytest.fixture(scope="module")
def small_rules(rules_from):
    with rules_from(RULES) as rules:
        yield rules


def text_of(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


@pytest.mark.parametrize(
    ("rule", "keys", "expected"),
    [
        ("again", {"mean": "", "aim": "high"}, 4.25),
        ("again", {"mean": "", "aim": "low"}, 2.75),
        ("again", {"chance": "result == 6", "aim": "high"}, "11/36"),
        ("again", {"chance": "result == 6 or result == 1", "aim": "low"}, "1/9"),
        ("recorded", {"chance": "score >= 5", "aim": "high"}, "5/9"),
        ("letters", {"chance": "result == a", "aim": "high"}, "1/2"),
        ("until-six", {"mean": "", "aim": "low"}, 6),
        ("spoiled", {"chance": "result == 6", "given": "result > 4"}, "1/4"),
    ],
)
def test_choices_are_made_for_the_figure_that_is_asked(small_rules, rule, keys, expected):
    reply = small_rules.ask({"ask": "odds", "rule": rule, "inputs": {}, "keys": keys, "form": "json"})
    assert list(reply["data"][0].values())[-1] == expected


@pytest.mark.parametrize(
    ("fence", "said"),
    [
        ("odds\nrule: again\nmedian: result\naim: high", "cannot go with 'median'"),
        ("odds\nrule: again\nmean: result\ngiven: result > 1\naim: high", "cannot go with 'given'"),
        ("odds\nrule: again\nmean: result\naim: hihg", "Did you mean 'high'"),
        ("odds\nrule: recorded\nchance: scor > 1\naim: high", "Did you mean 'score'"),
        ("odds\nrule: letters\nmean: result\naim: high", "no mean to aim at"),
        ("strategy\nrule: again\nrows: score", "Say what the player wants"),
        ("strategy\nrule: again\naim: high\nrows: scor", "'scor'"),
        ("strategy\nrule: again\naim: high\nrows: score\nat: {left: 7}", "left is '7'"),
        ("strategy\nrule: again\naim: high\nrows: score\nask: Spend", "Well"),
    ],
)
def test_what_cannot_be_aimed_at_or_charted_is_refused(convert, fence, said):
    assert said in convert(f"```{fence}\n```")[1]


@pytest.mark.parametrize("kind", ["odds", "roller", "claim\nsays: So.\nmean: result\nover: 3"])
def test_a_fence_says_how_its_choices_were_made(convert, kind):
    plain, aimed = (convert(f"```{kind}\nrule: again\n{aim}```")[0] for aim in ("", "aim: high\n"))
    assert ("default (Well: “keep”)" in plain, "best play" in plain) == (True, False)
    assert ("default (" in aimed, "best play" in aimed, "4.25" in aimed) == (False, True, True)


def test_a_claim_holds_best_play_against_the_default_and_names_both(convert):
    html, _ = convert("```claim\nsays: So.\nrule: again\nmean: result\naim: high\nover: {aim: none}\n```")
    assert re.search("4.25, which is over 3.5.*best play.*default", html)


def test_a_live_number_takes_an_aim_or_names_its_default(convert):
    html, _ = convert("[[mean again aim=high throws=3]] and [[mean again]]")
    assert text_of(html) == "4.7 and 3.5 (by default, Well: “keep”)"


def test_a_chart_gives_worths_and_ties_and_says_when_a_cell_depends_on_more(convert):
    def chart(keys):
        return text_of(convert(f"```strategy\nrule: again\naim: high\n{keys}\n```")[0])

    assert "3 again 3 3.5 to 4.25 4 depends on more 4 3.5 to 4.25 5 keep" in chart(
        "with: {throws: 3}\nrows: score"
    )
    assert "4 again 4 4.25" in chart("with: {throws: 3}\nrows: score\nat: {left: 2}")
    assert "3 keep or again 3 3" in chart("with: {SIDES: 5}\nrows: score")
    assert "Score 1 2 4 keep ( 4 ) again ( 4.25 )" in chart(
        "with: {throws: 3}\nrows: {score: 4}\ncolumns: left"
    )


def rolled(rules, spec, dice, choices=()):
    reply = rules.ask(
        {"ask": "roller.roll", "spec": spec, "inputs": {}, "dice": dice, "choices": list(choices)}
    )
    return reply.get("error") or text_of(reply["html"])


def test_a_roller_calls_an_option_best_only_if_it_is(small_rules):
    assert "best" not in rolled(small_rules, {"rule": "again"}, "2")
    assert "keep 2 again 3.5 best" in rolled(small_rules, {"rule": "again", "aim": "high"}, "2")
    low = {"rule": "again", "chance": "result == 2", "aim": "low"}
    assert "keep 100% again 16.7% best" in rolled(small_rules, low, "2")
    assert "Worth 2 best 2 5 5" in rolled(small_rules, {"rule": "spoiled"}, "5 2")


def test_a_preference_is_only_suggested_and_the_parts_of_a_worth_are_named(small_rules):
    assert rolled(small_rules, {"rule": "timid"}, "").endswith("1 suggested 2")
    said = rolled(small_rules, {"rule": "greedy"}, "")
    assert "1 0% · 1 2 100% · 2 best" in said
    assert said.endswith("What counts is the chance of a pair, then the mean of coins.")


def test_past_the_limits_a_roller_rolls_and_calls_nothing_best(small_rules):
    said = rolled(small_rules, {"rule": "endless"}, "")
    assert said == "1 Choose stop double Best play is too much to work out here."


def test_typed_dice_wait_for_each_choice_and_a_slip_keeps_the_game(small_rules):
    bag, draw, stop = {"rule": "bag"}, [1], [0]
    assert rolled(small_rules, bag, "1 2 3", [draw]).startswith("Make your choice")
    assert rolled(small_rules, bag, "1 2 3", [draw, draw, stop]).startswith("6 ")
    assert re.match("Die 3 .* not '9'.* stop draw", rolled(small_rules, bag, "1 2 9", [draw, draw]))
    assert re.match("Too many dice.* stop draw", rolled(small_rules, bag, "1 2 3", [draw, stop]))
    assert rolled(small_rules, {"rule": "spoiled"}, "1 2 3").startswith("Too many dice")
