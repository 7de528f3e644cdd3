"""Inputs' values as a form holds them, and as a reader is told them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args, get_origin

from rollbook.core.entries import name_of
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import REQUIRED, Input, describe, read_inputs
from rollbook.core.language import listed, say, unmistakable
from rollbook.core.values import field_names, label, shown


def item_of(field: Input) -> Input | None:
    """What a list holds, if the field is one."""
    if get_origin(field.kind) is tuple and get_args(field.kind)[-1:] == (...,):
        return describe(field.name, get_args(field.kind)[0])
    return None


def as_text(value: Any) -> str:
    """A value as a form holds it."""
    if value is REQUIRED or value is None:
        return ""
    if (name := name_of(value)) is not None:
        return name
    if isinstance(value, float):
        return unmistakable(str(value))
    return ", ".join(map(as_text, value)) if type(value) in (tuple, frozenset, list) else label(value)


def title_of(field: Input, value: Any) -> str:
    """A value as a reader sees it. A plug-in goes by its title."""
    if field.slot is not None and isinstance(value, str):
        return field.slot.title(value)
    return name_of(value) or shown(value)


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    """Values by the dotted names of their form controls."""
    flat = {}
    for name, value in values.items():
        if name_of(value) is not None or (names := field_names(type(value))) is None:
            flat[prefix + name] = as_text(value)
        else:
            flat |= flatten({part: getattr(value, part) for part in names}, f"{prefix}{name}.")
    return flat


def leaves(fields: Iterable[Input], prefix: str = "") -> Iterator[tuple[str, Input]]:
    """The field behind each control, with the control's dotted name."""
    for field in fields:
        if (parts := field.parts()) is None:
            yield prefix + field.name, field
        elif field.default is not None:
            yield from leaves(filled(parts, field.default), f"{prefix}{field.name}.")


def filled(parts: Mapping[str, Input], record: Any) -> list[Input]:
    """A record's fields, with its values as their defaults."""
    return [
        part if record is REQUIRED else part.having(getattr(record, name)) for name, part in parts.items()
    ]


def in_words(inputs: Mapping[str, Input], values: Mapping[str, Any]) -> str:
    """Values under their labels: `Rank 3, Weapon Axe`. A box that is not ticked goes unsaid."""
    said = []
    for name, value in values.items():
        field = inputs.get(name) or describe(name, type(value))
        if value is True:
            said.append(field.label)
        elif value is not None and (parts := field.parts()):
            inner = in_words(parts, {part: getattr(value, part) for part in parts})
            said += [f"{field.label} ({inner})"] if inner else []
        elif value is not False and as_text(value):
            said.append(f"{field.label} {title_of(field, value)}")
    return ", ".join(said)


def assumed(inputs: Mapping[str, Input], values: Mapping[str, Any]) -> Iterator[str]:
    """As in a sentence. What is usually nothing, and is so here, goes unsaid, and so does a mere name."""
    for name, value in values.items():
        field = inputs.get(name) or describe(name, type(value))
        first = field.label.partition(" ")[0]  # A word such as HP keeps its capitals.
        title = field.label if first[1:] != first[1:].lower() else field.label[:1].lower() + field.label[1:]
        if not as_text(value) or (value == 0 and field.default == 0) or (name, field.kind) == ("name", str):
            continue
        if isinstance(value, bool):
            yield title if value else say("no {setting}", setting=title)
        elif field.slot is not None or name_of(value) is not None:
            yield title_of(field, value)
        elif (parts := field.parts()) is None:
            yield f"{title} {title_of(field, value)}"
        elif inner := listed(assumed(parts, {part: getattr(value, part) for part in parts})):
            yield f"{title} ({inner})"


def read(inputs: Mapping[str, Input], typed: Mapping[str, Any]) -> dict[str, Any]:
    """A form's values. An untouched control keeps its default, which its text may only resemble."""
    drawn = flatten({name: field.default for name, field in inputs.items() if field.default is not REQUIRED})
    for name, text in typed.items():
        if text == "" and name in inputs and inputs[name].kind is int and not inputs[name].optional:
            raise RollbookError(say("{field} needs a whole number.", field=inputs[name].label))
    return read_inputs(inputs, {name: text for name, text in typed.items() if drawn.get(name) != text})
