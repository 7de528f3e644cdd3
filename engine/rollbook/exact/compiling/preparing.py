"""A copy of a function's tree, with its shorthands written out. Nothing, if it cannot be moved elsewhere."""

import ast
import re
from typing import Any

from rollbook.exact.compiling.scope import parameter_names
from rollbook.exact.compiling.syntax import (
    MARK,
    STORE,
    Function,
    assign,
    blocks_in,
    copied,
    define,
    name,
    walk,
    within,
)

_MAKERS = frozenset(["Counter", "defaultdict", "dict", "list", "set"])
_NAMING = (ast.Name, ast.Attribute, ast.Call)
_SELF, _ITEM = f"{MARK}self", f"{MARK}item"


def prepared(function: Function, title: str, gives_self: bool) -> ast.FunctionDef | None:
    """`title` is its qualified name."""
    tree = copied(function)
    _mangle(tree, title)
    if isinstance(tree, ast.Lambda):
        tree = define("_", tree.args, [ast.copy_location(ast.Return(tree.body), tree.body)])
    _write_out(tree.body)
    own = [each for statement in tree.body for each in within(statement)]
    kinds = set(map(type, own))
    is_closable = ast.Yield in kinds and kinds & {ast.Try, ast.With}
    if (
        is_closable
        or kinds & {ast.YieldFrom, ast.Global}
        or any(map(_is_tied, [each for each in walk(tree) if type(each) in _NAMING]))
    ):
        return None
    first = parameter_names(tree.args)[:1]
    for node in own:
        match node:
            case ast.Call(ast.Name("super"), []) if first:
                node.args = [name("__class__"), name(first[0])]
            case ast.Return() if gives_self:
                node.value = name(_SELF)
    if gives_self and first:
        around = assign(_SELF, name(first[0])), ast.Return(name(_SELF))
        before, after = (ast.copy_location(each, tree) for each in around)
        tree.body = [before, *tree.body, after]
    return tree


def _mangle(tree: Function, title: str) -> None:
    """Give `self.__private` the name that Python gives it in its class."""
    owners = re.findall(r"_*(\w+)\.(?!<locals>)", title)
    for node in within(ast.Module(tree.body, [])) if owners and isinstance(tree.body, list) else ():
        if type(node) is ast.Attribute and _is_private(node.attr):
            node.attr = f"_{owners[-1]}{node.attr}"


def _is_private(text: str) -> bool:
    return text.startswith("__") and not text.endswith("__")


def _is_tied(node: Any) -> bool:
    """Whether this means something else outside its own frame, or its class."""
    function = getattr(node.func, "id", "") if type(node) is ast.Call else ""
    sees_frame = function in ("eval", "exec") or (function in ("dir", "locals", "vars") and not node.args)
    return sees_frame or _is_private(getattr(node, "id", None) or getattr(node, "attr", ""))


def _write_out(block: list[ast.stmt], is_tried: bool = False) -> None:
    for at, statement in reversed(list(enumerate(block))):
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if not is_tried and _are_apart(
                targets, values
            ):
                block[at : at + 1] = [
                    ast.copy_location(each, statement) for each in map(assign, targets, values)
                ]
            case ast.AnnAssign(target, _, value):
                block[at] = ast.copy_location(assign(target, value) if value else ast.Pass(), statement)
            case ast.Expr(ast.YieldFrom(items)):
                loop = ast.For(ast.Name(_ITEM, STORE), items, [ast.Expr(ast.Yield(name(_ITEM)))], [])
                block[at] = ast.fix_missing_locations(ast.copy_location(loop, statement))
        for inner in blocks_in(statement):
            _write_out(inner, is_tried or isinstance(statement, ast.Try | ast.TryStar | ast.With))


def _are_apart(targets: list[ast.expr], values: list[ast.expr]) -> bool:
    """Whether `a, b = x, y` can be done one at a time: no later value can see an earlier target."""
    later = [node for value in values[1:] for node in walk(value)]
    names = {getattr(each, "id", None) for each in targets}
    is_simple = len(targets) == len(values) and None not in names and ast.Starred not in map(type, values)
    calls = [getattr(node.func, "id", "") for node in later if type(node) is ast.Call]
    return (
        is_simple
        and _MAKERS.issuperset(calls)
        and names.isdisjoint(getattr(node, "id", "") for node in later)
    )
