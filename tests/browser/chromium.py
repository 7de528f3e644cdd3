"""Finds a Chrome or Chromium for the browser tests. Run as a script, it installs one if there is none."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser, BrowserType, Playwright, sync_playwright

from rollbook_site.pdf import chrome
from rollbook_site.project import ProjectError


def find(chromium: BrowserType) -> str | None:
    """The machine's own browser if it has one, or else the one that Playwright downloaded."""
    try:
        return chrome.find()
    except ProjectError:
        return shutil.which(chromium.executable_path)


def launch(playwright: Playwright, *flags: str) -> Browser:
    path = find(playwright.chromium)
    if path is None:
        raise RuntimeError(f"No Chrome or Chromium found. To install one, run: python {Path(__file__)}")
    return playwright.chromium.launch(executable_path=path, args=flags)


def launch_lean(playwright: Playwright, *flags: str) -> Browser:
    """Without the address bar's own pages, which each window would load, or a spare process."""
    with launch(playwright) as usual:  # The flag replaces Playwright's own list, so it must repeat that.
        command = usual.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    unused = re.findall(r"--disable-features=(\S+)", command)
    unused += ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"]
    return launch(playwright, f"--disable-features={','.join(unused)}", *flags)


def install() -> bool:
    if succeeds(sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"):
        return True
    if not shutil.which("apt-get"):
        return False
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    return succeeds(*apt, "update") and succeeds(*apt, "install", "--yes", "chromium")


def succeeds(*command: str) -> bool:
    return subprocess.run(command, check=False).returncode == 0


def main() -> None:
    with sync_playwright() as playwright:
        found = find(playwright.chromium)
    if not found and not install():
        sys.exit("Could not install Chromium. Install Chrome or Chromium yourself, then run this again.")


if __name__ == "__main__":
    main()
