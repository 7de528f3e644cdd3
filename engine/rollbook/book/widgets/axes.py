"""The rows and columns of a table: what varies along each."""

import math
import re
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from rollbook.book.form_values import as_text
from rollbook.book.library import Library
from rollbook.book.titles import SET, constant_title, input_at, is_constant, rule_title, value_title
from rollbook.book.widgets.spec import Spec, at
from rollbook.core import limits
from rollbook.core.errors import RollbookError, TooBig
from rollbook.core.inputs import Input
from rollbook.core.language import say
from rollbook.core.rule import Rule
from rollbook.core.spelling import spelling

_RANGE = re.compile(
    r"([-+−]?\d{1,12})\s*(?:\.\.\.?|…|–|-|to)\s*([-+−]?\d{1,12})(?:\s+(?:by|step)\s+(\d{1,12}))?"
)


class Axis(NamedTuple):
    """One side of a table: the fence's key for it, what varies, and each row's label and inputs."""

    key: str
    name: str
    labels: Sequence[str]
    settings: Sequence[dict[str, Any]] = ({},)

    @property
    def is_given(self) -> bool:
        return any(self.labels) or any(self.settings)

    def place(self, label: str) -> str:
        """One of its rows, as a sentence would name it: `rank 3`."""
        return f"{self.name.lower()} {label}".strip()


def span(text: str) -> range | None:
    """`5..15` or `0..100 by 10`, with both ends included."""
    found = _RANGE.fullmatch(text.strip().lower())
    if not found:
        return None
    start, end, step = (int(part.replace("−", "-")) for part in found.groups("1"))
    if not step:
        raise RollbookError("A range cannot go by 0.")
    return range(start, end + 1, step) if start <= end else range(start, end - 1, -step)


def setting_at(library: Library, rule: Rule[..., Any], name: str) -> Input:
    """An input, or a constant as if it were one."""
    if not is_constant(rule, name):
        return input_at(rule, name)
    from rollbook.book.changeable import Constant  # Few books need it.

    return Constant.find(library, name.removeprefix(SET)).input()


def _values(spec: Spec, name: str, given: Any) -> Sequence[Any]:
    if isinstance(given, str) and spelling(given) == "all":
        field = setting_at(spec.library, spec.rule(), name)
        low, high = field.bounds.low, field.bounds.high
        if low is not None and high is not None and field.kind is int:
            return range(low, high + 1)
        if options := [False, True] if field.kind is bool else field.options():
            return options
        raise RollbookError(f"{name} has no end of values, so 'all' needs a range instead, such as 1..10.")
    values: list[Any] = []
    for item in given.split(",") if isinstance(given, str) else given if isinstance(given, list) else [given]:
        numbers = span(item) if isinstance(item, str) and name != "rule" else None
        check_size(len(values) + len(numbers or [item]))
        values += numbers or [item.strip() if isinstance(item, str) else item]
    if not values:
        raise RollbookError(f"{name} has no values.")
    return values


def check_size(cells: int) -> None:
    if cells > limits.CELLS:
        raise TooBig(f"A table may have at most {limits.CELLS:,} cells, not {cells:,}. Use shorter ranges.")


def axis(spec: Spec, key: str) -> Axis:
    """Every combination of some inputs' values, or a list of settings that may each have a `label`."""
    given = spec.data.get(key)
    if given is None:
        return Axis(key, "", [""])
    rule = spec.rule() if "rule" in spec else None
    with at(key):
        if isinstance(given, dict) and given:
            settings = combinations(spec, given)
            labels = [None] * len(settings)
        elif isinstance(given, list) and given and all(isinstance(each, dict) for each in given):
            settings = [{name: value for name, value in each.items() if name != "label"} for each in given]
            labels = [each.get("label") for each in given]
        else:
            raise RollbookError(f"'{key}' takes an input and its values, such as {{rank: 0..5}}.")
        names = [] if labels[0] else [_heading(rule, name) for name in settings[0]]
        texts = [
            str(text or _label(spec.library, rule, each)) for text, each in zip(labels, settings, strict=True)
        ]
    return Axis(key, " / ".join(names), texts, settings)


def combinations(spec: Spec, given: dict[str, Any]) -> list[dict[str, Any]]:
    ranges = []
    for name, values in given.items():
        with at(name):
            ranges.append(_values(spec, name, values))
    check_size(math.prod(map(len, ranges)))
    return [dict(zip(given, values, strict=True)) for values in product(*ranges)]


def _heading(rule: Rule[..., Any] | None, name: str) -> str:
    """A field of an input is named with it, since two inputs may have the same fields."""
    if name == "rule":
        return say("Rule")
    if is_constant(rule, name):
        return constant_title(name)
    if not rule:
        return name.capitalize()
    with at(name):
        text = input_at(rule, name).label
    return f"{_heading(rule, name.rpartition('.')[0])}: {text}" if "." in name else text


def _label(library: Library, rule: Rule[..., Any] | None, setting: dict[str, Any]) -> str:
    return " / ".join(
        rule_title(library.find_rule(as_text(value))) if name == "rule" else value_title(rule, name, value)
        for name, value in setting.items()
    )


def rules_in(spec: Spec) -> list[Rule[..., Any]]:
    names = [each.get("rule") for key in ("rows", "columns") for each in axis(spec, key).settings]
    return [spec.library.find_rule(name) for name in dict.fromkeys([spec.text("rule", ""), *names]) if name]
