"""A function's variables: where each is bound and read, and which are shared with the functions inside it."""

import ast
from collections.abc import Iterable
from typing import Any, NamedTuple

from rollbook.exact.compiling.syntax import (
    DEFINITIONS,
    SCOPES,
    Comprehension,
    Definition,
    Function,
    children,
    walk,
)

BLIND = frozenset(["fmean", "fsum", "mean", "median", "median_high", "median_low", "prod"])
"""Functions of the standard library that do not mind the order of their items."""

EAGER = BLIND | frozenset(
    [
        "Counter",
        "all",
        "any",
        "dict",
        "frozenset",
        "join",
        "list",
        "max",
        "min",
        "next",
        "set",
        "sorted",
        "sum",
        "tuple",
    ]
)
"""Functions that have finished with a generator by the time they return."""

_CALLS_AT_ONCE = frozenset(
    ["choose", "count", "max", "min", "only", "pick", "sets", "sort", "sorted", "total", "without"]
)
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


def called(node: ast.AST | None) -> str:
    """The last part of the name of what a call calls."""
    function = node.func if type(node) is ast.Call else None
    return getattr(function, "id", None) or getattr(function, "attr", "")


class Scope:
    """`free` are the variables that come from an enclosing function, and `shared` those that may change."""

    def __init__(
        self, function: Function, free: Iterable[str] = (), shared: frozenset[str] = frozenset()
    ) -> None:
        self.body = function.body if isinstance(function.body, list) else [function.body]
        self.given = [*parameter_names(function.args), *free]
        self.nodes: list[ast.AST] = [*self.body]
        self.parent: dict[ast.AST, ast.AST] = dict.fromkeys(self.body, function)
        for node in self.nodes:
            for part in children(node):
                self.parent[part] = node
                self.nodes.append(part)
        self.uses: dict[str, list[Mention]] = {}
        for each in mentions(self.body):
            self.uses.setdefault(each.name, []).append(each)
        self.locals = {*self.given, *(name for name in self.uses if self.bindings(name))}
        self.cells = {name for name in self.locals if name in shared or self._changes_under_a_closure(name)}

    def bindings(self, name: str) -> list[Mention]:
        return [each for each in self.uses.get(name, ()) if each.binds]

    def values(self, name: str) -> list[ast.AST | None]:
        """What a variable is assigned. Any other way of binding it is None, and `+=` is left out."""
        found: list[ast.AST | None] = [None] * (name in self.given)
        for each in self.bindings(name):
            binder = self.parent[each.node]
            if isinstance(binder, ast.Assign | ast.AnnAssign | ast.NamedExpr) and isinstance(
                each.node, ast.Name
            ):
                found.append(binder.value if len(getattr(binder, "targets", [each])) == 1 else None)
            elif not isinstance(binder, ast.AugAssign):
                found.append(each.node if isinstance(each.node, ast.FunctionDef) else None)
        return found

    def around(self, node: ast.AST) -> list[ast.AST]:
        """Its parent, and so on outwards."""
        found = []
        while node in self.parent:
            found.append(node := self.parent[node])
        return found

    def is_own(self, node: ast.AST) -> bool:
        """Whether it is outside any function or class that this one defines."""
        return DEFINITIONS.isdisjoint(map(type, self.around(node)[:-1]))

    def loops_around(self, node: ast.AST) -> set[ast.AST]:
        return {each for each in self.around(node) if isinstance(each, ast.For | ast.While | Comprehension)}

    def is_steady(self, name: str) -> bool:
        """Whether a variable keeps the first value that it is given."""
        bindings = self.bindings(name)
        if name in self.cells or len(bindings) + (name in self.given) > 1:
            return False
        return not any(self.loops_around(each.node) for each in bindings)

    def outlasts(self, scope: ast.AST) -> bool:
        """Whether an inner scope may still run after the expression that made it."""
        user = self.parent[scope]
        if isinstance(scope, ast.Lambda):
            return called(self.parent[user] if isinstance(user, ast.keyword) else user) not in _CALLS_AT_ONCE
        if isinstance(scope, ast.GeneratorExp):
            return called(user) not in EAGER and called(user) != "extend"
        return isinstance(scope, Definition)

    def _changes_under_a_closure(self, name: str) -> bool:
        """Any other variable can be copied into a state by its value."""
        uses = self.uses.get(name, [])
        for index, use in enumerate(uses):
            if any(map(self.outlasts, use.inside)):
                loops = self.loops_around(use.inside[0])
                for at, other in enumerate(uses):
                    if other.binds and (at >= index or loops & self.loops_around(other.node)):
                        return True
        return any(each.binds and any(isinstance(s, Definition) for s in each.inside) for each in uses)
