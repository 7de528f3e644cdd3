"""Telling early that a graph is far too large, from a few random walks through the part not yet found.

If the walks seldom meet one another there must be many states: by Chao's estimate, at least the square of
those that were seen once, over twice those that were seen twice.
"""

import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rollbook.core import limits
from rollbook.core.errors import TooBig
from rollbook.exact.lowering.machine import Machine, Site
from rollbook.exact.solving.search import Search
from rollbook.exact.states.freezing import Unfreezable
from rollbook.exact.states.parts import thaw
from rollbook.exact.states.points import Call, Suspension
from rollbook.exact.states.stepping import Going, Stepper

_STEPS, _WALKS = 1_200, 12
_MARGIN = 2


def foresee(stepper: Stepper, search: Search) -> None:
    points = [each.key for each in search.waiting if type(each.key) is Suspension]
    chance, seen, steps = random.Random(len(points)), Counter[Any](), 0
    for point in chance.sample(points, min(len(points), _STEPS)):
        walk = stepper.replay.sampled(lambda: list(_walk(stepper, point)), chance)  # noqa: B023
        seen.update(set(walk or ()))
        if (steps := steps + 1 + len(walk or ())) > _STEPS:
            break
    stepper.budget.spend(steps * 10)
    keys = (each.key for each in (*search.rows, *search.waiting) if type(each.key) is Suspension)
    found = {(stepper.freezer.itself(each.site), *each.call, *each.kept) for each in keys}
    times = Counter(count for key, count in seen.items() if key not in found)
    states = times[1] ** 2 // (2 * times[2] + 2)
    if states > _MARGIN * limits.STATES or states * search.cost_of_a_state > _MARGIN * limits.BRANCHES:
        raise TooBig(f"This rule has too many states: about {round(states, -4):,} or more.")


def _walk(stepper: Stepper, point: Suspension) -> Iterator[Any]:
    def make(call: Call) -> Any:
        if type(machine := call.callee) is not Machine:
            return stepper.made(call)
        stopped, earned = machine.run(0, machine.start(*call, None), None), 0
        while site := stopped[0]:
            earned += stopped[-1] if site.has_reward else 0
            going = stepper.in_place((site, abs, 0, *stopped[1:]) if site.settles else stopped, make)
            stopped = going.run(going.number, going.values, earned if site.settles else going.answer)
            earned *= not site.settles
        return stopped[-1]

    stopped = point.site, *thaw(point.call + point.kept, []), *[0] * point.site.has_reward
    for _ in range(_STEPS // _WALKS):
        going: Going = stepper.in_place(stopped, make)
        stopped = stepper.until_stopped(going)
        if type(site := stopped[0]) is not Site or site.settles:
            return
        try:
            yield stepper.freezer.freeze(stopped[:-1] if site.has_reward else stopped)
        except Unfreezable:
            return
