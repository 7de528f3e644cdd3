"""Time and bytes from opening the front page to its first roll, beside stock Pyodide with icepool."""

import io
import os
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import BrowserContext, Playwright, sync_playwright

from browser.chromium import find
from browser.server import Server
from rollbook_site.browser import pyodide
from rollbook_site.browser.archive import write_folder
from rollbook_site.browser.bytecode import sources_of

ROOT = Path(__file__).parents[2]
BITS_PER_SECOND = 10_000_000
ROUNDS = 3
# Long enough for a page to finish saving things for the next visit.
SETTLE_MS = 3000

# The baseline is what an expert would do without a build step: a worker, started from the top of <head>,
# that fetches icepool while Pyodide loads.
BASELINE_HEAD = """<meta charset="utf-8"><script>
const worker = new Worker("stock/worker.js", { type: "module" });
customElements.define("rollbook-roller", class extends HTMLElement {});
addEventListener("click", (event) => { event.preventDefault(); worker.postMessage(9); });
worker.onmessage = ({ data }) => {
  document.querySelector("rollbook-roller [role=status]").innerHTML = `<p class="rb-result">${data}</p>`;
};
</script>"""
BASELINE_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const icepool = fetch("icepool.zip").then((response) => response.arrayBuffer());
const roll = loadPyodide().then(async (pyodide) => {
  pyodide.unpackArchive(await icepool, "zip");
  return pyodide.runPython("import icepool\\nlambda target: (4 @ (icepool.d20 <= target)).sample()");
});
onmessage = async ({ data }) => postMessage((await roll)(data));
"""
ROLL_AT_ONCE = """
window.firstRoll = new Promise((resolve) => {
  let clicked = false;
  const look = () => {
    const roller = document.querySelector("rollbook-roller:defined");
    const button = [...roller?.querySelectorAll("button") ?? []].find((b) => b.textContent.trim() == "Roll");
    if (button && !clicked) {
      clicked = true;
      button.disabled = false;
      button.click();
    }
    if (clicked && roller.querySelector("[role=status] .rb-result")) resolve(performance.now());
    else setTimeout(look, 4);
  };
  look();
});
"""


@dataclass(frozen=True)
class Visits:
    first_ms: float
    later_ms: float
    megabytes: float


def make_baseline(ours: Path, site: Path) -> None:
    """The same Material page, with Rollbook's scripts exchanged for the baseline's."""
    shutil.copytree(ours, site)
    html = (site / "index.html").read_text(encoding="utf-8")
    html = re.sub(r"<(script|link)\b[^>]*rollbook/scripts\.\w+/[\w/]+\.js[^>]*>(</script>)?", "", html)
    html = re.sub(r'(?s)<script>\s*if \(location.protocol.*?</script>|<link rel="manifest"[^>]*>', "", html)
    (site / "index.html").write_text(html.replace("<head>", f"<head>{BASELINE_HEAD}", 1), encoding="utf-8")
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, source in sources_of("icepool").items():
            archive.writestr(name, source)
    files = {"worker.js": BASELINE_WORKER.encode(), "icepool.zip": wheel.getvalue()}
    write_folder(site / "stock", pyodide.stock() | files)


def visit(context: BrowserContext, server: Server, settle: int = SETTLE_MS) -> tuple[float, int]:
    page = context.new_page()
    page.goto(server.url, wait_until="commit")
    milliseconds, sent = page.evaluate("firstRoll"), server.bytes_sent
    page.wait_for_timeout(settle)
    page.close()
    return milliseconds, sent


def measure(playwright: Playwright, site: Path) -> Visits:
    """A new reader's visits. The profile is on disk, as only there does Chromium keep compiled code."""
    chromium = playwright.chromium
    with (
        Server(site) as server,
        TemporaryDirectory() as profile,
        chromium.launch_persistent_context(profile, executable_path=find(chromium)) as context,
    ):
        server.gzip, server.bits_per_second = True, BITS_PER_SECOND
        context.add_init_script(ROLL_AT_ONCE)
        context.pages[0].wait_for_timeout(1000)
        first, sent = visit(context, server)
        visit(context, server)
        later, _ = visit(context, server, 0)
    return Visits(first, later, sent / 1e6)


def loading(rounds: int = ROUNDS) -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        ours, baseline = Path(folder, "ours"), Path(folder, "baseline")
        command = [sys.executable, "-m", "mkdocs", "build", "--quiet", "--site-dir", str(ours)]
        subprocess.run(command, cwd=ROOT, env=os.environ | {"NO_MKDOCS_2_WARNING": "1"}, check=True)
        make_baseline(ours, baseline)
        pairs = [(measure(playwright, ours), measure(playwright, baseline)) for _ in range(rounds)]

    print(f"{f'To the first roll, median of {rounds}':<36}{'Rollbook':>10}{'Stock':>10}{'Ratio':>8}  Goal")
    for label, field, goal in (
        ("First visit at 10 Mbit/s, ms", "first_ms", "2.2x faster"),
        ("Later visit, ms", "later_ms", "4x faster"),
        ("Megabytes", "megabytes", "0.52x at most"),
    ):
        mine, stock = (median(getattr(visits, field) for visits in side) for side in zip(*pairs, strict=True))
        ratio, digits = (mine / stock, 2) if field == "megabytes" else (stock / mine, 0)
        print(f"{label:<36}{mine:>10,.{digits}f}{stock:>10,.{digits}f}{ratio:>7.2f}x  {goal}")
