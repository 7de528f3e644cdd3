"""A strategy chart. Each cell names its option, so that it reads without its colour."""

from typing import Any

from rollbook.book.html.frames import frame
from rollbook.book.html.markup import Cell, Html, join, scroller, table, tag
from rollbook.book.strategy import Strategy, Verdict
from rollbook.core.language import say
from rollbook.core.values import shown

_COLOURS = 7
_MOST_LETTERS = 40
"""Across a chart, before its options go by their initials."""
_FEWEST_LETTERS = 5
"""A cell with a worth in it is this wide."""
_OPEN, _CLOSE = (tag("span.rb-unseen", mark) for mark in (" (", ")"))
"""Around a worth, for when its cell is read as one line."""


def _colours(found: Strategy) -> dict[str, int]:
    """Too many options get none."""
    used = [name for name in found.options if any(name in cell.best for cell in found.cells.values())]
    return {name: at + 1 for at, name in enumerate(used)} if len(used) <= _COLOURS else {}


def _cell(cell: Verdict, colours: dict[str, int], *content: Any, title: str | None = None) -> Cell:
    shades = [f"var(--rb-s{colours[name]})" for name in cell.best if name in colours]
    style = f"--first:{shades[0]};--last:{shades[-1]}" if shades else None
    return Cell(
        *content, classes="rb-option" if cell.best else "rb-option.rb-depends", style=style, title=title
    )


def _listing(found: Strategy, colours: dict[str, int]) -> Html:
    (headings, *rows), size = found.listing(), len(found.variables)
    is_prose = found.is_prose
    body = (
        [
            *(Cell(value, classes="rb-variable") for value in row[:size]),
            _cell(cell, colours, row[size]),
            *(
                Cell(tag("b", text) if option in cell.best else text, classes="rb-text" * is_prose)
                for option, text in zip(headings[size + 1 :], row[size + 1 :], strict=True)
            ),
        ]
        for row, cell in zip(rows, found.cells.values(), strict=True)
    )
    headings_drawn = [*headings[:size], Cell(headings[size], classes="rb-option"), *headings[size + 1 :]]
    return scroller(table(headings_drawn, body, "rb-table.rb-strategy"), found.title)


def _initials(names: list[str]) -> dict[str, str]:
    """The fewest first letters of each word that tell these apart. Numbers stay as they are."""
    for size in (1, 2, 3) if all(name[:1].isalpha() for name in names) else ():
        short = {name: "".join(word[:size].capitalize() for word in name.split()) for name in names}
        if len(set(short.values())) == len(names):
            return short
    return {}


def _grid(found: Strategy, colours: dict[str, int]) -> Html:
    rows, columns = found.sides
    used = list(dict.fromkeys(name for cell in found.cells.values() for name in cell.best))
    is_wide = len(columns) * max([_FEWEST_LETTERS, *map(len, used)]) > _MOST_LETTERS
    short = _initials(used) if is_wide else {}

    def drawn(cell: Verdict | None) -> Cell:
        if not cell:
            return Cell()
        text = "/".join(short.get(name, name) for name in cell.best) or "?"
        worth = not is_wide and cell.best and tag("small", _OPEN, found.worth(cell, cell.best[0]), _CLOSE)
        label = f"{text}{'*' * cell.is_rivals}" if is_wide else cell.text
        return _cell(cell, colours, label, worth or None, title=f"{cell.text}. {found.worths(cell)}")

    body = ([shown(row), *(drawn(found.cells.get((row, column))) for column in columns)] for row in rows)
    headings = [Cell(found.headings[0], classes="rb-corner"), *map(shown, columns)]
    key = {letters: name for name, letters in short.items()}
    if is_wide and any(not cell.best for cell in found.cells.values()):
        key["?"] = say("depends on more")
    if is_wide and any(cell.is_rivals for cell in found.cells.values()):
        key["*"] = say("the rival's choice")
    return join(
        bool(key)
        and tag("p.rb-key", ([tag("span", tag("b", k), " ", name), " "] for k, name in key.items())),
        scroller(table(headings, body, "rb-table.rb-grid.rb-strategy", found.headings[1]), found.title),
        tag("details.rb-fold", tag("summary", say("What each option is worth")), _listing(found, colours)),
    )


def chart(found: Strategy) -> Html:
    drawn = (_grid if found.sides[1:] else _listing)(found, _colours(found))
    return frame(found.title, drawn, remark=found.remark)
