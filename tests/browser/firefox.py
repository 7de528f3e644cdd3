"""`make firefox`: roll in the machine's Firefox. Playwright drives only its own build, so the page drives itself."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from browser.books import build
from browser.server import Server

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 180
# Each is a full page load. The first starts Python afresh, and later ones restore it.
ROLLS = [
    ("starcluster/starpool/", {"attribute": 9, "rank": 3, "modifier": 15}, "3 9 7 18", "Success, quality 45"),
    ("starcluster/star20/", {"attribute": 9, "rank": 3, "modifier": 15}, "4 4 5 5", "Success, quality 75"),
    ("starcluster/starperc/", {"attribute": 9, "rank": 3, "modifier": 15}, "60 20", "Success, quality 35"),
    ("trek/roll/", {"skill": 4, "approach": 2, "difficulty": 7}, "1 3 4 6", "Critical success: total 7"),
]
DRIVER = """<script type="module">
const [inputs, dice, next] = %s, roller = document.querySelector("rollbook-roller");
const until = async (selector) => {
  while (!roller.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 50));
  return roller.querySelector(selector);
};
for (const [name, value] of Object.entries(inputs)) roller.querySelector(`[name=${name}]`).value = value;
roller.querySelector("[name]").dispatchEvent(new Event("input", { bubbles: true }));
roller.querySelector("[data-dice]").value = dice;
roller.querySelector("[type=submit]").click();
const { textContent } = await until("[role=status] > :is(.rb-result, .rb-error)");
await until(".rb-odds:not([aria-busy]) [aria-current]");
await fetch(`/said/${encodeURIComponent(textContent)}`);
if (next) setTimeout(() => location.assign(next), 3000);
</script></body>"""


def main():
    firefox = shutil.which("firefox") or shutil.which("firefox-esr") or sys.exit("Install Firefox first.")
    with TemporaryDirectory() as site, TemporaryDirectory() as profile, Server(Path(site)) as server:
        build(ROOT, server.directory, server.url)
        urls = [server.url + path for path, *_ in ROLLS]
        for (path, inputs, dice, _), following in zip(ROLLS, [*urls[1:], None], strict=True):
            page = server.directory / path / "index.html"
            driver = DRIVER % json.dumps([inputs, dice, following])
            page.write_text(page.read_text(encoding="utf-8").replace("</body>", driver), encoding="utf-8")
        command = [firefox, "--headless", "--no-remote", "--profile", profile, urls[0]]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as browser:
            said, deadline = [], time.monotonic() + PATIENCE_SECONDS
            while len(said) < len(ROLLS) and time.monotonic() < deadline:
                time.sleep(0.5)
                said = [path.removeprefix("/said/") for path in server.requested if path.startswith("/said/")]
            browser.terminate()
    print(*said, sep="\n")
    if len(said) < len(ROLLS) or not all(
        text.startswith(roll[-1]) for text, roll in zip(said, ROLLS, strict=True)
    ):
        sys.exit("Firefox did not give every result.")


if __name__ == "__main__":
    main()
