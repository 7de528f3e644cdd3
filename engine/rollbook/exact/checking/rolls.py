"""The check's rolls, and whether their results could have come from the odds that were found."""

import math
from collections import Counter
from collections.abc import Hashable
from itertools import accumulate, islice
from typing import Any, NamedTuple

from rollbook.core import progress
from rollbook.core.errors import Place, clip
from rollbook.core.language import say
from rollbook.core.odds import Odds
from rollbook.core.roll import Roll
from rollbook.core.values import label
from rollbook.exact.guarding.watching import Changed, Watch
from rollbook.rolling.lean import LeanDice
from rollbook.rolling.sampling import UNFINISHED, Sampler, key_of

FALSE_ALARM = 1e-9
_UNFINISHED = 3
"""After so many rolls that are too long to finish, no more are made."""


class _Logging(LeanDice):
    thrown: list[Roll]

    def roll(self, count: int, die: Any, **options: Any) -> Roll:
        # A call that spreads nothing is far quicker.
        roll = LeanDice.roll(self, count, die, **options) if options else LeanDice.roll(self, count, die)
        self.thrown.append(roll)
        return roll


class Made(NamedTuple):
    """One roll: its result, the identity of that, and its throws in order."""

    result: Any
    key: Hashable
    thrown: list[Roll]


class Rolls:
    """Making them raises the rule's own errors."""

    def __init__(self, sampler: Sampler, count: int) -> None:
        self.count, self.made = count, list[Made]()
        self.was_interrupted = False
        self._sampler, self._dice, self._unfinished = sampler, _Logging(sampler.seed), 0
        self._stream = sampler.results(self._dice, may_not_finish=True)

    def make(self, watch: Watch, work: float = math.inf) -> None:
        """Make those that are left, or as many as that much work allows."""
        sampler, dice, before = self._sampler, self._dice, len(self.made)
        self.was_interrupted = True
        with sampler.without_other_chance():
            while len(self.made) < self.count and self._unfinished < _UNFINISHED and dice.work < work:
                dice.thrown = []
                try:
                    try:
                        result = next(self._stream)
                    finally:
                        watch.check()
                except Changed as changed:
                    raise changed.error(self._line_of_change(watch) or sampler.place) from None
                self.made.append(Made(result, key_of(result), dice.thrown))
                self._unfinished += result is UNFINISHED
                progress.report(say("Checking the odds"))
            if before < len(self.made) == self.count > 20 and not self._unfinished:
                sampler.check_repeatable([each.key for each in self.made[: self.count // 20]])
        self.was_interrupted = False

    def _line_of_change(self, watch: Watch) -> Place | None:
        def again() -> None:
            try:
                list(islice(self._sampler.results(LeanDice(self._sampler.seed), True), len(self.made) + 1))
            finally:
                watch.check()

        return watch.line_of_change(again)

    def disagreement(self, odds: Odds[Any]) -> str:
        """Each test is a bound that holds for any number of rolls, and they share `FALSE_ALARM`."""
        seen = Counter(each.key for each in self.made if each.key is not UNFINISHED)
        unknown, doubt = self.count - seen.total(), float(odds.tail) + odds.error
        weights: dict[Hashable, int] = dict(zip(odds.identities, odds.weights, strict=True))
        surprise = math.log(4 * (len(weights) + 1) / FALSE_ALARM)
        strangers = [each.result for each in self.made if each.key in seen and each.key not in weights]
        if _surprise(len(strangers), self.count, doubt) > surprise:
            return f"It gave {clip(label(strangers[0]))}, which the odds say that it cannot."
        common = [key for key, weight in weights.items() if 20 * weight > odds.out_of]
        for key in weights.keys() & {*seen, *common}:
            chance, missed = weights[key] / odds.out_of, self.count - seen[key] - unknown
            most, least = chance + doubt + 1e-300, chance - odds.error - 1e-15
            if (
                max(_surprise(seen[key], self.count, most), _surprise(missed, self.count, 1 - least))
                > surprise
            ):
                return f"One result came in {seen[key]} of {self.count} rolls, and its odds are {chance:.2%}."
        if self.count > 20 and set(map(type, weights)) == {int}:  # By Dvoretzky, Kiefer and Wolfowitz.
            order = sorted(weights)  # type: ignore[type-var]
            gap = (
                math.sqrt(math.log(4 / FALSE_ALARM) / (2 * self.count))
                + doubt
                + (unknown + len(strangers)) / self.count
            )
            running = zip(
                accumulate(map(seen.__getitem__, order)),
                accumulate(map(weights.__getitem__, order)),
                strict=True,
            )
            if any(abs(times / self.count - weight / odds.out_of) > gap for times, weight in running):
                return "Its results run higher or lower than the odds say."
        return ""


def _surprise(times: int, rolls: int, chance: float) -> float:
    """By Chernoff's bound, coming so often has a chance of at most e to minus this."""
    if (share := times / rolls) <= chance:
        return 0
    rest = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0
    return rolls * (share * math.log(share / chance) + rest) if chance > 0 else math.inf
