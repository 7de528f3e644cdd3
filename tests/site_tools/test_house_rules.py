"""What a `house-rules` fence offers and moves, and that its figures are those of an edited source."""

import ast
import json
import re
import shutil
from html import unescape
from pathlib import Path

import pytest
from markdown import Markdown

from rollbook import RollbookError
from rollbook_site import browser, project
from rollbook_site.book import ENGINE
from rollbook_site.contents import sources
from rollbook_site.fences import Page, RollbookExtension
from rollbook_site.house import House
from rollbook_site.privacy.widgets import Asking
from rollbook_site.rules import Rules

RULES = {
    "game.py": """
from rollbook import *
TARGET, SIDES = 4, 6
LIMITS = {"low": 1}
KEPT = []
PLUG_INS = Slot("system", object)

def keep(value):
    KEPT.append(value)

keep(TARGET)

def passes(total):
    return total >= TARGET

def throw(dice):
    return dice.roll(1, SIDES).total()

@rule
def direct(dice):
    return int(passes(throw(dice)))

@rule
def kept(dice):
    return KEPT[0]

@rule
def slotted(dice):
    return PLUG_INS["extra"](dice)

@rule
def from_a_table(dice):
    return len(table("luck")(dice))

@rule
def unmoved(dice):
    return throw(dice) + LIMITS["low"]
""",
    "extra.py": """
import game
from rollbook import rule
from game import passes as beats

game.PLUG_INS.add("extra", lambda dice: game.TARGET)

@rule
def renamed(dice):
    return int(beats(3))

@rule
def lazily(dice):
    from game import TARGET
    return TARGET
""",
    "hidden.py": """
import game
from game import throw
from rollbook import rule
TARGET = 5

def passes(total):
    return total > TARGET

@rule
def secret(dice):
    return int(passes(throw(dice) + game.SIDES))
""",
}
OFFER = "```house-rules\nconstants: {game.TARGET: 1..6}\n```\n"
TABLE = "```random-table\ntitle: Luck\nd2 | Luck\n1 | [[roll direct]]\n2 | None\n```\n"


def converted(rules, texts, house=None):
    """Each page's HTML, and the page."""
    house, extension = house or House(texts.values(), rules.ask), RollbookExtension()
    for name, text in texts.items():
        extension.page = page = Page(name, text, Asking(house.following(rules.ask, "")))
        blocks = ["admonition", "tables", "pymdownx.details", "pymdownx.superfences", "pymdownx.tabbed"]
        yield Markdown(extensions=[extension, *blocks]).convert(text), page


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    files = {f"rules/{name}": text for name, text in RULES.items()}
    for name, text in (files | {"docs/index.md": TABLE, "mkdocs.yml": "site_name: Test"}).items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    with Rules.of(project.find(root)) as rules:
        yield rules


def test_only_what_an_offer_can_move_carries_its_request_and_is_published(rules):
    moved = ["direct", "kept", "slotted", "from-a-table", "renamed", "lazily"]
    marks = [f"[[mean {name}]]" for name in [*moved, "unmoved", "secret", "2d6"]]
    text = " ".join([*marks, "[[value hidden.TARGET]]", "[[value LIMITS.low]]"])
    house = House([OFFER], rules.ask)
    ((html, page),) = converted(rules, {"index.md": text}, house)
    assert not page.errors
    assert [json.loads(unescape(spec))["rule"] for spec in re.findall('data-spec="(.*?)"', html)] == moved
    assert page.uses == {"rules.game", "rules.extra"}
    assert house.remarks() == [
        f"House rules can move these, so they are published: {', '.join(sorted(moved))}."
    ]


def test_a_book_that_offers_none_has_nothing_more(rules):
    ((html, page),) = converted(rules, {"index.md": "[[mean direct]]"})
    assert ("data-" not in html, page.trials, House().head()) == (True, [], "")
    assert not any(b"rb-unworked" in content for content in browser.scripts().files.values())


@pytest.mark.parametrize(
    ("constants", "said"),
    [
        ("{SIDES: 8..12}", "line 2: SIDES is 6 in the rules, which this leaves out"),
        ("{SIDES: all}", "Give the values that SIDES may take"),
        ("{SIDES: [6, many]}", "must be a whole number"),
        ("{SIDS: 1..6}", "Did you mean 'SIDES'"),
        ("{SIDES: {lable: Sides, values: 1..6}}", "Did you mean 'label'"),
        ("{TARGET: 1..6}", "Name its module too"),
        ("{game.TARGET: 1..5}", "Two fences offer TARGET with different values"),
        ("{}", "Name the constants to offer"),
    ],
)
def test_a_wrong_offer_names_its_cause(rules, constants, said):
    texts = {"index.md": f"```house-rules\nconstants: {constants}\n```", "other.md": OFFER}
    assert said in next(converted(rules, texts))[1].errors[0]


def test_an_offer_on_a_locked_page_is_not_named_on_the_others(rules):
    house = House([OFFER], rules.ask)
    ((html, _),) = converted(rules, {"index.md": OFFER}, house)
    house.check([html])
    with pytest.raises(RollbookError, match="Another plugin hides a house-rules fence"):
        house.check(["<input type=password>"])


def edited(engine, values):
    """Write the new values into the games' own files."""
    left = dict(values)
    for file in (engine / "games").rglob("*.py"):
        lines, module = file.read_text().split("\n"), ".".join(file.with_suffix("").parts[-2:])
        for node in ast.parse("\n".join(lines)).body:
            if isinstance(node, ast.Assign):
                pairs = zip(
                    getattr(node.targets[0], "elts", node.targets),
                    getattr(node.value, "elts", [node.value]),
                    strict=False,
                )
                for name, value in reversed(list(pairs)):
                    if text := left.pop(f"{module}.{ast.unparse(name)}", None):
                        line = lines[value.lineno - 1]
                        lines[value.lineno - 1] = (
                            line[: value.col_offset] + text + line[value.end_col_offset :]
                        )
        file.write_text("\n".join(lines))
    assert not left


def test_our_whole_book_under_house_rules_is_the_book_with_its_source_edited(tmp_path):
    book = project.find(Path(__file__).parent)
    with Rules.of(book) as own:
        house = House(sources(book).values(), own.ask)
        offers = json.loads(unescape(re.search("content='(.*)'", house.head())[1]))
        values = {offer["constant"]: str(int(offer["book"]) + 1) for offer in offers}
        edited(shutil.copytree(ENGINE, tmp_path / "rollbook", ignore=shutil.ignore_patterns("*.pyc")), values)
        with Rules.of(book, tmp_path) as other:
            # What the edited source gives is stamped, so that nothing is worked out three times.
            pages = [page for _, page in converted(other, sources(book), house)]
        counts = {"moved": 0, "unmoved": 0, "flipped": 0}
        for request, theirs in (pair for page in pages for pair in page.ask.asked):
            # The last two show the book's own code, and say so.
            if request["ask"] in ("fence.house-rules", "fence.rule-source", "fence.playground"):
                continue
            is_moved = "error" in theirs or "data-house" in theirs["html"]
            ours = own.ask(request | {"house": values} if is_moved else request)
            if "error" in theirs and request["ask"] == "fence.claim":
                was_held = request["spec"].get("holds") != "no"
                assert f'data-holds="{"no" if was_held else "yes"}"' in ours["html"], request
                counts["flipped"] += 1
            else:
                assert (ours.get("error"), ours.get("figures")) == (
                    theirs.get("error"),
                    theirs.get("figures"),
                )
                assert ours.get("html", "") in theirs.get("html", ""), request
                counts["moved" if is_moved else "unmoved"] += 1
    assert len(values) > 20
    assert min(counts.values()) > 0, counts
