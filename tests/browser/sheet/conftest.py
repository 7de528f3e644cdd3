"""One book for all these tests."""

import pytest

from browser.books import publish
from browser.server import Server
from browser.sheet import ranger
from browser.sheet.player import DOCS, PAGES, Player
from browser.waiting import visit_until_saved


@pytest.fixture(scope="session")
def sheets_url(tmp_path_factory, regular):
    book = tmp_path_factory.mktemp("sheets")
    with Server(book / "site", "/tiny/") as server:
        fen = ("fen_runners.py", "knacks.csv", "kit.csv")
        rules = {name: (DOCS / "cookbook/rules" / name).read_text("utf-8") for name in fen}
        publish(book, server.url, PAGES, rules | {"ranger.py": ranger.RULES})
        visit_until_saved(regular, f"{server.url}trek/")
        yield server.url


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
