"""Where the cells of an HTML table are. As in a browser, a tag may be left open, or closed twice."""

import re
from dataclasses import dataclass

from rollbook.core import limits
from rollbook.tables.cells import MARK
from rollbook.tables.table import ABOVE, BESIDE, Place
from rollbook_site.fences.page import FenceError

_TAG = re.compile(
    r"""(?is)<!--.*?-->|<(/?)(t[dhr]|thead|tbody|tfoot|table)(?![\w-])((?:[^<>"']|"[^"]*"|'[^']*')*)>"""
)
_LITERAL = re.compile(rf"{MARK.pattern}|<[^<>]*>|(?P<sign>[*_~=^])", MARK.flags)
BLOCKS = re.compile(r"(?i)(?:\s*</?(?:p|div|[uo]l|li|h\d)\b[^>]*>)+\s*")


@dataclass
class Drawn:
    """A cell's content is from `start` to `end`, so its opening tag ends just before `start`."""

    start: int
    end: int
    rows: int
    columns: int
    is_heading: bool


def _span(name: str, attributes: str) -> int:
    found = attributes and re.search(rf"""(?i)\b{name}\s*=\s*["']?\s*(\d{{1,4}})""", attributes)
    return int(found[1]) if found else 1


def _rows(html: str) -> list[list[Drawn]]:
    rows: list[list[Drawn]] = [[]]
    cell, in_head = None, False
    for tag in _TAG.finditer(html):
        closes, name = tag[1], (tag[2] or "").lower()
        if not name:
            continue
        if cell:
            cell.end, cell = tag.start(), None
        if name not in ("td", "th"):
            in_head = in_head if name == "tr" else name == "thead" and not closes and not rows[0]
            rows += [[]] if rows[-1] else []
        elif not closes:
            spans = _span("rowspan", tag[3]), _span("colspan", tag[3]) or 1
            cell = Drawn(tag.end(), len(html), *spans, in_head or name == "th")
            rows[-1].append(cell)
    return [row for row in rows if row]


def places(html: str) -> dict[Place, Drawn]:
    """The cell that covers each place. Row 0 is the headings, so it is empty in a table that has none."""
    rows = _rows(html)
    first = int(bool(rows) and not rows[0][-1].is_heading)
    found: dict[Place, Drawn] = {}
    for r, row in enumerate(rows, first):
        c = 0
        for cell in row:
            while (r, c) in found:
                c += 1
            last = min(r + (cell.rows or len(rows)), first + len(rows))  # 0 reaches to the end.
            if len(found) + (last - r) * cell.columns > limits.CELLS:
                raise FenceError(f"A table may have {limits.CELLS:,} cells. Split it up.")
            found.update(
                {(down, c + across): cell for down in range(r, last) for across in range(cell.columns)}
            )
    return found


def numbered_rows(html: str) -> list[tuple[int, list[str]]]:
    """Each row's line and its cells, as a pipe table would have them."""
    if len(re.findall(r"(?i)<table\b", html)) > 1:
        raise FenceError("It holds another table, so it may only be a layout.")
    found = places(html)
    height, width = (1 + max((place[axis] for place in found), default=0) for axis in (0, 1))
    is_markdown = bool(re.match(r"<[^>]*\bmarkdown\b", html))

    def text(r: int, c: int) -> str:
        if not (cell := found.get((r, c))):
            return ""
        if found.get((r, c - 1)) is cell or found.get((r - 1, c)) is cell:
            return BESIDE if found.get((r, c - 1)) is cell else ABOVE
        content = " ".join(BLOCKS.sub(" ", html[cell.start : cell.end]).split())
        return (
            content
            if is_markdown
            else _LITERAL.sub(lambda m: f"&#{ord(m[0])};" if m["sign"] else m[0], content)
        )

    def line(r: int) -> int:
        return (
            html.count("\n", 0, max(found[r, c].start if (r, c) in found else 0 for c in range(width)))
            if r
            else 0
        )

    return [(line(r), [text(r, c) for c in range(width)]) for r in range(height)]


def caption(html: str) -> list[str]:
    return [" ".join(text.split()) for text in re.findall(r"(?is)<caption\b[^>]*>(.*?)</caption>", html)]
