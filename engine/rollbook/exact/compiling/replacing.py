"""A loop that only replaces a list's items, one by one, written as the comprehension that does the same.

`for i in range(len(rolls)): if rolls[i] == 1: rolls[i] = …` could read the list in any way. A comprehension
plainly does not, so the list's order can be forgotten. The two differ only if something else holds the list.
"""

import ast
from collections.abc import Callable
from typing import Any

from rollbook.exact.compiling.adding import is_read_after, without_index
from rollbook.exact.compiling.cuts import Cuts
from rollbook.exact.compiling.plans import Plans
from rollbook.exact.compiling.scope import mentions
from rollbook.exact.compiling.syntax import COMPREHENSIONS, STORE, assign, blocks_in, copied, name, walk

_TIED = COMPREHENSIONS | {ast.Lambda, ast.NamedExpr, ast.Yield}


def with_new_lists(
    tree: ast.FunctionDef, cuts: Cuts, cut: Callable[[ast.FunctionDef], Cuts]
) -> ast.FunctionDef | None:
    """A copy with such loops rewritten, if there are any, and that is safe."""
    if not any(_rewritten(cuts, each) for each in cuts.scope.nodes if type(each) is ast.For):
        return None
    cuts, lists = cut(tree := copied(tree)), []
    for block in [
        tree.body,
        *(b for each in cuts.scope.nodes if isinstance(each, ast.stmt) for b in blocks_in(each)),
    ]:
        for at, loop in enumerate(block):
            if type(loop) is ast.For and (found := _rewritten(cuts, loop)):
                block[at] = ast.fix_missing_locations(ast.copy_location(assign(*found), loop))
                lists.append(found[0])
    plans = Plans(cut(tree), may_hope=False)
    return tree if all(map(plans.of_variable, lists)) else None  # With a plan, nothing else holds it.


def _rewritten(cuts: Cuts, loop: ast.For) -> tuple[str, ast.expr] | None:
    match loop.target, loop.iter:
        case ast.Name(index), ast.Call(_, [ast.Call(_, [ast.Name(items)], []) as size], []) if (
            cuts.standard(loop.iter),
            cuts.standard(size),
        ) == ("range", "len"):
            item = index
        case ast.Tuple([ast.Name(index), ast.Name(item)]), ast.Call(_, [ast.Name(items)], []) if (
            cuts.standard(loop.iter) == "enumerate" and index != item
        ):
            pass
        case _:
            return None
    scope, inside = cuts.scope, set(walk(loop))
    is_plain = all(
        ast.unparse(scope.parent[each.node]) == f"{items}[{index}]" and not each.inside
        for each in mentions(loop.body)
        if each.name in (index, items)
    )
    is_list = all(
        isinstance(v, ast.List | ast.ListComp) or cuts.standard(v) in ("list", "sorted")
        for v in scope.values(items) or [None]
    )
    is_own = not any(is_read_after(scope, loop, each) for each in (index, item))
    is_caught = any(isinstance(each, ast.Try | ast.TryStar | ast.With) for each in scope.around(loop))
    if (
        loop.orelse
        or is_caught
        or not (is_plain and is_list and is_own and scope.is_own(loop) and cuts.has_cut(loop))
    ):
        return None
    value = _TIED.isdisjoint(map(type, inside)) and _value(without_index(loop.body, index), index)
    clause = ast.comprehension(ast.Name(item, STORE), name(items), [], 0)
    return (items, ast.ListComp(copied(value, {index: name(item)}), [clause])) if value else None


def _value(body: list[ast.stmt], index: str) -> Any:
    """What the item, which goes by its index, is afterwards."""
    match body:
        case []:
            return name(index)
        case [ast.Assign([ast.Name(target)], value)] if target == index:
            return value
        case [ast.If(test, then, otherwise)]:
            ways = _value(then, index), _value(otherwise, index)
            return all(ways) and ast.IfExp(test, *ways)
    return None
