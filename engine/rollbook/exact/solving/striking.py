"""One side's turn in a fight, taken in every pair of states at once.

The chance of each pair is a whole number out of `WHOLE`, in a cell of two words. Many cells side by side are
one long number, which Python multiplies and adds far faster than it would each cell. A strike's chance is
out of one word, so after a strike each cell's high word is its new value.
"""

from array import array
from itertools import groupby
from typing import TypeAlias

from rollbook.exact.solving.sides import OUT, Inflow, Side

WHOLE = 2**62
_WORD, _CELL = 2**64, 16
Cells: TypeAlias = "array[int]"


def _places(side: Side) -> dict[int, int]:
    """Where each state's cells are. Those of one stance are together."""
    states = sorted(range(len(side.states)), key=side.stances.__getitem__)
    return {state: place for place, state in enumerate(states)}


def at_the_start(first: Side, second: Side) -> Cells:
    """The cells for one state of the target are together. Each side's first state has the first stance."""
    return array("Q", WHOLE.to_bytes(_CELL * len(first.states) * len(second.states), "little"))


def total(cells: Cells) -> float:
    return _sum_of(int.from_bytes(cells, "little")) / WHOLE


def _sum_of(cells: int) -> int:
    return cells % (_WORD**2 - 1)


class Strikes:
    def __init__(self, actor: Side, target: Side, inflows: list[list[Inflow]]) -> None:
        self._actors, self._targets = len(actor.states), len(target.states)
        self._sizes = [len(list(run)) for _, run in groupby(sorted(actor.stances))]
        places = _places(target) | {OUT: self._targets}
        self._plans = [
            [
                (places[state], places.get(neighbour), _terms(sources, places), _stays(moves, state))  # type: ignore[arg-type]
                for state, neighbour, sources in own
            ]
            for moves, own in zip(target.moves, inflows, strict=True)
        ]
        self.cost = sum(
            (len(each.sources) + 3) * (size + 20) / 160
            for own, size in zip(inflows, self._sizes, strict=True)
            for each in own
        )

    def apply(self, cells: Cells) -> tuple[Cells, float]:
        """The cells for the other side's turn, and the chance that the actor has won."""
        before, width = memoryview(cells).cast("B"), _CELL * self._actors
        after = array("Q", bytes(len(before)))
        won = actor = 0
        for size, plan in zip(self._sizes, self._plans, strict=True):
            starts = range(_CELL * actor, len(before), width)
            rows = [int.from_bytes(before[start : start + _CELL * size], "little") for start in starts]
            flows, struck = [0] * (self._targets + 1), [bytes(_CELL * size)] * self._targets
            for place, neighbour, terms, stays in plan:
                flow = 0 if neighbour is None else flows[neighbour]
                for chance, added, taken in terms:
                    flow += chance * (sum(map(rows.__getitem__, added)) - sum(map(rows.__getitem__, taken)))
                flows[place] = flow
                if place < self._targets and (flow := flow + stays * rows[place]):
                    struck[place] = flow.to_bytes(_CELL * size, "little")
            won += _sum_of(flows[-1])
            words = array("Q", b"".join(struck))
            for each in range(size):
                start = 2 * self._targets * (actor + each)
                after[start : start + 2 * self._targets : 2] = words[2 * each + 1 :: 2 * size]
            actor += size
        return after, won / (WHOLE * _WORD)


def _stays(moves: list[dict[int, float]], state: int) -> int:
    return 0 if state == OUT else int(moves[state].get(state, 0) * _WORD)


def _terms(
    sources: list[tuple[int, float, float]], places: dict[int, int]
) -> list[tuple[int, list[int], list[int]]]:
    """Each chance, with the rows to add and to take away before it multiplies them."""
    terms: dict[int, tuple[list[int], list[int]]] = {}
    for source, here, there in sources:
        chance = int(here * _WORD) - int(there * _WORD)
        terms.setdefault(abs(chance), ([], []))[chance < 0].append(places[source])
    return [(chance, *rows) for chance, rows in terms.items()]
