"""Building our book, by the wall clock: afresh, after an edit to text, and on a save under `mkdocs serve`."""

import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from cold import ENV, verdict, wall

from rollbook_site.browser import cache
from rollbook_site.browser.runtime import runtime

ROOT = Path(__file__).parents[2]
MKDOCS = [sys.executable, "-m", "mkdocs"]
SAVES = 7  # Each lands at a different point between two polls.


def _edit(book):
    with (book / "docs/trek/roll.md").open("a", encoding="utf-8") as page:
        page.write("\nOne more sentence.\n")


def _kept(folder):
    """An entry is replaced whenever something has been worked out for it."""
    return {path: path.stat().st_ino for kind in ("replies", "trials") for path in folder.glob(f"{kind}-*")}


def _saves(book, env):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        command = [*MKDOCS, "serve", "-a", f"127.0.0.1:{probe.getsockname()[1]}"]
    with subprocess.Popen(command, cwd=book, env=ENV | env, stderr=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stderr if "Serving on" in line)
            for _ in range(SAVES):
                time.sleep(0.5)
                start = time.perf_counter()
                _edit(book)
                next(line for line in server.stderr if "Reloading browsers" in line)
                yield time.perf_counter() - start
        finally:
            server.terminate()


def builds():
    runtime()
    with TemporaryDirectory() as name:
        book, own = Path(name), Path(name, "cache")
        for folder in ("docs", "hooks"):
            shutil.copytree(ROOT / folder, book / folder)
        shutil.copy(ROOT / "mkdocs.yml", book)
        shutil.copytree(cache.folder(), own, ignore=shutil.ignore_patterns("replies-*", "trials-*"))
        env = {"ROLLBOOK_CACHE": str(own)}
        first, kept = wall([*MKDOCS, "build", "-q"], book, **env)[0], _kept(own)
        _edit(book)
        again = wall([*MKDOCS, "build", "-q"], book, **env)[0]
        is_met = kept == _kept(own) and any(own.glob("replies-*"))
        figure = f"The first build takes {first:.1f} s, and one after an edit to text {again:.1f} s"
        verdict(figure, is_met, "no odds worked out again")
        print(f"Saving a page under mkdocs serve takes {median(_saves(book, env)):.2f} s")
