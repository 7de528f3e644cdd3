"""The page's own scripts and styles, in a folder named for their content.

A browser's cache can then never pair one release's scripts with another's pages or engine.
"""

from dataclasses import dataclass
from pathlib import Path

from rollbook.core import language
from rollbook_site.browser.archive import Files, fingerprint, read_folder
from rollbook_site.browser.linking import linked
from rollbook_site.language import into_script

ASSETS = "assets/rollbook"
SOURCE = Path(__file__).parents[1] / "assets"
SERVICE_WORKER = "service-worker.js"
ENTRIES = ("rollbook.js", "python/worker.js")


@dataclass(frozen=True)
class Scripts:
    folder: str
    """From the site's root."""
    files: Files


def scripts(house: bool = False) -> Scripts:
    """One script for the page, one for its worker, and one stylesheet. Few books need `house` rules."""
    sources = read_folder(SOURCE, "*.js")
    sources["page/language.js"] = into_script(sources["page/language.js"], language.chosen())
    if house:
        sources["rollbook.js"] = b'import "./house/house.js";\n' + sources["rollbook.js"]
    files = {entry: linked(entry, sources) for entry in ENTRIES}
    styles = read_folder(SOURCE, "*.css").items()
    files["rollbook.css"] = b"\n".join(css for path, css in styles if house or not path.startswith("house/"))
    return Scripts(f"{ASSETS}/scripts.{fingerprint(files)}", files)
