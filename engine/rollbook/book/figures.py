"""A figure: one chance, number or word that a book shows, with no more digits than are known."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from rollbook.core.language import numeral, percentage, say, say_count
from rollbook.core.numerals import as_float, decimal, digits, is_finite, number, percent, places_for, rounded
from rollbook.core.odds import NEARLY_0, NEARLY_1, Bounded, Odds
from rollbook.core.values import shown

_TIE = 1e-4
"""Bounds this close, in units of the last digit, are taken to be on the half that they straddle."""
_MOST_DEFAULTS = 3


class Figure(NamedTuple):
    """The truth is from `low` to `high`: surely, or 95 times in 100 if it was estimated from `rolls`.

    A word has no `value`, and nor has a mean that does not settle. An estimated word has bounds, of 0, only
    if it is beyond doubt.
    """

    kind: Literal["chance", "number", "word"]
    text: str
    value: Any = None
    low: Any = None
    high: Any = None
    rolls: int = 0
    margin: str = ""
    """An estimate's, as it is written after ±."""
    table: str = ""
    cell: str = ""
    otherwise: str = ""
    """For one result of many: the cell that stands for it in a table that does not list it."""

    def at(self, table: str, cell: str, otherwise: str = "") -> "Figure":
        """As plain data, under the names by which `rollbook diff` finds it again."""
        value, low, high = (None if x is None else as_float(x) for x in (self.value, self.low, self.high))
        return Figure(self.kind, self.text, value, low, high, self.rolls, self.margin, table, cell, otherwise)

    @property
    def reach(self) -> Any:
        """How far from its value the truth may be."""
        return max(self.high - self.value, self.value - self.low)

    @property
    def plain(self) -> str:
        """Its value for a spreadsheet, less any digits of a mean that a tail or rounding leaves in doubt."""
        if self.kind == "chance" or self.rolls or self.low == self.high:
            return digits(self.value)
        return digits(round(self.value, -math.ceil(math.log10(as_float(self.high - self.low)))))

    @property
    def plain_margin(self) -> str:
        return f"{float(self.reach):.3g}"

    @property
    def with_margin(self) -> str:
        """A word has no margin to add, and nor has a chance that is only said to be under or over one."""
        has_margin = self.margin and self.kind != "word" and "≈" in self.text
        return f"{self.text} ±{self.margin}" if has_margin else self.text


def value_figure(value: Any) -> Figure:
    """Something that is known as it stands, such as a constant."""
    text = shown(value)
    if is_finite(value):
        return Figure("number", text, value, value, value)
    return Figure("word", text)


def chance_figure(odds: Odds[Any], weight: int, places: int = 1) -> Figure:
    """The chance of the results that weigh this much, which `odds.weight(test)` gives."""
    value, low, high = odds.bounded(weight)
    if odds.rolls:
        return _estimated_chance(Bounded(value, low, high), odds.rolls)
    text = percent(low, places)
    if low is high or text == percent(high, places):
        return Figure("chance", text, value, low, high)
    sure, places = _sure(Bounded(value, low, high), places + 2)
    near = min(max(sure, NEARLY_0), NEARLY_1)
    return Figure("chance", percent(near, places - 2), value, low, high)


def number_figure(known: Bounded | None, rolls: int = 0, places: int = 2) -> Figure:
    """A mean, a median or a spread. None is one that does not settle."""
    if known is None:
        return Figure("number", say("does not settle"), rolls=rolls)
    value, low, high = known
    if not rolls:
        return Figure("number", number(*_sure(known, places_for(value, places))), *known)
    if low == high:
        return Figure("number", f"≈{number(value)}", *known, rolls)
    margin = max(high - value, value - low)
    places = _known_places(margin)
    text = numeral(decimal(rounded(value, places), places))
    return Figure("number", f"≈{text}", *known, rolls, numeral(_upwards(margin, places)))


def difference(figure: Figure, baseline: Figure, places: int) -> Figure:
    """With its sign. Between chances it is in points."""
    if figure.value is None or baseline.value is None:
        return figure if figure.value is None else baseline
    scale = 100 if figure.kind == "chance" else 1
    pairs = (figure.value, baseline.value), (figure.low, baseline.high), (figure.high, baseline.low)
    known = Bounded(*(scale * (Fraction(a) - Fraction(b)) for a, b in pairs))
    found = number_figure(known, min(filter(None, [figure.rolls, baseline.rolls]), default=0), places)
    is_above = known.value > 0 and re.search("[1-9]", found.text)
    return found._replace(text=re.sub("^≈?", r"\g<0>+", found.text)) if is_above else found


def _sure(known: Bounded, places: int) -> tuple[Any, int]:
    """A number to write, and to how many places, such that every digit is right wherever the truth is."""
    value, low, high = known
    if low == high or low <= 0 <= high < 1e-6:
        return value if low == high else 0, places
    if (high - low) * 10**places < _TIE:
        return high if value > 0 else low, places
    tries = (places, places + 1, *range(places - 1, -1, -1))
    return value, next((each for each in tries if rounded(low, each) == rounded(high, each)), 0)


def _known_places(margin: float) -> int:
    """The last decimal place that a margin leaves any meaning in."""
    return -math.floor(math.log10(4 * margin))


def _upwards(margin: float, places: int) -> str:
    return decimal(math.ceil(margin * 10**places), places)


def _estimated_chance(known: Bounded, rolls: int) -> Figure:
    value, low, high = known
    margin = 100 * max(high - value, value - low)
    places = min(max(_known_places(margin), 0), 2)
    units, whole = rounded(value, places + 2), 10 ** (places + 2)
    if units == 0:
        text = f"<{_upwards(100 * high, places)}"
    elif units == whole:
        text = f">{decimal(math.floor(low * whole), places)}"
    else:
        text = f"≈{decimal(units, places)}"
    return Figure("chance", percentage(text), *known, rolls, numeral(_upwards(margin, places)))


def one_in(chance: Any) -> str:
    """A round number, of which 1 is more than this chance. No player needs more than a billion."""
    return numeral(f"{10 ** min(9, math.floor(-math.log10(as_float(chance)))):,}")


def estimated(figures: Iterable[Figure]) -> str:
    """What a reader must be told about any of these that are estimates."""
    figures = [figure for figure in figures if figure.rolls]
    if not figures:
        return ""
    fewest, most = (extreme(figure.rolls for figure in figures) for extreme in (min, max))
    if fewest == most:
        source = say_count("Estimated from {count} roll.", "Estimated from {count} rolls.", fewest)
    else:
        source = say("Estimated from {fewest} to {most} rolls.", fewest=_count(fewest), most=_count(most))
    measured = [figure for figure in figures if figure.margin and figure.value is not None]
    if not measured:
        return source
    widest = max(measured, key=lambda figure: figure.reach)
    if widest.kind == "chance":
        margin = say_count(
            "The 95% margin is at most ±{margin} point.",
            "The 95% margin is at most ±{margin} points.",
            int(widest.margin) if widest.margin.isdigit() else 2,
            margin=widest.margin,
        )
    else:
        margin = say("The 95% margin is at most ±{margin}.", margin=widest.margin)
    return f"{source} {margin}"


def _count(count: int) -> str:
    return numeral(f"{count:,}")


def defaults(*every: Odds[Any]) -> str:
    """The options that these odds take because nothing says which to."""
    said = [
        say("{ask}: {option}", ask=ask, option=taken) if ask else taken
        for ask, option in dict.fromkeys(each for odds in every for each in odds.assumed)
        for taken in [say("“{word}”", word=option) if option else say("the highest dice")]
    ]
    return "; ".join([*said[:_MOST_DEFAULTS], "…"] if said[_MOST_DEFAULTS:] else said)


def assumed(*every: Odds[Any]) -> str:
    taken = defaults(*every)
    return taken and say("Nothing says how to choose, so this takes the default ({taken}).", taken=taken)


def caveat(*every: Odds[Any], figures: Iterable[Figure] | None = None) -> str:
    """What these odds leave out, if anything. The margin is that of `figures`, or else of any chance."""
    exact = [odds for odds in every if not odds.rolls]
    tail = max((odds.tail for odds in exact), default=0)
    error = max((odds.error for odds in exact), default=0)
    if figures is None:
        figures = [chance_figure(odds, odds.rolls // 2) for odds in every if odds.rolls]
    notes = [assumed(*every), estimated(figures)]
    if tail:
        notes += [
            say("The dice can run on and on. What is rarer than 1 in {n} was not followed.", n=one_in(tail))
        ]
    if error:
        notes += [say("Each chance is right to within 1 in {n}.", n=one_in(error))]
    return " ".join(filter(None, notes))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
