"""Which fields of a class of entries the published code can read, and where."""

import ast
import dataclasses
import inspect
import operator
import re
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from rollbook.core.inputs import inputs_of
from rollbook.core.values import field_names
from rollbook_site.privacy.account import IN_DOUBT
from rollbook_site.privacy.callers import Code as Code
from rollbook_site.privacy.callers import follow_calls
from rollbook_site.privacy.scopes import Scope, may_be

_BY_NAME = (getattr, operator.attrgetter)
_WHOLE = (vars, repr, dataclasses.asdict, dataclasses.astuple, inspect.getmembers)
_ANYTHING = (eval, exec)
_INSIDES = ("__dict__", "__getattribute__", "__getstate__")


def records_in(annotation: Any, seen: set[type]) -> set[type]:
    """The records that a value of this type can hold, at any depth."""
    if isinstance(annotation, type) and field_names(annotation) and annotation not in seen:
        seen.add(annotation)
        for field in inputs_of(annotation).values():
            records_in(field.kind, seen)
    for inner in get_args(annotation):
        records_in(inner, seen)
    return seen


def is_kind(value: Any, kind: type) -> bool:
    return isinstance(value, type) and value is not object and issubclass(kind, value)


def read_by(code: Code, kind: type, entries: Sequence[Any]) -> dict[str, str]:
    """Each field that may be read, with the first line that does, or else the first that may."""
    follow_calls(code)
    calls: dict[ast.AST, ast.Call] = {node.func: node for node, _ in code if isinstance(node, ast.Call)}
    names, found, doubted = list(inputs_of(kind)), dict[str, str](), dict[str, str]()
    for node, scope in code:
        for name in _read_at(node, scope, calls.get(node), kind, names):
            # `dice.note("…")` calls no cell, since only notation can be called, and that with the dice alone.
            is_called = isinstance(node, ast.Attribute) and node.attr == name and node in calls
            if name not in names or (is_called and not _takes(calls[node], name, entries)):
                continue
            file = f"{scope.module.__name__.partition('.')[2].replace('.', '/')}.py"
            place = f"{file}, line {getattr(node, 'lineno', 0)}"
            if not isinstance(node, ast.Attribute) or node.attr != name:
                found.setdefault(name, f"{place} may read it")
            elif any(may_be(each, kind, unless_known=False) for each in scope.types(node.value)):
                found.setdefault(name, f"{place} reads it")
            else:
                said = f"{place} {IN_DOUBT} whether {ast.unparse(node.value)} is a {kind.__name__}"
                doubted.setdefault(name, f"{said}. An annotation would settle it.")
    return doubted | found


def _takes(call: ast.Call, name: str, entries: Sequence[Any]) -> bool:
    return len(call.args) + len(call.keywords) == 1 and any(callable(getattr(each, name)) for each in entries)


def _read_at(
    node: ast.AST, scope: Scope, call: ast.Call | None, kind: type, names: list[str]
) -> Iterator[str]:
    """`call` is the one that calls this node, if any does."""

    def may_be_entry(value: ast.AST) -> bool:
        return any(may_be(each, kind) for each in scope.types(value))

    match node:
        case ast.Attribute(attr=name, ctx=ast.Load()) if name in (*names, *_INSIDES):
            if may_be_entry(node.value):
                yield from names if name in _INSIDES else [name]
        case ast.MatchClass() if is_kind(scope.constant(node.cls), kind):
            yield from (*names[: len(node.patterns)], *node.kwd_attrs)
        case ast.Call() if is_kind(scope.constant(node.func), kind):  # An entry may equal this one.
            yield from (*names[: len(node.args)], *(each.arg or "" for each in node.keywords))
        case ast.Constant(value=str(text)):  # For `format`.
            for path in re.findall(r"\{\w*([.\[][^{}:!]*)", text):
                yield from re.findall(r"\.(\w+)", path)
    if not isinstance(node, ast.Name | ast.Attribute):
        return
    function, given = scope.constant(node), call.args if call else []
    if any(function is each for each in _BY_NAME):
        if function is not getattr or not given or may_be_entry(given[0]):
            asked = given[1:2] if function is getattr else given
            texts = [each.value for each in asked if isinstance(each, ast.Constant)]
            yield from ".".join(map(str, texts)).split(".") if texts and len(texts) == len(asked) else names
    elif any(function is each for each in _WHOLE):
        if not given or any(_may_hold(each, kind) for each in scope.types(given[0])):
            yield from names
    elif any(function is each for each in _ANYTHING):
        yield from names


def _may_hold(annotation: Any, kind: type, within: tuple[Any, ...] = ()) -> bool:
    if annotation in (int, float, str, bool, type(None), ..., *within):
        return False
    is_record = isinstance(annotation, type) and field_names(annotation)
    parts = [each.kind for each in inputs_of(annotation).values()] if is_record else get_args(annotation)
    is_plain = bool(parts) and not may_be(annotation, kind)
    return not is_plain or any(_may_hold(part, kind, (*within, annotation)) for part in parts)
