"""What a constant can move: each variable of the rules that is worked out from it, or has code that reads it.

It goes by the source, and errs towards more. A name is followed only to its own module's variable, and
through imports, so one that is merely spelt alike moves nothing.
"""

import ast
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from importlib.util import resolve_name
from pathlib import Path
from types import FunctionType, ModuleType
from typing import NamedTuple

from rollbook.book.library import PACKAGE, Library, home_of
from rollbook.core.entries import letters, listings
from rollbook.core.rule import Rule
from rollbook.core.sheet import Sheet
from rollbook.core.values import is_frozen, is_plain
from rollbook.tables.as_rules import table
from rollbook.tables.marks import asked

Variable = tuple[str, str]
"""A module's name, and a name in it."""

TABLES: Variable = ("", "tables")
"""Stands for the pages' tables, which may roll any rule that they name."""

_OWN_MODULE = ("globals", "eval", "exec")
_ANY_MODULE = ("__import__", "import_module", "modules", "__subclasses__")
"""What can read a variable without naming it."""
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


class _Statement(NamedTuple):
    """One at the top of a module. `calls` is what the calls read that it makes as it is run."""

    binds: set[Variable]
    reads: set[Variable]
    calls: set[Variable]
    alters: set[Variable]


class Reach:
    def __init__(self, library: Library) -> None:
        self._tables = library.tables
        self._modules = {module.__name__: module for module in library.modules().values()}
        files = {module: getattr(module, "__file__", None) for module in self._modules.values()}
        self._statements = [
            self._statement(module, node)
            for module, file in files.items()
            for top in (ast.parse(Path(file).read_bytes()).body if file else ())
            for node in _apart(top)
        ]

    def names(self, constant: Variable) -> list[Variable]:
        """The letters by which a fence could name each, after its home. A page's table has no home."""
        variables = self._of([constant])
        tables = self._tables.tables
        marks = (asked(mark) for each in tables for row in each.rows for mark in row.marks())
        rolled = [way for mark in marks for way in (mark.rule, mark.inputs.get("times", ""))]
        rolled += [die for each in tables for die in each.dice]
        rules = self._spelt(each for each in variables if isinstance(self._value(each), Rule))
        if {name for _, name in rules}.isdisjoint(map(letters, rolled)):
            return sorted(self._spelt(variables))
        return sorted(
            self._spelt(self._of([constant, TABLES])) | {("", letters(n)) for n in self._tables.names}
        )

    def _spelt(self, variables: Iterable[Variable]) -> set[Variable]:
        found = set()
        for module, name in variables:
            value = self._value((module, name))
            ways = name, value.name if isinstance(value, Rule | Sheet) else name
            found |= {(home_of(module), letters(way)) for way in ways}
            # A data file moves with its class, and is named with or without its folders.
            for listing in listings.get(value, {}).values() if isinstance(value, type) else ():
                *folders, file = listing.file.split("/")
                stem = file.partition(".")[0]
                found |= {("", letters("".join([*folders[n:], stem]))) for n in range(len(folders) + 1)}
        return found

    def _value(self, variable: Variable) -> object:
        return getattr(self._modules.get(variable[0]), variable[1], None)

    def _of(self, start: Iterable[Variable]) -> set[Variable]:
        def moved_by(statement: _Statement) -> set[Variable]:
            """As `SLOT.add(…)` does, a call may keep what it is given in anything that it can reach."""
            called = _closure(statement.calls, self._statements, lambda s: s.binds, lambda s: s.reads)
            stored = [each.alters for each in self._statements if each.binds & called]
            return statement.binds.union(statement.alters, *stored, filter(self._can_change, called))

        return _closure(start, self._statements, lambda statement: statement.reads, moved_by)

    def _can_change(self, variable: Variable) -> bool:
        value = self._value(variable)
        if isinstance(value, type):
            return value.__module__ in self._modules and not (
                is_frozen(value) or issubclass(value, Enum | tuple)
            )
        if isinstance(value, FunctionType):
            return bool(value.__closure__) and value.__module__ in self._modules
        if is_plain(value):
            return False
        return not isinstance(value, ModuleType) and type(value).__module__ not in ("typing", "types")

    def _statement(self, module: ModuleType, top: ast.stmt) -> _Statement:
        def reads(nodes: Iterable[ast.AST]) -> set[Variable]:
            return {variable for node in nodes for variable in self._reads(module, node)}

        run = list(_run_at_once(top))
        names = [name for node in run for name in self._bound(module, node)]
        own = [top.name] if isinstance(top, ast.ClassDef) else names
        acts: list[ast.AST] = [node for node in run if isinstance(node, ast.Call | ast.AugAssign)]
        acts += [each for node in run for each in getattr(node, "decorator_list", ())]
        parts = (node for node in ast.walk(top) if isinstance(node, ast.Attribute | ast.Subscript))
        alters = reads(node.value for node in parts if not isinstance(node.ctx, ast.Load))
        alters |= {(module.__name__, n) for g in ast.walk(top) if isinstance(g, ast.Global) for n in g.names}
        alters |= {each for one in alters for each in self._aliases(one)}
        return _Statement({(module.__name__, name) for name in own}, reads([top]), reads(acts), alters)

    def _aliases(self, variable: Variable) -> Iterator[Variable]:
        """Every variable that holds the very same object."""
        value = self._value(variable)
        for name, module in self._modules.items() if value is not None else ():
            yield from ((name, key) for key, other in vars(module).items() if other is value)

    def _bound(self, module: ModuleType, node: ast.AST) -> list[str]:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            return [node.id]
        if isinstance(node, ast.alias):
            return [node.asname or node.name.partition(".")[0]] if node.name != "*" else list(vars(module))
        return [node.name] if isinstance(node, ast.FunctionDef | ast.ClassDef) else []

    def _whole(self, name: str) -> Iterator[Variable]:
        module = getattr(sys.modules.get(name), "__name__", name)
        for each, inner in self._modules.items():
            if f"{each}.".startswith(f"{module}."):
                yield from ((each, key) for key in vars(inner))

    def _reads(self, module: ModuleType, node: ast.AST, is_inner: bool = False) -> Iterator[Variable]:
        if isinstance(node, ast.Name | ast.Attribute) and (found := _resolved(module, node)):
            home, name = found
            if isinstance(value := getattr(home, name, None), ModuleType):
                yield from self._whole(value.__name__)
            else:
                yield TABLES if value is table else (home.__name__, name)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.__package__)
            home = sys.modules.get(source) or sys.modules.get(f"{PACKAGE}.{source}") or module
            for alias in node.names:
                is_module = isinstance(getattr(home, alias.name, None), ModuleType)
                if alias.name == "*":  # Rollbook's own names do not include its games.
                    yield from self._whole(home.__name__) if source != "rollbook" else ()
                elif is_inner or not is_module:  # At the top, it is followed from where it is used.
                    yield from self._reads(home, ast.Name(alias.name))
        elif isinstance(node, ast.Import) and is_inner:
            names = [way for alias in node.names for way in (alias.name, f"{PACKAGE}.{alias.name}")]
            yield from (variable for name in names for variable in self._whole(name))
        elif isinstance(node, ast.arg | ast.AnnAssign) and isinstance(node.annotation, ast.Constant):
            words = re.findall(r"\w+", str(node.annotation.value))  # A type in quotes.
            parts = [*map(ast.Name, words), *ast.iter_child_nodes(node)]
            yield from (variable for part in parts for variable in self._reads(module, part, is_inner))
        else:
            for child in ast.iter_child_nodes(node):
                yield from self._reads(module, child, is_inner or isinstance(node, _FUNCTIONS))
        if getattr(node, "id", None) in _OWN_MODULE:
            yield from self._whole(module.__name__)
        if _names_any_module(module, node):
            yield from (variable for name in self._modules for variable in self._whole(name))


def _names_any_module(module: ModuleType, node: ast.AST) -> bool:
    name = getattr(node, "id", None) or getattr(node, "attr", None)
    return name in _ANY_MODULE and (name != "modules" or vars(module).get("sys") is sys)


def _resolved(module: ModuleType, node: ast.AST) -> tuple[ModuleType, str] | None:
    """The module and the variable that `NAME` or `game.NAME` stands for."""
    if isinstance(node, ast.Name):
        return module, node.id
    outer = isinstance(node, ast.Attribute) and _resolved(module, node.value)
    if outer and isinstance(inner := getattr(*outer, None), ModuleType):
        return inner, node.attr  # type: ignore[attr-defined]
    return None


def _apart(statement: ast.stmt) -> list[ast.stmt]:
    """One for each name of an import, and for each of `A, B = 1, 2`."""
    match statement:
        case ast.ImportFrom(module, names, level):
            return [ast.ImportFrom(module, [name], level) for name in names]
        case ast.Assign([ast.Tuple(names)], ast.Tuple(values)) if len(names) == len(values) and not any(
            isinstance(each, ast.Starred) for each in (*names, *values)
        ):
            return [ast.Assign([name], value) for name, value in zip(names, values, strict=True)]
    return [statement]


def _run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """All of a statement but the bodies of its functions."""
    yield node
    body = getattr(node, "body", None) if isinstance(node, _FUNCTIONS) else None
    for child in ast.iter_child_nodes(node):
        if child is not body and not (isinstance(body, list) and child in body):
            yield from _run_at_once(child)


def _closure(
    start: Iterable[Variable],
    statements: list[_Statement],
    needs: Callable[[_Statement], set[Variable]],
    gives: Callable[[_Statement], set[Variable]],
) -> set[Variable]:
    found, waiting = set(start), statements
    while ready := [each for each in waiting if not found.isdisjoint(needs(each))]:
        waiting = [each for each in waiting if found.isdisjoint(needs(each))]
        found.update(*map(gives, ready))
    return found
