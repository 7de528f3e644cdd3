"""The joint odds of all the questions asked of some throws."""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from rollbook.core import limits
from rollbook.core.cache import COUNTED, size_of
from rollbook.core.errors import TooBig
from rollbook.core.questions import Faces, Pick, Question, throws_of
from rollbook.core.values import identity, in_order
from rollbook.core.views import Throw, is_whole
from rollbook.exact.budget import Budget
from rollbook.exact.counting.dealing import deal
from rollbook.exact.counting.kept import is_kept_sum, kept_sums
from rollbook.exact.counting.listing import count_hands, list_hands, pick_weights
from rollbook.exact.counting.sums import Counts, add_up, is_additive


class Joint(NamedTuple):
    following: dict[Hashable, tuple[list[Any], list[int]]]
    """By the identity of the earlier answers: the answers to the last question, and their joint weights."""
    cost: float


def joint(questions: tuple[Question, ...], budget: Budget) -> Joint:
    """It costs the same whether or not it has been worked out before, so that no refusal depends on that."""
    known: Joint | None = COUNTED.get(questions)
    if known:
        budget.spend(known.cost)
        return known
    before = budget.spent
    pools = sorted({throw for each in questions for throw in throws_of(each)}, key=lambda throw: throw.slot)
    counts = _count(questions, pools, budget)
    budget.spend(len(counts) / 5)
    following: dict[Hashable, tuple[list[Any], list[int]]] = {}
    if len(questions) == 1:
        following[()] = [answers[0] for answers, _ in counts], [weight for _, weight in counts]
    else:
        for answers, weight in counts:
            last, weights = following.setdefault(identity(answers[:-1]), ([], []))
            last.append(answers[-1])
            weights.append(weight)
    out_of = math.prod(pool.die.out_of**pool.count for pool in pools)
    size = size_of(len(counts) + 2 * len(following), out_of)
    size += sum(len(each.ranked) for each in questions if type(each) is Pick)
    return COUNTED.keep(questions, Joint(following, budget.spent - before), size)  # type: ignore[no-any-return]


def _count(questions: Sequence[Question], pools: list[Throw], budget: Budget) -> Counts:
    first = questions[0]
    if all(map(is_additive, questions)):
        return add_up(questions, pools, budget)
    if any(_deals(each) > limits.HANDS for each in questions):
        raise TooBig(
            f"This draw has over {limits.HANDS:,} different hands, too many for faces(). Ask the hand, as "
            "in deck.draw(5).sets(lambda card: card.rank) or .count(lambda card: card.suit == 'hearts')."
        )
    if any(pool.left for pool in pools) or any(getattr(each, "alike", None) for each in questions):
        return deal(questions, budget)
    if len(pools) == 1 and all(map(is_kept_sum, questions)):
        return kept_sums(questions, pools[0], budget)
    if len(questions) == 1 and type(first) is Pick and type(pool := first.view) is Throw:
        return [((at,), weight) for at, weight in pick_weights(pool.count, pool.die, first.ranked, budget)]
    if len(questions) == 1 and type(first) is Faces and is_whole(first.view):
        loose = [throw for throw in throws_of(first) if throw.count and len(throw.die.faces) > 1]
        if len(loose) < 2:
            held = [
                face
                for throw in throws_of(first)
                if throw not in loose
                for face in throw.die.faces * throw.count
            ]
            hands = list_hands(loose[0].count, loose[0].die, budget) if loose else [((), 1)]
            return [((in_order([*hand, *held]) if held else hand,), weight) for hand, weight in hands]
    for each in questions:
        if type(each) is Faces and is_whole(each.view) and _hands(each) > limits.HANDS:
            raise TooBig(
                f"These rolls have over {limits.HANDS:,} hands between them. Ask for less than faces()."
            )
    return deal(questions, budget)


def _deals(question: Question) -> int:
    """No more than the number of different hands, where it asks for every card of a draw."""
    if type(question) is not Faces or question.alike or type(draw := question.view) is not Throw:
        return 0
    return math.comb(sum(map(bool, draw.left)), draw.count)


def _hands(question: Question) -> int:
    """No more than the number of different hands."""
    throws = throws_of(question)
    return max(
        count_hands(sum(t.count for t in throws if set(each.die.keys) <= set(t.die.keys)), each.die)
        for each in throws
    )
