"""What a function's text says of it: the things outside itself that it names, and how it may use them."""

import ast
from functools import lru_cache
from typing import Any, NamedTuple

from rollbook.exact.compiling.scope import Scope, mentions, parameter_names
from rollbook.exact.compiling.syntax import Function, walk


class Traits(NamedTuple):
    nodes: list[ast.AST]
    lines: dict[str, int]
    """Where each name that is not its own is first read."""
    stored: frozenset[str]
    """The attributes that it sets on anything but `self`."""
    compared: list[tuple[ast.expr, ast.expr]]
    """The two sides of each `is`, where neither is a constant."""
    is_setting: bool
    """Whether it writes a set."""


@lru_cache(maxsize=4096)
def traits_of(function: Function) -> Traits:
    body = function.body if isinstance(function.body, list) else [function.body]
    nodes: list[Any] = walk(function)
    used = mentions(body)
    own = {*parameter_names(function.args), *(each.name for each in used if each.binds)}
    lines = {each.name: getattr(each.node, "lineno", 1) for each in reversed(used) if each.name not in own}
    changed = (node for node in nodes if type(node) is ast.Attribute and type(node.ctx) is not ast.Load)
    compared = [
        pair
        for node in nodes
        if type(node) is ast.Compare
        for sign, *pair in zip(node.ops, [node.left, *node.comparators], node.comparators, strict=False)
        if isinstance(sign, ast.Is | ast.IsNot) and ast.Constant not in map(type, pair)
    ]
    return Traits(
        nodes,
        lines,
        frozenset(node.attr for node in changed if getattr(node.value, "id", "") != "self"),
        [(left, right) for left, right in compared],
        not {ast.Set, ast.SetComp}.isdisjoint(map(type, nodes)) or bool({"set", "frozenset"} & lines.keys()),
    )


def is_memo(function: Function, variable: str) -> bool:
    """Whether a function only looks a dict up, and fills it in, by a key of all its other parameters."""
    scope = Scope(function)
    keys = set()
    for use in scope.uses.get(variable, ()):
        match scope.parent[use.node]:
            case ast.Subscript(_, key, ast.Load() | ast.Store()) as item if (
                type(scope.parent[item]) is not ast.AugAssign
            ):
                pass
            case ast.Compare(key, [ast.In() | ast.NotIn()]):
                pass
            case ast.Attribute(attr="get" | "setdefault") as method if getattr(
                scope.parent[method], "args", None
            ):
                key = scope.parent[method].args[0]  # type: ignore[attr-defined]
            case _:
                return False
        written = scope.values(key.id)[0] if type(key) is ast.Name and scope.is_steady(key.id) else None
        parts = getattr(written or key, "elts", [written or key])
        keys.add(frozenset(getattr(part, "id", "") for part in parts))
    given = frozenset(parameter_names(function.args)) - {variable}
    return keys == {given} and all(map(scope.is_steady, given))
