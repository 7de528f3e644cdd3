"""Rolling a table, and whatever its cells say to roll."""

from collections.abc import Iterable
from typing import NamedTuple

from rollbook.core.dice import Dice
from rollbook.core.errors import Refused
from rollbook.core.language import say
from rollbook.core.rule import rule
from rollbook.core.values import label
from rollbook.tables.calls import MOST_TIMES, Call, Way, call_of
from rollbook.tables.index import Index
from rollbook.tables.table import Table


class Said(NamedTuple):
    text: str
    html: str


class Hit(NamedTuple):
    """A throw, the row that it came to, and what each of its columns said."""

    total: int
    row: int
    cells: tuple[tuple[int, Said], ...]


def _as_text(text: str) -> Said:
    return Said(text, text.replace("&", "&amp;").replace("<", "&lt;"))


def _joined(parts: Iterable[Said], between: Said) -> Said:
    kept = [part for part in parts if part.html]
    return Said(
        between.text.join(filter(None, [part.text for part in kept])),
        between.html.join([part.html for part in kept]),
    )


def _throw(dice: Dice, table: Table, way: Way, passed: frozenset[int]) -> tuple[int, int]:
    """The total and its row. The rows that are `passed` are thrown again."""
    while True:
        total = way.die(dice) + way.modifier
        row = table.row_of(total)
        if row not in passed:
            return total, row


@rule
def _row(dice: Dice, table: Table, way: Way, passed: frozenset[int]) -> int:
    return _throw(dice, table, way, passed)[1]


@rule
def _cell(dice: Dice, index: Index, table: Table, row: int, column: int) -> Said:
    """A cell's marks are rolled from left to right."""
    pieces = table.rows[row].cells[column]
    text, html = "", ""
    for at in range(len(pieces)):
        part = marked(dice, call_of(index, pieces[at], table)) if at % 2 else _written(table, row, column, at)
        text, html = text + part.text, html + part.html
    return Said(text, html)


def _written(table: Table, row: int, column: int, at: int) -> Said:
    text, markup = table.rows[row].cells[column][at], table.rows[row].html
    return Said(text, markup[column][at // 2]) if markup else _as_text(text)


@rule
def marked(dice: Dice, call: Call) -> Said:
    if call.rule:
        return _as_text(label(call.rule(dice, **dict(call.inputs))))
    if not call.table:
        raise Refused(
            say("This row leads to something that cannot be rolled: {link}", link=call.text.strip("`"))
        )
    times = min(call.count(dice), MOST_TIMES) if call.count else call.way.times
    if call.any_column:
        results: tuple[Said, ...] = ()
        for _ in range(times):
            group = call.way.groups[dice.roll(1, len(call.way.groups)).total() - 1]
            results += (landed(dice, call.table, call.way._replace(groups=(group,), times=1)),)
        return _joined(results, _as_text(" & "))
    return landed(dice, call.table, call.way._replace(times=times))


@rule
def landed(dice: Dice, table: Table, way: Way) -> Said:
    times = way.times if way.repeats else min(way.times, len(table.rows) - len(way.passed))
    passed = (way.passed,) * len(way.groups)
    results: tuple[Said, ...] = ()
    for _ in range(times):
        cells: tuple[Said, ...] = ()
        for at in range(len(way.groups)):
            row = _row(dice, table, way, passed[at])
            if not way.repeats:
                passed = (*passed[:at], passed[at] | {row}, *passed[at + 1 :])
            for column in table.rows[row].own(way.groups[at]):
                cells += (_cell(dice, way.book, table, row, column),)
        results += (_joined(cells, _as_text("; ")),)
    return _joined(results, _as_text(" & "))


@rule
def hits(dice: Dice, table: Table, way: Way) -> tuple[Hit, ...]:
    """One roll on a table, with all that its page needs to show it."""
    found: tuple[Hit, ...] = ()
    for columns in way.groups:
        total, row = _throw(dice, table, way, way.passed)
        own = table.rows[row].own(columns)
        found += (
            Hit(total, row, tuple([(column, _cell(dice, way.book, table, row, column)) for column in own])),
        )
    return found
