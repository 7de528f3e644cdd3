"""Totals and counts. A die adds to them whatever the others show, so their odds are a polynomial's power."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from itertools import chain
from operator import add, mul
from typing import Any, TypeVar

from rollbook.core.cache import counted
from rollbook.core.die import Die
from rollbook.core.questions import Count, Question, Total, over
from rollbook.core.views import Both, Only, Throw, View, possible_faces
from rollbook.exact.budget import FEWER_DICE, Budget

T = TypeVar("T")
Polynomial = dict[int, int]
Counts = list[tuple[tuple[Any, ...], int]]
"""Each combination of answers, with its weight."""


def is_whole_sum(question: Question) -> bool:
    """Whether a question is a count, or a total of whole numbers."""
    if type(question) is Total and not question.score:
        return all(isinstance(face, int) for face in possible_faces(question.view))
    return type(question) in (Total, Count)


def is_additive(question: Question) -> bool:
    return is_unordered(question.view) and is_whole_sum(question)


def is_unordered(view: View) -> bool:
    """Whether a die's place in the view depends on its own face alone."""
    if type(view) is Both:
        return is_unordered(view.left) and is_unordered(view.right)
    return type(view) is Throw or (type(view) is Only and is_unordered(view.inner))


def scorer(question: Question) -> Callable[[Any], int]:
    """What one die adds to a whole sum."""
    return (question.score or int) if type(question) is Total else lambda face: 1


def _copies(view: Any, slot: int, face: Any) -> int:
    """How many times a die of one throw, showing this face, is in the view."""
    if type(view) is Throw:
        return int(view.slot == slot)
    if type(view) is Both:
        return _copies(view.left, slot, face) + _copies(view.right, slot, face)
    return (inner := _copies(view.inner, slot, face)) and inner * view.match(face)


class Packing:
    """Several answers as one exponent, each in a digit wide enough for any sum of its `scores`."""

    def __init__(self, scores: Sequence[Sequence[int]], dice: int) -> None:
        self.places = [1]
        self._lowest = [dice * min([0, *each]) for each in scores]
        for each, lowest in zip(scores, self._lowest, strict=True):
            self.places.append(self.places[-1] * (dice * max([0, *each]) - lowest + 1))

    def unpack(self, weights: Polynomial) -> Counts:
        if len(self._lowest) == 1:
            return [((exponent,), weight) for exponent, weight in weights.items()]
        floor = sum(map(mul, self._lowest, self.places))
        digits = list(zip(self.places, self.places[1:], self._lowest, strict=False))
        return [
            (tuple([(exponent - floor) % above // place + lowest for place, above, lowest in digits]), weight)
            for exponent, weight in weights.items()
        ]


def add_up(questions: Sequence[Question], pools: Sequence[Throw], budget: Budget) -> Counts:
    if len(questions) == 1:  # Its answers need no packing.
        [uncounted] = map(_uncounted, questions)
        ones = [_one(uncounted, pool.slot, pool.die, pool.left) for pool in pools]
        return [((total,), weight) for total, weight in _product(ones, pools, budget).items()]
    scores = [[_scores(each, pool.slot, pool.die) for pool in pools] for each in map(_uncounted, questions)]
    packing = Packing([list(chain(*each)) for each in scores], sum(pool.count for pool in pools))
    ones = [
        _terms(
            [sum(map(mul, face, packing.places)) for face in zip(*own, strict=True)],
            pool.left or pool.die.weights,
        )
        for pool, *own in zip(pools, *scores, strict=True)
    ]
    return packing.unpack(_product(ones, pools, budget))


def _uncounted(question: Question) -> Question:
    """What one die adds does not depend on how many there are."""
    return over(question, lambda view: view.over(lambda throw: Throw(throw.slot, 0, throw.die)))


def _product(ones: Sequence[Polynomial], pools: Sequence[Throw], budget: Budget) -> Polynomial:
    whole: Polynomial = {}
    for one, pool in zip(ones, pools, strict=True):
        own = (_drawn if pool.left else power)(one, pool.count, budget)
        whole = pairwise(add, whole, own, budget) if whole else own
    return whole


def _terms(exponents: Sequence[int], weights: Sequence[int]) -> Polynomial:
    terms = dict.fromkeys(exponents, 0)
    for exponent, weight in zip(exponents, weights, strict=True):
        terms[exponent] += weight
    return terms


@counted(len)
def _one(question: Question, slot: int, die: Die, left: tuple[int, ...]) -> Polynomial:
    return _terms(_scores(question, slot, die), left or die.weights)


@counted(len)
def _scores(question: Question, slot: int, die: Die) -> list[int]:
    """What a die of this throw adds to the answer, for each of its faces."""
    score, view = scorer(question), question.view
    if type(view) is Throw and view.slot == slot:
        return list(map(score, die.faces))
    return [(copies := _copies(view, slot, face)) and copies * score(face) for face in die.faces]


def pairwise(
    operator: Callable[[Any, Any], T], left: dict[Any, int], right: dict[Any, int], budget: Budget
) -> dict[T, int]:
    """The weights of an operator's results, on two things that are independent."""
    if not (left and right):
        return {}
    bits = max(left.values()).bit_length() * max(right.values()).bit_length()
    is_whole = operator is not Fraction and type(next(iter(left))) is type(next(iter(right))) is int
    cost = 1 if not is_whole else 1 / 8 if operator is mul else 1 / 25  # Products are mostly different.
    budget.spend(len(left) * len(right) * (cost + bits / 4_000_000), FEWER_DICE)
    found: dict[T, int] = {}
    so_far, others = found.get, list(right.items())
    for a, x in left.items():
        for b, y in others:
            result = operator(a, b)
            found[result] = so_far(result, 0) + x * y
    return found


def _drawn(copies: Polynomial, n: int, budget: Budget) -> Polynomial:
    """The sums of `n` cards. `taken[k]` has those of `k` cards, from the values so far."""
    taken: list[Polynomial] = [{0: 1}, *({} for _ in range(n))]
    to_come = sum(copies.values())
    for value, there in sorted(copies.items(), key=lambda each: each[1]):
        to_come -= there
        for before in [each for each in reversed(range(n)) if taken[each]]:
            sums, counts = taken[before], range(max(1, n - before - to_come), min(there, n - before) + 1)
            budget.spend((len(sums) + 3) * len(counts) * (1 + n / 200) / 30, FEWER_DICE)
            for count in counts:
                into, ways, shift = taken[before + count], math.comb(there, count), count * value
                for exponent, weight in sums.items():
                    into[exponent + shift] = into.get(exponent + shift, 0) + weight * ways
    return taken[n]


def power(base: Polynomial, n: int, budget: Budget) -> Polynomial:
    """By J. C. P. Miller's recurrence, which costs one pass over the result and not one for each die."""
    if n < 2:
        return base if n else {0: 1}
    low = min(base)
    terms = [(exponent - low, weight) for exponent, weight in base.items() if exponent != low]
    top = n * (max(base) - low)
    cost = (len(terms) + 2) * (1 + n * sum(base.values()).bit_length() / 2_000) / 25
    budget.spend(min(top, n * len(terms)) * cost, FEWER_DICE)
    paid = n * len(terms)
    found: Polynomial = {}
    sums: Polynomial = {}
    waiting: list[int] = []
    k, weight = 0, base[low] ** n
    while True:
        if weight:
            found[k + n * low] = weight
            for step, ways in terms:
                if k + step in sums:
                    sums[k + step] += (n * step - k) * ways * weight
                elif k + step <= top:
                    sums[k + step] = (n * step - k) * ways * weight
                    heappush(waiting, k + step)
            if len(found) > paid:
                budget.spend(cost, FEWER_DICE)
        if not waiting:
            return found
        k = heappop(waiting)
        weight = sums.pop(k) // (k * base[low])
