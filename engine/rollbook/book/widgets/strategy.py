"""The `strategy` fence and command: the best option, over one or two of a rule's variables."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rollbook.book.aiming import played
from rollbook.book.figures import Figure, sentence
from rollbook.book.html.strategy import chart
from rollbook.book.library import Library
from rollbook.book.strategy import Strategy, Verdict
from rollbook.book.titles import titled
from rollbook.book.widgets.axes import check_size, span
from rollbook.book.widgets.spec import Built, KeyedError, Spec, at
from rollbook.book.widgets.sweep import SWEEP_KEYS, sweep
from rollbook.book.worths import Scale
from rollbook.core.aims import Advice, Chart
from rollbook.core.errors import RollbookError, unknown
from rollbook.core.language import listed, say
from rollbook.core.rule import Rule
from rollbook.core.spelling import spelling
from rollbook.core.values import label, order, shown, to_data, words

_ASKING = ("rule", "with", "chance", "mean", "aim")
_KEYS = (*_ASKING, "rows", "columns", "at", "ask", "title")
_ADVICE = "such as total, or {total: 15..25}"


def _among(given: Any) -> Callable[[Any], bool]:
    """The test for some values as they were typed: `3`, `15..25`, `[red, black]` or `all`."""
    items = [str(each) for each in given] if isinstance(given, list) else [str(given), *str(given).split(",")]
    spans, names = [span(each) or () for each in items], set(map(spelling, items))
    return lambda value: (
        "all" in names or spelling(label(value)) in names or any(value in each for each in spans)
    )


def _variables(spec: Spec) -> dict[str, tuple[str, Any]]:
    """Each variable that is charted or held fixed, with the key that names it and the values wanted."""
    if "rows" not in spec:
        raise RollbookError(f"Give 'rows' one of the rule's variables, {_ADVICE}.")
    found: dict[str, tuple[str, Any]] = {}
    for key in filter(spec.__contains__, ("rows", "columns", "at")):
        given = spec.mapping(key) if key == "at" else spec.data[key]
        given = {given.strip(): "all"} if isinstance(given, str) else given
        if not isinstance(given, dict) or (key != "at" and len(given) != 1):
            raise KeyedError(f"'{key}' takes one of the rule's variables, {_ADVICE}.", (key,))
        for name, values in given.items():
            if name in found:
                raise KeyedError(f"{name} is in both '{found[name][0]}' and '{key}'.", (key,))
            found[name] = key, values
    return found


def _narrowed(whole: Chart, variables: dict[str, tuple[str, Any]], ask: str) -> Chart:
    for place, (name, (key, given)) in enumerate(variables.items()):
        is_wanted, met = _among(given), sorted({cell[place] for cell in whole}, key=order)
        if not (whole := {cell: cases for cell, cases in whole.items() if is_wanted(cell[place])}):
            with at(key):
                if not met:
                    raise RollbookError(
                        f"No choice is made where all of {', '.join(variables)} have a value."
                    )
                raise unknown(f"choice at which {name} is", str(given), map(label, met))
    cells: Chart = {}
    size = sum(key != "at" for key, _ in variables.values())
    for cell, cases in whole.items():
        if asked := [case for case in cases if spelling(case.ask).startswith(spelling(ask))]:
            cells.setdefault(cell[:size], list[Advice]()).extend(asked)
    if not cells:
        with at("ask"):
            raise unknown("choice that asks", ask, {c.ask: None for cases in whole.values() for c in cases})
    return cells


def _heading(rule: Rule[..., Any], variable: str) -> str:
    if variable in rule.inputs:
        return rule.inputs[variable].label
    return sentence(words(re.sub(r"[.\[\]'\"]+", " ", variable)))


def strategy(spec: Spec) -> Strategy:
    variables = _variables(spec)
    if spelling(spec.text("aim", "none")) == "none" and (
        not spec.rule().aim or "chance" in spec or "mean" in spec
    ):
        raise RollbookError(
            "Say what the player wants, with an aim of high or low beside a chance or a mean."
        )
    swept = sweep(Spec(spec.library, {key: spec.data[key] for key in _ASKING if key in spec}, *SWEEP_KEYS))
    point, measure = swept.points[0], swept.measure
    with point.in_force():
        rule = played(point.changed_rule or point.rule, measure, point.inputs)
        try:
            whole = rule.strategy(list(variables), **point.inputs)
        except RollbookError as error:
            key = next((key for name, (key, _) in variables.items() if repr(name) in str(error)), "")
            advice = " Name a variable of the function that chooses, or of one that calls it." if key else ""
            raise KeyedError(f"{error}{advice}", (key or "rule",)) from None
        scale = Scale.of(rule, point.inputs)
    cells = _narrowed(whole, variables, spec.text("ask", ""))
    charted = [name for name, (key, _) in variables.items() if key != "at"]
    sides = [sorted({cell[place] for cell in cells}, key=order) for place in range(len(charted))]
    check_size(len(sides[0]) * len(sides[-1]) if sides[1:] else len(cells))
    title = titled(point.about, say("best play"))
    if fixed := [
        say("{field} is {value}", field=_heading(rule, name).lower(), value=given)
        for name, (key, given) in variables.items()
        if key == "at"
    ]:
        title = say("{measure}, when {condition}", measure=title, condition=listed(fixed))
    aim = measure.aim or (rule.aim if isinstance(rule.aim, str) else "")
    figure = measure if measure.kind != "of" else replace(measure, kind="mean", aim=aim)
    worth = say("An option's worth is the {measure}.", measure=figure) if aim and not scale.key else scale.key
    verdicts = {cell: Verdict.of(cases) for cell, cases in cells.items()}
    remark = f"{worth} {swept.best_play}".strip()
    return Strategy(
        spec.text("title", title),
        charted,
        [_heading(rule, name) for name in charted],
        verdicts,
        sides,
        scale,
        remark,
    )


def build(library: Library, data: Any) -> Built:
    found = strategy(Spec(library, data, *_KEYS))
    figures = [
        Figure("word", cell.text).at(
            found.title,
            ", ".join(f"{name} {label(v)}" for name, v in zip(found.variables, values, strict=True)),
        )
        for values, cell in found.cells.items()
    ]
    return Built(chart(found), figures)


def _as_data(found: Strategy) -> list[dict[str, Any]]:
    def amounts(worths: list[Any]) -> list[Any]:
        each = [worth and found.scale.amounts(worth) for worth in dict.fromkeys(worths)]
        return [worth[0] if worth and not worth[1:] else worth for worth in each]

    return [
        {
            "at": dict(zip(found.variables, map(to_data, values), strict=True)),
            "best": cell.best,
            "worths": {option: amounts(worths) for option, worths in cell.worths.items()},
        }
        for values, cell in found.cells.items()
    ]


def command(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    found = strategy(
        Spec(library, request["keys"] | {"rule": request["rule"], "with": request["inputs"]}, *_KEYS)
    )
    if request.get("json"):
        return {"data": _as_data(found)}
    grid = found.listing()
    if found.sides[1:] and not request.get("worths"):
        rows, columns = found.sides
        grid = [[" \\ ".join(found.headings), *map(shown, columns)]]
        for row in rows:
            cells = (found.cells.get((row, column)) for column in columns)
            grid.append([shown(row), *(cell.text if cell else "" for cell in cells)])
        return {"parts": [found.title, {"grid": grid}, found.remark, "Add --worths for what each is worth."]}
    if found.is_prose:  # Padded, so that it starts at the left.
        width = max(len(row[-1]) for row in grid)
        grid = [[*row[:-1], row[-1].ljust(width)] for row in grid]
    return {"parts": [found.title, {"grid": grid}, found.remark]}
