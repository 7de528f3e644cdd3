"""What keeps a book's words true: live numbers, worked examples, checked claims and shown source."""

import inspect
import operator
import sys
from fractions import Fraction
from typing import Any

from rollbook import library
from rollbook.errors import RollbookError, clip, unknown
from rollbook.figures import sentence
from rollbook.html.distribution import note
from rollbook.html.markup import tag
from rollbook.inputs import read_inputs, read_number
from rollbook.measure import Figure, Measure
from rollbook.values import is_number, label
from rollbook.widgets.axes import MEASURES, axis, check_words, describe, measure_of, points
from rollbook.widgets.spec import Built, Spec, at
from rollbook.widgets.throw import throw

_FIGURE_KEYS = ("rule", "with", "rows", "columns", *MEASURES[:3], "given")
_BOUNDS = {
    "under": operator.lt,
    "over": operator.gt,
    "at_least": operator.ge,
    "at_most": operator.le,
    "equals": operator.eq,
}


def _figures(spec: Spec, places: int) -> tuple[Measure, list[tuple[str, Figure]]]:
    measure, rows, columns = measure_of(spec), axis(spec, "rows"), axis(spec, "columns")
    if measure.kind == "of":
        raise RollbookError("Say what to measure, with 'chance', 'mean' or 'median'.")
    cells = points(spec, rows, columns, {})
    check_words(measure, cells)
    with at(measure.kind):
        return measure, [
            (describe(point.rule, spec.mapping("with") | row | column), measure.figure(point.odds, places))
            for row, line in zip(rows.settings, cells, strict=True)
            for column, point in zip(columns.settings, line, strict=True)
        ]


def _for_diff(
    title: str, measure: Measure, figures: list[tuple[str, Figure]]
) -> list[tuple[str, str, float, bool]]:
    return [
        (title, f"{measure} ({about})", float(f.value), measure.kind == "chance")
        for about, f in figures
        if f.value is not None
    ]


def build_number(data: Any) -> Built:
    measure, figures = _figures(Spec(data, *_FIGURE_KEYS), 1)
    about, figure = figures[0]
    return Built(
        tag("span.rb-live-number", figure.text, title=f"{measure} ({about})"),
        _for_diff("In the text", measure, figures),
    )


def build_value(data: Any) -> Built:
    """A constant, as `module.NAME`. In a package, the name may be in any one of its modules."""
    name = Spec(data, "name").text("name")
    home, _, constant = name.rpartition(".")
    modules = library.modules()
    if home and home not in modules:
        raise unknown("module", home, modules)
    searched = [m for n, m in modules.items() if n == home or n.startswith(f"{home}.") or not home]
    known: dict[str, list[Any]] = {}
    for module in searched:
        for key, value in vars(module).items():
            if not key.startswith("_") and not callable(value) and not inspect.ismodule(value):
                known.setdefault(key, []).append(value)
    if constant not in known:
        raise unknown("constant", constant, sorted(known))
    if len(set(map(label, known[constant]))) > 1:
        raise RollbookError(f"{constant} has several values. Name its module too, as in module.{constant}.")
    value = known[constant][0]
    text = label(tuple(value) if isinstance(value, list | dict) else value)
    figures = [("In the text", name, float(value), False)] if is_number(value) else []
    return Built(
        tag("span.rb-live-number", text.replace("-", "−") if is_number(value) else text, title=name), figures
    )


def build_example(data: Any) -> Built:
    spec = Spec(data, "rule", "with", "dice", "title")
    rule = spec.rule()
    values = read_inputs(spec.inputs(rule.inputs), {})
    typed = " ".join(spec.texts("dice"))
    with at("dice"):
        outcome = throw(rule, values, {"dice": typed}, asking=False)
        if outcome.need:
            raise RollbookError(outcome.need)
    title = spec.text("title", describe(rule, spec.mapping("with")))
    return Built(
        tag(
            "div.rb-example",
            tag("p.rb-title", title),
            outcome.html(label(outcome.result), live=False),
            note(library.reading(rule)),
        )
    )


def _bound(spec: Spec, key: str, count: int, is_chance: bool) -> list[Figure]:
    """What each figure is held against: a number, or the claim's own figure with some keys changed."""
    given = spec.data[key]
    if isinstance(given, dict):
        changes = Spec(given, *_FIGURE_KEYS)
        measured = any(kind in changes for kind in MEASURES)
        kept = {k: v for k, v in spec.data.items() if k in _FIGURE_KEYS and not (measured and k in MEASURES)}
        inputs = {} if "rule" in changes else spec.mapping("with")
        other = Spec(kept | changes.data | {"with": inputs | changes.mapping("with")}, *_FIGURE_KEYS)
        figures = [figure for _, figure in _figures(other, 2)[1]]
        if len(figures) not in (1, count):
            raise RollbookError(f"This has {len(figures)} cells, and the claim has {count}.")
        return figures * (count // len(figures))
    text = given.strip() if isinstance(given, str) else ""
    amount = read_number(text.removesuffix("%"))
    if amount is None:
        raise RollbookError(f"{clip(str(given))!r} is not a number, such as 50% or 3.5.")
    if is_chance and amount > 1 and not text.endswith("%"):
        raise RollbookError(f"A chance cannot be {text}. Write {text}% if that is what you mean.")
    return [Figure(Fraction(amount) / (100 if text.endswith("%") else 1), text)] * count


def _span(figures: list[Figure]) -> str:
    low, high = min(figures).text, max(figures).text
    return low if low == high else f"{low} to {high}"


def build_claim(data: Any) -> Built:
    spec = Spec(data, "says", *_FIGURE_KEYS, *_BOUNDS, "holds")
    says, expected = spec.text("says"), spec.read("holds", bool, True)
    measure, figures = _figures(spec, 2)
    if not any(key in spec for key in _BOUNDS):
        raise RollbookError(f"A claim needs one of: {', '.join(_BOUNDS)}.")
    failures, tests = [], []
    for key in filter(spec.__contains__, _BOUNDS):
        with at(key):
            bounds = _bound(spec, key, len(figures), measure.kind == "chance")
            if any(figure.value is None for figure in [*bounds, *(figure for _, figure in figures)]):
                raise RollbookError(f"The {measure} is not always a number, so it cannot be compared.")
            tests.append(f"{key.replace('_', ' ')} {_span(bounds)}")
            for (about, figure), bound in zip(figures, bounds, strict=True):
                close = (
                    isinstance(figure.value + bound.value, float) and abs(figure.value - bound.value) < 1e-9
                )
                if not _BOUNDS[key](bound.value if close else figure.value, bound.value):
                    failures.append(
                        f"the {measure} is {figure.text} ({about}), not {key.replace('_', ' ')} {bound.text}"
                    )
                    if expected:
                        raise RollbookError(f"The claim {says!r} is false: {failures[0]}.")
    found = f"{sentence(str(measure))}: {_span([figure for _, figure in figures])}"
    if not expected and not failures:
        with at("holds"):
            raise RollbookError(
                f"The claim {says!r} is marked as false, but it holds. {found}, {' and '.join(tests)}."
            )
    html = tag(
        "div.rb-claim",
        tag("b", "Holds" if expected else "Fails"),
        tag("div", tag("p", says), tag("p.rb-note", f"{found}. The test: {' and '.join(tests)}.")),
        data_holds=label(expected),
    )
    return Built(html, _for_diff(f"Claim: {says}", measure, figures))


def build_source(data: Any) -> Built:
    """The text of a rule, or of its whole file. The page highlights it as it does any Python."""
    spec = Spec(data, "rule", "show")
    function = inspect.unwrap(spec.rule().function)
    if function.__module__.startswith("rollbook.notation"):
        raise RollbookError("Dice notation has no source to show.")
    whole = spec.one_of("show", "rule", "file") == "file"
    return Built(inspect.getsource(sys.modules[function.__module__] if whole else function))
