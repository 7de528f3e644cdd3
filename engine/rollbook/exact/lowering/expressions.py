"""Taking an expression apart, in Python's own order, so that each call that may ask the dice ends a block.

Whatever is not taken apart is left as it is, and any dice in it are replayed.
"""

import ast
from collections.abc import Sequence
from typing import Any

from rollbook.exact.lowering.building import Builder, pythons
from rollbook.exact.lowering.hints import LEADING, QUESTIONS
from rollbook.exact.lowering.loops import Loops
from rollbook.exact.lowering.runtime import chain_of
from rollbook.exact.lowering.syntax import LOAD, asked_once, assign, call, changed, copied, name, ours

_PARTS = {
    ast.Attribute: ("value",),
    ast.BinOp: ("left", "right"),
    ast.FormattedValue: ("value",),
    ast.JoinedStr: ("values",),
    ast.List: ("elts",),
    ast.Set: ("elts",),
    ast.Slice: ("lower", "upper", "step"),
    ast.Starred: ("value",),
    ast.Subscript: ("value", "slice"),
    ast.Tuple: ("elts",),
    ast.UnaryOp: ("operand",),
}
"""What is always worked out, in the order that Python does it."""


class Expressions:
    def __init__(self, builder: Builder) -> None:
        self._b = builder
        self.loops = Loops(builder, self.value)

    def value(self, node: Any) -> Any:
        """What is left of an expression, once the blocks that it needs have been written."""
        if node is None or not self._b.suspends(node):
            return node
        outer, self._b.source = self._b.source, node if hasattr(node, "lineno") else self._b.source
        left = self._value(node)
        self._b.source = outer
        return left

    def kept(self, node: Any) -> Any:
        """An expression worked out now, to be used after something else has been."""
        if node is None or self._b.is_steady(node):
            return node
        if type(node) is ast.Starred:
            return changed(node, value=self._b.held(call(pythons("tuple"), node.value)))
        if type(node) is ast.FormattedValue:
            return ast.FormattedValue(self._b.held(ast.JoinedStr([node])), -1, None)
        return self._b.held(node)

    def values(self, nodes: Sequence[Any]) -> list[Any]:
        last = max((at for at, node in enumerate(nodes) if node and self._b.suspends(node)), default=-1)
        return [self.kept(self.value(n)) if at < last else self.value(n) for at, n in enumerate(nodes)]

    def _value(self, node: Any) -> Any:
        b = self._b
        match node:
            case ast.Call():
                return self._chain(node) or self.loops.consumed(node) or self._call(node)
            case ast.BoolOp(_, [*earlier, _]):
                return node if any(map(_was_asked, earlier)) else self._short_circuit(node)
            case ast.IfExp(test, then, otherwise):
                result = b.form.fresh()
                b.either(
                    self.value(asked_once(test)),
                    lambda: b.emit(assign(result, self.value(then))),
                    lambda: b.emit(assign(result, self.value(otherwise))),
                )
                return name(result)
            case ast.Compare(left, [sign, *later], [middle, *others]):
                left, middle = self.values([left, middle])
                if not any(map(b.suspends, others)):
                    return changed(node, left=left, comparators=[middle, *others])
                left, middle = self.kept(left), self.kept(middle)
                halves: list[ast.expr] = [
                    ast.Compare(left, [sign], [middle]),
                    ast.Compare(middle, later, others),
                ]
                return self._short_circuit(ast.BoolOp(ast.And(), halves))
            case ast.NamedExpr(target, value):
                b.emit(assign(target, self.value(value)))
                return name(target.id)
            case ast.Dict(keys, values) if None not in keys:
                parts = self.values([part for pair in zip(keys, values, strict=True) for part in pair])
                return changed(node, keys=parts[::2], values=parts[1::2])
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                if found := type(node) is not ast.GeneratorExp and self.loops.gathered(node):
                    return found
                first, *rest = node.generators  # Its first source is worked out before all the rest.
                return changed(node, generators=[changed(first, iter=self.value(first.iter)), *rest])
        fields = {field: getattr(node, field) for field in _PARTS.get(type(node), ())}
        done = iter(
            self.values([n for each in fields.values() for n in (each if type(each) is list else [each])])
        )
        return changed(
            node,
            **{
                f: [next(done) for _ in each] if type(each) is list else next(done)
                for f, each in fields.items()
            },
        )

    def _short_circuit(self, node: ast.BoolOp) -> ast.expr:
        b, result = self._b, self._b.form.fresh()
        after = b.new()
        for each in node.values:
            b.emit(assign(result, self.value(each)))
            if each is not node.values[-1]:
                b.unless(
                    name(result) if type(node.op) is ast.And else ast.UnaryOp(ast.Not(), name(result)), after
                )
        b.go_on(after)
        return name(result)

    def _chain(self, node: ast.Call) -> ast.expr | None:
        """A throw or a draw with one question. That the subject is ours is tested as it runs."""
        b, calls, subject = self._b, list[Any](), node
        while type(subject) is ast.Call and type(subject.func) is ast.Attribute and not _is_spread(subject):
            calls.insert(0, subject)
            subject = subject.func.value  # type: ignore[assignment]
        methods = [each.func.attr for each in calls]
        if len(calls) < 2 or methods[-1] not in QUESTIONS or not LEADING.issuperset(methods[:-1]):
            return None
        first, *later = ([*each.args, *[named.value for named in each.keywords]] for each in calls)
        parts = [part for each in later for part in each]
        if any(map(b.suspends, first)) or not all(map(self._is_inert, parts)):
            return None
        shape = tuple(
            (m, len(c.args), tuple(k.arg for k in c.keywords)) for m, c in zip(methods, calls, strict=True)
        )
        calls[0].func.value = subject = self.kept(self.value(subject))
        result = b.form.fresh()
        b.either(
            ast.Compare(call(pythons("type"), subject), [ast.In()], [ours("OURS")]),
            lambda: b.suspend(result, [b.form.constant(chain_of(shape)), subject, *first, *parts]),
            lambda: b.emit(assign(result, copied(node))),
        )
        return name(result)

    def _is_inert(self, node: ast.AST) -> bool:
        """Whether it can be worked out ahead of the calls before it."""
        if type(node) is ast.Lambda:
            return not node.args.defaults and not node.args.kw_defaults
        return all(map(self._is_inert, node.elts)) if type(node) is ast.Tuple else self._b.is_steady(node)

    def _call(self, node: ast.Call) -> ast.expr:
        b, verdict = self._b, self._b.verdict(node)
        given = [*node.args, *[each.value for each in node.keywords]]
        if getattr(getattr(node.func, "value", None), "id", "") in b.lists:  # A list's methods never change.
            function = node.func
        else:
            function = self.value(node.func)
            function = (
                self.kept(function) if verdict is not False or any(map(b.suspends, given)) else function
            )
        given = given if _is_spread(node) else self.values(given)
        keywords = [
            changed(each, value=v) for each, v in zip(node.keywords, given[len(node.args) :], strict=True)
        ]
        flat = changed(node, func=function, args=given[: len(node.args)], keywords=keywords)
        if verdict is False:
            return flat
        result = b.form.fresh()

        def suspend() -> None:
            if keywords and _is_spread(node):
                b.suspend(result, [changed(flat, func=ours("partial"), args=[function, *flat.args])])
            else:
                b.suspend(result, [function, *given], tuple(str(each.arg) for each in keywords))

        if verdict:
            suspend()
        else:
            test = call(ours("suspends_or_chooses" if b.context.chooses else "suspends"), function)
            b.either(test, suspend, lambda: b.emit(assign(result, copied(flat))))
        return ast.Name(result, LOAD)


def _was_asked(node: ast.expr) -> bool:
    """Whether it may give an object that it has asked for its truth. Only some Pythons then ask again."""
    if type(node) is ast.IfExp:
        return _was_asked(node.body) or _was_asked(node.orelse)
    return type(node) is ast.BoolOp and (
        _was_asked(node.values[-1])
        or any(
            type(each) not in (ast.UnaryOp, ast.Compare, ast.BoolOp) or _was_asked(each)
            for each in node.values[:-1]
        )
    )


def _is_spread(node: ast.Call) -> bool:
    return ast.Starred in map(type, node.args) or any(each.arg is None for each in node.keywords)
