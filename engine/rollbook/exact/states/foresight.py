"""Telling early that a graph is far too large, from a few random walks through the part not yet found.

If the walks seldom meet one another there must be many states: by Chao's estimate, at least the square of
those that were seen once, over twice those that were seen twice.
"""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rollbook.core import limits
from rollbook.core.errors import TooBig
from rollbook.exact.lowering.machine import Machine, Site
from rollbook.exact.states.freezing import Unfreezable
from rollbook.exact.states.points import Account, Call, Suspension
from rollbook.exact.states.stepping import Going, Stepper, split

_STEPS, _WALKS = 1_200, 12
_MARGIN = 2


def foresee(
    stepper: Stepper, edge: list[Suspension], known: list[Suspension], cost_of_a_state: float, rounds: int = 0
) -> None:
    """Walks start from the `edge` of the known. With `rounds` to come, only a loop's heads are counted."""
    chance, seen, steps = random.Random(len(edge)), Counter[Any](), 0
    for point in chance.choices(edge, k=_STEPS):
        walk = stepper.replay.sampled(lambda: list(_walk(stepper, point, rounds)), chance) or []  # noqa: B023
        seen.update(set(walk))
        if (steps := steps + 1 + len(walk)) > _STEPS:
            break
    stepper.budget.spend(steps * 10)
    found = {(each.site, each.kept) for each in known}
    times = Counter(count for point, count in seen.items() if (point.site, point.kept) not in found)
    states = times[1] ** 2 // (2 * times[2] + 2)
    if states > _MARGIN * limits.STATES or states * cost_of_a_state > _MARGIN * limits.BRANCHES:
        raise TooBig(f"This rule has too many states: about {round(states, -4):,} or more.")


def _walk(stepper: Stepper, point: Suspension, rounds: int) -> Iterator[Suspension]:
    def step(stopped: tuple[Any, ...], account: Account) -> Going:
        site, call, values = split(stopped)
        account.earned += stopped[-1] if site.has_reward else 0
        if site.settles:
            return Going(site.machine.run, site.number, values, account.answer(site, call))
        return stepper.in_place(stopped, make)

    def make(call: Call) -> Any:
        if type(machine := call.callee) is not Machine:
            return stepper.made(call)
        stopped, account = machine.run(0, machine.start(*call, None), None), Account()
        while stopped[0]:
            stopped = stepper.until_stopped(step(stopped, account))
            if stopped[0] and type(stopped[0]) is not Site:
                raise stopped[-1]
        return stopped[-1]

    stopped, account, steps = point._replace(call=(rounds,) if rounds else point.call).stopped(), Account(), 0
    with suppress(Unfreezable):
        while steps < _STEPS // _WALKS:
            stopped = stepper.until_stopped(step(stopped, account))
            if type(site := stopped[0]) is not Site or (site.settles and not (rounds and site is point.site)):
                return
            if site.settles or not rounds:
                steps += 1
                yield Suspension.of(site, stepper.freezer.freeze(stopped[1 : len(stopped) - site.has_reward]))
