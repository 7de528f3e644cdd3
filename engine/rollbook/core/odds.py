"""Odds: every result of a rule, with its chance, and how closely each figure drawn from them is known."""

import math
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, compress
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from rollbook.core.errors import RollbookError, TooBig, unknown
from rollbook.core.moments import Moments
from rollbook.core.values import field_names, identity, is_number, order

T = TypeVar("T")
U = TypeVar("U")
Chance = Fraction | float
NEARLY_0, NEARLY_1 = math.nextafter(0, 1), math.nextafter(1, 0)
_FURTHER = (1e-20, 1e-40, 1e-80, 1e-160)
"""The tails to which a rule is followed in turn, for as long as what is left could move its mean."""


class Bounded(NamedTuple):
    """A figure, and the least and the most that the truth may be."""

    value: Any
    low: Any
    high: Any


class Assumption(NamedTuple):
    """A choice that nothing decides, and the first option, which the odds take. A pick's is blank."""

    ask: str
    option: str


class Odds(Mapping[T, Chance]):
    """A mapping from result to probability, in the results' order.

    Probabilities are `Fraction`s, unless `error` is above 0: then they are floats, each within `error` of
    the truth. They add up to 1 less `tail`, the chance of what an open-ended roll left unfollowed.
    """

    further: "Callable[[float], Odds[T]] | None" = None
    """The same odds, followed until their tail is about as small as asked."""
    rolls = 0
    """How many rolls these were estimated from. Exact odds took none."""
    assumed: tuple[Assumption, ...] = ()
    """The choices on which these rest, that have neither an aim nor a `prefer`."""

    def __init__(self, results: Sequence[T], weights: Sequence[int], out_of: int, error: float = 0) -> None:
        self.results = results
        self.weights = weights
        self.out_of = out_of
        self.error = error

    def share(self, weight: int) -> Chance:
        """The chance that a weight stands for."""
        if not self.error:
            return Fraction(weight, self.out_of)
        rounded = weight / self.out_of
        return min(max(rounded, NEARLY_0), NEARLY_1) if 0 < weight < self.out_of else rounded

    def bounded(self, weight: int) -> Bounded:
        """The chance of results that weigh this much. The whole tail may belong with them."""
        chance = self.share(weight)
        most = self.share(weight + self._unfollowed) if self._unfollowed else chance
        if not self.error:
            return Bounded(chance, chance, most)
        low = chance if chance in (0, 1) else max(chance - self.error, NEARLY_0)
        return Bounded(chance, low, most if most in (0, 1) else min(most + self.error, NEARLY_1))

    @cached_property
    def identities(self) -> Sequence[Hashable]:
        """The key that tells each of `results` from the others."""
        return list(map(identity, self.results))

    @cached_property
    def weighed(self) -> list[tuple[T, int]]:
        """Each result and its weight, in order."""
        pairs = zip(*merged_results(self.identities, self.results, self.weights), strict=True)
        if all(type(result) is int for result in self.results):
            return sorted(pairs)
        return sorted(pairs, key=lambda pair: order(pair[0]))

    @cached_property
    def entries(self) -> list[tuple[T, Chance]]:
        """Each result and its chance, in order. Unlike the mapping, this keeps `True` apart from `1`."""
        return [(result, self.share(weight)) for result, weight in self.weighed]

    @cached_property
    def _mapping(self) -> dict[T, Chance]:
        mapping: dict[T, Chance] = {}
        for result, chance in self.entries:
            mapping[result] = mapping[result] + chance if result in mapping else chance
        return mapping

    def __getitem__(self, result: T) -> Chance:
        return self._mapping[result]

    def __iter__(self) -> Iterator[T]:
        return iter(self._mapping)

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"

    @cached_property
    def _unfollowed(self) -> int:
        return self.out_of - sum(self.weights)

    @cached_property
    def tail(self) -> Chance:
        return self.share(self._unfollowed) if self._unfollowed else Fraction(0)

    def field_names(self) -> list[str]:
        kinds = dict.fromkeys(map(type, self.results))
        return list(dict.fromkeys(name for kind in kinds for name in field_names(kind) or ["result"]))

    def of(self, field: str | Callable[[T], Any]) -> "Odds[Any]":
        """The odds of one field of the result, or of any function of it."""
        if callable(field):
            values = list(map(field, self.results))
        else:
            readers = {kind: _reader(kind, field) for kind in set(map(type, self.results))}
            if not any(readers.values()):
                raise unknown("field", field, self.field_names())
            values = [read(result) if (read := readers[type(result)]) else None for result in self.results]
        results, weights = merged_results(list(map(identity, values)), values, self.weights)
        return self._part(results, weights, self.out_of, lambda odds: odds.of(field))

    def given(self, test: Callable[[T], object]) -> "Odds[T] | None":
        """The odds among the results that pass `test`, if any do. The whole tail might pass it too."""
        passing = list(map(test, self.results))
        weights = list(compress(self.weights, passing))
        if not weights:
            return None
        results = list(compress(self.results, passing))
        return self._part(results, weights, sum(weights) + self._unfollowed, lambda odds: odds.given(test))

    def _part(
        self, results: list[U], weights: list[int], out_of: int, again: "Callable[[Odds[T]], Any]"
    ) -> "Odds[U]":
        """Odds that are drawn from these, and that `again` would draw from these followed further."""
        part = Odds(results, weights, out_of, self.error and self.error * (self.out_of / out_of))
        part.assumed = self.assumed
        if further := self.further:
            part.further = lambda precision: again(further(precision))
        return part

    def weight(self, test: Callable[[T], object]) -> int:
        return sum(compress(self.weights, map(test, self.results)))

    def chance(self, test: Callable[[T], object]) -> Chance:
        """The chance of a result that passes `test`."""
        return self.share(self.weight(test))

    def mean(self) -> Chance:
        mean: Chance = _settled("mean", self.bounded_mean)
        return mean

    def spread(self) -> float:
        """The standard deviation."""
        return float(_settled("spread", self.bounded_spread))

    def median(self) -> T:
        """The first result that brings the running chance to a half."""
        median: T = self.bounded_median.value
        return median

    @cached_property
    def _moments(self) -> Moments:
        return Moments(self.results, self.weights, self._unfollowed)

    def _followed_for(self, power: int) -> "Odds[T] | None":
        """These odds, followed until their tail cannot move that moment. None if it always could."""
        odds = self
        for precision in _FURTHER:
            if not self.further or odds._moments.is_settled(power) or odds._moments.is_runaway:
                break
            try:
                odds = self.further(precision)
            except TooBig:
                break
        return odds if odds._moments.is_nearly_settled(power) else None

    @cached_property
    def bounded_mean(self) -> Bounded | None:
        """None if it does not settle."""
        if (odds := self._followed_for(1)) is None:
            return None
        mean, doubt = odds._moments.mean, odds._moments.doubt(1, odds.error)
        return Bounded(float(mean) if self.error else mean, mean - doubt, mean + doubt)

    @cached_property
    def bounded_spread(self) -> Bounded | None:
        """None if it does not settle."""
        odds = self._followed_for(2)
        return (
            None if odds is None else spread_from(odds._moments.variance, odds._moments.doubt(2, odds.error))
        )

    @cached_property
    def bounded_median(self) -> Bounded:
        """A running chance that is a half but for the tail or rounding is taken to be a half."""
        doubt = Fraction(self._unfollowed, self.out_of) + Fraction(self.error)
        median = self._reaching(Fraction(1, 2) - doubt)
        return Bounded(median, median, median)

    def _reaching(self, share: Chance) -> T:
        reached = list(accumulate(weight for _, weight in self.weighed))
        return self.weighed[min(bisect_left(reached, math.ceil(share * self.out_of)), len(reached) - 1)][0]

    def is_numeric(self) -> bool:
        return all(map(is_number, self.results))


def spread_from(variance: Fraction, doubt: Chance) -> Bounded:
    return Bounded(*(math.sqrt(max(each, 0)) for each in (variance, variance - doubt, variance + doubt)))


def _settled(name: str, figure: Bounded | None) -> Any:
    if figure is None:
        raise RollbookError(f"The {name} does not settle: ever rarer results are large enough to move it.")
    return figure.value


def merged_results(
    keys: Sequence[Hashable], results: Sequence[U], weights: Sequence[int]
) -> tuple[list[U], list[int]]:
    merged = dict.fromkeys(keys, 0)
    for key, weight in zip(keys, weights, strict=True):
        merged[key] += weight
    return list(dict(zip(keys, results, strict=True)).values()), list(merged.values())


@lru_cache(maxsize=256)
def _reader(kind: type, field: str) -> Callable[[Any], Any] | None:
    if names := field_names(kind):
        return attrgetter(field) if field in names else None
    return (lambda result: result) if field == "result" else None
