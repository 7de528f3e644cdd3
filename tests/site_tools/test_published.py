"""A book publishes what its widgets need, and nothing of its author's drafts and notes."""

import ast
import gzip
import lzma
import re
import sys

import pytest

from browser.books import build
from rollbook_site.browser.archive import read_folder, write_folder
from rollbook_site.browser.needs import needed
from rollbook_site.browser.runtime import runtime
from rollbook_site.browser.source import without_comments, without_docstrings

GAME = """\
from collections import UserDict
from dataclasses import dataclass
from functools import cache, singledispatch
from rollbook import Slot, rule

STYLES = Slot("style", object)
WEAPONS = {"knife": [1]}
ARMOUR = 1
SPELLS = UserDict()
worth = singledispatch(len)
square = cache(lambda number: number * number)

def registry():
    found = []
    return lambda name: found.append(name)

register = registry()

@dataclass(frozen=True)
class Beast:
    name: str

class Monster:
    kinds = []

def enrol(function):
    Monster.kinds.append(function)

@rule
def attack(dice, bonus: int = 0):
    return dice.roll(1, 6).total() + bonus
"""


def published_modules(folder, files, uses=("rules.game",)):
    own = {f"rules/{name}": text.encode() for name, text in ({"game.py": GAME} | files).items()}
    write_folder(folder, own)
    games = {file: text for file, text in runtime().games.items() if file.endswith(".py")}
    found = needed(
        own | games, dict.fromkeys(uses, ""), {"folder": str(folder / "rules"), "given": {}, "language": {}}
    )
    return {name.removeprefix("rules.") for name in found}


def test_a_file_that_adds_to_a_needed_one_is_needed_and_one_that_only_reads_it_is_not(tmp_path):
    plug_ins = {
        "slot": "from game import STYLES\nSTYLES.add('wild', 3)",
        "entry": "import rules.game as g\ng.WEAPONS['axe'] = [3]",
        "deep": "from .game import WEAPONS\nWEAPONS['knife'].append(2)",
        "closure": "from game import register\nregister('axe')",
        "mapping": "from game import SPELLS\nSPELLS['fire'] = 1",
        "dispatch": "from game import worth\nworth.register(int, abs)",
        "my house-rules": "from game import Monster\nMonster.speed = 3",
        "constant": "import game\ngame.ARMOUR = 2",
        "decorated": "from game import enrol\n@enrol\ndef orc(): pass",
        "more.indirect": "from ..reader import STYLES\nSTYLES.add('calm', 4)",
    }
    drafts = {
        "a_draft": "import slot\nfrom game import attack\nprint(attack.odds(), attack.inputs)\nX = attack.given(bonus=1)",
        "subclass": "from game import Monster\nclass Duke(Monster): pass",
        "caller": "from game import square, worth\nX = square(worth('abc'))",
        "bosses": "from game import Beast\nfrom rollbook import data\nBOSSES = data('bosses.csv', Beast)",
        "alone": "SECRET = 1",
        "other_game": "from rollbook import Slot\nSPELLS = Slot('spell', int)",
        "other_plug_in": "import game\nfrom other_game import SPELLS\nSPELLS.add('fire', 1)",
        "on_ours": "from rollbook.games import starcluster",
    }
    files = plug_ins | drafts | {"reader": "from game import STYLES"}
    files = {f"{name.replace('.', '/')}.py": text for name, text in files.items()}
    write_folder(tmp_path, {"rules/bosses.csv": b"name\nDragon"})
    assert published_modules(tmp_path, files) == {"game", "reader", *plug_ins}


def test_a_subclass_is_needed_by_a_rule_that_lists_subclasses(tmp_path):
    files = {
        "all.py": "from game import Monster\nkinds = Monster.__subclasses__",
        "orc.py": "import game\nclass Orc(game.Monster): pass",
    }
    assert published_modules(tmp_path, files, ["rules.all"]) == {"all", "game", "orc"}


def test_imports_are_followed_into_functions_packages_and_our_games(tmp_path):
    files = {
        "main.py": "import json\ndef late():\n    from more.deep import X\n    from rollbook.games.trek.roll import trek",
        "json.py": "",
        "more/__init__.py": "",
        "more/deep.py": "from . import beside\nX = 1",
        "more/beside.py": "",
        "more/unused.py": "",
    }
    expected = {"main", "more", "more.deep", "more.beside", "rollbook.games.trek"}
    assert published_modules(tmp_path, files, ["rules.main"]) == expected


NOTES = '''\
# -*- coding: latin-1 -*-
"""secret"""
from __future__ import annotations
TEXT = "é # kept"  # secret
"""secret
secret"""; AFTER = 2

class Grade:
    "secret"

def helper(dice=0): "secret"; return (1 +  # secret
    2)

@staticmethod
def attack(dice):
    """Roll "it".

    secret
    """
    return 1 / 0
'''


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_notes_go_and_all_else_keeps_its_meaning_and_its_line(ending):
    text = without_docstrings(without_comments(NOTES.replace("\n", ending).encode("latin-1")), (14,))
    assert b"secret" not in text
    module = {}
    exec(text, module)
    assert (module["TEXT"], module["AFTER"], module["helper"]()) == ("é # kept", 2, 3)
    assert module["attack"].__doc__ == 'Roll "it".'
    assert ast.parse(text).body[-1].body[-1].lineno == 20


def test_a_new_book_publishes_no_draft_no_comment_and_neither_of_our_games(rollbook, tmp_path):
    assert rollbook("new", "book").returncode == 0
    book = tmp_path / "book"
    files = {
        "rules/a_draft.py": "from mine import luck\nfrom rollbook import rule\n@rule\ndef xyzzy_plot(dice):\n    return 'xyzzy'",
        "rules/mine.py": "'''xyzzy'''\nfrom rollbook import notation\nluck = notation('3d6')  # xyzzy\nPLUGH = 1",
        "rules/shown.py": "from rollbook import rule\n@rule\ndef shown(dice):\n    return 1  # frobozz\n# xyzzy",
        "rules/notes.txt": "xyzzy",
        "docs/mine.md": "# Mine\n\n```roller\nrule: luck\n```\n\n```rule-source\nrule: shown\n```\n",
    }
    write_folder(book, {name: text.encode() for name, text in files.items()})
    build(book, book / "site", "http://127.0.0.1/")

    unpack = {"bin": lzma.decompress, "gz": gzip.decompress}
    site = {
        name: unpack.get(name.rpartition(".")[2], bytes)(content)
        for name, content in read_folder(book / "site").items()
    }

    def holding(pattern):
        return [name for name, content in site.items() if re.search(pattern, content + name.encode())]

    assert holding(rb"(?i)xyzzy|star ?cluster|starp[oe]|\btrek|games/\w+/") == []
    assert holding(b"frobozz") == ["mine/index.html", "search/search_index.json"]
    assert [name.split("/")[-1][:5] for name in holding(b"PLUGH")] == ["book."]


BESTIARY = '''\
from dataclasses import dataclass
from functools import cache
from rollbook import data, rule

@dataclass(frozen=True)
class Beast:
    name: str
    hp: int
    note: str = ""

def load(file):
    return data(file, Beast)

BEASTS = load("beasts.csv")

def wound(dice):
    """xyzzy"""
    dice.note("Ouch")
    return dice.roll(1, 6).total()

@cache
def bonus():
    """xyzzy"""
    return len("__doc__ is only a word")

@rule
def hunt(dice):
    """Hunt a beast.
    \x20
    xyzzy"""
    fields = wound(dice) + bonus()
    return fields + BEASTS[0].hp

@rule
def plot(dice):
    """xyzzy"""

@rule
def bite(dice, beast: Beast = BEASTS[0]):
    return beast.hp
'''


def test_the_build_and_a_command_say_what_is_published_and_entries_go_only_where_an_input_offers_them(
    rollbook, tmp_path
):
    files = {
        "mkdocs.yml": "site_name: Book\ntheme: material\nplugins: [rollbook]",
        "rules/game.py": BESTIARY,
        "rules/gm_secrets.py": "from game import load\nBOSSES = load('bosses.csv')",
        "rules/beasts.csv": "name,hp,note\nWolf,6,xyzzy",
        "rules/bosses.csv": "name,hp\nPlugh,60",
        "docs/index.md": "# Home\n\n```roller\nrule: hunt\n```\n\n## Loot\n\n| d2 | A |\n|-|-|\n| 1 | a |\n| 2 | b |",
    }
    write_folder(tmp_path, {name: text.encode() for name, text in files.items()})
    said = build(tmp_path, tmp_path / "site", "")
    assert "1 rule file (game.py), 1 docstring, 1 data file (beasts.csv), 2 fields, 1 table." in said
    (bundle,) = (lzma.decompress(path.read_bytes()) for path in tmp_path.glob("site/**/book.*.bin"))
    assert re.findall(b"xyzzy|Plugh|BOSSES|Hunt a", bundle) == [b"Hunt a"]

    (tmp_path / "docs/fight.md").write_text("# Fight\n\n[[roll bite]]")
    (tmp_path / "rules/game.py").write_text(BESTIARY + "\ndef tell(thing): return thing.note")
    lines = [" ".join(line.split()) for line in rollbook("published").stdout.splitlines()]
    assert {
        "gm_secrets.py fight.md, line 3 has an input that offers each Beast in bosses.csv",
        "game.py: hunt index.md, line 3 shows it",
        "bosses.csv: hp game.py, line 32 reads it",
        "bosses.csv: note game.py, line 42 may read it: the build cannot tell whether thing is a Beast. "
        "An annotation would settle it.",
        "loot index.md shows it",
    } <= set(lines)


@pytest.mark.parametrize(("count", "fails"), [(10, sys.version_info < (3, 12)), (8, False)])
def test_a_figure_that_the_browser_would_not_give_stops_the_build(rollbook, tmp_path, count, fails):
    files = {
        "mkdocs.yml": "site_name: Book\ntheme: material\nplugins: [rollbook]",
        "rules/game.py": "from rollbook import rule\n@rule\ndef full(dice, n: int = 1):\n    return sum([0.1] * n) >= 1",
        "docs/index.md": f"[[roll full]]\n\n```odds\nrule: full\nrows: {{n: 1..{count}}}\nchance: result = yes\n```",
    }
    write_folder(tmp_path, {name: text.encode() for name, text in files.items()})
    said = rollbook("published").stderr
    assert bool(re.search(r"index.md.* is 0% in this machine's Python 3.11, and 100% in the", said)) == fails
    assert fails or not said
