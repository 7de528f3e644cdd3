"""The odds at each point of a sweep: its rule, inputs and constants are read, and the rule is asked."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from rollbook.book import jobs
from rollbook.book.aiming import played_odds
from rollbook.book.best_odds import manner_of, noted
from rollbook.book.jobs import Job
from rollbook.book.library import Library
from rollbook.book.measure import Measure
from rollbook.book.titles import SET, describe, input_at, is_constant
from rollbook.book.widgets.spec import Spec, at
from rollbook.core import progress
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import Input, input_named, read_inputs
from rollbook.core.language import say
from rollbook.core.odds import Odds
from rollbook.core.rule import Rule
from rollbook.core.spelling import spelling

if TYPE_CHECKING:
    from rollbook.book.variants import Variant

Cell = dict[str, dict[str, Any]]
"""Settings, under the key of the fence that gave them. Later ones replace earlier ones."""


class Point(NamedTuple):
    """One cell: what was asked, as typed and as read, and the answer."""

    rule: Rule[..., Any]
    settings: dict[str, Any]
    inputs: dict[str, Any]
    odds: Odds[Any]
    constants: Mapping[str, Any] = {}
    variant: "Variant | None" = None
    changed_rule: Rule[..., Any] | None = None
    """The rule as the variant has it."""

    @property
    def about(self) -> str:
        return describe(self.rule, self.settings)

    def in_force(self) -> AbstractContextManager[Library | None]:
        return _within(self.variant)

    def read(self, name: str) -> Any:
        """The value that a setting stands for."""
        if name in self.constants:
            return self.constants[name]
        with self.in_force():
            return input_at(self.changed_rule or self.rule, name).read(self.settings[name])


def layered(*settings: dict[str, Any]) -> dict[str, Any]:
    """Later settings replace earlier ones, however their names are spelt."""
    return dict({spelling(name): (name, value) for each in settings for name, value in each.items()}.values())


def _within(variant: "Variant | None") -> AbstractContextManager[Library | None]:
    return variant.in_force() if variant else nullcontext()


class Points:
    """Settings come from `under`, then the fence's `with`, then the cell, then `over`."""

    def __init__(self, spec: Spec, measure: Measure, under: dict[str, Any], over: dict[str, Any]) -> None:
        self._spec, self._own, self._over = spec, spec.mapping("with"), over
        self._measure, self._manner = measure, manner_of(spec)
        self._under = {n: value for n, value in under.items() if spelling(n) not in map(spelling, self._own)}
        self._variants: dict[frozenset[Any], Variant] = {}
        self._presets: dict[Rule[..., Any], dict[str, Input]] = {}

    def at(self, cells: list[Cell], on_first: Callable[[Odds[Any]], None]) -> list[Point]:
        """Cells with the same settings have the same point. All are read before any is worked out."""
        asked: dict[str, tuple[Job, Callable[[Odds[Any]], Point]]] = {}
        givens: dict[str, tuple[Cell, dict[str, Any]]] = {}
        keys = []
        for cell in cells:
            last = {key: each for key, each in cell.items() if key == "baseline"}
            given = layered(self._under, *cell.values(), self._over, *last.values())
            keys.append(repr(sorted((spelling(n), str(v)) for n, v in layered(self._own, given).items())))
            givens.setdefault(keys[-1], (cell, given))
        for number, (key, (cell, given)) in enumerate(givens.items(), 1):
            progress.report(say("Working out the odds"))
            asked[key] = self._asked(cell, given, len(givens) if number < len(givens) else 1)
        points: dict[str, Point] = {}
        with closing(jobs.spread([job for job, _ in asked.values()])) as found:
            for number, (key, (_, point)) in enumerate(asked.items(), 1):
                progress.report(say("Cell {number} of {total}", number=number, total=len(asked)))
                points[key] = point(noted(next(found)))
                if number == 1:
                    on_first(points[key].odds)
        return [points[key] for key in keys]

    def _rule(self, library: Library, cell: Cell, name: str) -> Rule[..., Any]:
        name = name or self._spec.text("rule")
        with at(next((key for key in reversed(cell) if "rule" in cell[key]), "rule")):
            return library.find_rule(name)

    def _asked(
        self, cell: Cell, given: dict[str, Any], among: int
    ) -> tuple[Job, Callable[[Odds[Any]], Point]]:
        """The work for a cell's odds, and what makes its point of them."""
        name, book = str(given.pop("rule", "")), self._spec.library
        own_rule, settings = self._rule(book, cell, name), layered(self._own, given)
        constants = {key: value for key, value in settings.items() if is_constant(own_rule, key)}
        variant, read = self._variant({"with": self._own} | cell, constants) if constants else (None, {})
        with _within(variant) as changed:
            rule = self._rule(changed or book, cell, name)
            if rule not in self._presets:
                own = {key: value for key, value in self._own.items() if not is_constant(rule, key)}
                self._presets[rule] = Spec(book, {"with": own}, "with").inputs(rule.inputs)
            inputs = self._presets[rule]
            try:
                values = read_inputs(inputs, {k: value for k, value in given.items() if k not in constants})
            except RollbookError:
                _blame(rule, inputs, cell)
                raise
        work = partial(played_odds, rule, self._measure, values, self._manner, among)
        return Job(work, partial(_within, variant), (rule, values)), lambda odds: Point(
            own_rule, settings, values, variant.keeping(odds) if variant else odds, read, variant, rule
        )

    def _variant(self, cell: Cell, constants: dict[str, Any]) -> "tuple[Variant, dict[str, Any]]":
        """The rules with these constants changed, and the value that each is read as."""
        from rollbook.book.changeable import Constant  # Few books need these.
        from rollbook.book.variants import Variant

        changes, read = {}, {}
        for name, given in constants.items():
            with at(next((key for key in reversed(cell) if name in cell[key]), "with"), name):
                constant = Constant.find(self._spec.library, name.removeprefix(SET))
                if constant in changes and name in self._own:
                    raise RollbookError(f"{constant.name} is given twice.")
                changes[constant], value = given, constant.read(given)
                read[name] = value.name if isinstance(value, Rule) else value
        key = frozenset((constant, str(given)) for constant, given in changes.items())
        self._variants[key] = self._variants.get(key) or Variant(self._spec.library, changes)
        return self._variants[key], read


def _blame(rule: Rule[..., Any], inputs: dict[str, Input], cell: Cell) -> None:
    for key, setting in cell.items():
        for name, value in setting.items():
            with at(key, name):
                if name != "rule" and not is_constant(rule, name):
                    known = input_named(inputs, name.partition(".")[0])
                    read_inputs({known.name: known}, {name: value})
