"""Where faces come from, one face at a time: some dice, or a draw of cards."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, product
from typing import Any, Protocol

Weights = tuple[int, ...]
"""A die's weight for each face still to come."""
Move = tuple[tuple[int, ...], Any, int]
"""How many of each group show the face, what is then left to deal, and in how many ways."""


def together(options: Sequence[list[Move]]) -> list[Move]:
    """Every way for several groups to move at once."""
    found: list[Move] = [(counts, (rest,), ways) for counts, rest, ways in options[0]]
    for moves in options[1:]:
        found = [(c + counts, (*r, rest), w * ways) for c, r, w in found for counts, rest, ways in moves]
    return found


class Supply(Protocol):
    start: Any

    def moves(self, left: Any, face: int) -> list[Move]: ...

    def rest(self, left: Any, face: int) -> int:
        """The ways to deal all that is left, from this face on."""


class Pool:
    """One group of dice. Two kinds become one when they have the same faces left, as a d8 and a d6 do."""

    def __init__(self, dice: Sequence[tuple[int, Weights]]) -> None:
        kinds: Counter[Weights] = Counter()
        for count, weights in dice:
            kinds[weights] += count
        self.start = tuple(sorted((+kinds).items()))

    def moves(self, left: tuple[tuple[Weights, int], ...], face: int) -> list[Move]:
        return (_known_moves if not left or len(left[0][0]) <= 100 else _moves)(left)

    def rest(self, left: tuple[tuple[Weights, int], ...], face: int) -> int:
        return math.prod([sum(weights) ** count for weights, count in left])


def _moves(left: tuple[tuple[Weights, int], ...]) -> list[Move]:
    found: Counter[tuple[int, Any]] = Counter()
    choices = [
        range(count + 1) if weights[0] and any(weights[1:]) else [count if weights[0] else 0]
        for weights, count in left
    ]
    for shown in product(*choices):
        ways = 1
        after: dict[Weights, int] = {}
        for (weights, count), n in zip(left, shown, strict=True):
            ways *= math.comb(count, n) * weights[0] ** n
            if n < count:
                after[weights[1:]] = after.get(weights[1:], 0) + count - n
        found[sum(shown), tuple(sorted(after.items()))] += ways
    return [((count,), after, ways) for (count, after), ways in found.items()]


_known_moves = lru_cache(maxsize=2_048)(_moves)


class Draw:
    """Some cards, from a deck that has so many of each face."""

    def __init__(self, count: int, copies: Weights) -> None:
        self.start = count
        self._copies = copies
        self._to_come = [*accumulate(reversed(copies), initial=0)][::-1]

    def moves(self, left: int, face: int) -> list[Move]:
        here, later = self._copies[face], self._to_come[face + 1]
        return [
            ((n,), left - n, math.comb(here, n)) for n in range(max(0, left - later), min(left, here) + 1)
        ]

    def rest(self, left: int, face: int) -> int:
        return math.comb(self._to_come[face], left)
