"""Taking an expression apart, so that each call that may ask the dice is a statement of its own."""

import ast
import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from rollbook.exact.compiling.chains import OPERATORS, Chain, Operator, chain_of, is_true
from rollbook.exact.compiling.cuts import Cuts, is_spread
from rollbook.exact.compiling.pauses import Pause
from rollbook.exact.compiling.plans import Plan, Plans
from rollbook.exact.compiling.scope import called
from rollbook.exact.compiling.syntax import (
    LOAD,
    MARK,
    Comprehension,
    assign,
    call,
    changed,
    children,
    name,
    ours,
)

N = TypeVar("N", bound=ast.AST)
_PARTS = {
    ast.Attribute: ("value",),
    ast.BinOp: ("left", "right"),
    ast.Compare: ("left", "comparators"),
    ast.FormattedValue: ("value",),
    ast.JoinedStr: ("values",),
    ast.List: ("elts",),
    ast.Set: ("elts",),
    ast.Slice: ("lower", "upper", "step"),
    ast.Starred: ("value",),
    ast.Subscript: ("value", "slice"),
    ast.Tuple: ("elts",),
    ast.UnaryOp: ("operand",),
    ast.keyword: ("value",),
}
"""What is always worked out, in the order that Python does it."""


class Expressions:
    def __init__(self, cuts: Cuts, may_hope: bool) -> None:
        self.cuts = cuts
        self.readings = Plans(cuts, may_hope)
        self.plans: dict[str, Plan] = {}
        """How each list is read, where that is less than all of it."""
        self.constants: dict[str, object] = {}
        self._statements: list[ast.stmt] = []
        self._at: ast.AST = cuts.scope.body[0]
        self.may_hope = may_hope
        self.asked = 0
        """How many pauses so far are sure to ask the dice."""
        self._names = 0
        walrus = {node.target.id for node in cuts.scope.nodes if type(node) is ast.NamedExpr}
        self._changing = cuts.scope.cells | walrus

    def emit(self, *statements: ast.stmt) -> None:
        for each in statements:
            self._statements.append(each if hasattr(each, "lineno") else ast.copy_location(each, self._at))

    @contextmanager
    def into(self, block: list[ast.stmt]) -> Iterator[None]:
        outer, self._statements = self._statements, block
        yield
        if not block:
            self.emit(ast.Pass())
        self._statements = outer

    @contextmanager
    def only_if(self, test: ast.expr) -> Iterator[ast.If]:
        self.emit(branch := ast.If(test, [], []))
        with self.into(branch.body):
            yield branch

    def fresh(self, value: ast.expr | None = None, like: str = "") -> str:
        """A variable of our own."""
        self._names += 1
        variable = f"{like}{MARK}{self._names}"
        if value:
            self.emit(assign(variable, value))
        return variable

    def kept(self, node: Any) -> Any:
        """An expression worked out now, to be used after something else has been."""
        if (
            node is None
            or type(node) is ast.Constant
            or (type(node) is ast.Name and node.id not in self._changing)
        ):
            return node
        if type(node) is ast.Starred:
            return changed(node, value=self.kept(call(ours("tuple"), node.value)))
        if type(node) is ast.FormattedValue:
            return ast.FormattedValue(self.kept(ast.JoinedStr([node])), -1, None)
        if type(node) is ast.keyword:
            return changed(node, value=self.kept(node.value))
        return name(self.fresh(node))

    def values(self, nodes: Sequence[Any]) -> list[Any]:
        last = max((at for at, node in enumerate(nodes) if node and self.cuts.has_cut(node)), default=-1)
        return [self.kept(self.value(n)) if at < last else self.value(n) for at, n in enumerate(nodes)]

    def value(self, node: Any) -> Any:
        """What is left of an expression, once the statements that it needs have been given."""
        if node is None or not self.cuts.has_cut(node):
            return node
        outer, self._at = self._at, node
        left = self._value(node)
        self._at = outer
        return left

    def _value(self, node: Any) -> Any:
        if chained := self._chain(node):
            return chained
        match node:
            case ast.Call():
                return self.consumed(node) or self._call(node)
            case ast.BoolOp(operator, [first, *others]):
                result = self.fresh(self.value(first))
                with self.only_if(name(result) if type(operator) is ast.And else negated(name(result))):
                    self.emit(
                        assign(result, self.value(ast.BoolOp(operator, others) if others[1:] else others[0]))
                    )
                return name(result)
            case ast.IfExp(test, then, otherwise):
                result = self.fresh()
                with self.only_if(self.value(test)) as branch:
                    self.emit(assign(result, self.value(then)))
                with self.into(branch.orelse):
                    self.emit(assign(result, self.value(otherwise)))
                return name(result)
            case ast.Compare(left, [first, *later], [middle, *others]) if any(map(self.cuts.has_cut, others)):
                left, middle = (self.kept(self.value(each)) for each in (left, middle))
                halves: list[ast.expr] = [
                    ast.Compare(left, [first], [middle]),
                    ast.Compare(middle, later, others),
                ]
                return self._value(self._here(ast.BoolOp(ast.And(), list(map(self._here, halves)))))
            case ast.NamedExpr(target, value):
                self.emit(assign(target, self.value(value)))
                return name(target.id)
            case ast.Yield(value):
                return self.pause([self.value(value) or ast.Constant(None)], kind="yield")
            case ast.Dict(keys, values):
                parts = self.values([part for pair in zip(keys, values, strict=True) for part in pair])
                return changed(node, keys=parts[::2], values=parts[1::2])
        if isinstance(node, Comprehension):
            return self.comprehension(node)
        fields = {field: getattr(node, field) for field in _PARTS.get(type(node), ())}
        done = iter(
            self.values([n for each in fields.values() for n in (each if type(each) is list else [each])])
        )
        rebuilt = {
            f: [next(done) for _ in each] if type(each) is list else next(done) for f, each in fields.items()
        }
        return changed(node, **rebuilt)

    def _here(self, node: N) -> N:
        return ast.copy_location(node, self._at)

    def comprehension(self, node: Comprehension) -> ast.expr:
        raise NotImplementedError

    def consumed(self, node: ast.Call) -> ast.expr | None:
        """A call such as `sum(…)` on something that rolls as it goes."""
        raise NotImplementedError

    def pause(self, parts: list[ast.expr], plan: Plan | None = None, **details: Any) -> ast.Name:
        self.emit(pause := Pause(self.fresh(), parts, **details))
        pause.plan = plan
        return name(pause.target.id)

    def _chain(self, node: ast.expr) -> ast.expr | None:
        """Throwing dice, asking them one thing and comparing the answer are one step."""
        steps, operands, inner = list[tuple[Operator, bool]](), list[Any](), node
        while type(inner) is ast.BinOp or (inner is node and len(getattr(node, "ops", "")) == 1):
            left, right = children(inner)
            operator = OPERATORS.get(type(inner.op if type(inner) is ast.BinOp else inner.ops[0]))  # type: ignore[attr-defined]
            is_first = self.cuts.has_cut(left)
            inner, operand = (left, right) if is_first else (right, left)  # type: ignore[assignment]
            if not operator or type(node) is ast.BinOp or not self.cuts.is_inert(operand):
                return None
            steps.insert(0, (operator, is_first))
            operands.insert(0, operand)
        if not steps and called(inner) not in ("faces", "sets") and self._is_a_test(node):
            steps, operands = [(is_true, True)], [ast.Constant(None)]
        calls = self.cuts.chain(inner) or (self.cuts.asking(inner) if steps else [])
        given = [part for each in calls for part in (*each.args, *(named.value for named in each.keywords))]
        if not calls or (steps and (called(inner) == "faces" or any(map(self.cuts.has_cut, given)))):
            return None
        shape = tuple(
            (called(each), len(each.args), tuple(str(k.arg) for k in each.keywords)) for each in calls
        )
        parts = self.values([calls[0].func.value, *given])  # type: ignore[attr-defined]
        self.asked += 1
        plan = self._plan(node) if called(inner) == "faces" else None
        return self.pause([self._constant(chain_of(shape, tuple(steps))), *parts, *operands], plan)

    def _is_a_test(self, node: ast.AST) -> bool:
        """Whether all that matters of a value is whether it is true."""
        while type(user := self.cuts.scope.parent.get(node)) is ast.BoolOp:
            node = user
        is_negated = type(user) is ast.UnaryOp and type(user.op) is ast.Not
        return is_negated or node is getattr(user, "test", None)

    def _constant(self, value: Chain) -> ast.Constant:
        self.constants[key := self.fresh()] = value
        return ast.Constant(key)

    def _plan(self, node: ast.expr) -> Plan | None:
        if node not in self.cuts.scope.parent:
            return None
        return self.readings.of_hand(node) if called(node) == "faces" else self.readings.of_value(node)

    def _call(self, node: ast.Call) -> ast.expr:
        is_method = type(node.func) is ast.Attribute
        first, *given = self.values([node.func.value if is_method else node.func, *node.args, *node.keywords])  # type: ignore[attr-defined]
        function = ast.Attribute(first, node.func.attr, LOAD) if is_method else first  # type: ignore[attr-defined]
        flat = changed(node, func=function, args=given[: len(node.args)], keywords=given[len(node.args) :])
        if not self.cuts.is_cut(node):
            return flat
        if self.cuts.is_sure(node):
            self.asked += 1
            return self._paused(flat, node)
        flat.func = name(self.fresh(function))
        with self.only_if(call(ours("pauses"), flat.func)) as branch:
            result = self._paused(flat, node)
        with self.into(branch.orelse):
            self.emit(assign(result.id, copy.copy(flat)))
        return result

    def _paused(self, flat: ast.Call, node: ast.Call) -> ast.Name:
        if any(each.arg is None for each in flat.keywords) or (flat.keywords and is_spread(flat)):
            return self.pause(
                [changed(flat, func=ours("partial"), args=[flat.func, *flat.args])], self._plan(node)
            )
        parts = [flat.func, *flat.args, *(each.value for each in flat.keywords)]
        return self.pause(parts, self._plan(node), keywords=tuple(each.arg for each in flat.keywords))


def negated(test: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), test)
