"""Lowering a function's statements to blocks."""

import ast
from typing import Any, NamedTuple

from rollbook.exact.lowering.building import Builder, Context
from rollbook.exact.lowering.expressions import Expressions
from rollbook.exact.lowering.form import (
    RAISED,
    Block,
    Form,
    Names,
    Return,
    Unlowerable,
    reached,
    uses,
    written_in,
)
from rollbook.exact.lowering.loops import outlasts
from rollbook.exact.lowering.names import mentions
from rollbook.exact.lowering.syntax import (
    DEFINITIONS,
    LOAD,
    STORE,
    asked_once,
    assign,
    changed,
    equals,
    name,
    parents,
    within,
)

_JUMPS = (ast.Break, ast.Continue, ast.Return)


class _Ways(NamedTuple):
    """Where `break` and `continue` go."""

    out: Block
    round: Block


def lowered(tree: ast.FunctionDef, context: Context, shared: Names) -> Form:
    """`shared` are the variables from outside that may be given a new value while it runs."""
    builder = Builder(tree, context, shared)
    _Statements(builder, tree).all(tree.body)
    form = builder.form
    form.cells = shared | _changing_under_closures(builder)
    form.lists = frozenset(builder.lists - form.cells)
    return form


def _changing_under_closures(builder: Builder) -> Names:
    """Any other variable keeps its value once an inner function has seen it, so each can have a copy."""
    found: set[str] = set()
    for block in builder.form.blocks():
        for at, node in enumerate(code := block.code()):
            if not (inner := [each for each in mentions([node]) if each.inside]):
                continue
            user = parents(node)
            seen = [each for each in inner if any(outlasts(builder, scope, user) for scope in each.inside)]
            later = written_in(reached(block.onward(), Block.onward)) if seen else set()
            later.update(*[uses(each).writes for each in code[at:]], [getattr(block.end, "target", "")])
            found.update([each.name for each in seen if each.name in later or each.binds])
    return frozenset(found & builder.form.variables)


class _Statements:
    def __init__(self, builder: Builder, tree: ast.FunctionDef) -> None:
        self._b = builder
        self._tree = tree
        self._expressions = Expressions(builder)
        self._value = self._expressions.value
        self._ways: list[_Ways] = []
        self._handled: list[ast.expr] = []

    def all(self, statements: list[ast.stmt]) -> None:
        for each in statements:
            outer, self._b.source = self._b.source, each
            self._statement(each)
            self._b.source = outer

    def _statement(self, node: ast.stmt) -> None:
        b = self._b
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass() | ast.Nonlocal() | ast.AnnAssign(ast.Name(), _, None):
                pass
            case ast.Expr(value):
                left = self._value(value)
                if left is value or type(left) is not ast.Name:
                    b.emit(changed(node, value=left))
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign([target], value)
            case ast.Assign(targets, value):
                self._assign(targets, value)
            case ast.AugAssign():
                self._update(node)
            case ast.Return(ast.IfExp(test, then, otherwise)):
                self._statement(ast.If(test, [changed(node, value=then)], [changed(node, value=otherwise)]))
            case ast.Return(value):
                left = self._value(value) or ast.Constant(None)
                b.block.source = node
                b.block.end, b.block = Return(left), b.new()
            case ast.Raise(error, cause):
                error, cause = self._expressions.values([error or next(reversed(self._handled), None), cause])
                b.emit(changed(node, exc=error, cause=cause))
                b.block = b.new()
            case ast.Break():
                b.jump(self._ways[-1].out)
            case ast.Continue():
                b.jump(self._ways[-1].round)
            case ast.If(test, body, orelse):
                b.either(self._value(asked_once(test)), lambda: self.all(body), lambda: self.all(orelse))
            case ast.While() | ast.For():
                self._loop(node)
            case ast.Try(finalbody=[]):
                self._try(node)
            case ast.Match(subject, cases):
                subject, which = b.held(self._value(subject)), b.held(ast.Constant(-1)).id
                marked = [changed(c, body=[assign(which, ast.Constant(n))]) for n, c in enumerate(cases)]
                b.emit(changed(node, subject=subject, cases=marked))
                for number, case in enumerate(cases):
                    b.either(equals(which, number), lambda: self.all(case.body), lambda: None)  # noqa: B023
            case _:
                inside = within(node) if type(node) not in DEFINITIONS else []
                if any(isinstance(n, _JUMPS) or (self._handled and type(n) is ast.Raise) for n in inside):
                    raise Unlowerable
                b.emit(node)

    def _assign(self, targets: list[ast.expr], value: ast.expr) -> None:
        b, variable = self._b, getattr(targets[0], "id", "")
        if type(value) is ast.ListComp and len(targets) == 1 and variable in b.lists and b.suspends(value):
            # The list is built in its own variable, if nothing could see it there before it is finished.
            is_read = variable in [each.name for each in mentions([value])]
            is_unseen = not is_read and not b.block.handler and b.is_hidden(variable)
            if is_unseen and self._expressions.loops.gathered(value, variable):
                return
        value = self._value(value)
        if not any(b.suspends(each) and isinstance(each, ast.Subscript | ast.Attribute) for each in targets):
            b.emit(ast.Assign(targets, value))
            return
        value = self._expressions.kept(value)
        for target in targets:
            b.emit(assign(target if isinstance(target, ast.Tuple | ast.List) else self._value(target), value))

    def _update(self, node: ast.AugAssign) -> None:
        b, target = self._b, self._value(node.target)
        if b.is_steady(target) or not b.suspends(node.value):
            b.emit(changed(node, target=target, value=self._value(node.value)))
            return
        fields = [field for field in ("value", "slice") if hasattr(target, field)]
        parts = {field: self._expressions.kept(getattr(target, field)) for field in fields}
        old = b.held(changed(target, ctx=LOAD, **parts))
        b.emit(changed(node, target=ast.Name(old.id, STORE), value=self._value(node.value)))
        b.emit(assign(changed(target, **parts), old))

    def _loop(self, node: Any) -> None:
        b = self._b
        finished, after = b.new(), b.new()
        is_for = type(node) is ast.For
        with (
            self._expressions.loops.each(node.target, node.iter, finished) if is_for else b.looping() as loop
        ):
            if not is_for and not (type(node.test) is ast.Constant and node.test.value):
                b.unless(self._value(asked_once(node.test)), finished)
            self._ways.append(_Ways(after, loop.head))
            self.all(node.body)
            self._ways.pop()
        b.block = finished
        self.all(node.orelse)
        b.go_on(after)

    def _try(self, node: ast.Try) -> None:
        """Python itself still matches the exception, but only to say which handler's blocks come next."""
        b = self._b
        handler, otherwise, after, body = b.new(), b.new(), b.new(), b.new()
        body.handler = handler
        b.go_on(body)
        self.all(node.body)
        b.go_on(otherwise)
        self.all(node.orelse)
        b.jump(after)
        b.block = handler
        error, which = b.held(name(RAISED)), b.held(ast.Constant(0)).id
        marks = [
            changed(h, name=None, body=[assign(which, ast.Constant(n))]) for n, h in enumerate(node.handlers)
        ]
        b.emit(ast.Try([ast.Raise(error, None)], marks, [], []))
        self._handled.append(error)
        for number, each in enumerate(node.handlers):
            b.unless(equals(which, number), other := b.new())
            if each.name:
                self._check_own(each.name)
                b.emit(assign(each.name, error))
            self.all(each.body)
            b.jump(after)
            b.block = other
        self._handled.pop()
        b.block = after

    def _check_own(self, variable: str) -> None:
        """Python deletes a handler's variable as it ends. That cannot matter if only handlers name it."""
        handlers = [
            each for each in within(ast.Module(self._tree.body, [])) if getattr(each, "name", 0) == variable
        ]
        inside = {each.node for each in mentions(handlers) if not each.inside}
        if any(each.name == variable and each.node not in inside for each in mentions(self._tree.body)):
            raise Unlowerable
