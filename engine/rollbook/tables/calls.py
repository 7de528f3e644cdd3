"""How a table is asked for: by its inputs, or by a mark in a cell."""

from functools import cache
from typing import Any, NamedTuple

from rollbook.core.errors import RollbookError, unknown
from rollbook.core.inputs import Between, Input, read_inputs
from rollbook.core.language import say
from rollbook.core.rule import Rule
from rollbook.core.values import Token
from rollbook.notation import notation
from rollbook.tables import obsidian
from rollbook.tables.cells import plain
from rollbook.tables.index import Index
from rollbook.tables.marks import asked
from rollbook.tables.table import SEPARATE, TOGETHER, Table
from rollbook.tables.vocabulary import folded

MOST_TIMES = 100
_AGAIN = {"again": 1, "twice": 2}
"""What a cell says to roll its own table, passing over the rows that say so."""


class Way(NamedTuple):
    """How a table is to be rolled. Each of `groups` is the columns that one throw is for.

    `book` has whatever its cells may name.
    """

    book: Index
    die: Rule[..., int]
    modifier: int
    groups: tuple[tuple[int, ...], ...]
    times: int
    repeats: bool
    passed: frozenset[int] = frozenset()


@cache
def inputs_of(table: Table) -> dict[str, Input]:
    headings = dict.fromkeys(filter(None, table.headings))
    fields = [
        Input("die", str, table.dice[0], say("Die"), extras=(tuple(table.dice),)),
        Input("modifier", int, 0, table.modifier or say("Modifier")),
        Input("columns", str, table.columns, say("Columns"), extras=((TOGETHER, SEPARATE, *headings),)),
        Input("times", int, 1, say("Times"), bounds=Between(1, MOST_TIMES)),
        Input("repeats", bool, True, say("Allow repeats")),
    ]
    needless = {"die": len(table.dice) == 1, "columns": len(table.headings) == 1}
    return {field.name: field for field in fields if not needless.get(field.name)}


@cache
def way_of(index: Index, table: Table, given: tuple[tuple[str, Any], ...] = ()) -> Way:
    values: dict[str, Any] = {"die": table.dice[0], "columns": TOGETHER} | read_inputs(
        inputs_of(table), dict(given)
    )
    every = tuple(range(len(table.headings)))
    if values["columns"] in (TOGETHER, SEPARATE):
        groups = (every,) if values["columns"] == TOGETHER else tuple((column,) for column in every)
    else:
        groups = ((table.headings.index(values["columns"]),),)
    if not values["repeats"] and values["times"] > len(table.rows):
        raise RollbookError(
            say(
                "{table} has too few rows for {count} with no repeats.",
                table=table.title,
                count=values["times"],
            )
        )
    die = index.die(values["die"])
    return Way(index, die, values["modifier"], groups, values["times"], values["repeats"])


class Call(Token):
    """What a mark rolls: a table in some way, or else a rule with its inputs.

    `count` is the dice for how many times. With `any_column`, one of the way's groups is picked first.
    `text` asks for the same from any page. A span of Obsidian's that cannot be rolled has a `fault`.
    """

    table: Table | None = None
    way: Way
    count: Rule[..., int] | None = None
    any_column = False
    rule: Rule[..., Any] | None = None
    inputs: tuple[tuple[str, Any], ...] = ()
    fault = ""

    def __init__(self, index: Index, text: str, home: Table | None, page: str = "") -> None:
        self._index = index
        self.text = self.words = text
        if not obsidian.is_span(text):
            self._read(text, home)
            return
        try:
            found = obsidian.read(text)
            if isinstance(found, str):
                self.rule, self.text, self.words = notation(found), found, found
            else:
                self._follow(found, home.page if home else page)
        except RollbookError as error:
            self.table, self.fault = None, f"{text} cannot be rolled. {error}"

    def _follow(self, link: obsidian.Link, page: str) -> None:
        table = self._index.follow(link, page)
        self._on(table, {"times": link.times})
        self.text = str(link._replace(page=f"/{table.page}"))
        self.words = table.title if link.times == "1" else f"{link.times} × {table.title}"
        columns = [
            at for at, heading in enumerate(table.headings) if folded(heading) == folded(plain(link.column))
        ]
        if link.column and columns:
            # Columns may be of unlike lengths, and Dice Roller passes over the blanks.
            blank = frozenset(at for at, row in enumerate(table.rows) if row.cells[columns[0]] == [""])
            if len(blank) == len(table.rows):
                raise RollbookError("That column is empty.")
            self.way = self.way._replace(
                groups=((columns[0],),), passed=blank if table.is_list else frozenset()
            )
            self.words = self.words.removesuffix(table.title) + table.headings[columns[0]]
        elif link.column == "xy":  # Any cell, but for those of the first column, which name the rows.
            first = int(table.is_list and len(table.headings) > 1)
            if any([""] in row.cells[first:] for row in table.rows):
                raise RollbookError("With |xy, every cell must be filled.")
            groups = tuple((at,) for at in range(first, len(table.headings)))
            self.way, self.any_column = self.way._replace(groups=groups), len(groups) > 1
        elif link.column:
            raise unknown("column", link.column, filter(None, table.headings))

    def _read(self, text: str, home: Table | None) -> None:
        name, given, words = asked(text)
        self.words = words or name
        if home and name.lower() in _AGAIN:
            self._on(home, {"times": str(_AGAIN[name.lower()])} | given)
            self.way = self.way._replace(passed=_rows_that_roll_again(home))
            self.words = words or (say("roll twice") if name.lower() == "twice" else say("roll again"))
        elif table := getattr(named := self._index.find_rule(name), "table", None):
            times = given.get("times")
            self._on(table, given)
            self.words = words or " × ".join(filter(None, [times, name.rpartition("/")[2].replace("-", " ")]))
        else:
            self.rule, self.inputs = named, tuple(named.read(given).items())

    def _on(self, table: Table, given: dict[str, str]) -> None:
        if not given.get("times", "1").isdigit():
            self.count = self._index.die(given.pop("times"))
        self.table, self.way = table, way_of(self._index, table, tuple(given.items()))


call_of = cache(Call)


def _rows_that_roll_again(table: Table) -> frozenset[int]:
    return frozenset(
        at
        for at, row in enumerate(table.rows)
        if any(not obsidian.is_span(mark) and asked(mark).rule.lower() in _AGAIN for mark in row.marks())
    )
