"""Totals and counts of the highest or lowest dice of one throw, such as the best three of 4d6."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

from rollbook.core.questions import Question
from rollbook.core.values import identity
from rollbook.core.views import Only, Ranks, Throw, possible_faces
from rollbook.exact.budget import FEWER_DICE, Budget
from rollbook.exact.counting.sums import Counts, Packing, Polynomial, is_whole_sum, scorer


def is_kept_sum(question: Question) -> bool:
    view = question.view
    while type(view) is Only:
        view = view.inner
    while type(view) is Ranks:
        view = view.inner
    return type(view) is Throw and is_whole_sum(question)


def _ranks(view: Any) -> range:
    if type(view) is Throw:
        return range(view.count)
    return _ranks(view.inner)[view.start : view.stop] if type(view) is Ranks else _ranks(view.inner)


def kept_sums(questions: Sequence[Question], pool: Throw, budget: Budget) -> Counts:
    """Deal out the faces from the kept end, and stop as soon as no other die can add anything."""
    count, die = pool.count, pool.die
    scores = []
    for question in questions:
        score, shown = scorer(question), set(map(identity, possible_faces(question.view)))
        scores.append(
            [score(face) if key in shown else 0 for key, face in zip(die.keys, die.faces, strict=True)]
        )
    packing = Packing(scores, count)
    sides: list[Any] = list(zip(die.weights, zip(*scores, strict=True), strict=True))
    kept = [_ranks(question.view) or range(0) for question in questions]
    mirrored = [range(count - ranks.stop, count - ranks.start) if ranks else ranks for ranks in kept]
    if max(ranks.stop for ranks in mirrored) < max(ranks.stop for ranks in kept):
        kept = mirrored
    else:
        sides.reverse()
    if not count:
        return packing.unpack({0: 1})
    lasts = [1]  # For each face, from the last: how many dice may still add something.
    for _, face_scores in reversed(sides):
        lasts.append(max([lasts[-1], *(ranks.stop for ranks in compress(kept, face_scores))]))

    bits = count * die.out_of.bit_length()
    rest = sum(die.weights)
    ended: Polynomial = {}
    dealt: list[Polynomial] = [{0: 1}, *({} for _ in range(lasts[-1] - 1))]
    for (weight, face_scores), last in zip(sides, reversed(lasts), strict=False):
        while len(dealt) > last:
            ways = rest ** (count - len(dealt) + 1)
            for exponent, so_far in dealt.pop().items():
                ended[exponent] = ended.get(exponent, 0) + so_far * ways
        rest -= weight
        worth = [0]  # The exponent if the first so many dice all showed this face.
        for rank in range(last):
            parts = zip(kept, face_scores, packing.places, strict=False)
            worth.append(worth[-1] + sum([each * place for ranks, each, place in parts if rank in ranks]))
        for before in reversed(range(last)):
            if not (sums := dealt[before]):
                continue
            left = count - before
            budget.spend((last - before) * (len(sums) + 10 + bits / 30) * (1 + bits / 1_500) / 35, FEWER_DICE)
            enough = (weight + rest) ** left - rest**left
            for after in range(before + 1, last + 1):
                ways = enough
                if after < last:
                    ways = math.comb(left, after - before) * weight ** (after - before) if rest else 0
                    enough -= ways * rest ** (count - after)
                into, shift = dealt[after] if after < last else ended, worth[after] - worth[before]
                for exponent, so_far in sums.items() if ways else ():
                    into[exponent + shift] = into.get(exponent + shift, 0) + so_far * ways
    return packing.unpack(ended)
