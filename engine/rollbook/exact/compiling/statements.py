"""A function's body with each cut as a `Pause`, inside nothing but `if`, `while` and the body of a `try`.

Whatever is not taken apart here is left as it is, and is answered by replay.
"""

import ast
from functools import cached_property
from typing import Any

from rollbook.exact.compiling.pauses import Pause
from rollbook.exact.compiling.scope import Mention, called
from rollbook.exact.compiling.syntax import LOAD, STORE, assign, blocks_in, call, changed, name, ours, within
from rollbook.exact.compiling.unchanging import constants_in
from rollbook.exact.compiling.unrolling import Loops

Block = list[ast.stmt]


class Statements(Loops):
    _trying = 0

    @cached_property
    def _constants(self) -> set[ast.AST | None]:
        return constants_in(self.cuts)

    def block(self, statements: Block) -> Block:
        flat: Block = []
        with self.into(flat):
            self._all(statements)
        return flat

    def _all(self, statements: Block) -> None:
        for each in statements:
            outer, self._at = self._at, each
            if self._throws_to_keep(each):  # That is slow, so equal states are merged first.
                self.pause([ours("tuple")])
            if not self.cuts.is_note(each):
                self._statement(each)
            self._at = outer

    def _throws_to_keep(self, node: ast.stmt) -> bool:
        parts = within(node) if isinstance(node, ast.Assign | ast.Return) and self._is_lowered(node) else []
        chained = {call for part in parts for call in self.cuts.chain(part)}
        return any(
            called(p) == "roll" and p not in chained and self.cuts.is_dice(p.func.value)
            for p in parts
            if type(p) is ast.Call and type(p.func) is ast.Attribute
        )

    def _is_lowered(self, node: ast.AST) -> bool:
        """Whether it is in a loop that rolls dice, and in no other."""
        loops = self.cuts.scope.loops_around(node)
        return bool(loops) and all(map(self.cuts.has_cut, loops))

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.If(test, body, orelse):
                self.emit(
                    changed(node, test=self.value(test), body=self.block(body), orelse=self._or_none(orelse))
                )
            case ast.Assign(_, value) if value in self._constants and not self.cuts.has_cut(value):
                self.emit(changed(node, value=call(ours("constant"), value)))
            case ast.For() | ast.While() if not self.cuts.has_cut(node):
                self.emit(changed(node, body=self.block(node.body)))
            case _ if not self.cuts.has_cut(node):
                self.emit(node)
            case ast.Expr(value):
                self.emit(changed(node, value=self.value(value)))
            case ast.Return(ast.IfExp(test, then, otherwise)):
                ways = ([changed(node, value=each)] for each in (then, otherwise))
                self._statement(self._here(ast.If(test, *ways)))  # type: ignore[arg-type]
            case ast.Return(value):
                self._return(node, self.value(value))
            case ast.Assign(targets, value):
                self._assign(node, targets, self.value(value))
            case ast.AugAssign():
                self._add(node)
            case ast.Raise(error, cause):
                self.emit(ast.Raise(*self.values([error, cause])))
            case ast.While(test, body, orelse):
                with self.repeated(lambda: self.value(test)) as finished:
                    self._all(body)
                self._when(name(finished), orelse)
            case ast.For(target, source, body, orelse):
                uses = self.cuts.scope.uses[target.id] if type(target) is ast.Name else None
                with self.each(target, source, not uses or any(map(self._is_read, uses))) as finished:
                    self._all(body)
                self._when(name(finished), orelse)
            case ast.Try():
                self._try(node)
            case ast.Match(subject, cases):
                which = self.fresh(ast.Constant(-1))
                marked = [changed(c, body=[assign(which, ast.Constant(n))]) for n, c in enumerate(cases)]
                self.emit(changed(node, subject=self.value(subject), cases=marked))
                self._dispatch(which, [case.body for case in cases])
            case _:
                self.emit(node)

    def _is_read(self, use: Mention) -> bool:
        """Not if it is in a note that will be left out."""
        around = self.cuts.scope.around(use.node)[:-1] if use.reads else []
        for at, each in enumerate(around):
            if self.cuts.is_note(each):
                return not all(
                    type(o) is ast.If
                    or (getattr(o, "orelse", None) == [] and type(o) in (ast.For, ast.While))
                    for o in around[at + 1 :]
                )
        return use.reads

    def _or_none(self, statements: Block) -> Block:
        return self.block(statements) if statements else []

    def _when(self, test: ast.expr, statements: Block) -> None:
        if statements:
            self.emit(ast.If(test, self.block(statements), []))

    def _dispatch(self, which: str, bodies: list[Block]) -> None:
        for number, body in enumerate(bodies):
            self._when(ast.Compare(name(which), [ast.Eq()], [ast.Constant(number)]), body)

    def _return(self, node: ast.Return, value: ast.expr) -> None:
        last = self._statements[-1] if self._statements else None
        for pause in [last, *getattr(last, "body", [])[-1:]]:
            if type(pause) is Pause and type(value) is ast.Name and pause.target.id == value.id:
                pause.is_tail = not self._trying and type(node.value) is ast.Call
        self.emit(changed(node, value=value))

    def _assign(self, node: ast.Assign, targets: list[ast.expr], value: ast.expr) -> None:
        if not any(
            self.cuts.has_cut(each) and isinstance(each, ast.Subscript | ast.Attribute) for each in targets
        ):
            self.emit(changed(node, value=value))
            return
        value = self.kept(value)
        for target in targets:
            self.emit(
                assign(target if isinstance(target, ast.Tuple | ast.List) else self.value(target), value)
            )

    def _add(self, node: ast.AugAssign) -> None:
        target: Any = self.value(node.target)
        is_plain = type(target) is ast.Name and target.id not in self._changing
        if is_plain or not self.cuts.has_cut(node.value):
            self.emit(changed(node, target=target, value=self.value(node.value)))
            return
        parts = {
            field: self.kept(getattr(target, field)) for field in ("value", "slice") if hasattr(target, field)
        }
        old = self.fresh(changed(target, ctx=LOAD, **parts))
        self.emit(changed(node, target=ast.Name(old, STORE), value=self.value(node.value)))
        self.emit(assign(changed(target, **parts), name(old)))

    def _try(self, node: ast.Try) -> None:
        """Handlers are moved out, to where a pause can come back to them."""
        self._trying += 1
        if node.finalbody:
            inner = [changed(node, finalbody=[])] if node.handlers else node.body
            self.emit(changed(node, body=self.block(inner), handlers=[], orelse=[]))  # type: ignore[arg-type]
        else:
            which, error = self.fresh(ast.Constant(len(node.handlers))), self.fresh(ast.Constant(None))
            caught, handlers, bodies = self.fresh(), [], []
            for number, each in enumerate(node.handlers):
                noting: Block = [assign(which, ast.Constant(number)), assign(error, name(caught))]
                handlers.append(changed(each, name=caught, body=noting))
                _raise_again(each.body, error)
                naming = [ast.copy_location(assign(each.name, name(error)), each)] if each.name else []
                bodies.append([*naming, *each.body])
            self.emit(changed(node, body=self.block(node.body), handlers=handlers, orelse=[]))
            self._dispatch(which, [*bodies, node.orelse])
        self._trying -= 1


def _raise_again(statements: Block, error: str) -> None:
    """Say which error each bare `raise` means."""
    for each in statements:
        if type(each) is ast.Raise and not each.exc:
            each.exc = name(error)
        own = [handler.body for handler in getattr(each, "handlers", ())]
        for block in blocks_in(each):
            if not any(block is body for body in own):
                _raise_again(block, error)
