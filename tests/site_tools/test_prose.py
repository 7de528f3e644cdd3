"""Dice in prose, and what only looks like a mark or a fence."""

import re
from dataclasses import make_dataclass

import pytest
from markdown import Markdown

from rollbook.book.html.entries import as_table
from rollbook_site.fences import Page, RollbookExtension
from rollbook_site.fences.extension import CLOSE, OPEN
from rollbook_site.fences.searching import searchable


@pytest.fixture
def taps(small_rules):
    """What each thing to tap in a page would roll."""

    def run(text):
        extension = RollbookExtension(dice_in_prose=True)
        extension.page = Page("a.md", text, small_rules.ask)
        html = Markdown(extensions=[extension, "fenced_code"]).convert(text)
        found = re.findall(r'<rollbook-tap(?: data-roll="([^"]*)")?>([^<]*)', html)
        assert bool(extension.page.trials) >= bool(found)
        return [roll or shown for roll, shown in found]

    return run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Take 2d6+1, or **D8** (d%).", ["2d6+1", "d8", "d%"]),
        ("1d6 + 2 STR, 3d6 x 10 gold, 4d6kh3 and 4dF", ["1d6+2", "3d6*10", "4d6kh3", "4dF"]),
        ("d4−1. Roll d6!", ["d4−1", "d6"]),
        ("Hit: 5 (2d6 - 2), or 1d6 – 1 damage.", ["2d6-2", "1d6-1"]),
        ("2d6 × 1,000 gp, 2d4 * 10 feet, d4 x 1000p", ["2d6×1000", "2d4*10", "d4*1000"]),
        ("1d4 + 9hp, 3d6sp, 3d6x10gp, D666, 2d20kh", ["1d4+9", "3d6", "3d6*10", "d666", "2d20kh"]),
        ("Lose 1d6/1d4 or 1/1d8, at 1d3/day; d6/d8", ["1d6", "1d4", "1d8", "1d3", "d6", "d8"]),
        ("(2d6+6)×5, 10+1d6, 2 &times; 1d4 (or 1d8)", ["(2d6+6)×5", "10+1d6", "2×1d4", "1d8"]),
        ("Gain +1d6 - a boon - or 2d6 +\n1.\n\n- d8\n- 3", ["1d6", "2d6+1", "d8"]),
        ("Saves: D12 W13 P14 B15 S16. Rooms C4, D6.", []),
        ("Use a D4, D6 or D8", ["d4", "d6", "d8"]),
        ("d6 - 10 gold; 1 - d6 wolves; 2d6+STR; STR + 1d6; 1d8 x level; 2d6-DEX", []),
        ("1d6/2; d100 / 10; 2d6 × 1.5; 10d10>=8; 3d6! each; 1d6 plus 2; 1d4 + 2nd", []),
        ("4d6, drop the lowest; 2d6 and use the higher; d20 with advantage; 1d8+1 per level; 1d4k", []),
        ("half of 2d6; twice 1d6; 1d6 doubled; 2d4 hundred coins; 2d6 and add 3; 1d6 less 1", []),
        ("1d4+1 × 10 gp in Room D4, but (1d4+1) × 10 for a D6", ["(1d4+1)×10", "d6"]),
        ("**2d6** + 3, 1d6 + *2*, 1d4+[level](a.md)", []),
        ("| Axe | Harm d4 |\n|-|-|\n| Big | d10 |", ["d10"]),
        ("# d6\n\n`d6` [d6](d6.md) <a href='x'>d6</a> <!-- d6 -->\n\n```\nd6\n```", []),
        ("and6 d6x R2-d2 #d20 a.d6 d20.png d0 d1 www.d20srd.org", []),
        ("<div data-no-dice>d6</div>", []),
        ("```odds\nrule: 2d6\n```", []),
        ("`dice: 2d4` and `dice: [[Oracles#^gone]]`", ["2d4"]),
    ],
)
def test_dice_in_prose_can_be_tapped(taps, text, expected):
    assert taps(text) == expected


def test_dice_in_prose_are_left_alone_unless_the_book_asks(convert):
    assert convert("Take 2d6.") == ("<p>Take 2d6.</p>", "")


@pytest.mark.parametrize(
    "link", ["Mean Streets", "Roll Tables", "Roll tables", "Value of Gold", "Chance Meetings#d6|go"]
)
def test_a_wiki_link_is_no_mark(convert, link):
    assert convert(f"See [[{link}]].") == (f"<p>See [[{link}]].</p>", "")


@pytest.mark.parametrize(
    "mark", ["roll swong", "Roll swong", "Roll 2d", "rol 2d6", "Mean swing pool=0: damage"]
)
def test_a_mistyped_mark_is_still_an_error(convert, mark):
    assert convert(f"See [[{mark}]].")[1].startswith("combat.md, line 1: ")


def test_a_mark_may_have_a_capital(convert):
    assert ">3.5<" in convert("[[Mean d6]]")[0]
    assert "<rollbook-dice" in convert("[[Roll Swing]]")[0]


@pytest.mark.parametrize("marker", ["- ", "1. ", "> * "])
@pytest.mark.parametrize(
    ("name", "body", "count"), [("odds", "rule: d4", 2), ("random-table", "- a", 2), ("python", "x", 1)]
)
def test_a_fence_on_a_list_markers_line_does_not_swallow_the_next(convert, marker, name, body, count):
    margin = re.sub(r"[^>]", " ", marker)
    html, errors = convert(
        f"{marker}```{name}\n{margin}{body}\n{margin}```\n\nText\n\n```odds\nrule: d6\n```"
    )
    assert (html.count('<section class="rb">'), errors) == (count, "")
    assert html.index("</li>") > html.index("<section") or name == "python"


def test_search_finds_what_the_author_wrote_and_no_figures(convert):
    fences = [
        "random-table\ntitle: Who pays\nd4 | Who\n1 | The referee\n2-4 | You",
        "roller\nrule: swing\ntitle: Big swing",
        "claim\nsays: Sixes are rare.\nrule: d6\nchance: result == 6\nunder: 20%",
    ]
    html, _ = convert("\n\n".join(f"```{fence}\n```" for fence in fences))
    text = re.sub("<[^>]*>", " ", searchable(html))
    assert all(words in text for words in ("Who pays", "The referee", "Big swing", "Sixes are rare."))
    assert not re.search("%|Share|Exactly", text)


def test_search_finds_each_cell_of_a_table_of_entries_as_a_word():
    plant = make_dataclass("Plant", ["name", "kind", "use"], frozen=True)
    table = as_table([plant("Fen", "moss", "salve")], ["name", "kind", "use"], "Plants")
    text = re.sub("<[^>]*>", "", searchable(f"{OPEN}<rollbook-entries>{table}</rollbook-entries>{CLOSE}"))
    assert text.split()[-3:] == ["Fen", "moss", "salve"]
