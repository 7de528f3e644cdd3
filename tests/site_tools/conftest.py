import subprocess
import sys

import pytest
from markdown import Markdown

from rollbook_site.fences import Page, RollbookExtension
from rollbook_site.rules import Rules

RULES = '''
from dataclasses import dataclass
from typing import Annotated

from rollbook import Between, Dice, Ranked, rule

TARGET = 4


class Size(Ranked):
    SMALL = "small"
    BIG = "big"
    HUGE = "huge"


@dataclass(frozen=True)
class Swing:
    size: Size
    damage: int


@rule
def swing(dice: Dice, pool: Annotated[int, Between(1, 9)] = 1, bonus: int = 0, sharp: bool = False) -> Swing:
    """Read the best die."""
    best = dice.roll(pool, 6).highest()
    return Swing(Size.BIG if best >= TARGET else Size.SMALL, best + bonus + sharp)


@rule
def words(dice: Dice) -> str:
    return "<miss>" if dice.roll(1, 2).total() == 1 else "hit & run"


@rule
def maybe(dice: Dice, armour: int = 10, sides: int = 6):
    return dice.roll(1, sides).total() if dice.roll(1, 20).total() >= armour else "miss"


@rule
def tenths(dice: Dice) -> float:
    return dice.roll(1, 4).total() * 0.1


@rule
def best_of_two(dice: Dice) -> int:
    return dice.roll(2, 6).highest()


def forgotten(dice):
    return 1


@rule
def share(dice: Dice, loot: int = 6) -> int:
    return loot // (dice.roll(1, 3).total() - 2)
'''


@pytest.fixture(scope="session")
def rules_from(tmp_path_factory):
    """The `Rules` of a book with this one rule file."""

    def rules_from(text):
        folder = tmp_path_factory.mktemp("book") / "rules"
        folder.mkdir()
        (folder / "game.py").write_text(text)
        return Rules(folder)

    return rules_from


@pytest.fixture(scope="session")
def small_rules(rules_from):
    with rules_from(RULES) as rules:
        yield rules


@pytest.fixture
def convert(small_rules):
    """Markdown in; HTML and the page's errors out."""

    def run(text, *extensions):
        extension = RollbookExtension()
        extension.page = Page("combat.md", text, small_rules.ask)
        html = Markdown(extensions=[extension, "pymdownx.superfences", *extensions]).convert(text)
        return html, "\n".join(extension.page.errors)

    return run


@pytest.fixture
def rollbook(tmp_path):
    """Run the command in an empty folder."""

    def run(*words, cwd=tmp_path):
        command = [sys.executable, "-m", "rollbook_site", *words]
        return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)

    return run
