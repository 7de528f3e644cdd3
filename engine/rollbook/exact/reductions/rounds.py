"""A counted loop leaves the number of rounds to come out of its states.

    for _ in range(100):                        Before: a state for each `level`, in each of 100 rounds.
        level = min(9, level + d6(dice) - 3)    After: one for each `level`. The engine works out a round from
                                                each, and sends chance round 100 times.

It takes a loop over a `range` whose variable no round reads, so that none can tell which it is. The loop's
head, and each way out of it, becomes a point at which the engine settles up. A variable that is read only on
the way out, as by `return turn`, is first made a counter.
"""

import ast
from typing import Any

from rollbook.exact.lowering.form import Block, Branch, Call, Form, Loop, read_in, written_in
from rollbook.exact.lowering.syntax import LOAD, STORE, assign, name
from rollbook.exact.reductions.counters import settle_exits


def count_indexes(form: Form) -> None:
    for loop, blocks in form.loops().items():
        if not loop.left or not blocks[2:] or loop.is_counted:
            continue
        (_, finished), counting, body = loop.head.next(), blocks[1], blocks[2]
        naming: Any = counting.body[0]
        index, live = getattr(naming.targets[0], "id", ""), form.live()
        if (
            not index
            or index in {*form.cells, *read_in(blocks), *written_in(blocks[2:]), *live[finished]}
            or body.handler
        ):
            continue
        del counting.body[0]
        if index in live[body]:
            start, by = (ast.Attribute(naming.value.value, each, LOAD) for each in ("start", "step"))
            first = [assign(step := form.fresh(), by), assign(index, ast.BinOp(start, ast.Sub(), name(step)))]
            form.put_before(blocks, loop.head.like(*first, to=loop.head))
            body.body.insert(0, ast.AugAssign(ast.Name(index, STORE), ast.Add(), name(step)))


def counted_loops(form: Form) -> dict[Loop, list[Block]]:
    """Those that roll dice, and are inside no other."""
    taken: set[Block] = set()
    found = {}
    for loop, blocks in form.loops().items():
        is_plain = loop.is_counted and taken.isdisjoint(blocks) and not any(each.handler for each in blocks)
        if is_plain and any(type(block.end) is Call for block in blocks):
            found[loop] = blocks
        taken.update(blocks)
    return found


def count_apart(form: Form) -> None:
    for loop, blocks in counted_loops(form).items():
        left, head, test = loop.left, loop.head, loop.head.end
        assert type(test) is Branch
        reward = next(block.end.reward for block in blocks if type(block.end) is Call)
        if not reward:  # With one, each way out settles already.
            settle_exits(blocks, form.fresh())
        asked, goes_on = head.like(), form.fresh()
        asked.end = Branch(name(goes_on), test.to, test.otherwise)
        head.end = Call(goes_on, [name(left)], asked, reward=reward, is_head=True)
        test.to.body = [assign(left, ast.Constant(None))]
