"""A variable that a loop only adds to is a reward on the graph's edges, and is left out of its states.

    while orc > 0:              Before: a state for each `orc` with each `rounds`, without end.
        rounds += 1             After: a state for each `orc`, and each edge says what it added. Where the
        orc -= d6(dice)         loop is left, the engine settles up: it goes on once for each sum.

Nothing in the loop reads the variable, so nothing there can depend on it. That it and all that is added to it
are whole numbers is tested as they are added, and those come to the same in any order.
"""

import ast
from collections.abc import Iterable

from rollbook.exact.lowering.building import Context
from rollbook.exact.lowering.form import Block, Call, Form, Names, read_in, uses, written_in
from rollbook.exact.lowering.syntax import STORE, assign, name, ours

_Addition = list[tuple[ast.operator, ast.expr]]
_GUARD = ast.dump(ours("base"))


def addition(node: ast.AST, variable: str) -> _Addition | None:
    """The terms of `x += a`, or of `x = x + a - b`."""
    terms: _Addition = []
    match node:
        case ast.AugAssign(ast.Name(target), ast.Add() | ast.Sub() as sign, value) if target == variable:
            terms = [(sign, value)]
        case ast.Assign([ast.Name(target)], value) if target == variable:
            while type(value) is ast.BinOp and isinstance(value.op, ast.Add | ast.Sub):
                terms.insert(0, (value.op, value.right))
                value = value.left
            if type(value) is ast.Call and ast.dump(value.func) == _GUARD:
                value = value.args[0]
            if type(value) is not ast.Name or value.id != variable:
                return None
    is_apart = all(variable not in uses(term).reads | uses(term).writes for _, term in terms)
    return terms if terms and is_apart else None


def counters_in(blocks: list[Block], form: Form, context: Context) -> list[str]:
    """The variables that these blocks only add to. Those that rise by more than a constant come first."""
    found: dict[str, bool] = {}
    targets = {block.end.target for block in blocks if type(block.end) is Call}
    for variable in sorted((written_in(blocks) & read_in(blocks)) - targets - form.cells - form.lists):
        code = (node for block in blocks for node in block.code())
        additions = [addition(n, variable) for n in code if variable in uses(n).reads | uses(n).writes]
        if all(additions) and context.allows("counters", variable):
            found[variable] = all(type(term) is ast.Constant for each in additions for _, term in each or ())
    return sorted(found, key=found.__getitem__)


def guard_additions(
    blocks: Iterable[Block], variable: str, form: Form, context: Context, shortcut: str = "counters"
) -> None:
    """Each becomes one `+=` or `-=`, so an error in a later term still leaves the variable as it was."""

    def whole(term: ast.expr) -> ast.expr:
        is_whole = type(term) is ast.Constant and type(term.value) is int
        return term if is_whole else context.guard(form, "whole", term, shortcut, variable)

    def guarded(statement: ast.stmt) -> ast.stmt:
        if not (terms := addition(statement, variable)):
            return statement
        (first, added), *later = [(sign, whole(term)) for sign, term in terms]
        for sign, term in later:
            added = ast.BinOp(added, ast.Add() if type(sign) is type(first) else ast.Sub(), term)
        return ast.copy_location(ast.AugAssign(ast.Name(variable, STORE), first, added), statement)

    for block in blocks:
        block.body = list(map(guarded, block.body))


def guard_base(variable: str, form: Form, context: Context) -> ast.expr:
    return context.guard(form, "base", name(variable), "counters", variable)


def exits_of(blocks: list[Block]) -> list[Block]:
    return list(dict.fromkeys(after for block in blocks for after in block.next() if after not in blocks))


def put_on_edges(form: Form, context: Context, only: Names | None = None) -> None:
    """Give each outermost loop one reward, if it has a counter. `only` are the variables that may be."""
    taken: set[Block] = set()
    for loop, blocks in form.loops().items():
        calls = [block.end for block in blocks if type(block.end) is Call]
        is_outermost = taken.isdisjoint(blocks)
        taken.update(blocks)
        if not is_outermost or not calls or any(block.handler for block in blocks):
            continue
        live = form.live()
        sure = live[loop.head] - form.unsure(live)
        counters = [
            c for c in counters_in(blocks, form, context) if c in sure and (only is None or c in only)
        ]
        if not counters:
            continue
        guard_additions(blocks, counter := counters[0], form, context)
        form.put_before(
            blocks, loop.head.like(assign(counter, guard_base(counter, form, context)), to=loop.head)
        )
        for each in calls:
            each.reward = counter
        settle_exits(blocks, counter, reward=counter)


def settle_exits(blocks: list[Block], target: str, reward: str = "") -> None:
    settling = {after: after.like() for after in exits_of(blocks)}
    for after, block in settling.items():
        block.end = Call(target, [], after, reward=reward)
    for block in blocks:
        block.redirect(lambda to: settling.get(to, to))
