"""Who wins a fight, however long it takes, from how often each pair of states is visited."""

from collections.abc import Callable
from operator import itemgetter, mul
from typing import Any, NamedTuple

from rollbook.core import progress
from rollbook.core.language import percentage, say
from rollbook.exact.budget import Budget
from rollbook.exact.solving.sides import ADVICE, OUT, Inflow, Inflows, Side


class _Sum(NamedTuple):
    """An inflow, and the state's own chances of staying, of moving and of going out."""

    state: int
    neighbour: int
    sources: Callable[[list[float]], Any]
    chances: list[float]
    stays: float
    moves: float
    out: float


def _sums(side: Side, inflows: list[list[Inflow]]) -> list[list[_Sum]]:
    found = []
    for moves, own in zip(side.moves, inflows, strict=True):
        found.append(sums := list[_Sum]())
        for state, neighbour, sources in own[:-1]:
            sources = sources if len(sources) > 1 else [*sources, (0, 0, 0), (0, 0, 0)]  # To get a tuple.
            places, row = itemgetter(*[each[0] for each in sources]), moves[state]
            chances = [here - there for _, here, there in sources]
            ways = row.get(state, 0), side.moving(row, state), row.get(OUT, 0)
            sums.append(_Sum(state, OUT if neighbour is None else neighbour, places, chances, *ways))
    return found


def winners(first: Side, second: Side, inflows: Inflows, budget: Budget) -> tuple[float, float, float]:
    """The chances that the first wins, that the second does, and that nobody does."""
    onto_first, onto_second = _sums(first, inflows[0]), _sums(second, inflows[1])
    for actor, sums in ((second, onto_first), (first, onto_second)):
        costs = [sum([0.2 + len(each.chances) / 130 for each in own]) for own in sums]
        budget.spend(sum(map(costs.__getitem__, actor.stances)), ADVICE)
    # For each state of the second and then of the first: what flows in with the first to strike, and the
    # visits with the second to strike. The last flow is always 0, for a state that has no neighbour.
    flows = [[0.0] * (len(first.states) + 1) for _ in second.states]
    second_up = [[0.0] * len(first.states) for _ in second.states]
    wins = losses = stuck = 0.0
    for done, backs in enumerate(zip(*onto_first, strict=True)):
        share = percentage(str(100 * done // len(first.states)))
        progress.report(say("{share} of the fight solved", share=share))
        i, stances = backs[0].state, second.stances
        first_up, their_flows = [0.0] * len(second.states), [0.0] * (len(second.states) + 1)
        for j, neighbour, sources, chances, miss, hit, out in onto_second[first.stances[i]]:
            theirs_in = their_flows[j] = sum(map(mul, sources(first_up), chances), their_flows[neighbour])
            _, neighbour, sources, chances, miss_back, hit_back, out_back = backs[stances[j]]
            flow, visited = flows[j], second_up[j]
            mine_in = flow[i] = sum(map(mul, sources(visited), chances), flow[neighbour])
            if not (i or j):
                mine_in = 1.0
            if hit or hit_back:
                first_up[j] = visits = (mine_in + miss_back * theirs_in) / (hit + miss * hit_back)
                visited[i] = visits_back = theirs_in + miss * visits
                wins += visits * out
                losses += visits_back * out_back
            else:
                stuck += mine_in + theirs_in
    return wins, losses, stuck
