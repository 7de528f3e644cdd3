"""All that a rule can reach and did not make: globals, closures, defaults, classes and what they hold.

States share these and do not copy them, so none may change. They are found by following names from the rule.
"""

import ast
import gc
from collections import deque
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cache, partial
from types import BuiltinFunctionType, CellType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from rollbook.core.errors import REPEATABLE, Place, RollbookError, explain, is_authors
from rollbook.core.repeatable import CHANCY, check_nodes
from rollbook.core.rule import Rule
from rollbook.core.values import is_frozen
from rollbook.exact.guarding.guards import Guards
from rollbook.exact.guarding.traits import is_memo, traits_of
from rollbook.exact.guarding.watching import Watch
from rollbook.exact.lowering.hints import may_roll
from rollbook.exact.lowering.source import codes_in, is_lowerable, source_of
from rollbook.exact.signals import Restart

_LEAVES = frozenset([int, str, bool, float, type(None), range])
_CACHED = type(cache(abs))
_PRYING = frozenset(["__dict__", "__post_init__", "__setattr__", "is_", "is_not", "vars"])
"""With these, code can tell equal values apart, or change a frozen one."""
_CONTEXTS = ("__context__", "exc_info", "exception", "format_exc", "print_exc")
_MAKING = ("__init__", "__post_init__")
_CONTAINERS = (list, dict, set, deque, bytearray)


def place_of(function: FunctionType, line: int = 0) -> Place:
    code = function.__code__
    return Place(code.co_filename, function.__globals__.get("__name__", ""), line or code.co_firstlineno)


def slots_of(kind: type) -> tuple[str, ...]:
    bases = (base for base in kind.__mro__ if "__slots__" in vars(base))
    return tuple(n for base in bases for n, each in vars(base).items() if type(each) is MemberDescriptorType)


class World:
    """If `by_identity`, some code may tell equal values apart with `is`, so one never stands for another."""

    def __init__(self, root: object, by_identity: bool) -> None:
        self.by_identity = by_identity
        self.outliving: dict[int, Any] = {}
        self.watch = Watch()
        self.guards = Guards()
        self.is_in_use = False
        self._met: set[int] = set()
        self.names: set[str] = set()
        """Every global and attribute that any of the code names."""
        self.fields_read: set[str] = set()
        """By any function but the rule's own."""
        self._root = root
        self._raises_again = False
        self._unread: list[dict[str, Any]] = []
        """The members of each class and module that no code has named so far."""
        self._memos: dict[int, FunctionType] = {}
        self._waiting: list[tuple[Any, str, Place | None]] = []

    @property
    def reads_contexts(self) -> bool:
        """A lowered handler no longer runs inside its `except`, and only this could tell."""
        return self._raises_again or not self.names.isdisjoint(_CONTEXTS)

    def admit(self, value: Any, title: str = "") -> None:
        if id(value) not in self.outliving:
            self._waiting.append((value, title, None))
            self._follow()

    def meet(self, function: FunctionType) -> None:
        """Take in what a function names, though the function itself may have been made by the run."""
        self._read(function)
        self._follow()

    def _follow(self) -> None:
        while self._waiting:
            while self._waiting:
                value, title, place = self._waiting.pop()
                if id(value) not in self.outliving:
                    self.outliving[id(value)] = value
                    _check_repeatable(value, title, place)
                    parts = self._parts(value, title)
                    self._waiting += [(part, title, place) for part in parts if type(part) not in _LEAVES]
            for members in self._unread:
                named = list(members) if "getattr" in self.names else sorted(members.keys() & self.names)
                self._waiting += [(members.pop(name), name, None) for name in named]

    def _parts(self, value: Any, title: str) -> Any:
        kind = type(value)
        if kind is FunctionType:
            return self._function(value)
        if kind is CellType:
            self.watch.add(value, title)
            return [] if value == CellType() else [value.cell_contents]
        if isinstance(value, type | ModuleType):
            return self._home(value)
        if isinstance(value, Rule):
            return [value.function, value.aim]
        if kind is BuiltinFunctionType:
            self.names.add(value.__name__)
        if kind is MethodType:
            return [value.__func__, value.__self__]
        if kind is partial:
            return [value.func, *value.args, *value.keywords.values()]
        if kind is property:
            return [value.fget, value.fset]
        parts = [
            kind,
            *(getattr(value, n, None) for n in ("__wrapped__", "func") if not is_authors(kind.__module__)),
        ]
        if id(value) in self._memos:
            self.watch.add_cache(value.__len__, lambda: self.admit((*value.values(),), title))
        elif isinstance(value, _CONTAINERS):
            self.watch.add(value, title)
        elif kind is _CACHED:
            self.watch.add_cache(lambda: value.cache_info().misses, lambda: self.admit(_cached(value), title))
        if isinstance(value, Mapping):
            parts += [*value, *value.values()]
        elif isinstance(value, (*_CONTAINERS, tuple, frozenset)):
            parts += value
        if is_authors(kind.__module__) or kind.__name__ == "SimpleNamespace":
            slots = slots_of(kind)
            fields = getattr(value, "__dict__", {})
            self.outliving[id(fields)] = fields
            if not is_frozen(kind) or self.by_identity:
                self.watch.add_object(value, slots, title)
            parts += [each for name, each in fields.items() if not is_pythons(name) or name == "_value_"]
            parts += [getattr(value, name, None) for name in slots]
        return parts

    def _home(self, home: Any) -> list[Any]:
        is_class = isinstance(home, type)
        if not is_authors(home.__module__ if is_class else home.__name__):
            return []
        self.watch.add_home(home)
        self._unread.append({name: each for name, each in vars(home).items() if not is_pythons(name)})
        if not is_class:
            return []
        if issubclass(home, Enum):
            self.guards.add_enum(home)
        special = [each for n, each in vars(home).items() if is_pythons(n) and type(each) is FunctionType]
        return [*home.__bases__, *(each for each in special if is_lowerable(each) and source_of(each).node)]

    def _function(self, function: FunctionType) -> list[Any]:
        self._read(function)
        code = function.__code__
        if is_lowerable(function):
            self.watch.add_home(function)
            self.guards.add_function(function)
        named = [
            *zip(
                code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1], strict=False
            )
        ]
        named += [*(function.__kwdefaults__ or {}).items(), *vars(function).items()]
        named += zip(code.co_freevars, function.__closure__ or (), strict=True)
        for name, value in named:
            self._reach(function, name, value, 0)
        return []

    def _read(self, function: FunctionType) -> None:
        code, home = function.__code__, function.__globals__
        if id(code) in self._met or not is_lowerable(function):
            return
        self._met.update(map(id, codes := list(codes_in(code))))
        self.outliving[id(code)] = code
        names = {name for each in codes for name in each.co_names}
        self.names |= names
        if node := source_of(function).node:
            traits = traits_of(node)
            lines, stored = traits.lines, traits.stored
            self._raises_again |= traits.raises_again
            is_strict = not all(any(_is_unique(side, home) for side in pair) for pair in traits.compared)
            self.fields_read |= traits.fields_read if function is not self._root else set()
            if is_authors(home.get("__name__", "")):
                check_nodes(traits.nodes, str(place_of(function)).rpartition(",")[0], home)
        else:
            lines, stored, is_strict = dict.fromkeys(sorted(names), 0), frozenset(names), True
            self.watch.add_globals(home, names)
        if "globals" in names:
            self.watch.add(home, "")
        self.watch.add_names(self.names if "setattr" in names else stored)
        is_strict |= not _PRYING.isdisjoint(names - {"__setattr__"} if code.co_name in _MAKING else names)
        if is_strict and not self.by_identity:
            self.by_identity = True
            if self.is_in_use:
                raise Restart
        for name, line in lines.items():
            if name in home:
                self._reach(function, name, home[name], line)

    def _reach(self, function: FunctionType, name: str, value: Any, line: int) -> None:
        held = value.cell_contents if type(value) is CellType and value != CellType() else value
        if type(held) is dict:
            is_new = id(held) not in self.outliving and id(held) not in self._memos
            if (
                is_new
                and not may_roll(function)
                and (node := source_of(function).node)
                and is_memo(node, name)
            ):
                self._memos[id(held)] = function
            elif self._memos.get(id(held), function) is not function:  # So its contents can be seen.
                del self._memos[id(held)]
                self.watch.add(held, name)
        if type(value) not in _LEAVES:
            self._waiting.append((value, name, place_of(function, line) if is_lowerable(function) else None))


def _cached(function: Any) -> tuple[Any, ...]:
    """What a function under `functools.cache` has given."""
    parts = [each for each in gc.get_referents(function) if each is not vars(function)]
    index = [each for each in parts if type(each) is dict][-1]
    return (*index.values(), *(each for each in parts if each is not index))


def is_pythons(name: str) -> bool:
    return name.startswith("_") and name.endswith("_")


def _is_unique(node: ast.expr, home: dict[str, Any]) -> bool:
    """Whether this names something that nothing else is equal to."""
    names: list[str] = []
    while type(node) is ast.Attribute:
        names.insert(0, node.attr)
        node = node.value
    if type(node) is ast.Call:
        return getattr(node.func, "id", "") == "type" and not names
    value = home.get(getattr(node, "id", ""))
    for name in names:
        value = getattr(value, name, None) if isinstance(value, type | ModuleType) else None
    return isinstance(value, Enum | type) or type(value) is object or value is ...


def _check_repeatable(value: Any, title: str, place: Place | None) -> None:
    owner = getattr(value, "__self__", None) if callable(value) else None
    homes = [getattr(value, "__name__", "") if type(value) is ModuleType else type(value).__module__]
    homes += [getattr(value, "__module__", ""), type(owner).__module__] if callable(value) else []
    if chancy := CHANCY.intersection(homes):
        raise explain(RollbookError(f"This rule uses {min(chancy)}. {REPEATABLE}"), place=place)
    if isinstance(value, Iterator):
        cause = f"`{title}` is an iterator that outlives the roll, so each roll would go on from the last."
        raise explain(RollbookError(f"{cause} Make it inside the rule."), place=place)
