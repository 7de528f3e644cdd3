"""Estimating a rule's odds by rolling it many times. Work is counted, so every machine makes as many."""

from collections import Counter
from collections.abc import Hashable
from itertools import islice
from typing import Any

from rollbook.core import progress
from rollbook.core.errors import RollbookError
from rollbook.core.estimate import Estimate
from rollbook.core.language import say
from rollbook.core.remembering import remembering
from rollbook.core.rule import Rule
from rollbook.core.values import identity
from rollbook.rolling.lean import LeanDice
from rollbook.rolling.sampling import Sampler

ROLLS = 10_000
"""Enough for a margin within one point."""

FEWEST_ROLLS = 400
"""Enough for a margin within five points, however much work each roll is."""

WORK = 30_000_000
"""No more than `FEWEST_ROLLS` are made past this much of `LeanDice.work`."""

_REPEATED = 20
"""So many of the rolls are made again at the end, to catch a rule that remembers earlier ones."""


def estimate(rule: Rule[..., Any], inputs: dict[str, Any], rolls: int | None = None) -> Estimate[Any]:
    """`inputs` have been read already. Any choice is made as in exact odds."""
    if rolls is not None and (type(rolls) is not int or rolls < 1):
        raise RollbookError(f"An estimate takes a whole number of rolls, 1 or more, not {rolls!r}.")
    sampler = Sampler(rule, (), inputs)
    dice, most = LeanDice(sampler.seed), rolls or ROLLS
    keys: list[Hashable] = []
    results: dict[Hashable, Any] = {}
    with remembering(), sampler.without_other_chance():
        stream = sampler.results(dice)
        while len(keys) < most and (rolls or len(keys) < FEWEST_ROLLS or dice.work <= WORK):
            some = list(islice(stream, min(20, most - len(keys))))
            keys += (new := list(map(identity, some)))
            results.update(zip(new, some, strict=True))
            progress.report(say("Estimating the odds"))
        sampler.check_repeatable(keys[:_REPEATED])
    found = Estimate(list(results.values()), list(Counter(keys).values()))
    found.assumed = tuple(dice.assumed)
    return found
