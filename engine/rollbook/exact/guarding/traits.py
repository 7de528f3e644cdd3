"""What a function's text says of it: the things outside itself that it names, and how it may use them."""

import ast
from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

from rollbook.exact.lowering.names import mentions, parameter_names
from rollbook.exact.lowering.syntax import Function, parents, walk, within
from rollbook.exact.reductions.fields import fields_read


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
    fields_read: set[str]
    raises_again: bool
    """Whether it has a bare `raise` for an error that some other function is handling."""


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
        fields_read(nodes),
        any(type(node) is ast.Raise and not node.exc for node in within(function, [ast.ExceptHandler])),
    )


def is_memo(function: Function, variable: str) -> bool:
    """Whether a function only looks a dict up, and fills it in, by a key of all its other parameters."""
    user, used = (
        parents(function),
        mentions(function.body if isinstance(function.body, list) else [function.body]),
    )
    bound = Counter([*parameter_names(function.args), *(each.name for each in used if each.binds)])
    values = {each.name: getattr(user[each.node], "value", None) for each in used if each.binds}
    keys = set()
    for use in (each for each in used if each.name == variable):
        match user[use.node]:
            case ast.Subscript(_, key, ast.Load() | ast.Store()) as item if (
                type(user[item]) is not ast.AugAssign
            ):
                pass
            case ast.Compare(key, [ast.In() | ast.NotIn()]):
                pass
            case ast.Attribute(attr="get" | "setdefault") as method if getattr(user[method], "args", None):
                key = user[method].args[0]  # type: ignore[attr-defined]
            case _:
                return False
        written = values.get(key.id) if type(key) is ast.Name and bound[key.id] == 1 else None
        parts = getattr(written or key, "elts", [written or key])
        keys.add(frozenset(getattr(part, "id", "") for part in parts))
    given = frozenset(parameter_names(function.args)) - {variable}
    return keys == {given} and all(bound[each] == 1 for each in given)
