"""Plain Python gets exact odds, or a refusal that names the line."""

from contextlib import suppress

import pytest

from engine.compiler.checks import checks
from rollbook import exact, rule
from rollbook.core import limits
from rollbook.core.errors import TooBig
from rollbook.core.remembering import remembering
from rollbook.exact.budget import Budget

CHECKS = checks()


@pytest.mark.parametrize("name", CHECKS)
def test_check(name):
    CHECKS[name]()


def test_a_function_with_no_source_is_replayed():
    scope = {"__name__": "typed"}
    exec("def best(dice):\n    return max(dice.roll(1, 4).total() for _ in range(3))", scope)
    assert rule(scope["best"]).odds().chance(lambda face: face == 4) * 64 == 37


def test_an_interruption_from_outside_is_not_taken_for_the_rules_error():
    @rule
    def interrupted(dice):
        if dice.roll(1, 1000).total() == 1:
            pytest.fail("Out of time")  # A BaseException, as a time limit raises.

    with pytest.raises(pytest.fail.Exception):
        exact.odds(interrupted, {}, rolls=0)


def _many(dice, count):
    return [dice.roll(1, 6).total() for _ in range(count)]


def _wound(dice, hit_points):
    hit_points[dice.roll(1, len(hit_points)).total() - 1] -= dice.roll(1, 8).total()


def _melee(dice):
    """All of its state is in what it hands to a helper."""
    hit_points = [40] * 5
    while min(hit_points) > 0:
        _wound(dice, hit_points)
    return max(hit_points)


@pytest.mark.parametrize(
    "function", [_melee, lambda dice: _many(dice, 10)[3], lambda dice: (_many(dice, 4) + _many(dice, 5))[3]]
)
def test_what_is_far_too_big_is_refused_on_a_small_part_of_the_budget(monkeypatch, function):
    spent, spend = [], Budget.spend
    monkeypatch.setattr(Budget, "spend", lambda *given: [spend(*given), spent.append(given[0].spent)])
    with pytest.raises(TooBig):
        rule(function).odds()
    assert max(spent) < limits.BRANCHES / 4


@rule
def best_after(dice, throws: int):
    return max(dice.roll(30, 6).highest(10) for _ in range(throws))


def test_a_refusal_does_not_depend_on_what_was_asked_before(monkeypatch):
    monkeypatch.setattr(limits, "BRANCHES", 2_000)

    def answered(sizes):
        found = set()
        with remembering():
            for size in sizes:
                with suppress(TooBig):
                    found |= {size} if best_after.odds(throws=size) else set()
        return found

    sizes = range(1, 120, 20)
    alone = {size for size in sizes if answered([size])}
    assert set() < alone < set(sizes)
    assert answered(sizes) == answered(sizes[::-1]) == alone
