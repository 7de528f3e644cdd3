"""A book with no network, and a book that changes under its reader."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import rollbook_site
from browser.books import build, publish
from browser.chromium import find
from browser.server import Server
from browser.waiting import SNAPSHOT_IS_SAVED, until

RULE = """\
from rollbook import Dice, rule

@rule
def edition(dice: Dice) -> int:
    return {number}
"""
PAGE = "# {title}\n\nEdition {number}. [One](index.md) [Two](two.md)\n\n```roller\nrule: edition\n```"
IS_WAITING = "async (url) => Boolean((await navigator.serviceWorker.getRegistration(url))?.waiting)"
KEPT = """async ([url, text]) => {
  const { scope, active, installing, waiting } = await navigator.serviceWorker.getRegistration(url) ?? {};
  if (scope != url || active?.state != "activated" || installing || waiting) return false;
  const names = (await caches.keys()).filter((name) => name.startsWith(`rollbook site ${url} `));
  const page = names.length == 1 && await caches.match(`${url}index.html`, { cacheName: names[0] });
  return page && (await page.text()).includes(text);
}"""


def publish_edition(folder, url, number, settings=""):
    titles = {"index.md": "One", "two.md": "Two", "épée & co.md": "Three"}
    pages = {name: PAGE.format(title=title, number=number) for name, title in titles.items()}
    publish(folder, url, pages, {"game.py": RULE.format(number=number)}, settings)


@pytest.fixture(scope="module")
def first_edition(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edition")
    with Server(folder / "site", "/game/") as server:
        publish_edition(folder, server.url, 111)
        yield folder, server


@pytest.fixture
def host(first_edition, tmp_path):
    """It serves a copy, which the test may change."""
    folder, server = first_edition
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    server.directory, server.reachable = tmp_path / "site", True
    server.lost, server.cut_off, server.requested = {}, {}, []
    return server


@pytest.fixture
def reader(browser):
    """A tab that allows service workers."""
    with browser.new_context() as context:
        yield context.new_page()


def expect_edition(page, number):
    """The text and the roller agree."""
    expect(page.get_by_role("article")).to_contain_text(f"Edition {number}")
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.locator(".rb-result")).to_contain_text(str(number))


def follow(page, name):
    page.get_by_role("article").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_contain_text(name)


def wait_until_kept(page, url, text):
    def stop_the_old_worker():
        """A new worker waits for this, which Chromium does not do to an idle one under a debugger."""
        if page.evaluate(IS_WAITING, url):
            page.wait_for_timeout(500)  # For requests under way, and in case it goes by itself.
        if page.evaluate(IS_WAITING, url):
            session = page.context.new_cdp_session(page)
            session.send("ServiceWorker.enable")
            session.send("ServiceWorker.stopAllWorkers")

    until(page, KEPT, [url, text], meanwhile=stop_the_old_worker)


def disconnect(page, server):
    """Leave the reader with nothing but the service worker's copy."""
    server.reachable = False
    page.evaluate("""async () => {
      for (const name of await caches.keys()) if (name.includes(" python")) await caches.delete(name);
    }""")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def test_every_page_and_roller_works_offline_after_one_visit_though_a_request_was_lost(reader, host):
    host.lost["/game/two/index.html"] = 1
    reader.goto(host.url)
    expect(reader.locator("footer")).to_contain_text("is saved for offline use")
    assert not any(host.lost.values())
    disconnect(reader, host)
    for address in ("two/?from=link", "two/index.html", "two", "épée & co/", ""):
        reader.goto(host.url + address)
        expect(reader.get_by_role("article")).to_contain_text("Edition 111")
    expect_edition(reader, 111)
    expect(reader.locator("footer")).to_contain_text("is saved for offline use")
    follow(reader, "Two")
    expect_edition(reader, 111)


def test_a_copy_that_another_app_clears_is_made_again_and_no_file_in_it_is_cut_short(reader, host):
    reader.goto(host.url)
    wait_until_kept(reader, host.url, "Edition 111")
    reader.evaluate("async () => { for (const name of await caches.keys()) await caches.delete(name); }")
    host.lost["/game/two/index.html"] = 1000
    host.cut_off = {path.name: 1 for path in host.directory.glob("assets/rollbook/python/*")}
    reader.context.new_cdp_session(reader).send("Network.clearBrowserCache")
    follow(reader, "One")
    expect(reader.locator("footer")).to_contain_text("not yet saved")
    host.lost.clear()
    follow(reader, "Two")
    expect(reader.locator("footer")).to_contain_text("is saved for offline use")
    disconnect(reader, host)
    reader.goto(f"{host.url}two/")
    expect_edition(reader, 111)


STORED = """async () => {
  const files = [];
  for (const name of await caches.keys()) {
    const cache = await caches.open(name);
    for (const key of await cache.keys()) if ((await (await cache.match(key)).blob()).size) files.push(key.url);
  }
  return files;
}"""


def test_a_book_at_several_paths_keeps_one_runtime_and_no_copy_of_an_upload_that_is_gone(reader, host):
    built = host.directory.rename(host.directory.with_name("built"))
    for upload in "123":
        shutil.copytree(built, host.directory / upload)
        if upload == "3":
            shutil.rmtree(host.directory / "1")
        reader.goto(f"{host.url}{upload}/")
        wait_until_kept(reader, f"{host.url}{upload}/", "Edition 111")
        until(reader, SNAPSHOT_IS_SAVED)
    files = reader.evaluate(STORED)
    assert [sum(f"/{role}." in file for file in files) for role in ("wasm", "later", "snapshot")] == [2, 1, 1]
    assert [f"{host.url}{upload}/index.html" in files for upload in "123"] == [False, True, True]
    disconnect(reader, host)
    reader.goto(f"{host.url}2/two/")
    expect_edition(reader, 111)


def test_a_copy_that_failed_says_so_and_goes_on_from_where_it_was(reader, host):
    host.lost["/game/two/index.html"] = 1000
    reader.goto(host.url)
    expect(reader.locator("footer")).to_contain_text("not yet saved")
    host.lost.clear()
    follow(reader, "Two")
    expect(reader.locator("footer")).to_contain_text("is saved for offline use")
    assert host.requested.count("/game/index.html") == 1


def test_new_text_that_an_open_tab_has_met_is_kept(reader, host, tmp_path):
    reader.goto(host.url)
    wait_until_kept(reader, host.url, "Edition 111")
    for page in ("index.md", "two.md"):
        with (tmp_path / "docs" / page).open("a") as source:
            source.write("\n\nErrata.")
    build(tmp_path, host.directory, host.url)
    host.lost["/game/service-worker.js"] = 1000
    follow(reader, "Two")
    host.reachable = False
    reader.reload()
    expect(reader.get_by_role("article")).to_contain_text("Errata")

    host.reachable, host.lost = True, {}
    follow(reader, "Two")
    wait_until_kept(reader, host.url, "Errata")
    disconnect(reader, host)
    reader.goto(host.url)
    expect(reader.get_by_role("article")).to_contain_text("Errata")


@pytest.mark.parametrize(
    ("habit", "addresses"),
    [({"has_index": False}, ["index.html", "two.html"]), ({"drops_html": True}, ["", "two", "two.html"])],
    ids=["itch.io", "Cloudflare Pages"],
)
def test_the_book_works_offline_on_other_hosts(reader, tmp_path, habit, addresses):
    with Server(tmp_path / "site", "/game/") as host:
        vars(host).update(habit)
        publish_edition(tmp_path, host.url, 111, "use_directory_urls: false")
        reader.goto(host.url + addresses[0])
        wait_until_kept(reader, host.url, "Edition 111")
        reader.goto(f"{host.url}two.html")
        expect(reader.get_by_role("article")).to_contain_text("Edition 111")
        disconnect(reader, host)
        for address in addresses:
            reader.goto(host.url + address)
            expect(reader.get_by_role("article")).to_contain_text("Edition 111")
        expect_edition(reader, 111)
        follow(reader, "One")


def test_the_book_can_be_installed(browser, host, tmp_path):
    # A private window, which is what a new context is, installs nothing.
    with browser.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=find(browser.browser_type)
    ) as context:
        page = context.new_page()
        page.goto(f"{host.url}two/")
        session = context.new_cdp_session(page)
        assert session.send("Page.getAppManifest")["url"] == f"{host.url}manifest.webmanifest"
        assert session.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}


def test_an_open_tab_moves_to_a_new_edition_whole_and_keeps_it(reader, host, tmp_path):
    reader.goto(host.url)
    wait_until_kept(reader, host.url, "Edition 111")
    publish_edition(tmp_path, host.url, 222)
    expect_edition(reader, 111)
    follow(reader, "Two")
    expect_edition(reader, 222)
    wait_until_kept(reader, host.url, "Edition 222")
    disconnect(reader, host)
    reader.goto(host.url)
    expect_edition(reader, 222)


def test_a_half_published_edition_does_not_replace_the_kept_one(reader, host, tmp_path):
    reader.goto(host.url)
    wait_until_kept(reader, host.url, "Edition 111")
    old_page = (host.directory / "two/index.html").read_bytes()
    publish_edition(tmp_path, host.url, 222)
    (host.directory / "two/index.html").write_bytes(old_page)
    state = reader.evaluate("""async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((resolve) => installing.onstatechange = resolve);
      return installing.state;
    }""")
    assert state == "redundant"
    disconnect(reader, host)
    reader.goto(host.url)
    expect_edition(reader, 111)


def test_a_book_built_by_a_newer_rollbook_brings_its_own_scripts(page, host, tmp_path, monkeypatch):
    page.goto(host.url)
    expect_edition(page, 111)
    newer = shutil.copytree(Path(rollbook_site.__file__).parent, tmp_path / "newer/rollbook_site")
    with (newer / "assets/page/dom.js").open("a") as script:
        script.write("window.isNewer = true;")
    monkeypatch.setenv("PYTHONPATH", str(newer.parent))
    publish_edition(tmp_path, host.url, 222)
    follow(page, "Two")
    page.wait_for_function("window.isNewer")
    expect_edition(page, 222)


def test_a_page_whose_rules_are_gone_asks_to_be_reloaded(page, host, tmp_path, problems):
    old_page = (host.directory / "index.html").read_text(encoding="utf-8")
    publish_edition(tmp_path, host.url, 222)
    page.route(host.url, lambda route: route.fulfill(body=old_page, content_type="text/html"), times=1)
    page.goto(host.url)
    expect(page.locator("rollbook-roller")).to_contain_text("The book has been updated")
    page.locator("rollbook-roller").get_by_role("button", name="Try again").click()
    expect_edition(page, 222)
    problems.clear()


def test_two_books_on_one_host_keep_their_own_copies(reader, host, tmp_path):
    inner = f"{host.url}inner/"
    publish_edition(tmp_path / "inner", inner, 333)
    (tmp_path / "inner/site").rename(host.directory / "inner")
    books = {host.url: 111, inner: 333}
    for url, number in books.items():
        reader.goto(url)
        wait_until_kept(reader, url, f"Edition {number}")
    disconnect(reader, host)
    for url, number in books.items():
        reader.goto(url)
        expect(reader.get_by_role("article")).to_contain_text(f"Edition {number}")
    expect_edition(reader, 333)


def test_a_preview_removes_the_service_worker_of_a_book_once_served_there(reader, host):
    reader.goto(host.url)
    wait_until_kept(reader, host.url, "Edition 111")
    index = host.directory / "index.html"
    index.write_bytes(index.read_bytes().replace(b'"preview":false', b'"preview":true'))
    reader.reload()
    until(reader, "async () => !await navigator.serviceWorker.getRegistration()")
