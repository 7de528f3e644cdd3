"""A real browser, a server, and books to open in them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import (
    Browser,
    BrowserContext,
    ConsoleMessage,
    Page,
    Playwright,
    Request,
    expect,
    sync_playwright,
)

from browser import game
from browser.books import build, publish
from browser.chromium import launch_lean
from browser.server import Server
from browser.waiting import visit_until_saved

ROOT = Path(__file__).parents[2]

# Python takes a while to start on a busy machine.
expect.set_options(timeout=60_000)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "first_visit: the reader has downloaded nothing, even of a shared book"
    )
    config.addinivalue_line("markers", "long_odds: a first visit, in a browser that optimises Python's wasm")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    """Tests that share a book go to one worker, so that it is built once."""
    for item in items:
        if "browser" in item.fixturenames:
            books = (name for name in ("book_url", "game_url", "sheets_url") if name in item.fixturenames)
            item.add_marker(pytest.mark.xdist_group(next(books, item.path.stem)))


@pytest.fixture(scope="session")
def driver() -> Iterator[Playwright]:
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(driver: Playwright) -> Iterator[Browser]:
    """It does not optimise Python's wasm, which would be a third of the work of a short visit."""
    with launch_lean(driver, "--js-flags=--liftoff-only") as chromium:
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


class Regular:
    """One visitor to the books that many tests share. Python starts far sooner on a later visit."""

    def __init__(self, context: BrowserContext, folders: pytest.TempPathFactory, servers: ExitStack) -> None:
        self.context, self._folders, self._servers = context, folders, servers
        self._blank, self._origins = context.new_page(), []

    def book(
        self, pages: dict[str, str], rules: dict[str, str], settings: str = "", first: str = ""
    ) -> Server:
        """Build and serve a book with no search, and visit its `first` page, which must have a widget."""
        folder = self._folders.mktemp("book")
        server = self._servers.enter_context(Server(folder / "site", "/tiny/"))
        publish(folder, server.url, pages, rules, f"plugins: [rollbook]\n{settings}")
        visit_until_saved(self.context, server.url + first)
        self._origins.append(server.url.removesuffix(server.prefix))
        return server

    def forget(self) -> None:
        session = self.context.new_cdp_session(self._blank)
        for origin in self._origins:
            session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "local_storage"})
        session.detach()

    def leave(self) -> None:
        for tab in self.context.pages:
            if tab is not self._blank:
                tab.close()


@pytest.fixture(scope="session")
def regular(browser: Browser, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Regular]:
    context = browser.new_context(service_workers="block", reduced_motion="reduce")
    with ExitStack() as servers, context:
        yield Regular(context, tmp_path_factory, servers)


@pytest.fixture
def visitor(driver: Playwright, browser: Browser, request: pytest.FixtureRequest) -> Iterator[BrowserContext]:
    """A reader with nothing in local storage, who has been here before if the book is a shared one."""
    if request.node.get_closest_marker("long_odds"):
        with launch_lean(driver) as usual:
            yield usual.new_context(service_workers="block")
        return
    if "regular" not in request.fixturenames or request.node.get_closest_marker("first_visit"):
        with browser.new_context(service_workers="block") as context:
            yield context
        return
    regular = request.getfixturevalue("regular")
    regular.forget()
    yield regular.context
    regular.leave()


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
    """Our own book, served under a sub-path."""
    with Server(tmp_path_factory.mktemp("site"), "/my-game/") as server:
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("DENO_V8_FLAGS")  # Its trial is long.
            build(ROOT, server.directory, server.url)
        yield server.url


@pytest.fixture(scope="session")
def game_url(regular: Regular) -> str:
    """A small book with one of each widget."""
    return regular.book(game.PAGES, {"game.py": game.RULES}).url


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
