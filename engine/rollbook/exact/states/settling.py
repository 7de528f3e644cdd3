"""From a call's start to its ends, by way of the points at which the engine settles up for a reduction."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rollbook.core import limits
from rollbook.core.errors import TooBig
from rollbook.exact.lowering.machine import Site
from rollbook.exact.signals import Restart, Shortcut, Stopped
from rollbook.exact.solving.flow import Uncountable
from rollbook.exact.solving.graph import Row, State, Way, merged, parted, reduced, row_of
from rollbook.exact.solving.iterating import Rounds
from rollbook.exact.solving.search import Search
from rollbook.exact.states.foresight import foresee
from rollbook.exact.states.points import End, Settlement
from rollbook.exact.states.stepping import Stepper

Expand = Callable[[State], Row]


class Settler:
    """`expand` gives a state's row. Where the graph `is_known` whole, it is not refused for its size."""

    def __init__(self, stepper: Stepper, precision: float, expand: Expand, is_known: bool = False) -> None:
        self._stepper, self._precision, self._expand, self._is_known = stepper, precision, expand, is_known
        self.loops: dict[Site, Rounds] = {}

    def ends(self, start: Way) -> Row:
        row = self._flowed(start)
        for _ in range(2 * limits.DEPTH):
            if Settlement not in map(type, row.targets):
                return merged(row.targets, row.weights, row.out_of, row.error) if row.rewards else row
            row = self._flowed(self._past_settlements(row))
        # The function ends by calling itself, and comes back to its loop.
        raise Restart(Shortcut("rounds" if self.loops else "counters"))

    def settled(self, settlement: Settlement, answers: Iterable[int]) -> list[Way]:
        """Where each answer leads: a sum of the rewards or, at a loop's head, whether to go round."""
        return self._stepper.after(settlement.point, (), [End(None, each, None) for each in answers], True)

    def _flowed(self, start: Row | Way) -> Row:
        """As far as the ends and the settlements."""
        if type(start) is State:
            start = start.row or self._expand(start)
        row = start if type(start) is Row else row_of([start], [1], 1)
        if not row.states:
            return row
        search = Search(
            self._expand, self._precision, self._stepper.budget, None if self._is_known else self._foresee
        )
        try:
            return search.solve(row)
        except Uncountable:
            raise Restart(Shortcut("counters")) from None
        except (TooBig, Stopped) as error:
            raise _blaming(
                error, [each.key for each in (*search.rows, *search.waiting) if each.key]
            ) from None

    def _foresee(self, search: Search) -> None:
        known = [each.key for each in (*search.rows, *search.waiting) if each.key]
        foresee(
            self._stepper, [each.key for each in search.waiting if each.key], known, search.cost_of_a_state
        )

    def _past_settlements(self, row: Row) -> Row:
        sums: dict[Any, dict[int, int]] = {}
        entering: dict[tuple[Site, int], list[tuple[Way, int]]] = {}
        for target, reward, weight in row.edges():
            if type(target) is Settlement and target.point.site.is_head:
                entering.setdefault((target.point.site, target.point.call[0]), []).append(
                    ((target, reward), weight)
                )
            else:
                sums.setdefault(target, {})[reward] = weight
        ways: list[Way] = []
        for target, weights in sums.items():
            ways += self.settled(target, weights) if type(target) is Settlement else [target] * len(weights)
        parts = [
            (row_of(ways, [w for each in sums.values() for w in each.values()], row.out_of, row.error), 1, 1)
        ]
        for site, count in sorted(entering, key=lambda each: each[1]):
            heads, weights = zip(*entering[site, count], strict=True)  # type: ignore[assignment]
            start = reduced(row_of(heads, list(weights), share := sum(weights)))
            parts += [(each, share, row.out_of) for each in self._gone_round(site, start, count)]
        return _summed(parts)

    def _gone_round(self, site: Site, start: Row, count: int) -> tuple[Row, Row]:
        def head_of(node: Any) -> Any:
            return node.point.kept if type(node) is Settlement and node.point.site is site else None

        def look_ahead(heads: list[Settlement], left: int) -> None:
            known = [each.point for each in rounds.nodes if head_of(each)]
            foresee(self._stepper, [each.point for each in heads], known, 10, left)

        if site not in self.loops:
            self.loops[site] = Rounds(head_of, self._round_from, self._precision, self._stepper.budget)
        rounds = self.loops[site]
        try:
            heads, left = rounds.after(start, count, look_ahead)
        except (TooBig, Stopped) as error:
            raise _blaming(error, [each.point for each in rounds.nodes if head_of(each)]) from None
        leaving = {head: parted(*self.settled(head, [0])) for head in dict.fromkeys(heads.targets)}
        ways = [(leaving[head][0], leaving[head][1] + reward) for head, reward, _ in heads.edges()]
        return row_of(ways, heads.weights, heads.out_of, heads.error), left

    def _round_from(self, head: Settlement) -> Row:
        self._stepper.budget.spend(3)
        return self._flowed(*self.settled(head, [1]))


def _blaming(error: TooBig | Stopped, points: list[Any]) -> Stopped:
    stopped = error if isinstance(error, Stopped) else Stopped(error)
    stopped.graphs.append(points)
    return stopped


def _summed(parts: Sequence[tuple[Row, int, int]]) -> Row:
    """Rows as one. Each is given with the share that it counts for, as a weight and a whole."""
    if len(parts) == 1:
        return parts[0][0]
    out_of = math.lcm(*[row.out_of * whole for row, _, whole in parts])
    ways: list[Way] = []
    weights: list[int] = []
    for row, share, whole in parts:
        scale = out_of // (row.out_of * whole) * share
        ways += [(target, reward) if reward else target for target, reward, _ in row.edges()]
        weights += [scale * each for each in row.weights]
    return reduced(row_of(ways, weights, out_of, sum([row.error for row, _, _ in parts])))
