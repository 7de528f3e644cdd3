"""One side of a fight: its states, and where the other side's strikes take them."""

import math
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, NamedTuple

from rollbook.core import limits
from rollbook.core.errors import TooBig
from rollbook.core.loops import Done
from rollbook.core.values import identity
from rollbook.exact.solving.graph import Row, components

ADVICE = "Give the two sides fewer states, or count fewer rounds."
OUT = -1
Chances = dict[int, float]


class Unsuited(Exception):
    """This fight must be followed turn by turn."""


class Inflow(NamedTuple):
    """What leads to a state from others: what leads to its `neighbour`, but for the `sources`.

    Each source has its chance of leading here, and of leading to the neighbour. With damage from one large
    die, neighbours differ in a few sources out of a hundred.
    """

    state: int
    neighbour: int | None
    sources: list[tuple[int, float, float]]


Inflows = tuple[list[list[Inflow]], list[list[Inflow]]]
"""Those of both sides."""


class Side:
    """`moves[stance of the other side][state]` is where a strike takes it. `stances` has each state's own."""

    def __init__(self, start: Any) -> None:
        self.states = [start]
        self.stances: list[int] = []
        self.moves: list[list[Chances]] = []
        self._taken: dict[Hashable, tuple[int, Any]] = {}
        self._numbers = {identity(start): 0}
        self._met: dict[int, int] = {}
        """The numbers again, by `id`. Strikes give the same objects again and again, and keep them."""
        self.suffered: list[Row] = []

    def take_stances(self, stance: Callable[[Any], Any]) -> None:
        for taken in map(stance, self.states[len(self.stances) :]):
            self.stances.append(self._taken.setdefault(identity(taken), (len(self._taken), taken))[0])

    def suffer(self, actor: "Side", strike: Callable[[Any, Any], Row]) -> bool:
        """Follow every strike not yet followed, and say whether there was one."""
        before = len(self.suffered)
        self.moves += [[] for _ in range(len(self.moves), len(actor._taken))]
        for moves, (_, stance) in zip(self.moves, actor._taken.values(), strict=True):
            while len(moves) < len(self.states):
                self.suffered.append(row := strike(stance, self.states[len(moves)]))
                moves.append(self._chances(row))
        return len(self.suffered) > before

    def _chances(self, row: Row) -> Chances:
        met, whole = self._met.get, row.out_of
        numbers = [met(id(each)) or self._number(each) for each in row.targets]
        chances = dict(zip(numbers, [weight / whole for weight in row.weights], strict=True))
        if len(chances) < len(numbers):
            chances = dict.fromkeys(numbers, 0)
            for number, weight in zip(numbers, row.weights, strict=True):
                chances[number] += weight / whole
        return chances

    def _number(self, state: Any) -> int:
        number = OUT if type(state) is Done else self._numbers.setdefault(identity(state), len(self.states))
        self._met[id(state)] = number
        if number == len(self.states):
            self.states.append(state)
            if number**2 > 10 * limits.STATES:
                raise TooBig(
                    f"One side of this fight has over {number - 1:,} states. Keep less in its state."
                )
        return number

    @cached_property
    def order(self) -> list[int]:
        """The states, so that none leads to an earlier one, and otherwise much as they were met."""
        after = [set[int]().union(*rows) - {OUT} for rows in zip(*self.moves, strict=True)]
        groups = components(len(self.states), lambda state: sorted(after[state], reverse=True))
        if len(groups) < len(self.states):
            raise Unsuited
        return [group[0] for group in groups]

    def lasts(self) -> float:
        """The mean number of strikes that it takes to go out, if each is in the worst stance for it."""
        means = [0.0] * (len(self.states) + 1)
        for state in reversed(self.order):
            means[state] = min(
                (1 + sum([p * means[t] for t, p in moves[state].items()])) / moving
                if (moving := self.moving(moves[state], state))
                else math.inf
                for moves in self.moves
            )
        return means[0]

    @staticmethod
    def moving(chances: Chances, state: int) -> float:
        """It is a sum and not 1 less staying, which would round a rare hit away."""
        return sum((chances | {state: 0}).values())

    def inflows(self, may_subtract: bool) -> list[list[Inflow]]:
        """For each stance of the other side, that of every state in order, and then that of `OUT`."""
        found = []
        for moves in self.moves:
            columns: list[Chances] = [{} for _ in range(len(self.states) + 1)]
            for state, chances in enumerate(moves):
                for target, chance in chances.items():
                    columns[target][state] = chance
                columns[state].pop(state, None)
            last: dict[int, int] = {}
            found.append(own := list[Inflow]())
            for state in (*self.order, OUT):
                column, kind = columns[state], OUT if state == OUT else self.stances[state]
                near = columns[last[kind]] if may_subtract and kind in last else {}
                differing = {source for source, _ in column.items() ^ near.items()}
                if near and len(differing) + 1 < len(column):
                    sources = [(each, column.get(each, 0), near.get(each, 0)) for each in differing]
                    own.append(Inflow(state, last[kind], sources))
                else:
                    own.append(Inflow(state, None, [(each, chance, 0) for each, chance in column.items()]))
                last[kind] = state
        return found
