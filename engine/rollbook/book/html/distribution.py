"""A whole distribution: a bar chart and its table, read exactly, at least or at most."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from rollbook.book.figures import caveat, chance_figure, sentence
from rollbook.book.html import charts
from rollbook.book.html.frames import VIEWS, figure_cell, folded, frame, toolbar
from rollbook.book.html.markup import Cell, Html, HtmlRow, join, scroller, table, tag
from rollbook.book.tallies import Tally, grouped, has_order, listed_rows, summary, visible, worth_listing
from rollbook.core.language import say
from rollbook.core.numerals import is_finite, number
from rollbook.core.odds import Odds
from rollbook.core.values import label, words

_FEW = 12
_BARS = 120


def _marks(row: Tally) -> dict[str, Any]:
    """What a roll is matched against, to mark it."""
    if not row.is_range:
        return {"data_value": label(row.low)}
    return {"data_low": row.low, "data_high": row.high}


def _heights(odds: Odds[Any], row: Tally, top: float) -> str:
    exactly, least, most = (weight / odds.out_of for weight in (row.exactly, row.least, row.most))
    return f"--exactly:{exactly / top:.3f};--least:{least:.3f};--most:{most:.3f}"


def _table(odds: Odds[Any], rows: Sequence[Tally], name: str, ordered: bool, bars: bool) -> Html:
    """With bars, it shows one view at a time."""
    views = {view: say(text) for view, text in VIEWS.items()} if ordered else {"exactly": say("Chance")}
    only = {view: view if bars else None for view in views}
    top = max(row.exactly for row in rows) / odds.out_of

    def bar(*content: Html) -> list[Cell]:
        return [Cell(*content, classes="rb-bar", aria_hidden="true")] if bars else []

    def drawn(row: Tally) -> HtmlRow:
        chances = (figure_cell(chance_figure(odds, getattr(row, v), 2), data_only=only[v]) for v in views)
        return HtmlRow([row.name, *chances, *bar(tag("i", style=_heights(odds, row, top)))], **_marks(row))

    headings = [name, *(Cell(text, data_only=only[view]) for view, text in views.items()), *bar()]
    return table(headings, map(drawn, rows), "rb-table.rb-bars" if bars else "rb-table")


def _histogram(odds: Odds[Any], rows: list[Tally], title: str) -> Html:
    rows = visible(odds, rows)
    rows = listed_rows(odds, rows) if odds.rolls else grouped(rows, _BARS)
    step = min((b.low - a.low for a, b in pairwise(rows)), default=1)
    places = [float((row.low - rows[0].low) / step) for row in rows]
    slots = places[-1] + 1
    top = charts.ceiling(max(row.exactly for row in rows) / odds.out_of)
    bars = (
        tag("i", style=f"left:{place / slots:.3%};{_heights(odds, row, top)}", title=row.name, **_marks(row))
        for place, row in zip(places, rows, strict=True)
    )
    spaced = {
        round(place / slots * 40): (place, row)
        for place, row in reversed(list(zip(places, rows, strict=True)))
    }
    return tag(
        "div.rb-chart",
        (charts.scale(top if view == "exactly" else 1, 0, charts.share, view) for view in VIEWS),
        tag("div.rb-plot.rb-columns", bars, style=f"--width:{1 / slots:.3%}"),
        charts.ticks(
            [((place + 0.5) / slots, number(row.low)) for _, (place, row) in sorted(spaced.items())]
        ),
        role="img",
        aria_label=say("Bar chart: {title}. Its table follows.", title=title),
    )


def _is_scattered(numbers: list[Tally]) -> bool:
    """Whether they are so far apart, as a doubling prize's are, that a chart would show only hairlines."""
    step = min((b.low - a.low for a, b in pairwise(numbers)), default=1)
    return len(numbers) <= _BARS and bool(numbers[-1].low - numbers[0].low > 100 * step * len(numbers))


def _stats(pairs: Iterable[tuple[str, str]]) -> Html:
    items = [tag("div", tag("dt", term), tag("dd", text)) for term, text in pairs]
    return tag("dl.rb-stats", items) if items else join()


def distribution(odds: Odds[Any], field: str, title: str, play: str = "") -> Html:
    rows = worth_listing(odds)
    name = say("Result") if field == "result" else sentence(words(field))
    ordered = has_order([row.low for row in rows])
    numbers = [row for row in rows if is_finite(row.low)]
    if len(rows) <= _FEW or not numbers or _is_scattered(numbers):
        bars = _table(odds, rows, name, ordered, bars=True)
        body = scroller(bars, title) if len(rows) > _FEW else bars
    else:
        listed = listed_rows(odds, rows)
        unplotted = (row for row in rows if not is_finite(row.low))
        body = join(
            _histogram(odds, numbers, title),
            _stats((row.name, chance_figure(odds, row.exactly, 2).text) for row in unplotted),
            folded(_table(odds, listed, name, ordered, bars=False), title, len(listed)),
        )
    stats = _stats((term, figure.with_margin) for term, figure in summary(odds).items())
    return frame(
        title, toolbar(ordered), body, stats, remark=f"{play} {caveat(odds)}".strip(), data_field=field
    )
