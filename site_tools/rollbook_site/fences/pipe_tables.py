"""A table, a tagged list or a `random-table` fence, as the grid of cells that the engine reads."""

import csv
import re
from collections.abc import Collection, Sequence
from typing import Any

from rollbook.core.errors import unknown
from rollbook_site.fences import html_tables
from rollbook_site.fences.blocks import Block, cells
from rollbook_site.fences.bodies import checked
from rollbook_site.fences.page import FenceError, Lines

FENCE = "random-table"
_KEYS = ("title", "dice", "columns")
_KEY = re.compile(r"(?i) *(title|columns|dice(?![^|\t]*[|\t])) *: *(.*?) *$")
_ASKED = re.compile(r"(rule|tables?|from|name|page|with) *:[^|]*$")
_CELLS = re.compile(r'"?\d[\d +–-]*"?(?:[;\t]|,(?!\d{3}\b))')
"""A line that starts with a range and a spreadsheet's separator."""
_HEADED = re.compile(r"(?i)\d*[dw][\d%]+(?: |$)")
_ITEM = re.compile(r"^(?:[-+*•]|\d+[.)]) +(?=\S)")
_NUMBERED = re.compile(r"(\d+(?: ?[-–—] ?\d+|\+)?)[.):]? +(\S.*)")

Rows = list[tuple[int, list[str]]]
"""Each row's line, counted from the block's first, and its cells."""


def is_table(block: Block, plain_tables: bool, linked: Collection[str] = ()) -> bool:
    """`linked` are the page's tags that something rolls, in lower case. Only such a list is a table."""
    if block.items:
        return plain_tables and block.anchor.lower() in linked
    if block.fence is None:
        return plain_tables or block.settings is not None
    return block.fence.replace("_", "-") == FENCE and block.is_closed


def grid_of(
    block: Block, lines: Sequence[str], page: str, source: str, linked: Collection[str] = ()
) -> tuple[dict[str, Any], Lines]:
    """The grid, and the line of each of its rows. `source` is the page's file, which still has its tabs."""
    keys = _settings(block.settings or "")
    inner = block.inner(lines)
    numbered: Rows = []
    fault = block.fault
    if block.html:
        try:
            numbered = html_tables.numbered_rows(block.html)
        except FenceError as error:
            fault = str(error)
    elif block.items:
        numbered = [(0, [""]), *((at, [text]) for at, text in block.items)]
    elif block.fence is None:
        width = len(cells(inner[0]))
        numbered = [
            (at, _fitted(line, width))
            for at, line in enumerate(inner)
            if (at != 1 or not block.has_rule) and "|" in line
        ]
    else:
        numbered = _fenced(checked(_with_tabs(inner, source)), keys)
    grid = {
        "page": page,
        "rows": [row for _, row in numbered],
        "headings": [*html_tables.caption(block.html), *block.headings],
        "lead": block.lead[-500:],
        "keys": keys,
        "anchor": block.anchor,
        "fenced": block.fence is not None,
        "linked": block.anchor.lower() in linked,
        "is_html": bool(block.html),
        "fault": fault,
    }
    return grid, {("rows", str(index)): at for index, (at, _) in enumerate(numbered)}


def _fitted(line: str, width: int) -> list[str]:
    """Markdown drops the cells that have no heading. If a doubled pipe pushed them out, it goes instead."""
    row = cells(line)
    filled = list(filter(None, row))
    return filled if any(row[width:]) and len(filled) == width else row[:width]


def overfull(block: Block, lines: Sequence[str]) -> int | None:
    """The first line of a pipe table that has more cells than its headings."""
    if block.fence is not None or block.html or block.items:
        return None
    head, *rows = map(cells, block.inner(lines))
    return next((at for at, row in enumerate(rows, block.start + 2) if any(row[len(head) :])), None)


def _settings(text: str) -> dict[str, str]:
    """`off`, or keys such as `dice: 2d6`, with commas or line ends between them."""
    keys = {}
    for part in filter(None, map(str.strip, re.split(r"\n|[,;](?= *\w+ *:)", text))):
        key, colon, value = part.partition(":")
        if key.strip().lower() not in (_KEYS if colon else ("off", "on")):
            raise FenceError(f"In the comment above this table: {unknown('key', key, ['off', *_KEYS])}")
        keys[key.strip().lower()] = value.strip()
    return keys


def _with_tabs(lines: list[str], source: str) -> str:
    """Markdown has turned tabs to spaces by now, but rows pasted from a spreadsheet are divided by them."""
    if "\t" in source and not any("|" in line for line in lines):
        tabbed = {
            " ".join(line.split()): line.strip() for line in source.splitlines() if "\t" in line.strip()
        }
        lines = [tabbed.get(" ".join(line.split()), line) for line in lines]
    return "\n".join(lines)


def _fenced(text: str, keys: dict[str, str]) -> Rows:
    """Keys come first. Then rows with `|` between their cells, or as pasted from a spreadsheet, or a list."""
    lines = [(at, line.strip()) for at, line in enumerate(text.split("\n"), 1) if line.strip()]
    while lines and (key := _KEY.match(lines[0][1])):
        keys[key[1].lower()] = key[2].strip("\"'")
        del lines[0]
    if lines and (asked := _ASKED.match(lines[0][1])):
        raise FenceError(
            f"This fence holds a table's rows, and takes no {asked[1]!r}. To show a table from another page, "
            "use a referee-screen fence.",
            lines[0][0],
        )
    blank = [(at, [""]) for at, line in lines[:1] if not line.strip("| ")]
    lines = [(at, line) for at, line in lines if line.strip("|:-=,; \t")]
    if not lines:
        return []
    if not (separator := _separator([line for _, line in lines])):
        return _list(lines)
    rows = blank + [(at, _row(line, separator, at)) for at, line in lines]
    return _numbered(rows) if all(len(row) == 1 for _, row in rows) else rows


def _numbered(column: Rows) -> Rows:
    """A list is given its numbers, for readers with real dice."""
    (top, (heading,)), *items = column
    head = [heading, ""] if _HEADED.fullmatch(heading) else ["", heading]
    return [(top, head), *((at, [str(number), text]) for number, (at, (text,)) in enumerate(items, 1))]


def _separator(lines: list[str]) -> str | None:
    """A comma or a semicolon may be part of a list's items, so it must be in most of the lines."""
    found = next((mark for mark in "|\t;," if mark in lines[0]), None)
    if found in (";", ","):
        is_common = 2 * sum(found in line for line in lines) > len(lines)
        return found if is_common and not all(map(_ITEM.match, lines)) else None
    return found


def _list(lines: list[tuple[int, str]]) -> Rows:
    """Items with bullets, numbers or neither, perhaps under a line such as `d6 Weather`."""
    (top, first), *rest = lines
    has_cells = sum(bool(_CELLS.match(line)) for _, line in rest) > len(rest) // 2
    if has_cells or any("|" in line for _, line in rest):
        raise FenceError(f"The first row must be the headings, as in 'd6 | Weather', not {first!r}.", top)
    head, items = (first.split(maxsplit=1), rest) if _HEADED.match(first) else ([""], lines)
    numbered = [(at, list(found.groups())) for at, line in items if (found := _NUMBERED.match(line))]
    if len(numbered) == len(items) and len({number for _, (number, _) in numbered}) > 1:
        return [(top, head), *numbered]
    if len(head) > 1:  # It is an item, such as "d6 wolves".
        head, items = [""], lines
    return _numbered([(top, head), *((at, [_ITEM.sub("", line, count=1)]) for at, line in items)])


def _row(line: str, separator: str, at: int) -> list[str]:
    try:
        row = (
            cells(line)
            if separator == "|"
            else next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        )
    except csv.Error as error:
        raise FenceError(f"This row cannot be read: {error}.", at) from None
    while len(row) > 1 and not row[-1].strip():
        row.pop()
    return [cell.strip() for cell in row]
