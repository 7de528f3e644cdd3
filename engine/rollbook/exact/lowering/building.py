"""The form as it is being written, and what is certain about the function's variables."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from rollbook.exact.lowering import hints
from rollbook.exact.lowering.form import Block, Branch, Call, Form, Jump, Loop, Names
from rollbook.exact.lowering.names import mentions, parameter_names
from rollbook.exact.lowering.runtime import Guarded
from rollbook.exact.lowering.syntax import (
    COMPREHENSIONS,
    DEFINITIONS,
    SCOPES,
    assign,
    children,
    name,
    ours,
    walk,
)
from rollbook.exact.signals import Shortcut

_LEAVES = DEFINITIONS | {ast.Name, ast.Constant}


class Context(NamedTuple):
    """All that lowering depends on, besides the text.

    `builtins` are the names in it that mean Python's own functions: no global hides them. `without` are the
    shortcuts that have failed here, each with its variable. Where play has an aim, `chooses` is set.
    """

    home: dict[str, Any]
    code: Any
    builtins: Names
    without: frozenset[tuple[str, str]]
    chooses: bool

    def allows(self, shortcut: str, variable: str = "") -> bool:
        return self.without.isdisjoint([(shortcut, ""), (shortcut, variable)])

    def guard(self, form: Form, test: str, value: ast.expr, shortcut: str, variable: str = "") -> ast.expr:
        """The value, once a test of `runtime` has passed it. If not, the work starts again without that."""
        guarded = form.constant(Guarded(Shortcut(shortcut, self.code, variable)))
        return ast.Call(ours(test), [value, guarded], [])


def pythons(function: str) -> ast.expr:
    return ast.Attribute(ours("builtins"), function, ast.Load())


class Builder:
    def __init__(self, tree: ast.FunctionDef, context: Context, shared: Names) -> None:
        self.context = context
        self.block = Block(tree)
        self.source: ast.AST = tree
        given = [*parameter_names(tree.args), *context.code.co_freevars]
        used = mentions(tree.body)
        self.form = Form(self.block, given, {*given, *[each.name for each in used if each.binds]}, {})
        self.read = {*shared, *[each.name for each in used if each.reads]}
        self._nodes = nodes = walk(ast.Module(tree.body, []))
        self._bound = self.form.variables | {
            getattr(each, "arg", None) or getattr(each, "id", "")
            for each in nodes
            if type(each) is ast.arg or (type(each) is ast.Name and type(each.ctx) is ast.Store)
        }
        self._shifting = {*shared, *[each.name for each in used if each.binds and each.inside]}
        self._shifting.update([each.target.id for each in nodes if type(each) is ast.NamedExpr])
        self._suspending: dict[ast.AST, bool] = {}
        safe = {target for each in nodes if (target := self._keeps_a_list(each))}
        bindings = [each for each in used if each.binds]
        others = {each.name for each in bindings if each.node not in safe}
        self.lists = {each.name for each in bindings} - others - self._shifting - {*given}

    def _keeps_a_list(self, node: Any) -> ast.AST | None:
        """The target, if this statement leaves it a new list, or the same one."""
        if type(node) is ast.AugAssign:
            return node.target if type(node.op) is ast.Add and type(node.value) is ast.List else None
        if type(node) is ast.Assign and len(node.targets) == 1:
            is_new = type(node.value) in (ast.List, ast.ListComp) or self.builtin(node.value) in (
                "list",
                "sorted",
            )
            return node.targets[0] if is_new else None
        return None

    def builtin(self, node: Any) -> str:
        """The function of Python's own that a call is certain to call."""
        function = getattr(node.func, "id", "") if type(node) is ast.Call else ""
        return function if function in self.context.builtins and function not in self._bound else ""

    def verdict(self, node: ast.Call) -> bool | None:
        subject = getattr(node.func, "value", None)
        if type(subject) is ast.Constant or getattr(subject, "id", "") in self.lists:
            return False
        return hints.verdict(node, self.context.home, self._bound)

    def suspends(self, node: Any) -> bool:
        """Whether an expression must be taken apart: it may suspend, or it has a `:=`."""
        if (found := self._suspending.get(node)) is None:
            kind = type(node)
            found = self._suspending[node] = kind not in _LEAVES and (
                kind is ast.NamedExpr
                or (kind is ast.Call and self.verdict(node) is not False)
                or any(map(self.suspends, children(node)))
            )
        return found

    def is_steady(self, node: ast.AST) -> bool:
        """Whether this gives the same if it is worked out later in its statement."""
        if type(node) is ast.Name:
            is_known = node.id in self.form.variables or node.id in self.context.home
            return (is_known or node.id in self.context.builtins) and node.id not in self._shifting
        return type(node) is ast.Constant

    def is_hidden(self, variable: str) -> bool:
        """Whether no inner function can see it. What a generator loops over is only handed to it."""
        inner = (each for each in self._nodes if type(each) in SCOPES - COMPREHENSIONS | {ast.GeneratorExp})
        return variable not in {each.name for each in mentions(inner) if each.inside}

    def emit(self, statement: ast.stmt) -> None:
        is_placed = hasattr(statement, "lineno")
        self.block.body.append(statement if is_placed else ast.copy_location(statement, self.source))

    def held(self, value: ast.expr) -> ast.Name:
        """A variable of our own, with this value."""
        self.emit(assign(variable := self.form.fresh(), value))
        return name(variable)

    def new(self) -> Block:
        return Block(self.source, self.block.handler, self.block.loops)

    def jump(self, to: Block) -> None:
        """Nothing can reach what is written next."""
        self.block.end, self.block = Jump(to), self.new()

    def go_on(self, to: Block) -> None:
        self.block.end, self.block = Jump(to), to

    def unless(self, test: ast.expr, to: Block) -> None:
        self.block.end, self.block = Branch(test, after := self.new(), to), after

    def either(self, test: ast.expr, then: Callable[[], object], otherwise: Callable[[], object]) -> None:
        other, after = self.new(), self.new()
        self.unless(test, other)
        then()
        self.block.end, self.block = Jump(after), other
        otherwise()
        self.go_on(after)

    def suspend(self, target: str, parts: list[ast.expr], keywords: tuple[str, ...] = ()) -> None:
        self.block.source = self.source
        self.block.end, self.block = Call(target, parts, after := self.new(), keywords), after

    @contextmanager
    def looping(self) -> Iterator[Loop]:
        """What is written within goes round for ever."""
        loop = Loop(head := self.new())
        head.loops += (loop,)
        self.go_on(head)
        yield loop
        self.jump(head)
