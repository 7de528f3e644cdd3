"""Any questions at all, answered by dealing out the faces one at a time and merging equal states."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from rollbook.core.cache import counted
from rollbook.core.die import Die
from rollbook.core.questions import Question, Sets, over, throws_of, views_of
from rollbook.core.values import identity, in_order
from rollbook.core.views import Both, Cancel, Only, Ranks, Throw, View, is_whole, possible_faces, shape
from rollbook.exact.budget import FEWER_DICE, Budget
from rollbook.exact.counting.folds import fold
from rollbook.exact.counting.growing import Grower
from rollbook.exact.counting.sums import Counts, is_whole_sum, scorer
from rollbook.exact.counting.supplies import Draw, Move, Pool, Supply, Weights, together


def deal(questions: Sequence[Question], budget: Budget) -> Counts:
    groups, regrouped = _grouped(questions)
    faces, _ = lumps_of(shapes := tuple([over(each, shape) for each in questions]))
    sides = sum(len(throw.die.faces) for group in groups for throw in group.throws())
    budget.spend(sides * (1 + len(faces) / 30) / 2, FEWER_DICE)

    def weights(throw: Throw) -> Weights:
        return _lumped(shapes, throw.die, throw.left)

    folding, pools = _folding(shapes, tuple(regrouped)), [group.throws() for group in groups]
    is_ranked = all(Ranks in map(type, _parts(views_of(each)[-1])) for each in questions)
    if not faces:
        ended = {0: 1}
    elif is_ranked or any(len(pool) > 1 for pool in pools):  # It can stop early, or let two kinds become one.
        supplies = [
            Draw(first.count, weights(first))
            if first.left
            else Pool([(t.count, weights(t)) for t in (first, *others)])
            for first, *others in pools
        ]
        ended = _Dealer(supplies, folding, budget).deal(len(faces))
    else:
        grower = _grower(folding, tuple([(weights(only), bool(only.left)) for [only] in pools]))
        ended = grower.deal(tuple([only.count for [only] in pools]), budget)
    found: dict[Hashable, list[Any]] = {}
    for number, weight in ended.items():
        key, answers = folding.finish(abs(number))
        found.setdefault(key, [answers, 0])[1] += weight
    return [(answers, weight) for answers, weight in found.values() if weight]


@counted(len)
def _lumped(shapes: tuple[Question, ...], die: Die, left: Weights) -> Weights:
    faces, places = lumps_of(shapes)
    sums = [0] * len(faces)
    for key, weight in zip(die.keys, left or die.weights, strict=True):
        sums[places[key]] += weight
    return tuple(sums)


def _grouped(questions: Sequence[Question]) -> tuple[list[View], list[Question]]:
    """The largest pools that share no throw, and the questions with each as a throw of its own."""
    for is_group in (_is_pool, lambda view: type(view) is Throw):
        groups: dict[View, int] = {}

        def regroup(view: View) -> View:
            if is_group(view):  # noqa: B023
                return _as_throw(groups.setdefault(view, len(groups)), view)  # noqa: B023
            if isinstance(view, Both | Cancel):
                return type(view)(regroup(view.left), regroup(view.right))
            assert isinstance(view, Only | Ranks)
            return view._replace(inner=regroup(view.inner))

        regrouped = [over(question, regroup) for question in questions]
        slots = [throw.slot for group in groups for throw in group.throws()]
        if len(slots) == len(set(slots)):
            break
    return list(groups), regrouped


def _is_pool(view: View) -> bool:
    return type(view) is Throw or (is_whole(view) and not any(throw.left for throw in view.throws()))


def _as_throw(slot: int, view: View) -> Throw:
    return Throw(slot, 0, view.die if type(view) is Throw else _every_face(shape(view)))


@counted(lambda die: len(die.faces))
def _every_face(view: View) -> Die:
    return Die([(face, 1) for face in possible_faces(view)], "")


@counted(lambda lumps: len(lumps[1]))
def lumps_of(questions: tuple[Question, ...]) -> tuple[list[Any], dict[Hashable, int]]:
    """One face of each lump, and the lump that each face is in, by its identity."""
    lumps = _lumps(questions)
    return [lump[0] for lump in lumps], {identity(face): at for at, lump in enumerate(lumps) for face in lump}


def _lumps(questions: Sequence[Question]) -> list[list[Any]]:
    """Every face, highest first, with those that no question can tell apart together."""
    dice = {throw.die for question in questions for throw in throws_of(question)}
    known = {key: face for die in dice for key, face in zip(die.keys, die.faces, strict=True)}
    faces = (dice.pop().faces if len(dice) == 1 else in_order(known.values()))[::-1]
    views = [part for question in questions for view in views_of(question) for part in _parts(view)]
    readers = list(map(_reader, questions))
    if None in readers or Cancel in map(type, views):
        return [[face] for face in faces]
    # A lump is tested by its first face, so its faces must be alike in what can come to a test, too.
    tested = [each for view in views if type(view) is Only for each in (view, view.inner)]
    shown = [set(map(identity, possible_faces(view))) for view in tested]
    read = [
        (r, set(map(identity, possible_faces(q.view)))) for r, q in zip(readers, questions, strict=True) if r
    ]

    def marks(face: Any) -> Hashable:
        key = identity(face)
        return *(key in each for each in shown), *(reader(face) if key in on else ... for reader, on in read)

    if Ranks in map(type, views):
        return [list(run) for _, run in groupby(faces, marks)]
    lumps: dict[Hashable, list[Any]] = {}
    for face in faces:
        lumps.setdefault(marks(face), []).append(face)
    return list(lumps.values())


def _reader(question: Question) -> Callable[[Any], Hashable] | None:
    """All that a question reads of a face, if that is less than the face itself."""
    if is_whole_sum(question):
        return scorer(question)
    return question.key if isinstance(question, Sets) else getattr(question, "alike", None)


def _parts(view: View) -> list[View]:
    if isinstance(view, Both | Cancel):
        return [view, *_parts(view.left), *_parts(view.right)]
    return [view] if isinstance(view, Throw) else [view, *_parts(view.inner)]


class _Folding:
    """The folds' states go by number. One that can no longer change is negative, and is dealt no further.

    None of this depends on how many dice there are, so the rows of a table share it.
    """

    def __init__(self, shapes: tuple[Question, ...], regrouped: tuple[Question, ...]) -> None:
        self.folds = [fold(question, lumps_of(shapes)[0]) for question in regrouped]
        self.states = [tuple(each.first for each in self.folds)]
        self._numbers = {self.states[0]: 0}
        self.step = cache(self.stepped)
        self.finish = cache(self._finish)

    def _finish(self, number: int) -> tuple[Hashable, tuple[Any, ...]]:
        """The answers, after their identity."""
        answers = tuple([each.finish(own) for each, own in zip(self.folds, self.states[number], strict=True)])
        return identity(answers), answers

    def stepped(self, number: int, face: int, counts: tuple[int, ...]) -> int:
        before = self.states[abs(number)]
        state = tuple([each.step(before[at], face, counts) for at, each in enumerate(self.folds)])
        if (found := self._numbers.get(state)) is None:
            is_over = all(each.is_over(state[at]) for at, each in enumerate(self.folds))
            found = self._numbers[state] = -len(self.states) if is_over else len(self.states)
            self.states.append(state)
        return found


_folding = lru_cache(maxsize=4)(_Folding)


@lru_cache(maxsize=4)
def _grower(folding: _Folding, groups: tuple[tuple[Weights, bool], ...]) -> Grower:
    return Grower(folding.stepped, len(folding.folds), groups)


class _Dealer:
    def __init__(self, supplies: Sequence[Supply], folding: _Folding, budget: Budget) -> None:
        self._supplies = supplies
        self._folding = folding
        self._budget = budget

    def deal(self, faces: int) -> dict[int, int]:
        going = {tuple(supply.start for supply in self._supplies): {0: 1}}
        ended: dict[int, int] = {}
        for face in range(faces):
            going = self._show(going, face)
            for left, held in list(going.items()):
                if done := list(held) if face == faces - 1 else [number for number in held if number < 0]:
                    rest = 1
                    for at, supply in enumerate(self._supplies):
                        rest *= supply.rest(left[at], face + 1)
                    for number in done:
                        ended[number] = ended.get(number, 0) + held.pop(number) * rest
                if not held:
                    del going[left]
        return ended

    def _show(self, going: dict[Any, dict[int, int]], face: int) -> dict[Any, dict[int, int]]:
        after: dict[Any, dict[int, int]] = {}
        known: list[dict[Any, list[Move]]] = [{} for _ in self._supplies]
        steps: dict[tuple[int, ...], dict[int, int]] = {}
        take_step, step_cost = self._folding.step, len(self._folding.folds)
        for left, held in going.items():
            options = []
            for supply, moves, own in zip(self._supplies, known, left, strict=True):
                if own not in moves:
                    moves[own] = supply.moves(own, face)
                    self._budget.spend(len(moves[own]), FEWER_DICE)
                options.append(moves[own])
            cost = (len(held) * (1 + next(iter(held.values())).bit_length() / 500) + 8) / 25
            self._budget.spend(math.prod(map(len, options)) * cost, FEWER_DICE)
            taken = 0
            for counts, rest, ways in together(options):
                step = steps.get(counts) or steps.setdefault(counts, {})
                into = after.get(rest) or after.setdefault(rest, {})
                for number, weight in held.items():
                    if (target := step.get(number)) is None:
                        target = step[number] = take_step(number, face, counts)
                        if not (taken := taken + 1) % 1_000:
                            self._budget.spend(1_000 * step_cost, FEWER_DICE)
                    into[target] = into.get(target, 0) + weight * ways
            self._budget.spend(taken % 1_000 * step_cost, FEWER_DICE)
        return after
