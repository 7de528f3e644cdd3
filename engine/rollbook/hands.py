"""Hands: the faces that some dice show, as a sorted tuple."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rollbook import limits
from rollbook.errors import TooBig
from rollbook.questions import Question, asked_of, fold
from rollbook.values import order

Hand = tuple[Any, ...]


def tallies(hands: Sequence[Iterable[Any]]) -> list[tuple[Any, list[int]]]:
    """Each face shown, highest first, with how many dice of each hand show it."""
    counts: dict[Any, list[int]] = {}
    for slot, hand in enumerate(hands):
        for face in hand:
            if face not in counts:
                counts[face] = [0] * len(hands)
            counts[face][slot] += 1
    numbers = all(type(face) is int for face in counts)
    return [(face, counts[face]) for face in sorted(counts, key=None if numbers else order, reverse=True)]


def answer(question: Question, hands: Mapping[int, Iterable[Any]]) -> Any:
    """Answer a question about dice whose faces are known, by each throw's serial."""
    slots = {serial: slot for slot, serial in enumerate({throw[1] for throw in asked_of(question)})}
    state, step, finish = fold(question, slots)
    for face, counts in tallies([hands[serial] for serial in slots]):
        state = step(state, face, counts)
    return finish(state)


def candidates(most: Mapping[Any, int], sizes: Iterable[int]) -> list[Hand]:
    """Every hand of these sizes with at most `most[face]` of a face: fewest dice first, then highest."""
    found: list[Hand] = []
    faces = sorted(most, key=order, reverse=True)
    for size in sizes:
        left = sum(most.values())
        growing: list[Hand] = [()]
        for face in faces:
            left -= most[face]
            growing = [
                (face,) * count + hand
                for hand in growing
                for count in range(min(most[face], size - len(hand)), max(0, size - len(hand) - left) - 1, -1)
            ]
            if len(found) + len(growing) > limits.HANDS:
                raise TooBig(f"This pick has over {limits.HANDS:,} ways to choose. Pick from fewer dice.")
        found += growing
    return found


def best_pick(hand: Hand, sizes: Iterable[int], prefer: Callable[[Hand], Any]) -> Hand:
    return max(candidates(Counter(hand), sizes), key=prefer)
