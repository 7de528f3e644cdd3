"""What to draw from a rule's odds: a chance, a mean, a median or a whole distribution."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from rollbook.book.conditions import Condition, field_named
from rollbook.book.figures import Figure, chance_figure, number_figure, value_figure
from rollbook.book.tallies import median_figure
from rollbook.core.errors import Refused, RollbookError, clip
from rollbook.core.inputs import read_number
from rollbook.core.language import later, plain_number, say
from rollbook.core.odds import Odds
from rollbook.core.spelling import spelling
from rollbook.core.values import is_number, words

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


@dataclass(frozen=True)
class Measure:
    """`kind` is chance, mean, median or of; `of` stands for the whole distribution of a field."""

    kind: str
    subject: str
    given: Condition | None = None

    def __post_init__(self) -> None:
        self.conditions()

    @cached_property
    def _asked(self) -> list[Condition]:
        return [Condition.parse(self.subject)] if self.kind == "chance" else []

    def conditions(self) -> list[Condition]:
        return [*self._asked, self.given] if self.given else self._asked

    def as_keys(self) -> dict[str, str]:
        """As a fence would ask for it."""
        return {self.kind: self.subject} | ({"given": self.given.typed} if self.given else {})

    def __str__(self) -> str:
        """In a reader's words."""
        if self.kind == "chance":
            text = self.conditions()[0].as_chance()
        elif spelling(self.subject) in ("", "result"):
            text = say(_OF_THE_RESULT[self.kind])
        else:
            text = say(_OF_A_FIELD[self.kind], field=words(self.subject))
        return say("{measure}, when {condition}", measure=text, condition=self.given) if self.given else text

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
        return odds if odds is None or self.kind == "chance" else odds.of(self.field(odds))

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
