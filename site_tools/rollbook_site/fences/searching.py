"""What of a page is worth finding by search."""

import re
from html import escape

from rollbook_site.fences.extension import CLOSE, OPEN

_WRITTEN = re.compile(
    r'<(rollbook-entries|figcaption)\b.*?</\1>|<p class="rb-(?:title|summary)">.*?</p>'
    r"|(?<=</b> <div>)<p>.*?</p>",
    re.DOTALL,
)
"""In a fence: its entries, its titles, its rule's summary and what its claim says."""
_GATHERED = re.compile(r'<div class="rb-gathered">.*?<!--gathered-->', re.DOTALL)
"""A referee's screen. Its tables are found on their own pages."""
_CONTROLS = re.compile(r'<small class="rb-chance".*?</small>|<form\b.*?</form>', re.DOTALL)
_OUR_TABLES = re.compile(r"<(rollbook-table|rollbook-entries)\b.*?</\1>", re.DOTALL)
_CELL_TAGS = re.compile(r"</?t[dhr](?: [^>]*)?>")
"""Search drops these itself, but far more slowly, and leaves no space between two cells on one line."""
_INLINE_TAGS = re.compile(r"</?(?:strong|em|rollbook-tap)(?: data-roll=[^>]*)?>")


def searchable(html: str) -> str:
    """The author's words. Figures and forms are no use in search, and take long to parse."""
    first, *rest = _GATHERED.sub("", html).split(OPEN)
    parts = [first]
    for fence, _, after in (part.partition(CLOSE) for part in rest):
        parts += [*(f"<div> {found[0]} </div>" for found in _WRITTEN.finditer(fence)), after]
    text = _CONTROLS.sub("", "".join(parts))
    return _OUR_TABLES.sub(lambda table: _CELL_TAGS.sub(" ", _INLINE_TAGS.sub("", table[0])), text)


def retitled(html: str, title: str) -> str:
    """The page that prints a book is headed as its cover is, but is looked for by its name in the menu."""
    return re.sub(r"(?s)(<h1\b[^>]*>).*?(?=</h1>)", lambda found: found[1] + escape(title), html, count=1)
