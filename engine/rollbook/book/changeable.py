"""A constant that is to be changed: where it is stored, and how a new value for it is read."""

import dataclasses
import dis
from collections.abc import Mapping
from copy import copy
from enum import Enum
from fractions import Fraction
from importlib import import_module
from itertools import pairwise
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from rollbook.book.constants import holders, key_of, part_at
from rollbook.book.library import Library, home_of, short_name
from rollbook.core.entries import name_of
from rollbook.core.errors import RollbookError, clip
from rollbook.core.inputs import Input, read_number
from rollbook.core.values import field_names, label
from rollbook.entries.fields import Notation
from rollbook.notation import is_dice, notation

_CODE: dict[str, CodeType] = {}


def code_of(module: ModuleType) -> CodeType:
    name = module.__name__
    if name not in _CODE:
        _CODE[name] = module.__loader__.get_code(name)  # type: ignore[union-attr]
    return _CODE[name]


def _assigns(module: ModuleType, variable: str) -> bool:
    """Whether it gives the variable a value of its own, and does not merely import one."""
    steps = (each for each in dis.get_instructions(code_of(module)) if each.opname != "EXTENDED_ARG")
    return any(
        step.opname in ("STORE_NAME", "STORE_GLOBAL")
        and step.argval == variable
        and before.opname != "IMPORT_FROM"
        for before, step in pairwise(steps)
    )


class Constant(NamedTuple):
    """A module's variable, or the part of it that `path` leads to."""

    module: str
    variable: str
    path: tuple[str, ...]

    @staticmethod
    def find(library: Library, text: str) -> "Constant":
        """Named as for a `value` mark: `PARTIAL`, `game.PARTIAL` or `COSTS.reroll`."""
        modules, variable, path = holders(library, text)
        if not modules:
            raise _in_a_file(text)
        value = vars(modules[0])[variable]
        importers = [m for m in library.modules(False).values() if vars(m).get(variable, path) is value]
        homes = [m for m in modules if _assigns(m, variable)] or [
            m for m in importers if _assigns(m, variable)
        ]
        if not homes:
            raise RollbookError(f"{variable} is only imported. Give the name that it has in its own file.")
        if len(homes) > 1:
            names = " or ".join(f"{short_name(each.__name__)}.{variable}" for each in homes)
            raise RollbookError(f"More than one file sets {variable}. Write {names}.")
        steps: list[str] = []
        for step in path:
            key = key_of(value, step)
            value = part_at(value, key)
            if name_of(value) is not None and len(steps) + 1 < len(path):
                raise _in_a_file(text)
            steps.append(label(key))
        library.used.add(home_of(homes[0].__name__))
        return Constant(homes[0].__name__, variable, tuple(steps))

    @property
    def name(self) -> str:
        return ".".join([self.variable, *self.path])

    @property
    def value(self) -> Any:
        value = getattr(import_module(self.module), self.variable)
        for step in self.path:
            value = part_at(value, key_of(value, step))
        return value

    def input(self) -> Input:
        """What it would be as a rule's input."""
        return Input(self.name, _kind(self.name, self.value), self.value, self.name)

    def read(self, given: Any) -> Any:
        return _read(self.name, self.value, given)

    def put(self, whole: Any, given: Any, depth: int = 0) -> Any:
        """A copy of the variable's value, with this part changed."""
        if depth == len(self.path):
            return _read(self.name, whole, given)
        key = key_of(whole, self.path[depth])
        part = self.put(part_at(whole, key), given, depth + 1)
        if dataclasses.is_dataclass(whole):
            return dataclasses.replace(whole, **{key: part})  # type: ignore[type-var]
        if field_names(type(whole)):
            return whole._replace(**{key: part})
        if isinstance(whole, tuple):
            return tuple(self.put(list(whole), given, depth))
        changed = copy(whole) if isinstance(whole, dict | list) else dict(whole)
        changed[key] = part
        return changed


def _in_a_file(text: str) -> RollbookError:
    return RollbookError(
        f"{text} is in a data file. Change it as a field of the rule's input, as in beast.hp=5."
    )


def _kind(name: str, value: Any) -> Any:
    if is_dice(value):
        return Notation
    if value is None:
        return Any
    if isinstance(value, int | float | Fraction | str | Enum) or name_of(value) is not None:
        return type(value)
    if type(value) in (tuple, list, frozenset, set):
        kinds = {_kind(name, each) for each in value}
        return tuple[kinds.pop() if len(kinds) == 1 else Any, ...]  # type: ignore[misc]
    parts = list(map(label, value)) if isinstance(value, Mapping) else field_names(type(value))
    if parts:
        raise RollbookError(f"{name} has parts. Change one of them, such as {name}.{clip(parts[0])}.")
    raise RollbookError(
        f"{name} is a {type(value).__name__}. Only numbers, words, truths, dice and lists can be changed."
    )


def _read(name: str, old: Any, given: Any) -> Any:
    """A value of the old one's kind. A whole number may give way to a decimal or a fraction."""
    kind = _kind(name, old)
    if kind is int and isinstance(given, str) and isinstance(read_number(given), Fraction):
        kind = Fraction if "/" in given else float
    value = Input(name, kind).read(given)
    if is_dice(old):
        return notation(value.dice)
    return type(old)(value) if type(old) in (list, frozenset, set) else value
