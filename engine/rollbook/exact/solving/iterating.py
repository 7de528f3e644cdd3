"""Sending chance round a counted loop, a round at a time. A larger count goes on from a smaller."""

import math
from collections.abc import Callable, Hashable
from typing import Any

from rollbook.core import limits
from rollbook.core.errors import TooBig
from rollbook.exact.budget import Budget
from rollbook.exact.solving.graph import Row
from rollbook.exact.solving.search import WIDE, is_far

_SPAN = 1 << 24
"""Chance is held under the key `node's number + reward * _SPAN`."""

Held = dict[int, int]


class Rounds:
    """`head_of` names a node that is the loop's head, and `round_from` gives where a round leads from one."""

    def __init__(
        self,
        head_of: Callable[[Any], Hashable],
        round_from: Callable[[Any], Row],
        precision: float,
        budget: Budget,
    ) -> None:
        self._head_of, self._round_from, self._precision, self._budget = (
            head_of,
            round_from,
            precision,
            budget,
        )
        self.nodes: list[Any] = []
        self._numbers: dict[Hashable, int] = {}
        self._exits: set[int] = set()
        self._rows: dict[int, Row] = {}
        self._moves: dict[int, list[tuple[int, int]]] = {}
        """Those rows, as changes of key, with weights out of `_whole`."""
        self._whole = 1
        self._reached: dict[Hashable, tuple[int, Held, int, list[tuple[Held, int]], float, int]] = {}

    def _number(self, node: Any) -> int:
        head = self._head_of(node)
        if (number := self._numbers.setdefault(head or node, len(self.nodes))) == len(self.nodes):
            self.nodes.append(node)
            self._exits.update([] if head else [number])
        return number

    def after(self, start: Row, count: int, foresee: Callable[[list[Any], int], None]) -> tuple[Row, Row]:
        """What is at the head after so many rounds, and what has left. `foresee` may refuse the rest."""
        held: Held = {}
        for node, reward, weight in start.edges():
            key = self._number(node) + reward * _SPAN
            held[key] = held.get(key, 0) + weight
        done, out_of, gone, error, work = 0, start.out_of, list[tuple[Held, int]](), 0.0, 0
        if (known := self._reached.get(begun := (out_of, *held.items()))) and known[0] <= count:
            done, held, out_of, gone, error, work = known
        width, gone, met = WIDE, list(gone), set[int]()
        while done < count and held:
            if is_far(done, work, work / 8) and sum(held.values()) / out_of < self._precision:
                held = {}
                break
            heads = {key % _SPAN for key in held}
            if len(new := heads - met) > width and 3 * len(new) > len(met):
                width = 8 * len(new)
                foresee([self.nodes[each] for each in sorted(new)], count - done)
            met |= new
            if len(met) > limits.STATES:
                raise TooBig(f"This rule has more than {limits.STATES:,} states.")
            self._learn(sorted(heads - self._moves.keys()))
            error += max([self._rows[each].error for each in heads])
            held, edges = self._round(held)
            out_of *= self._whole
            if leaving := {key: held.pop(key) for key in [key for key in held if key % _SPAN in self._exits]}:
                gone.append((leaving, out_of))
            done, work = done + 1, work + edges
            self._budget.spend(3 + edges * (1 + out_of.bit_length() / 1_500) / 30, "Repeat fewer times.")
        self._reached[begun] = done, held, out_of, gone, error, work
        left: Held = {}
        for leaving, whole in gone:
            scale = out_of // whole
            for key, weight in leaving.items():
                left[key] = left.get(key, 0) + weight * scale
        return self._row(held, out_of, error), self._row(left, out_of, 0)

    def _learn(self, heads: list[int]) -> None:
        self._rows |= {head: self._round_from(self.nodes[head]) for head in heads}
        if (whole := math.lcm(self._whole, *[self._rows[head].out_of for head in heads])) != self._whole:
            self._whole, heads = whole, list(self._rows)
        for head in heads:
            scale = whole // (row := self._rows[head]).out_of
            self._moves[head] = [
                (self._number(to) - head + more * _SPAN, ways * scale) for to, more, ways in row.edges()
            ]

    def _round(self, held: Held) -> tuple[Held, int]:
        after: Held = {}
        so_far, edges = after.get, 0
        for key, weight in held.items():
            moves = self._moves[key % _SPAN]
            edges += len(moves) + 2
            for step, ways in moves:
                step += key
                after[step] = so_far(step, 0) + weight * ways
        return after, edges

    def _row(self, held: Held, out_of: int, error: float) -> Row:
        nodes, rewards = [self.nodes[key % _SPAN] for key in held], [key // _SPAN for key in held]
        return Row(nodes, list(held.values()), out_of, error, rewards if any(rewards) else None)
