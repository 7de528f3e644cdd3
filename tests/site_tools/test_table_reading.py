"""Which tables roll, with what dice and ranges, and which are left. Each reading was worked out by eye."""

import re

import pytest

from rollbook.tables.cells import pieces
from rollbook.tables.ranges import ranges
from rollbook.tables.table import OPEN
from rollbook_site.contents import found_in


def table(*rows):
    head, *body = (f"| {row} |" for row in rows)
    return "\n".join([head, "|" + " - |" * (head.count("|") - 1), *body]) + "\n"


def numbered(head, count, result="Moss"):
    return table(head, *(f"{n} | {result}" for n in range(1, count + 1)))


def fence(*lines):
    return "\n".join(["```random-table", *lines, "```", ""])


@pytest.fixture
def read(small_rules):
    """Each table of a page, as its dice and then each row's ranges and text."""

    def span(low, high):
        return str(low) if low == high else f"{'' if low == -OPEN else low}..{'' if high == OPEN else high}"

    def run(text):
        grids = [each.grid for each in found_in("page.md", text, True) if each.grid]
        return [
            "/".join(found["dice"])
            + ("" if found["modifier"] is None else f"+[{found['modifier']}]")
            + "".join(
                f" {','.join(span(*each) for each in spans)}={';'.join(map(''.join, cells))}"
                for spans, cells, _ in found["rows"]
            )
            for found in small_rules.ask({"ask": "tables.named", "grids": grids})["tables"]
        ]

    return run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (table("`dice: 1d6` | A", "1 - 2 | a", "3‒6 | b") + "^omens", ["1d6 1..2=a 3..6=b"]),  # noqa: RUF001
        (table(" | ", "**d4** | **A**", "**1-3** | *a*", "**4** | [b](x.md)"), ["d4 1..3=a 4=b"]),
        (table("Luck (2D6) | A", "6- | a", "7–9 | b", "10+ | c"), ["2d6 ..6=a 7..9=b 10..=c"]),
        (table(" | Effect on 1d4", "1-3 | a", "4 | b"), ["1d4 1..3=a 4=b"]),
        (table("A | Roll (d%)", "a | 01-50", "b | 51-00"), ["d% 1..50=a 51..100=b"]),
        (table("d100 | A", "00-09 | a", "10-99 | b"), ["d100 1..9,100=a 10..99=b"]),
        (table("d10 | A", "1-9 | a", "0 | b"), ["d10 1..9=a 10=b"]),
        ("Roll 2d4 for the sky:\n" + table("Total | A", "2-5 | a", "6-8 | b"), ["2d4 2..5=a 6..8=b"]),
        ("# Gear (d8)\n## Hats\n" + table(" | ", "1-3 | 4-8", "a | b"), ["d8 1..3=a 4..8=b"]),
        (table("2d6 | 2-6 | 7-12", "Mood | a | b"), ["2d6 2..6=a 7..12=b"]),
        (table("1 | a", "2-4 | b"), ["d4 1=a 2..4=b"]),
        (table("Roll | Action", "1-2 | a", "3-6 | b"), ["d6 1..2=a 3..6=b"]),
        (table("Roll | A", "2-6 | a", "7-12 | b"), ["2d6 2..6=a 7..12=b"]),
        (table("d4 | A | d4 | A", "1 | a | 3 | c", "2 | b | 4 | d"), ["d4 1=a 2=b 3=c 4=d"]),
        (table("d3 | A | | ", "1 | a | 3 | c", "2 | b | | "), ["d3 1=a 2=b 3=c"]),
        (
            table("d6 | | | | | ", "1 | a | 2 | b | 3 | c", "4 | d | 5 | e | 6 | f"),
            ["d6 1=a 4=d 2=b 5=e 3=c 6=f"],
        ),
        (table("d2 | A | d4 | B", "1 | a | 1-3 | c", "2 | b | 4 | d"), ["d2 1=a 2=b", "d4 1..3=c 4=d"]),
        (table("d2 | | | ", "1 | a | 10 | x", "2 | b | 25 | y"), ["d2 1=a;10;x 2=b;25;y"]),
        (table("d2 | Number (1d6) | A", "1 | 1-6 | a", "2 | 1-6 | b"), ["d2 1=1-6;a 2=1-6;b"]),
        (table("d2 | A", "1 | a", "2 | b", "**d3** | **B**", "1-3 | c"), ["d2 1=a 2=b", "d3 1..3=c"]),
        (
            table("Day (d6) | Night (d6) | A", "1-5 | 1 | a", "6 | 2-6 | b"),
            ["d6 1..5=a 6=b", "d6 1=a 2..6=b"],
        ),
        (table("d6 | A", "— | never", "**Woods** | ", "1 | a", "2-6 | "), ["d6 1=a 2..6="]),
        (table("d2 | d3 | A", "1 | - | a", "2 | 1 | b", " | 2-3 | c"), ["d2*10+d3 11..13=a 21=b 22..23=c"]),
        (
            table("d6 | d6 | A", "1-2 | 1-6 | a", "3-6 | 1-5 | b", "3-6 | 6 | c"),
            ["d66 11..16,21..26=a 31..35,41..45,51..55,61..65=b 36,46,56,66=c"],
        ),
        (
            table("dice: 1d2;1d4 | A", "1;1-2 | a", "1;3-4 | b", "2;1-4 | c"),
            ["d2*10+d4 11..12=a 13..14=b 21..24=c"],
        ),
        (table("d2\\d4 | 1 | 2-4", "1 | a | b", "2 | c | d"), ["d2*10+d4 11=a 12..14=b 21=c 22..24=d"]),
        (table("ref | A", "11-36 | a", "41-66 | b"), ["d66 11..36=a 41..66=b"]),
        (table("d6+ | A", "2-4 | a", "5-9 | b"), ["d6+[] 2..4=a 5..9=b"]),
        (table("d6 + Wits | A", "<=1 | a", ">1 | b"), ["d6+[Wits] ..1=a 2..=b"]),
        (table("2d6 | A", "2-12 | a", "13+ | b"), ["2d6+[] 2..12=a 13..=b"]),
        (table("d6+1 | A", "2-3 | a", "4-7 | b"), ["d6+1 2..3=a 4..7=b"]),
        (table("d4/d6 | A", "1-4 | a", "5-6 | b"), ["d6/d4 1..4=a 5..6=b"]),
        (
            table("Jet (2d6) | A", "4 ou moins | a", "5 à 9 | b", "10 et plus | c"),
            ["2d6 ..4=a 5..9=b 10..=c"],
        ),
        (table("W20 | A", "bis 4 | a", "5 bis 9 | b", "10 oder höher | c"), ["d20 ..4=a 5..9=b 10..=c"]),
        (table("Tirada | A", "1 o 2 | a", "3 a 8 | b"), ["d8 1,2=a 3..8=b"]),
        (table("2D | A", "2-6* | a", "7 (usual) | b", "8/9/10+ | c"), ["2d6 2..6=a 7=b 8,9,10..=c"]),
        (table("掷1d6 | A", "⚀ | a", "⚁-⚅ | b"), ["1d6 1=a 2..6=b"]),
        (table("d44 | A", "11-24 | a", "31-44 | b"), ["d4*10+d4 11..24=a 31..44=b"]),
        (table("d2,d2 | A", "1,1 | a", "1-2 | b", "2.1 | c", "2 2 | d"), ["d2*10+d2 11=a 12=b 21=c 22=d"]),
        ("Roll d4 on this table. It lasts.\n\n" + table("Sky | A", "1 | a", "2-4 | b"), ["d4 1=a 2..4=b"]),
        (table("k6 | A", "1-3 | a", "4-6 | b"), ["d6 1..3=a 4..6=b"]),
        ("!!! note\n\n    d2 | A\n    - | -\n    1 | a\n    2 | b", ["d2 1=a 2=b"]),
        ("> d2 | A\r\n> -|-\r\n> 1 | a\r\n> 2 | b\r\n", ["d2 1=a 2=b"]),
        ("<!-- rollbook: dice: d3 -->\n" + table("Level | A", "1 | a", "2-3 | b"), ["d3 1=a 2..3=b"]),
        (fence("Fetch, then carry", "Mend", "Bury"), ["d3 1=Fetch, then carry 2=Mend 3=Bury"]),
        (fence("- a, b", "- c, d"), ["d2 1=a, b 2=c, d"]),
        (fence("1. a", "1. b"), ["d2 1=a 2=b"]),
        (fence("d6 Weather", "1-2 a", "3-6 b"), ["d6 1..2=a 3..6=b"]),
        (fence("d6 wolves", "a bear"), ["d2 1=d6 wolves 2=a bear"]),
        (fence("Colour | Beast", "a | b", "c | d"), ["d2 1=a;b 2=c;d"]),
        (fence("Spell | A", "1 | a", "2-4 | b"), ["d4 1=a 2..4=b"]),
        (fence("Roll | Swing", "1 | a", "2-4 | b"), ["d4 1=a 2..4=b"]),
        (fence("Best of two | A", "1-5 | a", "6 | b"), ["Best of two 1..5=a 6=b"]),
        (fence("max(d4, d6) | A", "1-5 | a", "6 | b"), ["max(d4, d6) 1..5=a 6=b"]),
        (table("1W30 | A", "1-29 | a", "30 | b"), ["1d30 1..29=a 30=b"]),
        (table("d4 or d4+2 | A", "1-2 | a", "3-4 | b", "5-6 | c"), ["d4/d4+2 1..2=a 3..4=b 5..6=c"]),
        (table("D666 | A", "111-366 | a", "411-666 | b"), ["d6*100+d6*10+d6 111..366=a 411..666=b"]),
        (table("d666 | A", "1-600 | a", "601-666 | b"), ["d[1..666] 1..600=a 601..666=b"]),
        (
            table("d4 | 1-2 | 3-4", "1-2 | a | b", "3-4 | c | d"),
            ["d4*10+d4 11..12,21..22=a 13..14,23..24=b 31..32,41..42=c 33..34,43..44=d"],
        ),
        ("By level:\n\n" + table("d2 | 1 | 2", "1 | a | b", "2 | c | d"), ["d2 1=a;b 2=c;d"]),
        (table("d2 | A", "1 | He has lost", " | his way.", "2 | b"), ["d2 1=He has lost his way. 2=b"]),
        (table("d2 | A", "1 | One.", "^ | Two.", " | **Woods**", "2 | b"), ["d2 1=One. Two. 2=b"]),
        (table("d4 | A | B", "1-2 | a | b", "3 | ^^ | c", "4 | ^ | \\^"), ["d4 1..2=a;b 3=a;c 4=a;^"]),
        (table("d2 | A", "1 || a", "2 | b"), ["d2 1=a 2=b"]),
        (
            "<!-- rollbook: on -->\n" + table("Weight | A", "5 | a", "2 | b", "1 | c"),
            ["d8 1..5=a 6..7=b 8=c"],
        ),
        (fence("Weight | A", "3 | a", "2 | b", "0 | x", "1 | c"), ["d6 1..3=a 4..5=b 6=c"]),
        (fence("Weight | A", "60 | a", "6 | b"), ["d[1..66] 1..60=a 61..66=b"]),
        ("Roll here.\n\n" + table("A | Chance", "a | 70%", "b | 30%"), ["d100 1..70=a 71..100=b"]),
        (fence("# | A | Weight", "1 | a | 5", "2 | b | 9"), ["d2 1=a;5 2=b;9"]),
        (
            '<div><TABLE class="x">\n<thead><th>d3<th>A<th>B</th></th><thead>\n<tr><td>1<td rowspan=2>a *x* &amp; <b>y</b><td>b'
            '\n<tr><td>2<td><p>c</p><p>d</p><tr><td>3</td><td colspan="2">e</td></tr></TABLE></div>',
            ["d3 1=a *x* & y;b 2=a *x* & y;c d 3=e;"],
        ),
        (
            "<table><caption>Sky (d2)</caption><tr><td rowspan='2'>1<td>A.<tr><td>B.<tr><td>2<td>c</table>",
            ["d2 1=A. B. 2=c"],
        ),
        (
            "<table><tr><th>d2<th>d2<th>A<tr><td rowspan=2>1<td>1<td>a<tr><td>2<td>b<tr><td>2<td>1-2<td>c</table>",
            ["d2*10+d2 11=a 12=b 21..22=c"],
        ),
        (table("d2 | A | B", "1 | a | b", '2 | " | c'), ["d2 1=a;b 2=a;c"]),
        (
            "Roll: <table><tr><th rowspan=2>d2<th colspan=2>Name<tr><th>A<th>B<tr><td>1-2<td>a<td>b</table>",
            ["d2 1..2=a;b"],
        ),
        (fence("d6! | A", "1-5 | a", "7+ | b"), ["d6! 1..5=a 7..=b"]),
    ],
)
def test_a_random_table_is_read_as_it_is_written(read, convert, text, expected):
    html, errors = convert(text, "admonition")
    assert (read(text), errors) == (expected, "")
    assert (html.count("<rollbook-table"), html.lower().count("</table></rollbook-table>")) == (
        len(expected),
        1,
    )


@pytest.mark.parametrize(
    "text",
    [
        numbered("Level | Title", 20),
        "Roll a d20 to attack.\n\n" + numbered("Niveau | Titre", 20),
        "Roll 1d10 for hit points.\n\n" + numbered("Level | Title", 10),
        table("Level | Hit dice (d4) | Title", *(f"{n} | {n} | a" for n in range(1, 5))),
        numbered("# | What happens", 4),
        numbered("Wounds | Effect", 6),
        numbered("Role | Duty", 4),
        numbered("Rolle | Aufgabe", 4),
        numbered("Roll needed | Armour", 20),
        numbered("Dice | Chance", 6, "50%"),
        "## Map key\n\n" + numbered(" | ", 8),
        "## Fighter (d10)\n\n" + numbered("Circle | Title", 10),
        "Roll 3d6 for each.\n\n" + table("STR | Bonus", "3 | -1", "4-17 | 0", "18 | +1"),
        table("Range | Band", "1-10 | short", "11-100 | long"),
        numbered(" | ", 6, "30 gp"),
        numbered(" | ", 5),
        "## Turn order\n\n" + numbered(" | ", 6),
        "Look up the damage taken:\n\n" + numbered(" | ", 12),
        "Roll d8:\n\n" + numbered(" | ", 6),
        "Roll 2d6 or d11+1.\n\n" + table("Total | A", "2-6 | a", "7-12 | b"),
        table("Item | Price", "Rope | 1", "Lamp | 2", "Tent | 3", "Mule | 4"),
        table("Weapon | d6", "Axe | yes"),
        table(" | 1 | 2", *(f"{n} | a | b" for n in range(1, 5))),
        table("Result | A", "6- | a", "7-9 | b", "10+ | c"),
        table("d6 | A", "1-2 | a", "4-6 | b"),
        table("d6 | A", "1-3 | a", "3-6 | b"),
        table("d6 | A", "1-4 | a", "5-8 | b"),
        table("d6 | A", "1 | a", "two | b", "3-6 | c"),
        table("Errand", "Fetch", "Mend"),
        table("Errand", "Fetch", "Mend") + "^errands",
        "Roll 2d6 and use the lowest value.\n\n" + numbered("d6 | A", 6),
        "Roll 2d6:\n\n" + numbered("d6 | A", 6),
        "## Mood (2d6, take lowest)\n\n" + numbered("d6 | A", 6),
        numbered("d6 with advantage | A", 6),
        "Write `<table><tr><td>d2<td>A<tr><td>1-2<td>a</table>`.",
        "Roll twice, and keep the better.\n\n" + numbered("d6 | A", 6),
        "Roll 3d6. Drop the highest die.\n\n" + table("2d6 | A", "2-6 | a", "7-12 | b"),
        table(" | Spruch | Seite", *(f"{n} | Licht | {n}2" for n in range(1, 5))),
        table(" | Loitsu | Sivu", *(f"{n} | Valo | {n}2" for n in range(1, 5))),
        table("d4 | 1-2 | 3-6", "1-2 | a | b", "3-4 | c | d"),
        table("d2 | A", "1 | a", " | Or this", "2 | b"),
        table("d4 or d4+2 | A", "1-6 | a", "7 | b"),
        table("Weight | Item", "5 | Axe", "2 | Bow"),
        "Roll here.\n\n" + table("Chance | A", "50% | a", "25% | b", "10% | c"),
        "Roll for each.\n\n" + table("Chance | A", "50% | a", "50% | b"),
        "<table><tr><td>d2<td>A<tr><td>1<td><table><tr><td>a</table><tr><td>2<td>b</table>",
        "<table><tr><td>d2<td>A<tr><td>1<td>a<tr><td>2<td>b",
        "<pre>\n<table><tr><td>d2<td>A<tr><td>1<td>a<tr><td>2<td>b</table>\n</pre>",
        "| d2 | A |\n| 1 | a |\n| 2 | b |",
        "<!-- rollbook: off -->\n\n" + numbered("d2 | A", 2),
        "<!--\n" + numbered("d2 | A", 2) + "-->",
        "```markdown\n" + numbered("d2 | A", 2) + "```",
        "<details>\n\n" + numbered("d2 | A", 2) + "\n</details>",
        "Code:\n\n    d2 | A\n    - | -\n    1 | a\n    2 | b",
    ],
)
def test_any_other_table_is_left_just_as_it_is(read, convert, text):
    html, errors = convert(text)
    assert (read(text), errors) == ([], "")
    assert not re.search("rollbook-table|[\ufdd0-\ufdef]", html)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (fence("rule: reactions"), "line 2: This fence holds a table's rows, and takes no 'rule'"),
        (fence("Chance | A", "2-in-6 | a", "1-in-6 | b"), "may each be tested alone"),
        (fence("d2 | A | B", "1 | Old | a", "2 | mill ^| b"), "A cell ends in ^"),
        (fence("A | Weight", "a | 5", "b | 2"), "put them first"),
    ],
)
def test_a_fence_that_is_in_doubt_is_an_error(convert, text, reason):
    assert reason in convert(text)[1]


def test_a_table_in_html_keeps_its_markup_and_a_spanning_cell_is_marked_for_each_row(convert):
    one = '<table id="t"><tr><th>d3<th>A<th>B<tr><td>1-2<td rowspan="2"><i>a</i><td>[[roll d4]]<tr><td>3<td>c</table>'
    html, errors = convert(f"Before\n\n<div>{one} and {one}</div>\n\n*After*")
    assert (errors, html.count('<td rowspan="2" data-at="0.0.0 0.1.0"><i>a</i>')) == ("", 2)
    assert all(part in html for part in ("</div> and <div", 'data-roll="d4"', "66.7%", "<em>After</em>"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-2--1", [(-2, -1)]),
        ("−1 to +1", [(-1, 1)]),
        ("1, 3-4", [(1, 1), (3, 4)]),
        ("991–1,000", [(991, 1000)]),
        ("１～３", [(1, 3)]),  # noqa: RUF001
        ("3.", [(3, 3)]),
        ("1st", None),
        ("3 gp", None),
        ("2-in-6", None),
    ],
)
def test_ranges(text, expected):
    assert ranges(text) == expected


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("**Sour.** A [lamp](a_(b).md) (_heavy_)", ["Sour. A lamp (heavy)"]),
        (
            "salt &#124; chalk<br>or `a*b*` 2 * 3 snake_case_name",
            ["salt | chalk or a*b* 2 * 3 snake_case_name"],
        ),
        ("**[[roll 2d4]] wolves** at [[roll places]]", ["", "2d4", " wolves at ", "places", ""]),
        ("`dice: 2d4` newts", ["", "2d4", " newts"]),
        (r"`[[roll d6]]` \[[roll d6]]", ["[[roll d6]] [[roll d6]]"]),
        ("[[Roll Tables|the tables]]", ["the tables"]),
    ],
)
def test_a_cells_text_and_marks(cell, expected):
    assert pieces(cell) == expected
