"""Odds that have been checked. On any disagreement they are worked out again with less trust, or refused."""

import math
import warnings
from typing import Any

from rollbook.core import limits
from rollbook.core.errors import DISAGREEMENT, RollbookError, TooBig, explain
from rollbook.core.odds import Odds
from rollbook.exact.checking.rolls import Rolls
from rollbook.exact.lessons import Lessons, with_less_trust
from rollbook.exact.memory import Memory, Subject, Unconfirmed, in_memory
from rollbook.exact.sets import ORDERS
from rollbook.rolling.sampling import Sampler

_AT_FIRST = 200_000
"""The work of the rolls that are made before the odds are worked out."""

_SET_ORDER = (
    "The odds depend on the order of this set, which differs from one computer to the next. "
    "Use a list or a tuple, or sort it."
)


class _Disagreement(Exception):
    pass


class _Unordered(Exception):
    """The odds depend on the order of a set of whole numbers, which only the set itself knows."""


def checked_odds(sampler: Sampler, subject: Subject, count: int) -> tuple[Odds[Any], Memory]:
    """`count` is how many rolls the check makes. Some come first, as they find most errors soonest."""
    rule, args, kwargs = sampler.rule, sampler.args, sampler.kwargs
    rolls = Rolls(sampler, count)

    def roll(memory: Memory, work: float = math.inf) -> None:
        if len(rolls.made) == count:
            return
        with memory.world.guards.switched(on=False), memory.budget.waived():
            rolls.make(memory.world.watch, work)

    def task(memory: Memory) -> Odds[Any]:
        nonlocal rolls
        if rule.aim or rolls.was_interrupted:  # An aim's choices are this memory's.
            rolls = Rolls(sampler, count)
        if not rule.aim:
            roll(memory, _AT_FIRST)
        with sampler.without_other_chance(memory.world.names):  # It may be on a way that no roll takes.
            odds, summary = memory.odds(rule, args, kwargs)
        if memory.trial.read_at:
            _compare_orders(sampler, memory, odds)
        roll(memory)
        with memory.budget.waived():
            found = count and (rolls.disagreement(odds) or memory.lockstep.disagreement(summary, rolls))
        if found:
            raise _Disagreement(found)
        return odds

    doubt: Exception | None = None
    for lessons in (None, *with_less_trust()):
        if isinstance(doubt, _Unordered) and lessons and lessons.lowers:
            continue
        try:
            found = in_memory(subject, task, lessons)
        except RollbookError as error:
            if isinstance(doubt, _Disagreement) or (doubt and isinstance(error, TooBig)):
                break
            raise
        except (_Disagreement, _Unordered, Unconfirmed) as error:
            doubt = doubt if isinstance(doubt, _Disagreement) else error
        else:
            if doubt and not isinstance(doubt, _Unordered):
                _report(sampler, doubt, "Its odds were worked out again, more slowly, and those agree.")
            return found
    if isinstance(doubt, _Disagreement):
        _report(sampler, doubt, "No exact odds are given for it.")
    raise explain(TooBig(_WHY_NOT[type(doubt)].format(doubt)), place=sampler.place)


_WHY_NOT: dict[type, str] = {
    _Disagreement: "The exact odds failed their check, so they are not given. {}",
    _Unordered: "These odds depend on the order of a set of numbers, and are too many to replay. Sort it.",
    Unconfirmed: "Working out these odds met an error that rolling the rule has not: {}",
}


def _report(sampler: Sampler, doubt: Exception, outcome: str) -> None:
    what = (
        doubt
        if isinstance(doubt, _Disagreement)
        else f"The engine met an error that it does not raise: {doubt}"
    )
    where = f"{sampler.rule.name} ({sampler.place})"
    warnings.warn(
        f"{DISAGREEMENT}, with {where}. {what} {outcome} Please report this rule.",
        RuntimeWarning,
        stacklevel=2,
    )


def _compare_orders(sampler: Sampler, memory: Memory, odds: Odds[Any]) -> None:
    for order in range(1, len(ORDERS)):
        lessons = Lessons(memory.lessons.without, memory.lessons.lowers)
        with memory.world.guards.switched(on=False):
            (other, _), tried = in_memory(
                memory.subject._replace(order=order),
                lambda m: m.odds(sampler.rule, sampler.args, sampler.kwargs),
                lessons,
            )
        if not _are_alike(odds, other):
            if memory.trial.has_words or tried.trial.has_words:
                raise explain(RollbookError(_SET_ORDER), place=memory.trial.read_at)
            raise _Unordered


def _are_alike(first: Odds[Any], second: Odds[Any]) -> bool:
    mine, theirs = (dict(zip(each.identities, each.weights, strict=True)) for each in (first, second))
    slack = 2 * limits.TAIL if first.error or first.tail else 0
    whole = first.out_of * second.out_of
    gaps = (
        abs(mine.get(key, 0) * second.out_of - theirs.get(key, 0) * first.out_of) for key in mine | theirs
    )
    return all(not gap or gap / whole < slack for gap in gaps)
