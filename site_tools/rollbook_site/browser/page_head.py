"""What a page's <head> needs, to find its rules and start loading them."""

import json

from rollbook.core.language import say
from rollbook_site.browser.assets import Scripts
from rollbook_site.browser.bundle import Published
from rollbook_site.browser.offline import ICON

# A classic script: a module would wait behind the theme's own start-up, and Chromium runs none in a page
# opened from disk. python.js takes over the worker and the events that it has missed, and a widget takes up
# a form that was sent before its own script arrived.
HEAD_START = """<script>
if (location.protocol == "file:") addEventListener("DOMContentLoaded", () => {
  for (const status of document.querySelectorAll("rollbook-roller [role=status], [data-loader]"))
    status.textContent = %s;
});
else if (document.readyState == "loading") {
  const name = document.querySelector("meta[name=rollbook]").content;
  const worker = new Worker("%s", { type: "module", name }), missed = [];
  worker.onmessage = worker.onerror = (event) => missed.push(event);
  window.rollbookHeadStart = { worker, missed, edition: JSON.parse(name).edition };
  addEventListener("submit", ({ target }) => target.closest(":not(:defined)") && (target.dataset.early = ""));
}
</script>"""


def head(published: Published, scripts: Scripts, base: str, widgets: bool, offline: bool) -> str:
    """HTML for the very start of <head>. `base` leads from the page to the site's root."""
    root = f"{(base or '.').rstrip('/')}/"
    folder = root + scripts.folder
    config = json.dumps(
        published.config | {"scripts": scripts.folder, "preview": not offline}, separators=(",", ":")
    )
    # The theme's own declaration would come after the first 1,024 bytes, where browsers stop looking.
    tags = ['<meta charset="utf-8">', f"<meta name=\"rollbook\" content='{config}'>"]
    if widgets:
        on_disk = say(
            'The dice cannot roll in a page opened from disk. Run "{command}" in the book’s folder, then '
            "open {address}.",
            command="python -m http.server",
            address="http://localhost:8000/",
        )
        tags += [HEAD_START % (json.dumps(on_disk).replace("<", "\\u003c"), f"{folder}/python/worker.js")]
    if offline:
        tags += [
            f'<link rel="manifest" href="{root}manifest.webmanifest">',
            f'<link rel="apple-touch-icon" href="{root}{ICON}">',
        ]
    return "\n".join(tags)
