"""Exact odds are compared with rolls of the author's function, so a fault in the engine gives no wrong odds."""

import gc
import os
import statistics
import time
from datetime import datetime
from fractions import Fraction
from math import comb

import pytest

from engine.compiler import hobby_rules
from engine.every_throw import count_every_throw
from rollbook import Odds, RollbookError, exact, rule
from rollbook.core import limits
from rollbook.core.cache import Cache
from rollbook.core.errors import TooBig
from rollbook.exact import compiling
from rollbook.exact.checking.rolls import Rolls
from rollbook.exact.guarding.watching import Watch
from rollbook.exact.lowering import expressions
from rollbook.exact.reductions import lists
from rollbook.rolling.sampling import Sampler

CLOCKS, NOISE = (time,), os.urandom


def d(dice, sides):
    return dice.roll(1, sides).total()


@pytest.fixture
def broken(monkeypatch):
    """Breaks a part of the engine. What it compiles is not kept for other tests."""
    monkeypatch.setattr(compiling, "_MACHINES", Cache(100))
    return monkeypatch.setattr


@rule
def first_of_three(dice):
    rolls = [d(dice, 6) for _ in range(3)]
    return rolls[0]


@rule
def a_rare_order(dice):
    """Sorting the list moves its odds by one in eight, which counting 200 results cannot see."""
    rolls = [d(dice, 4) for _ in range(2)]
    return rolls[0] == 1 and rolls[1] != 4


@rule
def from_a_kept_roll(dice):
    kept = dice.roll(2, 6)
    rolls = [kept.lowest() + d(dice, 6) for _ in range(3)]
    return rolls[0] - kept.lowest()


@pytest.mark.parametrize("made", [first_of_three, a_rare_order, from_a_kept_roll])
def test_a_pass_that_is_broken_on_purpose_still_gives_right_odds(broken, made):
    broken(lists._List, "_use", lambda self, node, user, use=lists._List._use: blind(use(self, node, user)))
    expected = count_every_throw(made)
    assert dict(exact.odds(made, {}, rolls=0)) != expected
    with pytest.warns(
        RuntimeWarning, match=rf"with {made.name} \(.*test_checking.py, line \d+\).*report this"
    ):
        assert dict(made.odds()) == expected


def blind(use):
    return use._replace(sees=min(use.sees, lists._Sees.ITEMS))


@rule
def margin(dice, times: int = 1):
    total = 0
    for _ in range(times):
        total += d(dice, 6) - d(dice, 4)
    return total


def backwards(self, nodes, values=expressions.Expressions.values):
    return (
        values(self, nodes)[::-1]
        if len(nodes) == 2 and all(map(self._b.suspends, nodes))
        else values(self, nodes)
    )


def test_lowering_that_is_broken_falls_back_to_replay_and_then_to_a_refusal(broken):
    broken(expressions.Expressions, "values", backwards)
    with pytest.warns(RuntimeWarning, match="worked out again"):
        assert dict(margin.odds()) == count_every_throw(margin)
    with (
        pytest.warns(RuntimeWarning, match="No exact odds"),
        pytest.raises(TooBig, match="failed their check"),
    ):
        margin.odds(times=12)
    assert margin.estimate(times=12).mean() == pytest.approx(12, abs=0.3)


def test_an_error_that_only_the_engine_meets_is_not_the_authors(broken):
    broken(lists._Canonical, "like", lambda self, items: items[9])
    total = rule(lambda dice: sorted([d(dice, 2) for _ in range(2)])[0])
    with pytest.warns(RuntimeWarning, match="an error that it does not raise: .*IndexError"):
        assert dict(total.odds()) == {1: Fraction(3, 4), 2: Fraction(1, 4)}


def test_an_error_too_rare_to_roll_is_shown_on_the_authors_own_function():
    @rule
    def rare(dice):
        best = max(d(dice, 100) for _ in range(9))
        return 1 // (best - 1)

    with pytest.raises(
        RollbookError, match=r"(?s)ZeroDivisionError.*best - 1.*Dice: …; (1d100 total 1; ){7}"
    ):
        rare.odds()


@pytest.mark.parametrize(
    "function",
    [
        lambda dice: d(dice, 6) + (statistics.NormalDist().samples(1)[0] > 4),
        lambda dice: d(dice, 6) + (os.urandom(4) == b"dice"),
        lambda dice: d(dice, 6) + (datetime.now().year < 2000),
        lambda dice: d(dice, 6) + (CLOCKS[0].perf_counter() < 0),
    ],
)
@pytest.mark.parametrize("how", ["odds", "estimate"])
def test_chance_from_outside_the_dice_is_refused_however_seldom_it_tells(function, how):
    with pytest.raises(RollbookError, match=r"test_checking.py, line \d+: .*must give the same result"):
        getattr(rule(function), how)()


@pytest.mark.parametrize(
    "other",
    [lambda: statistics.NormalDist().samples(1)[0] > 0, lambda: NOISE(1)[0], lambda: datetime.now().second],
)
def test_chance_from_outside_is_refused_on_a_way_that_the_check_never_rolls(other):
    with pytest.raises(RollbookError, match=r"test_checking.py, line \d+: .*must give the same result"):
        rule(lambda dice: other() if d(dice, 1000) == d(dice, 100) == d(dice, 100) == 1 else 0).odds()


def test_what_the_collector_calls_is_not_taken_for_the_rule():
    gc.callbacks.append(lambda *_: time.perf_counter())
    try:
        assert rule(lambda dice: len([[] for _ in range(9_000)]) + d(dice, 1)).estimate(3).median() == 9_001
    finally:
        gc.callbacks.pop()


@rule
def heads(dice, seed: int):
    return dice.roll(20, 2).count(1)


def rolled(seed):
    rolls = Rolls(Sampler(heads, (), {"seed": seed}), limits.CHECK)
    rolls.make(Watch())
    return rolls


def test_counting_passes_true_odds_and_fails_those_that_are_far_out():
    weights = [comb(20, n) for n in range(21)]
    true, shifted = (Odds(range(start, start + 21), weights, 2**20) for start in (0, 3))
    samples = list(map(rolled, range(100)))
    results = [tuple(roll.result for roll in each.made) for each in [*samples, rolled(7)]]
    assert all(len(each) >= 200 for each in results)
    assert len(set(results)) == 100
    assert results[-1] == results[7]
    assert not any(each.disagreement(true) for each in samples)
    assert all(each.disagreement(shifted) for each in samples)


def test_a_state_that_holds_a_long_text_is_refused_in_a_sentence():
    @rule
    def chronicle(dice):
        story = "Once. " * 17_000
        for _ in range(12):
            story += str(d(dice, 6))
        return story.count("6")

    with pytest.raises(TooBig, match=r"line \d+: .*holds 102,0\d\d characters of text, in `story`"):
        chronicle.odds()


def test_a_refusal_names_the_fields_that_multiply_the_states():
    @rule
    def brawl(dice):
        crowd = [hobby_rules.Pawn(name) for name in "ABCDEFGH"]
        while max(each.square for each in crowd) < 30:
            for each in crowd:
                each.move(dice)
        return crowd[0].square

    with pytest.raises(TooBig, match=r"line \d+: This rule has too many states.*`crowd\[0\].square` has"):
        brawl.odds()


def test_a_level_is_not_refused_for_the_cost_of_its_first_states():
    @rule
    def hoard(dice):
        gold, gems = d(dice, 100), d(dice, 100)
        if gold == 1:
            gold = d(dice, 1000)
        else:
            gold *= d(dice, 2)
        return gold > gems

    richer = sum(min(gold * times - 1, 100) for gold in range(2, 101) for times in (1, 2))
    lucky = sum(min(gold, 100) for gold in range(1000))
    assert hoard.odds()[True] == (Fraction(richer, 2) + Fraction(lucky, 1000)) / 100**2


@pytest.mark.parametrize(("wanted", "size"), [(None, 9), ("50%z", 2)])
def test_a_fold_that_is_never_reached_costs_nothing(wanted, size):
    @rule
    def pool(dice, wanted, size):
        rolls = [d(dice, 6) for _ in range(size)]
        return sum(rolls) if size else any(wanted % 3 for _ in rolls)

    assert pool.odds(wanted=wanted, size=size).mean() == Fraction(7 * size, 2)


@pytest.mark.parametrize("name", [name for name, each in vars(hobby_rules).items() if hasattr(each, "odds")])
def test_hobby_rules_are_exact_or_say_what_would_be(name):
    made = getattr(hobby_rules, name)
    if advice := {"bolter_volley": r"`hit_rolls` has .*\.count\(at_least=3\)", "poker_hand": "faces()"}.get(
        name
    ):
        with pytest.raises(TooBig, match=rf"hobby_rules.py, line \d+: .*{advice}"):
            made.odds()
        return
    odds, rolls = made.odds(), made.estimate(1_000)
    assert odds.tail < 1e-9
    assert all(abs(odds.get(result, 0) - chance) < 2 * rolls.error for result, chance in rolls.items())
