"""Questions as folds. Each sees the faces in turn, highest first, with how many of each group show it."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from rollbook.core.hands import holds
from rollbook.core.questions import Beats, Faces, Pick, Question, Sets
from rollbook.core.values import identity, in_order, level
from rollbook.core.views import Both, Only, Ranks, Throw, View, possible_faces, refuse_twins
from rollbook.exact.counting.sums import is_whole_sum, scorer

Step = Callable[[Any, int, Sequence[int]], Any]
"""From a state, a face's index and the count in each group."""


class Stream(NamedTuple):
    """`step` gives the next state, and how many of the view's dice show the face."""

    first: Any
    step: Step
    is_over: Callable[[Any], bool]
    """Whether no more dice can come."""


class Fold(NamedTuple):
    first: Any
    step: Step
    is_over: Callable[[Any], bool]
    finish: Callable[[Any], Any]


def _stream(view: View, faces: Sequence[Any]) -> Stream:
    if isinstance(view, Throw):
        slot = view.slot
        return Stream(None, lambda _, face, counts: (None, counts[slot]), lambda _: False)
    if isinstance(view, Only):
        first, inner, is_over = _stream(view.inner, faces)

        def only(state: Any, face: int, counts: Sequence[int]) -> Any:
            state, count = inner(state, face, counts)
            return state, count if count and view.match(faces[face]) else 0

        return Stream(first, only, is_over)
    if isinstance(view, Ranks):
        first, inner, _ = _stream(view.inner, faces)
        start, stop = view.start, view.stop

        def ranks(state: Any, face: int, counts: Sequence[int]) -> Any:
            if state is None:
                return None, 0
            below, count = inner(state[0], face, counts)
            seen = min(stop, state[1] + count)
            return (below, seen) if seen < stop else None, max(0, seen - max(start, state[1]))

        return Stream((first, 0), ranks, lambda state: state is None)
    left, right, adds = _stream(view.left, faces), _stream(view.right, faces), type(view) is Both
    if not adds:
        refuse_twins(possible_faces(view.left) + possible_faces(view.right))

    def pair(state: Any, face: int, counts: Sequence[int]) -> Any:
        (a, mine), (b, theirs) = left.step(state[0], face, counts), right.step(state[1], face, counts)
        return (a, b), mine + theirs if adds else max(0, mine - theirs)

    def is_pair_over(state: Any) -> bool:
        return left.is_over(state[0]) and (not adds or right.is_over(state[1]))

    return Stream((left.first, right.first), pair, is_pair_over)


def fold(question: Question, faces: Sequence[Any]) -> Fold:
    """`faces` are in the order that they will come."""
    if isinstance(question, Beats):
        return _beats(question, faces)
    first, dice, is_over = _stream(question.view, faces)
    empty, add, finish = _sets(question, faces) if isinstance(question, Sets) else _tally(question, faces)

    def step(state: Any, face: int, counts: Sequence[int]) -> Any:
        below, count = dice(state[0], face, counts)
        return below, add(state[1], face, count)

    return Fold((first, empty), step, lambda state: is_over(state[0]), lambda state: finish(state[1]))


Tally = tuple[Any, Callable[[Any, int, int], Any], Callable[[Any], Any]]


def _tally(question: Question, faces: Sequence[Any]) -> Tally:
    if is_whole_sum(question):
        score = scorer(question)
        return 0, lambda total, face, n: total + score(faces[face]) * n if n else total, lambda total: total

    def gather(hand: tuple[int, ...], face: int, count: int) -> tuple[int, ...]:
        return (face,) * count + hand

    if isinstance(question, Faces) and (alike := question.alike):
        every = in_order(possible_faces(question.view))
        firsts = {alike(face): at for at, face in reversed(list(enumerate(every)))}

        def gather_alike(hand: tuple[int, ...], face: int, count: int) -> tuple[int, ...]:
            return tuple(sorted(hand + (firsts[alike(faces[face])],) * count)) if count else hand

        return (), gather_alike, lambda hand: tuple(map(every.__getitem__, hand))
    if isinstance(question, Faces):
        return (), gather, lambda hand: tuple(map(faces.__getitem__, hand))
    if isinstance(question, Pick):
        keys = list(map(identity, faces))

        def first_held(hand: tuple[int, ...]) -> int:
            return next(n for n, part in enumerate(question.ranked) if holds([keys[f] for f in hand], part))

        return (), gather, first_held

    def add(state: tuple[Any, type], face: int, count: int) -> tuple[Any, type]:
        total = state[0] + faces[face] * count if count else state[0]
        return total, type(total)

    return (0, int), add, lambda state: state[0]


def _sets(question: Sets, faces: Sequence[Any]) -> Tally:
    """The state is the sizes of the finished sets, and the count of each kind that has faces to come."""
    shown, key = set(map(identity, possible_faces(question.view))), question.key
    kinds: list[Hashable] = [
        (key(face) if identity(face) in shown else ...) if key else face for face in faces
    ]
    last = {kind: index for index, kind in enumerate(kinds)}
    ends = [last[kind] for kind in kinds]

    def add(state: Any, face: int, count: int) -> Any:
        sizes, begun = state[0], dict(state[1])
        count += begun.pop(ends[face], 0)
        if ends[face] > face and count:
            begun[ends[face]] = count
        elif count > 1:
            sizes = tuple(sorted((*sizes, count), reverse=True))
        return sizes, tuple(sorted(begun.items()))

    def finish(state: Any) -> tuple[int, ...]:
        return tuple(sorted([*state[0], *(count for _, count in state[1] if count > 1)], reverse=True))

    return ((), ()), add, finish


def _beats(question: Beats, faces: Sequence[Any]) -> Fold:
    """`lead` is how many more of our dice have come than of theirs. Those that only tie wait in `tied`."""
    ours, theirs = _stream(question.view, faces), _stream(question.other, faces)
    levels = [*map(level, faces), None]

    def step(state: Any, face: int, counts: Sequence[int]) -> Any:
        a, b, lead, tied, wins = state
        (a, mine), (b, others) = ours.step(a, face, counts), theirs.step(b, face, counts)
        wins += max(0, min(lead, others))
        if levels[face] == levels[face + 1]:
            return a, b, lead - others, tied + mine, wins
        return a, b, lead + tied + mine - others, 0, wins

    first = ours.first, theirs.first, 0, 0, 0
    return Fold(first, step, lambda state: theirs.is_over(state[1]), lambda state: state[-1])
