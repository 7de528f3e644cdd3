"""A sweep for a terminal, in parts: sentences, grids and bar charts. The command line lays them out."""

from itertools import compress
from typing import Any

from rollbook.book.figures import Figure, caveat, chance_figure
from rollbook.book.measure import NOTHING
from rollbook.book.tallies import compared, listed_rows, summary, tallies, worth_listing
from rollbook.book.widgets.sweep import Sweep
from rollbook.core.odds import Odds
from rollbook.core.values import shown

Part = str | dict[str, Any]
_MOST_COLUMNS = 13


def figures_text(swept: Sweep, figures: list[Figure], nearest: list[bool] | None, wanted: str) -> list[Part]:
    measure, rows, columns = swept.measure, swept.rows, swept.columns
    if not rows.is_given:
        return [f"{swept.title}: {figures[0].with_margin}", swept.caveat(figures)]
    marks = nearest or [False] * len(figures)
    texts = [
        f"{figure.with_margin} {'*' if mark else ' '}" for figure, mark in zip(figures, marks, strict=True)
    ]
    across = len(columns.labels)
    kind = "difference" if swept.baselines else measure.kind
    grid = [[rows.name, *(f"{columns.place(text) or kind}  " for text in columns.labels)]]
    grid += [[name, *texts[at * across : (at + 1) * across]] for at, name in enumerate(rows.labels)]
    marked = "; ".join(compress(swept.places, marks))
    return [swept.title, {"grid": grid}, marked and f"* Nearest to {wanted}: {marked}", swept.caveat(figures)]


def _chart(field: str, odds: Odds[Any]) -> Part:
    rows = listed_rows(odds, tallies(odds)) if odds.rolls else worth_listing(odds)
    bars = [(r.name, chance_figure(odds, r.exactly, 2).with_margin, r.exactly / odds.out_of) for r in rows]
    said = ", ".join(f"{term.lower()} {figure.with_margin}" for term, figure in summary(odds).items())
    return {"field": field, "bars": bars, "summary": said}


def charts_text(swept: Sweep, by_field: dict[str, Odds[Any]]) -> list[Part]:
    title = swept.title if swept.measure.given or swept.measure.aim else ""
    return [title, *(_chart(*each) for each in by_field.items()), swept.best_play, caveat(*by_field.values())]


def stacked_text(swept: Sweep, every: list[Odds[Any] | None]) -> list[Part]:
    found = [odds for odds in every if odds is not None]
    results, terms = compared(found, _MOST_COLUMNS)
    grid = [[swept.rows.name, *map(shown, results), *terms]]
    for name, odds in zip(swept.rows.labels, every, strict=True):
        if odds is None:
            grid.append([name, *NOTHING * (len(results) + len(terms))])
            continue
        figures = [chance_figure(odds, row.exactly, 2) for row in (tallies(odds, results) if results else ())]
        figures += summary(odds).values() if terms else ()
        grid.append([name, *(figure.with_margin for figure in figures)])
    return [swept.title, {"grid": grid}, swept.best_play, caveat(*found)]
