"""Part of a function becomes a call of its own, which is worked out once for all that it does not mention.

    for _ in range(50):                 Before: the round's states, for each of 50 rounds and each `purse`.
        if purse >= 10:                 After: they are found once for each `purse`, and the loop has one
            purse += bet(dice)          state for each round and `purse`, whose edges are the round's ends.

Two kinds of region are taken: the round of a counted loop inside another, and a whole loop that carries
nothing from round to round but counters and lists. The region is given the variables that it mentions, and
gives back those that it may have set, with the way that it was left. So the rest cannot matter to it, and
objects are passed as to any call. A counter starts from 0 in the region, and is added afterwards.
"""

import ast
from collections.abc import Callable
from dataclasses import replace

from rollbook.exact.lowering.building import Context
from rollbook.exact.lowering.form import (
    Block,
    Branch,
    Call,
    Form,
    Jump,
    Loop,
    Return,
    read_in,
    uses,
    written_in,
)
from rollbook.exact.lowering.syntax import LOAD, assign, equals, name, row, unpack, walk
from rollbook.exact.reductions.counters import counters_in, exits_of, guard_additions, guard_base


def outline(form: Form, context: Context, finish: Callable[[Form], object]) -> None:
    """`finish` makes a region's form into something to call."""
    for loop in reversed(form.loops()):
        blocks = form.loops()[loop]
        is_nested = len(loop.head.loops) > 1 and not _is_self_contained(form, context, loop, blocks)
        if loop.is_counted and blocks[2:] and (is_nested or not context.allows("rounds")):
            body = blocks[2:]
            calls = sum(type(block.end) is Call for block in body)
            if calls > 1 or (calls and _carried(form, context, body)):
                _take(form, context, body, finish)
        blocks = form.loops()[loop]
        if _is_self_contained(form, context, loop, blocks):
            _take(form, context, _with_what_follows(form, context, blocks), finish)


def _carried(form: Form, context: Context, blocks: list[Block]) -> set[str]:
    return (written_in(blocks) & form.live()[blocks[0]]) - {*counters_in(blocks, form, context)} - form.lists


def _is_self_contained(form: Form, context: Context, loop: Loop, blocks: list[Block]) -> bool:
    """A loop that changes objects has as many ends as it has states, so nothing would be saved."""
    calls = [block.end for block in blocks if type(block.end) is Call]
    if not calls or _carried(form, context, blocks) - {loop.left}:
        return False
    read = read_in(blocks)
    nodes = (node for block in blocks for statement in block.body for node in walk(statement))
    stores = any(isinstance(n, ast.Attribute | ast.Subscript) and type(n.ctx) is ast.Store for n in nodes)
    is_shared = len(loop.head.loops) > 1 or form.live()[loop.head] - read or read & form.lists
    return bool(is_shared) and not stores and all(each.target in read for each in calls)


def _with_what_follows(form: Form, context: Context, blocks: list[Block]) -> list[Block]:
    """The loop, and the statements after it that need nothing else, such as one that sums up its list."""
    [after, *others] = exits_of(blocks) or [blocks[0]]
    known = (read_in(blocks) | written_in(blocks)).difference(counters_in(blocks, form, context))
    if others or after in blocks or not known & form.lists:
        return blocks
    outside, live, taken = [each for each in form.blocks() if each not in blocks], form.live(), []
    others_own = (live[blocks[0]] | form.cells) - known
    while after.handler is blocks[0].handler and not any(after in each.onward() for each in outside):
        while after.body and others_own.isdisjoint(uses(after.body[0]).reads | uses(after.body[0]).writes):
            taken.append(after.body.pop(0))
        if after.body or type(after.end) is not Jump:
            break
        outside.remove(after)
        after = after.end.to
    following = blocks[0].like(*taken, to=exits_of(blocks)[0])
    following.loops = following.loops[:-1]
    for block in blocks:
        block.redirect(lambda to: to if to in blocks else following)
    return [*blocks, following]


def _take(form: Form, context: Context, blocks: list[Block], finish: Callable[[Form], object]) -> None:
    entry, live, exits = blocks[0], form.live(), exits_of(blocks)
    written = written_in(blocks)
    mentioned = (read_in(blocks) | written) & form.variables
    if not exits or any(block.handler for block in blocks) or mentioned & (form.cells | form.unsure(live)):
        return
    counters = [each for each in counters_in(blocks, form, context) if each in live[entry]]
    given = sorted((mentioned & live[entry]).difference(counters))
    result, outside = form.fresh(), [block for block in form.blocks() if block not in blocks]
    stand_in = entry.like()
    stand_in.loops = tuple(each for each in entry.loops if each.head not in blocks)

    def added(counter: str, value: ast.expr) -> ast.stmt:
        return assign(counter, ast.BinOp(guard_base(counter, form, context), ast.Add(), value))

    # Each is tested first, since `+=` changes an object even if its variable is never read again.
    stand_in.body = [added(each, ast.Constant(0)) for each in counters]
    returns, onward = {}, None
    for number, after in enumerate(exits):
        wanted = sorted(written & live[after])
        returns[after] = leaving = after.like()
        leaving.end = Return(row([ast.Constant(number), *map(name, wanted)]))
        sums = {each: form.fresh(each) for each in wanted if each in counters}
        taking = stand_in.like(unpack([result, *[sums.get(e, e) for e in wanted]], name(result)), to=after)
        taking.body += [added(each, name(sums[each])) for each in sums]
        if onward:
            test = equals(result, number)
            test.left = ast.Subscript(name(result), ast.Constant(0), LOAD)  # type: ignore[attr-defined]
            taking, branch = stand_in.like(), Branch(test, taking, onward)
            taking.end = branch
        onward = taking
    assert onward

    for block in outside:
        block.redirect(lambda to: stand_in if to is entry else to)
    for block in blocks:
        block.redirect(lambda to: returns.get(to, to))
    for each in counters:
        guard_additions(blocks, each, form, context)
    start = stand_in.like(*[assign(each, ast.Constant(0)) for each in counters], to=entry)
    region = finish(replace(form, start=start, given=given, cells=frozenset()))
    stand_in.end = Call(result, [form.constant(region), *map(name, given)], onward)
