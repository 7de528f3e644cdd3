"""The sums and comparisons through which a step reads its answer, and reads nothing else of it.

After `hp -= dice.roll(1, 8).total()`, only the difference matters, and after `if face >= dc`, only whether
it holds. Answers and states that agree on all such things lead to the same place, so one is run for all.
They are worked out early, which is safe: with whole numbers, none can fail or change anything.
"""

import ast
import builtins
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from rollbook.exact.compiling.cuts import Cuts
from rollbook.exact.compiling.liveness import Liveness
from rollbook.exact.compiling.pauses import Digest, Pause
from rollbook.exact.compiling.scope import mentions
from rollbook.exact.compiling.syntax import (
    MARK,
    SCOPES,
    STORE,
    children,
    copied,
    name,
    parameters,
    row,
    walk,
)

_EACH, _ANSWERS = f"{MARK}each", f"{MARK}answers"
_LONGEST = 200
"""Nodes in a part. Each line such as `x = x + x // 2` would double it."""
_SIGNS = frozenset([ast.Add, ast.Sub, ast.Mult, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE])


def digest_of(
    pause: Pause,
    rest: Sequence[ast.stmt],
    variables: list[str],
    own: set[str],
    liveness: Liveness,
    cuts: Cuts,
) -> Digest | None:
    """`rest` follows the pause in its block. None if the answer itself is needed."""
    reader = _Reader(pause.target.id, own.intersection(variables), own, cuts)
    last: ast.stmt = pause
    for last in rest:
        reader.read(last, liveness)
        if reader.is_whole or type(last) is Pause or liveness.after[last].isdisjoint(reader.values):
            break
    reader.keep(liveness.after[last])
    if reader.is_whole:
        return None
    parts = list({ast.dump(each): each for each in reader.parts}.values())
    numbers = sorted({each.name for each in mentions(parts)} & set(variables))
    loop = ast.comprehension(ast.Name(_EACH, STORE), name(_ANSWERS), [], 0)
    function = ast.Lambda(
        parameters([_ANSWERS, *numbers]), ast.ListComp(parts[0] if len(parts) == 1 else row(parts), [loop])
    )
    code = compile(ast.fix_missing_locations(ast.Expression(function)), "<digest>", "eval")
    others = [at for at, each in enumerate(variables) if each in reader.used or each not in own]
    return Digest(eval(code, {}), list(map(variables.index, numbers)), others)


class _Reader:
    """`values` are the variables that depend on the answer. Those that are `used` are read as they are."""

    def __init__(self, answer: str, steady: set[str], own: set[str], cuts: Cuts) -> None:
        self._cuts = cuts
        self.values: dict[str, ast.expr] = {answer: name(_EACH)}
        self.parts: list[ast.expr] = []
        self.used: set[str] = set()
        self.is_whole = False
        self._steady = steady
        """The variables that are still as they were at the pause."""
        self._own = own

    def read(self, statement: ast.stmt, liveness: Liveness) -> None:
        exits = liveness.exits[statement]
        self.keep(exits.raised)
        if (assigned := _assigned(statement)) and assigned[0] in self._own and self._is_derived(assigned[1]):
            self.values[assigned[0]] = copied(assigned[1], self.values)
            self._steady.discard(assigned[0])
            return
        self.keep(bound := {each.name for each in mentions([statement]) if each.binds})
        self._steady -= bound
        self.values = {variable: value for variable, value in self.values.items() if variable not in bound}
        for node in self._others(statement):
            if type(node) is Pause:
                self.keep(node.live)
            elif type(node) is ast.Break or type(node) is ast.Continue:
                self.keep(exits.broken | exits.continued)
            elif type(node) is ast.Name or type(node) in SCOPES:
                self.keep({each.name for each in mentions([node])})

    def keep(self, variables: Collection[str]) -> None:
        self.used |= self._steady.intersection(variables)
        for variable, value in self.values.items():
            if variable in variables:
                self._add(value)

    def _add(self, part: ast.expr) -> None:
        self.is_whole |= type(part) is ast.Name
        self.parts.append(part)

    def _others(self, statement: ast.stmt) -> Iterator[ast.AST]:
        """Take the parts out of a statement, and give all that is left of it."""
        waiting: list[Any] = [statement]
        for node in waiting:
            if isinstance(node, ast.If | ast.IfExp) and getattr(node.test, "id", "") in self.values:
                self._add(ast.Compare(copied(node.test, self.values), [ast.NotEq()], [ast.Constant(0)]))
                waiting += children(node)[1:]
            elif isinstance(node, ast.BinOp | ast.Compare | ast.Call) and self._is_derived(node):
                self._add(copied(node, self.values))
            else:
                yield node
                waiting += () if type(node) in SCOPES else children(node)

    def _is_derived(self, node: ast.expr) -> bool:
        nodes = walk(node)
        functions = [each.func for each in nodes if type(each) is ast.Call]
        names = {each.id for each in nodes if type(each) is ast.Name and each not in functions}
        is_known = bool(names & self.values.keys()) and names - self._steady <= self.values.keys()
        return is_known and all(map(self._is_safe, nodes)) and len(walk(copied(node, self.values))) < _LONGEST

    def _is_safe(self, node: ast.AST) -> bool:
        match node:
            case ast.BinOp(_, ast.FloorDiv() | ast.Mod(), ast.Constant(divisor)):
                return bool(divisor)
            case ast.BinOp(_, sign):
                return type(sign) in _SIGNS
            case ast.Compare(_, signs):
                return _SIGNS.issuperset(map(type, signs))
            case ast.Constant(value):
                return type(value) is int
            case ast.Call(ast.Name("abs" as function), [_], []) | ast.Call(
                ast.Name("max" | "min" as function), [_, _, *_], []
            ):
                given = [self.values.get(getattr(each, "id", ""), each) for each in node.args]
                is_whole = ast.Compare not in map(type, given)  # Or it could give either True or 1.
                return is_whole and self._cuts.value(node.func) is getattr(builtins, function)
        return type(node) is ast.Name or (type(node) is ast.UnaryOp and type(node.op) is ast.USub)


def _assigned(statement: ast.stmt) -> tuple[str, ast.expr] | None:
    match statement:
        case ast.Assign([ast.Name(variable)], value):
            return variable, value
        case ast.AugAssign(ast.Name(variable), sign, value):
            return variable, ast.BinOp(name(variable), sign, value)
    return None
