"""A function compiled into steps, each of which runs from one pause to the next."""

import ast
import inspect
from collections.abc import Callable
from types import CellType, CodeType, FunctionType
from typing import Any

from rollbook.core.cache import Cache
from rollbook.core.errors import Place
from rollbook.core.values import Token
from rollbook.exact.compiling import toolkit
from rollbook.exact.compiling.counters import (
    BASE,
    SUM,
    built_up,
    count_beside,
    harmless_additions,
    statements_in,
)
from rollbook.exact.compiling.cuts import UNKNOWN, Assumption, Cuts
from rollbook.exact.compiling.expressions import negated
from rollbook.exact.compiling.finding import adopt, codes_in, source_of
from rollbook.exact.compiling.generators import taking
from rollbook.exact.compiling.liveness import Liveness
from rollbook.exact.compiling.pauses import Pause
from rollbook.exact.compiling.preparing import prepared
from rollbook.exact.compiling.readings import CALLERS
from rollbook.exact.compiling.replacing import with_new_lists
from rollbook.exact.compiling.resuming import ARGUMENTS, CELLS, OUTER, PLACE, Steps, unpacked
from rollbook.exact.compiling.scope import Scope, called, mentions, parameter_names
from rollbook.exact.compiling.statements import Statements
from rollbook.exact.compiling.syntax import (
    MARK,
    Definition,
    bare,
    built,
    define,
    name,
    ours,
    parameters,
    row,
    within,
)

Run = Callable[[int, Any, Any, BaseException | None, Any], tuple[Any, ...]]
"""From a site's number, its variables, an answer or an error, and a way to tidy lists.

It gives what the next `Site` describes or, at the end, `(None, outer, result)`. Site 0 is the start.
"""


class Machine(Token):
    run: Run

    def __init__(self, function: FunctionType, tree: ast.FunctionDef, counting: bool) -> None:
        code, self.home = function.__code__, function.__globals__
        self.is_generator = bool(code.co_flags & inspect.CO_GENERATOR)
        self.assumed: list[Assumption] = []

        def cut(tree: ast.FunctionDef) -> Cuts:
            return Cuts(Scope(tree, code.co_freevars, source_of(function).shared), self.home, self.assumed)

        cuts = cut(tree)
        cuts = cut(tree) if _drop_names(cuts) else cuts
        if rewritten := with_new_lists(tree, cuts, cut):
            cuts = cut(tree := rewritten)
        scope, flattener = cuts.scope, Statements(cuts, counting)
        plans = flattener.plans
        plans |= {
            each: plan for each in sorted(scope.locals) if (plan := flattener.readings.of_variable(each))
        }
        _stand_in(cuts)
        body = flattener.block(tree.body)

        bindings = [each for each in mentions(body) if each.binds]
        whole, texts = (built_up(body, bindings, {*scope.given, *scope.cells}, kind) for kind in (int, str))
        if counting and whole and not self.is_generator:
            count_beside(body, whole, body)
        liveness = Liveness(harmless_additions(body, whole, texts, cuts))
        body.append(ast.Return(None))
        unset = liveness.before(body).difference(scope.given)
        own = (scope.locals | {BASE, SUM} | {each.name for each in bindings}) - scope.cells
        deleted = {
            e.name
            for e in bindings
            if isinstance(e.node, ast.ExceptHandler) or type(getattr(e.node, "ctx", 0)) is ast.Del
        }
        statements = list(statements_in(body))
        all_plans = [
            *plans.values(),
            *(each.plan for each in statements if type(each) is Pause and each.plan),
        ]
        self.is_read = CALLERS in [each.name for plan in all_plans for each in mentions(plan.readings)]
        self._copied = [at for at, each in enumerate(code.co_freevars) if each not in scope.cells]
        hidden = [*[CALLERS] * self.is_read, *[CELLS] * bool(scope.cells), OUTER]

        module = self.home.get("__name__", "")
        steps = Steps(
            own,
            {*unset, *deleted},
            hidden,
            plans,
            liveness,
            cuts,
            lambda n: Place(code.co_filename, module, n),
        )
        given = parameter_names(tree.args)
        start = unpacked([*given, *(code.co_freevars[at] for at in self._copied), *hidden])
        run: list[ast.stmt] = [
            ast.If(negated(name(PLACE)), [start], []),
            *steps.block(body),
        ]
        run[:0] = [ast.Nonlocal(sorted(scope.cells))] if scope.cells else []
        functions = [
            define(code.co_name, parameters(ARGUMENTS), run),
            define(f"{MARK}bind", bare(tree.args), [ast.Return(row(map(name, given)))]),
            *(definition for _, definition in steps.readers.values()),
        ]
        constants = {
            MARK: toolkit,
            **flattener.constants,
            **{k: reader for k, (reader, _) in steps.readers.items()},
        }
        constants |= {f"{MARK}site{site.number}": site for site in steps.sites}
        self._code, self._bind, *readers = built(functions, code, scope.cells, constants)
        for (reader, _), made in zip(steps.readers.values(), readers, strict=True):
            reader.function = FunctionType(made, self.home)
        for site in steps.sites:
            site.machine = self
        if codes := list(codes_in(self._code))[1:]:
            inner = [each for statement in body for each in within(statement) if isinstance(each, Definition)]
            adopt(codes, inner, frozenset(scope.cells))
        self._has_cells = bool(scope.cells)
        self.run = self._run_with_cells if scope.cells else FunctionType(self._code, self.home)
        if self.is_generator:
            self.run = taking(self.run)

    def _run_with_cells(self, place: int, values: Any, *rest: Any) -> tuple[Any, ...]:
        return FunctionType(self._code, self.home, closure=values[-2])(place, values, *rest)  # type: ignore[no-any-return]

    def start(self, function: FunctionType, args: Any, kwargs: Any, reading: Any, outer: Any) -> list[Any]:
        """The variables at site 0."""
        bind = FunctionType(self._bind, self.home, None, function.__defaults__)
        bind.__kwdefaults__, bind.__qualname__ = function.__kwdefaults__, function.__qualname__
        closure = function.__closure__ or ()
        values = [*bind(*args, **kwargs), *[closure[at].cell_contents for at in self._copied]]
        if self.is_read:
            values.append(reading)
        if self._has_cells:
            shared = dict(zip(function.__code__.co_freevars, closure, strict=True))
            values.append(
                tuple([shared[each] if each in shared else CellType() for each in self._code.co_freevars])
            )
        return [*values, outer]

    def is_current(self, function: FunctionType) -> bool:
        return self.home is function.__globals__ and all(h.get(k, UNKNOWN) is v for h, k, v in self.assumed)


def _drop_names(cuts: Cuts) -> bool:
    """What a roll is called has no effect on the odds, so what only that reads need not be kept."""
    named = [
        (node, keyword)
        for node in cuts.scope.nodes
        if type(node) is ast.Call and called(node) in ("draw", "roll", "shuffle")
        for keyword in node.keywords
        if keyword.arg == "name"
        and cuts.is_wording(keyword.value)
        and cuts.is_dealer(getattr(node.func, "value", None))
    ]
    for node, keyword in named:
        node.keywords.remove(keyword)
    return bool(named)


def _stand_in(cuts: Cuts) -> None:
    for node in cuts.scope.nodes:
        if type(node) is ast.Call and cuts.standard(node) in ("count", "cycle") and cuts.scope.is_own(node):
            node.func = ours(cuts.standard(node))


_MACHINES: Cache[tuple[Machine | None, CodeType]] = Cache(2_000)


def machine_of(function: FunctionType, counting: bool, gives_self: bool = False) -> Machine | None:
    """None where there is no source, or it cannot be compiled. `gives_self` is for an `__init__`."""
    key = id(function.__code__), counting, gives_self
    known = _MACHINES.get(key)
    if not known or (known[0] and not known[0].is_current(function)):
        node = source_of(function).node
        tree = prepared(node, function.__code__.co_qualname, gives_self) if node else None
        machine = Machine(function, tree, counting) if tree else None
        known = _MACHINES.keep(key, (machine, function.__code__), 1)
    return known[0]
