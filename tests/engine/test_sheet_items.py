"""A sheet's lists: entries from a file, namesakes, slots, and values with a maximum."""

import json
import re
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import pytest

from rollbook import Among, Between, Move, Sheet, Shown, data, rule
from rollbook.book.html.prose import markdown
from rollbook.book.widgets.saves import write_file


@dataclass(frozen=True)
class Foe:
    name: str = "Rat"
    hp: Annotated[int, Between(0), Shown.out_of("most")] = 2
    most: int = 2


@dataclass(frozen=True)
class Plan:
    name: str = "Raise bribes"
    marks: Annotated[int, Between(0), Shown.AS_BOXES, Shown.out_of("needs")] = 0
    needs: int = 3


@dataclass(frozen=True)
class Gang:
    name: str = "Toads"
    plans: tuple[Plan, ...] = (Plan(),)


@dataclass(frozen=True)
class Load:
    name: str = ""
    size: int = 1


@dataclass(frozen=True)
class Fight:
    name: str = "Cellar"
    foes: tuple[Foe, ...] = (Foe(),) * 3
    gangs: tuple[Gang, ...] = (Gang(),)
    paws: Annotated[tuple[Load, ...], Shown.in_slots(["Main", "Off"], size="size")] = (Load("Torch"),)
    pack: Annotated[tuple[Load, ...], Shown.in_slots("room", size="size")] = (Load("Bow", 2),)
    room: Annotated[int, Shown.WHEN_EDITING] = 3
    moods: frozenset[Literal["Wet", "Cold"]] = frozenset()

    @property
    def carried(self):
        return self.paws + self.pack


@rule
def hit(dice, fight: Fight, foe: Annotated[Foe, Among("foes", when=lambda foe: foe.hp)]):
    return replace(fight, foes=tuple(replace(f, hp=f.hp - 1) if f is foe else f for f in fight.foes))


@rule
def taunt(dice, fight: Fight, foe: Annotated[str, Among("foes")]):
    dice.note(f"<{foe}>")
    return fight


@rule
def wave(dice, fight: Fight, load: Annotated[Load, Among("carried")]):
    return fight


FIGHT = Sheet(
    "own", Fight, [Move(each, tap=True) for each in (hit, taunt, wave)], words={"character": "fight"}
)


@pytest.fixture
def ask(answer_for):
    def ask(name, save, sheet=FIGHT, **request):
        file = save if save is None or isinstance(save, dict) else write_file(sheet, save)
        save = file and json.dumps(file)
        return answer_for(
            sheet, {"ask": f"sheet.{name}", "spec": {"sheet": "own"}, "save": save, "seed": 1, **request}
        )

    return ask


def taps(card, move):
    return re.findall(rf'data-action="tap" value="([^"]*)" data-move="{move}"', card)


def test_a_tap_on_the_third_rat_hurts_the_third(ask):
    third = taps(ask("view", Fight())["card"], "hit")[2]
    reply = ask("play", Fight(), move="hit", inputs={"foe": third})
    assert [foe["hp"] for foe in reply["file"]["character"]["foes"]] == [2, 2, 1]
    assert ask("play", Fight(), move="taunt", inputs={"foe": third})["text"] == "<Rat>"


def test_a_number_does_not_take_another_items_name():
    items = Among("foes").items(Fight(foes=(Foe(), Foe(hp=1), Foe("Rat (2)"))))
    assert {key: foe.name for key, foe in items.items()} == {
        "Rat": "Rat",
        "Rat (3)": "Rat",
        "Rat (2)": "Rat (2)",
    }


def test_whether_an_item_can_be_tapped_depends_on_it(ask):
    fight = Fight(foes=(Foe(hp=0), Foe()))
    card = ask("view", fight)["card"]
    assert (taps(card, "hit"), taps(card, "taunt")) == (["Rat (2)"], ["Rat", "Rat (2)"])
    assert taps(card, "wave") == ["Torch", "Bow"]
    assert "not one of the choices" in ask("play", fight, move="hit", inputs={"foe": "Rat"})["error"]


def test_a_track_in_a_list_in_a_list_is_as_long_as_its_neighbour_says(ask):
    def boxes(needs):
        card = ask("view", Fight(gangs=(Gang(plans=(Plan(needs=needs),)),)))["card"]
        return re.findall(r'data-path="gangs.0.plans.0.marks"[^>]* data-to="(\d+)"', card)

    assert (boxes(3), len(boxes(8)), boxes(10**6)) == (["1", "2", "3"], 8, [])


def test_a_value_stops_at_its_maximum_and_may_come_down_to_it(ask):
    assert (
        "Rat, Hp cannot be more than 2" in ask("play", Fight(), tap={"path": "foes.1.hp", "by": "1"})["error"]
    )
    assert (
        ask("play", Fight(foes=(Foe(hp=5),)), tap={"path": "foes.0.hp", "by": "-1"})["text"]
        == "Rat, Hp: 5 → 4"
    )


def test_a_condition_is_ticked(ask):
    [to, _] = re.findall(r'data-path="moods"[^>]* data-to="([^"]*)"', ask("view", Fight())["card"])
    ticked = ask("play", Fight(), tap={"path": "moods", "to": to})["file"]
    assert ticked["character"]["moods"] == ["Wet"]
    assert ask("play", ticked, tap={"path": "moods", "to": ""})["file"]["character"]["moods"] == []


@pytest.mark.parametrize(
    ("change", "after"),
    [
        ({"tap": {"path": "paws.0", "do": "move", "to": "pack"}}, [[], ["Bow", "Torch"]]),
        ({"tap": {"path": "pack.0", "do": "remove"}}, [["Torch"], []]),
        ({"move": "+paws", "inputs": {"added.name": "Pin", "added.size": "1"}}, [["Torch", "Pin"], ["Bow"]]),
        ({"tap": {"path": "pack.0", "do": "move", "to": "paws"}}, "There is not enough room in Paws."),
        (
            {"move": "+pack", "inputs": {"added.name": "Log", "added.size": "2"}},
            "There is not enough room in Pack.",
        ),
        ({"move": "+pack", "inputs": {"added.name": " "}}, "Name cannot be left blank."),
        ({"tap": {"path": "paws.0", "do": "move", "to": "foes"}}, "That is no longer on the sheet."),
        ({"tap": {"path": "paws.1", "do": "remove"}}, "That is no longer on the sheet."),
    ],
)
def test_items_are_added_moved_and_removed_where_there_is_room(ask, change, after):
    reply = ask("play", Fight(), **change)
    names = reply.get("error") or [
        [i["name"] for i in reply["file"]["character"][n]] for n in ("paws", "pack")
    ]
    assert names == after


def test_a_list_that_a_move_has_overfilled_shows_it_and_takes_no_more(ask):
    fight = Fight(paws=(Load("A"), Load("B"), Load("C"), Load("D")))
    assert ask("view", fight)["card"].count("data-over") == 2
    assert "error" in ask("play", fight, move="+paws", inputs={"added.name": "E"})
    assert ask("play", fight, tap={"path": "paws.0", "do": "remove"})["done"]


def test_a_sheet_has_its_own_words(ask):
    assert re.findall("A new \\w+|Make the \\w+", ask("view", None)["card"]) == [
        "A new fight",
        "Make the fight",
    ]


@pytest.fixture
def edition(tmp_path):
    """The book, with this spreadsheet."""

    def edition(rows):
        @dataclass(frozen=True)
        class Talent:
            name: str
            bonus: int
            uses: int = 0

        (tmp_path / "talents.csv").write_text(f"Name,Bonus\n{rows}")
        talents = data(tmp_path / "talents.csv", Talent)

        @dataclass(frozen=True)
        class Hero:
            name: str = "Ash"
            talents: tuple[Talent, ...] = ()
            best: Talent | None = None

        @rule
        def use(dice, hero: Hero, talent: Annotated[Talent, Among("talents")]):
            dice.note(f"+{talent.bonus}")
            return hero

        return Sheet("own", Hero, [use]), Hero(talents=talents)

    return edition


def test_the_file_wins_and_the_sheet_says_so_but_what_the_player_changed_stays(ask, edition):
    sheet, hero = edition("Keen,1\nStout,2")
    save = ask("play", hero, sheet, tap={"path": "talents.0.uses", "by": "1"})["file"]
    sheet, _ = edition("Keen,5\nStout,2")
    assert "Keen has changed in the book. Bonus: 1 → 5" in ask("view", save, sheet)["card"]
    reply = ask("play", save, sheet, move="use", inputs={"talent": "Keen"})
    assert reply["text"] == "+5"
    assert reply["file"]["character"]["talents"][0] == {"name": "Keen", "bonus": 5, "uses": 1}
    assert "has changed" not in ask("view", reply["file"], sheet)["card"]


def test_an_entry_that_has_left_is_kept_and_marked_until_it_is_back(ask, edition):
    save = write_file(*edition("Keen,1\nStout,2"))
    sheet, _ = edition("Stout,2")
    reply = ask("play", save, sheet, move="use", inputs={"talent": "Keen"})
    assert reply["text"] == "+1"
    assert ask("view", reply["file"], sheet)["card"].count("Not in the book") == 1
    sheet, _ = edition("Keen,3")
    assert ask("play", reply["file"], sheet, move="use", inputs={"talent": "Keen"})["text"] == "+3"


def test_what_the_player_changed_outlasts_an_entry_leaving_and_coming_back(ask, edition):
    sheet, hero = edition("Keen,1\nStout,2")
    save = ask("play", hero, sheet, tap={"path": "talents.0.uses", "by": "1"})["file"]
    sheet, _ = edition("Wise,4")
    save = ask("play", save, sheet, tap={"path": "talents.1.uses", "by": "2"})["file"]
    sheet, _ = edition("Keen,3\nStout,5")
    assert ask("view", save, sheet)["file"]["character"]["talents"] == [
        {"name": "Keen", "bonus": 3, "uses": 1},
        {"name": "Stout", "bonus": 5, "uses": 2},
    ]


def test_a_field_that_an_entry_has_lost_is_dropped_only_if_it_was_the_books(ask, edition):
    sheet, hero = edition("Keen,1")
    save = write_file(sheet, hero)
    save["character"]["talents"][0]["charges"] = 2
    assert ask("view", save, sheet)["file"]["character"] == write_file(sheet, hero)["character"]
    save["entries"]["talents.0"] = ["charges"]
    assert re.search("does not fit the sheet.*charges", ask("view", save, sheet)["error"])


def test_a_save_with_no_references_opens_whole_and_shows_where_the_book_differs(ask, edition):
    save = write_file(*edition("Keen,1\nStout,2\nWise,4"))
    del save["entries"]
    sheet, _ = edition("Keen,5\nStout,2")
    view = ask("view", save, sheet)
    assert view["file"]["character"] == save["character"]
    assert re.findall('rb-stray">(.*?)<', view["card"]) == ["In the book: Bonus 5", "Not in the book"]
    reset = ask("play", save, sheet, tap={"path": "talents.0", "do": "reset"})["file"]
    assert reset["character"]["talents"][0]["bonus"] == 5


@pytest.mark.parametrize(
    "entries", [[], {"talents.9": []}, {"name": [], "talents.0": 3}, {"talents.0": [[]]}]
)
def test_damaged_references_lose_nothing(ask, edition, entries):
    sheet, hero = edition("Keen,1")
    save = write_file(sheet, hero)
    assert ask("view", save | {"entries": entries}, sheet)["file"]["character"] == save["character"]


def test_entries_are_picked_from_menus_in_the_editor_and_on_the_sheet(ask, edition):
    sheet, hero = edition("Keen,1\nStout,2")
    base = write_file(sheet, hero)["character"]
    menus = re.findall(r'<select name="([^"]*)"', ask("edit", hero, sheet)["card"])
    assert menus == ["talents.0", "talents.1", "talents.#", "best"]
    typed = {
        "talents.": "",
        "talents.0": "Stout",
        "talents.0.bonus": "1",
        "talents.2": "Keen",
        "best": "Keen",
    }
    edited = ask("play", hero, sheet, base=base, inputs=typed | {"talents.2.name": "", "talents.2.bonus": ""})
    assert edited["file"]["character"] == base | {
        "talents": base["talents"][::-1],
        "best": base["talents"][0],
    }

    def added(**typed):
        reply = ask(
            "play",
            hero,
            sheet,
            move="+talents",
            inputs={"added": "", "added.name": "", "added.bonus": ""} | typed,
        )
        return reply.get("faults") or reply["file"]["character"]["talents"][2]

    assert added(added="Stout") == base["talents"][1]
    assert added(**{"added.name": "Odd", "added.bonus": "7"}) == {"name": "Odd", "bonus": 7, "uses": 0}
    assert list(added()) == ["added"]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (
            "**a** *b* _c_ `*d*` e_f_g 2 * 3 * 4",
            "<p><strong>a</strong> <em>b</em> <em>c</em> <code>*d*</code> e_f_g 2 * 3 * 4</p>",
        ),
        ("a\nb\n\n- c\n* d\n3. e", '<p>a<br>b</p><ul><li>c</li><li>d</li></ul><ol start="3"><li>e</li></ol>'),
        ("<b>x</b> [y](javascript:z)", "<p>&lt;b&gt;x&lt;/b&gt; [y](javascript:z)</p>"),
        (
            '[y](https://a.example/")',
            '<p><a href="https://a.example/&quot;" rel="noopener noreferrer">y</a></p>',
        ),
    ],
)
def test_markdown_in_a_field(text, html):
    assert markdown(text) == f'<div class="rb-prose">{html}</div>'
