"""What a function will still use after one of its calls returns, read from its bytecode.

A frame shows its variables, but not the half-finished sums and `for` iterators on its stack. So a call counts
only where those follow from the variables: the rest of its statement has only been loaded, and each `for`
around it is over a `range` whose bounds and counter the loop leaves alone. Anything unfamiliar is refused.
"""

import dis
import inspect
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

Steps = Sequence[dis.Instruction]
_CALLS = ("CALL", "CALL_KW", "CALL_FUNCTION_EX")
_NAMED = ("LOAD_FAST", "LOAD_DEREF", "LOAD_GLOBAL")
_PURE = (
    *_NAMED,
    *("LOAD_CONST", "LOAD_SMALL_INT", "LOAD_ATTR", "LOAD_METHOD", "PUSH_NULL", "EXTENDED_ARG"),
    *("BINARY_OP", "BINARY_SUBSCR", "UNARY_NEGATIVE", "BUILD_TUPLE", "PRECALL"),
)
_ENDS = ("RETURN_", "RAISE_VARARGS", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD")
_WRITES = ("STORE_", "DELETE_")
_JUMPS = frozenset(dis.hasjrel)
_SUSPENDS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Site(NamedTuple):
    """`live` variables decide the rest of the run. The stack was `loaded` from some of them."""

    offset: int
    callee: str
    live: tuple[str, ...]
    loaded: tuple[str, ...]


@lru_cache(maxsize=512)
def site(code: CodeType, offset: int) -> Site | None:
    """The call that a frame is in, if nothing is hidden there."""
    steps = list(dis.get_instructions(code))
    at = _index(steps, offset)
    if (
        steps[at].opname not in _CALLS
        or code.co_flags & _SUSPENDS
        or {"locals", "vars", "eval", "exec"} & set(code.co_names)
        or any(step.opname == "STORE_GLOBAL" for step in steps)
    ):
        return None
    depths = _depths(steps)
    if at not in depths or (start := _start(depths, at, depths[at + 1] - 1)) is None:
        return None
    callee = next(
        (step for step in steps[start:at] if step.opname not in ("PUSH_NULL", "EXTENDED_ARG")), steps[at]
    )
    if not callee.opname.startswith(_NAMED) or any(s.opname.startswith(_WRITES) for s in steps[start:at]):
        return None
    fors = [
        i for i, step in enumerate(steps[:at]) if step.opname == "FOR_ITER" and step.argval > steps[at].offset
    ]
    loaded = _loaded(steps, depths, start, len(fors))
    if loaded is None:
        return None
    loaded += _names(callee)[:-1]  # One instruction can load two variables.
    for outside, index in enumerate(fors):
        if (bounds := _range(steps, depths, index, outside)) is None:
            return None
        loaded += bounds
    own = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
    live = _live(code, steps, at) | {*loaded, *code.co_cellvars, *code.co_freevars}
    return Site(steps[at].offset, _names(callee)[-1], tuple(sorted(live & own)), tuple(loaded))


def _names(step: dis.Instruction) -> list[str]:
    return list(step.argval) if isinstance(step.argval, tuple) else [step.argval]


def _following(steps: Steps, index: int) -> list[tuple[int, bool]]:
    """The instructions that can come next, and whether each is jumped to."""
    step = steps[index]
    found = [] if step.opname.startswith(_ENDS) else [(index + 1, False)]
    return [*found, (_index(steps, step.argval), True)] if step.opcode in _JUMPS else found


def _index(steps: Steps, offset: int) -> int:
    return bisect(steps, offset, key=lambda step: step.offset) - 1


def _depths(steps: Steps) -> dict[int, int]:
    """The height of the stack before each instruction, outside exception handlers."""
    depths = {0: 0}
    waiting = [0]
    for index in waiting:
        for after, jump in _following(steps, index):
            if after not in depths:
                depths[after] = depths[index] + dis.stack_effect(
                    steps[index].opcode, steps[index].arg, jump=jump
                )
                waiting.append(after)
    return depths


def _start(depths: dict[int, int], index: int, depth: int) -> int | None:
    """The last instruction, up to `index`, before which the stack is no higher than `depth`."""
    while index in depths and depths[index] > depth:
        index -= 1
    return index if index in depths else None


def _loaded(steps: Steps, depths: dict[int, int], end: int, depth: int) -> list[str] | None:
    """The names that the stack above `depth` was worked out from, if that is all it depends on."""
    start = _start(depths, end, depth)
    if start is None or depths[start] != depth or any(s.is_jump_target for s in steps[start + 1 : end + 1]):
        return None
    if not all(step.opname.startswith(_PURE) for step in steps[start:end]):
        return None
    return [name for step in steps[start:end] if step.opname.startswith(_NAMED) for name in _names(step)]


def _range(steps: Steps, depths: dict[int, int], index: int, depth: int) -> list[str] | None:
    """For the `for` at `index`: the variables that say what is left of its `range`."""
    call = index - 2 - (steps[index - 1].opname == "EXTENDED_ARG")
    counter = steps[index + 1]
    if (steps[call].opname, steps[call + 1].opname, counter.opname) != ("CALL", "GET_ITER", "STORE_FAST"):
        return None
    names = _loaded(steps, depths, call, depth)
    first = steps[_start(depths, call, depth) or 0]
    if not names or (first.opname, first.argval) != ("LOAD_GLOBAL", "range"):
        return None
    # Exception handlers lie after the loop's end, and may jump back into it.
    end = _index(steps, steps[index].argval)
    body = [step for i, step in enumerate(steps) if index + 1 < i < end or i not in depths]
    written = {name for step in body if step.opname.startswith(_WRITES) for name in _names(step)}
    return (
        [*names, counter.argval]
        if written.isdisjoint([*names, counter.argval]) and counter.argval not in names
        else None
    )


def _live(code: CodeType, steps: Steps, at: int) -> set[str]:
    """The variables that may be read after instruction `at` before they are next set."""
    bytecode: Any = dis.Bytecode(code)
    live = set()
    for name in code.co_varnames:
        waiting, seen = [at], {at}
        for index in waiting:
            step = steps[index]
            after = [
                _index(steps, e.target) for e in bytecode.exception_entries if e.start <= step.offset < e.end
            ]
            if step.opcode not in dis.haslocal or name not in _names(step):
                after += [each for each, _ in _following(steps, index)]
            elif step.opname not in ("STORE_FAST", "STORE_FAST_STORE_FAST"):
                live.add(name)
                break
            waiting += [each for each in after if each not in seen]
            seen.update(after)
    return live
