"""Figures that are kept between builds."""

import re

import pytest
from mkdocs.commands.build import build as build_site
from mkdocs.config import load_config

from rollbook.core import language
from rollbook.core.errors import DISAGREEMENT
from rollbook_site import kept
from rollbook_site.browser import pyodide
from rollbook_site.rules import Rules

FILES = {
    "mkdocs.yml": "site_name: Book\ntheme: {name: null, custom_dir: theme, language: en}\nplugins: [rollbook]\n",
    "theme/main.html": "<head></head>{{ page.content }}",
    "rules/helpers.py": "BONUS = 1\n",
    "rules/beasts.csv": "name,bite\nWolf,10\n",
    "rules/game.py": """
from dataclasses import dataclass
import helpers
from rollbook import data, rule

@dataclass(frozen=True)
class Beast:
    name: str
    bite: int

WOLF = data("beasts.csv", Beast)[0]

@rule
def bite(dice):
    return dice.roll(1, 4).total() + helpers.BONUS + WOLF.bite
""",
    "docs/index.md": """# Home

One rule: be kind. A bite does [[mean bite]], and it rains [[chance weather: result == Rain]] of the time.

```odds
rule: bite
```
""",
    "docs/weather.md": "# Weather\n\nLook up.\n\n| d4 | Weather |\n| --- | --- |\n| 1 | Rain |\n| 2-4 | Sun |\n",
}
TWO_FACED = """
@rule
def two_faced(dice, side: int = 1):
    return dice.roll(1, 2).total() + 2 * (side > 1 and "Unseen" in type(dice).__name__)
"""
AS_WRITTEN = ["13.5", "25.0%"]


class Book:
    def __init__(self, root, monkeypatch):
        self.root, self._asked, send = root, [], Rules._send_requests
        monkeypatch.setattr(
            Rules, "_send_requests", lambda *given: [self._asked.extend(given[1]), send(*given)]
        )
        for name, text in FILES.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new))

    def build(self):
        """Its live numbers, and whether the rules were asked for a fence or a mark."""
        self._asked.clear()
        config = load_config(str(self.root / "mkdocs.yml"))
        try:
            build_site(config)
        finally:
            config.plugins.on_shutdown()
            language.choose({})
        page = (self.root / "site/index.html").read_text(encoding="utf-8")
        has_worked = any(re.match(r'{"ask": "(fence|mark)', each) for each in self._asked)
        return re.findall(r'rb-live-number"[^>]*>([^<]*)', page), has_worked


@pytest.fixture
def book(tmp_path, monkeypatch):
    """Replies are kept apart from those of other tests, and Pyodide is shared with them. Nothing is bundled."""
    entries = {}
    monkeypatch.setattr(kept, "cache", type("Cache", (), {"load": entries.get, "store": entries.__setitem__}))
    monkeypatch.setattr("rollbook_site.book.Book.publish", lambda *_: None)
    return Book(tmp_path, monkeypatch)


def test_an_edit_to_text_works_nothing_out_again_here_or_in_the_browsers_python(tmp_path, monkeypatch):
    book = Book(tmp_path, monkeypatch)
    book.edit("docs/index.md", "```odds", "```roller")
    book.edit("rules/helpers.py", "BONUS", f"FRESH = {str(tmp_path.stat().st_mtime_ns)!r}\nBONUS")
    assert book.build() == (AS_WRITTEN, True)
    first = (tmp_path / "site/index.html").read_bytes()
    monkeypatch.setattr(pyodide, "run", None)
    book.edit("docs/index.md", "be kind", "be fair")
    book.edit("docs/weather.md", "Sun |\n", "Sun |\n\nThen look down.\n")
    assert book.build() == (AS_WRITTEN, False)
    assert (tmp_path / "site/index.html").read_bytes() == first.replace(b"be kind", b"be fair")


def test_each_thing_that_a_figure_depends_on_moves_it(book):
    assert book.build() == (AS_WRITTEN, True)
    for name, old, new, figures in [
        ("rules/game.py", "roll(1, 4)", "roll(1, 6)", ["14.5", "25.0%"]),
        ("rules/helpers.py", "1", "2", ["15.5", "25.0%"]),
        ("rules/beasts.csv", "10", "20", ["25.5", "25.0%"]),
        ("docs/weather.md", "| 1 | Rain |\n| 2-4", "| 1-2 | Rain |\n| 3-4", ["25.5", "50.0%"]),
        ("mkdocs.yml", "language: en", "language: de", ["25,5", "50,0\xa0%"]),
    ]:
        book.edit(name, old, new)
        assert book.build() == (figures, True), name
    assert not book.build()[1]


def test_a_change_to_rollbook_works_everything_out_again(book, monkeypatch):
    (engine := book.root / "engine").mkdir()
    monkeypatch.setattr(kept, "ENGINE", engine)
    assert [book.build()[1] for _ in range(2)] == [True, False]
    (engine / "odds.py").write_text("MENDED = True")
    assert book.build()[1]


@pytest.mark.parametrize("place", ["from rollbook import", "    return"])
def test_nothing_is_kept_of_rules_that_import_from_outside_the_book(book, monkeypatch, place):
    monkeypatch.setenv("PYTHONPATH", str(book.root))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    (book.root / "house.py").write_text("BONUS = 1")
    book.edit("rules/game.py", place, f"{'    ' * place.startswith(' ')}import house\n{place}")
    book.edit("rules/game.py", "helpers.BONUS", "house.BONUS")
    assert book.build()[0] == AS_WRITTEN
    book.edit("house.py", "1", "5")
    assert book.build()[0][0] == "17.5"


def test_nothing_is_kept_of_rules_that_read_a_file_through_pythons_own_modules(book):
    (settings := book.root / "house.ini").write_text("[house]\nbonus = 1")
    reading = f"import configparser\nHOUSE = configparser.ConfigParser()\nHOUSE.read({str(settings)!r})\n"
    book.edit("rules/helpers.py", "BONUS = 1", reading + "BONUS = HOUSE.getint('house', 'bonus')")
    assert book.build()[0] == AS_WRITTEN
    book.edit("house.ini", "1", "5")
    assert book.build()[0][0] == "17.5"


def test_data_behind_a_link_counts(book):
    (book.root / "elsewhere").mkdir()
    (book.root / "rules/beasts.csv").rename(book.root / "elsewhere/beasts.csv")
    (book.root / "rules/data").symlink_to(book.root / "elsewhere")
    book.edit("rules/game.py", '"beasts.csv"', '"data/beasts.csv"')
    assert book.build()[0] == AS_WRITTEN
    book.edit("elsewhere/beasts.csv", "10", "20")
    assert book.build()[0][0] == "23.5"


def test_every_build_says_why_a_fence_is_an_estimate_and_no_page_does(book, caplog):
    fence = "```odds\nrows: {rule: [30d10000, 29d10000]}\nmean: result\n```\n"
    (book.root / "docs/big.md").write_text(fence + "\n" + fence.replace("mean:", "estimate: yes\nmean:"))
    caplog.set_level("INFO")
    for _ in range(2):
        caplog.clear()
        book.build()
        (said,) = [text for text in caplog.messages if "is an estimate" in text]
        assert "big.md, line 1 is an estimate: " in said
        assert "branches" in said
    page = (book.root / "site/big/index.html").read_text(encoding="utf-8")
    assert page.count("Estimated from") == 2
    assert "branches" not in page


def test_a_fault_that_the_check_finds_is_told_by_every_build_and_by_a_command(book, caplog, rollbook):
    (book.root / "rules/more.py").write_text(f"from rollbook import rule\n{TWO_FACED}")
    (book.root / "docs/more.md").write_text("```odds\nrule: two-faced\nrows: {side: 1..3}\nmean: result\n```")
    for _ in range(2):
        caplog.clear()
        book.build()
        assert any(each.levelname == "WARNING" and DISAGREEMENT in each.message for each in caplog.records)
    assert f"rollbook: {DISAGREEMENT}" in rollbook("odds", "two-faced", "side=2").stderr
