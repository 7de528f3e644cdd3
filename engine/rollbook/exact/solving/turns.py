"""Two sides that act in turn.

A state of the fight is a pair of states, one for each side, and there can be tens of thousands of pairs. But
a strike changes only its target, so each side's moves are found once, and the pairs are cells of a matrix.
"""

import math
from collections.abc import Callable
from typing import Any

from rollbook.core import limits, progress
from rollbook.core.errors import TooBig
from rollbook.core.language import say
from rollbook.core.loops import Ending
from rollbook.core.numerals import percent
from rollbook.exact.budget import Budget
from rollbook.exact.solving.graph import Row
from rollbook.exact.solving.sides import ADVICE, Inflows, Side, Unsuited
from rollbook.exact.solving.striking import Strikes, at_the_start, total
from rollbook.exact.solving.winning import winners

ROUNDING = 1e-10
"""The stated error of a fight, whose chances are rounded."""

_WINNERS = (0, 1, None)
_NOISE = 1e-15
_RARE = 1e-6
"""Subtracting cannot tell a chance far below this from none."""
_A_WAIT = 50_000


def solve(
    rows: Callable[[Any, Any], Row | None],
    starts: tuple[Any, Any],
    count_to: int,
    names: tuple[str, str] | None,
    budget: Budget,
    stance: Any,
) -> Row:
    """It raises where a strike changes anything else, or where a side can recover."""

    def strike(actor: Any, target: Any) -> Row:
        if not (row := rows(actor, target)) or row.tail > limits.TAIL:
            raise Unsuited
        return row

    first, second = map(Side, starts)
    grew = True
    while grew:
        first.take_stances(stance)
        second.take_stances(stance)
        grew = second.suffer(first, strike) | first.suffer(second, strike)

    # The matrix has an allowance of its own. Its cost is known first, so a refusal still comes at once.
    own = Budget(limits.FIGHT_BRANCHES)
    chances = _endings(first, second, count_to, names, own)
    budget.spend(own.spent / 50, ADVICE)
    strikes = first.suffered + second.suffered
    unfollowed = max(odds.tail + odds.error for odds in strikes)
    is_certain = not count_to or all(len(odds.targets) == 1 for odds in strikes)
    if len(chances) == 1 and is_certain and not unfollowed:
        return Row(list(chances), [1], 1)
    ratios = [chance.as_integer_ratio() for chance in chances.values()]
    scale = math.lcm(*(whole for _, whole in ratios))
    weights = [part * (scale // whole) for part, whole in ratios]
    return Row(list(chances), weights, sum(weights), ROUNDING + unfollowed * len(strikes))


def _endings(
    first: Side, second: Side, count_to: int, names: tuple[str, str] | None, budget: Budget
) -> dict[Ending, float]:
    inflows = first.inflows(may_subtract=True), second.inflows(may_subtract=True)
    strikes = [Strikes(first, second, inflows[1]), Strikes(second, first, inflows[0])] if count_to else []
    cost = sum(each.cost for each in strikes)
    if cost * count_to > limits.FIGHT_BRANCHES < cost * 2 * min(first.lasts(), second.lasts()):
        raise TooBig(f"Counting this fight's rounds needs over {limits.FIGHT_BRANCHES:,} branches. {ADVICE}")
    in_all = dict(zip(_WINNERS, _in_all(first, second, inflows, budget), strict=True))
    if not count_to:
        return {Ending(winner, None): chance for winner, chance in in_all.items() if chance}
    if names and cost * count_to > _A_WAIT:
        budget.doing = say(
            "Who wins: {first} {share}, {second} {rest}. Counting the rounds",
            first=names[0],
            second=names[1],
            share=percent(in_all[0]),
            rest=percent(in_all[1]),
        )
        progress.report(budget.doing, at_once=True)
    return _by_rounds(at_the_start(first, second), strikes, count_to, in_all, budget)


def _in_all(first: Side, second: Side, inflows: Inflows, budget: Budget) -> tuple[float, ...]:
    wins, losses, stuck = found = winners(first, second, inflows, budget)
    is_doubtful = min(wins, losses) < _RARE or 0 < abs(stuck) < _RARE or abs(sum(found) - 1) > ROUNDING / 100
    if is_doubtful and inflows != (plain := (first.inflows(False), second.inflows(False))):
        return winners(first, second, plain, budget)
    return found


def _by_rounds(
    cells: Any, strikes: list[Strikes], count_to: int, in_all: dict[int | None, float], budget: Budget
) -> dict[Ending, float]:
    chances: dict[Ending, float] = {}
    for rounds in range(1, count_to + 1):
        for winner, strike in enumerate(strikes):
            budget.spend(strike.cost, ADVICE)
            cells, chances[Ending(winner, rounds)] = strike.apply(cells)
        if 1 - sum(chances.values()) < ROUNDING and total(cells) < _NOISE:
            break
    rounded_away = abs(1 - sum(chances.values()) - total(cells))
    found = {ending: chance for ending, chance in chances.items() if chance > _NOISE}
    for last, chance in in_all.items():
        counted = sum(each for ending, each in found.items() if ending.winner == last)
        if chance - counted > (rounded_away + ROUNDING / 100 if counted else 0):
            found[Ending(last, None)] = chance - counted
    return found
