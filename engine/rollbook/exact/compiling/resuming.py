"""A body with pauses, as one Python function that runs from any pause to the next.

It keeps the body's shape. `PLACE` is the pause to go on from: until that is reached, each statement is passed
over and each test leads towards it. So `break`, `continue` and `except` mean what they always did.
"""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rollbook.core.errors import Place
from rollbook.exact.compiling.cuts import Cuts
from rollbook.exact.compiling.digests import digest_of
from rollbook.exact.compiling.expressions import negated
from rollbook.exact.compiling.liveness import Liveness
from rollbook.exact.compiling.matching import is_added_to
from rollbook.exact.compiling.pauses import Pause, Site
from rollbook.exact.compiling.plans import Plan
from rollbook.exact.compiling.readings import CALLERS, ITEMS
from rollbook.exact.compiling.scope import called, mentions
from rollbook.exact.compiling.syntax import (
    MARK,
    STORE,
    Definition,
    assign,
    call,
    changed,
    copied,
    define,
    name,
    ours,
    parameters,
    row,
)
from rollbook.exact.compiling.toolkit import Reader

Block = list[ast.stmt]
ARGUMENTS = PLACE, VALUES, ANSWER, ERROR, TIDY = [
    MARK + n for n in ("place", "values", "answer", "error", "tidy")
]
CELLS, OUTER = f"{MARK}cells", f"{MARK}outer"
"""The variables that closures share, and the objects that the caller will go on with."""

_NONE, _ZERO = ast.Constant(None), ast.Constant(0)


def unpacked(variables: Sequence[str]) -> ast.stmt:
    return assign(ast.Tuple([ast.Name(each, STORE) for each in variables], STORE), name(VALUES))


def _up_to(number: int) -> ast.expr:
    return ast.Compare(name(PLACE), [ast.LtE()], [ast.Constant(number)])


class Steps:
    """`own` are the variables, of which `unsure` may have no value. `hidden` are in every state."""

    def __init__(
        self,
        own: set[str],
        unsure: set[str],
        hidden: list[str],
        plans: dict[str, Plan],
        liveness: Liveness,
        cuts: Cuts,
        place: Callable[[int], Place],
    ) -> None:
        self.sites: list[Site] = []
        self.readers: dict[str, tuple[Reader, ast.FunctionDef]] = {}
        self._own, self._unsure, self._hidden = own, unsure, hidden
        self._plans, self._liveness, self._place = plans, liveness, place
        self._cuts = cuts
        self._names: dict[int, str] = {}

    def block(self, statements: Block) -> Block:
        done: list[tuple[ast.stmt, int]] = []
        for at, each in enumerate(statements):
            before = len(self.sites)
            made = self._pause(each, statements[at + 1 :]) if type(each) is Pause else self._statement(each)
            made = ast.copy_location(made, each) if hasattr(each, "lineno") else made
            done.append((made, len(self.sites) * (len(self.sites) > before)))
        block: Block = []
        passed: ast.If | None = None
        for index, (made, last) in enumerate(done):
            if not any(later for _, later in done[index + 1 :]):
                block.append(made)
            elif last:
                block.append(ast.If(_up_to(last), [made], []))
                passed = None
            elif passed:
                passed.body.append(made)
            else:
                block.append(passed := ast.If(negated(name(PLACE)), [made], []))
        return block

    def _statement(self, node: Any) -> Any:
        if type(node) is ast.Return:
            return ast.Return(row([_NONE, name(OUTER), node.value or _NONE]))
        if node in self._liveness.idle or type(node) is ast.Nonlocal:
            return ast.Pass()
        if isinstance(node, Definition) or not hasattr(
            node, "body" if type(node) is not ast.Match else "cases"
        ):
            return node
        before = len(self.sites)
        made = changed(node, body=self.block(node.body)) if hasattr(node, "body") else changed(node)
        middle = len(self.sites)
        for field in ("orelse", "finalbody"):
            if hasattr(node, field):
                setattr(made, field, self.block(getattr(node, field)))
        for field in ("handlers", "cases"):
            if hasattr(node, field):
                setattr(
                    made, field, [changed(each, body=self.block(each.body)) for each in getattr(node, field)]
                )
        if len(self.sites) > before and type(node) is ast.If:
            towards = _up_to(middle) if before < middle < len(self.sites) else ast.Constant(middle > before)
            made.test = ast.IfExp(name(PLACE), towards, node.test)
        if len(self.sites) > before and getattr(node, "finalbody", None):  # A pause is no end of the body.
            made.finalbody = [ast.If(negated(name(PLACE)), made.finalbody, [])]
        return made

    def _pause(self, pause: Pause, rest: Block) -> ast.stmt:
        counter = [pause.tick.id] if pause.tick else []
        live = sorted((pause.live & self._own).difference(counter))
        unsure = [each for each in live if each in self._unsure]
        known = {*live, *self._hidden}.difference(unsure)
        number = len(self.sites) + 1
        digest = partial(
            digest_of, pause, rest, [*live, *self._hidden], self._own, self._liveness, self._cuts
        )
        self.sites.append(Site(number, pause, [*live, *self._hidden], self._place(pause.lineno), digest))

        resume: Block = [assign(PLACE, _ZERO), unpacked([*live, *self._hidden])]
        resume += [assign(each, _ZERO) for each in counter]
        for each in unsure:
            is_unbound = ast.Compare(name(each), [ast.Is()], [ours("UNBOUND")])
            resume.append(ast.If(is_unbound, [ast.Delete([ast.Name(each, ast.Del())])], []))
        resume.append(
            ast.If(ast.Compare(name(ERROR), [ast.IsNot()], [_NONE]), [ast.Raise(name(ERROR), None)], [])
        )
        resume.append(assign(pause.target, name(ANSWER)))

        stop: Block = []
        for each in live:
            if each in known and (reading := self._reading(self._plans.get(each), known)):
                stop.append(assign(each, call(name(TIDY), reading, name(each))))
        stop.append(
            assign(
                ANSWER, row([ast.Constant(f"{MARK}site{number}"), self._passed(pause, known), *pause.call])
            )
        )
        for each in unsure:
            missing = ast.ExceptHandler(ours("NameError"), None, [assign(each, ours("UNBOUND"))])
            stop.append(ast.Try([ast.Expr(name(each))], [missing], [], []))
        variables = row(map(name, [*live, *self._hidden, *counter]))
        stop += [assign(PLACE, ast.Constant(-1)), ast.Return(ast.BinOp(name(ANSWER), ast.Add(), variables))]
        return ast.If(name(PLACE), resume, stop)

    def _passed(self, pause: Pause, known: set[str]) -> ast.expr:
        """How the call's result will be read, for a callee that makes a list."""
        readings = pause.plan.readings if pause.plan else []
        if all(called(each) == "bool" for each in readings):
            return _NONE
        is_returned = {ast.dump(each) for each in readings} == {ast.dump(call(name(CALLERS), name(ITEMS)))}
        if is_returned and not any(map(is_added_to, readings)):
            return name(CALLERS)
        return self._reading(pause.plan, known) or _NONE

    def _reading(self, plan: Plan | None, known: set[str]) -> ast.expr | None:
        if not plan:
            return None
        needs = sorted({each.name for each in mentions(plan.readings)} & {*self._own, CALLERS})
        if not known.issuperset(needs):
            return None
        key = self._names.setdefault(id(plan), f"{MARK}reader{len(self._names)}")
        if key not in self.readers:
            body: Block = [ast.Return(row(copied(plan.readings)))]
            reader = Reader(plan, CALLERS in needs and needs.index(CALLERS) + 1)
            self.readers[key] = reader, define(key, parameters([ITEMS, *needs]), body)
        return call(ast.Attribute(ast.Constant(key), "given", ast.Load()), *map(name, needs))
