"""A whole distribution as a reader takes it: each result exactly, at least and at most, and a summary."""

import math
from collections.abc import Hashable, Sequence
from enum import Enum, StrEnum
from fractions import Fraction
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from rollbook.book.figures import Figure, chance_figure, number_figure
from rollbook.core.language import say
from rollbook.core.numerals import is_finite
from rollbook.core.odds import Bounded, Odds
from rollbook.core.values import Ranked, field_names, fields, is_number, label, order, shown

MOST_ROWS = 1_200
MOST_COLUMNS = 40
_ESTIMATED_ROWS = 40
"""Rolls that are spread over more rows than this say little about each."""

_UNLISTED = 10**10
_UNSEEN = 100_000
"""A chart of many values leaves off the ends that hold less than one in this. Its table has them."""


class Tally(NamedTuple):
    """One result, or a range of them, with the weights of rolling it exactly, at least and at most."""

    low: Any
    high: Any
    exactly: int
    least: int
    most: int

    @property
    def is_range(self) -> bool:
        return self.low is not self.high and self.low != self.high

    @property
    def name(self) -> str:
        if not self.is_range:
            return shown(self.low)
        return say("{low} to {high}", low=shown(self.low), high=shown(self.high))


def _look(result: Any) -> Hashable:
    """A key that is equal for results that a reader would take for one, as 2 and 2.0."""
    if type(result) is int:
        return result
    if is_finite(result):
        return float(f"{result:.12g}") if isinstance(result, float) else result
    if field_names(type(result)) is not None:
        return tuple(map(_look, fields(result).values()))
    return tuple(map(_look, result)) if isinstance(result, tuple) else label(result)


def results_of(*every: Odds[Any]) -> list[Any]:
    """Every result that any of these has, in order."""
    results = [result for odds in every for result in odds.results]
    if all(type(result) is int for result in results):
        return sorted(set(results))
    return sorted({_look(result): result for result in results}.values(), key=order)


def tallies(odds: Odds[Any], results: Sequence[Any] | None = None) -> list[Tally]:
    """One for each of `results`, which may take in those of other odds too."""
    results = results_of(odds) if results is None else results
    weights = dict.fromkeys(map(_look, results), 0)
    for result, weight in zip(odds.results, odds.weights, strict=True):
        weights[_look(result)] += weight
    whole = sum(odds.weights)
    return [
        Tally(result, result, weight, whole - most + weight, most)
        for result, weight, most in zip(results, weights.values(), accumulate(weights.values()), strict=True)
    ]


def joined(rows: Sequence[Tally]) -> Tally:
    return Tally(rows[0].low, rows[-1].high, sum(row.exactly for row in rows), rows[0].least, rows[-1].most)


def grouped(rows: list[Tally], most: int) -> list[Tally]:
    """Numbers in about `most` ranges at most, which are as wide as each other. Words stay as they are."""
    numbers = [row for row in rows if is_finite(row.low)]
    if len(numbers) <= most:
        return rows
    last = numbers[-1].high
    width = _round_width(Fraction(last - numbers[0].low) / (most - 1))
    is_whole = all(type(row.low) is int for row in numbers)
    ranges = []
    for index, group in groupby(numbers, lambda row: row.low // width):
        row = joined(list(group))
        if is_whole and width > 1:  # An estimate may have met no result at either end of a range.
            row = row._replace(low=index * int(width), high=min((index + 1) * int(width) - 1, last))
        ranges.append(row)
    return ranges + [row for row in rows if not is_finite(row.low)]


def _round_width(least: Fraction) -> Fraction:
    unit = Fraction(10) ** math.floor(math.log10(least.numerator) - math.log10(least.denominator))
    return next(step * unit for step in (1, 2, 5, 10) if step * unit >= least)


def worth_listing(odds: Odds[Any]) -> list[Tally]:
    """An open-ended roll may be followed far past anything that a player will see."""
    return visible(odds, tallies(odds), _UNLISTED) if odds.tail else tallies(odds)


def listed_rows(odds: Odds[Any], rows: list[Tally], most: int = MOST_ROWS) -> list[Tally]:
    """As many rows as a table of these odds has room for, and as an estimate can fill."""
    return grouped(rows, min(most, _ESTIMATED_ROWS) if odds.rolls else most)


def visible(odds: Odds[Any], rows: list[Tally], one_in: int = _UNSEEN) -> list[Tally]:
    """Many rows, less the numbers at either end that are rarer than this."""
    likely = [
        row for row in rows if min(row.least, row.most) * one_in >= odds.out_of or not is_finite(row.low)
    ]
    return likely if likely and len(rows) > MOST_COLUMNS else rows


def is_countable(results: Sequence[Any]) -> bool:
    """Whether these are numbers, among which no counts as 0 and yes as 1."""
    return any(map(is_finite, results)) and all(is_finite(each) or type(each) is bool for each in results)


def _is_two_way(results: Sequence[Any]) -> bool:
    return len(results) <= 2 and all(isinstance(each, Enum) for each in results)


def has_order(results: Sequence[Any]) -> bool:
    """Among words, a `StrEnum`'s included, "at least" would mislead. So it would between no and 0.

    Of two grades, such as pass and fail, it would say nothing.
    """
    if is_countable(results):
        return len(set(results)) == len(results)
    return all(
        isinstance(each, Enum) and not isinstance(each, StrEnum) for each in results
    ) and not _is_two_way(results)


def _sure_median(odds: Odds[Any]) -> Bounded | None:
    """Where words are mixed with numbers, the median only if it is the same whether they are high or low."""
    if is_countable(odds.results):
        return Bounded(*(+each for each in odds.bounded_median))
    median = odds.bounded_median
    if len(odds.results) == 1 or all(isinstance(result, Enum | bool) for result in odds.results):
        return median
    words_low = odds.of(lambda result: result if is_number(result) else -math.inf).bounded_median
    return median if words_low == median else None


def median_figure(odds: Odds[Any], places: int = 2) -> Figure | None:
    if (median := _sure_median(odds)) is None:
        return None
    value, low, high = median
    if not is_finite(value):
        sure = 0 if low == high else None
        return Figure("word", "≈" * bool(odds.rolls) + shown(value), None, sure, sure, odds.rolls)
    if isinstance(value, float) and not odds.rolls:  # Three tenths is not quite 0.3.
        median = Bounded(value, value - abs(value) * 1e-12, value + abs(value) * 1e-12)
    return number_figure(median, odds.rolls, places)


def summary(odds: Odds[Any]) -> dict[str, Figure]:
    """The mean, the median and the spread, or as many of them as these results have."""
    median = median_figure(odds)
    if median and is_countable(odds.results):
        spread = number_figure(odds.bounded_spread, odds.rolls)
        if spread.value is not None and not odds.rolls:
            spread = spread._replace(text=f"±{spread.text}")
        return {
            say("Mean"): number_figure(odds.bounded_mean, odds.rolls),
            say("Median"): median,
            say("Spread"): spread,
        }
    is_telling = median and (median.kind == "number" or isinstance(odds.median(), Ranked))
    return {say("Median"): median} if median and is_telling and not _is_two_way(odds.results) else {}


def compared(every: Sequence[Odds[Any]], most: int) -> tuple[list[Any], list[str]]:
    """The results and the terms of a summary, by which to compare these. Too many numbers are left out."""
    results = results_of(*every)
    if not every or not all(is_countable(odds.results) for odds in every):
        return results, []
    return results if len(results) <= most else [], list(summary(every[0]))


def whole_figures(title: str, odds: Odds[Any], prefix: str = "") -> list[Figure]:
    """All that a table of this distribution shows, for `rollbook diff`."""
    rest = f"{prefix}any other result"
    return [
        *(figure.at(title, prefix + term.lower()) for term, figure in summary(odds).items()),
        *(chance_figure(odds, row.exactly).at(title, f"{prefix}= {row.name}", rest) for row in tallies(odds)),
        chance_figure(odds, 0).at(title, rest),
    ]
