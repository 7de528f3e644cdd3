"""Dealing to groups whose dice are all alike, by how many have been dealt and not by how many are left.

That does not depend on the size of the groups, so the rows of a table share nearly all of the work.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, product

from rollbook.core import limits
from rollbook.exact.budget import FEWER_DICE, Budget
from rollbook.exact.counting.supplies import Move, Weights, together

Sizes = tuple[int, ...]
Held = dict[int, int]
"""The weight of each state of the folds."""
_KEPT = 50_000


class _Group:
    """Dice with a weight for each face, or cards with so many copies of each."""

    def __init__(self, weights: Weights, are_cards: bool) -> None:
        self._weights = weights
        self._are_cards = are_cards
        self._room = weights if are_cards else [limits.DICE * limits.DRAWS * bool(each) for each in weights]
        self._before = [*accumulate(self._room, initial=0)]
        self.moves = cache(self._moves)

    def by_now(self, size: int, face: int) -> range:
        """How many may have been dealt, once this face has been."""
        so_far = self._before[face + 1]
        return range(max(0, size - self._before[-1] + so_far), min(size, so_far) + 1)

    def showing(self, dealt: int, face: int) -> range:
        """How many of those dealt may show this face."""
        return range(max(0, dealt - self._before[face]), min(dealt, self._room[face]) + 1)

    def _moves(self, dealt: int, face: int) -> list[Move]:
        """Each of those, with how many came before, and in how many ways."""
        weight = self._weights[face]
        return [
            ((n,), dealt - n, math.comb(weight, n) if self._are_cards else math.comb(dealt, n) * weight**n)
            for n in self.showing(dealt, face)
        ]


class Grower:
    """`step` is the folds', and each one that it takes costs `cost`."""

    def __init__(
        self, step: Callable[[int, int, Sizes], int], cost: int, groups: Sequence[tuple[Weights, bool]]
    ) -> None:
        self._step = step
        self._cost = cost
        self._faces = len(groups[0][0])
        self._groups = [_Group(*each) for each in groups]
        self._known: dict[tuple[int, Sizes], tuple[Held, float]] = {}
        self._steps: dict[tuple[int, Sizes], dict[int, int]] = {}
        self._size = 0

    def deal(self, sizes: Sizes, budget: Budget) -> Held:
        """It costs the same whatever is known already."""
        ranges = [
            [g.by_now(size, face) for g, size in zip(self._groups, sizes, strict=True)]
            for face in range(self._faces)
        ]
        for face, each in enumerate(ranges):  # First, so that a refusal comes at once.
            moves = [
                sum([len(g.showing(n, face)) for n in own]) for g, own in zip(self._groups, each, strict=True)
            ]
            budget.spend(math.prod(moves) / 3, FEWER_DICE)
        before: dict[Sizes, Held] = {(0,) * len(sizes): {0: 1}}
        for face, each in enumerate(ranges):
            after = {}
            for dealt in product(*each):
                after[dealt], cost = self._known.get((face, dealt)) or self._show(before, face, dealt)
                budget.spend(cost, FEWER_DICE)
            before = after
        return before[sizes]

    def _show(self, before: dict[Sizes, Held], face: int, dealt: Sizes) -> tuple[Held, float]:
        into: Held = {}
        so_far, work = into.get, 0
        for shown, earlier, ways in together(
            [g.moves(n, face) for g, n in zip(self._groups, dealt, strict=True)]
        ):
            step = self._steps.get((face, shown)) or self._steps.setdefault((face, shown), {})
            for number, weight in before[earlier].items():
                if (target := step.get(number)) is None:
                    target = step[number] = self._step(number, face, shown)
                into[target] = so_far(target, 0) + weight * ways
            work += len(before[earlier])
        found = into, work * (1 + max(into.values()).bit_length() / 500) / 25 + len(into) * 1.5 * self._cost
        if self._size < _KEPT:
            self._known[face, dealt] = found
            self._size += len(into)
        return found
