"""The best option at every choice of a graph, among the ways of playing that are sure to end.

Values are whole numbers of `1 / ONE`. Each set of states that can all reach each other is solved after those
that it leads to, by policy iteration: a policy that ends is changed only where that is strictly better, which
keeps it ending. A rival answers each policy with its own best. Each priority is solved among the options that
tied before.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from operator import mul
from typing import Any, NamedTuple

from rollbook.exact.budget import Budget
from rollbook.exact.solving.graph import State, Way, components, onward, parted

BITS = 320
ONE = 1 << BITS
_TIE = 1 << 70
"""Values this close are equal. Rounding comes to far less, and this is under 1e-75."""
_NEAR = 10**9
"""Where a tail is cut or a chance is rounded, values are equal within one part in so many."""

Value = tuple[int, ...]


class Stalled(Exception):
    def __init__(self, state: State, message: str) -> None:
        super().__init__(message)
        self.state = state


class Decision(NamedTuple):
    best: int
    tied: list[int]


class BestPlay:
    """`score` gives an end's value, and each unit of reward is worth `gain`. No value means no end."""

    def __init__(self, score: Callable[[Any], Value], gain: int, budget: Budget) -> None:
        self.values: dict[Any, Value | None] = {}
        self.decisions: dict[State, Decision] = {}
        self._is_exact = True
        self._score, self._gain, self._budget = score, gain * ONE, budget

    def worth(self, way: Way) -> Value | None:
        if type(way) is not tuple:
            return self.values[way]
        return (value := self.values[way[0]]) and (value[0] + way[1] * self._gain, *value[1:])

    def solve(self, nodes: Iterable[Any]) -> None:
        """All that these lead to must be among them, or solved already."""
        states = []
        for node in nodes:
            if type(node) is State:
                states.append(node)
            else:
                self.values[node] = self._score(node)
        self._is_exact &= not any(each.row and (each.row.error or each.row.tail) for each in states)
        numbers = {state: number for number, state in enumerate(states)}
        after = [[numbers[each] for each in onward(state) if each in numbers] for state in states]
        self._budget.spend(len(states) + sum(map(len, after)) / 8)
        for group in reversed(components(len(states), after.__getitem__)):
            if len(group) > 1 or group[0] in after[group[0]]:
                _Cycle(self, [states[each] for each in group], self._gain, self._budget).solve()
            else:
                self._solve_one(states[group[0]])

    def best_of(self, places: list[int], worths: Any, is_rivals: bool) -> list[int]:
        best = (min if is_rivals else max)([worths[at] for at in places])
        tie = _TIE if self._is_exact else max(ONE, abs(best)) // _NEAR
        return [at for at in places if abs(worths[at] - best) < tie]

    def _solve_one(self, state: State) -> None:
        if options := state.options:
            worths: list[Any] = list(map(self.worth, options.ways))
            tied = [at for at in options.order if worths[at]]
            _refuse_stalling(state, len(tied) < len(worths))
            for priority in range(len(worths[tied[0]]) if tied else 0):
                tied = self.best_of(tied, {at: worths[at][priority] for at in tied}, options.is_rivals)
            self.values[state] = worths[tied[0]] if tied else None
            self.decisions[state] = Decision(tied[0] if tied else 0, tied)
            return
        ways, weights = _edges(state)
        worths, whole = list(map(self.worth, ways)), sum(weights)
        if all(worths) and worths:
            self.values[state] = tuple(
                [sum(map(mul, weights, each)) // whole for each in zip(*worths, strict=True)]
            )
        else:
            self.values[state] = None


def _edges(state: State) -> tuple[Sequence[Way], Sequence[int]]:
    row = state.row
    assert row
    return list(zip(row.targets, row.rewards, strict=True)) if row.rewards else row.targets, row.weights


def _refuse_stalling(state: State, may_not_end: bool) -> None:
    if may_not_end and state.options and state.options.is_rivals and state.options.ways[1:]:
        raise Stalled(state, "The rival can keep this game from ever ending, so it has no best play.")


class _Cycle:
    """States go by number. A step leads to one or `_OUT`, and gains its reward and any way out's value."""

    def __init__(self, play: BestPlay, states: list[State], gain: int, budget: Budget) -> None:
        self._play, self._states, self._budget = play, states, budget
        numbers = {state: number for number, state in enumerate(states)}
        self._weights = [() if state.options else _edges(state)[1] for state in states]
        self._targets: list[list[int]] = []
        self._gains: list[list[Value | None]] = []
        for state in states:
            ways = state.options.ways if state.options else _edges(state)[0]
            self._targets.append([numbers.get(parted(way)[0], _OUT) for way in ways])
            pairs = zip(ways, self._targets[-1], strict=True)
            self._gains.append([play.worth(w) if to == _OUT else (parted(w)[1] * gain,) for w, to in pairs])
        self._allowed = {n: list(state.options.order) for n, state in enumerate(states) if state.options}
        self._rivals = {n for n, state in enumerate(states) if state.options and state.options.is_rivals}
        self._live = list(range(len(states)))[::-1]

    def solve(self) -> None:
        policy = self._ending_policy()
        ends = (
            g
            for n in self._live
            for g, to in zip(self._gains[n], self._targets[n], strict=True)
            if to == _OUT
        )
        priorities = max((len(each) for each in ends if each), default=0)
        columns = []
        for priority in range(priorities):
            gains = [[g[priority] if g and priority < len(g) else 0 for g in row] for row in self._gains]
            columns.append(values := self._iterated(policy, gains))
            for n, places in self._allowed.items():
                self._allowed[n] = self._play.best_of(
                    places, self._worths(n, gains, values), n in self._rivals
                )
        policy = self._made_to_end({n: places[0] for n, places in self._allowed.items()})[0]
        self._play.values.update(dict.fromkeys(self._states))
        for n in self._live:
            self._play.values[self._states[n]] = tuple([values[n] for values in columns])
            if n in policy:
                self._play.decisions[self._states[n]] = Decision(policy[n], self._allowed[n])

    def _ending_policy(self) -> dict[int, int]:
        """Drop the states from which play cannot be made to end, and the options that risk them."""
        while True:
            live = {*self._live, _OUT}
            safe = {
                n: [t in live and bool(g) for t, g in zip(self._targets[n], self._gains[n], strict=True)]
                for n in self._live
            }
            for n in self._rivals & live:
                _refuse_stalling(self._states[n], not all(safe[n]))
            allowed = {
                n: [at for at in self._allowed[n] if safe[n][at]] for n in self._live if n in self._allowed
            }
            self._allowed = {n: places for n, places in allowed.items() if places}
            self._live = [n for n in self._live if n in self._allowed or all(safe[n])]
            policy, ending = self._made_to_end({n: places[0] for n, places in self._allowed.items()})
            for n in self._rivals & live - ending:
                _refuse_stalling(self._states[n], True)
            if ending == live:
                return policy
            self._live = [n for n in self._live if n in ending]

    def _made_to_end(self, policy: dict[int, int]) -> tuple[dict[int, int], set[int]]:
        """The policy, changed only where it would go round for ever, and the states from which it can end."""
        ending, stuck = {_OUT}, self._live

        def taken(n: int) -> list[int]:
            places = [policy[n]] if n in policy and n not in self._rivals else self._allowed.get(n)
            return [self._targets[n][at] for at in places] if places else self._targets[n]

        while stuck:
            self._budget.spend(len(stuck) / 2)
            for n in stuck:
                if ending.issuperset(taken(n)) if n in self._rivals else not ending.isdisjoint(taken(n)):
                    ending.add(n)
            if len(left := [n for n in stuck if n not in ending]) == len(stuck):
                if not (way_out := next(self._ways_out(stuck, taken, ending), None)):
                    break
                policy.update([way_out])
            stuck = left
        return policy, ending

    def _ways_out(
        self, stuck: list[int], taken: Callable[[int], list[int]], ending: set[int]
    ) -> Iterator[tuple[int, int]]:
        """The player's options that can end, first at the states that the others lead to."""
        numbers = {n: at for at, n in enumerate(stuck)}
        groups = components(len(stuck), lambda at: [numbers[t] for t in taken(stuck[at]) if t in numbers])
        own = (stuck[at] for group in reversed(groups) for at in group if stuck[at] not in self._rivals)
        return ((n, at) for n in own for at in self._allowed.get(n, ()) if self._targets[n][at] in ending)

    def _worths(self, n: int, gains: list[list[int]], values: list[int]) -> list[int]:
        return [gain + values[target] for gain, target in zip(gains[n], self._targets[n], strict=True)]

    def _iterated(self, policy: dict[int, int], gains: list[list[int]]) -> list[int]:
        values = self._values(policy, gains)
        for _ in range(_SWEEPS):  # A cheap guess at the best policy saves most of the solving.
            for n in self._live:
                worths = self._worths(n, gains, values)
                if n in policy:
                    policy[n] = (min if n in self._rivals else max)(self._allowed[n], key=worths.__getitem__)
                values[n] = (
                    worths[policy[n]]
                    if n in policy
                    else sum(map(mul, self._weights[n], worths)) // sum(self._weights[n])
                )
        self._made_to_end(policy)
        while True:
            values, better = self._values(policy, gains), {}
            for n, places in self._allowed.items():
                if policy[n] not in (
                    best := self._play.best_of(places, self._worths(n, gains, values), n in self._rivals)
                ):
                    better[n] = best[0]
            if not better:
                return values
            policy.update({n: at for n, at in better.items() if n in self._rivals} or better)

    def _values(self, policy: dict[int, int], gains: list[list[int]]) -> list[int]:
        """By elimination. Each state is put in terms of earlier ones, from the last, then all are known."""
        rows: dict[int, tuple[int, dict[int, int]]] = {}
        work = 0
        for n in self._live:
            targets, weights = self._targets[n], self._weights[n]
            if n in policy:
                constant, row = gains[n][policy[n]], {targets[policy[n]]: ONE}
            else:
                whole, row = sum(weights), {}
                constant = sum(map(mul, weights, gains[n])) // whole
                for target, weight in zip(targets, weights, strict=True):
                    row[target] = row.get(target, 0) + (weight << BITS) // whole
            heapify(later := [-target for target in row if target > n])
            while later:
                share, (more, inner) = row.pop(target := -heappop(later)), rows[target]
                constant += share * more >> BITS
                work += len(inner) + 4
                for target, part in inner.items():
                    if target > n and target not in row:
                        heappush(later, -target)
                    row[target] = row.get(target, 0) + (share * part >> BITS)
            if row.pop(n, 0):
                if not (leaving := sum(row.values())):
                    raise Stalled(
                        self._states[n], "The longer this goes on the better, so it has no best play."
                    )
                constant, row = (
                    (constant << BITS) // leaving,
                    {t: (part << BITS) // leaving for t, part in row.items()},
                )
            rows[n] = constant, row
            if work > 10_000:
                self._budget.spend(work / 15)
                work = 0
        self._budget.spend(len(rows) / 2 + work / 15)
        values = [0] * (len(self._states) + 1)
        for n in reversed(self._live):
            values[n] = rows[n][0] + (sum([part * values[t] for t, part in rows[n][1].items()]) >> BITS)
        return values


_OUT = -1
_SWEEPS = 4
