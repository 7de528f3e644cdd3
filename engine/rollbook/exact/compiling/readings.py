"""Proving that only some of what a list holds is ever read: its sum, say, or its three highest.

Each reading is an expression in the list's items, which does not depend on their order, and for which two
lists that read alike still do when the same items are added to both. Such lists are one state. A reading
that cannot vouch for itself, because the items are floats or the like, raises, and then nothing is merged.
"""

import ast
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from rollbook.exact.compiling.adding import (
    Effect,
    Ordered,
    check_apart,
    check_whole,
    check_whole_sums,
    effects_of,
    indexing,
    without_index,
)
from rollbook.exact.compiling.cuts import Cuts, is_spread
from rollbook.exact.compiling.finding import source_of
from rollbook.exact.compiling.matching import counted_in, marked
from rollbook.exact.compiling.scope import BLIND, Scope, called, mentions, targets_of
from rollbook.exact.compiling.syntax import (
    LOAD,
    MARK,
    STORE,
    Comprehension,
    call,
    copied,
    method,
    name,
    ours,
    walk,
    within,
)
from rollbook.exact.compiling.tallies import Descending, Tallies

ITEMS, CALLERS = f"{MARK}items", f"{MARK}reading"
"""The list that is read, and the hidden argument by which a caller says how it reads the result."""


def bag(items: ast.expr, descending: Descending = None) -> ast.expr:
    return call(ours("in_rank"), items, *([ast.Constant(True)] if descending else []))


def _sliced(items: ast.expr, low: ast.expr | None, high: ast.expr | None) -> ast.expr:
    return ast.Subscript(items, ast.Slice(low, high), LOAD)


class Readings(Tallies):
    """`callers` are the helpers that have been followed to get here."""

    def __init__(self, cuts: Cuts, callers: tuple[object, ...] = ()) -> None:
        super().__init__(cuts)
        self._callers = callers
        self._following: list[str] = []

    def _is_steady(self, nodes: Iterable[ast.AST], own: Iterable[str] = ()) -> bool:
        names = {each.name for each in mentions(nodes)}.difference(own)
        is_inner = not all(n in self._scope.locals or n not in self._cuts.inner for n in names)
        return not is_inner and all(map(self._scope.is_steady, names))

    def _variable(self, variable: str, items: ast.expr, descending: Descending) -> list[ast.expr]:
        if variable in self._following:
            return [bag(items)]
        uses = self._scope.uses.get(variable, [])
        if variable in self._scope.cells or any(self._scope.outlasts(s) for use in uses for s in use.inside):
            raise Ordered
        is_changed = any(self._disorders(use.node) for use in uses if use.reads)
        if len(self._scope.values(variable)) > 1 or is_changed:
            descending = None
        self._following.append(variable)
        try:
            readings = [
                reading
                for use in uses
                if use.reads and not (use.binds and self._is_extended(use.node))
                for reading in self._read(use.node, items, self._sorted_by_now(use.node, descending))
            ]
        finally:
            self._following.pop()
        return marked(readings, False) if is_changed else readings

    def _is_extended(self, node: ast.AST) -> bool:
        parent = self._scope.parent[node]
        return type(parent) is ast.AugAssign and type(parent.op) is ast.Add and not self._callers

    def _disorders(self, node: ast.AST) -> bool:
        parent = self._scope.parent[node]
        return type(getattr(node, "ctx", STORE)) is not ast.Load or getattr(parent, "attr", "") in (
            "append",
            "extend",
            "sort",
        )

    def _sorted_by_now(self, node: Any, otherwise: Descending) -> Descending:
        """Whether an earlier statement sorted this variable, and none since can have added to it."""
        is_set_once = len(self._scope.values(node.id)) == 1
        changes = {
            use.node
            for use in self._scope.uses[node.id]
            if self._disorders(use.node) and (use.reads or not is_set_once)
        }
        for statement in self._scope.around(node)[:-1]:
            if not changes.isdisjoint(within(statement)) and not isinstance(statement, ast.If):
                break
            owner = self._scope.parent[statement]
            block = next((b for b in vars(owner).values() if type(b) is list and statement in b), [statement])
            for earlier in block[: block.index(statement)][::-1] if isinstance(statement, ast.stmt) else ():
                if found := changes.intersection(within(earlier)):
                    sort = self._scope.parent[found.pop()]
                    is_sort = type(earlier) is ast.Expr and getattr(earlier.value, "func", None) is sort
                    return self._sort_order(sort) if is_sort else None
        return otherwise

    def _read(self, node: ast.AST, items: ast.expr, descending: Descending) -> list[ast.expr]:
        """The readings of whatever uses `node`, whose value comes from the list as `items` does."""
        user = self._scope.parent[node]
        if self._is_noted(node):
            return []
        if type(node) is ast.GeneratorExp and self._scope.outlasts(node):
            raise Ordered
        match user:
            case ast.Expr():
                return []
            case ast.If() | ast.While() | ast.UnaryOp(ast.Not()):
                return [call(ours("bool"), items)]
            case ast.IfExp(test) if test is node:
                return [call(ours("bool"), items)]
            case ast.IfExp() if type(node) is not ast.Name:
                return self._read(user, items, None)
            case ast.BinOp(op=ast.Add()):
                return marked(self._read(user, items, None), False)
            case ast.Return() if not self._callers and self._scope.is_own(user):
                return [call(name(CALLERS), items)]
            case ast.Assign([ast.Name(target)]) | ast.AnnAssign(ast.Name(target)) if (
                type(node) is not ast.Name
            ):
                return self._variable(target, items, descending)
            case ast.AugAssign(ast.Name() as target, ast.Add(), value) if value is node:
                return self._added_to(target, items)
            case ast.Compare(left, [ast.In() | ast.NotIn()], [among]) if among is node:
                if self._cuts.is_inert(left) and self._is_steady([left]):
                    return [ast.Compare(copied(left), [ast.In()], [items])]
                return [call(ours("distinct"), items)]
            case ast.Subscript(value, index, ast.Load() | ast.Del()) if (
                value is node and descending is not None
            ):
                return [
                    self._end(index, bag(items, descending))
                    if type(user.ctx) is ast.Load
                    else self._shrunk(items)
                ]
            case ast.Subscript(value, ast.Name() as index, ast.Load()) if value is node and (
                loop := indexing(self._cuts, user)
            ):
                return self._looped(loop, items, without_index(loop.body, index.id))
            case ast.Attribute():
                return self._method(user, items, descending)
            case ast.Call(args=args) if node in args and not is_spread(user):
                return self._argument(user, node, items, descending)
            case ast.comprehension(iter=source) if source is node:
                return self._mapped(self._scope.parent[user], items)
            case ast.For(iter=source) if source is node:
                return self._looped(user, items, user.body)
        raise Ordered

    def _is_noted(self, node: ast.AST) -> bool:
        return any(map(self._cuts.is_note, self._scope.around(node)))

    def _shrunk(self, items: ast.expr) -> ast.expr:
        if self._callers:
            raise Ordered
        return bag(items)

    def _added_to(self, target: ast.AST, items: ast.expr) -> list[ast.expr]:
        if type(target) is not ast.Name or not self._cuts.is_sequence(target):
            raise Ordered
        return marked(self._variable(target.id, items, None), False)

    def _end(self, index: ast.expr, ranked: ast.expr) -> ast.expr:
        """The part of a sorted list that an index or a slice is within."""
        match index:
            case ast.Constant(int(at)):
                return _sliced(ranked, None, ast.Constant(at + 1))
            case ast.UnaryOp(ast.USub(), ast.Constant(int())):
                return _sliced(ranked, copied(index), None)
            case ast.Slice(None, ast.Constant() | ast.Name() as size, None) if self._is_steady([size]):
                return _sliced(ranked, None, call(ours("positive"), copied(size)))
            case ast.Slice(ast.UnaryOp(ast.USub(), ast.Constant() | ast.Name() as size), None, None) if (
                self._is_steady([size])
            ):
                return _sliced(ranked, ast.UnaryOp(ast.USub(), call(ours("positive"), copied(size))), None)
        return ranked

    def _method(self, attribute: ast.Attribute, items: ast.expr, descending: Descending) -> list[ast.expr]:
        user = self._scope.parent[attribute]
        if type(user) is not ast.Call or user.func is not attribute:
            raise Ordered
        match attribute.attr:
            case "count" if len(user.args) == 1 and not user.keywords:
                if self._cuts.is_inert(user.args[0]) and self._is_steady(user.args):
                    return [method(items, "count", copied(user.args[0]))]
                around = next(
                    (each for each in self._scope.around(user) if isinstance(each, Comprehension)), None
                )
                return marked(
                    [bag(items)], counted_in(self._cuts, around) == getattr(attribute.value, "id", None)
                )
            case "append" | "extend" | "clear" if not self._callers:
                return []
            case "sort" if self._sort_order(attribute) is not None and not self._callers:
                return [call(ours("kind_of"), items)]
            case "remove":
                return [self._shrunk(items)]
            case "pop" if descending is not None:
                return [self._shrunk(items)]
        raise Ordered

    def _argument(
        self, user: ast.Call, node: ast.AST, items: ast.expr, descending: Descending
    ) -> list[ast.expr]:
        if called(user) == "extend" and type(user.func) is ast.Attribute:
            return self._added_to(user.func.value, items)
        function = self._cuts.standard(user)
        if not function:
            return self._passed(user, node, items, descending)
        is_blind = function in BLIND or (function in ("nlargest", "nsmallest") and node is user.args[-1])
        if is_blind and not user.keywords:
            return [bag(items)]
        if len(user.args) > 1:
            raise Ordered
        if (order := self._sort_order(user)) is not None:
            try:
                return [call(ours("kind_of"), items), *self._read(user, items, order)]
            except Ordered:
                return [bag(items)]
        if any(each.arg != "default" for each in user.keywords):
            raise Ordered
        match function:
            case "all" | "any" | "bool" | "len":
                return [call(ours(function), items)]
            case "sum":
                return [call(ours("exact_sum"), items)]
            case "max" | "min":
                return [_sliced(bag(items, function == "max"), None, ast.Constant(1))]
            case "list" | "tuple":
                return self._read(user, items, descending)
            case "set" | "frozenset":
                return self._distinct(user, items)
            case "Counter":
                return marked([bag(items)], not self._check_tally(user))
        raise Ordered

    def _distinct(self, node: ast.AST, items: ast.expr) -> list[ast.expr]:
        return marked([call(ours("distinct"), items)], not self._check_set(node))

    def _check_blind(self, node: ast.AST) -> None:
        """Whatever uses this must not see its order. What a caller sees of it is not known here."""
        if self._sort_order(self._scope.parent[node]) is not None:
            return
        if any(each.name == CALLERS for each in mentions(self._read(node, name(ITEMS), None))):
            raise Ordered

    def _passed(
        self, user: ast.Call, node: ast.AST, items: ast.expr, descending: Descending
    ) -> list[ast.expr]:
        """How a helper reads its parameter."""
        helper = self._cuts.value(user.func)
        helper = getattr(helper, "function", helper)
        if type(helper) is not FunctionType or helper.__closure__ or helper in self._callers:
            raise Ordered
        tree = source_of(helper).node
        names = [each.arg for each in (*tree.args.posonlyargs, *tree.args.args)] if tree else []
        if not tree or len(user.args) > len(names):
            raise Ordered
        cuts = Cuts(Scope(tree), helper.__globals__, self._cuts.assumed)
        given = dict(zip(names, user.args, strict=False)) | {str(k.arg): k.value for k in user.keywords}
        parameter = names[user.args.index(node)]  # type: ignore[arg-type]
        readings = Readings(cuts, (*self._callers, helper))._variable(parameter, name(ITEMS), descending)
        used = {each.name for each in mentions(readings)} - {ITEMS}
        passed = {n: given[n] for n in used & given.keys() if type(given[n]) is ast.Constant}
        hidden = used & (cuts.scope.locals | self._scope.locals | self._cuts.inner) - passed.keys()
        if (
            hidden
            or passed.keys() & cuts.inner
            or (used - passed.keys() and helper.__globals__ is not self._cuts.home)
        ):
            for each in readings:
                check_whole_sums(self._cuts, each)
            return [bag(items)]
        return copied(readings, passed | {ITEMS: items})

    def _mapped(self, node: Any, items: ast.expr) -> list[ast.expr]:
        if counted_in(self._cuts, node):
            self._check_blind(node)
            return marked([bag(items)], True)
        if isinstance(node, ast.DictComp) or len(node.generators) > 1:
            raise Ordered
        loop, own = node.generators[0], targets_of(node)
        parts = [node.elt, *loop.ifs]
        is_pure = not any(
            self._cuts.has_cut(part) or ast.NamedExpr in map(type, walk(part)) for part in parts
        )
        if is_pure and self._is_steady(parts, own):
            mapped = ast.ListComp(
                copied(node.elt), [ast.comprehension(copied(loop.target), items, copied(loop.ifs), 0)]
            )
            return (
                self._distinct(node, mapped) if type(node) is ast.SetComp else self._read(node, mapped, None)
            )
        if type(node) is ast.SetComp or not all(self._cuts.is_inert(part, dice=True) for part in parts):
            raise Ordered
        check_whole(self._cuts, node.elt, own)
        self._check_blind(node)
        return [bag(items)]

    def _looped(self, loop: ast.For, items: ast.expr, body: list[ast.stmt]) -> list[ast.expr]:
        """A loop that only gathers things, such as their sum, does what a comprehension would."""
        own = {each.name for each in mentions([loop.target])}
        effects = effects_of(self._cuts, body, [ast.comprehension(loop.target, items, [], 0)], own)
        check_apart(self._scope, loop, effects, own)
        others = {each.name for each in mentions(body)} - own - {each.target for each in effects}
        if self._is_steady(map(name, others)) and not any(map(self._cuts.has_cut, loop.body)):
            sums: dict[str, Effect] = {}
            for each in effects:  # Only the sum of all that is added to one variable matters.
                if each.way == "sum":
                    before = sums[each.target].values if each.target in sums else None
                    values = ast.BinOp(before, ast.Add(), each.values) if before else each.values
                    sums[each.target] = each._replace(values=values)  # type: ignore[arg-type]
            gathered = [*sums.values(), *(each for each in effects if each.way != "sum")]
            return [reading for each in gathered for reading in self._gathered(each)]
        for each in effects:
            tests = [part for g in each.values.generators for part in (g.iter, *g.ifs) if part is not items]
            check_whole(self._cuts, each.values.elt, {used.name for used in mentions([loop.target])})
            if each.way == "leave" or not all(
                self._cuts.is_inert(p, dice=True) for p in (*tests, each.values.elt)
            ):
                raise Ordered
            if CALLERS in [used.name for used in mentions(self._gathered(each))]:
                raise Ordered
        return [bag(items)]

    def _gathered(self, effect: Effect) -> list[ast.expr]:
        if effect.way == "append":
            return self._added_to(name(effect.target), effect.values)
        if effect.way in ("max", "min"):
            return [_sliced(bag(effect.values, effect.way == "max"), None, ast.Constant(1))]
        return [call(ours("exact_sum" if effect.way == "sum" else "bool"), effect.values)]
