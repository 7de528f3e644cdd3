"""A table as it was written, and as it was read. Both are plain data."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from rollbook.core.errors import RollbookError
from rollbook.core.odds import Odds
from rollbook.core.rule import Rule
from rollbook.core.values import Token

OPEN = 10**13
"""The far end of a range such as `12+`."""
ROOT = "\ufdd1"
"""In a cell's HTML, this stands before an address that is from the site's root."""

ABOVE, BESIDE = "^", "\ufdd4"
"""A grid's cell that is part of the one above it, as Homebrewery writes that, or of the one to its left."""

TOGETHER, SEPARATE = "together", "separate"

Range = tuple[int, int]
Place = tuple[int, int]
"""A cell's row and column in its grid."""


class Left(RollbookError):
    """Why a grid does not roll. `row` is where in it the cause is."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


@dataclass(frozen=True)
class Grid:
    """`rows` are Markdown cells, and the first is the heading row, which may be blank.

    `headings` are the page's headings that it stands under, nearest first, and `lead` is the text just above
    it. `keys` are what its author said about it: `title`, `dice` and `columns`. `anchor` is its `^block`, and
    it is `linked` if something in the book rolls that. `fault` is why its rows could not be found.
    """

    page: str
    rows: list[list[str]]
    headings: list[str] = field(default_factory=list)
    lead: str = ""
    keys: dict[str, str] = field(default_factory=dict)
    anchor: str = ""
    fenced: bool = False
    linked: bool = False
    is_html: bool = False
    fault: str = ""


class TableRow(NamedTuple):
    """A cell is its text, cut at its marks: text, a mark, text and so on. `html` is the texts' markup.

    One that is part of the cell to its left is an empty list.
    """

    ranges: list[Range]
    cells: list[list[str]]
    html: list[list[str]] | None = None

    def marks(self) -> list[str]:
        return [mark for cell in self.cells for mark in cell[1::2]]

    def own(self, columns: tuple[int, ...]) -> tuple[int, ...]:
        """Where the cells are that cover these columns, each once."""
        return tuple(dict.fromkeys(max(at for at in range(c + 1) if self.cells[at]) for c in columns))


@dataclass(frozen=True, eq=False)
class Table(Token):
    """`dice` are those that it may be rolled with, the usual one first.

    `modifier` is what the book calls the number to add, if one is added. `aliases` are names that it answers
    to when no table has them as its own, and `name` is blank if it cannot be asked for. `key` is made from
    what it holds. One that `is_list` has no numbers of its own. `former` is its data under the first
    reading of tables, if that threw other dice, for the links that were shared then.
    """

    key: str
    page: str
    title: str
    name: str
    aliases: list[str]
    dice: list[str]
    modifier: str | None
    headings: list[str]
    columns: str
    rows: list[TableRow]
    anchor: str = ""
    is_list: bool = False
    former: dict[str, Any] | None = None

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Table":
        return replace(Table(**data), rows=[TableRow(*row) for row in data["rows"]])

    def as_data(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def _starts(self) -> list[tuple[int, int]]:
        return sorted((low, at) for at, row in enumerate(self.rows) for low, _ in row.ranges)

    def as_thrown(self, total: int) -> str:
        """Two dice that are read in turn would run together as 1314, so they are given as `13, 14`."""
        is_pair = self.modifier is None and re.fullmatch(r"d\d+\*100\+d\d+", " ".join(self.dice))
        return f"{total // 100}, {total % 100}" if is_pair else str(total)

    def row_of(self, total: int) -> int:
        """A total past either end, as a modifier may give, takes the row at that end."""
        return self._starts[max(0, bisect_right(self._starts, (total, len(self.rows))) - 1)][1]


@lru_cache(maxsize=256)
def totals(die: Rule[..., Any]) -> Odds[int]:
    found = die.odds()
    if not all(type(result) is int for result in found):
        raise RollbookError(f"A random table needs whole numbers, which {die.name} does not give.")
    return found
