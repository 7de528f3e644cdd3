"""Tables as rules: rolling through cells, by name, from Python and from the command line."""

import json
import re
import subprocess
import sys
from fractions import Fraction

import pytest
from markdown import Markdown

from rollbook_site import project
from rollbook_site.book import Book
from rollbook_site.contents import contents, sources
from rollbook_site.fences import Page, RollbookExtension
from rollbook_site.rules import Rules

WILDS = """---
title: Wilds
---

## Lairs

| d4 | Lair |
|---|---|
| 1-3 | **[[roll 2d2]] wolves** at the [[roll places]] |
| 4 | A [bear](bears.md#cubs) & [[roll luck]] |

## Loot

| d4 | Find |
|---|---|
| 1-2 | gold |
| 3 | gem |
| 4 | [[roll twice]] |

## Names

Roll once for each column.

| d2 | Start | End |
|---|---|---|
| 1 | Alder | ford |
| 2 | Crow | wick |

## Weather

| d2 | Sky |
|---|---|
| 1 | rain |
| 2 | sun |

## Luck

| d6 + Wits | Luck |
|---|---|
| 3 or less | bad |
| 4+ | good |

## Spell

| Level | Spell |
|---|---|
| 1 | Light |

## Duel

| d2 | Who |
|---|---|
| 1 | me |
| 2 | you |
"""
TOWN = """# Places

```random-table
d3 | Place
1-2 | mill
3 | ford
```

# Weather

| d2 | Sky |
|---|---|
| 1-2 | smoke |

# 1d2 Rumours

| # | Task |
|---|---|
| 1-2 | none |

# Hoard

```random-table
[[roll loot times=d2 repeats=no]]
```
"""
LOOPS = """# Ping

| d2 | A |
|---|---|
| 1 | end |
| 2 | [[roll pong]] |

# Pong

| d2 | A |
|---|---|
| 1-2 | [[roll pong]] |

# Hydra

| d4 | A |
|---|---|
| 1 | head |
| 2-4 | [[roll hydra times=2]] |
"""
RULES = """
from rollbook import rule, table

PLACE = table("places")

@rule
def luck(dice):
    return "seven"

@rule
def scout(dice):
    return PLACE(dice) == "mill" and table("luck")(dice, modifier=1) == "good"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("tables")
    files = {"docs/wilds.md": WILDS, "docs/north/town.md": TOWN, "docs/loops.md": LOOPS}
    files |= {"docs/.trash/town.md": TOWN, "docs/drafts/town.md": TOWN}
    for name, text in (
        files | {"rules/moves.py": RULES, "mkdocs.yml": "site_name: Wilds\ndraft_docs: drafts/"}
    ).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


@pytest.fixture(scope="module")
def ask(folder):
    with Rules.of(project.find(folder)) as rules:
        yield rules.ask


def odds(ask, rule, **inputs):
    reply = ask({"ask": "odds", "rule": rule, "inputs": inputs, "form": "json"})
    return reply.get("error") or {entry["value"]: Fraction(entry["probability"]) for entry in reply["data"]}


def shares(**weights):
    return {
        text.replace("_", " & "): Fraction(weight, sum(weights.values())) for text, weight in weights.items()
    }


def test_a_cell_rolls_through_dice_other_pages_and_rules_with_exact_odds(ask):
    wolves = {
        f"{count} wolves at the {place}": Fraction(3, 4) * Fraction(ways, 4) * Fraction(faces, 3)
        for count, ways in ((2, 1), (3, 2), (4, 1))
        for place, faces in (("mill", 2), ("ford", 1))
    }
    assert odds(ask, "Lairs") == wolves | {"A bear & seven": Fraction(1, 4)}


def test_marks_are_rolled_from_left_to_right(ask):
    reply = ask({"ask": "roll", "rule": "lairs", "inputs": {}, "dice": "1 2 2 3"})
    assert reply["text"] == "4 wolves at the ford"


def test_roll_twice_passes_over_its_own_row(ask):
    assert odds(ask, "loot") == shares(gold=18, gem=9, gold_gold=4, gold_gem=2, gem_gold=2, gem_gem=1)


def test_a_draw_without_repeats(ask):
    assert odds(ask, "places", times="2", repeats="no") == shares(mill_ford=2, ford_mill=1)
    assert "too few rows" in odds(ask, "places", times="3", repeats="no")
    assert ask({"ask": "roll", "rule": "hoard", "inputs": {}, "dice": "1 2 1 2 3"})["text"] == "gold & gem"


def test_columns_are_rolled_separately_together_or_one_alone(ask):
    assert set(odds(ask, "names")) == {"Alder; ford", "Alder; wick", "Crow; ford", "Crow; wick"}
    assert set(odds(ask, "names", columns="together")) == {"Alder; ford", "Crow; wick"}
    assert odds(ask, "names", columns="end") == shares(ford=1, wick=1)


def test_a_python_rule_keeps_its_name_and_still_reaches_the_table(ask):
    assert odds(ask, "luck") == {"seven": 1}
    assert odds(ask, "scout")[True] == Fraction(2, 3) * Fraction(4, 6)


def test_a_table_comes_before_dice_in_its_name_and_a_game_that_the_book_does_not_use(ask):
    assert odds(ask, "duel") == shares(me=1, you=1)
    assert odds(ask, "1d2-rumours") == odds(ask, "1d2 Rumours") == odds(ask, "task") == {"none": 1}


def test_a_game_that_the_book_uses_keeps_its_names(folder):
    pages = contents({"town.md": TOWN, "a.md": "[[mean task: quality]]"}, True)
    with Rules(None, pages=lambda: pages) as rules:
        assert rules.ask({"ask": "roll", "rule": "task", "inputs": {}})["data"].keys() > {"grade"}


def test_a_name_that_fits_two_tables_says_how_to_choose(ask):
    assert "'town/weather' (north/town.md), 'wilds/weather' (wilds.md)" in odds(ask, "weather")
    assert odds(ask, "town/weather") == odds(ask, "north/town.md/Weather") == {"smoke": 1}


@pytest.mark.parametrize("name", ["ping", "pong", "hydra"])
def test_a_table_that_can_loop_for_ever_is_refused(ask, name):
    assert "can loop for ever" in ask({"ask": "roll", "rule": name, "inputs": {}, "seed": 1})["error"]


def test_a_page_publishes_its_cells_markup_with_links_from_the_root(ask, folder):
    extension = RollbookExtension()
    page = extension.page = Page("wilds.md", WILDS, ask, "guide/wilds/")
    html = Markdown(extensions=[extension]).convert(sources(project.find(folder))["wilds.md"])
    assert (page.errors, html.count("<rollbook-table"), html.count("<table>")) == ([], 6, 7)
    assert re.findall(r'data-of="0\.\d">([^<]*)', html)[:2] == ["75.0%", "25.0%"]
    wolves, bear = (markup for _, _, markup in page.tables[0]["rows"])
    assert wolves == [["<strong>", " wolves</strong> at the ", ""]]
    assert bear == [['A <a href="\ufdd1guide/wilds/bears.md#cubs">bear</a> &amp; ', ""]]


def test_a_wrong_mark_in_a_cell_names_its_line(convert):
    _, errors = convert("# A\n\n| d2 | A |\n|-|-|\n| 1 | a |\n| 2 | [[roll swong]] |")
    assert errors == "combat.md, line 6: There is no rule 'swong'. Did you mean 'swing'?"


def test_the_command_lists_each_table_or_why_it_was_left(rollbook, folder):
    listed = json.loads(rollbook("tables", "--json", cwd=folder).stdout)
    wilds = [entry for entry in listed if entry["page"] == "wilds.md"]
    assert [(each["line"], each.get("name"), each.get("dice"), each.get("rows")) for each in wilds] == [
        (7, "lairs", "d4", 2),
        (14, "loot", "d4", 3),
        (24, "names", "d2", 2),
        (31, "weather", "d2", 2),
        (38, "luck", "d6 + Wits", 2),
        (45, None, None, None),
        (51, "duel", "d2", 2),
    ]
    assert "'Level'" in wilds[5]["left"]
    assert "hoard: d1 (inferred), 1 row\n" in rollbook("tables", cwd=folder).stdout


def test_plain_python_finds_the_tables_of_the_book_that_it_is_in(folder):
    script = "from rules.moves import scout; print(scout.odds()[True])"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True) == "4/9\n"


def test_a_book_lists_a_game_only_if_it_uses_it(rollbook, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "mkdocs.yml").write_text("site_name: Mine")
    assert rollbook("list", "--json").stdout == "[]\n"
    assert "starpool" not in rollbook("odds", "starpol").stderr
    assert rollbook("odds", "starpool").returncode == 0
    (tmp_path / "docs/a.md").write_text("[[chance trek: total > 3]]")
    assert [rule["name"] for rule in json.loads(rollbook("list", "--json").stdout)] == [
        "trek",
        "trek-rolls-to-come",
        "trek-spend-after",
        "trek-with-point",
    ]


def test_under_serve_a_saved_table_changes_the_odds_of_the_rules_that_roll_it(folder):
    book = Book(pytest.fail)
    book.serving = True
    chances = []
    try:
        for town in (TOWN, TOWN.replace("1-2 | mill\n3 |", "1 | mill\n2-3 |")):
            book.open(folder / "rules")
            book.begin({"wilds.md": WILDS, "town.md": town}, True)
            chances.append(odds(book.page("a.md", "", "").ask, "scout")[True])
    finally:
        book.close()
    assert chances == [Fraction(2, 3) * Fraction(4, 6), Fraction(1, 3) * Fraction(4, 6)]
