"""Our own book, page by page."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rollbook_site.browser import pyodide, scripts
from rollbook_site.browser.cache import cached

DOCS = Path(__file__).parents[2] / "docs"
PAGES = sorted(
    re.sub(r"(index)?\.md$", "", p.relative_to(DOCS).as_posix()).rstrip("/") for p in DOCS.rglob("*.md")
)
AXE = "npm:axe-core@4.14.1"
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
RULES = {
    "starperc": "starcluster/starperc/",
    "starpool": "starcluster/starpool/",
    "star20": "starcluster/star20/",
}
RULES |= {"trek": "trek/roll/"}


def follow(page, url):
    """Move as a link does, so that instant navigation keeps Python running."""
    page.evaluate(
        """url => new Promise((resolve) => {
            let calls = 0;
            document$.subscribe(() => calls++ && setTimeout(resolve));
            document.body.appendChild(Object.assign(document.createElement("a"), { href: url })).click();
        })""",
        url,
    )


def test_each_rule_rolls_on_one_worker_and_a_seed_gives_the_hosts_roll(page, book_url):
    workers = []
    page.on("worker", lambda worker: workers.append(worker.url))
    page.goto(book_url)
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.locator(".rb-result")).to_be_visible()
    page.evaluate("() => { crypto.getRandomValues = (array) => array.fill(2026); }")
    for rule, path in RULES.items():
        follow(page, book_url + path)
        roller = page.locator(f"#roller-{rule}")
        inputs = [
            f"{box.get_attribute('name')}={box.input_value()}"
            for box in roller.locator("[type=number]").all()
        ]
        command = [sys.executable, "-m", "rollbook_site", "roll", rule, *inputs, "--seed", "2026"]
        *thrown, result = subprocess.check_output(command, encoding="utf-8").splitlines()
        faces = [
            face for line in thrown if line[0].isdigit() for face in re.findall(r"\d+", line.split(":")[1])
        ]
        roller.get_by_role("button", name="Roll").click()
        expect(roller.locator(".rb-result")).to_have_text(
            re.compile(f"^{re.escape(result[8:])}$", re.IGNORECASE)
        )
        assert roller.locator(".rb-die").evaluate_all("dice => dice.map((die) => die.dataset.face)") == faces
    ours = f"{book_url}{scripts(house=True).folder}/python/worker.js"
    assert [url for url in workers if "rollbook" in url] == [ours]


@pytest.fixture(scope="session")
def axe(tmp_path_factory):
    def download():
        folder = tmp_path_factory.mktemp("axe")
        done = pyodide.deno(folder, "cache", AXE)
        assert done.returncode == 0, done.stderr
        return {"axe.js": next(folder.rglob("axe.min.js")).read_bytes()}

    return cached("axe-" + AXE.rpartition("@")[2], download)["axe.js"].decode()


def violations(page, only_new=False):
    """With `only_new`, a page is passed over unless it has a kind of element that no earlier one had."""
    found = page.evaluate(
        """async ([tags, onlyNew]) => {
            if (!document.querySelector(".rb, rollbook-dice")) return [];
            const found = [], known = (window.kinds ??= new Set()).size;
            for (const node of document.querySelectorAll(".rb *")) kinds.add(`${node.tagName} ${node.classList}`);
            if (onlyNew && kinds.size == known) return [];
            for (const [scheme, runOnly] of [["slate", ["color-contrast", "link-in-text-block"]], ["default", tags]]) {
                document.body.dataset.mdColorScheme = scheme;
                const { violations } = await axe.run(".rb, rollbook-dice", { runOnly, resultTypes: ["violations"] });
                found.push(...violations.map(({ id, nodes: [node] }) => [scheme, id, node.html.slice(0, 200), node.failureSummary]));
            }
            return found;
        }""",
        [WCAG, only_new],
    )
    return json.dumps(found, indent=1) if found else ""


def use_every_widget(page):
    # Python's longest work is not what is being looked at here.
    for button in page.locator(
        "rollbook-dice > button, :is(rollbook-roller, rollbook-table) [type=submit]"
    ).all():
        if button.is_visible():
            button.dispatch_event("click")
            expect(
                button.locator("xpath=ancestor::*[@data-spec]").locator(".rb-result, .rb-need")
            ).to_be_visible()
    for sheet in page.locator("rollbook-sheet").all():
        sheet.locator("[data-part=card] [type=submit]").click()
        sheet.locator(".rb-record :is([data-action=tap], [open] [type=submit])").first.click()
        expect(sheet.locator(".rb-die").first).to_be_visible()
        # What these happen to half cover, at this point of the scroll, would count as too small to tap.
        page.add_style_tag(
            content=".rb-dock, .rb-pinned { position: relative !important; inset: 0 !important }"
        )
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def test_every_page_fits_a_phone_and_meets_wcag_in_both_themes(page, book_url, axe):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(reduced_motion="reduce")
    page.goto(book_url + "table/log/", wait_until="networkidle")  # Instant navigation needs the sitemap.
    page.evaluate(axe)
    faults = {}
    for path in PAGES:
        follow(page, book_url + path + "/" * bool(path))
        use_every_widget(page)
        sideways = page.evaluate(
            """[document.documentElement, ...document.querySelectorAll("article *")]
                .filter((box) => box.scrollWidth > box.clientWidth + 1 && !box.querySelector(":scope > table, :scope > * > table") && !box.matches("pre > code, .rb-editor > *")
                    && (box == document.documentElement || /auto|scroll/.test(getComputedStyle(box).overflowX)))
                .map((box) => box.outerHTML.slice(0, 80))"""
        )
        faults[path, "sideways"] = sideways
        if path != "table/print":  # Its tables are the other pages'.
            faults[path, "WCAG"] = violations(page, only_new=True)
    assert not {place: fault for place, fault in faults.items() if fault}


def test_the_editor_the_share_panel_and_an_error_meet_wcag(page, book_url, axe):
    page.emulate_media(reduced_motion="reduce")
    page.goto(book_url + "trek/sheet/")
    page.evaluate(axe)
    for name in ("Make the character", "Share", "Edit"):
        page.get_by_role("button", name=name, exact=True).click()
    page.locator("[name=stress]").fill("9")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("at most 4")
    assert not violations(page)


def test_the_whole_book_prints_with_tables_and_blank_sheets_and_no_controls(page, book_url):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(book_url + "table/print/")
    page.emulate_media(media="print")
    chapters = [path for path in PAGES if path and not path.startswith("table")]
    expect(page.locator(".rb-chapter")).to_have_count(len(chapters))
    expect(page.locator(".rb-blank:visible")).to_have_count(3)
    expect(page.locator(".rb-pregenerated:visible")).to_contain_text("Maud Sedge")
    expect(
        page.locator("article :is(button:not(.rollbook-dice > *), select, input, textarea):visible")
    ).to_have_count(0)
    short = page.locator(".rb-table:not(:has(tr:nth-child(41)))")
    assert short.filter(visible=True).count() == short.count() > 50
    assert page.locator(".rb-chart:visible").count() > 10
    assert page.evaluate(
        "[...document.querySelectorAll('article a[href*=\"#page-\"]')].every((a) => document.getElementById(a.hash.slice(1)))"
    )
    assert not [url for url in requested if "/rollbook/python/" in url]
