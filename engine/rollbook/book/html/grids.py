"""Tables of odds: a grid of figures, and several distributions a row each."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from rollbook.book.figures import Figure, caveat, chance_figure
from rollbook.book.html import charts
from rollbook.book.html.charts import Series
from rollbook.book.html.frames import VIEWS, figure_cell, folded, frame, toolbar, view_heading
from rollbook.book.html.markup import Cell, Html, join, scroller, table, tag
from rollbook.book.measure import NOTHING, Measure
from rollbook.book.tallies import (
    MOST_COLUMNS,
    compared,
    has_order,
    summary,
    tallies,
)
from rollbook.core.errors import Refused
from rollbook.core.language import say
from rollbook.core.numerals import number
from rollbook.core.odds import Odds
from rollbook.core.values import shown


class Side(Protocol):
    """What varies along one side of a table, and the label of each row or column."""

    @property
    def name(self) -> str: ...

    @property
    def labels(self) -> Sequence[str]: ...


class Heading(NamedTuple):
    name: str
    labels: Sequence[str]


class Spot(NamedTuple):
    """A figure, with the rule and the inputs that a tap on it loads into a roller, if one could take them."""

    figure: Figure
    rule: str
    inputs: Mapping[str, str] | None


def _lines(title: str, rows: Side, columns: Side, values: list[float | None], is_chance: bool) -> Html:
    places = [(index + 0.5) / len(rows.labels) for index in range(len(rows.labels))]
    series = [
        Series(name, list(zip(places, values[index :: len(columns.labels)], strict=True)))
        for index, name in enumerate(columns.labels)
    ]
    labels = list(zip(places, rows.labels, strict=True))
    names = [f"{columns.name} {text}" if text[:1].isdigit() else text for text in columns.labels]
    return join(
        charts.lines(series, labels, charts.share if is_chance else number, title),
        tag("p.rb-axis", rows.name),
        len(names) > 1 and charts.legend(names, "line"),
    )


def grid(
    title: str, rows: Side, columns: Side, spots: Sequence[Spot], measure: Measure, chart: str, remark: str
) -> Html:
    """`spots` are row by row."""
    is_chance = measure.is_share
    values = [None if spot.figure.value is None else float(spot.figure.value) for spot in spots]
    extent = [0, 1] if is_chance else [0, *filter(None, values)]
    low, high = min(extent), max(extent)
    heats = [f"{((value or 0) - low) / (high - low or 1):.3f}" for value in values]
    cells = [
        figure_cell(
            spot.figure,
            style=None if value is None else f"--heat:{heat}",
            data_rule=spot.rule,
            data_inputs=None if spot.inputs is None else json.dumps(spot.inputs),
        )
        for spot, value, heat in zip(spots, values, heats, strict=True)
    ]
    across = len(columns.labels)
    headings = [Cell(rows.name, classes="rb-corner"), *columns.labels]
    body = [[name, *cells[at * across : (at + 1) * across]] for at, name in enumerate(rows.labels)]
    if chart == "bars":
        headings.append(Cell(classes="rb-bar"))
        for row, heat in zip(body, heats, strict=True):
            row.append(Cell(tag("i", style=f"--exactly:{heat}"), classes="rb-bar", aria_hidden="true"))
    classes = "rb-table.rb-bars" if chart == "bars" else "rb-table.rb-grid"
    drawn = table(headings, body, classes, columns.name, data_measure=json.dumps(measure.as_keys()))
    if chart == "lines":
        drawn = join(_lines(title, rows, columns, values, is_chance), folded(drawn, title, len(body)))
    else:
        drawn = scroller(drawn, title)
    return frame(title, toolbar(views=False), drawn, remark=remark)


def stacked(
    title: str, rows: Side, every: Sequence[Odds[Any] | None], tools: bool = True, play: str = ""
) -> Html:
    """Numbers that are too many for a column each are shown by their summary alone."""
    found = [odds for odds in every if odds is not None]
    results, terms = compared(found, MOST_COLUMNS)
    if len(results) > MOST_COLUMNS:
        raise Refused(say("There are {count} results, too many to compare.", count=len(results)))
    terms = terms if tools or not results else []
    views = list(VIEWS) if tools and results and has_order(results) else ["exactly"]

    def drawn(name: str, odds: Odds[Any] | None) -> list[Any]:
        if odds is None:
            return [
                name,
                *(Cell(NOTHING, data_only=view) for view in views for _ in results),
                *NOTHING * len(terms),
            ]
        counted = tallies(odds, results) if results else []
        return [
            Cell(name, bool(counted) and charts.stack([row.exactly / odds.out_of for row in counted])),
            *(figure_cell(chance_figure(odds, getattr(r, v)), data_only=v) for v in views for r in counted),
            *(figure.with_margin for figure in (summary(odds).values() if terms else ())),
        ]

    headings = [rows.name, *(view_heading(view, shown(each)) for view in views for each in results), *terms]
    return frame(
        title,
        tools and toolbar(len(views) > 1),
        bool(results) and charts.legend(list(map(shown, results)), "fill"),
        scroller(table(headings, map(drawn, rows.labels, every), "rb-table.rb-stacked"), title),
        remark=f"{play} {caveat(*found)}".strip(),
    )
