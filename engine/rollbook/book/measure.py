"""What to draw from a rule's odds: a chance, a mean, a median or a whole distribution."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from rollbook.book.conditions import field_named, field_words, part_of
from rollbook.book.figures import Figure, chance_figure, number_figure, value_figure
from rollbook.book.joining import Test, parse_test
from rollbook.book.tallies import median_figure
from rollbook.core.errors import Refused, RollbookError, clip
from rollbook.core.inputs import read_number
from rollbook.core.language import later, plain_number, say
from rollbook.core.odds import Odds
from rollbook.core.spelling import spelling
from rollbook.core.values import is_number

NOTHING = "–"
"""What a cell shows where `given` never happens."""

_ROUGHEST = 1e-6
"""The most tail and error that `given` may magnify an open-ended or rounded rule's to."""

_OF_A_FIELD = {
    "mean": later("mean {field}"),
    "median": later("median {field}"),
    "of": later("odds of {field}"),
}
_OF_THE_RESULT = {
    "mean": later("mean result"),
    "median": later("median result"),
    "of": later("odds of each result"),
}
_FOR_ITSELF = {
    "high": later("{measure}, played to make it highest"),
    "low": later("{measure}, played to make it lowest"),
}
_FOR_ITS_MEAN = {
    "high": later("{measure}, played for the highest mean"),
    "low": later("{measure}, played for the lowest mean"),
}


@dataclass(frozen=True)
class Measure:
    """`kind` is chance, mean, median or of; `of` stands for the whole distribution of a field."""

    kind: str
    subject: str
    given: Test | None = None
    baseline: str = ""
    """In a reader's words, if each figure is a difference from one."""
    aim: str = ""
    """`high` or `low`, if the choices are made for it. A whole distribution's are made for its mean."""

    def __post_init__(self) -> None:
        self.conditions()

    @cached_property
    def _asked(self) -> list[Test]:
        return [parse_test(self.subject)] if self.kind == "chance" else []

    def conditions(self) -> list[Test]:
        return [*self._asked, self.given] if self.given else self._asked

    @property
    def is_share(self) -> bool:
        """Whether its figures go from 0 to 1. A difference between chances is a number of points."""
        return self.kind == "chance" and not self.baseline

    def as_keys(self) -> dict[str, str]:
        """As a fence would ask for it."""
        others = {"given": self.given and self.given.typed, "aim": self.aim}
        return {self.kind: self.subject} | {key: text for key, text in others.items() if text}

    def __str__(self) -> str:
        """In a reader's words."""
        if self.kind == "chance":
            text = self.conditions()[0].as_chance()
        elif spelling(self.subject) in ("", "result"):
            text = say(_OF_THE_RESULT[self.kind])
        else:
            text = say(_OF_A_FIELD[self.kind], field=field_words(self.subject))
        if self.given:
            text = say("{measure}, when {condition}", measure=text, condition=self.given)
        if self.aim:
            text = say((_FOR_ITS_MEAN if self.kind == "of" else _FOR_ITSELF)[self.aim], measure=text)
        if self.baseline and self.kind == "chance":
            return say("{measure}, in points above {baseline}", measure=text, baseline=self.baseline)
        return (
            say("{measure}, above {baseline}", measure=text, baseline=self.baseline)
            if self.baseline
            else text
        )

    def field(self, odds: Odds[Any]) -> str:
        """The field that is measured, where that is no chance."""
        return field_named(odds, self.subject) if self.subject else odds.field_names()[0]

    def read(self, text: str) -> Fraction:
        """A figure of this kind, as a person typed it: `3.5`, `1/6` or `62.5%`."""
        text, is_chance = text.strip(), self.kind == "chance"
        amount, is_share = read_number(plain_number(text.removesuffix("%"))), text.endswith("%")
        if amount is None:
            raise RollbookError(f"{clip(text)!r} is not a number, such as 50% or 3.5.")
        if is_share and not is_chance:
            raise RollbookError("Only a chance can be held against a percentage.")
        if self.baseline:
            return Fraction(amount)
        if is_chance and amount > 1 and not is_share:
            raise RollbookError(f"A chance cannot be {text}. Write {text}% if that is what you mean.")
        return Fraction(amount, 100 if is_share else 1)

    def among(self, whole: Odds[Any]) -> Odds[Any] | None:
        """The odds among the results that meet `given`, if any do."""
        if not self.given:
            return whole
        odds = whole.given(self.given.test(whole))
        if odds is not None and not odds.rolls and odds.tail + odds.error > _ROUGHEST:
            raise Refused(
                say("It is too rare that {condition} for these odds to be known.", condition=self.given)
            )
        return odds

    def narrow(self, whole: Odds[Any]) -> Odds[Any] | None:
        """The odds that are measured: of the subject, among the results that meet `given`."""
        odds = self.among(whole)
        return odds if odds is None or self.kind == "chance" else part_of(odds, self.field(odds))

    def figure(self, whole: Odds[Any], places: int = 1) -> Figure:
        odds = self.narrow(whole)
        if odds is None:
            return Figure("word", NOTHING, rolls=whole.rolls)
        if self.kind == "chance":
            return chance_figure(odds, odds.weight(self.conditions()[0].test(odds)), places)
        if self.kind == "median":
            if figure := median_figure(odds, places):
                return figure
            raise RollbookError(
                "A median needs results that have an order. Leave the others out with 'given'."
            )
        if len(odds.results) == 1 and not is_number(only := odds.results[0]) and type(only) is not bool:
            return value_figure(only)
        return number_figure(odds.bounded_mean, odds.rolls, places)
