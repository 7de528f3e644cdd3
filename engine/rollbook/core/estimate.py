"""An estimate: odds that were counted from many rolls. Each figure's bounds are its 95% interval."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from rollbook.core.odds import NEARLY_0, NEARLY_1, Bounded, Chance, Odds, spread_from

T = TypeVar("T")
U = TypeVar("U")
_Z = 1.959964
"""Standard errors on each side of a 95% interval."""

_FEWEST = 30
"""Rolls that a mean needs, before its error is near enough to normal."""


class Estimate(Odds[T]):
    """Odds from `rolls` rolls. Its chances are floats, and are never 0 or 1: rolling cannot show that.

    `error` is the widest margin that any chance can have.
    """

    reason = ""
    """Why exact odds were refused, in an author's words, if they were tried."""

    def __init__(self, results: Sequence[T], counts: Sequence[int]) -> None:
        self.rolls = sum(counts)
        super().__init__(results, counts, self.rolls, self.margin(0.5))

    def margin(self, chance: Chance) -> float:
        """The half-width of a chance's 95% interval. It takes in Wilson's, which suits rare results too."""
        pull = _Z**2 / self.rolls
        width = math.sqrt(pull * chance * (1 - chance) + pull**2 / 4)
        return float(width + pull * abs(0.5 - chance)) / (1 + pull)

    def share(self, weight: int) -> float:
        return min(max(weight, 0.5), self.rolls - 0.5) / self.rolls

    def bounded(self, weight: int) -> Bounded:
        chance = self.share(weight)
        margin = self.margin(chance)
        least = NEARLY_0 if weight else 0  # What has come up is possible.
        most = NEARLY_1 if weight < self.rolls else 1
        return Bounded(chance, max(chance - margin, least), min(chance + margin, most))

    def _part(
        self, results: list[U], weights: list[int], out_of: int, again: Callable[[Odds[T]], Any]
    ) -> "Estimate[U]":
        part = Estimate(results, weights)
        part.assumed, part.reason = self.assumed, self.reason
        return part

    def _is_wild(self) -> bool:
        """Whether rarer results grow so fast that the variance, and so the margin, has no end."""
        distances = self.of(lambda result: abs(result - self.median()))  # type: ignore[operator]
        near, far, farthest = (distances._reaching(1 - Fraction(1, 10**rarity)) for rarity in (1, 2, 3))
        steps = ((near, far), (far, farthest))
        return bool(near) and all(high**2 > 10 * low**2 for low, high in steps)

    @cached_property
    def bounded_mean(self) -> Bounded | None:
        mean = self._moments.mean
        if self.rolls < _FEWEST or self._is_wild():
            return None
        margin = _Z * math.sqrt(self._moments.variance / (self.rolls - 1)) + self._unseen
        return Bounded(float(mean), mean - margin, mean + margin)

    @cached_property
    def bounded_spread(self) -> Bounded | None:
        if self.bounded_mean is None:
            return None
        mean = self.bounded_mean.value
        squares = self.of(lambda result: (result - mean) ** 2)._moments
        return spread_from(squares.mean, _Z * math.sqrt(squares.variance / self.rolls) + self._unseen**2)

    @property
    def _unseen(self) -> float:
        """What one more roll could add, were it as far out as the farthest so far, or at least 1 away."""
        numbers: Sequence[Any] = self.results
        return float(max(numbers) - min(numbers) or 1) / self.rolls

    @cached_property
    def bounded_median(self) -> Bounded:
        return Bounded(*(self._reaching(0.5 + shift) for shift in (0, -self.error, self.error)))
