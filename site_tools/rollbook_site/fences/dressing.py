"""A random table is drawn by Markdown as any other is, and is then dressed with its controls and chances.

So it keeps the theme's look, and its cells' markup, links and all, is there to be shown as a result.
"""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any
from urllib.parse import urljoin

from rollbook.tables.cells import MARK, mark_in
from rollbook.tables.table import ROOT
from rollbook_site.fences.html_tables import BLOCKS, places

_FLAG, _CUT = "\ufdd2", "\ufdd3"
"""No text holds these. One stands round a table's number, and the other round each mark in a cell."""

_FLAGGED = re.compile(rf"(?is)<table\b(?:(?!<table\b)[^{_FLAG}])*+{_FLAG}(\d+){_FLAG}.*?</table>")
_FLAGS = re.compile(rf"{_FLAG}\d+{_FLAG} ?")


class Dressing:
    """The tables of one page, between their Markdown and their HTML.

    `url` is the page's, from the site's root. Each table is added to `published` with its cells' markup.
    """

    def __init__(self, url: str, published: list[dict[str, Any]], stash: Callable[[str], str]) -> None:
        self._url = url
        self._published = published
        self._stash = stash
        self._waiting: list[dict[str, Any]] = []

    def _flag(self, reply: dict[str, Any]) -> str:
        self._waiting.append(reply)
        return f"{_FLAG}{len(self._waiting) - 1}{_FLAG} "

    def _with_taps(self, text: str, reply: dict[str, Any]) -> str:
        def tap(found: re.Match[str]) -> str:
            html = reply["taps"].get(mark_in(found))
            return f"{_CUT}{self._stash(html)}{_CUT}" if html else found[0]

        return MARK.sub(tap, text) if reply["taps"] else text

    def markdown(self, rows: list[list[str]], rule: list[str], reply: dict[str, Any]) -> list[str]:
        """The lines of a well-formed table. `rule` is the cells that give each column's alignment."""
        width = max(map(len, rows))
        rows = [[*row, *[""] * (width - len(row))] for row in rows]
        for r, c in {tuple(place) for place, _, _ in reply["cells"]}:
            rows[r][c] = self._with_taps(rows[r][c], reply)
        rows[0][0] = self._flag(reply) + rows[0][0]
        rows.insert(1, [*rule, *["-"] * width][:width])
        return [f"| {' | '.join(map(_with_pipes_escaped, row))} |" for row in rows]

    def html(self, table: str, reply: dict[str, Any]) -> str:
        """A table in HTML stays as its author wrote it."""
        first = min(cell.start for cell in places(table).values())
        return table[:first] + self._flag(reply) + self._with_taps(table[first:], reply)

    def dress(self, html: str) -> str:
        if _FLAG not in html:
            return html
        html = _FLAGGED.sub(lambda m: self._dressed(_FLAGS.sub("", m[0]), self._waiting[int(m[1])]), html)
        return _FLAGS.sub("", html).replace(_CUT, "")

    def _dressed(self, table: str, reply: dict[str, Any]) -> str:
        cells = places(table)

        def drawn(spots: list[list[int]]) -> str:
            found = (cells[r, c] for r, c in spots if (r, c) in cells)
            return " ".join(filter(None, (table[cell.start : cell.end].strip() for cell in found)))

        for data, spots in zip(reply["tables"], reply["places"], strict=True):
            rows = [
                [ranges, texts, self._markup(texts, list(map(drawn, row)))]
                for (ranges, texts, _), row in zip(data["rows"], spots, strict=True)
            ]
            self._published.append(data | {"rows": rows})

        names: dict[int, list[str]] = {}
        endings: dict[int, str] = {}
        for (r, c), name, ending in reply["cells"]:
            if cell := cells.get((r, c)):
                names.setdefault(cell.start - 1, []).append(name)
                endings[cell.end] = endings.get(cell.end, "") + ending
        added = {at: f' data-at="{" ".join(own)}"' for at, own in names.items()} | endings
        cuts = pairwise([0, *sorted(added), len(table)])
        marked = "".join(table[start:end] + added.get(end, "") for start, end in cuts)
        before, end, after = reply["html"].rpartition("</rollbook-table>")
        return f"{before}{marked}{end}{after}"

    def _markup(self, cells: list[list[str]], drawn: list[str]) -> list[list[str]] | None:
        """What is between the marks in each cell of a row, unless that is only its text."""
        markup = [
            self._from_root(_in_a_line(html)).split(_CUT)[::2] if cell else []
            for cell, html in zip(cells, drawn, strict=True)
        ]
        texts = [cell[::2] for cell in cells]
        return markup if markup != texts and list(map(len, markup)) == list(map(len, texts)) else None

    def _from_root(self, html: str) -> str:
        """A cell may be shown on another page, so its links must not depend on this one."""

        def moved(found: re.Match[str]) -> str:
            is_local = not found[2].startswith("/") and not re.match(r"[\w+.-]+:", found[2])
            return f'{found[1]}{ROOT}{urljoin("/" + self._url, found[2])[1:]}"' if is_local else found[0]

        if "<" not in html:
            return html
        return re.sub(r' id="[^"]*"', "", re.sub(r'( (?:href|src)=")([^"]*)"', moved, html))


def _in_a_line(html: str) -> str:
    """A result stands in a paragraph, which can hold no others."""
    return "<br>".join(filter(None, BLOCKS.split(html))) if "<" in html else html


def _with_pipes_escaped(cell: str) -> str:
    """Markdown would end the cell at the pipe in a wiki link."""
    return (
        re.sub(r"(`+).+?\1|\\.|\|", lambda m: "\\|" if m[0] == "|" else m[0], cell) if "|" in cell else cell
    )
