"""Every `for`, and each comprehension that may roll dice, as a loop whose progress is in variables."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rollbook.exact.lowering.building import Builder, pythons
from rollbook.exact.lowering.form import Block, Loop
from rollbook.exact.lowering.names import comprehension_parts, mentions, targets_of
from rollbook.exact.lowering.syntax import (
    DEFINITIONS,
    LOAD,
    STORE,
    Comprehension,
    asked_once,
    assign,
    call,
    changed,
    is_,
    method,
    name,
    ours,
    parents,
    row,
)

_GATHERING = frozenset(["list", "sorted", "tuple"])
"""These take every item before they look at any."""

_HASHING = frozenset(["Counter", "dict", "frozenset", "set"])
"""So may these, where the items are plain values, whose hashing can have no effect."""

_EAGER = _GATHERING | _HASHING | {"all", "any", "max", "min", "next", "sum"}
"""These have finished with a generator, and with a `key`, by the time that they return."""


def outlasts(builder: Builder, scope: ast.AST, user: dict[ast.AST, ast.AST]) -> bool:
    """Whether an inner scope may still run after the expression that made it. `user` has each parent."""
    if type(scope) is ast.GeneratorExp:
        consumer: Any = user.get(scope)
        return not (builder.builtin(consumer) in _EAGER and consumer.args == [scope])
    if type(named := user.get(scope)) is ast.keyword and named.arg == "key":
        return builder.builtin(user.get(named)) not in ("max", "min", "sorted")
    return type(scope) in DEFINITIONS


class Loops:
    def __init__(self, builder: Builder, value: Callable[[Any], Any]) -> None:
        self._b = builder
        self._value = value

    @contextmanager
    def each(self, target: ast.expr, source: ast.expr, finished: Block) -> Iterator[Loop]:
        b = self._b
        if b.builtin(source) == "range":  # Whole numbers are the cheapest things to keep in a state.
            numbers = b.held(self._value(source))
            left = b.held(call(ours("length"), numbers))
            with b.looping() as loop:
                loop.left = left.id
                b.unless(left, finished)
                if type(target) is not ast.Name or target.id in b.read or b.context.chooses:
                    b.emit(assign(target, ast.Subscript(numbers, ast.UnaryOp(ast.USub(), left), LOAD)))
                b.emit(assign(left.id, ast.BinOp(left, ast.Sub(), ast.Constant(1))))
                b.go_on(b.new())
                yield loop
            return
        items = self._value(source)
        if type(source) in (ast.List, ast.ListComp) or b.builtin(source) in _GATHERING:
            # Nothing else holds it, so what has passed can be forgotten.
            items = call(pythons("tuple"), items)
        items = b.held(call(pythons("iter"), items))
        with b.looping() as loop:
            item = b.held(call(pythons("next"), items, ours("END")))
            b.unless(ast.UnaryOp(ast.Not(), is_(item, ours("END"))), finished)
            b.emit(assign(target, item))
            yield loop

    def _can_lower(self, node: Comprehension) -> bool:
        """Not if there is no need, or a function that outlasts a round wants one of its variables."""
        if not any(map(self._b.suspends, comprehension_parts(node))):
            return False
        own, user = targets_of(node), parents(node)
        inner = (s for each in mentions(comprehension_parts(node)) if each.name in own for s in each.inside)
        return not any(outlasts(self._b, scope, user) for scope in inner)

    def _lowered(self, node: Comprehension, body: Callable[[Block], None]) -> None:
        """Its variables become the function's, under new names. `body` is given the block after."""
        b, after = self._b, self._b.new()
        renamed = {each: b.form.fresh(each) for each in sorted(targets_of(node))}
        for each in mentions(comprehension_parts(node)):
            if each.name in renamed:
                each.node.id = renamed[each.name]  # type: ignore[attr-defined]
                b.read |= {renamed[each.name]} if each.reads else set()

        def nest(clauses: Sequence[ast.comprehension], finished: Block) -> None:
            with self.each(clauses[0].target, clauses[0].iter, finished) as loop:
                for test in clauses[0].ifs:
                    b.unless(self._value(asked_once(test)), loop.head)
                if clauses[1:]:
                    nest(clauses[1:], loop.head)
                else:
                    body(after)

        nest(node.generators, after)
        b.block = after

    def gathered(self, node: Comprehension, into: str = "") -> ast.expr | None:
        """A list, a set or a dict, built up in a variable."""
        b = self._b
        if not self._can_lower(node):
            return None
        found = into or b.form.fresh()
        if isinstance(node, ast.DictComp):
            b.emit(assign(found, ast.Dict([], [])))

            def store(_: Block) -> None:
                key = b.held(self._value(node.key))
                b.emit(assign(ast.Subscript(name(found), key, STORE), self._value(node.value)))

            self._lowered(node, store)
            return name(found)
        is_set = isinstance(node, ast.SetComp)
        b.emit(assign(found, call(pythons("set")) if is_set else ast.List([], LOAD)))
        b.lists |= set() if is_set or into else {found}
        add = "add" if is_set else "append"
        self._lowered(node, lambda _: b.emit(ast.Expr(method(name(found), add, self._value(node.elt)))))
        return name(found)

    def consumed(self, node: ast.Call) -> ast.expr | None:
        """One of Python's own functions, such as `sum`, on a generator that rolls as it goes."""
        b, function = self._b, self._b.builtin(node)
        source: Any = node.args[0] if node.args else None
        is_joined = type(getattr(getattr(node.func, "value", 0), "value", 0)) is str
        function = "list" if is_joined and getattr(node.func, "attr", "") == "join" else function
        others = [*node.args[1:], *[each.value for each in node.keywords]]
        if (
            type(source) is ast.ListComp
            and function == "sum"
            and not others
            and b.context.allows("whole sums")
        ):
            return self._sum(source, "whole", "whole sums") if self._can_lower(source) else None
        if type(source) is not ast.GeneratorExp or function not in _EAGER or not b.suspends(source):
            return None
        # A generator makes an error of a `StopIteration`. With no handler here, the engine sees it.
        if b.block.handler or not b.context.allows("generators") or not self._can_lower(source):
            return None
        if not all(map(b.is_steady, others)):
            return None
        if function == "sum" and not others and b.context.allows("running sums"):
            return self._sum(source, "no_float", "running sums")
        if function not in _GATHERING and function in (*_HASHING, "sum") and b.context.allows("gathering"):
            source.elt, function = b.context.guard(b.form, "plain", source.elt, "gathering"), "list"
        if function in _GATHERING:
            return changed(node, args=[self.gathered(source), *node.args[1:]])
        has_only_a_default = [each.arg for each in node.keywords] in ([], ["default"]) and len(node.args) == 1
        if function in ("all", "any", "next") or (function in ("max", "min") and has_only_a_default):
            return changed(node, args=[self._deciding(source, function), *node.args[1:]])
        return None

    def _sum(self, source: ast.GeneratorExp | ast.ListComp, test: str, shortcut: str) -> ast.expr:
        """A running total. A list is finished before it is summed, which whole numbers cannot notice."""
        b = self._b
        total = b.held(ast.Constant(0))

        def add(_: Block) -> None:
            item = b.context.guard(b.form, test, self._value(source.elt), shortcut)
            b.emit(assign(total.id, ast.BinOp(total, ast.Add(), item)))

        self._lowered(source, add)
        return total

    def _deciding(self, source: ast.GeneratorExp, function: str) -> ast.expr:
        """An iterator of the one item that decides the function's answer, or of none."""
        b = self._b
        best = b.held(ours("END"))

        def consider(after: Block) -> None:
            item: ast.expr = b.held(self._value(source.elt))
            if function in ("max", "min"):
                b.emit(
                    assign(
                        best.id, ast.IfExp(is_(best, ours("END")), item, call(pythons(function), best, item))
                    )
                )
                return
            if function != "next":
                b.unless(item if function == "any" else ast.UnaryOp(ast.Not(), item), b.block.loops[-1].head)
                item = ast.Constant(function == "any")
            b.emit(assign(best.id, item))
            b.jump(after)

        self._lowered(source, consider)
        return call(pythons("iter"), ast.IfExp(is_(best, ours("END")), row([]), row([best])))
