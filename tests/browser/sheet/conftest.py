"""One book for all these tests."""

import pytest

from browser.sheet import ranger
from browser.sheet.player import DOCS, PAGES, Player


@pytest.fixture(scope="session")
def sheets_url(regular):
    fen = ("fen_runners.py", "knacks.csv", "kit.csv")
    rules = {name: (DOCS / "cookbook/rules" / name).read_text("utf-8") for name in fen}
    return regular.book(PAGES, rules | {"ranger.py": ranger.RULES}, first="trek/").url


@pytest.fixture
def ann(page, sheets_url):
    return Player(page, sheets_url + "trek/").make("Ann")


@pytest.fixture
def ada(page, sheets_url):
    """She has 140 Constitution in StarPool."""
    return Player(page, sheets_url + "starcluster/").make("Ada")


@pytest.fixture
def wren(page, sheets_url):
    return Player(page, sheets_url + "ranger/").make("Wren")
