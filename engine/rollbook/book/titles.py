"""A rule and its settings in a reader's words, for the titles and headings of figures."""

import re
from collections.abc import Mapping
from typing import Any

from rollbook.book.figures import sentence
from rollbook.book.form_values import as_text, title_of
from rollbook.core.errors import RollbookError, clip
from rollbook.core.inputs import Input, input_named
from rollbook.core.language import say
from rollbook.core.rule import Rule
from rollbook.core.spelling import spelt
from rollbook.core.values import words
from rollbook.notation import is_dice

SET = "set "
"""Before a name, it means a constant even where an input is spelt alike."""


def is_constant(rule: Rule[..., Any] | None, name: str) -> bool:
    """Whether a setting is for a constant: it says so, or it has a name in capitals that no input has."""
    steps = re.split(r"[.\[]", name)
    is_input = name == "rule" or (rule and spelt(steps[0], rule.inputs))
    return name.startswith(SET) or (not is_input and any(step.isupper() for step in steps))


def constant_title(name: str) -> str:
    """Without its module: `Bonus per success`."""
    steps = re.findall(r"[^.\[\]\"']+", name.removeprefix(SET))
    start = next((index for index, step in enumerate(steps) if step.isupper()), 0)
    text = words(" ".join(steps[start:]))
    return text if len(text) <= 2 else text.capitalize()  # HP, DC


def rule_title(rule: Rule[..., Any]) -> str:
    """Dice notation stays as it was typed."""
    return rule.name if is_dice(rule) else sentence(rule.name.replace("-", " "))


def input_at(rule: Rule[..., Any], name: str) -> Input:
    """The input of this name, or the field of one that a dotted name leads to."""
    first, *rest = name.split(".")
    field = input_named(rule.inputs, first)
    for part in rest:
        field = input_named(field.fields() or {}, part)
    return field


def value_title(rule: Rule[..., Any] | None, name: str, value: Any) -> str:
    """A value as it was typed, unless the rule's input has a better name for it."""
    text = as_text(value) if not isinstance(value, Mapping) else settings_title(rule, value, f"{name}.")
    try:
        if rule and ((field := input_at(rule, name)).options() or field.kind is bool):
            text = title_of(field, field.read(value))
    except RollbookError:
        pass  # It is refused, on its own line, when its odds are asked for.
    return re.sub(r"(?<!\w)-(?=\d)", "−", text)


def settings_title(rule: Rule[..., Any] | None, given: Mapping[str, Any], prefix: str = "") -> str:
    said = []
    for name, value in given.items():
        text = value_title(rule, prefix + name, value)
        if is_constant(rule, prefix + name):
            said.append(f"{constant_title(name).lower()} {text}")
            continue
        is_plug_in = rule and input_at(rule, prefix + name).slot is not None
        text = f"({text})" if isinstance(value, Mapping) else text
        said.append(text if is_plug_in else f"{words(name.replace('.', ' ')).lower()} {text}")
    return ", ".join(said)


def describe(rule: Rule[..., Any], given: Mapping[str, Any]) -> str:
    """`Attack, Axe, rank 3`."""
    settings = settings_title(rule, {name: value for name, value in given.items() if name != "rule"})
    return clip(", ".join(filter(None, [rule_title(rule), settings])), 160)


def titled(about: str, measure: object) -> str:
    """`Attack, rank 3: mean damage`."""
    return say("{rule}: {measure}", rule=about, measure=measure) if about else sentence(str(measure))
