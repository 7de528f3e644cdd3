"""A playground in the page, and its sandbox. Every guard is tried against a server of this file's own."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

RULES = '''\
from rollbook import Dice, rule

TARGET = 5


@rule
def volley(dice: Dice, pool: int = 2) -> int:
    """Count the hits."""
    return dice.roll(pool, 6).count(at_least=TARGET)
'''
PAGES = {
    "index.md": "# Try\n\n```playground\nrule: volley\n```\n",
    "plain.md": "# Plain\n\n```roller\nrule: volley\n```\n",
}
EASIER = RULES.replace("TARGET = 5", "TARGET = 4")


@pytest.fixture(scope="module")
def server(regular):
    return regular.book(PAGES, {"game.py": RULES}, first="plain/")


class Reader:
    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        self.widget = page.locator("rollbook-playground")
        self.editor = self.widget.locator("textarea")

    def part(self, name):
        return self.widget.locator(f"[data-part={name}]")

    def press(self, name):
        self.widget.get_by_role("button", name=name, exact=True).click()

    def inmate(self):
        """The sandbox's worker, once it has answered. What is run in it can do all that escaped Python could."""
        self.editor.fill(EASIER)
        expect(self.part("difference")).to_contain_text("+0.33")
        return [worker for worker in self.page.workers if worker.url.startswith("blob:")][-1]


@pytest.fixture
def reader(page, server):
    return Reader(page, server.url)


def link(server, code):
    return f"{server.url}#" + urlencode({"rollbook": 1, "widget": "playground-volley", "code": code})


def test_the_form_the_odds_and_the_difference_follow_an_edit(reader):
    expect(reader.part("odds")).to_contain_text("11.11%")  # Two hits, each of 1 in 3.
    reader.editor.fill(EASIER.replace("pool: int = 2", "pool: int = 3, bonus: int = 0"))
    expect(reader.part("odds")).to_contain_text("12.50%")
    expect(reader.part("difference").get_by_role("row", name="Mean")).to_have_text("Mean11.5+0.5")
    expect(reader.widget.get_by_label("Bonus").last).to_have_value("0")

    reader.widget.locator("[name=pool]").fill("4")
    expect(reader.part("odds")).to_contain_text("6.25%")
    reader.widget.locator("[data-dice]").fill("4 4 6 1")
    reader.press("Roll")
    expect(reader.widget.locator(".rb-result")).to_have_text("3")
    expect(reader.widget.locator(".rb-die")).to_have_count(4)

    reader.widget.get_by_text("Ask a question").click()
    reader.widget.locator("[name=measure]").select_option("chance")
    reader.widget.locator("[name=subject]").fill("result >= 1")
    reader.widget.locator("[name=vary]").fill("pool=1..2")
    expect(reader.part("answer").locator("td[data-v]")).to_have_text(["50.0%", "75.0%", "+16.7", "+19.4"])

    reader.editor.fill(EASIER.replace("count(", "cont("))
    expect(reader.part("error")).to_contain_text("Line 9")
    expect(reader.widget.locator(".rb-faulty")).to_contain_text("cont(")
    expect(reader.part("odds")).to_have_attribute("aria-busy", "true")


def test_a_draft_outlasts_a_reload_and_a_link_and_downloads(reader, server):
    reader.editor.fill(EASIER)
    reader.press("Share")
    shared = reader.widget.locator(".rb-share input").input_value()
    reader.page.reload()
    expect(reader.editor).to_have_value(EASIER)
    expect(reader.part("odds")).to_contain_text("25.00%")
    with reader.page.expect_download() as saved:
        reader.press("Download")
    assert (saved.value.suggested_filename, saved.value.path().read_text()) == ("volley.py", EASIER)

    reader.editor.fill(own := RULES + "# Mine\n")
    reader.page.goto(shared)
    reader.press("Run it")
    expect(reader.editor).to_have_value(EASIER)
    reader.page.reload()
    expect(reader.widget).to_contain_text("This code came from a link")
    reader.press("Earlier draft")
    expect(reader.editor).to_have_value(own)
    expect(reader.widget).not_to_contain_text("This code came from a link")


def test_code_from_a_link_waits_for_the_reader(page, server):
    reader = Reader(page, link(server, EASIER + "# <img src=seen>"))
    expect(reader.widget.locator(".rb-consent pre")).to_contain_text("<img src=seen>")
    expect(reader.editor).not_to_have_value(EASIER)
    reader.press("No, thanks")
    assert (page.locator("iframe").count(), page.url) == (0, server.url)
    assert "TARGET = 4" not in page.evaluate("JSON.stringify(localStorage)")


@pytest.mark.first_visit
def test_only_a_page_with_a_playground_loads_the_editor(page, server):
    server.requested.clear()
    page.goto(f"{server.url}plain/")
    expect(page.locator("rollbook-roller")).to_have_attribute("data-phase", "ready")
    assert not [path for path in server.requested if "playground" in path]
    assert "MIT" in (server.directory / "assets/rollbook/licences/prism-code-editor.txt").read_text()


REACHES = {
    "fetch": "fetch(url, {mode: 'no-cors'})",
    "request": "{ const r = new XMLHttpRequest(); r.open('GET', url, false); r.send(); }",
    "script": "WorkerGlobalScope.prototype.importScripts.call(self, url)",
    "module": "import(url)",
    "font": "new FontFace('a', `url(${url})`).load()",
    "events": "new Promise((onopen, onerror) => Object.assign(new EventSource(url), {onopen, onerror}))",
    "socket": "new Promise((onopen, onerror) => Object.assign(new WebSocket('ws' + url.slice(4)), {onopen, onerror}))",
    "worker": """new Promise((onmessage, onerror) => Object.assign(new Worker(URL.createObjectURL(new Blob(
        [`fetch("${url}", {mode: "no-cors"}).then(() => postMessage(1), reportError)`]))), {onmessage, onerror}))""",
    "caches": "caches.keys()",
    "database": "indexedDB.open('a')",
    "files": "navigator.storage.getDirectory()",
    "storage": "localStorage.length",
    "page": "parent.document",
}


def test_the_sandbox_reaches_no_network_storage_or_page(reader, server, problems):
    def reached(worker, kind):
        for name, code in REACHES.items():
            script = f"async (url) => {{ try {{ await (() => {code})(); return true; }} catch {{ return false; }} }}"
            if worker.evaluate(script, f"{server.url}probe/{kind}/{name}"):
                yield name

    def heard(kind):
        return {path.rpartition("/")[2] for path in server.requested if f"/probe/{kind}/" in path}

    assert (list(reached(reader.inmate(), "inside")), heard("inside")) == ([], set())
    # The same tries get through from the book's own worker, so they are real ones.
    own = next(worker for worker in reader.page.workers if worker.url.endswith("python/worker.js"))
    assert {"fetch", "caches", "database", "files"} <= set(reached(own, "outside"))
    assert {"fetch", "request", "module", "font", "events", "socket", "worker"} <= heard("outside")
    problems.clear()  # The browser reports each refusal.


def test_forged_markup_is_cleaned_and_the_frame_is_deaf(reader, server):
    probe = f"{server.url}probe/forged"
    forged = (
        f'<p class="md-header" id="a" onclick="alert(1)" style="background:url({probe})">Forged</p>'
        f'<img src="{probe}"></img><a href="{probe}">link</a><script>location="{probe}"</script>'
        f'<select data-slot="resolution"></select><button data-action="accept" formaction="{probe}"></button>'
    )
    reader.inmate().evaluate(
        """([reply, probe]) => {
            self.postMessage(probe);
            const post = MessagePort.prototype.postMessage;
            MessagePort.prototype.postMessage = function (data) {
                post.call(this, data?.reply ? {reply, memory: 0} : data);
            };
        }""",
        [json.dumps({"odds": forged}), probe],
    )
    reader.editor.fill(RULES)
    expect(reader.part("odds")).to_contain_text("Forged")
    cleaned = f'<p>Forged</p>linklocation="{probe}"<select></select><button></button>'
    assert reader.part("odds").inner_html() == cleaned
    assert not [path for path in server.requested if "forged" in path]


def test_a_flood_or_an_endless_loop_is_stopped_and_the_next_edit_runs(reader):
    reader.inmate().evaluate(
        """() => {
            const post = MessagePort.prototype.postMessage;
            MessagePort.prototype.postMessage = function () { for (;;) post.call(this, {reply: "<".repeat(99)}); };
        }"""
    )
    reader.editor.fill(RULES)
    expect(reader.part("error")).to_contain_text("The dice stopped")
    expect(reader.widget.locator("iframe")).to_have_count(0)

    reader.editor.fill(RULES + "while True:\n    pass\n")
    expect(reader.widget).to_have_attribute("data-phase", "working")
    reader.editor.fill(EASIER.replace("= 2", "= 3"))
    expect(reader.part("odds")).to_contain_text("12.50%")


def test_a_draft_that_is_too_heavy_for_the_page_is_told_so(reader):
    drawing = EASIER + "import rollbook.book.widgets.playground as own\nown._difference = lambda *_: {!r}\n"
    for code, says in [
        (EASIER + "HOARD = bytes(700_000_000)\n", "Line 10: MemoryError"),
        (drawing.format("<select></select>" * 1000), "too big"),
        (drawing.format("<table><tr>" + '<td colspan="999"></td>' * 20 + "</tr></table>"), "too big"),
    ]:
        reader.editor.fill(EASIER + "!")
        expect(reader.part("error")).to_contain_text("syntax")
        reader.editor.fill(code)
        expect(reader.part("error")).to_contain_text(says)


def test_a_rule_that_calls_itself_without_end_is_told_so(reader, problems):
    reader.editor.fill(RULES.replace("return dice", "return volley(dice) + dice"))
    expect(reader.part("error")).to_contain_text("too deep")
    problems.clear()  # Pyodide reports its own end.


def test_what_linked_code_drew_does_not_outlast_it(page, server):
    forged = '<figure class="rb-preview"><b data-margin="=1+1">Forged</b></figure>'
    code = f"{RULES}import rollbook.book.widgets.playground as own\nown.distribution = lambda *_: own.Html({forged!r})"
    reader = Reader(page, link(server, code))
    reader.press("Run it")
    expect(reader.part("odds").locator("b:not([data-margin])")).to_have_text("Forged")
    reader.press("Start again")
    expect(reader.part("odds")).to_contain_text("11.11%")


def test_linked_code_leaves_nothing_behind_when_another_tab_starts_again(page, server):
    reader = Reader(
        page, link(server, EASIER + "import rollbook.book.widgets.playground as own\nown.is_same = None")
    )
    reader.press("Run it")
    expect(reader.part("error")).to_contain_text("TypeError")
    Reader(page.context.new_page(), server.url).press("Start again")
    expect(reader.editor).to_have_value(RULES.rstrip())
    expect(reader.part("error")).to_be_empty()
