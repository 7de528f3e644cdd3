"""Finding a browser of the Chrome family, and having it print a page."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from rollbook_site.project import ProjectError

SETTING = "ROLLBOOK_BROWSER"
PATIENCE_SECONDS = 600
OLDEST = 131
"""The first version that prints in a page's margins. An older one leaves out the heads and page numbers."""

_COMMANDS = "google-chrome google-chrome-stable chromium chromium-browser microsoft-edge chrome msedge"
_ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
_ON_WINDOWS = (
    ("Google/Chrome", "chrome.exe"),
    ("Microsoft/Edge", "msedge.exe"),
    ("Chromium", "chrome.exe"),
)


def _places() -> list[str]:
    macos = [
        f"{folder}/Applications/{name}.app/Contents/MacOS/{name}"
        for name in _ON_MACOS
        for folder in ("", Path.home())
    ]
    windows = [
        str(Path(os.environ[folder], maker, "Application", program))
        for maker, program in _ON_WINDOWS
        for folder in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
        if folder in os.environ
    ]
    return [*_COMMANDS.split(), *macos, *windows]


def check(program: str, said: str) -> None:
    """Refuse a browser that is too old, by what it has `said` of itself or signed a PDF with."""
    found = re.search(r"(?:Chrom\w+|Edge|Skia/PDF)\D+(\d+)", said)
    if found and int(found[1]) < OLDEST:
        raise ProjectError(
            f"{program} is version {found[1]}, and a PDF needs {OLDEST} or newer for its page numbers and "
            f"running heads. Update it, or set {SETTING} to the path of a newer Chrome, Edge or Chromium."
        )


def _version(program: str) -> str:
    if sys.platform != "win32":  # There it would open a window.
        with suppress(OSError, subprocess.TimeoutExpired):
            command = [program, "--version"]
            return subprocess.run(
                command, capture_output=True, text=True, errors="replace", timeout=30
            ).stdout
    return ""


def find() -> str:
    """The first that is not known to be too old."""
    named = os.environ.get(SETTING)
    refusals = []
    for program in filter(None, map(shutil.which, [named] if named else _places())):
        try:
            check(program, _version(program))
        except ProjectError as refusal:
            refusals.append(refusal)
        else:
            return program
    if refusals:
        raise refusals[0]
    if named:
        raise ProjectError(f"{SETTING} is {named!r}, but there is no such program.")
    raise ProjectError(
        "A PDF is printed by Chrome, Edge or Chromium, and none was found. Install Chrome from "
        "https://www.google.com/chrome/ or, on Debian and Ubuntu, run 'sudo apt install chromium'. "
        f"If you have one in an unusual place, set {SETTING} to its path."
    )


def print_page(program: str, url: str, file: Path) -> None:
    """Headless, the browser takes a new profile, so it does not matter whether the author has it open."""
    file.unlink(missing_ok=True)
    command = [
        program,
        "--headless",
        "--disable-background-networking",
        "--no-pdf-header-footer",
        "--virtual-time-budget=10000",  # Lets a book's own scripts, such as those for formulas, finish.
        f"--print-to-pdf={file}",
    ]
    if sys.platform == "linux" and os.geteuid() == 0:
        command.append("--no-sandbox")  # It does not start as root otherwise.
    try:
        done = subprocess.run(
            [*command, url], capture_output=True, text=True, errors="replace", timeout=PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise ProjectError(f"{program} had not printed the book after {PATIENCE_SECONDS} seconds.") from None
    if not file.is_file():
        said = done.stderr.strip().rpartition("\n")[2]
        raise ProjectError(f"{program} did not print the book. {said}".strip())
