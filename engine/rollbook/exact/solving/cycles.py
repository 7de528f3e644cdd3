"""State elimination: taking the cycles out of a graph, by giving each state's ways out to the later
states that lead to it."""

import math
from collections.abc import Sequence

from rollbook.exact.budget import Budget

Ways = dict[int, int]
"""The weight of each target. They add up to the whole."""

EXACT_BITS = 10_000
PRECISION = 64
"""The bits that the smallest weight keeps when rounded. Nothing is subtracted, so errors only add."""

_EXACT_WORK = 40_000
_WORK = 100_000


class Tangled(Exception):
    """There are too many cycles to take out."""


def returns_last(members: list[int], after: Sequence[Sequence[int]]) -> list[int]:
    """Where cycles return to only a few states, those go last, by when the rest have been taken out."""
    place = {state: index for index, state in enumerate(members)}
    heads = {t for state in members for t in after[state] if place.get(t, len(place)) < place[state]}
    return sorted(members, key=heads.__contains__) if 4 * len(heads) < len(members) else members


class Eliminator:
    rounded = False

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._work = 0.0

    def eliminate(self, rows: dict[int, Ways]) -> None:
        """Change these rows, whose keys rise, so that none leads to itself or an earlier one."""
        later: dict[int, set[int]] = {}
        for state, row in rows.items():
            for target in row:
                if target < state and target in rows:
                    later.setdefault(target, set()).add(state)
        for state, row in rows.items():
            row.pop(state, None)
            whole = sum(row.values())
            onward = [target for target in row if target in rows]
            for source in sorted(later.pop(state, ())):
                share = rows[source].pop(state)
                common = math.gcd(share, whole)
                share, scale = share // common, whole // common
                ways = {target: weight * scale for target, weight in rows[source].items()}
                for target, weight in row.items():
                    ways[target] = ways.get(target, 0) + share * weight
                rows[source] = self._shortened(ways, len(rows))
                for target in onward:
                    if target < source:
                        later.setdefault(target, set()).add(source)

    def _shortened(self, ways: Ways, states: int) -> Ways:
        bits = min(ways.values()).bit_length()
        work = 1 + len(ways) * (1 + (max(ways.values()).bit_length() / 500) ** 2) / 12
        self._budget.spend(work)
        self._work += work if states > 8 else 0  # Small knots cost no more than finding their states did.
        if self._work > _WORK:
            raise Tangled
        if self._work > _EXACT_WORK or bits > EXACT_BITS:
            self.rounded = True
            spare = max(0, bits - PRECISION)
            return {target: weight >> spare for target, weight in ways.items()}
        common = math.gcd(*ways.values())
        return ways if common == 1 else {target: weight // common for target, weight in ways.items()}
