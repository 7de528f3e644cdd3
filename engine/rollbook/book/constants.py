"""The value that a page names: a constant of the rules or a data file, or a part of one at any depth."""

import inspect
import re
from collections.abc import Mapping
from functools import cached_property
from types import ModuleType
from typing import Any

from rollbook.book.library import PACKAGE, Library, home_of
from rollbook.core.entries import Listing, letters, listings, name_of
from rollbook.core.errors import RollbookError, clip, unknown
from rollbook.core.inputs import read_number
from rollbook.core.spelling import spelling
from rollbook.core.values import field_names, label
from rollbook.notation import is_dice

_STEP = re.compile(r"""\[\s*["'“\u2018]?(.*?)["'”’]?\s*\]|([^.\[]+)""")


def find_value(library: Library, text: str) -> Any:
    """`game.LIMIT`, `game.BEASTS.Wolf.hp`, `BEASTS["St. Bernard"].hp` or, by its file, `beasts.Wolf.hp`."""
    modules, name, rest = holders(library, text)
    library.used.update(home_of(module.__name__) for module in modules[:1])
    value: Any = vars(modules[0])[name] if modules else getattr(_file(name), "entries", ())
    for step in rest:
        value = part_at(value, key_of(value, step))
    return value.name if is_dice(value) else value


def holders(library: Library, text: str) -> tuple[list[ModuleType], str, list[str]]:
    """The modules that have the constant which a name starts with, that constant, and the rest of the name.

    A name that starts with a data file has no modules.
    """
    steps = [(found[1] or found[2] or "").strip() for found in _STEP.finditer(text)] or [""]
    steps = steps[1:] if steps[0] == PACKAGE and steps[1:] else steps
    try:
        return _start(steps, library.modules(of_every_game=False))
    except RollbookError as error:  # A game that the book does not use is searched last, and never suggested.
        try:
            return _start(steps, library.modules())
        except RollbookError:
            raise error from None


def files() -> list[Listing]:
    return [listing for known in listings.values() for listing in known.values()]


def _start(steps: list[str], modules: Mapping[str, ModuleType]) -> tuple[list[ModuleType], str, list[str]]:
    """In a package, a constant may be in any module."""
    size = max((n for n in range(len(steps)) if ".".join(steps[:n]) in modules), default=0)
    home, constant = ".".join(steps[:size]), steps[size]
    known: dict[str, list[ModuleType]] = {}
    for module in (m for n, m in modules.items() if not home or f"{n}.".startswith(f"{home}.")):
        for key, value in vars(module).items():
            is_code = callable(value) and not isinstance(value, str) and not is_dice(value)
            if not key.startswith("_") and not is_code and not inspect.ismodule(value):
                known.setdefault(key, []).append(module)
    if constant in known:
        if len({label(vars(module)[constant]) for module in known[constant]}) > 1:
            raise RollbookError(
                f"{constant} has several values. Name its module too, as in module.{constant}."
            )
        return known[constant], constant, steps[size + 1 :]
    for end in range(len(steps), 0, -1):
        if _file(name := ".".join(steps[:end])) is not None:
            return [], name, steps[end:]
    if steps[-1].lower() in ("csv", "tsv", "yaml", "yml", "json"):
        problem = unknown("data file", ".".join(steps), [each.file for each in files()])
        raise RollbookError(f'{problem} A rule file must read it, as in data("{".".join(steps)}", Beast).')
    if not home and steps[1:] and not constant.isupper():
        raise unknown("module", constant, [*modules, *(each.file.rpartition(".")[0] for each in files())])
    raise unknown("constant", constant, sorted(known))


def _file(name: str) -> Listing | None:
    """A data file, with or without its folder and its ending."""
    found = [
        each
        for each in files()
        for path in [each.file.lower()]
        if any(f"/{way}".endswith(f"/{name.lower()}") for way in (path, path.rpartition(".")[0]))
    ]
    if len(found) > 1:
        readings = " and ".join(f"{each.file} as {each.kind.__name__}" for each in found)
        raise RollbookError(f"{name} could be {readings}. Name the constant that holds the one you mean.")
    return found[0] if found else None


def title_of(record: Any) -> str:
    """An entry's name, or what stands for one in any other record."""
    names = field_names(type(record))
    if not names:
        return label(record)
    return name_of(record) or label(getattr(record, "name" if "name" in names else names[0]))


def attributes(kind: type) -> list[str]:
    """A record's fields, and then its properties."""
    worked_out = inspect.getmembers(kind, lambda member: isinstance(member, property | cached_property))
    return [*(field_names(kind) or ()), *(name for name, _ in worked_out if not name.startswith("_"))]


def attribute_named(kind: type, name: str) -> str:
    """The field or property that a name means. A data file's heading for it will do."""
    headed = [pair for each in listings.get(kind, {}).values() for pair in each.headings.items()]
    for attribute, way in [*((each, each) for each in attributes(kind)), *headed]:
        if letters(way) == letters(name):
            return attribute
    raise unknown("field", name, attributes(kind))


def one_named(items: list[tuple[str, Any]], name: str, what: str) -> Any:
    """Case and punctuation count only between names that are otherwise alike."""
    for form in (str, spelling, letters):
        if found := [item for key, item in items if form(key) == form(name) and form(name)]:
            break
        if read_number(name) is not None:  # Its sign or its point is no mere punctuation.
            break
    if not found:
        raise unknown(what, name, [key for key, _ in items])
    if any(item != found[0] for item in found):
        raise RollbookError(f"More than one {what} is called {name!r}. Rename one.")
    return found[0]


def key_of(value: Any, step: str) -> Any:
    """The key, the field or the index that a step of a name means."""
    if isinstance(value, Mapping):
        return one_named([(label(key), key) for key in value], step, "key")
    if field_names(type(value)) is not None:
        return attribute_named(type(value), step)
    if not isinstance(value, tuple | list):
        raise RollbookError(f"{clip(label(value))!r} has no parts, so it has no {step!r}.")
    named = [(title_of(item), item) for item in value if field_names(type(item))]
    if re.fullmatch(r"-?\d{1,9}", step) and step not in dict(named):
        if not -len(value) <= int(step) < len(value):
            raise RollbookError(f"There is no item {step}. There are {len(value):,}, counted from 0.")
        return int(step)
    return value.index(one_named(named, step, "entry"))


def part_at(value: Any, key: Any) -> Any:
    return (
        value[key] if field_names(type(value)) is None or isinstance(value, Mapping) else getattr(value, key)
    )
