"""The games and the engine keep to their own sides, and the chapter keeps to the game."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rollbook
from rollbook.book.figures import Figure
from rollbook.games.starcluster import steps
from rollbook.games.starcluster.generation import SKILLS
from rollbook.games.starcluster.resolution import STAR20_SUCCESSES
from rollbook_site.fences.bodies import read_yaml

ROOT = Path(__file__).parents[3]
GAMES = ROOT / "engine/rollbook/games"
CHAPTER = ROOT / "docs/starcluster"

COIN = """
from rollbook import Dice, rule
from rollbook.games.starcluster import RESOLUTION, Grade, Outcome, Resolution, check_plug_in

@rule
def coin(dice: Dice, attribute: int, rank: int, modifier: int, shift: int) -> Outcome:
    heads = dice.roll(1, 2).total() == 2
    return Outcome(Grade.SUCCESS, max(0, 100 + modifier)) if heads else Outcome(Grade.FAILURE)

check_plug_in(RESOLUTION.add("coin-toss", Resolution(coin, multiplier=1)))
"""
ASK = """
import json, sys
from rollbook.book.library import Library
from rollbook.book import requests
library = Library().open(sys.argv[1]).load()
print(json.dumps([requests.answer(library, request) for request in json.load(sys.stdin)]))
"""


def fence(page, name):
    return read_yaml(
        re.findall(rf"(?s)```{name}\n(.*?)(?:```|\n---\n)", (CHAPTER / page).read_text("utf-8"))[-1]
    )[0]


def test_an_authors_plug_in_appears_in_the_chapters_switcher_comparison_and_fight(tmp_path):
    (tmp_path / "coin.py").write_text(COIN)
    calculator = fence("fights.md", "roller")
    requests = [
        {"ask": "fence.switcher", "spec": fence("index.md", "switcher")},
        {"ask": "fence.sheet", "spec": fence("sheet.md", "sheet")},
        {"ask": "fence.roller", "spec": calculator},
        {"ask": "fence.comparison", "spec": fence("compare.md", "comparison")},
        {"ask": "roller.odds", "spec": calculator, "inputs": {"system": "coin-toss"}},
    ]
    # Another process, so that the slots in this one stay as they were.
    replies = subprocess.check_output(
        [sys.executable, "-c", ASK, tmp_path], input=json.dumps(requests), text=True
    )
    *menus, comparison, odds = json.loads(replies)
    assert all('<option value="coin-toss"' in menu["html"] for menu in menus)
    figures = [Figure(*each) for each in comparison["figures"]]
    assert [figure.value for figure in figures if "coin-toss" in figure.cell] == [0.5, 100, 1]
    assert "66.67%" in odds["html"]  # The first head wins: 1/2 + 1/8 + 1/32 + …


def test_the_games_import_only_public_names():
    for path in GAMES.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                assert all(alias.name.partition(".")[0] in sys.stdlib_module_names for alias in node.names), (
                    path
                )
            elif isinstance(node, ast.ImportFrom):
                names, module = {alias.name for alias in node.names}, node.module or ""
                assert not any(name.startswith("_") for name in names), path
                if module == "rollbook":
                    assert names <= set(rollbook.__all__), path
                else:
                    is_standard = module.partition(".")[0] in sys.stdlib_module_names
                    assert is_standard or module.startswith("rollbook.games"), path
            elif isinstance(node, ast.Attribute):
                assert not re.match(r"_[^_]", node.attr), path


@pytest.mark.parametrize("folder", ["engine", "site_tools", "hooks"])
def test_nothing_outside_the_games_names_either(folder):
    for path in (ROOT / folder).rglob("*"):
        if path.suffix in (".py", ".js", ".css") and GAMES not in path.parents:
            text = re.sub(r"rollbook (odds|roll|list) .*", "", path.read_text("utf-8"))  # Examples in --help.
            assert not re.search(r"(?i)\bstar(cluster|perc|pool|20|karma)|\btrek", text), path


def rows(page):
    lines = (CHAPTER / page).read_text("utf-8").splitlines()
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]


def test_the_tables_that_are_typed_into_the_chapter_agree_with_the_rules():
    characters = rows("characters.md")
    at = [row[0] for row in characters].index
    attributes, earned = characters[at("Steps") - 2][1:], characters[at("Steps")][1:]
    assert [str(steps(int(attribute))) for attribute in attributes] == earned
    assert {row[0]: row[1] for row in characters[at("Skill") + 2 :]} == {s: str(a) for s, a in SKILLS.items()}
    (_, *totals), _, (_, *successes) = rows("star20.md")
    printed = zip(totals, successes, strict=True)
    assert {int(total): int(n) for span, n in printed for total in span.split("–")} == STAR20_SUCCESSES
