"""Makes a built site installable, and able to work with no network."""

import json
import re
import zlib
from pathlib import Path

from rollbook.core import language
from rollbook_site.browser.archive import fingerprint, read_folder, write_folder
from rollbook_site.browser.assets import ASSETS, SERVICE_WORKER, SOURCE
from rollbook_site.browser.linking import linked
from rollbook_site.browser.links import reached

ICON = f"{ASSETS}/icon.png"
"""For the home screen, 512 pixels square. A book's own file at this path is used in place of ours."""
MAX_KEPT_BYTES = 10_000_000
"""A larger download, such as the book's PDF, is not copied to a reader's phone unasked."""
ALWAYS_KEPT = re.compile(
    rf"{ASSETS}/.*|index\.html|manifest\.webmanifest|(.*/)?(sitemap\.xml|search_index\.json)|.*\.(m?js|css)"
)
"""Any other file is copied only if links lead to it from these. Scripts load each other with no link."""
NAMED_BY_CONTENT = re.compile(rf"{ASSETS}/.*\.[\da-f]{{16}}\b")


def write_offline(site_dir: Path, name: str, url: str = "") -> None:
    """Add the service worker, the web manifest and its icon to a finished site, whose address is `url`."""
    manifest = {
        "name": name,
        "lang": language.chosen().get("code", "en"),
        "start_url": "./",
        "scope": "./",
        "display": "standalone",
        "icons": [{"src": ICON, "sizes": "512x512", "type": "image/png", "purpose": "any maskable"}],
    }
    write_folder(site_dir, {"manifest.webmanifest": json.dumps(manifest).encode()})
    if not (site_dir / ICON).exists():
        write_folder(site_dir, {ICON: Path(__file__).with_name("icon.png").read_bytes()})

    site = {path: content for path, content in read_folder(site_dir).items() if is_kept(path, len(content))}
    files = reached(site, filter(ALWAYS_KEPT.fullmatch, site), url)
    sums = {path: zlib.crc32(content) for path, content in files.items() if NAMED_BY_CONTENT.match(path)}
    # The version changes the script's bytes, which is how a browser learns of a new edition.
    edition = json.dumps({"version": fingerprint(files), "paths": list(files), "sums": sums})
    module = linked(f"offline/{SERVICE_WORKER}", read_folder(SOURCE, "*.js")).decode()
    script = module.removeprefix("export ").replace('{ version: "", paths: [], sums: {} }', edition)
    write_folder(site_dir, {SERVICE_WORKER: script.encode()})


def is_kept(path: str, size: int) -> bool:
    hidden = any(part.startswith(".") for part in path.split("/"))
    if hidden or path.endswith((".map", ".xml.gz", SERVICE_WORKER)) or path == "404.html":
        return False
    return size <= MAX_KEPT_BYTES or path.endswith((".html", ".json", ".bin"))
