"""Readings that see only how many of a hand's items match, as `max(Counter(hand).values())` does.

A hand that is read in no other way needs only its `sets()`, which are far fewer than the hands. That is no
longer so once anything is added to it.
"""

import ast
from typing import Any, cast

from rollbook.exact.compiling.cuts import Cuts
from rollbook.exact.compiling.scope import called, comprehension_parts, mentions
from rollbook.exact.compiling.syntax import changed


def marked(readings: list[ast.expr], sees_only_matches: bool) -> list[ast.expr]:
    return [changed(each, sees_only_matches=sees_only_matches) for each in readings]


def is_added_to(reading: ast.expr) -> bool:
    return getattr(reading, "sees_only_matches", None) is False


def see_only_matches(readings: list[ast.expr]) -> bool:
    """Whether all are such, and of the same thing: the hand, or one value for each of its items."""
    sources: list[Any] = [
        each.args[0] if getattr(each, "sees_only_matches", False) else None  # type: ignore[attr-defined]
        for each in readings
        if called(each) not in ("kind_of", "len") or type(each.args[0]) is not ast.Name  # type: ignore[attr-defined]
    ]
    if not sources or not all(sources) or len(set(map(ast.dump, sources))) > 1:
        return False
    source = sources[0]
    while type(source) is ast.ListComp and len(source.generators) == 1 and not source.generators[0].ifs:
        source = source.generators[0].iter
    return type(source) is ast.Name


def _is_only_sized(cuts: Cuts, node: ast.AST) -> bool:
    match user := cuts.scope.parent[node]:
        case ast.Assign([ast.Name(variable)]) if (
            type(node) is not ast.Name and variable not in cuts.scope.cells
        ):
            return all(_is_only_sized(cuts, use.node) for use in cuts.scope.uses[variable] if use.reads)
    return cuts.standard(user) == "len"


def counted_in(cuts: Cuts, node: Any) -> str:
    """The variable, if this is like `hand.count(face) for face in hand` and uses neither in any other way."""
    if not isinstance(node, ast.GeneratorExp | ast.ListComp) or len(node.generators) > 1:
        return ""
    target, source = node.generators[0].target, cast(Any, node.generators[0].iter)
    while called(source) == "loosened" or (cuts.standard(source) == "set" and len(source.args) == 1):
        source = source.args[0]
    if type(target) is not ast.Name or type(source) is not ast.Name:
        return ""
    parent, parts = cuts.scope.parent, comprehension_parts(node)[1:]
    if _is_only_sized(cuts, node) and getattr(node.elt, "id", "") == target.id:
        parts.pop()
    uses = [each.node for each in mentions(parts) if each.name in (target.id, source.id)]
    calls = [parent[parent[use]] if type(parent[use]) is ast.Attribute else parent[use] for use in uses]
    is_counted = all(ast.unparse(each) == f"{source.id}.count({target.id})" for each in calls)
    return (
        source.id
        if calls and is_counted and target.id != source.id and all(map(cuts.is_inert, parts))
        else ""
    )
