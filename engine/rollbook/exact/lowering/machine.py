"""A form as one Python function, which runs from any suspension point to the next."""

import ast
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import CellType, FunctionType
from typing import Any

from rollbook.core.errors import Place
from rollbook.core.values import Token
from rollbook.exact.lowering import runtime
from rollbook.exact.lowering.building import Context, pythons
from rollbook.exact.lowering.form import RAISED, Block, Branch, Call, Form, Jump, Names, Return
from rollbook.exact.lowering.source import adopt, codes_in
from rollbook.exact.lowering.syntax import (
    LOAD,
    MARK,
    Definition,
    assign,
    bare,
    built,
    call,
    define,
    equals,
    is_,
    name,
    ours,
    parameters,
    row,
    unpack,
    walk,
)

_ARGUMENTS = _AT, _VALUES, _ANSWER = [MARK + each for each in ("at", "values", "answer")]
_CELLS, _OUTER, _CAUGHT = (MARK + each for each in ("cells", "outer", "caught"))

Run = Callable[[int, Sequence[Any], Any], tuple[Any, ...]]
"""From a site's number, its variables and the answer. Site 0 is the start.

It gives `(site, callee, *arguments, *variables)` and then any reward or, at the end, `(None, outer, result)`.
The last variable is always `outer`: whatever the caller will go on with, carried along untouched.
"""


@dataclass(eq=False)
class Site(Token):
    """A suspension point. `is_last` if the function returns what the call gives, with nothing left to do."""

    machine: "Machine"
    number: int
    variables: list[str]
    keywords: tuple[str, ...]
    place: Place
    is_last: bool
    catches: bool
    has_reward: bool
    settles: bool
    is_head: bool


class Machine(Token):
    """With no `arguments` it is part of a function, and takes the variables that the form is given."""

    run: Run

    def __init__(
        self,
        form: Form,
        context: Context,
        arguments: ast.arguments | None = None,
        watched: Names = frozenset(),
    ) -> None:
        self.code, self._home, self.chooses = context.code, context.home, context.chooses
        self._copied = [at for at, each in enumerate(self.code.co_freevars) if each not in form.cells]
        body = _Writer(form, self, watched).body()
        functions = [define(self.code.co_name, parameters(_ARGUMENTS), body)]
        if arguments:
            own = form.given[: len(form.given) - len(self.code.co_freevars)]
            functions.append(define(f"{MARK}bind", bare(arguments), [ast.Return(row(map(name, own)))]))
        self._run, *self._bind = built(functions, self.code, form.cells, {MARK: runtime, **form.constants})
        if inner := list(codes_in(self._run))[1:]:
            adopt(
                inner, [each for each in walk(functions[0])[1:] if isinstance(each, Definition)], form.cells
            )
        self.cells = self._run.co_freevars
        self.run = self._run_with_cells if form.cells else FunctionType(self._run, self._home)

    def _run_with_cells(self, number: int, values: Sequence[Any], answer: Any) -> tuple[Any, ...]:
        return FunctionType(self._run, self._home, closure=values[-2])(number, values, answer)  # type: ignore[no-any-return]

    def place(self, node: ast.AST) -> Place:
        line = getattr(node, "lineno", self.code.co_firstlineno)
        return Place(self.code.co_filename, self._home.get("__name__", ""), line)

    def start(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any], outer: Any) -> list[Any]:
        """The variables at site 0."""
        if not self._bind:
            return [*args, outer]
        bind = FunctionType(self._bind[0], self._home, None, function.__defaults__)
        bind.__kwdefaults__, bind.__qualname__ = function.__kwdefaults__, function.__qualname__
        closure = function.__closure__ or ()
        values = [*bind(*args, **kwargs), *[closure[at].cell_contents for at in self._copied]]
        if self.cells:
            shared = dict(zip(self.code.co_freevars, closure, strict=True))
            values.append(tuple([shared[each] if each in shared else CellType() for each in self.cells]))
        return [*values, outer]


class _Writer:
    """Each block that is reached in more ways than one gets a number, and `_AT` says which is next."""

    def __init__(self, form: Form, machine: Machine, watched: Names) -> None:
        self._form, self._machine, self._watched = form, machine, watched & form.variables
        self._live = form.live(self._watched)
        self._unsure = form.unsure(self._live)
        self._hidden = [_CELLS, _OUTER] if form.cells else [_OUTER]
        blocks = form.blocks()
        ways_in = Counter(after for block in blocks for after in block.onward())
        joins = {form.start} if ways_in[form.start] else set()
        for block in blocks:
            joins.update([b for b in block.onward() if ways_in[b] > 1 or b.handler is not block.handler])
            joins.update([block.handler] if block.handler else [])
        self._entries: list[tuple[Block, bool]] = []
        """Each numbered block, and whether that is the way back into it after its call."""
        for block in blocks:
            self._entries += [(block, False)] * (block in joins) + [(block, True)] * (type(block.end) is Call)
        self._numbers = {entry: number for number, entry in enumerate(self._entries, 1)}

    def body(self) -> list[ast.stmt]:
        form = self._form
        free = self._machine.code.co_freevars
        given = [each for each in form.given if not (each in form.cells and each in free)]
        parts = [[unpack([*given, *self._hidden], name(_VALUES)), *self._towards(form.start)]]
        for block, is_resumed in self._entries:
            parts.append(self._guarded(block, self._resumed(block) if is_resumed else self._block(block)))
        loop = ast.While(ast.Constant(True), _dispatch(parts, 0), [])
        unset = ast.If(
            ast.Constant(False), [unpack(sorted(form.variables), name(_VALUES))], []
        )  # They stay local.
        return [*([ast.Nonlocal(sorted(form.cells))] if form.cells else []), unset, loop]

    def _towards(self, block: Block) -> list[ast.stmt]:
        number = self._numbers.get((block, False))
        return [assign(_AT, ast.Constant(number))] if number else self._block(block)

    def _guarded(self, block: Block, code: list[ast.stmt]) -> list[ast.stmt]:
        if not block.handler:
            return code
        ours_ = ast.ExceptHandler(ours("Interrupt"), None, [ast.Raise(None, None)])
        caught = [assign(RAISED, name(_CAUGHT)), *self._towards(block.handler)]
        return [ast.Try(code, [ours_, ast.ExceptHandler(pythons("BaseException"), _CAUGHT, caught)], [], [])]

    def _block(self, block: Block) -> list[ast.stmt]:
        match block.end:
            case Jump(to):
                ending = self._towards(to)
            case Branch(test, to, otherwise):
                ending = [ast.If(test, self._towards(to), self._towards(otherwise))]
            case Return(value):
                ending = [ast.Return(row([ast.Constant(None), name(_OUTER), value]))]
            case Call() as end:
                ending = self._suspended(block, end)
        return [*block.body, *_placed(ending, block)]

    def _kept(self, block: Block, end: Call) -> list[str]:
        live = (self._live[end.to] | self._watched) - {end.target}
        live |= self._live[block.handler] if block.handler else live
        return sorted(live - self._form.cells - {end.reward})

    def _suspended(self, block: Block, end: Call) -> list[ast.stmt]:
        kept, after = self._kept(block, end), end.to
        while not after.body and type(after.end) is Jump and after.end.to is not after and not after.loops:
            after = after.end.to
        returned = getattr(getattr(after.end, "value", None), "id", None)
        site = Site(
            self._machine,
            self._numbers[block, True],
            [*kept, *self._hidden],
            end.keywords,
            self._machine.place(block.source),
            is_last=returned == end.target
            and not (after.body or block.handler or end.reward or self._watched),
            catches=bool(block.handler),
            has_reward=bool(end.reward),
            settles=not end.parts or end.is_head,
            is_head=end.is_head,
        )
        first = [self._form.constant(site), *end.parts]
        last = list(map(name, [*site.variables, *filter(None, [end.reward])]))
        if not (unsure := sorted(self._unsure.intersection(kept))):
            return [ast.Return(row([*first, *last]))]
        code: list[ast.stmt] = [assign(_ANSWER, row(first))]
        for each in unsure:
            missing = ast.ExceptHandler(pythons("NameError"), None, [assign(each, ours("UNBOUND"))])
            code.append(ast.Try([ast.Expr(name(each))], [missing], [], []))
        return [*code, ast.Return(ast.BinOp(name(_ANSWER), ast.Add(), row(last)))]

    def _resumed(self, block: Block) -> list[ast.stmt]:
        end = block.end
        assert type(end) is Call
        kept = self._kept(block, end)
        code: list[ast.stmt] = [unpack([*kept, *self._hidden], name(_VALUES))]
        code += [assign(end.reward, ast.Constant(0))] if end.reward else []
        for each in sorted(self._unsure.intersection(kept)):
            code.append(
                ast.If(is_(name(each), ours("UNBOUND")), [ast.Delete([ast.Name(each, ast.Del())])], [])
            )
        if block.handler:
            raising = ast.Raise(ast.Attribute(name(_ANSWER), "error", LOAD), None)
            code.append(ast.If(is_(call(pythons("type"), name(_ANSWER)), ours("Raised")), [raising], []))
        return [*_placed([*code, assign(end.target, name(_ANSWER))], block), *self._towards(end.to)]


def _placed(code: list[ast.stmt], block: Block) -> list[ast.stmt]:
    return [each if hasattr(each, "lineno") else ast.copy_location(each, block.source) for each in code]


def _dispatch(parts: list[list[ast.stmt]], first: int) -> list[ast.stmt]:
    """Run the part that `_AT` names. A jump forwards falls through, and one backwards goes round the loop."""
    if len(parts) < 5:
        return [ast.If(equals(_AT, first + at), part, []) for at, part in enumerate(parts)]
    half = len(parts) // 2
    is_early = ast.Compare(name(_AT), [ast.Lt()], [ast.Constant(first + half)])
    return [ast.If(is_early, _dispatch(parts[:half], first), []), *_dispatch(parts[half:], first + half)]
