"""Once Python is up: how long each roller and chart takes to show a roll, and the odds for a changed input."""

import re
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "browser"))
from books import build
from chromium import launch
from server import Server

ROOT = Path(__file__).parents[2]
CHANGES = 1_000
SETTLE_MS = 2500
TIMED = re.compile("<rollbook-(roller|comparison|calculator)")

SPY = """
const Plain = Worker;
window.memory = { most: 0, workers: 0 };
window.Worker = class extends Plain {
  constructor(url, options) {
    super(url, options);
    memory.workers += String(url).includes("rollbook");
    this.addEventListener("message", ({ data }) => memory.most = Math.max(memory.most, data.memory ?? 0));
  }
};
window.time = (act, watched) => new Promise((resolve) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (watched.ariaBusy) return;
    observer.disconnect();
    watched.offsetHeight;
    resolve(performance.now() - start);
  }).observe(watched, { childList: true, attributeFilter: ["aria-busy"] });
  act();
});
window.nudge = (box) => {
  box.value = +box.value + (box.max && +box.value >= +box.max ? -1 : 1);
  box.dispatchEvent(new Event("input", { bubbles: true }));
};
"""
EACH_WIDGET = """async () => {
  const found = [];
  for (const widget of document.querySelectorAll("rollbook-roller, rollbook-comparison, rollbook-calculator")) {
    const one = (selector) => widget.querySelector(selector), status = one("[role=status]");
    const note = async (what, act, watched) => found.push([what, widget.id, await time(act, watched)]);
    if (widget.matches("rollbook-calculator")) {
      one("textarea").value += "+1";
      await note("odds", () => one("[type=submit]").click(), one(".rb-odds"));
    } else {
      if (one("[type=submit]")) await note("roll", () => one("[type=submit]").click(), status);
      const box = one("[type=number], [type=range]");
      if (box) await note("odds", () => nudge(box), one(".rb-odds"));
    }
  }
  return found;
}"""
MANY_CHANGES = """async (changes) => {
  const widget = document.querySelector("#roller-trek"), box = (name) => widget.querySelector(`[name=${name}]`);
  for (let n = 0; n < changes; n++) {
    box("skill").value = 3 + n % 10;
    box("approach").value = 1 + Math.floor(n / 10) % 5;
    box("difficulty").value = 3 + Math.floor(n / 50);
    await time(() => nudge(box("difficulty")), widget.querySelector(".rb-odds"));
  }
  return memory;
}"""
FIGHT = """async (physical) => {
  const widget = document.querySelector("#roller-fight"), box = (name) => widget.querySelector(`[name="${name}"]`);
  const line = widget.querySelector("[data-loader]"), start = performance.now();
  let winner;
  new MutationObserver(() => winner ??= line.textContent.startsWith("Who wins") ? performance.now() - start : undefined)
    .observe(line, { childList: true });
  widget.scrollIntoView();
  if (physical) box("first.physical").value = box("second.physical").value = physical;
  box("system").value = "starperc";
  const choose = () => ["input", "change"].map((kind) => box("system").dispatchEvent(new Event(kind, { bubbles: true })));
  const all = await time(choose, widget.querySelector(".rb-odds"));
  return [winner ?? all, all];
}"""


def visit(page, url):
    page.goto(url)
    page.wait_for_selector("[data-phase=ready]", state="attached", timeout=60_000)
    page.wait_for_timeout(SETTLE_MS)


def main():
    with TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
        build(ROOT, server.directory, server.url)
        page = launch(playwright).new_context(service_workers="block").new_page()
        page.add_init_script(SPY)
        times = []
        for file in sorted(server.directory.rglob("index.html")):
            if TIMED.search(text := file.read_text(encoding="utf-8")) and "rb-print" not in text:
                path = file.relative_to(server.directory).as_posix().removesuffix("index.html")
                visit(page, server.url + path)
                times += [(what, f"/{path}#{name}", ms) for what, name, ms in page.evaluate(EACH_WIDGET)]
        for kind, goal in (("roll", 50), ("odds", 200)):
            found = sorted(((ms, place) for what, place, ms in times if what == kind), reverse=True)
            slow = [f"\n  {ms:.0f} ms {place}" for at, (ms, place) in enumerate(found) if ms > goal or not at]
            print(
                f"First {kind} on {len(found)} widgets: median {median(ms for ms, _ in found):.0f} ms", *slow
            )
        visit(page, server.url + "trek/roll/")
        memory = page.evaluate(MANY_CHANGES, CHANGES)
        print(
            f"{CHANGES:,} changes of input: {memory['most'] / 1e6:.0f} MB at most, in {memory['workers']} worker(s)"
        )
        for fighters, physical in (("its first fighters", 0), ("the toughest", 60)):
            page.evaluate("localStorage.clear()")
            visit(page, server.url + "starcluster/fights/")
            winner, whole = page.evaluate(FIGHT, physical)
            print(
                f"StarPerc's fight, with {fighters}: who wins in {winner:.0f} ms, and all of it in {whole:.0f} ms"
            )
