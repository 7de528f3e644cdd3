"""A real browser, a server, and books to open in them."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from filelock import FileLock
from playwright.sync_api import Browser, ConsoleMessage, Page, Request, expect, sync_playwright

from browser import game
from browser.books import build, publish
from browser.chromium import launch
from browser.server import Server

ROOT = Path(__file__).parents[2]

# Python takes a while to start on a busy machine.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch(playwright) as chromium:
        yield chromium


@pytest.fixture
def serve() -> Iterator[Callable[..., str]]:
    """`serve(directory, prefix="/")` gives the URL of a folder, served until the test ends."""
    with ExitStack() as servers:
        yield lambda directory, prefix="/": servers.enter_context(Server(Path(directory), prefix)).url


@pytest.fixture
def problems() -> list[str]:
    """What has gone wrong in `page`. A test that expects errors checks them here, then clears the list."""
    return []


@pytest.fixture
def page(browser: Browser, problems: list[str]) -> Iterator[Page]:
    """A fresh visitor's tab. A console error, an exception or a request to another host fails the test."""

    def check_message(message: ConsoleMessage) -> None:
        if message.type == "error":
            problems.append(f"{message.text} ({message.location['url']})")

    def check_request(request: Request) -> None:
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and url.hostname != "127.0.0.1":
            problems.append(f"Request to another host: {request.url}")

    with browser.new_context(service_workers="block") as context:
        context.on("console", check_message)
        context.on("weberror", lambda error: problems.append(error.error.stack or error.error.message))
        context.on("request", check_request)
        yield context.new_page()
        assert not problems


@pytest.fixture(scope="session")
def book_url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """Our own book, built once for all test processes, and served under a sub-path."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    built, built_for = shared / "built-book", "http://127.0.0.1/my-game/"
    with FileLock(shared / "built-book.lock"):
        if not built.exists():
            build(ROOT, shared / "building-book", built_for)
            (shared / "building-book").rename(built)
    with Server(shutil.copytree(built, own / "served-book"), "/my-game/") as server:
        # Instant navigation follows only the links in the sitemap, and each process has its own port.
        sitemap = server.directory / "sitemap.xml"
        sitemap.write_text(sitemap.read_text().replace(built_for, server.url))
        yield server.url


@pytest.fixture(scope="session")
def game_url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """A small book with one of each widget."""
    book = tmp_path_factory.mktemp("game")
    with Server(book / "site", "/tiny/") as server:
        publish(book, server.url, game.PAGES, {"game.py": game.RULES})
        yield server.url


@pytest.fixture
def make_book(
    tmp_path_factory: pytest.TempPathFactory, serve: Callable[..., str]
) -> Callable[[dict[str, str], dict[str, str]], tuple[Path, str]]:
    """`make_book({"index.md": …}, {"game.py": …})` builds and serves a book, and gives its folder and URL."""

    def make(pages: dict[str, str], rules: dict[str, str]) -> tuple[Path, str]:
        book = tmp_path_factory.mktemp("book")
        url = serve(book / "site", "/tiny/")
        publish(book, url, pages, rules)
        return book, url

    return make
