"""The form to which a function is lowered: blocks of simple statements, each with one way of ending.

    hits = 0                              start:  hits = 0; left = shots              -> head
    for _ in range(shots):                head:   if left                             -> round, else done
        hits += hit(dice)                 round:  left = left - 1; t = Call hit(dice) -> after
    return hits                           after:  hits += t                           -> head
                                          done:   Return hits

A `Call` is a suspension point: the engine takes over there, and goes on once for each way that the call can
end. A question to the dice and a player's choice are calls too.
"""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rollbook.exact.lowering.names import mentions
from rollbook.exact.lowering.syntax import MARK

Names = frozenset[str]
RAISED = f"{MARK}raised"
"""The exception, at the start of a handler."""


class Unlowerable(Exception):
    """The function does something that the form has no way to say, so it is replayed."""


@dataclass(eq=False)
class Loop:
    """Over a `range`, `left` counts the rounds to come. Its head leads to a block that only counts down."""

    head: "Block"
    left: str = ""

    @property
    def is_counted(self) -> bool:
        """Whether its rounds are all alike: that block gives no variable the round's number."""
        return bool(self.left) and type(self.head.end) is Branch and len(self.head.end.to.body) == 1


@dataclass(eq=False)
class Jump:
    to: "Block"


@dataclass(eq=False)
class Branch:
    test: ast.expr
    to: "Block"
    otherwise: "Block"


@dataclass(eq=False)
class Call:
    """`target = parts[0](*parts[1:])`, where the last arguments are named by `keywords`.

    `reward` is a variable whose value goes on the graph's edge, and which starts again from 0. A call with no
    parts *settles* it, and is given the sum of all those rewards.
    """

    target: str
    parts: list[ast.expr]
    to: "Block"
    keywords: tuple[str, ...] = ()
    reward: str = ""
    is_head: bool = False
    """At a counted loop's head it is given the count, the first time, and says whether to go round."""


@dataclass(eq=False)
class Return:
    value: ast.expr


@dataclass(eq=False)
class Block:
    """`handler` is where an exception goes, `loops` are those round it, and `source` is its text."""

    source: ast.AST
    handler: "Block | None" = None
    loops: tuple[Loop, ...] = ()
    body: list[ast.stmt] = field(default_factory=list)
    end: Jump | Branch | Call | Return = field(default_factory=lambda: Return(ast.Constant(None)))

    def next(self) -> list["Block"]:
        """Where it leads, when nothing is raised."""
        end = self.end
        return [] if isinstance(end, Return) else [end.to, end.otherwise] if type(end) is Branch else [end.to]

    def onward(self) -> list["Block"]:
        return [*self.next(), self.handler] if self.handler else self.next()

    def redirect(self, change: "Callable[[Block], Block]") -> None:
        if not isinstance(self.end, Return):
            self.end.to = change(self.end.to)
        if type(self.end) is Branch:
            self.end.otherwise = change(self.end.otherwise)

    def like(self, *body: ast.stmt, to: "Block | None" = None) -> "Block":
        """A new block in the same surroundings."""
        block = Block(self.source, self.handler, self.loops, list(body))
        block.end = Jump(to) if to else block.end
        return block

    def code(self) -> list[ast.AST]:
        """All that it runs, in order."""
        match self.end:
            case Branch(test) | Return(test):
                return [*self.body, test]
            case Call(_, parts):
                return [*self.body, *parts]
        return [*self.body]


class Uses(NamedTuple):
    """What some code does with a function's variables. It may set `writes`, and is sure to set `sets`."""

    reads: Names
    writes: Names
    sets: Names


def uses(node: ast.AST) -> Uses:
    """Worked out once, so a pass replaces a statement and never changes it."""
    if (found := vars(node).get(MARK)) is None or found[0] is not node:
        used = mentions([node])
        writes = frozenset([each.name for each in used if each.binds])
        sets = frozenset([each.name for each in used if each.binds and _is_a_target(each.node, node)])
        reads = frozenset([each.name for each in used if each.reads])
        found = vars(node)[MARK] = node, Uses(reads, writes, sets)
    return found[1]


def _is_a_target(part: ast.AST, node: ast.AST) -> bool:
    """Whether a statement is sure to set this. A `:=` in it may be skipped."""
    match node:
        case ast.Assign(targets) | ast.Tuple(targets) | ast.List(targets):
            return any(_is_a_target(part, each) for each in targets)
        case ast.AugAssign(target) | ast.Starred(target):
            return _is_a_target(part, target)
    return part is node and isinstance(node, ast.Name | ast.FunctionDef | ast.ClassDef)


def read_in(blocks: Iterable[Block]) -> set[str]:
    return {name for block in blocks for node in block.code() for name in uses(node).reads}


def written_in(blocks: Iterable[Block]) -> set[str]:
    found: set[str] = set()
    for block in blocks:
        found.update(*[uses(node).writes for node in block.code()])
        found.update([block.end.target] if type(block.end) is Call else [])
    return found


def reached(starts: Iterable[Block], onward: Callable[[Block], Iterable[Block]]) -> dict[Block, None]:
    found = dict.fromkeys(starts)
    waiting = list(found)
    for block in waiting:
        new = [each for each in onward(block) if each not in found]
        found.update(dict.fromkeys(new))
        waiting += new
    return found


@dataclass
class Form:
    """`given` are the variables that have a value at the start, and `constants` what `constant` has named.

    `cells` are variables that an inner function may see change. No reduction touches them. `lists` are
    those that can only ever hold a new `list`.
    """

    start: Block
    given: list[str]
    variables: set[str]
    constants: dict[str, object]
    cells: Names = frozenset()
    lists: Names = frozenset()

    def constant(self, value: object) -> ast.expr:
        self.constants[key := f"{MARK}constant{len(self.constants)}"] = value
        return ast.Constant(key)

    def fresh(self, like: str = "") -> str:
        """A variable of our own."""
        self.variables.add(variable := f"{like}{MARK}{len(self.variables)}")
        return variable

    def blocks(self) -> list[Block]:
        """Each before those that it leads to, but for the way back round a loop."""
        order: list[Block] = []
        seen = {self.start}
        path: list[tuple[Block, Iterator[Block]]] = [(self.start, reversed(self.start.onward()))]
        while path:
            if (block := next((each for each in path[-1][1] if each not in seen), None)) is None:
                order.append(path.pop()[0])
            else:
                seen.add(block)
                path.append((block, reversed(block.onward())))
        return order[::-1]

    def loops(self) -> dict[Loop, list[Block]]:
        """Outermost first, with the blocks from which each can go round again. A `return` is outside."""
        blocks = self.blocks()
        before: dict[Block, list[Block]] = {block: [] for block in blocks}
        for block in blocks:
            for after in block.onward():
                before[after].append(block)
        found = {}
        for loop in [each.loops[-1] for each in blocks if each.loops and each.loops[-1].head is each]:
            inside = reached([loop.head], lambda block: [b for b in before[block] if loop in b.loops])  # noqa: B023
            found[loop] = [block for block in blocks if block in inside]
        return found

    def put_before(self, loop: list[Block], entrance: Block) -> None:
        """Make this the way into a loop, whose head is its first block."""
        entrance.loops = loop[0].loops[:-1]
        for block in self.blocks():
            if block not in loop:
                block.redirect(lambda to: entrance if to is loop[0] else to)

    def live(self, watched: Names = frozenset()) -> dict[Block, Names]:
        """The variables that may be read from each block on. `watched` ones count as read at every call."""
        blocks = self.blocks()[::-1]
        effects = {}
        for block in blocks:
            reads, sets = set[str](), set[str]()
            if type(end := block.end) is Call:
                reads, sets = {end.reward, *watched}, {end.target}
            for node in reversed(block.code()):
                reads = reads - uses(node).sets | uses(node).reads
                sets |= uses(node).sets
            effects[block] = frozenset(reads & self.variables), sets
        live = {block: effects[block][0] for block in blocks}
        is_growing = True
        while is_growing:
            is_growing = False
            for block in blocks:
                now = live[block].union(*[live[each] - effects[block][1] for each in block.next()])
                now |= live[block.handler] if block.handler else now
                is_growing |= now != live[block]
                live[block] = now
        return live

    def unsure(self, live: dict[Block, Names]) -> Names:
        """The variables that may be wanted while they have no value."""
        statements = (each for block in live for each in block.body if type(each) is not ast.Assign)
        may_unset = (uses(each).writes - uses(each).sets for each in statements)
        return live[self.start].difference(self.given).union(*may_unset)
