"""A sweep: one measure of a rule, for each of some rows and columns of settings.

Tables, claims, live numbers and the command line all ask for one, with the same keys.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from rollbook.book.aiming import BEST_PLAY
from rollbook.book.best_odds import MANNER_KEYS
from rollbook.book.conditions import field_named
from rollbook.book.figures import Figure, assumed, caveat, difference, value_figure
from rollbook.book.form_values import as_text
from rollbook.book.joining import comparisons, parse_test
from rollbook.book.measure import NOTHING, Measure
from rollbook.book.titles import describe, rule_title, settings_title, titled
from rollbook.book.widgets.axes import Axis, axis, check_size
from rollbook.book.widgets.points import Cell, Point, Points
from rollbook.book.widgets.spec import KeyedError, Spec, at
from rollbook.core.errors import Refused, RollbookError
from rollbook.core.language import say
from rollbook.core.odds import Odds
from rollbook.core.spelling import spelling

MEASURES = ("chance", "mean", "median", "of")
SWEEP_KEYS = ("rule", "with", "rows", "columns", *MEASURES, "given", "aim", *MANNER_KEYS, "baseline")
FIGURE_KEYS = tuple(key for key in SWEEP_KEYS if key != "of")
"""For a sweep that must have one figure in each cell."""

_NOT_WITH_AN_AIM = {
    "given": "a player could then gain by making that condition rare. Join the two tests with 'and'",
    "median": "only a chance or a mean can be played for",
    "estimate": "best play cannot be estimated",
}


@contextmanager
def _measuring(key: str) -> Iterator[None]:
    """A reader who moves a slider is not given advice on the fence's keys. A refusal is in their words."""
    with at(key):
        try:
            yield
        except RollbookError as error:
            error.explained = True
            raise


class Sweep(NamedTuple):
    """`points` are row by row. A whole distribution has no columns, and is measured by `parts`."""

    measure: Measure
    rows: Axis
    columns: Axis
    points: list[Point]
    baselines: Sequence[Point] = ()
    """What each point is held against, if its figure is a difference."""

    @property
    def title(self) -> str:
        """What is measured, and what is alike in every cell."""
        varied = {spelling(n) for side in (self.rows, self.columns) for each in side.settings for n in each}
        first = self.points[0]
        shared = {name: value for name, value in first.settings.items() if spelling(name) not in varied}
        return titled("" if "rule" in varied else describe(first.rule, shared), self.measure)

    @property
    def places(self) -> list[str]:
        """Each cell's row and column, in words."""
        pairs = product(map(self.rows.place, self.rows.labels), map(self.columns.place, self.columns.labels))
        return [", ".join(filter(None, pair)) for pair in pairs]

    def figures(self, places: int = 1) -> list[Figure]:
        if self.measure.kind == "of":
            raise RollbookError("Say what to measure, with 'chance', 'mean' or 'median'.")
        with _measuring(self.measure.kind):
            figures = [self.measure.figure(point.odds, places) for point in self.points]
            for index, (point, baseline) in enumerate(zip(self.points, self.baselines, strict=False)):
                figure, other = figures[index], self.measure.figure(baseline.odds, places)
                if any(each.kind == "word" and each.text != NOTHING for each in (figure, other)):
                    raise RollbookError("Only numbers can be held against a baseline.")
                is_itself = baseline is point and figure.value is not None
                figures[index] = value_figure(0) if is_itself else difference(figure, other, places)
            return figures

    def parts(self) -> list[Odds[Any] | None]:
        """Each cell's distribution, or None where `given` never happens."""
        with _measuring("of"):
            parts = [self.measure.narrow(point.odds) for point in self.points]
            if not self.rows.is_given and parts[0] is None:
                never = say("It never happens that {condition}.", condition=self.measure.given)
                unseen = say("It was too rare to estimate that {condition}.", condition=self.measure.given)
                raise Refused(unseen if self.points[0].odds.rolls else never)
        return parts

    @property
    def every_odds(self) -> list[Odds[Any]]:
        return [point.odds for point in (*self.points, *self.baselines)]

    @property
    def best_play(self) -> str:
        """What the player is taken to know, if any choices are made for an aim."""
        aims = [bool(self.measure.aim or point.rule.aim) for point in (*self.points, *self.baselines)]
        return say(BEST_PLAY) if any(aims) else ""

    @property
    def play(self) -> str:
        """All that is assumed about how the choices are made."""
        return f"{self.best_play} {assumed(*self.every_odds)}".strip()

    def caveat(self, figures: list[Figure]) -> str:
        return f"{self.best_play} {caveat(*self.every_odds, figures=figures)}".strip()


def measure_of(spec: Spec) -> Measure:
    kinds = [kind for kind in MEASURES if kind in spec]
    if len(kinds) > 1:
        with at(kinds[1]):
            raise RollbookError(f"Use one of '{kinds[0]}' and '{kinds[1]}', not both.")
    condition = spec.text("given", "")
    with at("given"):
        given = parse_test(condition) if condition else None
    kind = kinds[0] if kinds else "of"
    subject = spec.text(kind, "")
    aim = _aim_of(spec)
    with at(kind):
        return Measure(kind, subject, given, aim=aim)


def _aim_of(spec: Spec) -> str:
    if "aim" not in spec or (aim := spec.one_of("aim", "high", "low", "none")) == "none":
        return ""
    for key, reason in _NOT_WITH_AN_AIM.items():
        if key in spec and (key != "estimate" or spec.read(key, bool, False)):
            raise KeyedError(f"An aim cannot go with '{key}': {reason}.", ("aim",))
    return aim


def sweep(
    spec: Spec, under: dict[str, Any] | None = None, over: dict[str, Any] | None = None, checked: bool = True
) -> Sweep:
    """Inputs come from `under`, then the fence's `with`, then the row and the column, then `over`.

    If `checked`, a test for a value that no cell ever gives is taken for a slip.
    """
    measure, rows, columns = measure_of(spec), axis(spec, "rows"), axis(spec, "columns")
    if measure.kind == "of" and not rows.is_given:
        rows, columns = columns, rows
    if measure.kind == "of" and len(columns.settings) > 1:
        with at("columns"):
            raise RollbookError("Say what each cell shows, with 'chance', 'mean' or 'median'.")
    _check_axes(spec, rows, columns)
    asker = Points(spec, measure, under or {}, over or {})
    cells = [{rows.key: row, columns.key: column} for row, column in product(rows.settings, columns.settings)]
    title, baselines = _baselines(spec, measure, rows, columns, cells)
    every = asker.at([*cells, *baselines], lambda odds: _check_fields(measure, odds) if checked else None)
    points = every[: len(cells)]
    for condition in measure.conditions() if checked else ():
        with at("given" if condition is measure.given else measure.kind):
            condition.check((point.rule, point.odds) for point in every)
    if measure.kind != "chance":
        with at(measure.kind):
            measure = replace(measure, subject=measure.subject or measure.field(points[0].odds))
    return Sweep(replace(measure, baseline=title), rows, columns, points, every[len(cells) :])


def _check_fields(measure: Measure, odds: Odds[Any]) -> None:
    """So that a misspelt field does not wait for every cell."""
    for condition in measure.conditions():
        with at("given" if condition is measure.given else measure.kind):
            for each in comparisons(condition):
                field_named(odds, each.field)
    if measure.kind != "chance" and not measure.given:
        with _measuring(measure.kind):
            measure.field(odds)


def _baselines(
    spec: Spec, measure: Measure, rows: Axis, columns: Axis, cells: list[Cell]
) -> tuple[str, list[Cell]]:
    """The baseline in words, and the settings of each cell's own."""
    if "baseline" not in spec:
        return "", []
    given = spec.data["baseline"]
    with at("baseline"):
        if measure.kind == "of":
            raise RollbookError("A baseline needs one figure in each cell: a chance, a mean or a median.")
        if isinstance(given, dict) and given:
            rule = spec.rule() if "rule" in spec and "rule" not in given else None
            said = [rule_title(spec.library.find_rule(as_text(given["rule"])))] if "rule" in given else []
            said += [settings_title(rule, {name: value for name, value in given.items() if name != "rule"})]
            return ", ".join(filter(None, said)), [cell | {"baseline": given} for cell in cells]
        side = columns if columns.is_given else rows
        if not isinstance(given, str) or spelling(given) != "first" or len(side.settings) < 2:
            raise RollbookError(
                "A baseline is the settings to compare with, such as {talent: no}, or 'first' where there "
                "are several rows or columns."
            )
    return side.place(side.labels[0]), [cell | {side.key: side.settings[0]} for cell in cells]


def _check_axes(spec: Spec, rows: Axis, columns: Axis) -> None:
    check_size(len(rows.settings) * len(columns.settings))
    if twice := set(map(spelling, rows.settings[0])) & set(map(spelling, columns.settings[0])):
        with at("columns"):
            raise RollbookError(f"{min(twice)} is in both the rows and the columns.")
    own = {spelling(name): name for name in spec.mapping("with")}
    for side in (rows, columns):
        if unused := set(own).intersection(*(map(spelling, setting) for setting in side.settings)):
            with at("with", own[min(unused)]):
                raise RollbookError(
                    f"{min(unused)} is set by the {side.key}, so this value would not be used."
                )
