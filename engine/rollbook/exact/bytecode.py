"""What a function will still use after one of its calls returns, read from its bytecode.

A frame shows its variables, but not the half-finished sums and `for` iterators on its stack. So a call counts
only where those follow from the variables: the rest of its statement has only been loaded, and each `for`
around it is over distinct constants or a `range`, with a counter and bounds that the loop leaves alone.
Anything unfamiliar counts as hidden.
"""

import dis
import inspect
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

OUTERMOST = "Search._play"
"""The engine's function that calls the one being replayed."""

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
def returned_callee(code: CodeType, offset: int) -> str | None:
    """The name that a frame is calling, if it will return the result untouched."""
    following = code.co_code[offset + 2 :: 2].lstrip(b"\0")  # Zeros are the call's inline cache.
    if following[:1] != bytes([dis.opmap["RETURN_VALUE"]]) or _handlers(code, offset):
        return None
    call = _call(code, offset)
    return call.names[-1] if call else None


class _Call(NamedTuple):
    """A call whose expression runs from instruction `start` to `at`, and begins by loading `names`."""

    steps: Steps
    depths: dict[int, int]
    start: int
    at: int
    names: list[str]


def _call(code: CodeType, offset: int) -> _Call | None:
    steps = list(dis.get_instructions(code))
    at = _index(steps, offset)
    if steps[at].opname not in _CALLS or code.co_flags & _SUSPENDS:
        return None
    depths = _depths(steps)
    if at not in depths or (start := _start(depths, at, depths[at + 1] - 1)) is None:
        return None
    first = next(step for step in steps[start:] if step.opname not in ("PUSH_NULL", "EXTENDED_ARG"))
    if not first.opname.startswith(_NAMED) or any(s.opname.startswith(_WRITES) for s in steps[start:at]):
        return None
    return _Call(steps, depths, start, at, _names(first))


@lru_cache(maxsize=512)
def site(code: CodeType, offset: int) -> Site | None:
    """The call that a frame is in, if nothing is hidden there."""
    call = _call(code, offset)
    if not call or {"locals", "vars", "eval", "exec"} & set(code.co_names):
        return None
    steps, depths, start, at, (*beside, callee) = call  # One instruction can load two variables.
    if any(step.opname == "STORE_GLOBAL" for step in steps):
        return None
    fors = [
        i for i, step in enumerate(steps[:at]) if step.opname == "FOR_ITER" and step.argval > steps[at].offset
    ]
    loaded = _loaded(steps, depths, start, len(fors))
    if loaded is None:
        return None
    loaded += beside
    for outside, index in enumerate(fors):
        if (bounds := _range(steps, depths, index, outside)) is None:
            return None
        loaded += bounds
    own = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
    live = _live(code, steps, at) | {*loaded, *code.co_cellvars, *code.co_freevars}
    return Site(steps[at].offset, callee, tuple(sorted(live & own)), tuple(loaded))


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
    """For the `for` at `index`: the variables that say what it has left to go through."""
    made = index - 2 - (steps[index - 1].opname == "EXTENDED_ARG")
    counter = steps[index + 1]
    if (steps[made + 1].opname, counter.opname) != ("GET_ITER", "STORE_FAST"):
        return None
    first = steps[_start(depths, made, depth) or 0]
    listed = first.argval if first.opname == "LOAD_CONST" and first is steps[made] else None
    is_listed = type(listed) is tuple and len(set(listed)) == len(listed)
    is_range = (first.opname, first.argval, steps[made].opname) == ("LOAD_GLOBAL", "range", "CALL")
    names = _loaded(steps, depths, made + is_listed, depth)
    if names is None or not (is_listed or is_range):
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


@lru_cache(maxsize=16)
def _exception_table(code: CodeType) -> list[Any]:
    return list(dis.Bytecode(code).exception_entries)  # type: ignore[attr-defined]


def _handlers(code: CodeType, offset: int) -> list[int]:
    return [entry.target for entry in _exception_table(code) if entry.start <= offset < entry.end]


def _live(code: CodeType, steps: Steps, at: int) -> set[str]:
    """The variables that may be read after instruction `at` before they are next set."""
    handlers = [[_index(steps, target) for target in _handlers(code, step.offset)] for step in steps]
    live = set()
    for name in code.co_varnames:
        waiting, seen = [at], {at}
        for index in waiting:
            step = steps[index]
            after = list(handlers[index])
            if step.opcode not in dis.haslocal or name not in _names(step):
                after += [each for each, _ in _following(steps, index)]
            elif step.opname not in ("STORE_FAST", "STORE_FAST_STORE_FAST"):
                live.add(name)
                break
            waiting += [each for each in after if each not in seen]
            seen.update(after)
    return live
