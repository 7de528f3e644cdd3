"""Listing every hand of a throw, for `faces()` and for picks."""

import math
from collections.abc import Iterator, Sequence
from operator import itemgetter, mul
from typing import Any

from rollbook.core import limits
from rollbook.core.cache import counted
from rollbook.core.die import Die
from rollbook.core.errors import TooBig
from rollbook.core.hands import Hand, candidates
from rollbook.exact.budget import FEWER_DICE, Budget

_BITS_KEPT = 2_000_000


def count_hands(count: int, die: Die) -> int:
    return math.comb(count + len(die.faces) - 1, count)


def count_picks(die: Die, sizes: tuple[int, ...]) -> int:
    return sum(count_hands(size, die) for size in sizes)


def _check(count: int, die: Die, budget: Budget) -> None:
    if count_hands(count, die) > limits.HANDS:
        raise TooBig(
            f"{count}{die.name} has over {limits.HANDS:,} different hands, too many for faces() or a pick. "
            "Ask for total, count, highest or sets instead, or roll fewer dice."
        )
    budget.spend(count_hands(count, die) * (1 + count / 20) / 4, FEWER_DICE)


def list_hands(count: int, die: Die, budget: Budget) -> list[tuple[Hand, int]]:
    _check(count, die, budget)
    return _hands(count, die.faces, die.weights)


@counted(lambda picks: len(picks) * (1 + len(picks[-1]) // 20))
def every_pick(die: Die, sizes: tuple[int, ...]) -> list[Hand]:
    return candidates([(face, max(sizes)) for face in die.faces], sizes)


def _hands(count: int, faces: Sequence[Any], weights: Sequence[int]) -> list[tuple[Hand, int]]:
    sides = list(zip(faces, weights, strict=True))
    whole: list[tuple[Hand, int]] = []
    growing: list[tuple[Hand, int]] = [((), 1)]
    if count < 2:
        return [((face,), weight) for face, weight in sides] if count else growing
    for face, weight in sides:
        before, growing = growing, []
        for hand, ways in before:
            left = count - len(hand)
            whole.append((hand + (face,) * left, ways * weight**left))
            if face is not faces[-1]:
                growing += [(hand + (face,) * n, ways * math.comb(left, n) * weight**n) for n in range(left)]
    return whole


@counted(
    lambda sets: (
        sum(2 + bits.bit_length() // 1_500 for each in sets for bits in each.values()) + _BITS_KEPT // 1_500
    )
)
def _bit_sets(count: int, die: Die) -> tuple[dict[tuple[Any, int], int], dict[int, int], dict[Hand, int]]:
    """With a bit for each hand: those with at least n of a face, of each weight, and with each pick."""
    hands = _hands(count, die.keys, die.weights)
    size = len(hands) // 8 + 1
    exactly: dict[tuple[Any, int], bytearray] = {}
    weighing: dict[int, bytearray] = {}
    for index, (hand, weight) in enumerate(hands):
        byte, bit = index >> 3, 1 << (index & 7)
        for face in set(hand):
            key = face, hand.count(face)
            (exactly.get(key) or exactly.setdefault(key, bytearray(size)))[byte] |= bit
        (weighing.get(weight) or weighing.setdefault(weight, bytearray(size)))[byte] |= bit
    holding: dict[tuple[Any, int], int] = {}
    for face, n in sorted(exactly, key=itemgetter(1), reverse=True):
        holding[face, n] = int.from_bytes(exactly[face, n]) | holding.get((face, n + 1), 0)
    return holding, {weight: int.from_bytes(bits) for weight, bits in weighing.items()}, {}


def pick_weights(count: int, die: Die, ranked: Sequence[Hand], budget: Budget) -> Iterator[tuple[int, int]]:
    """How often each candidate is the first that the hand holds.

    Sets of hands are bit masks, so a candidate is tested against thousands of hands in one operation.
    """
    _check(count, die, budget)
    budget.spend(len(ranked) * count_hands(count, die) / 5_000, FEWER_DICE)
    holding, weighing, known = _bit_sets(count, die)
    weights, masks = list(weighing), list(weighing.values())
    every = left = sum(masks)
    cost = len(masks) * (1 + left.bit_length() / 1_000) / 30
    for index, candidate in enumerate(ranked):
        if (hands := known.get(candidate)) is None:
            hands = every
            for face in set(candidate):
                hands &= holding[face, candidate.count(face)]
            if len(known) * every.bit_length() < _BITS_KEPT:
                known[candidate] = hands
        if hands := hands & left:
            budget.spend(cost, FEWER_DICE)
            left ^= hands
            yield index, sum(map(mul, weights, map(int.bit_count, map(hands.__and__, masks))))
            if not left:
                return
