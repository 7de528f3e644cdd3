"""An Obsidian vault as a book: Dice Roller's links, and a referee's screen of its tables."""

import json
import re
import subprocess
import sys
from fractions import Fraction

import pytest

from rollbook_site import project
from rollbook_site.fences.shielding import shielded, unshielded
from rollbook_site.rules import Rules

FOLK = """# Folk

| Kin |
| - |
| Elf |
| Dwarf |

^kin

| dice: 1d4 | Rank |
| - | - |
| 1-3 | serf |
| 4 | lord |
^main

| Name | Trade | Pet |
| - | - | - |
| Ann | smith | cat |
| Bo | cook | |
^folk

- at an [inn](Folk.md#inns)
- in a
  cell
^starts

> 1. north
> 2. south ^ways

Unlinked:

- one
- two

^spare

Nested:

- a
    - b

^deep

| dice: 1d4 | Gap |
| - | - |
| 1 | a |
| 3-4 | b |
^gap

| Gem |
| opal |
| jet |

^Gem

| Tone | Low | High |
| - | - | - |
| Soft | hum | coo |
| Loud | roar | yell |
^sounds

## Inns

| Bed | Coins |
| - | - |
| [Straw](#folk) | 1 |
"""
ROLLS = {
    "`dice: [[Folk#^main]]`": {"serf": 3, "lord": 1},
    "`dice: [[north/Town#^main]]`": {"mill": 1},
    "`dice: [[town^main]]`": {"mill": 1},
    "`dice: [town](north/Town.md#^main)`": {"mill": 1},
    "A lone `dice: [[Folk#^kin]]`": {"A lone Elf": 1, "A lone Dwarf": 1},
    r"`dice: [[Folk#^gem]]\|nodice`": {"opal": 1, "jet": 1},
    r"`dice: [[Folk#^folk]]\|Trade`": {"smith": 1, "cook": 1},
    r"`dice-: [[Folk#^folk]]\|pet\|noform`": {"cat": 1},
    "`dice: [[Folk#^folk]]`": {"Ann; smith; cat": 1, "Bo; cook": 1},
    r"`dice: [[Folk#^sounds]]\|xy`": {"hum": 1, "coo": 1, "roar": 1, "yell": 1},
    "`dice: [[Folk#^starts]]`": {"at an inn": 1, "in a cell": 1},
    "`dice: [[Folk#^ways]]`": {"north": 1, "south": 1},
    "`dice: 2d[[Town#^main]]`": {"mill & mill": 1},
    "`dice: 1d2[[Town#^main]]`": {"mill": 1, "mill & mill": 1},
    "`dice: 2d2kh`": {"1": 1, "2": 3},
    r"`dice:1d2+5\|noform\|avg`": {"6": 1, "7": 1},
    r"`dice: 1d3/2\|ceil`": {"1": 2, "2": 1},
}
BROKEN = {
    "`dice: [[Folk#^kim]]`": "Did you mean '^kin'?",
    "`dice: [[Nowhere#^main]]`": "no table or list in Nowhere",
    "`dice: [[#^main]]`": "no table or list in index.md",
    "`dice: [[Folk#^gap]]`": "There is a gap",
    "`dice: [[Folk#^deep]]`": "hold lists",
    r"`dice: [[Folk#^folk]]\|Age`": "no column 'Age'",
    "`dice: [[Folk]]`": "names no ^block",
    "`dice: 2d6!`": "may mean something else",
    "`dice: 1d[3,5]`": "may mean something else",
}
CELLS = [*ROLLS, *BROKEN]
PAGES = {
    "Folk.md": FOLK,
    "north/Town.md": "# Town\n\n## Main\n\n| d2 | Place |\n|-|-|\n| 1-2 | mill |\n\n^main\n\n"
    '<div class="wide">\n| d2 | A |\n|-|-|\n| 1-2 | a |\n</div>\n\n<table><tr><th>d2<th>Sky<tr><td>1-2<td>fog</table>',
    "index.md": "".join(
        f"# Case {n}\n\n| d2 | A |\n|-|-|\n| 1-2 | {cell} |\n\n" for n, cell in enumerate(CELLS)
    ),
    "prose.md": "# A `dice: [[Folk#^kin]]` inn\n\n`dice: [[Folk#^lost]]`\n\n| Key |\n|-|\n| `dice: 2d6` |\n| `title: A` |",
    "gm/screen.md": "# Screen\n\n```referee-screen\ntables: [Folk/kin, case 4, inns]\n```",
}


def write(root, pages):
    files = {f"docs/{name}": text for name, text in pages.items()}
    for name, text in (files | {"mkdocs.yml": "site_name: Vault\nplugins: [rollbook]"}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def build(root):
    return subprocess.run([sys.executable, "-m", "mkdocs", "build"], cwd=root, capture_output=True, text=True)


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    return write(tmp_path_factory.mktemp("vault"), PAGES)


@pytest.fixture(scope="module")
def odds(vault):
    def run(cell):
        reply = rules.ask({"ask": "odds", "rule": f"case-{CELLS.index(cell)}", "inputs": {}, "form": "json"})
        return reply.get("error") or {each["value"]: Fraction(each["probability"]) for each in reply["data"]}

    with Rules.of(project.find(vault)) as rules:
        yield run


@pytest.fixture(scope="module")
def log(vault):
    done = build(vault)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.fixture
def built(vault, log):
    return lambda page: (vault / "site" / page / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("cell", "weights"), ROLLS.items())
def test_a_span_rolls_what_it_names(odds, cell, weights):
    assert odds(cell) == {text: Fraction(weight, sum(weights.values())) for text, weight in weights.items()}


@pytest.mark.parametrize(("cell", "reason"), BROKEN.items())
def test_a_span_that_cannot_be_followed_is_a_warning_and_never_a_result(odds, log, cell, reason):
    assert "cannot be rolled" in odds(cell)
    line = 6 * CELLS.index(cell) + 5
    assert re.search(rf"WARNING .*index.md, line {line}: .*{re.escape(reason)}", log)


def test_a_span_rolls_in_a_heading_but_not_in_a_table_of_keys(built, log):
    assert re.findall(r"<rollbook-tap[^>]*>([^<]*)", built("prose")) == ["Kin"]
    assert "<code>dice: 2d6</code>" in built("prose")
    assert "prose.md, line 3: `dice: [[Folk#^lost]]` cannot be rolled" in log


def test_tags_are_not_shown_and_a_list_that_nothing_rolls_stays_a_list(built):
    assert not re.search(r"\^(kin|main|starts|ways|spare|gap)", built("Folk"))
    assert re.search(r'data-at="0.1 0.1.0">\s*in a cell', built("Folk"))
    assert re.search(r'data-at="0.1 0.1.0">\s*south', built("Folk"))
    assert "<li>two</li>" in built("Folk")


def test_the_command_lists_tables_in_html_and_says_what_to_add_to_a_div(rollbook, vault):
    listed = json.loads(rollbook("tables", "--json", cwd=vault).stdout)
    _, boxed, html = (each for each in listed if each["page"] == "north/Town.md")
    assert (boxed["line"], html["line"], html["dice"]) == (12, 17, "d2")
    assert '<div markdown="1">' in boxed["left"]


def test_our_marks_are_kept_from_a_plugin_that_makes_links():
    text = "[[roll 2d6]], [[Mean Streets]] and [[roll tables]]"
    hidden = shielded(text, ["obsidian-bridge"], ["Roll tables"])
    assert re.findall(r"\[\[(.*?)\]\]", hidden) == ["Mean Streets", "roll tables"]
    assert unshielded(hidden) == text == shielded(text, ["search"], [])


def test_a_screen_shows_tables_of_other_pages_whose_links_still_lead_there(built):
    screen = built("gm/screen").partition('class="rb-gathered"')[2]
    assert re.findall(r'rb-caption"><a href="([^"]*)">([^<]*)', screen) == [
        ("../../Folk/#folk", "Kin"),
        ("../../#case-4", "Case 4"),
        ("../../Folk/#inns", "Inns"),
    ]
    assert re.findall(r'<rollbook-table id="([^"]*)', screen) == ["screen-kin", "screen-case4"]
    assert '<a href="../../Folk/#folk">Straw</a>' in screen


def test_a_screen_names_the_line_of_a_table_that_is_not_there(tmp_path):
    done = build(
        write(tmp_path, {"a.md": "# Inns\n\n|A|\n|-|\n|b|\n\n```referee-screen\ntables:\n- ins\n```"})
    )
    assert "a.md, line 9: There is no table 'ins'. Did you mean 'Inns'?" in done.stderr
