"""Telling early that a graph is far too large, from a few random walks through the part not yet found.

If the walks seldom meet one another there must be many states: by Chao's estimate, at least the square of
those that were seen once, over twice those that were seen twice.
"""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from typing import Any

from rollbook.core import limits
from rollbook.core.errors import TooBig
from rollbook.exact.lowering.machine import Machine, Site
from rollbook.exact.states.freezing import Unfreezable
from rollbook.exact.states.points import Account, Call, Suspension
from rollbook.exact.states.stepping import Going, Stepper, split

_LOOKS = (1_200, 2.0), (4_800, 1.1)
"""The steps of a first look and of a closer one, and the margin that each allows for its own luck."""
_LENGTHS = 6, 6, 20, 100
"""Short walks show how a graph fans out, and long ones how far it goes on."""


def foresee(
    stepper: Stepper, edge: list[Suspension], known: list[Suspension], cost_of_a_state: float, rounds: int = 0
) -> None:
    """Walks start from the `edge` of the known. With `rounds` to come, only a loop's heads are counted."""
    chance, lengths, walks, steps = random.Random(len(edge)), cycle(_LENGTHS), list[list[Suspension]](), 0
    found = {each._replace(call=(None,)) for each in known} if rounds else set(known)
    most = min(limits.STATES, limits.BRANCHES / cost_of_a_state)
    for enough, margin in _LOOKS:
        while steps < enough:
            walk = islice(_walk(stepper, chance.choice(edge), rounds), next(lengths))
            walks.append(stepper.replay.sampled(partial(list, walk), chance) or [])
            steps += 1 + len(walks[-1])
        # Walks meet most often where they start, which says little of how far the graph spreads.
        new = max(_fewest(walks, found), _fewest([each[len(each) // 2 :] for each in walks], found))
        if (states := len(known) + new) > margin * most:
            raise TooBig(f"This rule has too many states: about {states // 1000 * 1000:,} or more.")
        if states < most / 2:
            break
    stepper.budget.spend(12_000)


def _fewest(walks: list[list[Suspension]], found: set[Suspension]) -> int:
    times = Counter(Counter(point for walk in walks for point in set(walk) - found).values())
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

    stopped, account = point._replace(call=(rounds,) if rounds else point.call).stopped(), Account()
    with suppress(Unfreezable):
        while True:
            stopped = stepper.until_stopped(step(stopped, account))
            if type(site := stopped[0]) is not Site or (site.settles and not (rounds and site is point.site)):
                return
            if site.settles or not rounds:
                yield Suspension.of(site, stepper.freezer.freeze(stopped[1 : len(stopped) - site.has_reward]))
