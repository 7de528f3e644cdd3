"""Several distributions of whole numbers on one chart, with a table of them side by side."""

import json
import math
from bisect import bisect
from functools import cache
from itertools import groupby
from typing import Any

from rollbook.book.figures import caveat, chance_figure
from rollbook.book.html import charts
from rollbook.book.html.charts import Series
from rollbook.book.html.frames import VIEWS, figure_cell, folded, frame, toolbar
from rollbook.book.html.markup import Cell, Html, scroller, table
from rollbook.book.tallies import MOST_ROWS, Tally, joined, listed_rows, results_of, summary, tallies, visible
from rollbook.core.language import say
from rollbook.core.numerals import digits, number
from rollbook.core.odds import Odds

_POINTS = 500
_MOST_CELLS = 250_000
"""In a CSV that lists every result. Past this, it has the table's ranges."""


def _series(name: str, odds: Odds[Any], rows: list[Tally], view: str, low: int, high: int) -> Series:
    """An estimate's ranges are drawn as the chance of each number in them."""
    points = []
    for row in rows[:: math.ceil(len(rows) / _POINTS)]:
        numbers = row.high - row.low + 1 if view == "exactly" else 1
        x = {"exactly": (row.low + row.high) / 2, "least": row.low, "most": row.high}[view]
        points.append((_place(x, low, high), getattr(row, view) / odds.out_of / numbers))
    return Series(name, points)


def _place(value: float, low: int, high: int) -> float:
    return (value - low) / (high - low) if high > low else 0.5


def _plots(named: dict[str, Odds[Any]], title: str) -> list[Html]:
    shown = {name: visible(odds, tallies(odds)) for name, odds in named.items()}
    shown |= {name: listed_rows(odds, shown[name]) for name, odds in named.items() if odds.rolls}
    low, high = min(rows[0].low for rows in shown.values()), max(rows[-1].high for rows in shown.values())
    unit = max(1, round(charts.ceiling((high - low) / 7)))
    labels = [(_place(x, low, high), number(x)) for x in range(-(-low // unit) * unit, high + 1, unit)]
    series = {view: [_series(n, named[n], shown[n], view, low, high) for n in named] for view in VIEWS}
    return [charts.lines(series[view], labels, charts.share, title, view) for view in VIEWS]


def _in_ranges(every: list[Odds[Any]], columns: list[list[Tally]]) -> list[list[Tally]]:
    """Each roll is cut into as many ranges as its own results need, so a d100 keeps a row for each."""
    if len(columns[0]) <= MOST_ROWS and not any(odds.rolls for odds in every):
        return columns
    own = (listed_rows(odds, tallies(odds), MOST_ROWS // len(every)) for odds in every)
    starts = sorted({row.low for rows in own for row in rows})
    return [
        [joined(list(rows)) for _, rows in groupby(c, lambda row: bisect(starts, row.low))] for c in columns
    ]


def _spreadsheet(every: list[Odds[Any]], columns: list[list[Tally]]) -> str:
    """The rows of the table, had it one for every result."""
    writers = [cache(lambda weight, odds=odds: digits(odds.share(weight))) for odds in every]
    cells = [
        [write(getattr(row, view)) for row in rows]
        for write, rows in zip(writers, columns, strict=True)
        for view in VIEWS
    ]
    return json.dumps([",".join(row) for row in zip((str(r.low) for r in columns[0]), *cells, strict=True)])


def _side_by_side(named: dict[str, Odds[Any]], title: str) -> Html:
    every = list(named.values())
    results = results_of(*every)
    whole = [tallies(odds, results) for odds in every]
    columns = _in_ranges(every, whole)
    headings = (
        Cell(name if view == "exactly" else f"{name}, {say(text).lower()}", data_only=view)
        for name in named
        for view, text in VIEWS.items()
    )
    rows = (
        [
            across[0].name,
            *(
                figure_cell(chance_figure(odds, getattr(row, view), 2), data_only=view)
                for odds, row in zip(every, across, strict=True)
                for view in VIEWS
            ),
        ]
        for across in zip(*columns, strict=True)
    )
    has_more = columns is not whole and not any(odds.rolls for odds in every)
    csv = _spreadsheet(every, whole) if has_more and 3 * len(every) * len(results) <= _MOST_CELLS else None
    return folded(table([say("Result"), *headings], rows, data_csv=csv), title, len(columns[0]))


def overlay(named: dict[str, Odds[Any]], title: str) -> Html:
    summaries = {name: summary(odds) for name, odds in named.items()}
    stats = table(
        [say("Dice"), *next(iter(summaries.values()))],
        ([name, *(figure.with_margin for figure in each.values())] for name, each in summaries.items()),
    )
    return frame(
        title,
        toolbar(),
        _plots(named, title),
        charts.legend(list(named), "line"),
        _side_by_side(named, title),
        scroller(stats, say("Summary")),
        remark=caveat(*named.values()),
    )
