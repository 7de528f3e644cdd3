"""Exact odds. A rule is compiled into steps, the steps make a graph of states, and the graph is solved."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from rollbook.core import limits
from rollbook.core.cache import Cache, size_of
from rollbook.core.errors import Refused, RollbookError, TooBig, explain
from rollbook.core.odds import Odds
from rollbook.core.remembering import SHELF
from rollbook.core.rule import Rule
from rollbook.core.values import NotPlain, identity
from rollbook.exact.guarding.sets import ORDERS
from rollbook.exact.guarding.world import Restart
from rollbook.exact.memory import RUNNING, Lessons, Memory
from rollbook.exact.solving.flow import Uncountable
from rollbook.exact.stepping.freezing import Unfreezable

T = TypeVar("T")
_Key = tuple[Rule[..., Any], float, int]
_SET_ORDER = (
    "The odds depend on the order of this set, which differs from one computer to the next. "
    "Use a list or a tuple, or sort it."
)


def odds(rule: Rule[..., Any], inputs: dict[str, Any], precision: float = limits.TAIL / 10) -> Odds[Any]:
    """`precision` is the most chance that may be left unfollowed."""
    if running := RUNNING.get():
        return running.within(running.odds, rule, inputs)
    shelf = {} if (own := SHELF.get()) is None else own
    finished: Cache[Odds[Any]] = shelf.get(Odds) or shelf.setdefault(Odds, Cache(120_000))
    try:
        key = rule, identity(tuple(inputs.values())), *inputs, precision
    except NotPlain:
        key = None
    if key and (known := finished.get(key)) is not None:
        return known
    memories = shelf.setdefault(Memory, {})
    found, memory = _in_memory(memories, (rule, precision, 0), lambda memory: memory.odds(rule, inputs))
    for order in range(1, len(ORDERS)) if memory.trial.read_at else ():
        other, _ = _in_memory(memories, (rule, precision, order), lambda memory: memory.odds(rule, inputs))
        if not _are_alike(found, other):
            raise explain(RollbookError(_SET_ORDER), place=memory.trial.read_at)
    if sum(found.weights) < found.out_of:
        found.further = partial(odds, rule, inputs)
    if key and not memory.world.by_identity:
        finished.keep(key, found, size_of(len(found.weights), found.out_of))
    return found


def can_end(rule: Rule[..., Any], args: tuple[Any, ...]) -> bool:
    try:
        return _in_memory({}, (rule, limits.TAIL, 0), lambda memory: memory.can_end(rule, args))[0]
    except (RollbookError, Unfreezable):
        return True


def _are_alike(first: Odds[Any], second: Odds[Any]) -> bool:
    mine, theirs = (dict(zip(each.identities, each.weights, strict=True)) for each in (first, second))
    slack = 2 * limits.TAIL if first.error or first.tail else 0
    whole = first.out_of * second.out_of
    gaps = (
        abs(mine.get(key, 0) * second.out_of - theirs.get(key, 0) * first.out_of) for key in mine | theirs
    )
    return all(not gap or gap / whole < slack for gap in gaps)


def _retold(error: RollbookError, key: _Key, task: Callable[[Memory], Any]) -> RollbookError:
    """The way to an error is lost in a counted loop. Following it in full finds it, if that is quick."""
    try:
        _in_memory({}, key, task, Lessons(counting=False, branches=limits.BRANCHES // 10))
    except RollbookError as retold:
        if not isinstance(retold, TooBig) or type(retold) is type(error):
            return retold
    return error


def _in_memory(
    memories: dict[Any, Memory], key: _Key, task: Callable[[Memory], T], lessons: Lessons | None = None
) -> tuple[T, Memory]:
    lessons, memory = lessons or Lessons(), memories.pop(key, None)
    while True:
        is_used = memory is not None
        memory = memory or Memory(*key, lessons)
        try:
            found = memory.run(task)
        except Uncountable:
            lessons.counting = is_used
        except Restart:
            pass
        except RollbookError as error:
            is_spent = isinstance(error, TooBig) and memory.budget.is_spent
            if memory.has_counted and not is_spent and type(error) not in (TooBig, Refused):
                raise _retold(error, key, task) from None
            if not (is_used and is_spent):
                raise
        else:
            if memory.lessons.counting and memory.lessons.finer == 1:  # Either can change a tail.
                memories[key] = memory
            while sum(each.budget.spent + 500 for each in memories.values()) > limits.BRANCHES / 2:
                del memories[next(iter(memories))]
            return found, memory
        memory = None
