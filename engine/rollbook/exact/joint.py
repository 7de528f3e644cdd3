"""The joint odds of all the questions asked of some throws."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from rollbook import limits
from rollbook.cache import Cache
from rollbook.errors import TooBig
from rollbook.exact.budget import Budget
from rollbook.exact.listing import count_hands, list_hands, pick_weights
from rollbook.exact.sums import add_up, is_additive
from rollbook.hands import tallies
from rollbook.questions import Question, View, asked_of, fold

Answers = tuple[Any, ...]
Table = dict[Answers, tuple[list[Any], list[int]]]
"""For each set of earlier answers, the possible answers to the last question and their joint weights."""

_TABLES: Cache[tuple[Table, int]] = Cache(300_000)


def joint(questions: Sequence[Question], budget: Budget) -> tuple[Table, int]:
    """The table for these questions, and what its weights are out of."""
    serials: dict[int, int] = {}
    key = tuple(
        (kind, _renumber(view, serials), _renumber(detail, serials) if kind == "beats" else detail)
        for kind, view, detail in questions
    )
    if cached := _TABLES.get(key):
        return cached
    pools = sorted({throw for question in key for throw in asked_of(question)}, key=lambda throw: throw[1])
    table: Table = {}
    size = 0
    for answers, weight in _count(key, pools, budget):
        last, weights = table.setdefault(answers[:-1], ([], []))
        last.append(answers[-1])
        weights.append(weight)
        size += 1
    out_of = math.prod(die.out_of**count for _, _, count, die in pools)
    size = size * (1 + out_of.bit_length() // 1000) + sum(len(q[2]) for q in key if q[0] == "pick")
    return _TABLES.keep(key, (table, out_of), size + 10)


def _renumber(view: View, serials: dict[int, int]) -> View:
    """The view with its throws numbered from 0, so that one table serves every roll like it."""
    if view[0] == "dice":
        return "dice", serials.setdefault(view[1], len(serials)), view[2], view[3]
    if view[0] in ("both", "cancel"):
        return view[0], _renumber(view[1], serials), _renumber(view[2], serials)
    return view[0], _renumber(view[1], serials), *view[2:]


def _count(questions: Sequence[Question], pools: list[View], budget: Budget) -> Iterator[tuple[Answers, int]]:
    kind, view, detail = questions[0]
    if all(map(is_additive, questions)):
        yield from add_up(questions, pools, budget)
    elif len(questions) == 1 and kind == "pick" and view[0] == "dice":
        yield from (((i,), weight) for i, weight in pick_weights(view[2], view[3], detail, budget))
    elif len(questions) == 1 and kind == "faces" and view[0] == "dice":
        yield from (((hand,), weight) for hand, weight in list_hands(view[2], view[3], budget))
    elif any(kind in ("faces", "pick") and view[0] == "dice" for kind, view, _ in questions):
        yield from _hand_by_hand(questions, pools, budget).items()
    else:
        from rollbook.exact.pools import evaluate  # The first roll need not wait for icepool.

        yield from evaluate(questions, pools, budget).items()


def _hand_by_hand(questions: Sequence[Question], pools: list[View], budget: Budget) -> dict[Answers, int]:
    ways = math.prod(count_hands(count, die) for _, _, count, die in pools)
    if ways > limits.HANDS:
        raise TooBig(f"These rolls have over {limits.HANDS:,} hands between them. Ask for less than faces().")
    budget.spend(ways * len(questions) / 2)
    folds = [fold(question, {slot: slot for slot in range(len(pools))}) for question in questions]
    found: dict[Answers, int] = {}
    for hands in product(*(list_hands(count, die, budget) for _, _, count, die in pools)):
        faces = tallies([hand for hand, _ in hands])
        answers = []
        for state, step, finish in folds:
            for face, counts in faces:
                state = step(state, face, counts)
            answers.append(finish(state))
        found[tuple(answers)] = found.get(tuple(answers), 0) + math.prod(weight for _, weight in hands)
    return found
