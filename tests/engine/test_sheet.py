"""A designer's own sheet, through the requests that its widget sends."""

import json
import re
from dataclasses import dataclass, replace
from typing import Annotated

import pytest

from rollbook import Among, Move, RollbookError, Sheet, rule


@dataclass(frozen=True)
class Skill:
    rating: int = 2
    name: str = "Sneak"


@dataclass(frozen=True)
class Thief:
    gear: tuple[str, ...] = ("Short sword", "Rope, 50 ft")
    skills: tuple[Skill, ...] = (Skill(),)
    alias: str | None = None
    wanted: bool | None = None


@dataclass(frozen=True)
class Town:
    purse: int = 5


@rule
def drop(dice, thief: Thief, item: Annotated[str, Among("gear")]):
    return replace(thief, gear=tuple(each for each in thief.gear if each != item))


@rule
def practise(dice, thief: Thief, skill: Annotated[str, Among("skills")]):
    return thief


@pytest.fixture
def ask(answer_for):
    sheet = Sheet("thief", Thief, [Move(drop, tap=True), Move(practise, tap=True)], settings=Town)
    return lambda name, **request: answer_for(
        sheet, {"ask": f"sheet.{name}", "spec": {"sheet": "thief"}, **request}
    )


@pytest.fixture
def made(ask):
    untouched = {"gear.": "", "gear.0": "Short sword", "gear.1": "Rope, 50 ft", "alias": "", "wanted": ""}
    return ask("play", move="", inputs=untouched, seed=1)


def test_an_untouched_form_makes_the_default_character(made):
    assert made["file"]["character"] == {
        "gear": ["Short sword", "Rope, 50 ft"],
        "skills": [{"rating": 2, "name": "Sneak"}],
        "alias": None,
        "wanted": None,
    }


def test_each_item_is_a_button_under_its_name(ask, made):
    card = ask("view", save=json.dumps(made["file"]))["card"]
    assert re.findall(r'data-action="tap" value="([^"]*)"', card) == [
        "Short sword",
        "Rope, 50 ft",
        "Sneak",
    ]


def test_a_list_of_words_is_edited_an_item_at_a_time(ask, made):
    save = json.dumps(made["file"])
    assert 'name="gear.1" value="Rope, 50 ft"' in ask("edit", save=save)["card"]
    typed = {"gear.": "", "gear.1": "Rope, 50 ft", "gear.2": "Oil, 1 pint", "gear.3": " "}
    done = ask("play", save=save, base=made["file"]["character"], inputs=typed)
    assert done["file"]["character"]["gear"] == ["Rope, 50 ft", "Oil, 1 pint"]


def test_a_bad_setting_is_not_blamed_on_the_character(ask, made):
    assert ask("view", save=json.dumps(made["file"]), settings={"purse": ""})["path"] == ("settings",)


@rule
def misspelt(dice, thief: Thief, item: Annotated[str, Among("geer")]):
    return thief


@rule
def untyped(dice, thief):
    return thief


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"moves": [misspelt]}, "Did you mean 'gear'?"),
        ({"moves": [untyped]}, "give thief a type, such as Thief"),
        ({"status": lambda thief: {"Loot": thief.loot}}, "no attribute 'loot'"),
        ({"status": lambda thief: "Fine"}, "must give a dict"),
    ],
)
def test_a_sheet_that_would_fail_its_first_reader_fails_the_build(answer_for, options, says):
    sheet = Sheet("thief", Thief, **options)
    assert says in answer_for(sheet, {"ask": "fence.sheet", "spec": {"sheet": "thief"}})["error"]


def test_two_moves_from_one_rule_are_refused():
    with pytest.raises(RollbookError, match="two moves from the rule drop"):
        Sheet("thief", Thief, [Move(drop, "Lose"), Move(drop, "Sell")])
