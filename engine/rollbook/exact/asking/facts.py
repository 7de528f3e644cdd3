"""Dice that have been thrown and not looked at. All that is known of them is the answers so far."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from rollbook.core.questions import Question, over
from rollbook.core.roll import Throws
from rollbook.core.values import Token, identity
from rollbook.core.views import moved
from rollbook.exact.budget import Budget
from rollbook.exact.counting.joint import Joint, joint
from rollbook.exact.solving.graph import Row


class Held(Token):
    """Stands for a throw that can go only one way, so that there is nothing to learn of it."""


Slots = tuple[Held | None, ...]


class Facts(Token):
    """Questions about some throws, and their answers. `next` is what has been found for each further one.

    `slots` has one for each of the throws, which is None unless it is held.
    """

    def __init__(self, slots: Slots, questions: tuple[Question, ...], answers: tuple[Any, ...]) -> None:
        self.slots = slots
        self.questions = questions
        self.answers = answers
        self.next: dict[Question, Row] = {}


class Hidden:
    """The throws that questions have joined. A roll knows each of its own by a `Hidden` and a slot in it.

    Once they are joined to others, they are in `joined`, from the slot `offset` on.
    """

    __slots__ = ("facts", "joined", "offset")

    def __init__(self, facts: Facts | None, joined: "Hidden | None" = None, offset: int = 0) -> None:
        self.facts: Any = facts
        self.joined = joined
        self.offset = offset


def found_in(hidden: Hidden, slot: int) -> tuple[Hidden, int]:
    while hidden.joined:
        hidden, slot = hidden.joined, slot + hidden.offset
    return hidden, slot


class Knowledge:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._facts: dict[Hashable, dict[Hashable, Facts]] = {}
        self._joints: dict[tuple[Question, ...], Joint] = {}
        self.nothing = self._of((None,), (), ())

    def _of(self, slots: Slots, questions: tuple[Question, ...], answers: tuple[Any, ...]) -> Facts:
        known, key = self._facts.setdefault((slots, questions), {}), answers and identity(answers)
        return known.get(key) or known.setdefault(key, Facts(slots, questions, answers))

    def is_fresh(self, throw: Any) -> bool:
        return type(throw) is not Held and found_in(*throw)[0].facts is self.nothing

    def gather(self, question: Question, throws: Throws) -> tuple[Question, Facts, dict[Hidden, int]]:
        """The question and the facts, with one set of slots for all that is joined, and where each begins."""
        starts: dict[Hidden, int] = {}
        slots: Slots = ()
        places: list[Any] = []
        for throw in throws:
            if type(throw) is not Held:
                hidden, slot = found_in(*throw)
                if hidden not in starts:
                    starts[hidden] = len(slots)
                    slots += hidden.facts.slots
                throw = starts[hidden] + slot
            places.append(throw)
        for at, throw in enumerate(places):
            if type(throw) is Held:
                slots += (throw,) * (throw not in slots)
                places[at] = slots.index(throw)
        if places != list(range(len(places))):
            question = over(question, partial(moved, slots=places))
        if len(starts) == 1 and (facts := hidden.facts).slots == slots:
            return question, facts, starts
        questions: list[Question] = []
        answers: list[Any] = []
        for hidden, start in starts.items():
            shift = partial(moved, slots=range(start, len(slots)))
            questions += [over(each, shift) for each in hidden.facts.questions]
            answers += hidden.facts.answers
        return question, self._of(slots, tuple(questions), tuple(answers)), starts

    def answers(self, question: Question, facts: Facts) -> Row:
        """The odds of each answer, given the facts."""
        if row := facts.next.get(question):
            return row
        for asked, answer in zip(facts.questions, facts.answers, strict=True):
            if asked == question:
                return Row([answer], [1], 1)
        questions = (*facts.questions, question)
        found = self._joints.get(questions) or self._joints.setdefault(
            questions, joint(questions, self._budget)
        )
        answers, weights = found.following[facts.answers and identity(facts.answers)]
        row = facts.next[question] = Row(answers, weights, sum(weights))
        return row

    def learn(self, question: Question, facts: Facts, starts: dict[Hidden, int], answer: Any) -> None:
        """Tell these throws the answer, unless there was no other."""
        if len(self.answers(question, facts).targets) > 1:
            facts = self._of(facts.slots, (*facts.questions, question), (*facts.answers, answer))
        first = None
        for hidden, start in starts.items():
            hidden.facts, hidden.joined, hidden.offset = (None, first, start) if first else (facts, None, 0)
            first = first or hidden
