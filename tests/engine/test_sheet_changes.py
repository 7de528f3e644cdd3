"""What a player changes by hand on an author's sheet: taps, edits and renames."""

import json
import re
from dataclasses import dataclass, make_dataclass, replace
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import pytest

from rollbook import Among, Between, Gauge, Move, Refused, Sheet, Shown, data, rule
from rollbook.book.widgets.saves import write_file
from rollbook.games import starcluster, trek

STORED = json.loads((Path(__file__).parents[1] / "stored_by_c519b94.json").read_text("utf-8"))


@dataclass(frozen=True)
class Skill:
    name: str = "New skill"
    rank: Annotated[int, Between(0, 5)] = 1
    tags: tuple[str, ...] = ()


class Tool(NamedTuple):
    nom: str
    skill: str = ""
    worn: bool = False


@dataclass(frozen=True)
class Pet:
    name: str = ""
    bond: Annotated[int, Between(-2, 2), Shown.AS_BOXES] = 0


@dataclass(frozen=True)
class Hero:
    name: str = "Ash"
    clock: Annotated[int, Between(0, 10), Shown.as_boxes(ticks=4)] = 0
    level: Annotated[int, Between(1, 3), Shown.AS_BOXES] = 1
    gold: Annotated[int, Between(0)] = 5
    might: Annotated[int, Shown.FIXED] = 2
    purse: Fraction = Fraction(1, 3)
    calling: Literal["Climb", "Swim"] = "Climb"
    pride: str = "climb"
    notes: str = "Climb"
    skills: tuple[Skill, ...] = (Skill("Climb", 2, ("high",)), Skill("Swim"), Skill("Blade"))
    tools: tuple[Tool, ...] = (Tool("Blade", "Blade"), Tool("Rope", "Climb"))
    gear: tuple[str, ...] = ("Lamp", "Swim")
    pet: Pet | None = Pet()
    marks: Annotated[tuple[str, ...], Among("skills"), Shown.NEVER] = ("Climb", "Blade", "Blade")

    def __post_init__(self):
        if len({skill.name for skill in self.skills}) < len(self.skills):
            raise ValueError("Two skills have one name.")


def check(hero: Hero):
    return {
        f"skills.{n}.rank": "No rank is above gold." for n, s in enumerate(hero.skills) if s.rank > hero.gold
    }


@rule
def use(dice, hero: Hero, tool: Annotated[str, Among("tools")], cost: Annotated[int, Between(0, 9)] = 1):
    if cost > hero.gold:
        raise Refused("Cost is more than you have.")
    return replace(hero, gold=hero.gold - cost)


class Form(HTMLParser):
    """What a browser would send for the editor as it is drawn."""

    def __init__(self, html):
        super().__init__()
        self.values, self._depth, self._open = {}, 0, None
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        given = dict(pairs)
        self._depth += tag == "template"
        if self._depth:
            return
        if tag == "input" and "name" in given:
            ticked = "yes" if "checked" in given else "no"
            self.values[given["name"]] = ticked if given["type"] == "checkbox" else given.get("value", "")
        elif tag in ("select", "textarea"):
            self._open = tag, given["name"]
        elif tag == "option" and ("selected" in given or self._open[1] not in self.values):
            self.values[self._open[1]] = given["value"]

    def handle_data(self, text):
        if self._open and self._open[0] == "textarea":
            self.values[self._open[1]] = text.removeprefix("\n")

    def handle_endtag(self, tag):
        self._depth -= tag == "template"
        self._open = None if tag in ("select", "textarea") else self._open


@pytest.fixture
def ask(answer_for):
    def ask(name, character, sheet=Sheet("hero", Hero, [Move(use, tap=True)], check=check), **request):
        save = character and json.dumps(write_file(sheet, character))
        return answer_for(sheet, {"ask": f"sheet.{name}", "spec": {"sheet": "hero"}, "save": save, **request})

    return ask


@pytest.fixture
def edit(ask):
    def edit(typed, removed=None, base=Hero(), now=None, **request):
        drawn = Form(ask("edit", base, **request)["card"]).values
        inputs = {
            k: v for k, v in drawn.items() if not (removed and f"{k}.".startswith(f"{removed}."))
        } | typed
        opened_on = ask("view", base, **request)["file"]["character"]
        return ask("play", now or base, base=opened_on, inputs=inputs, **request)

    return edit


def changes(reply, base=Hero()):
    before = write_file(Sheet("hero", type(base)), base)["character"]
    return {name: value for name, value in reply["file"]["character"].items() if value != before[name]}


def test_an_untouched_editor_changes_nothing(edit):
    odd = Hero(" ", pride="Two\nlines", notes="\nA gap first", gear=("a, b", ""), pet=None)
    assert changes(edit({})) == changes(edit({}, base=odd), odd) == {}


@pytest.mark.parametrize(
    ("value", "path", "taps"),
    [
        (Hero(), "clock", [1, 5, 9]),
        (Hero(clock=6), "clock", [4, 7, 9]),
        (Hero(clock=8), "clock", [4, 4, 9]),
        (Hero(clock=10), "clock", [4, 8, 8]),
        (Hero(), "level", [1, 2, 3]),
        (Hero(level=3), "level", [1, 2, 2]),
        (Hero(), "pet.bond", [-2, -1, 0, 1, 2]),
    ],
)
def test_where_a_tap_on_each_box_takes_a_track(ask, value, path, taps):
    found = re.findall(rf'data-path="{path}"[^>]* data-to="(-?\d+)"', ask("view", value)["card"])
    assert list(map(int, found)) == taps


def test_of_many_numbers_those_that_moves_change_stay_in_view(ask):
    Flat = make_dataclass(
        "Flat", [(name, int, 9) for name in ("might", "wits", "grace", "hp", "luck")], frozen=True
    )

    @rule
    def hurt(dice, flat: Flat):
        return replace(flat, hp=flat.hp - dice.roll(1, flat.might).total())

    card = ask("view", Flat(), sheet=Sheet("hero", Flat, [hurt]))["card"]
    assert re.findall("<dt>(.*?)</dt>", card.partition('data-key="columns"')[0]) == ["Hp"]


def test_a_tap_changes_one_value_and_says_which(ask):
    reply = ask("play", Hero(), tap={"path": "tools.1.worn", "to": "yes"})
    assert reply["text"] == "Rope, Worn: no → yes"
    assert [tool["worn"] for tool in changes(reply)["tools"]] == [False, True]


@pytest.mark.parametrize(
    ("hero", "tap", "says"),
    [
        (Hero(skills=(), gold=0), {"path": "gold", "by": "-1"}, "Gold must be at least 0"),
        (Hero(gold=2), {"path": "gold", "by": "-1"}, "No rank is above gold."),
        (Hero(), {"path": "might", "by": "1"}, "no longer on the sheet"),
        (Hero(), {"path": "skills.7.rank", "by": "1"}, "no longer on the sheet"),
    ],
)
def test_a_tap_is_held_to_the_sheets_rules(ask, hero, tap, says):
    assert says in ask("play", hero, tap=tap)["plain"]


def test_a_move_says_what_it_changed_and_its_refusal_goes_by_its_input(ask):
    assert (
        "Gold: 5 → 3" in ask("play", Hero(), move="use", inputs={"tool": "Rope", "cost": "2"}, seed=1)["html"]
    )
    for cost, says in [("6", "Cost is more than you have."), ("", "Cost cannot be left blank.")]:
        reply = ask("play", Hero(), move="use", inputs={"tool": "Rope", "cost": cost}, seed=1)
        assert reply["faults"] == {"cost": says}


def test_what_names_a_renamed_item_follows_it_and_nothing_else_does(edit):
    changed = changes(edit({"skills.0.name": "Scale"}))
    assert (changed.pop("pride"), changed.pop("marks")) == ("Scale", ["Scale", "Blade", "Blade"])
    assert [tool["skill"] for tool in changed.pop("tools")] == ["Blade", "Scale"]
    assert list(changed) == ["skills"]


def test_a_name_in_two_lists_is_followed_only_where_it_is_meant(edit):
    changed = changes(edit({"skills.2.name": "Sword"}))
    assert (changed["tools"][0], changed["marks"][1:]) == (
        {"nom": "Blade", "skill": "Sword", "worn": False},
        ["Sword", "Sword"],
    )
    assert changes(edit({"tools.0.nom": "Dirk"})).keys() == {"tools"}
    assert changes(edit({"tools.0.nom": "Dirk"}))["tools"][0]["skill"] == "Blade"
    assert changes(edit({"gear.1": "Oar"})) == {"gear": ["Lamp", "Oar"]}


def test_a_rename_reaches_a_secret_a_standing_roll_a_waiting_roll_and_practice_marks(answer_for):
    def renamed(game, path, name):
        save, sheet = STORED["exports"][game], {"trek": trek, "starcluster": starcluster}[game].SHEET
        character = json.loads(save)["character"]
        spec = {"spec": {"sheet": game}, "save": save}
        typed = Form(answer_for(sheet, {"ask": "sheet.edit", **spec})["card"]).values | {path: name}
        return answer_for(sheet, {"ask": "sheet.play", **spec, "base": character, "inputs": typed})["file"][
            "character"
        ]

    zoe = renamed("trek", "skills.0.name", "Flying")
    assert (zoe["secrets"][0]["skill"], zoe["pending"]["skill"]) == ("Flying", "Flying")
    assert renamed("trek", "skills.6.name", "Physics")["standing"][0]["skill"] == "Physics"
    assert renamed("starcluster", "character.skills.6.name", "Drive")["beside"]["marks"] == [
        "Overdo",
        "Drive",
    ]
    assert (
        renamed("starcluster", "character.skills.2.name", "Guns")["character"]["weapons"][0]["skill"]
        == "Guns"
    )


def test_names_can_be_swapped_and_a_removed_row_shifts_nothing(edit):
    changed = changes(edit({"skills.0.name": "Blade", "skills.2.name": "Climb"}, removed="skills.1"))
    assert [(skill["name"], skill["rank"]) for skill in changed["skills"]] == [("Blade", 2), ("Climb", 1)]
    assert changed["marks"] == ["Blade", "Climb", "Climb"]


def test_an_edit_is_laid_over_what_another_tab_has_done(edit):
    now = Hero(gold=9, level=2, skills=(Skill("Dig"), Skill("Climb", 3, ("high",))), pet=None)
    typed = {
        "gold": "7",
        "skills.0.tags.1": "wet",
        "skills.1.rank": "4",
        "skills.3": "",
        "skills.3.name": "Sing",
    }
    reply = edit(typed, now=now)
    assert changes(reply, now) == {
        "gold": 7,
        "skills": [
            {"name": "Dig", "rank": 1, "tags": []},
            {"name": "Climb", "rank": 3, "tags": ["high", "wet"]},
            {"name": "Swim", "rank": 4, "tags": []},
            {"name": "Sing", "rank": 1, "tags": []},
        ],
    }
    assert "Another tab also changed Gold." in reply["text"]


@pytest.mark.parametrize(
    ("typed", "faults"),
    [
        ({"name": " "}, {"name": "Name cannot be left blank."}),
        ({"skills.2.name": ""}, {"skills.2.name": "Name cannot be left blank."}),
        ({"tools.2": "", "tools.2.nom": ""}, {"tools.2.nom": "Nom cannot be left blank."}),
        (
            {"skills.2.rank": "6", "gold": ""},
            {"gold": "Gold cannot be left blank.", "skills.2.rank": "Rank must be at most 5, not 6."},
        ),
        ({"skills.2.rank": "5", "gold": "4"}, {"skills.2.rank": "No rank is above gold."}),
        ({"gold": "1"}, {"gold": "No rank is above gold."}),
        ({"gold": "6", "skills.2.name": "Climb"}, {"skills.2.name": "Two skills have one name."}),
    ],
)
def test_a_fault_is_put_by_the_control_that_caused_it(edit, typed, faults):
    assert edit(typed, removed="skills.1")["faults"] == faults


def test_a_problem_that_was_there_already_blocks_no_edit(edit):
    poor = Hero(gold=1)
    assert changes(edit({"name": "Bo"}, base=poor), poor) == {"name": "Bo"}


def test_a_status_that_refuses_still_rejects_an_edit(ask, edit):
    def status(hero):
        if hero.gold > 9:
            raise Refused("Too rich.")
        return {"Purse": Gauge("some", 0.5)}

    sheet = Sheet("hero", Hero, status=status)
    assert edit({"name": "Bo", "gold": "10"}, sheet=sheet)["faults"] == {"gold": "Too rich."}
    assert "Too rich." in ask("view", Hero(gold=10), sheet=sheet)["card"]


def test_a_finished_character_can_only_be_edited(ask, edit):
    sheet, done = Sheet("hero", Hero, [use], finished=lambda hero: hero.level == 3), Hero(level=3)
    for change in ({"move": "use", "inputs": {"tool": "Rope"}}, {"tap": {"path": "gold", "by": "1"}}):
        assert "out of play" in ask("play", done, sheet=sheet, **change)["error"]
    edited = json.dumps(edit({"level": "2"}, base=done, sheet=sheet)["file"])
    assert 'data-move="use"' in ask("view", None, sheet=sheet, save=edited)["card"]


def test_an_entry_from_a_spreadsheet_is_a_menu_and_is_kept_though_a_move_has_changed_it(edit, tmp_path):
    @dataclass(frozen=True)
    class Weapon:
        name: str
        harm: int

    (tmp_path / "arms.csv").write_text("Name,Harm\nAxe,3\nBow,2\n")
    axe, bow = data(tmp_path / "arms.csv", Weapon)

    @dataclass(frozen=True)
    class Archer:
        name: str = "Ash"
        weapon: Weapon = bow

    sheet, blunt = Sheet("hero", Archer), Archer(weapon=replace(axe, harm=1))
    assert changes(edit({"weapon": "Axe"}, base=Archer(), sheet=sheet), Archer()) == {
        "weapon": {"name": "Axe", "harm": 3}
    }
    assert changes(edit({"name": "Bo"}, base=blunt, sheet=sheet), blunt) == {"name": "Bo"}
