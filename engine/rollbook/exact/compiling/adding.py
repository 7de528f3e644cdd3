"""Loops and comprehensions that only gather things, so that the order of their items does not matter."""

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

from rollbook.exact.compiling.cuts import Cuts
from rollbook.exact.compiling.scope import Scope, called, mentions, targets_of
from rollbook.exact.compiling.syntax import (
    LOAD,
    changed,
    walk,
)


class Ordered(Exception):
    """The list's order may matter, or it goes where we cannot follow."""


def check_whole(cuts: Cuts, node: ast.AST, own: set[str]) -> None:
    """It must give a whole number, since floats add up differently in another order."""
    match node:
        case ast.Constant(int()) | ast.Compare() | ast.UnaryOp(ast.Not()):
            pass
        case ast.Name(variable) if variable in own:
            pass
        case ast.BinOp(a, ast.Add() | ast.Sub() | ast.Mult() | ast.FloorDiv(), b) | ast.IfExp(_, a, b):
            check_whole(cuts, a, own)
            check_whole(cuts, b, own)
        case _:
            calls = cuts.chain(node)
            if (
                not calls
                or called(node) in ("faces", "sets")
                or type(calls[0].args[-1]) not in (ast.Constant, ast.Name)
            ):
                raise Ordered


def check_whole_sums(cuts: Cuts, reading: ast.expr) -> None:
    """A sum that is not worked out cannot see for itself that it has no floats."""
    for node in walk(reading):
        parts = node.args[:1] if type(node) is ast.Call and called(node) == "exact_sum" else []
        for part in parts:
            if type(part) is ast.BinOp:
                parts += [part.left, part.right]
            elif type(part) is ast.ListComp:
                check_whole(cuts, part.elt, targets_of(part))


class Effect(NamedTuple):
    """What a loop does to one variable, and all the values that it does it with.

    `way` is "sum", "append", "max", "min", the text of a constant that is assigned, or "leave".
    """

    target: str
    way: str
    values: ast.ListComp
    nodes: Sequence[ast.AST]
    """Where it names the variable."""


def effects_of(
    cuts: Cuts, body: list[ast.stmt], clauses: list[ast.comprehension], own: set[str]
) -> list[Effect]:
    """Variables that last only for one round are added to `own`."""
    found = []
    for at, statement in enumerate(body):
        if effect := _effect(cuts, statement):
            way, value, names = effect
            found.append(Effect(names[0].id if names else "", way, ast.ListComp(value, clauses), names))
            continue
        match statement:
            case ast.If(test, then, otherwise):
                for branch, holds in ((then, test), (otherwise, ast.UnaryOp(ast.Not(), test))):
                    narrowed = changed(clauses[-1], ifs=[*clauses[-1].ifs, holds])
                    found += effects_of(cuts, branch, [*clauses[:-1], narrowed], own)
            case ast.Assign([ast.Name(variable) as target], value):
                is_read_early = variable in [each.name for each in mentions([value, *body[:at]])]
                if is_read_early or clauses[-1].ifs or len(cuts.scope.bindings(variable)) > 1:
                    raise Ordered
                own.add(variable)
                clauses = [*clauses, ast.comprehension(target, ast.List([value], LOAD), [], 0)]
            case _ if type(statement) is not ast.Pass and not cuts.is_note(statement):
                raise Ordered
    return found


def _effect(cuts: Cuts, statement: ast.stmt) -> tuple[str, ast.expr, list[ast.Name]] | None:
    match statement:
        case ast.AugAssign(ast.Name() as target, ast.Add(), value):
            return "sum", value, [target]
        case ast.AugAssign(ast.Name() as target, ast.Sub(), value):
            return "sum", ast.BinOp(ast.Constant(0), ast.Sub(), value), [target]
        case ast.Expr(ast.Call(ast.Attribute(ast.Name() as target, "append"), [value])):
            return "append", value, [target]
        case ast.Return(ast.Constant() as value):
            return "leave", value, []
        case ast.Assign([ast.Name() as target], ast.Constant() as value):
            return ast.dump(value), value, [target]
        case ast.Assign(
            [ast.Name() as target],
            ast.BinOp(ast.Name() as old, ast.Add(), ast.Constant() | ast.Name() as value),
        ):
            return ("sum", value, [target, old]) if old.id == target.id else None
        case ast.Assign([ast.Name() as target], ast.Call(_, [ast.Name() as old, value], []) as best):
            way = cuts.standard(best)
            return (way, value, [target, old]) if old.id == target.id and way in ("max", "min") else None
        case ast.If(
            ast.Compare(value, [ast.Gt() | ast.Lt() as sign], [ast.Name() as old]),
            [ast.Assign([ast.Name() as target], same)],
            [],
        ):
            is_best = old.id == target.id and ast.dump(value) == ast.dump(same) and not cuts.has_cut(value)
            return ("max" if type(sign) is ast.Gt else "min", value, [target, old]) if is_best else None
    return None


def check_apart(scope: Scope, loop: ast.For, effects: list[Effect], own: set[str]) -> None:
    """No effect may see another, and nothing after the loop may see its last item."""
    inside = set(walk(loop))
    named = {node for each in effects for node in each.nodes}
    ways = {(each.target, each.way) for each in effects}
    is_left_early = any(each.way == "leave" for each in effects)
    if loop.orelse or len(ways) > len(dict(ways)) or (is_left_early and len(effects) > 1):
        raise Ordered
    for variable in {each.target for each in effects} - {""}:
        is_shared = variable in own or variable in scope.cells
        if is_shared or any(use.node in inside and use.node not in named for use in scope.uses[variable]):
            raise Ordered
    if any(is_read_after(scope, loop, variable) for variable in own):
        raise Ordered


def is_read_after(scope: Scope, loop: ast.For, variable: str) -> bool:
    """Whether the last value that a loop gives a variable may be seen outside it."""
    inside = set(walk(loop))
    for use in (use for use in scope.uses[variable] if use.reads and use.node not in inside):
        loops = (
            each
            for each in scope.around(use.node)
            if type(each) is ast.For and use.node not in walk(each.iter)
        )
        if not any(
            getattr(each.target, "id", "") == use.name and not each.orelse and loop not in walk(each)
            for each in loops
        ):
            return True
    return False


def indexing(cuts: Cuts, item: ast.Subscript) -> ast.For | None:
    """The loop `for i in range(len(items))` round `items[i]`, if it rolls no dice and uses both only so."""
    for loop in cuts.scope.around(item):
        match loop:
            case ast.For(ast.Name(index), ast.Call(_, [ast.Call(_, [ast.Name(items)]) as size]) as places):
                uses = [each.node for each in mentions(loop.body) if each.name in (index, items)]
                is_plain = all(ast.dump(cuts.scope.parent[node]) == ast.dump(item) for node in uses)
                is_whole = (cuts.standard(places), cuts.standard(size)) == ("range", "len")
                is_own = ast.unparse(item) == f"{items}[{index}]"
                if is_plain and is_whole and is_own and not cuts.has_cut(loop):
                    return loop
    return None


def without_index(body: list[ast.stmt], index: str) -> list[ast.stmt]:
    """That loop's body, with the index standing for its item."""

    def written(node: Any) -> Any:
        if type(node) is list:
            return list(map(written, node))
        if type(node) is ast.Subscript and getattr(node.slice, "id", None) == index:
            return node.slice
        is_leaf = type(node) is ast.Name or not isinstance(node, ast.AST)
        return (
            node
            if is_leaf
            else changed(node, **{field: written(value) for field, value in ast.iter_fields(node)})
        )

    return written(body)  # type: ignore[no-any-return]
