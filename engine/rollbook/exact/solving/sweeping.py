"""Letting chance flow round and round a graph whose cycles are too many to take out, in floats."""

from collections.abc import Sequence
from operator import itemgetter, mul

from rollbook.exact.budget import Budget

ROUNDING = 1e-10
"""Nothing is subtracted, so a step adds about 1e-16, and no budget allows a million in a row."""


def swept(rows: Sequence[dict[int, int]], start: int, precision: float, budget: Budget) -> dict[int, float]:
    """The chance of each target that has no row. Each sweep takes on what the last sent back."""
    size = len(rows)
    sources: dict[int, list[tuple[int, float]]] = {place: [] for place in range(size + 1)}
    back = []
    for place, row in enumerate(rows):
        whole = sum(row.values())
        back.append(sum([weight for target, weight in row.items() if target <= place]) / whole)
        for target, weight in row.items():
            sources.setdefault(target, []).append((place, weight / whole))
    sources[start].append((size, 1.0))
    inflows = {
        target: (itemgetter(*[source for source, _ in each], size), [chance for _, chance in each])
        for target, each in sources.items()
        if each
    }
    inner = [(target, *inflows[target]) for target in range(size) if target in inflows]
    cost = 5 + (size + sum(map(len, rows)) / 8) / 12
    held, ended = [0.0] * size + [1.0], {target: 0.0 for target in inflows if target >= size}
    while held[size] or sum(map(mul, back, held)) > precision / 100:
        budget.spend(cost)
        for target, take, chances in inner:
            held[target] = sum(map(mul, chances, take(held)))
        held[size] = 0
        for target in ended:
            take, chances = inflows[target]
            ended[target] += sum(map(mul, chances, take(held)))
    return ended
