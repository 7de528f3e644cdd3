"""A real browser, a server, and books to open in them."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from filelock import FileLock
from playwright.sync_api import (
    Browser,
    BrowserContext,
    ConsoleMessage,
    Page,
    Request,
    expect,
    sync_playwright,
)

from browser import game
from browser.books import build, publish
from browser.chromium import launch
from browser.server import Server
from browser.waiting import visit_until_saved

ROOT = Path(__file__).parents[2]
SHARED_BOOKS = ("game_url", "sheets_url")

# Python takes a while to start on a busy machine.
expect.set_options(timeout=30_000)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "first_visit: the reader has downloaded nothing, even of a shared book"
    )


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


@pytest.fixture(scope="session")
def regular(browser: Browser) -> Iterator[BrowserContext]:
    """One visitor to the books that many tests share. Python starts far sooner on a later visit."""
    with browser.new_context(service_workers="block") as context:
        yield context


@pytest.fixture
def visitor(browser: Browser, request: pytest.FixtureRequest) -> Iterator[BrowserContext]:
    """A reader with nothing in local storage, who has been here before if the book is a shared one."""
    books = [request.getfixturevalue(name) for name in SHARED_BOOKS if name in request.fixturenames]
    if not books or request.node.get_closest_marker("first_visit"):
        with browser.new_context(service_workers="block") as context:
            yield context
        return
    context = request.getfixturevalue("regular")
    yield context
    last = context.new_page()
    for tab in context.pages:
        if tab is not last:
            tab.close()
    for url in books:
        last.goto(f"{url}sitemap.xml")
        last.evaluate("localStorage.clear()")
    last.close()


@pytest.fixture
def page(visitor: BrowserContext, problems: list[str]) -> Iterator[Page]:
    """A new tab. A console error, an exception or a request to another host, in any tab, fails the test."""

    def check_message(message: ConsoleMessage) -> None:
        if message.type == "error":
            problems.append(f"{message.text} ({message.location['url']})")

    def check_request(request: Request) -> None:
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and url.hostname != "127.0.0.1":
            problems.append(f"Request to another host: {request.url}")

    listeners = {
        "console": check_message,
        "weberror": lambda error: problems.append(error.error.stack or error.error.message),
        "request": check_request,
    }
    for event, listener in listeners.items():
        visitor.on(event, listener)
    yield visitor.new_page()
    for event, listener in listeners.items():
        visitor.remove_listener(event, listener)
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
def game_url(tmp_path_factory: pytest.TempPathFactory, regular: BrowserContext) -> Iterator[str]:
    """A small book with one of each widget."""
    book = tmp_path_factory.mktemp("game")
    with Server(book / "site", "/tiny/") as server:
        publish(book, server.url, game.PAGES, {"game.py": game.RULES})
        visit_until_saved(regular, server.url)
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
