"""Once Python is up in the browser: the time to a roll, and to the first figure for a changed input."""

import re
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import hobby
from cold import verdict
from playwright.sync_api import sync_playwright

from browser.books import build, publish
from browser.chromium import launch
from browser.server import Server
from browser.waiting import SNAPSHOT_IS_SAVED, until

ROOT = Path(__file__).parents[2]
SETTLE_MS = 800
TIMED = re.compile("<rollbook-(roller|comparison|calculator)")

CLOCK = """
window.time = (act, watched, isDone) => new Promise((resolve) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (!isDone()) return;
    observer.disconnect();
    watched.offsetHeight;
    resolve(performance.now() - start);
  }).observe(watched, { childList: true, attributeFilter: ["aria-busy", "data-rough"] });
  act();
});
window.figures = (act, odds) => [
  time(() => {}, odds, () => !odds.ariaBusy || "rough" in odds.dataset),
  time(act, odds, () => !odds.ariaBusy),
];
"""
EACH_WIDGET = """async () => {
  const found = [];
  for (const widget of document.querySelectorAll("rollbook-roller, rollbook-comparison, rollbook-calculator")) {
    const one = (selector) => widget.querySelector(selector), submit = () => one("[type=submit]").click();
    const box = one("[type=number], [type=range]");
    let change = box && (() => {
      box.value = +box.value + (box.max && +box.value >= +box.max ? -1 : 1);
      box.dispatchEvent(new Event("input", { bubbles: true }));
    });
    if (widget.matches("rollbook-calculator")) [one("textarea").value, change] = [one("textarea").value + "+1", submit];
    else if (one("[type=submit]")) found.push(["roll", widget.id, await time(submit, one("[role=status]"), () => true)]);
    if (!change) continue;
    const [first, last] = await Promise.all(figures(change, one(".rb-odds")));
    found.push(["figure", widget.id, first], ["whole odds", widget.id, last]);
  }
  return found;
}"""
FIRST_FIGURE = """async () => {
  const widget = document.querySelector("rollbook-roller"), odds = widget.querySelector(".rb-odds");
  delete widget.spec.of;
  const milliseconds = await figures(() => widget.changed({ name: true }), odds)[0];
  return [milliseconds, odds.textContent.includes("Estimated"), Boolean(odds.querySelector("figure"))];
}"""


@contextmanager
def _reader():
    with TemporaryDirectory() as name, Server(Path(name, "site")) as server, sync_playwright() as playwright:
        page = launch(playwright).new_context(service_workers="block").new_page()
        page.add_init_script(CLOCK)
        yield page, server


def _visit(page, url):
    page.goto(url)
    page.wait_for_selector("[data-phase=ready]", state="attached", timeout=60_000)
    until(page, SNAPSHOT_IS_SAVED)
    page.wait_for_timeout(SETTLE_MS)


def widgets():
    """Each roller and chart in our book."""
    times = []
    with _reader() as (page, server):
        build(ROOT, server.directory, server.url)
        for file in sorted(server.directory.rglob("index.html")):
            if TIMED.search(text := file.read_text(encoding="utf-8")) and "rb-print" not in text:
                path = file.relative_to(server.directory).as_posix().removesuffix("index.html")
                _visit(page, server.url + path)
                times += [(what, f"/{path}#{name}", ms) for what, name, ms in page.evaluate(EACH_WIDGET)]
    for kind, goal in (("roll", 50), ("figure", 200), ("whole odds", None)):
        found = sorted(((ms, place) for what, place, ms in times if what == kind), reverse=True)
        middle, worst = median(ms for ms, _ in found), found[0][0]
        figure = (
            f"The first {kind} on {len(found)} widgets: median {middle:.0f} ms, and the worst {worst:.0f} ms"
        )
        verdict(figure, worst <= goal, f"{goal} ms") if goal else print(figure)
        print(*(f"  {ms:.0f} ms {place}" for ms, place in found[:3]), sep="\n")


def figures():
    """Each hobbyist's rule, in a new worker. Its page is built with no odds, which would take minutes."""
    times = []
    with _reader() as (page, server):
        pages = {f"{rule.name}.md": f"```roller\nrule: {rule.name}\nof: []\n```" for rule in hobby.RULES}
        publish(server.directory.parent, server.url, pages, {"hobby.py": hobby.SOURCE})
        for rule in hobby.RULES:
            _visit(page, f"{server.url}{rule.name}/")
            milliseconds, is_estimate, has_figure = page.evaluate(FIRST_FIGURE)
            if not has_figure:
                raise SystemExit(f"{rule.name} shows no odds.")
            print(
                f"{rule.name:26}{milliseconds:8.0f} ms  {'estimated' if is_estimate else 'exact'}", flush=True
            )
            times.append(milliseconds)
    verdict(f"Median {median(times):.0f} ms, and the worst {max(times):.0f} ms", max(times) <= 300, "300 ms")
