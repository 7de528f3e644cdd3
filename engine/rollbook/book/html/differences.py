"""Two distributions of one field, side by side, with what has changed."""

from typing import Any

from rollbook.book.figures import Figure, caveat, chance_figure, difference
from rollbook.book.html.frames import figure_cell, frame
from rollbook.book.html.markup import Html, scroller, table
from rollbook.book.tallies import results_of, summary, tallies
from rollbook.core.language import say
from rollbook.core.odds import Odds
from rollbook.core.values import label

_FEW = 8
"""Of more results than this, only those that have moved most are listed."""


def is_same(one: Odds[Any], other: Odds[Any]) -> bool:
    """By how the results are written, since each may have classes of its own."""
    results = results_of(one, other)
    pairs = zip(tallies(one, results), tallies(other, results), strict=True)
    return all(a.exactly * other.out_of == b.exactly * one.out_of for a, b in pairs)


def differences(title: str, book: Odds[Any], draft: Odds[Any]) -> Html:
    results = results_of(book, draft)
    pairs = list(zip(tallies(book, results), tallies(draft, results), strict=True))
    moved = sorted(pairs, key=lambda p: -abs(p[0].exactly / book.out_of - p[1].exactly / draft.out_of))
    listed = {label(before.low) for before, _ in moved[:_FEW]}
    rows: list[tuple[str, Figure, Figure]] = [
        (before.name, chance_figure(book, before.exactly), chance_figure(draft, after.exactly))
        for before, after in pairs
        if label(before.low) in listed
    ]
    means = [summary(odds).get(say("Mean")) for odds in (book, draft)]
    if means[0] and means[1]:
        rows.insert(0, (say("Mean"), means[0], means[1]))
    body = (
        [
            name,
            *map(figure_cell, (before, after, difference(after, before, 1 if after.kind == "chance" else 2))),
        ]
        for name, before, after in rows
    )
    headings = ["", say("The book's"), say("This one"), say("Difference")]
    remarks = [len(pairs) > _FEW and say("These are the results that have moved most."), caveat(book, draft)]
    drawn = scroller(table(headings, body), title)
    return frame(title, drawn, remark=" ".join(each for each in remarks if each))
