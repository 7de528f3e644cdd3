"""Constants that are changed from outside, differences, and tests with several parts."""

import json
import re
from fractions import Fraction
from html import unescape
from itertools import product

import pytest

from rollbook_site.cli import main
from rollbook_site.rules import Rules

FILES = {
    "tuning.py": """
from typing import NamedTuple
from rollbook import notation

class Blade(NamedTuple):
    edge: int

TARGET, BONUS = 4, 0
DOUBLE = 2 * TARGET
COSTS = {"push": 1}
SWORD = Blade(1)
HARM = notation("1d4")
AGAIN = 6
SHARP = False
SHARED = 1
PATCHED = 1
""",
    "beasts.csv": "name,hp,note\nWolf,3,grey\nBear,9,brown\n",
    "game.py": """
from dataclasses import dataclass
from typing import Annotated
from rollbook import Between, Ranked, data, rule
import tuning
from tuning import BONUS, COSTS, DOUBLE, HARM, SHARP, SWORD, TARGET

SHARED = 1
tuning.PATCHED = 2

@dataclass(frozen=True)
class Beast:
    name: str
    hp: int

BEASTS = data("beasts.csv", Beast)

class Winner(Ranked):
    FIRST = "first"
    SECOND = "second"

@dataclass(frozen=True)
class Side:
    roll: int

@dataclass(frozen=True)
class Clash:
    winner: Winner
    first: Side
    attack: int
    defence: int
    word: str

@rule
def clash(dice, skill: int = 0):
    a, b = dice.roll(1, 4).total(), dice.roll(1, 4).total()
    winner = Winner.FIRST if a + skill + BONUS > b else Winner.SECOND
    return Clash(winner, Side(a), a + skill, b, "hit and run" if a == 4 else "miss")

@rule
def check(dice, target: Annotated[int, Between(1, DOUBLE)] = TARGET, skill: int = 0):
    return dice.roll(1, 6).total() + skill >= target

@rule
def blow(dice):
    return HARM(dice) + COSTS["push"] + SWORD.edge + DOUBLE + SHARP

@rule
def runs(dice):
    from tuning import AGAIN
    prize = 1
    while dice.roll(1, 20).total() > 20 - AGAIN:
        prize *= 2
    return prize

@rule
def met(dice):
    return BEASTS[dice.roll(1, 6).total() >= TARGET]
""",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    (root / "rules").mkdir()
    (root / "mkdocs.yml").write_text("site_name: Test\nplugins: [rollbook]\n")
    for name, text in FILES.items():
        (root / "rules" / name).write_text(text)
    return root


@pytest.fixture(scope="module")
def ask(book):
    with Rules(book / "rules") as rules:
        yield lambda fence="odds", **spec: rules.ask({"ask": f"fence.{fence}", "spec": spec})


def values(reply):
    assert "error" not in reply, reply
    return [figure[2] for figure in reply["figures"]]


@pytest.mark.parametrize(
    ("name", "value", "gain"),
    [
        ("TARGET", "5", 2),
        ("tuning.TARGET", "4.5", 1),
        ("game.DOUBLE", "1", -7),
        ("COSTS.push", "3", 2),
        ("SWORD.edge", "0", -1),
        ("HARM", "2d6", 4.5),
        ("SHARP", "yes", 1),
    ],
)
def test_all_that_is_worked_out_from_a_constant_follows_it_and_the_book_is_left_alone(ask, name, value, gain):
    assert values(ask(rule="blow", rows={name: [value]}, mean="result")) == [12.5 + gain]
    assert values(ask(rule="blow", mean="result", **{"with": {name: value}})) == [12.5 + gain]
    assert values(ask(rule="blow", mean="result")) == [12.5]


def test_defaults_and_bounds_follow_and_an_input_keeps_its_name(ask):
    asked = {"rule": "check", "chance": "result == yes"}
    assert values(ask(**asked, rows={"set TARGET": "1..3"})) == pytest.approx([1, 5 / 6, 4 / 6])
    assert "at most 8" in ask(**asked, rows={"TARGET": ["9"]})["error"]
    assert values(ask(**asked, rows={"target": ["9"]}, columns={"set TARGET": ["5"]})) == [0]


def test_an_open_ended_roll_is_followed_further_under_the_same_constants(ask):
    means = [(1 - p) / (1 - 2 * p) for p in (Fraction(8, 20), Fraction(9, 20))]
    assert values(ask(rule="runs", rows={"AGAIN": "8..9"}, mean="result")) == pytest.approx(means)


def test_results_of_different_variants_share_their_columns_and_entries_keep_their_names(ask):
    html = ask(rule="clash", rows={"BONUS": "0..1"}, of="winner")["html"]
    assert re.findall(r'data-only="exactly">([^<]*)', html) == [
        *("first", "second", "37.5%", "62.5%", "62.5%", "37.5%")
    ]
    html = ask(rule="met", rows={"TARGET": "3..4"}, of="name")["html"]
    assert "Met, " not in html
    assert ">Met: odds of name<" in html


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("TARGT", "3", "Did you mean 'TARGET'"),
        ("TARGET", "many", "must be a whole number"),
        ("SHARED", "2", "Write game.SHARED or tuning.SHARED|Write tuning.SHARED or game.SHARED"),
        ("COSTS", "2", "such as COSTS.push"),
        ("BEASTS.Wolf.hp", "2", "is in a data file"),
        ("PATCHED", "5", "also set by a function or by another file"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(ask, name, value, said):
    assert re.search(said, ask(rule="blow", rows={name: [value]}, mean="result")["error"])


def test_a_table_shows_the_difference_from_a_baseline(ask):
    asked = {"rule": "check", "chance": "result == yes", "columns": {"skill": "-1..1"}}
    reply = ask(**asked, rows={"target": ["1", "4"]}, baseline={"skill": "0"})
    assert values(reply) == pytest.approx([-100 / 6, 0, 0, -100 / 6, 0, 100 / 6])
    assert [figure[1] for figure in reply["figures"]][3:] == ["−16.7", "0", "+16.7"]
    assert "--heat:-" not in reply["html"]
    assert values(ask(**asked, baseline="first")) == pytest.approx([0, 100 / 6, 200 / 6])
    assert values(ask(rule="blow", mean="result", baseline={"TARGET": "3"})) == [2]
    claim = {"rule": "check", "chance": "result == yes", "baseline": {"skill": "-1"}, "says": "A sixth."}
    assert "error" not in ask("claim", **claim, equals="16.7%")
    assert "is false" in ask("claim", **claim, over="17")["error"]


@pytest.mark.parametrize(
    ("test", "passes"),
    [
        ("attack > defence", lambda a, b: a > b),
        ("winner == first", lambda a, b: a > b),
        ("First.Roll >= 3", lambda a, b: a >= 3),
        ("defence != first.roll", lambda a, b: a != b),
        ("attack >= 2 and <= 3", lambda a, b: 2 <= a <= 3),
        ("attack == 1 or attack == 4 AND defence > 2", lambda a, b: a == 1 or (a == 4 and b > 2)),
        ("(attack == 1 or attack == 4) and (defence > 2)", lambda a, b: a in (1, 4) and b > 2),
        ("word == hit and run", lambda a, b: a == 4),
        ("word == hit and run and defence < 3", lambda a, b: a == 4 and b < 3),
        ("word == 'hit and run' or defence=1", lambda a, b: a == 4 or b == 1),
    ],
)
def test_a_test_joins_compares_and_reaches_in(ask, test, passes):
    count = sum(passes(*faces) for faces in product(range(1, 5), repeat=2))
    assert values(ask(rule="clash", chance=test)) == [count / 16]
    reply = ask(rule="clash", given=test, chance="attack > 0", rows={"skill": ["0"]})
    keys = json.loads(unescape(re.search('data-measure="([^"]*)', reply["html"])[1]))
    assert values(ask(rule="clash", chance=keys["given"])) == [count / 16]


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("attack == 1 or 2", "Write each test in full"),
        ("attack > defense", "There is no attack 'defense'"),
        ("(attack > 1 and defence > 1", "do not pair up"),
        ("first.rol > 1", "Did you mean 'roll'"),
        ("attack.__class__ == 1", "has no fields"),
        ("attack > 1 and winner == third", "There is no winner 'third'"),
    ],
)
def test_a_slip_in_a_test_is_refused(ask, test, said):
    assert said in ask(rule="clash", chance=test)["error"]


def test_entries_are_chosen_by_a_joined_test(ask):
    html = ask("entries", **{"from": "beasts", "where": "hp > 5 or name == Boar"})["html"]
    assert ("Bear" in html, "Wolf" in html) == (True, False)


@pytest.mark.parametrize(
    ("words", "means"),
    [
        (["blow", "--set", "TARGET=3..4"], [10.5, 12.5]),
        (["blow", "--set", "HARM=1d6,2d6"], [13.5, 17]),
        (["blow", "--versus", "--set", "TARGET=5"], [12.5, 14.5]),
        (["blow", "--set", "TARGET=3", "--versus", "blow --set TARGET=5"], [10.5, 14.5]),
        (["blow", "--versus", "d6", "--set", "TARGET=5"], [14.5, 3.5]),
        (["check", "skill=1", "--versus", "skill=2"], [4 / 6, 5 / 6]),
        (["check", "skill=1", "--versus", "check", "skill=2", "--versus", "d6>=6"], [4 / 6, 5 / 6, 1 / 6]),
        (["check", "target=6", "--set", "TARGET=1..2"], None),
    ],
)
def test_the_command_sets_constants_and_gives_each_side_its_own(book, monkeypatch, capsys, words, means):
    monkeypatch.chdir(book)
    status, printed = main(["odds", *words, "--mean", "--json"]), capsys.readouterr()
    if means is None:
        assert (status, "at most 2" in printed.err) == (1, True)
    else:
        assert [entry["mean"] for entry in json.loads(printed.out)] == pytest.approx(means)


@pytest.mark.parametrize("words", ["odds d6 --mean a --mean b", "roll d6 --seed 1 --seed 2"])
def test_an_option_that_is_given_twice_is_refused(rollbook, words):
    done = rollbook(*words.split())
    assert (done.returncode, "is given twice" in done.stderr) == (2, True)
