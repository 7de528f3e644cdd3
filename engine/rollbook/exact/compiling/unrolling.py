"""Each `for` and each comprehension that rolls dice, as a `while` whose progress is in variables."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rollbook.exact.compiling.counters import statements_in
from rollbook.exact.compiling.expressions import Expressions, negated
from rollbook.exact.compiling.pauses import Pause
from rollbook.exact.compiling.scope import EAGER, called, comprehension_parts, mentions, targets_of
from rollbook.exact.compiling.syntax import (
    LOAD,
    STORE,
    Comprehension,
    assign,
    call,
    changed,
    define,
    method,
    name,
    ours,
    parameters,
    row,
    walk,
)

_FINITE = ("combinations", "combinations_with_replacement", "list", "permutations", "product", "sorted")
_TRUE, _FALSE = ast.Constant(True), ast.Constant(False)


def _is_end(variable: str) -> ast.expr:
    return ast.Compare(name(variable), [ast.Is()], [ours("END")])


def _add(variable: str, amount: ast.expr) -> ast.stmt:
    return ast.AugAssign(ast.Name(variable, STORE), ast.Add(), amount)


class Loops(Expressions):
    _loops = 0
    """How many loops the next statement is in."""

    @contextmanager
    def each(self, target: ast.expr, source: ast.expr, is_used: bool = True) -> Iterator[str]:
        """Gives a variable that says afterwards whether the loop ran to its end."""
        if self.cuts.standard(source) == "range":  # Whole numbers are the cheapest things to keep in a state.
            numbers = name(self.fresh(self.value(source)))
            left, asked = self.fresh(call(ours("len"), numbers)), self.asked
            with self.repeated(lambda: name(left)) as finished:
                if is_used:
                    self.emit(
                        assign(target, ast.Subscript(numbers, ast.UnaryOp(ast.USub(), name(left)), LOAD))
                    )
                self.emit(assign(left, ast.BinOp(name(left), ast.Sub(), ast.Constant(1))))
                yield finished
            if self.may_hope and self.asked > asked and not (is_used or self._loops):
                self._count_rounds(self._statements[-1], left)
            return
        items, item = self.value(source), self.fresh()
        if (
            self.cuts.standard(source) in _FINITE
            or isinstance(source, ast.List | ast.ListComp)
            or self._is_left_alone(source)
        ):
            items = call(ours("tuple"), items)  # Nothing can change it, so what has passed can be forgotten.
        taking = [ours("next"), name(self.fresh(call(ours("iter"), items))), ours("END")]

        def has_more() -> ast.expr:
            self.emit(assign(item, self.pause(taking) if self.cuts.is_lazy(source) else call(*taking)))
            return negated(_is_end(item))

        with self.repeated(has_more) as finished:
            self.emit(assign(target, name(item)))
            yield finished

    def _is_left_alone(self, source: ast.expr) -> bool:
        """Whether a loop is over a list that nothing else holds, and does not name it again."""
        scope = self.cuts.scope
        if type(source) is not ast.Name or source.id not in self.plans or not self.cuts.is_sequence(source):
            return False
        loops = [each for each in scope.around(source) if isinstance(each, ast.For | Comprehension)]
        return bool(loops) and [each.name for each in mentions(loops[:1])].count(source.id) == 1

    def _count_rounds(self, loop: Any, left: str) -> None:
        """Leave it to the solver to count this loop's rounds, which are all alike."""
        leaving, counting_down, *body = loop.body
        head = ast.copy_location(Pause(self.fresh(), [name(left)], kind="round"), loop)
        forget = changed(counting_down, value=ast.Constant(None))
        loop.body = [head, changed(leaving, test=negated(name(head.target.id))), forget, *body]
        if ast.Break in map(type, statements_in(body)):  # So that what follows is solved only once.
            self.pause([], kind="settle")

    @contextmanager
    def repeated(self, test: Callable[[], ast.expr]) -> Iterator[str]:
        finished = self.fresh(_FALSE)
        self.emit(loop := ast.While(_TRUE, [], []))
        self._loops += 1
        with self.into(loop.body):
            if type(holds := test()) is not ast.Constant or not holds.value:
                with self.only_if(negated(holds)):
                    self.emit(assign(finished, _TRUE), ast.Break())
            yield finished
        self._loops -= 1

    def comprehension(self, node: Comprehension) -> ast.expr:
        if type(node) is ast.GeneratorExp:
            return self._lazy(node)
        return self._gathered(node, node) if self._can_unroll(node) else node

    def consumed(self, node: ast.Call) -> ast.expr | None:
        function = self.cuts.standard(node) or (called(node) if type(node.func) is ast.Attribute else "")
        source: Any = node.args[0] if node.args else None
        others = [*node.args[1:], *node.keywords]
        if self.cuts.draws_on(node) and type(source) is not ast.GeneratorExp:
            item = self.fresh()
            source = ast.GeneratorExp(name(item), [ast.comprehension(ast.Name(item, STORE), source, [], 0)])
        elif not isinstance(source, ast.GeneratorExp | ast.ListComp) or not self.cuts.has_cut(source):
            return None
        if any(map(self.cuts.has_cut, [node.func, *others])) or not self._can_unroll(source):
            return None
        is_eager = type(source) is ast.ListComp
        if self.cuts.standard(node) and not (function == "next" and is_eager):
            if function == "next" or (function in ("max", "min") and self._has_only_a_default(node)):
                return self._chosen(node, source, function)
            if function in ("all", "any", "sum", "len" * is_eager) and not others:
                return self._running(source, function)
        receiver = getattr(node.func, "value", None)
        if (
            function == "extend"
            and not is_eager
            and type(receiver) is ast.Name
            and self.cuts.is_sequence(receiver)
        ):
            self._unroll(
                source, lambda: self.emit(ast.Expr(method(receiver, "append", self.value(source.elt))))
            )
            return ast.Constant(None)
        if is_eager or function not in EAGER:
            return None
        is_copy = function in ("list", "tuple") and source not in self.cuts.scope.parent
        return changed(node, args=[self._gathered(source, node if is_copy else source), *node.args[1:]])

    @staticmethod
    def _has_only_a_default(node: ast.Call) -> bool:
        return len(node.args) == 1 and all(each.arg == "default" for each in node.keywords)

    def _can_unroll(self, node: Comprehension) -> bool:
        """Not if one of its variables is wanted by a function that outlasts the round that made it."""
        own, parent = targets_of(node), self.cuts.scope.parent
        inner = (s for each in mentions(comprehension_parts(node)) if each.name in own for s in each.inside)
        return not any(scope in parent and self.cuts.scope.outlasts(scope) for scope in inner)

    def _unroll(self, node: Comprehension, body: Callable[[], None], stop: ast.expr | None = None) -> None:
        """Its variables become the function's, under new names. `stop` says when no more items are wanted."""
        renamed = {each: self.fresh(like=each) for each in sorted(targets_of(node))}
        read = set()
        for each in mentions(comprehension_parts(node)):
            if each.name in renamed:
                each.node.id = renamed[each.name]  # type: ignore[attr-defined]
                read |= {renamed[each.name]} if each.reads else set()
        self.cuts.inner.update(renamed.values())

        def nest(clauses: Sequence[Any]) -> None:
            if not clauses:
                body()
            elif type(first := clauses[0]) is ast.comprehension:
                is_used = type(first.target) is not ast.Name or first.target.id in read
                with self.each(first.target, first.iter, is_used):
                    nest([*first.ifs, *clauses[1:]])
                    if stop:
                        self.emit(ast.If(stop, [ast.Break()], []))
            else:
                with self.only_if(self.value(first)):
                    nest(clauses[1:])

        nest(node.generators)

    def _gathered(self, node: Comprehension, read_as: ast.expr) -> ast.expr:
        if isinstance(node, ast.DictComp):
            found = self.fresh(ast.Dict([], []))
            match self.cuts.scope.parent.get(node):
                case ast.Assign([ast.Name(variable)]) if variable in self.plans:
                    self.plans[found] = self.plans[variable]

            def store() -> None:
                key, value = self.values([node.key, node.value])
                self.emit(assign(ast.Subscript(name(found), self.kept(key), STORE), value))

            self._unroll(node, store)
            return name(found)
        is_set = isinstance(node, ast.SetComp)
        found = self.fresh(call(ours("set")) if is_set else ast.List([], LOAD))
        if not is_set and (plan := self._plan(read_as)):
            self.plans[found] = plan
        add = "add" if is_set else "append"
        self._unroll(node, lambda: self.emit(ast.Expr(method(name(found), add, self.value(node.elt)))))
        return name(found)

    def _running(self, node: ast.GeneratorExp | ast.ListComp, function: str) -> ast.expr:
        if function in ("sum", "len"):
            total = self.fresh(ast.Constant(0))

            def add() -> None:
                item = self.value(node.elt)
                self.emit(
                    *([_add(total, item)] if function == "sum" else [ast.Expr(item), _add(total, _TRUE)])
                )

            self._unroll(node, add)
            return name(total)
        found = self.fresh(_FALSE)

        def test() -> None:
            item = self.value(node.elt)
            self.emit(ast.If(item if function == "any" else negated(item), [assign(found, _TRUE)], []))

        self._unroll(node, test, name(found) if type(node) is ast.GeneratorExp else None)
        return name(found) if function == "any" else negated(name(found))

    def _chosen(self, node: ast.Call, source: ast.GeneratorExp | ast.ListComp, function: str) -> ast.expr:
        """The call is made at the end on the one item that it would take, or on none."""
        others, keywords = list(map(self.kept, node.args[1:])), list(map(self.kept, node.keywords))
        best = self.fresh(ours("END"))

        def consider() -> None:
            item = self.kept(self.value(source.elt))
            better = item if function == "next" else call(ours(function), name(best), item)
            self.emit(assign(best, ast.IfExp(_is_end(best), item, better)))

        self._unroll(source, consider, negated(_is_end(best)) if function == "next" else None)
        items = call(ours("iter"), ast.IfExp(_is_end(best), row([]), row([name(best)])))
        return changed(node, args=[items, *others], keywords=keywords)

    def _lazy(self, node: ast.GeneratorExp) -> ast.expr:
        """A generator function does the same, and can be compiled."""
        if any(type(each) is ast.NamedExpr for each in walk(node)):
            return node
        function, items = self.fresh(), self.fresh()
        body: ast.stmt = ast.Expr(ast.Yield(node.elt))
        for loop in reversed(node.generators):
            for test in reversed(loop.ifs):
                body = ast.If(test, [body], [])
            body = ast.For(loop.target, name(items) if loop is node.generators[0] else loop.iter, [body], [])
        source = self.kept(call(ours("iter"), self.value(node.generators[0].iter)))
        self.emit(define(function, parameters([items]), [body]))
        return self.pause([name(function), source])
