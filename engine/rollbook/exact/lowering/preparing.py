"""A copy of a function's tree that means the same anywhere. Nothing, if it is tied to its own frame."""

import ast
import re
from typing import Any

from rollbook.exact.lowering.names import parameter_names
from rollbook.exact.lowering.syntax import Function, assign, copied, define, name, walk, within

_NAMED = (ast.Name, ast.Attribute, ast.keyword, ast.arg, ast.FunctionDef)


def prepared(function: Function, title: str) -> ast.FunctionDef | None:
    """`title` is its qualified name."""
    tree = copied(function)
    if isinstance(tree, ast.Lambda):
        tree = define("_", tree.args, [ast.copy_location(ast.Return(tree.body), tree.body)])
    owners, first = re.findall(r"_*(\w+)\.(?!<locals>)", title), parameter_names(tree.args)[:1]
    for node in within(ast.Module(tree.body, [])):
        for field in ("body", "orelse"):
            if type(block := getattr(node, field, None)) is list and type(node) is not ast.ClassDef:
                block[:] = [each for statement in block for each in _one_by_one(statement)]
        match node:
            case ast.Call(ast.Name("super"), []) if first:
                node.args = [name("__class__"), name(first[0])]
            case ast.Attribute(attr=attribute) if owners and _is_private(attribute):
                node.attr = f"_{owners[-1]}{attribute}"
    return None if any(map(_is_tied, walk(ast.Module(tree.body, [])))) else tree


def _one_by_one(statement: ast.stmt) -> list[ast.stmt]:
    """`rolls: list[int] = []` as a plain assignment, and `total, rolls = 0, []` as two."""
    match statement:
        case ast.AnnAssign(ast.Name() as target, _, ast.expr() as value):
            return [ast.copy_location(assign(target, value), statement)]
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            is_written = all(type(part) in (ast.Constant, ast.List) for each in values for part in walk(each))
            if is_written and all(type(each) is ast.Name for each in targets):
                return [ast.copy_location(each, statement) for each in map(assign, targets, values)]
    return [statement]


def _is_private(text: str) -> bool:
    return text.startswith("__") and not text.endswith("__")


def _is_tied(node: Any) -> bool:
    """Whether this means something else outside its own frame, or its class."""
    if type(node) is ast.Call:
        function = getattr(node.func, "id", "")
        return function in ("eval", "exec") or (function in ("dir", "locals", "vars") and not node.args)
    if type(node) in _NAMED:
        return any(_is_private(getattr(node, each, None) or "") for each in ("id", "attr", "arg", "name"))
    return type(node) is ast.Global
