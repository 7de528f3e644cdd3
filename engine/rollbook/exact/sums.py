"""Totals and counts. Each die adds to them whatever the others show, so their odds are a polynomial's power."""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from typing import Any

from rollbook.exact.budget import Budget
from rollbook.questions import Question, View, matches, possible_faces, scorer

Polynomial = dict[int, int]
_ADVICE = "Roll fewer or smaller dice, or ask fewer questions of one roll."


def is_additive(question: Question) -> bool:
    kind, view, _ = question
    if kind not in ("total", "count") or not _is_unordered(view):
        return False
    return kind == "count" or all(
        isinstance(score, int) for score in map(scorer(question), possible_faces(view))
    )


def _is_unordered(view: View) -> bool:
    if view[0] == "both":
        return _is_unordered(view[1]) and _is_unordered(view[2])
    return view[0] == "dice" or (view[0] == "only" and _is_unordered(view[1]))


def _copies(view: View, serial: int, face: Any) -> int:
    """How many times a die of one throw, showing this face, is in the view."""
    if view[0] == "dice":
        return int(view[1] == serial)
    if view[0] == "both":
        return _copies(view[1], serial, face) + _copies(view[2], serial, face)
    return (inner := _copies(view[1], serial, face)) and inner * matches(view[2], face)


def add_up(
    questions: Sequence[Question], pools: Sequence[View], budget: Budget
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Joint weights. The answers are packed into one exponent, each in a digit wide enough for its range."""
    exponents = [[0] * len(die.faces) for _, _, _, die in pools]
    digits = []
    place = 1
    for question in questions:
        score: Callable[[Any], int] = scorer(question)
        lowest = width = 0
        for packed, (_, serial, count, die) in zip(exponents, pools, strict=True):
            scores = [(n := _copies(question[1], serial, face)) and n * score(face) for face in die.faces]
            least = min(scores)
            lowest += count * least
            width += count * (max(scores) - least)
            packed[:] = [so_far + (each - least) * place for so_far, each in zip(packed, scores, strict=True)]
        digits.append((place, width + 1, lowest))
        place *= width + 1

    whole: Polynomial = {0: 1}
    for packed, (_, _, count, die) in zip(exponents, pools, strict=True):
        one: Polynomial = {}
        for exponent, weight in zip(packed, die.weights, strict=True):
            one[exponent] = one.get(exponent, 0) + weight
        whole = _times(whole, _power(one, count, budget), budget)
    for exponent, weight in whole.items():
        yield tuple([exponent // place % width + lowest for place, width, lowest in digits]), weight


def _times(left: Polynomial, right: Polynomial, budget: Budget) -> Polynomial:
    if left == {0: 1}:
        return right
    bits = max(left.values()).bit_length() * max(right.values()).bit_length()
    budget.spend(len(left) * len(right) * (1 + bits / 100_000) / 40, _ADVICE)
    found: Polynomial = {}
    for a, x in left.items():
        for b, y in right.items():
            found[a + b] = found.get(a + b, 0) + x * y
    return found


def _power(base: Polynomial, n: int, budget: Budget) -> Polynomial:
    """By J. C. P. Miller's recurrence, which costs one pass over the result and not one for each die."""
    if n < 2:
        return base if n else {0: 1}
    low = min(base)
    terms = [(exponent - low, weight) for exponent, weight in base.items() if exponent != low]
    top = n * (max(base) - low)
    cost = (len(terms) + 2) * (1 + n * sum(base.values()).bit_length() / 2_000) / 25
    budget.spend(min(top, n * len(terms)) * cost, _ADVICE)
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
                budget.spend(cost, _ADVICE)
        if not waiting:
            return found
        k = heappop(waiting)
        weight = sums.pop(k) // (k * base[low])
