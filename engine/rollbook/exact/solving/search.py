"""Finding a graph's states: all of them or, if there is no end to them, all that matter."""

import random
from collections.abc import Callable

from rollbook.core import limits
from rollbook.core.errors import TooBig
from rollbook.exact.budget import Budget
from rollbook.exact.solving.draining import drained
from rollbook.exact.solving.flow import Network
from rollbook.exact.solving.graph import Row, State

WIDE = 400
_SAMPLE, _FAR_TOO_MUCH = 16, 1.5 * limits.BRANCHES
"""A few states of a level show what all of it would cost."""


def is_narrow(depth: int, edges: float) -> bool:
    """Whether a graph is cheap enough to follow on, in case it has an end."""
    return depth * edges <= 2_000_000


def is_far(depth: int, edges: float, cost: float) -> bool:
    """Whether a graph has been followed far enough for what is very rare to be cut."""
    return _is_wide(depth, cost) or (depth > limits.DEPTH and not is_narrow(depth, edges))


def _is_wide(depth: int, cost: float) -> bool:
    return depth > limits.WIDE_DEPTH and cost > limits.BRANCHES / 4


class Search:
    """Breadth first. What it does depends only on the graph, and not on which rows were known already."""

    def __init__(
        self,
        expand: Callable[[State], Row],
        precision: float,
        budget: Budget,
        foresee: "Callable[[Search], None] | None",
    ) -> None:
        """`foresee` may refuse the graph. It is called once that is wide, and as it grows threefold."""
        self._foresee, self._next_look = foresee, 0
        self.rows: dict[State, Row] = {}
        self.waiting: list[State] = []
        self._expand = expand
        self._precision = precision
        self._budget = budget
        self._depth = self._edges = 0
        self._cost = 0.0

    @property
    def cost_of_a_state(self) -> float:
        return self._cost / len(self.rows)

    def solve(self, start: Row) -> Row:
        """The odds of each end."""
        states = list(dict.fromkeys(start.states))
        while states and not is_far(self._depth, self._edges, self._cost):
            states = self._level(states)
        if not states and (ends := drained(start, self.rows, self._budget)):
            return ends
        while True:
            ends = Network(start, self.rows, self._budget).flow(self._precision)
            waiting: dict[State, float] = {}
            for target, weight in zip(ends.targets, ends.weights, strict=True):
                if type(target) is State:
                    waiting[target] = waiting.get(target, 0) + weight / ends.out_of
            if sum(waiting.values()) < self._precision:
                kept = [edge for edge in ends.edges() if type(edge[0]) is not State]
                targets, rewards, weights = zip(*kept, strict=True) if kept else ((), (), ())
                return Row(targets, weights, ends.out_of, ends.error, rewards if any(rewards) else None)
            enough = 2 * self._edges
            while waiting and self._edges <= enough:
                waiting = self._likely_level(waiting)

    def _level(self, states: list[State]) -> list[State]:
        self._depth += 1
        rows, reached, before = self.rows, [], self._cost
        for done, state in enumerate(states):
            if done == _SAMPLE and self._foresee and self._is_too_dear(states, self._cost - before):
                raise TooBig(f"These odds need more than {limits.BRANCHES:,} branches.")
            row = rows[state] = state.row or self._expand(state)
            self._edges += len(row.targets) + 1
            self._cost += row.cost
            reached += row.states
        found = self.waiting = [each for each in dict.fromkeys(reached) if each not in rows]
        if len(rows) + len(found) > limits.STATES:
            raise TooBig(f"This rule has more than {limits.STATES:,} states.")
        if self._foresee and len(found) > WIDE and (size := len(rows) + len(found)) > self._next_look:
            self._next_look = 3 * size
            self._foresee(self)
        return found

    def _is_too_dear(self, states: list[State], first_cost: float) -> bool:
        """The first states may be unlike the rest, so most of a fair sample must agree."""
        dear = _FAR_TOO_MUCH / len(states)
        if first_cost <= dear * _SAMPLE:
            return False
        costs = sorted((s.row or self._expand(s)).cost for s in random.Random(0).sample(states, _SAMPLE))
        return min(costs[_SAMPLE // 2], sum(costs) / _SAMPLE) > dear

    def _likely_level(self, waiting: dict[State, float]) -> dict[State, float]:
        """Once a graph is wide, states with next to no chance are passed over."""
        least = self._precision / (10 * len(waiting)) if _is_wide(self._depth, self._cost) else 0
        states = [state for state, chance in waiting.items() if chance >= least]
        reached = dict.fromkeys(self._level(states), 0.0)
        for state in states:
            row = self.rows[state]
            for target, weight in zip(row.targets, row.weights, strict=True):
                if target in reached:
                    reached[target] += waiting[state] * (weight / row.out_of)
        return reached
