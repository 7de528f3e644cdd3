"""Questions that depend on how dice rank or match, put to icepool's pool evaluator."""

import math
from collections.abc import Hashable, Sequence
from typing import Any

import icepool

from rollbook.exact.budget import Budget
from rollbook.questions import Question, View, fold
from rollbook.values import order

_ADVICE = "Roll fewer or smaller dice, keep fewer of them, or ask fewer questions of one roll."


def evaluate(
    questions: Sequence[Question], pools: Sequence[View], budget: Budget
) -> dict[tuple[Any, ...], int]:
    faces = sorted({face for _, _, _, die in pools for face in die.faces}, key=order)
    rank = {face: index for index, face in enumerate(faces)}
    folds = [fold(question, {slot: slot for slot in range(len(pools))}) for question in questions]
    steps = [step for _, step, _ in folds]
    found: dict[tuple[Any, ...], int] = {}
    calls = 0

    class Questions(icepool.MultisetEvaluator[int, int]):
        def initial_state(self, direction: icepool.Order, /, *_: Any, **__: Any) -> Hashable:
            if direction != icepool.Order.Descending:
                raise icepool.UnsupportedOrder
            return tuple(first for first, _, _ in folds)

        def next_state(self, states: Any, _: icepool.Order, index: int, /, *counts: int) -> Hashable:
            nonlocal calls
            calls += 1
            if not calls % 4096:
                budget.spend(4096 * len(steps) / 3, _ADVICE)
            return tuple(
                [step(state, faces[index], counts) for step, state in zip(steps, states, strict=True)]
            )

        def final_outcome(self, states: Any, /, *_: Any, **__: Any) -> int:
            answers = tuple(each.finish(state) for each, state in zip(folds, states, strict=True))
            return found.setdefault(answers, len(found))

    try:
        result = Questions()(
            *(icepool.Die({rank[f]: w for f, w in die.sides()}).pool(n) for _, _, n, die in pools)
        )
    finally:
        icepool.Pool.clear_cache()  # It has no bound of its own.
    ways = math.prod(sum(die.weights) ** count for _, _, count, die in pools)
    return {
        answers: result.quantity(index) * ways // result.denominator() for answers, index in found.items()
    }
