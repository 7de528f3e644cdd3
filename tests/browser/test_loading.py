"""Starting Python in the page, and keeping the page alive whatever a rule does."""

import pytest
from playwright.sync_api import expect

from browser.waiting import SNAPSHOT_IS_SAVED, until
from rollbook.core import limits
from rollbook_site.browser import scripts
from rollbook_site.browser.assets import SOURCE

RULES = """\
from rollbook import Dice, rule

@rule
def echo(dice: Dice, number: int = 0) -> int:
    return number

@rule
def luck(dice: Dice) -> int:
    return dice.roll(5, 1000).total()

@rule
def names(dice: Dice) -> str:
    return " ".join({"Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak", "Pine", "Yew"})

@rule
def for_ever(dice: Dice) -> int:
    while True:
        pass

@rule
def stubborn(dice: Dice, rounds: int = 0) -> int:
    return sum(number % 2 for number in range(rounds))

@rule
def hungry(dice: Dice) -> int:
    return len(bytearray(200_000_000))

@rule
def rare(dice: Dice) -> int:
    try:
        import statistics
    except Exception:
        return -1
    return statistics.median([1, 2, 3])

@rule
def nested(dice: Dice, depth: int) -> int:
    return dice.roll(1, 1).total() + (nested(dice, depth - 1) if depth else 0)
"""
PAGES = {"index.md": "# Plain\n\n[Play](play.md)", "play.md": "# Play\n\n```roller\nrule: luck\n```"}
PAGES["two.md"] = "# Two\n\n```roller\nrule: stubborn\n```\n\n```roller\nrule: echo\n```"
HELPERS = """async (url) => {
  window.python = (await import(`${url}SCRIPTS/rollbook.js`)).modules["python/python.js"];
  python.watch((status) => window.current = status);
  window.roll = async (rule, inputs = {}, lane) => {
    const reply = await python.ask({ ask: "roll", rule, inputs, seed: 1 }, lane);
    return reply?.data ? reply.data.result : reply;
  };
}""".replace("SCRIPTS", scripts().folder)


@pytest.fixture(scope="module")
def book(regular):
    return regular.book(PAGES, {"game.py": RULES}, first="play/")


@pytest.fixture
def tab(page, book):
    """The page with no widget, so that the test makes the only requests."""
    book.requested.clear()
    page.goto(book.url)
    page.evaluate(HELPERS, book.url)
    return page


def runtime_files(server):
    return {path.split("/")[-1].split(".")[0] for path in server.requested if "/rollbook/python/" in path}


@pytest.mark.first_visit
def test_a_page_with_no_widget_fetches_no_runtime_until_a_link_leads_to_one(tab, book):
    tab.wait_for_load_state("networkidle")
    assert not runtime_files(book)
    tab.get_by_role("article").get_by_role("link", name="Play").click()
    tab.get_by_role("button", name="Roll", exact=True).click()
    expect(tab.locator(".rb-result")).to_be_visible()
    assert tab.evaluate("current.phase") != "idle"


@pytest.mark.first_visit
def test_the_first_roll_needs_neither_the_odds_engine_nor_rare_modules(page, book):
    page.route("**/{later,extras}.*", lambda route: None)
    page.goto(f"{book.url}play/")
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.locator(".rb-result")).to_be_visible()


def test_rolls_go_first_and_a_lane_keeps_only_its_newest(tab):
    order = tab.evaluate("""async () => {
      const order = [], slider = {};
      const note = (number, lane) => roll("echo", { number }, lane).then((result) => order.push(result));
      await Promise.all([note(1, slider), note(2, slider), note(3), note(4)]);
      return order;
    }""")
    assert order == [None, 3, 4, 2]


@pytest.mark.first_visit
def test_loading_reports_its_progress(tab):
    seen = tab.evaluate("""async () => {
      const seen = [];
      python.watch((status) => seen.push(status));
      await roll("echo");
      return seen;
    }""")
    progress = [status["progress"] for status in seen if status["phase"] == "loading"]
    assert progress == sorted(progress)
    assert (seen[0]["phase"], progress[0], progress[-1], seen[-1]["phase"]) == ("idle", 0, 1, "ready")


def test_only_the_widget_that_is_waiting_shows_that_it_is(page, book):
    page.goto(f"{book.url}two/")
    slow, other = page.locator("rollbook-roller").all()
    other.get_by_role("button", name="Roll", exact=True).click()
    expect(other.locator(".rb-result")).to_be_visible()
    slow.locator("[name=rounds]").fill("1000000000")
    expect(slow.locator("[data-loader][data-unmeasured]")).to_contain_text("Working")
    assert other.locator("[data-loader]").inner_text() == ""


@pytest.mark.first_visit
def test_a_later_visit_downloads_nothing_heavy_and_rolls_the_same(tab, book):
    first = tab.evaluate("Promise.all([roll('luck'), roll('rare')])")
    until(tab, SNAPSHOT_IS_SAVED)
    tab.route("**/{wasm,stdlib,engine,book}.*.bin", lambda route: route.abort())
    tab.reload()
    tab.evaluate(HELPERS, book.url)
    assert tab.evaluate("Promise.all([roll('luck'), roll('rare')])") == first


def test_memory_is_whole_again_after_it_is_saved_without_its_zeros(tab):
    script = (SOURCE / "python/sparse.js").read_text(encoding="utf-8")
    assert tab.evaluate(
        """async (script) => {
          const { withoutZeros, withZeros } = await import(`data:text/javascript,${encodeURIComponent(script)}`);
          const bytes = new Uint8Array(200_004);
          for (const at of [3, 16_383, 16_384, 70_001, 200_003]) bytes[at] = 200;
          const sparse = await withoutZeros(bytes).arrayBuffer();
          return sparse.byteLength < 50_000 && `${new Uint8Array(withZeros(sparse))}` == `${bytes}`;
        }""",
        script,
    )


@pytest.mark.first_visit
def test_a_damaged_snapshot_is_gone_after_a_retry(tab, book):
    tab.evaluate("roll('echo')")
    until(tab, SNAPSHOT_IS_SAVED)
    tab.evaluate("""async () => {
      const cache = await caches.open((await caches.keys())[0]);
      const snapshot = (await cache.keys()).find((key) => key.url.includes("snapshot"));
      await cache.put(snapshot, new Response(new Uint8Array(64)));
    }""")
    tab.reload()
    tab.evaluate(HELPERS, book.url)
    tab.evaluate("python.start()")
    tab.wait_for_function("current.phase == 'failed'")
    assert tab.evaluate("python.retry(), roll('echo', { number: 5 })") == 5


def test_a_slow_request_gives_way_to_a_newer_one_on_its_lane(tab):
    tab.evaluate("window.slow = roll('for-ever', {}, window), null")
    tab.wait_for_function("current.phase == 'working'")
    assert tab.evaluate("Promise.all([slow, roll('echo', { number: 1 }, window)])") == [None, 1]


@pytest.mark.first_visit
def test_a_runaway_gives_way_to_a_roll_then_runs_until_its_limit(page, book):
    page.clock.install()  # Before the theme starts timers of its own, which a false clock could not cancel.
    page.goto(book.url)
    page.evaluate(HELPERS, book.url)
    page.evaluate("window.slow = roll('for-ever', {}, window), null")
    page.wait_for_function("current.phase == 'working'")
    assert page.evaluate("roll('echo', { number: 1 })") == 1
    page.wait_for_function("current.phase == 'working'")
    page.clock.fast_forward(8_000)
    assert "tell the book's author" in page.evaluate("slow")["error"]
    assert page.evaluate("roll('echo', { number: 2 })") == 2


def test_a_worker_that_has_grown_large_is_replaced(tab):
    workers = []
    tab.on("worker", lambda worker: workers.append(worker.url))
    assert tab.evaluate("Promise.all([roll('hungry'), roll('echo')])") == [200_000_000, 0]
    assert sum(url.endswith("/worker.js") for url in workers) == 2


def test_the_deepest_calls_that_odds_always_follow_fit_the_browsers_stack(tab):
    request = {"ask": "odds", "rule": "nested", "inputs": {"depth": limits.DEPTH - 1}, "form": "json"}
    reply = tab.evaluate("(request) => python.ask(request)", request)
    assert reply["data"] == [{"value": limits.DEPTH, "probability": "1/1"}]


@pytest.mark.parametrize("file", ["worker.js", "wasm.*", "glue.*", "extras.*"])
@pytest.mark.first_visit
def test_a_request_outlasts_a_failed_download(tab, problems, file):
    tab.route(f"**/{file}", lambda route: route.abort())
    tab.evaluate("window.pending = roll('rare'), null")
    tab.wait_for_function("current.phase == 'failed'")
    assert "Check your connection" in tab.evaluate("current.message")
    tab.unroute_all()
    assert tab.evaluate("python.retry(), pending") == 2
    problems.clear()


@pytest.mark.first_visit
def test_each_download_that_is_cut_short_once_is_fetched_again(tab, book, problems):
    book.cut_off = {path.name: 1 for path in book.directory.glob("assets/rollbook/python/*")}
    request = {"ask": "odds", "rule": "rare", "inputs": {}, "form": "json"}
    assert tab.evaluate("(request) => python.ask(request)", request)["data"][0]["value"] == 2
    assert not any(book.cut_off.values())
    problems.clear()


def test_a_set_has_one_order_for_every_reader(tab, book, browser):
    with browser.new_context(service_workers="block") as context:
        other = context.new_page()
        other.goto(book.url)
        other.evaluate(HELPERS, book.url)
        assert other.evaluate("roll('names')") == tab.evaluate("roll('names')")


@pytest.mark.first_visit
def test_a_download_that_is_always_cut_short_fails(tab, book):
    [wasm] = book.directory.rglob("wasm.*")
    tab.route("**/wasm.*", lambda route: route.fulfill(body=wasm.read_bytes()[:100_000]))
    tab.evaluate("python.start()")
    tab.wait_for_function("current.phase == 'failed'")


IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) {} Safari/604.1"
# Stands in for iOS 18, where the tab dies once a module that uses wasm-gc's `ref.test` is made.
NOTE_WASM_GC = """
const note = (code) => /,251,20,/.test(code.length < 1000 ? code : "") && fetch("/wasm-gc").catch(() => {});
const { compile, Module } = WebAssembly;
WebAssembly.compile = (code) => (note(code), compile(code));
WebAssembly.Module = new Proxy(Module, { construct: (_, [code]) => (note(code), new Module(code)) });
"""


@pytest.mark.parametrize(
    ("agent", "modules"), [("Version/18.6 Mobile/15E148", 0), ("CriOS/140.0", 0), ("Version/26.0", 2)]
)
def test_an_iphone_that_wasm_gc_would_crash_rolls_without_it(browser, book, agent, modules):
    [worker] = book.directory.rglob("python/worker.js")
    with browser.new_context(user_agent=IPHONE.format(agent), service_workers="block") as phone:
        script = f"{{{NOTE_WASM_GC}}}\n{worker.read_text(encoding='utf-8')}"
        phone.route("**/worker.js", lambda route: route.fulfill(body=script, content_type="text/javascript"))
        page = phone.new_page()
        page.goto(book.url)
        page.evaluate(HELPERS, book.url)
        book.requested.clear()
        assert page.evaluate("roll('nested', { depth: 20 })") == 21
    assert book.requested.count("/wasm-gc") == modules


def test_a_page_opened_from_disk_says_how_to_serve_it(page, book, problems):
    page.goto((book.directory / "play/index.html").as_uri())
    expect(page.locator("rollbook-roller [role=status]")).to_contain_text("python -m http.server")
    page.close()
    problems.clear()
