"""A process that imports rule files one at a time, and says which other modules each one changes.

That is how a plug-in is told from a draft: both import the game, but only one of them adds to it.
"""

import io
import json
import sys
from collections import ChainMap, UserDict, UserList, deque
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from functools import cached_property
from importlib import import_module
from types import BuiltinMethodType, CellType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from rollbook import Sheet, Slot
from rollbook.book.library import Library
from rollbook.book.rule_files import PACKAGE
from rollbook.core import language
from rollbook.core.errors import is_authors

HOLDERS = (Slot, Sheet, ChainMap, FunctionType, SimpleNamespace, UserDict, UserList)
"""Classes that are not the author's, but whose attributes hold the author's values."""


def changes(order: list[str], reach: dict[str, list[str]], subclasses: bool) -> Iterator[tuple[str, str]]:
    for name in order:
        before = {other: state(other, subclasses) for other in reach.get(name, ()) if other in sys.modules}
        import_module(name)
        for other, old in before.items():
            if list(map(id, old)) != list(map(id, state(other, subclasses))):
                yield name, other


def state(unit: str, subclasses: bool) -> list[object]:
    """Every value that a module holds, at any depth. One of our games counts as a single module."""
    inner = () if unit.startswith(PACKAGE) else f"{unit}."
    modules = [module for name, module in sys.modules.items() if name == unit or name.startswith(inner)]
    values, seen = [value for module in modules for value in attributes(module)], set()
    for value in values:
        if id(value) not in seen:
            seen.add(id(value))
            values += parts(value, subclasses)
    return values


def parts(value: Any, subclasses: bool) -> Iterator[object]:
    if isinstance(value, dict):
        yield from (*value, *value.values())
    elif isinstance(value, list | tuple | set | frozenset | deque):
        yield from value
    elif isinstance(value, CellType):
        with suppress(ValueError):  # It is still empty.
            yield value.cell_contents
    elif isinstance(value, FunctionType):
        yield from value.__closure__ or ()
    elif isinstance(value, MethodType | BuiltinMethodType):
        yield value.__self__

    if isinstance(value, type) and is_authors(value.__module__):
        yield from attributes(value)
        yield from type.__subclasses__(value) if subclasses else ()
    elif isinstance(value, HOLDERS) or is_authors(type(value).__module__):
        yield from attributes(value)


def attributes(holder: object) -> list[object]:
    """Without those that Python sets by itself, and those that merely reading the holder may set."""
    names = [*getattr(holder, "__dict__", ()), *getattr(type(holder), "__slots__", ())]
    own = vars(holder) if hasattr(holder, "__dict__") else {}
    values = (
        own[name] if name in own else getattr(holder, name, None)
        for name in names
        if not name.startswith("_") or not name.endswith("_")
        if not isinstance(getattr(type(holder), name, None), cached_property)
    )
    return [value for value in values if not isinstance(value, ModuleType)]


def main() -> None:
    job = json.load(sys.stdin)
    language.choose(job["language"])
    with redirect_stdout(io.StringIO()):
        Library(**job["given"]).open(job["folder"])
        found = list(changes(job["order"], job["reach"], job["subclasses"]))
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main()
