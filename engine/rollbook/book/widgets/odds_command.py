"""What `rollbook odds` asks: the sweep that an `odds` fence would make of the same words."""

import re
from typing import Any

from rollbook.book.conditions import part_of
from rollbook.book.figures import Figure, assumed
from rollbook.book.library import Library
from rollbook.book.measure import Measure
from rollbook.book.titles import SET, describe, is_constant
from rollbook.book.widgets.axes import combinations, rules_in, setting_at, span
from rollbook.book.widgets.points import layered
from rollbook.book.widgets.spec import Spec
from rollbook.book.widgets.sweep import SWEEP_KEYS, Sweep, sweep
from rollbook.book.widgets.sweep_data import distributions_data, figures_data
from rollbook.book.widgets.sweep_text import charts_text, figures_text, stacked_text
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import Input, read_number
from rollbook.core.spelling import spelling, spelt
from rollbook.notation import looks_like_notation
from rollbook.tables.marks import asked

_ONE_FIGURE = {"chance", "mean", "median"}
_FOR_BEST_PLAY = "For best play, add --aim high or --aim low."


def _is_swept(field: Input, text: str) -> bool:
    """Whether this is several values. An input with a type keeps whatever it can read as one."""
    if field.kind is Any and not field.options():
        items = text.split(",")
        is_numbers = all((".." in item and span(item)) or read_number(item) is not None for item in items)
        return is_numbers and read_number(text) is None
    try:
        field.read(text)
    except RollbookError:
        return "," in text or bool(span(text)) or spelling(text) == "all"
    return False


def _side(
    library: Library, first: str, words: list[str], before: dict[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """What follows a `--versus`: the settings that are its own, and those that are for every rule.

    The first word may hold several. A later one is its own if it could mean nothing else.
    """
    if not words:
        raise RollbookError("--versus needs a rule, an input or a --set after it.")
    head, *rest = words
    if head.startswith(SET):
        head, rest = "", words
    head, *constants = re.split(r"(?:^| )--set[ =]", head)
    if re.match(r"[A-Za-z_][\w.-]* ?=", head) and not looks_like_notation(head.partition("=")[0]):
        head = f"{first} {head}"
    name, own = asked(head)[:2] if re.search(r" [A-Za-z_][\w.-]* ?=", head) else (head.strip(), {})
    is_alike = not own and not constants and library.find_rule(name or first) is library.find_rule(first)
    own |= dict(f"{SET}{each.strip()}".partition("=")[::2] for each in constants)
    later = dict(word.partition("=")[::2] for word in rest)
    own |= {key: text for key, text in later.items() if is_alike or spelt(key, before)}
    return {"rule": name or first} | own, {key: text for key, text in later.items() if key not in own}


def _takes(library: Library, side: dict[str, str], name: str) -> bool:
    return name.startswith(SET) or bool(spelt(name.partition(".")[0], library.find_rule(side["rule"]).inputs))


def spec_of(library: Library, request: dict[str, Any]) -> Spec:
    """The fence that a command stands for. The last of several swept inputs makes the columns."""
    settings: dict[str, Any] = dict(request["inputs"])
    sides = [{"rule": request["rule"]}]
    for words in request.get("versus") or ():
        own, shared = _side(library, request["rule"], words, settings)
        sides.append(own)
        settings |= shared
    rule = library.find_rule(request["rule"])
    for name in [name for name in settings if not is_constant(rule, name)]:
        takers = [side for side in sides if _takes(library, side, name)]
        if 0 < len(takers) < len(sides):  # Notation has no inputs, and two rules may have different ones.
            text = settings.pop(name)
            for side in takers:
                side.setdefault(name, text)
    axes = [
        {name: text} for name, text in settings.items() if _is_swept(setting_at(library, rule, name), text)
    ]
    for name in [name for name in settings if {name: settings[name]} not in axes]:
        if any(spelt(name, side) for side in sides):
            text = settings.pop(name)
            sides = [layered({name: text}, side) for side in sides]
    keys = request.get("keys", {}) | {"rule": request["rule"]}
    keys["with"] = {name: text for name, text in settings.items() if {name: text} not in axes}
    rows: Any = layered(*axes)
    if sides[1:]:
        sides = [each for side in sides for each in _spread(library, side)]
        beside: Any = {"rule": [side["rule"] for side in sides]}
        if any(len(side) > 1 for side in sides):
            beside = [side | {"label": describe(library.find_rule(side["rule"]), side)} for side in sides]
        if rows and keys.keys() & _ONE_FIGURE:
            keys["columns"] = beside
        elif rows and isinstance(beside, list):
            raise RollbookError("Say what to compare, with --chance, --mean or --median.")
        else:
            rows = rows | beside if rows else beside
    elif axes[1:] and keys.keys() & _ONE_FIGURE:
        rows, keys["columns"] = layered(*axes[:-1]), axes[-1]
    return Spec(library, keys | ({"rows": rows} if rows else {}), *SWEEP_KEYS)


def _spread(library: Library, side: dict[str, Any]) -> list[dict[str, Any]]:
    """One for each value that a side sweeps by itself."""
    rule = library.find_rule(side["rule"])
    swept = {
        n: text for n, text in side.items() if n != "rule" and _is_swept(setting_at(library, rule, n), text)
    }
    return [side | each for each in combinations(Spec(library, {"rule": side["rule"]}, "rule"), swept)]


def _nearest(measure: Measure, figures: list[Figure], wanted: str) -> list[bool]:
    target = measure.read(wanted)
    gaps = [None if figure.value is None else abs(figure.value - target) for figure in figures]
    least = min((gap for gap in gaps if gap is not None), default=0)
    return [gap is not None and gap - least < 1e-9 for gap in gaps]


def _figures(swept: Sweep, form: str | None, wanted: str) -> list[Any]:
    figures = swept.figures(2)
    nearest = _nearest(swept.measure, figures, wanted) if wanted else None
    if form:
        return figures_data(swept, figures, nearest, form == "json")
    return figures_text(swept, figures, nearest, wanted)


def _distributions(swept: Sweep, form: str | None, names_a_field: bool) -> list[Any]:
    """With one setting and no field named, every field is shown."""
    every, whole = swept.parts(), swept.points[0].odds
    if swept.rows.is_given:
        return distributions_data(swept, every, form == "json") if form else stacked_text(swept, every)
    names = [swept.measure.field(whole)] if names_a_field else whole.field_names()
    odds = swept.measure.among(whole)
    assert odds is not None  # `parts` has refused that.
    if form:
        return distributions_data(swept, every if len(names) == 1 else [odds], form == "json")
    return charts_text(swept, {name: part_of(odds, name) for name in names})


def odds(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    """The request's `form` is json or csv for `data`, and otherwise the reply has the `parts` of a text."""
    spec, form, wanted = spec_of(library, request), request.get("form"), request.get("near") or ""
    if wanted and not spec.data.keys() & _ONE_FIGURE:
        raise RollbookError("--near needs one figure for each setting. Add --chance, --mean or --median.")
    swept = sweep(spec)
    if swept.measure.kind == "of":
        found = _distributions(swept, form, "of" in spec)
    else:
        found = _figures(swept, form, wanted)
    readings = "\n".join(filter(None, map(library.read_aloud, rules_in(spec))))
    advice = any(each.assumed for each in swept.every_odds) and _FOR_BEST_PLAY
    if form:
        return {"data": found, "assumed": assumed(*swept.every_odds)}
    return {"parts": [readings, *found, advice]}
