"""From a function to its machine: lowering, then each reduction that is allowed."""

import builtins
from collections import Counter
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR
from types import FunctionType
from typing import NamedTuple

from rollbook.core.cache import Cache
from rollbook.exact.lowering.building import Context
from rollbook.exact.lowering.form import Form, Names, Return, Unlowerable
from rollbook.exact.lowering.machine import Machine
from rollbook.exact.lowering.preparing import prepared
from rollbook.exact.lowering.source import codes_in, is_lowerable, source_of
from rollbook.exact.lowering.statements import lowered
from rollbook.exact.reductions import counters, fields, lists, notes, regions, rounds
from rollbook.exact.signals import Shortcut

_PYTHONS = vars(builtins) | {"Counter": Counter}
_MACHINES: Cache[tuple[Machine | None, object]] = Cache(2_000)


class Purpose(NamedTuple):
    """What a machine is for. One that `chooses` stops at each choice, with all that it may depend on in view.

    `watched` are variables to keep, though the function has finished with them. With `counts`, the aim is
    the result's own mean, so a counter that is the result can still go on the edges.
    """

    is_root: bool = False
    chooses: bool = False
    watched: Names = frozenset()
    counts: bool = False


def machine_of(function: FunctionType, purpose: Purpose, without: frozenset[Shortcut]) -> Machine | None:
    """None where it has no text, or cannot be lowered."""
    code, home = function.__code__, function.__globals__
    if not is_lowerable(function) or code.co_flags & (CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR):
        return None
    names = {name for each in codes_in(code) for name in each.co_names} & _PYTHONS.keys()
    own = frozenset(name for name in names if home.get(name, vars(builtins).get(name)) is _PYTHONS[name])
    failed = frozenset((each.name, each.variable) for each in without if each.code in (None, code))
    key = id(code), id(home), own, failed, purpose
    if not (known := _MACHINES.get(key)):
        context = Context(home, code, own, failed, purpose.chooses)
        known = _MACHINES.keep(key, (_compiled(function, context, purpose), context), 1)
    return known[0]


def _compiled(function: FunctionType, context: Context, purpose: Purpose) -> Machine | None:
    node, shared, code = source_of(function)
    if not (tree := node and prepared(node, code.co_qualname)):
        return None
    try:
        form = lowered(tree, context, shared)
    except Unlowerable:
        return None

    def with_loops_reduced(part: Form) -> Form:
        counters.put_on_edges(part, context)
        if context.allows("rounds"):
            rounds.count_apart(part)
        return part

    if not purpose.watched:
        notes.leave_out(form, context)
        lists.abstract(form, context)
    if not purpose.chooses:
        if purpose.is_root and context.allows("fields"):
            fields.forget(form)
        if context.allows("rounds"):
            rounds.count_indexes(form)
        if context.allows("regions"):
            regions.outline(form, context, lambda part: Machine(with_loops_reduced(part), context))
        with_loops_reduced(form)
    elif purpose.counts and purpose.is_root:
        counters.put_on_edges(form, context, _only_returned(form) - purpose.watched)
    return Machine(form, context, tree.args, purpose.watched)


def _only_returned(form: Form) -> Names:
    """The variable that is the result, where the function returns it as soon as its one loop is left."""
    outermost = [blocks for loop, blocks in form.loops().items() if len(loop.head.loops) == 1]
    results = set()
    for block in counters.exits_of(outermost[0]) if len(outermost) == 1 else ():
        while not block.body and len(block.next()) == 1 and not block.code():
            block = block.next()[0]
        results.add(
            getattr(block.end.value, "id", "") if type(block.end) is Return and not block.body else ""
        )
    return frozenset(results if len(results) == 1 else ())
