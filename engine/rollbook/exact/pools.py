"""Questions that depend on how dice rank or match, put to icepool's pool evaluator."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import icepool

from rollbook.exact.budget import FEWER_DICE, Budget
from rollbook.exact.sums import Counts, is_whole_sum
from rollbook.questions import Question, View, asked_of, fold, is_whole, size, throws
from rollbook.values import in_order


def evaluate(questions: Sequence[Question], budget: Budget) -> Counts:
    thrown = {throw for question in questions for throw in asked_of(question)}
    faces = in_order({face for _, _, _, die in thrown for face in die.faces})
    dice = sum(count for _, _, count, _ in thrown)
    # icepool recurses once for each face, and lists each level's moves before it calls back.
    budget.spend(len(faces) * (len(faces) / 2 + dice * (1 + dice / 20)), FEWER_DICE)
    pools, questions, ordered = _over_pools(questions)
    folds = [fold(question, {slot: slot for slot in range(len(pools))}) for question in questions]
    steps = [step for _, step, _ in folds]
    found: Counts = {}
    unpaid = 0.0
    latest: Any = None

    class Questions(icepool.MultisetEvaluator[int, int]):
        def initial_state(self, direction: icepool.Order, /, *_: Any, **__: Any) -> Hashable:
            if ordered and direction != icepool.Order.Descending:
                raise icepool.UnsupportedOrder
            return tuple(first for first, _, _ in folds)

        def next_state(self, states: Any, _: icepool.Order, index: int, /, *counts: int) -> Hashable:
            nonlocal unpaid, latest
            unpaid += len(steps) / 2 if counts == latest else 1.5 + dice / 30
            latest = counts
            if unpaid > 500:
                budget.spend(unpaid, FEWER_DICE)
                unpaid = 0
            return tuple([step(state, faces[index], counts) for step, state in zip(steps, states)])  # noqa: B905

        def final_outcome(self, states: Any, /, *_: Any, **__: Any) -> int:
            answers = tuple(each.finish(state) for each, state in zip(folds, states, strict=True))
            return found.setdefault(answers, len(found))

    rank = {face: index for index, face in enumerate(faces)}
    try:
        result = Questions()(*(_pool(view, rank) for view in pools))
    finally:
        icepool.Pool.clear_cache()  # It has no bound of its own.
    ways = math.prod(sum(die.weights) ** count for _, _, count, die in thrown)
    return {answers: result.quantity(i) * ways // result.denominator() for answers, i in found.items()}


def _pool(view: View, rank: dict[Any, int]) -> Any:
    if view[0] == "ranks":
        dice_in = size(view[1]) or 0
        return _pool(view[1], rank)[max(0, dice_in - view[3]) : max(0, dice_in - view[2])]  # Lowest first.
    dice: Counter[Any] = Counter()
    for _, _, count, die in throws(view):
        dice[icepool.Die({rank[face]: weight for face, weight in die.sides()})] += count
    return icepool.Pool(dice)


def _is_sliced(view: View) -> bool:
    return _is_sliced(view[1]) if view[0] == "ranks" else is_whole(view)


def _over_pools(questions: Sequence[Question]) -> tuple[list[View], list[Question], bool]:
    """The largest pools that share no throw, the questions in terms of those, and whether order matters.

    icepool is far quicker with a mixed pool than with its throws apart, and skips dice that are not kept.
    """
    for is_pool in (_is_sliced, is_whole, lambda view: view[0] == "dice"):
        pools: dict[View, int] = {}
        kinds: set[str] = set()
        rewritten = [
            (
                kind,
                _replace(view, is_pool, pools, kinds),
                _replace(detail, is_pool, pools, kinds) if kind == "beats" else detail,
            )
            for kind, view, detail in questions
        ]
        serials = [throw[1] for pool in pools for throw in throws(pool)]
        if len(serials) == len(set(serials)):
            break
    ordered = "ranks" in kinds or not all(each[0] == "sets" or is_whole_sum(each) for each in questions)
    return list(pools), rewritten, ordered


def _replace(view: View, is_pool: Callable[[View], bool], pools: dict[View, int], kinds: set[str]) -> View:
    if is_pool(view):
        return "dice", pools.setdefault(view, len(pools))
    kinds.add(view[0])
    if view[0] in ("both", "cancel"):
        return view[0], _replace(view[1], is_pool, pools, kinds), _replace(view[2], is_pool, pools, kinds)
    return view[0], _replace(view[1], is_pool, pools, kinds), *view[2:]
