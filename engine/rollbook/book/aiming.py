"""`aim: high` or `low`: a rule that is played for the figure which is asked of it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from rollbook.book.best_odds import Manner, best_odds
from rollbook.book.conditions import Condition, field_named, part_of
from rollbook.book.measure import Measure
from rollbook.core.aims import Advice
from rollbook.core.dice import Offer
from rollbook.core.errors import RollbookError, clip
from rollbook.core.language import later
from rollbook.core.odds import Odds
from rollbook.core.rule import Rule
from rollbook.core.spelling import spelling
from rollbook.core.values import as_result, is_number, label
from rollbook.rolling.happenings import Pause
from rollbook.rolling.seeded import SeededDice

BEST_PLAY = later("This is with best play, knowing every die and card so far and none that is still to come.")


@dataclass(frozen=True)
class Wanted:
    """A measure as an aim. A test's words may turn on what other results there are: those are `beside`."""

    measure: Measure
    beside: tuple[Any, ...] = ()

    @property
    def sign(self) -> int:
        return -1 if self.measure.aim == "low" else 1

    def __call__(self, result: Any) -> Any:
        return self.sign * self.amount(result)

    def amount(self, result: Any) -> Any:
        odds = Odds([result, *self.beside], [1] * (1 + len(self.beside)), 1 + len(self.beside))
        if self.measure.kind == "chance":
            return self.measure.conditions()[0].fold(lambda each: lambda _: _passes(each, odds))(result)
        value = part_of(odds, field := self.measure.field(odds)).results[0]
        if not is_number(value) and type(value) is not bool:
            raise RollbookError(f"{field} can be {clip(label(value))!r}, so it has no mean to aim at.")
        return value


def _passes(condition: Condition, odds: Odds[Any]) -> bool:
    """A result that lacks the field equals nothing. A field that all of them lack is refused later."""
    try:
        field_named(odds, condition.field)
    except RollbookError:
        return condition.sign == "≠"
    return condition.test(odds)(odds.results[0])


class Aimless(SeededDice):
    """Any option may be taken, so that a game which can end does, and no best play is worked out."""

    def __init__(self, seed: int = 1) -> None:
        super().__init__(seed)
        self._has_aim, self._whims = True, SeededDice(seed + 1)

    def _advised(self, offer: Offer) -> tuple[int, Advice | None]:
        return self._whims.roll(1, len(offer.options)).total() - 1, None


def some_result(rule: Rule[..., Any], inputs: Mapping[str, Any]) -> Any:
    """One result, to see what kind of thing the rule gives, or None."""
    with suppress(Pause, Exception):  # A rule that fails says so when its odds are asked for.
        return as_result(rule(Aimless(), **inputs))
    return None


def played(rule: Rule[..., Any], measure: Measure, inputs: Mapping[str, Any]) -> Rule[..., Any]:
    """Only under an aim at the result itself may a count of turns have no bound, so that comes first."""
    if not measure.aim:
        return rule
    is_whole = measure.kind != "chance" and spelling(measure.subject) in ("", "result")
    if is_whole and is_number(some_result(rule, inputs) or 0):
        return rule.aiming("low" if measure.aim == "low" else "high")
    return rule.aiming(Wanted(measure))


def played_odds(
    rule: Rule[..., Any], measure: Measure, inputs: dict[str, Any], manner: Manner, among: int = 1
) -> Odds[Any]:
    rule = played(rule, measure, inputs)
    odds = best_odds(rule, inputs, manner, among)
    if isinstance(aim := rule.aim, Wanted) and measure.kind == "chance" and _is_misread(aim, odds):
        return best_odds(rule.aiming(replace(aim, beside=tuple(odds.results))), inputs, manner, among)
    return odds


def _is_misread(aim: Wanted, odds: Odds[Any]) -> bool:
    """Whether some result passes the test by itself, and not among the others, as `a` may pass for `A`."""
    with suppress(RollbookError):  # It is refused at its own key.
        test = aim.measure.conditions()[0].test(odds)
        return any(test(result) != aim.amount(result) for result in odds.results)
    return False
