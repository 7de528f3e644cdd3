"""One book for all these tests."""

import pytest

from browser.books import publish
from browser.server import Server
from browser.sheet import ranger
from browser.sheet.player import PAGES, Player
from browser.waiting import visit_until_saved


@pytest.fixture(scope="session")
def sheets_url(tmp_path_factory, regular):
    book = tmp_path_factory.mktemp("sheets")
    with Server(book / "site", "/tiny/") as server:
        publish(book, server.url, PAGES, {"ranger.py": ranger.RULES})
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
