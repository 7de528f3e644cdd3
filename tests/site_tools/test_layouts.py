"""A sheet's layout, from its Markdown to the screen and to paper."""

import html
import json
import re
import shutil
from pathlib import Path

import pytest
from markdown import Markdown

from rollbook_site.fences import Page, RollbookExtension
from rollbook_site.rules import Rules

COOKBOOK = Path(__file__).parents[2] / "docs/cookbook/rules"


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    for name in ("fen_runners.py", "knacks.csv", "kit.csv"):
        shutil.copy(COOKBOOK / name, folder)
    with Rules(folder) as rules:
        yield rules


def convert(rules, layout):
    text = f"```sheet\nsheet: fen-runner\npregenerated: fen_runners.MAUD\n---\n{layout}\n```"
    extension = RollbookExtension()
    extension.page = Page("sheet.md", text, rules.ask)
    return Markdown(extensions=[extension]).convert(text), "\n".join(extension.page.errors)


def drawings(rules, layout, **changes):
    """Maud on the screen, the blank sheet, and Maud on paper."""
    page, errors = convert(rules, layout)
    assert not errors
    spec = json.loads(html.unescape(re.search('data-spec="([^"]*)"', page)[1]))
    file = rules.ask({"ask": "sheet.play", "spec": spec, "move": "=", "inputs": {"number": "0"}})["file"]
    file["character"] |= changes
    screen = rules.ask({"ask": "sheet.view", "spec": spec, "save": json.dumps(file)})["card"]
    return screen, *re.split('<div class="rb-(?:blank|pregenerated) ', page)[1:]


def fields(markup):
    return re.findall(r'data-field="([a-z_]+)"', markup)


def test_what_is_placed_is_in_its_place_and_all_else_is_there_once(rules):
    screen, blank, paper = drawings(rules, "[[field punt: Cargo]]\n[[field coins]]\n\n[[move lie_low]]")
    order = ["grit", "punt", "coins", "troubles", "notes", "knacks", "hands", "jobs"]
    assert (fields(screen), fields(blank), fields(paper)) == (order, ["name", *order], order)
    assert all("Cargo" in each for each in (screen, blank, paper))
    assert re.findall(r'<form[^>]* data-move="([a-z-]+)"', screen) == ["lie-low", "risk", "work"]
    assert "<button" not in blank + paper


def test_a_value_in_a_sentence_or_a_cell_is_bare_and_stays_text(rules):
    layout = (
        "*Hail*, [[field name]]_x.\n\n| Most |\n| - |\n| [[field most_grit]] |\n\n[[chance 2d6: result >= 8]]"
    )
    screen, blank, paper = drawings(rules, layout, name="<i>[[field coins]]")
    bare = '<em>Hail</em>, <span class="rb-bare" data-field="name">{}</span>_x.'
    assert bare.format("&lt;i&gt;[[field coins]]") in screen
    assert bare.format("") in blank
    assert bare.format("Maud Sedge") in paper
    assert '<td><span class="rb-bare" data-field="most_grit">7</span></td>' in paper
    assert "41.7%" in screen
    assert re.search(r'(?s)<div class="rb-scroll"><table class="rb-list">\s*<thead>.*?</table></div>', screen)


def test_paper_has_a_row_for_each_slot(rules):
    _, blank, paper = drawings(rules, "")
    assert (blank.count('"rb-slot"'), paper.count('"rb-slot"')) == (2 + 5, 1 + 4)
    assert "Keg of brandy" in paper
    assert "Keg of brandy" not in blank


@pytest.mark.parametrize(
    ("mark", "says"),
    [
        ("[[field gritt]]", "Did you mean 'grit'?"),
        ("[[move lie-lo]]", "Did you mean 'lie-low'?"),
        ("[[move new-runner]]", "offers new-runner by itself"),
        ("[[move risk]] [[move risk: Again]]", "placed twice"),
        ("[[feild grit]]", "marks are [[field NAME]]"),
        ("[[field grit] and [[field coins]]", "ends with ]]"),
        ("[[status Grit]]", "has no status"),
        ("[[roll 2d6]]", "Make this a move"),
        ('<b title="[[field name]]">', "inside a tag"),
    ],
)
def test_a_wrong_mark_is_reported_on_its_line(rules, mark, says):
    _, errors = convert(rules, f"Some text.\n\n{mark}")
    assert errors.startswith("sheet.md, line 7: ")
    assert says in errors


def test_a_label_that_the_status_never_gives_is_reported(rules):
    def error(label):
        spec = {"sheet": "trek", "layout": f"[[status {label}]]"}
        return rules.ask({"ask": "fence.sheet", "spec": spec}).get("error", "")

    assert error("scene") == ""  # A new character is in none.
    assert error("Seene").startswith("There is no line of status 'Seene'.")


def test_a_roller_offers_to_keep_a_character_that_its_sheet_can_open(rules):
    rolled = rules.ask({"ask": "roller.roll", "spec": {"rule": "new-runner"}, "inputs": {}, "dice": "3 8 7"})
    save = html.unescape(re.search('data-action="keep" data-file="([^"]*)"', rolled["html"])[1])
    runner = rules.ask({"ask": "sheet.view", "spec": {"sheet": "fen-runner"}, "save": save})["file"][
        "character"
    ]
    assert (runner["grit"], runner["knacks"][0]["name"], runner["hands"][0]["name"]) == (7, "Tinker", "Rope")
