"""Where some code reads and binds each variable, by Python's rules of scope."""

import ast
from collections.abc import Iterable
from typing import Any, NamedTuple

from rollbook.exact.lowering.syntax import SCOPES, Comprehension, Definition, children, walk

_NAMED = {ast.ExceptHandler: "name", ast.MatchAs: "name", ast.MatchStar: "name", ast.MatchMapping: "rest"}
_ASSIGNMENTS = frozenset([ast.Assign, ast.AnnAssign, ast.NamedExpr])


class Mention(NamedTuple):
    """`inside` are the functions, classes and comprehensions round it, outermost first."""

    name: str
    node: ast.AST
    reads: bool
    binds: bool
    inside: tuple[ast.AST, ...]


def mentions(nodes: Iterable[ast.AST]) -> list[Mention]:
    """Each use of a variable that no inner scope has made its own, in the order that they are reached."""
    found: list[Mention] = []
    for node in nodes:
        _visit(node, found)
    return found


def _visit(node: Any, found: list[Mention]) -> None:
    kind = type(node)
    if kind is ast.Name:
        use = type(node.ctx)
        found.append(Mention(node.id, node, use is not ast.Store, use is not ast.Load, ()))
    elif kind in SCOPES:
        _visit_scope(node, found)
    elif kind is ast.AugAssign and type(node.target) is ast.Name:
        _visit(node.value, found)
        found.append(Mention(node.target.id, node.target, True, True, ()))
    elif kind is not ast.Constant:
        for part in children(node)[::-1] if kind in _ASSIGNMENTS else children(node):
            _visit(part, found)
        if kind is ast.alias:
            found.append(Mention(node.asname or node.name.partition(".")[0], node, False, True, ()))
        elif kind in _NAMED and (bound := getattr(node, _NAMED[kind])):
            found.append(Mention(bound, node, False, True, ()))


def _visit_scope(node: Definition | Comprehension, found: list[Mention]) -> None:
    if isinstance(node, Comprehension):
        outer, inner = [node.generators[0].iter], comprehension_parts(node)
    else:
        inner = node.body if isinstance(node.body, list) else [node.body]  # type: ignore[assignment]
        outer = [part for part in children(node) if part not in inner]  # type: ignore[misc]
    found += mentions(outer)
    used = mentions(inner)
    if isinstance(node, Comprehension):
        own = targets_of(node)
    elif isinstance(node, ast.ClassDef):
        own, used = set(), [each for each in used if each.reads or each.inside]
    else:
        declared = {n for each in walk(node) if type(each) is ast.Nonlocal for n in each.names}
        own = ({each.name for each in used if each.binds} - declared) | set(parameter_names(node.args))
    found += [each._replace(inside=(node, *each.inside)) for each in used if each.name not in own]
    if not isinstance(node, ast.expr):
        found.append(Mention(node.name, node, False, True, ()))


def comprehension_parts(node: Comprehension) -> list[ast.AST]:
    """All of it that is in its own scope."""
    parts = [part for each in node.generators for part in (each.iter, each.target, *each.ifs)]
    return [*parts[1:], *([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])]


def targets_of(node: Comprehension) -> set[str]:
    return {each.name for each in mentions(loop.target for loop in node.generators) if each.binds}


def parameter_names(args: ast.arguments) -> list[str]:
    return [
        each.arg
        for each in (*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg)
        if each
    ]
