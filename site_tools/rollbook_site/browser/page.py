"""What a page's <head> needs, to find its rules and start loading them."""

import json
from html import escape

from rollbook_site.browser.bundle import ASSETS, Published

# A classic script, because Chromium runs no module in a page that was opened from disk.
FROM_DISK = """<script>if (location.protocol == "file:") addEventListener("DOMContentLoaded", () => {
for (const status of document.querySelectorAll("rollbook-roller [role=status], [data-loader]"))
status.textContent = "The dice cannot roll in a page opened from disk. Run \\"python -m http.server\\" " +
"in the book's folder, then open http://localhost:8000/.";
})</script>"""


def head(published: Published, base: str, widgets: bool, offline: bool) -> str:
    """HTML for the very start of <head>. `base` leads from the page to the site's root."""
    root = escape(f"{base.rstrip('/') or '.'}/" if base != "/" else base)
    # An import's path must not look like a package's name.
    assets = f"{'' if root.startswith(('/', './', '../')) else './'}{root}{ASSETS}"
    config = json.dumps(published.config | {"offline": offline}, separators=(",", ":"))
    # The theme's own declaration would come after the first 1,024 bytes, where browsers stop looking.
    tags = ['<meta charset="utf-8">', f"<meta name=\"rollbook\" content='{config}'>"]
    if widgets:
        tags += [
            f'<script type="module" async>import {{ start }} from "{assets}/python.js"; start();</script>',
            *(f'<link rel="modulepreload" href="{assets}/{name}.js">' for name in ("worker", "downloads")),
            FROM_DISK,
        ]
    if offline:
        tags += [
            f'<link rel="manifest" href="{root}manifest.webmanifest">',
            f'<link rel="apple-touch-icon" href="{assets}/icon-192.png">',
        ]
    return "\n".join(tags)
