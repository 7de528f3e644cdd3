"""Refusing a table whose cells may go on rolling for ever."""

from functools import cache
from math import prod

from rollbook.core.errors import RollbookError
from rollbook.tables.calls import Way, call_of, way_of
from rollbook.tables.index import Index
from rollbook.tables.table import Table, totals

_ROUNDS = 3_000
_SURE = 0.999

Throw = tuple[Table, Way]
"""One throw on a table, for one group of its columns."""
Step = tuple[float, list[tuple[Throw, float]]]
"""A row's chance, and the throws that it calls for, each with how many times."""


def _throws(table: Table, way: Way) -> list[Throw]:
    return [(table, way._replace(groups=(group,), times=1, repeats=True)) for group in way.groups]


def _steps(table: Table, way: Way) -> list[Step]:
    marks = [
        [mark for column in row.own(way.groups[0]) for mark in row.cells[column][1::2]] for row in table.rows
    ]
    calls = [[call for mark in row if (call := call_of(way.book, mark, table)).table] for row in marks]
    if not any(calls):
        return [(1, [])]
    chances = totals(way.die).of(lambda total: table.row_of(total + way.modifier))
    open_rows = {row: float(chance) for row, chance in chances.items() if row not in way.passed}
    whole = sum(open_rows.values())
    return [
        (
            chance / whole,
            [
                (throw, max(0, float(totals(call.count).mean())) if call.count else call.way.times)
                for call in calls[row]
                if call.table
                for throw in _throws(call.table, call.way)
            ],
        )
        for row, chance in open_rows.items()
    ]


@cache
def check(index: Index, table: Table) -> None:
    """Work up to the chance that every throw is done, by allowing one more level of throws each round."""
    if index.published:  # They have been through a build.
        return
    steps: dict[Throw, list[Step]] = {}
    waiting = _throws(table, way_of(index, table))
    while waiting:
        if (throw := waiting.pop()) not in steps:
            steps[throw] = _steps(*throw)
            waiting += [further for _, calls in steps[throw] for further, _ in calls]
    ends = dict.fromkeys(steps, 0.0)
    for _ in range(_ROUNDS):
        before = dict(ends)
        for throw in reversed(steps):
            ends[throw] = sum(
                p * prod(ends[each] ** times for each, times in calls) for p, calls in steps[throw]
            )
        if min(ends.values()) > _SURE:
            return
        if ends == before:
            break
    names = " and ".join(dict.fromkeys(repr(each.name) for (each, _), end in ends.items() if end <= _SURE))
    raise RollbookError(
        f"The rolls in the cells of {names} can loop for ever. Make more of the rows end, "
        "or write [[roll again]] or [[roll twice]], which pass over the rows that say so."
    )
