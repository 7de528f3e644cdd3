"""Telling early that a graph is far too large, from a few random walks through the part not yet found.

If the walks seldom meet one another there must be many states: by Chao's estimate, at least the square of
those that were seen once, over twice those that were seen twice.
"""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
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
    chance, walks, steps = random.Random(len(edge)), list[list[Suspension]](), 0
    found, most = (
        {(each.site, each.kept) for each in known},
        min(limits.STATES, limits.BRANCHES / cost_of_a_state),
    )
    for enough in _STEPS, 4 * _STEPS:  # The second time, only where the first leaves a doubt.
        while steps < enough:
            walk = partial(_walk, stepper, chance.choice(edge), rounds)
            walks.append(stepper.replay.sampled(lambda: list(walk()), chance) or [])  # noqa: B023
            steps += 1 + len(walks[-1])
        # Walks meet most often where they start, which says little of how far the graph spreads.
        states = max(_fewest(walks, found), _fewest([each[len(each) // 2 :] for each in walks], found))
        if states > _MARGIN * most:
            raise TooBig(f"This rule has too many states: about {round(states, -4):,} or more.")
        if states < most / _MARGIN:
            break
    stepper.budget.spend(_STEPS * 10)


def _fewest(walks: list[list[Suspension]], found: set[tuple[Site, Any]]) -> int:
    seen = Counter(point for walk in walks for point in set(walk) if (point.site, point.kept) not in found)
    times = Counter(seen.values())
    return times[1] ** 2 // (2 * times[2] + 2)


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
