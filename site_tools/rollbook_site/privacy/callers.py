"""What a helper's arguments can be, where it has no annotations and every call of it is in plain sight."""

import ast
from collections.abc import Sequence

from rollbook_site.privacy.scopes import UNKNOWN, Binding, Scope

Code = Sequence[tuple[ast.AST, Scope]]
_BY_NAME = frozenset(["getattr", "attrgetter", "methodcaller", "globals", "locals", "vars", "getmembers"])
_ANYHOW = frozenset(["eval", "exec", "__dict__", "__globals__"])


def follow_calls(code: Code) -> None:
    """In `def say(thing): return thing.note`, `thing` is whatever the callers of `say` give it."""
    names = [(node, scope) for node, scope in code if isinstance(node, ast.Name | ast.Attribute)]
    if any(_spelt(node) in _BY_NAME | _ANYHOW for node, _ in names):
        return
    calls = {node.func: node for node, _ in code if isinstance(node, ast.Call)}
    values = [(node, scope, scope.constant(node)) for node, scope in names]
    scopes = dict(code)
    for node, outer in code:
        if not isinstance(node, ast.FunctionDef) or outer.parent or node.decorator_list:
            continue
        if len(outer.names[node.name]) > 1 or node.name in outer.rebound:
            continue
        function = vars(outer.module).get(node.name)
        uses = [
            (calls.get(each), scope)
            for each, scope, value in values
            if value is function or (value is UNKNOWN and _spelt(each) == node.name)
        ]
        plain = [(call, scope) for call, scope in uses if call and _is_spelt_out(call)]
        if plain and len(plain) == len(uses):
            _bind(node.args, scopes[node.args], outer, plain)


def _spelt(node: ast.Name | ast.Attribute) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr


def _is_spelt_out(call: ast.Call) -> bool:
    return all(each.arg for each in call.keywords) and ast.Starred not in map(type, call.args)


def _bind(arguments: ast.arguments, inner: Scope, outer: Scope, calls: list[tuple[ast.Call, Scope]]) -> None:
    ordered = [*arguments.posonlyargs, *arguments.args]
    defaults = dict(zip(reversed(ordered), reversed(arguments.defaults), strict=False))
    for place, argument in enumerate(ordered):
        given = [(defaults[argument], outer)] if argument in defaults else []
        for call, scope in calls:
            named = [each.value for each in call.keywords if each.arg == argument.arg]
            given += [(each, scope) for each in (*call.args[place : place + 1], *named)]
        if not argument.annotation:
            inner.names[argument.arg][0] = Binding("argument", given)
