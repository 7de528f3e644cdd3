"""The syntax tree of a function, found from its file and proved to be the code that runs."""

import __future__

import ast
import linecache
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from rollbook.core.cache import Cache
from rollbook.core.errors import is_authors
from rollbook.exact.lowering.syntax import Function, children, walk

OUR_RULES = (
    "rollbook.core.loops",
    "rollbook.core.rule",
    "rollbook.exact.lowering.constructing",
    "rollbook.notation.meaning",
    "rollbook.tables.landing",
)
"""The engine's own modules that are lowered as an author's are. The browser is given their source."""


class Source(NamedTuple):
    """`shared` are the variables from outside that may be given a new value after the function is made."""

    node: Function | None
    shared: frozenset[str]
    code: CodeType


class _File(NamedTuple):
    tree: ast.Module
    codes: frozenset[CodeType]
    nonlocals: frozenset[str]


_STARTS = re.compile(r"[\w@]")
_KNOWN: Cache[Source] = Cache(20_000)


def source_of(function: FunctionType) -> Source:
    code = function.__code__
    return _KNOWN.get(id(code)) or _KNOWN.keep(id(code), _find(function), 1)


def is_lowerable(function: FunctionType) -> bool:
    module = function.__globals__.get("__name__", "")
    return is_authors(module) or module.startswith(OUR_RULES)


def adopt(codes: Iterable[CodeType], definitions: list[Any], shared: frozenset[str]) -> None:
    """Record the source of each function inside some code that we have compiled."""
    shared |= nonlocals_in(tree := ast.Module(definitions, []))
    for inner in codes:
        if node := _locate(tree, inner):
            _KNOWN.keep(id(inner), Source(node, shared.intersection(inner.co_freevars), inner), 1)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if type(inner) is CodeType:
            yield from codes_in(inner)


def nonlocals_in(node: ast.AST) -> frozenset[str]:
    return frozenset(name for each in walk(node) if type(each) is ast.Nonlocal for name in each.names)


def _find(function: FunctionType) -> Source:
    code = function.__code__
    if not is_lowerable(function):
        return Source(
            None,
            frozenset(() if str(function.__module__).startswith("rollbook.") else code.co_freevars),
            code,
        )
    for text in (
        part for whole in _texts(function) for part in (_statement_at(whole, code.co_firstlineno), whole)
    ):
        file = _read(text, code.co_flags & __future__.annotations.compiler_flag)
        if file and code in file.codes:
            return Source(_locate(file.tree, code), file.nonlocals.intersection(code.co_freevars), code)
    return Source(None, frozenset(code.co_freevars), code)


def _texts(function: FunctionType) -> Iterator[str]:
    path = function.__code__.co_filename
    yield "".join(linecache.getlines(path, function.__globals__))
    if path == "<string>" and "-c" in sys.orig_argv[:-1]:
        yield sys.orig_argv[sys.orig_argv.index("-c") + 1]
    elif not path.startswith("<"):  # It may have been saved again since it was last read.
        linecache.cache.pop(path, None)
        yield "".join(linecache.getlines(path, function.__globals__))


def _statement_at(text: str, line: int) -> str:
    """Only the definition that a line seems to be in, where it was. That is far quicker to read."""
    lines = text.split("\n")
    first = next((at for at in reversed(range(min(line, len(lines)))) if _STARTS.match(lines[at])), 0)
    body = next((at for at in range(first, len(lines)) if lines[at][:1].isidentifier()), first)
    last = next((at for at in range(body + 1, len(lines)) if _STARTS.match(lines[at])), len(lines))
    return "\n" * first + "\n".join(lines[first:last])


@lru_cache(maxsize=256)
def _read(text: str, flags: int) -> _File | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # Python gave them when it first read the file.
            tree = ast.parse(text)
            code = compile(tree, "", "exec", flags, dont_inherit=True)
    except (SyntaxError, ValueError):
        return None
    return _File(tree, frozenset(codes_in(code)), nonlocals_in(tree) if "nonlocal" in text else frozenset())


def _locate(tree: ast.AST, code: CodeType) -> Function | None:
    """Of several lambdas on one line, it is the smallest that holds all of the code's places."""
    line, found, waiting = code.co_firstlineno, list[Function](), [tree]
    for node in waiting:
        decorators = getattr(node, "decorator_list", None)
        first = decorators[0].lineno if decorators else getattr(node, "lineno", 0)
        if first <= line <= (getattr(node, "end_lineno", None) or line):
            waiting += children(node)
            if isinstance(node, Function) and (first, getattr(node, "name", "<lambda>")) == (
                line,
                code.co_name,
            ):
                found.append(node)
    if len(found) > 1:
        places = [
            ((first, start), (last, end))
            for first, last, start, end in code.co_positions()
            if end and start is not None
        ]
        found = [node for node in found if places and all(_holds(node.body, *place) for place in places)]
    return found[-1] if found else None


def _holds(body: Any, start: Any, end: Any) -> bool:
    if not isinstance(body, ast.expr):
        return False
    return bool((body.lineno, body.col_offset) <= start and end <= (body.end_lineno, body.end_col_offset))
