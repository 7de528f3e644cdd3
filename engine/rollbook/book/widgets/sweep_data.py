"""A sweep as data: entries for JSON, or rows for a spreadsheet."""

import json
import sys
from decimal import Decimal
from itertools import product
from typing import Any

from rollbook.book.figures import Figure, chance_figure
from rollbook.book.measure import NOTHING
from rollbook.book.tallies import tallies
from rollbook.book.titles import SET
from rollbook.book.widgets.sweep import Sweep
from rollbook.core.entries import name_of
from rollbook.core.odds import Chance, Odds
from rollbook.core.values import to_data

Entry = dict[str, Any]


def _settings(swept: Sweep) -> list[Entry]:
    """What varies, in each cell, as JSON holds it."""
    cells = []
    pairs = product(swept.rows.settings, swept.columns.settings)
    for point, (row, column) in zip(swept.points, pairs, strict=True):
        values = {n: v if n == "rule" else point.read(n) for n, v in (row | column).items()}
        cells.append({n.removeprefix(SET): name_of(v) or to_data(v) for n, v in values.items()})
    return cells


def _probability(chance: Chance) -> str:
    if isinstance(chance, float):
        return format(Decimal(repr(chance)), "f")
    sys.set_int_max_str_digits(0)
    return f"{chance.numerator}/{chance.denominator}"


def _entry(measure: str, figure: Figure, as_json: bool) -> Entry:
    """A figure as data. Where there is nothing to measure, or a mean does not settle, it is None."""
    value: Any
    if figure.value is None:
        value = figure.text.lstrip("≈") if figure.kind == "word" and figure.text != NOTHING else None
    elif as_json and measure == "chance":
        value = _probability(figure.value)
    else:
        value = json.loads(figure.plain)
    entry = {"probability" if measure == "chance" else measure: value}
    if figure.rolls:
        entry |= {
            "margin": None if figure.value is None else float(figure.plain_margin),
            "rolls": figure.rolls,
        }
    return entry


def _results(odds: Odds[Any] | None, as_json: bool) -> list[Entry]:
    """An entry for each result, and a last one for any tail."""
    if odds is None:
        return []
    entries = []
    for row in tallies(odds):
        value = "none" if row.low is None else to_data(row.low)
        named = {"value": value} if as_json or not isinstance(value, dict) else value
        entries.append(named | _entry("chance", chance_figure(odds, row.exactly), as_json))
    tail = {"value": None, "probability": _probability(odds.tail)}
    return [*entries, tail] if as_json and odds.tail else entries


def figures_data(
    swept: Sweep, figures: list[Figure], nearest: list[bool] | None, as_json: bool
) -> list[Entry]:
    entries = []
    for index, (inputs, figure) in enumerate(zip(_settings(swept), figures, strict=True)):
        kind = "difference" if swept.baselines else swept.measure.kind
        entry = ({"inputs": inputs} if as_json else inputs) | _entry(kind, figure, as_json)
        entries.append(entry | {"nearest": nearest[index]} if nearest else entry)
    return entries


def distributions_data(swept: Sweep, every: list[Odds[Any] | None], as_json: bool) -> list[Entry]:
    cells = list(zip(_settings(swept), (_results(odds, as_json) for odds in every), strict=True))
    if as_json and swept.rows.is_given:
        return [{"inputs": inputs, "odds": entries} for inputs, entries in cells]
    return [inputs | entry for inputs, entries in cells for entry in entries]
