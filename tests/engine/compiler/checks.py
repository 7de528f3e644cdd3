"""Every check of the compiler, with no need of pytest, so that they run in the browser's Python too."""

import re
from fractions import Fraction
from functools import partial

from engine.compiler import aimed_rules, beginner_rules, plain_rules, slips, wrong_rules
from engine.compiler.programs import program
from engine.every_throw import FUZZ, count_every_throw
from rollbook import RollbookError, exact
from rollbook.core.errors import TooBig
from rollbook.core.remembering import remembering
from rollbook.exact import lessons, reductions
from rollbook.exact.memory import Memory


def has_its_mean(rule, mean):
    """With so many throws, none of these fits in the limits unless equal states are merged."""
    odds = rule.odds()
    assert odds.tail < 1e-9
    assert abs(sum(result * chance for result, chance in odds.entries) - mean) < 1e-8


def is_right(rule, odds):
    assert dict(rule.odds()) == odds


def is_refused(rule, cause, line):
    before = repr((vars(slips.HERO).get("hp"), slips.MOD, slips.ROLLS, slips.Hero.count))
    try:
        message = str(rule.odds())
    except RollbookError as error:
        message = str(error)
    place, source, *_ = *message.splitlines(), ""
    assert "slips.py, line " in place, message
    assert cause in place, message
    assert line in source, message
    assert repr((vars(slips.HERO).get("hp"), slips.MOD, slips.ROLLS, slips.Hero.count)) == before


def is_estimated(rule, advice):
    try:
        message = str(rule.odds())
    except TooBig as error:
        message = str(error)
    assert re.match(rf".*beginner_rules.py, line \d+: .*{advice}", message), message
    low, high = (mean := rule.estimate(2_000).bounded_mean)[1:]
    assert abs(mean.value - beginner_rules.MEANS[rule]) < high - low


def is_right_unchecked(rule, odds):
    """An open-ended rule has more results than are listed."""
    found = exact.odds(rule, rule.read({}), rolls=0)
    assert {result: found[result] for result in odds} == {result: Fraction(p) for result, p in odds.items()}


def is_counted_right(rule):
    assert dict(exact.odds(rule, {}, rolls=0)) == count_every_throw(rule)


def equals_a_count(seed):
    """With every reduction, and then with one of them off, or with only that one. The check would hide a fault."""
    rule, source, expected = program(seed)
    one = {reductions.NAMES[seed % len(reductions.NAMES)]}
    for off in (set(), one if seed % 2 else {*reductions.NAMES} - one):
        lessons.SWITCHED_OFF |= off
        try:
            assert dict(exact.odds(rule, {}, rolls=0 if off else 20)) == expected, (off, source)
        finally:
            lessons.SWITCHED_OFF.clear()


def costs_at_most(rule, branches):
    with remembering(shelf := {}):
        rule.odds()
    [memory] = shelf[Memory].values()
    assert memory.budget.spent < branches


def checks(programs=150 * FUZZ):
    means = plain_rules.MEANS | beginner_rules.MEANS
    means = {rule: mean for rule, mean in means.items() if rule not in beginner_rules.ESTIMATED}
    costs = {
        plain_rules.fireball: 2_000,
        plain_rules.six_modifiers: 3_000,
        plain_rules.rounds_in_a_duel: 30_000,
    }
    return {
        **{f"mean of {rule.name}": partial(has_its_mean, rule, mean) for rule, mean in means.items()},
        **{f"cost of {rule.name}": partial(costs_at_most, rule, most) for rule, most in costs.items()},
        **{rule.name: partial(is_estimated, rule, why) for rule, why in beginner_rules.ESTIMATED.items()},
        **{rule.name: partial(is_right_unchecked, rule, odds) for rule, odds in wrong_rules.ODDS.items()},
        **{rule.name: partial(is_counted_right, rule) for rule in aimed_rules.AIMED},
        **{rule.name: partial(is_right, rule, odds) for rule, odds in slips.RIGHT.items()},
        **{rule.name: partial(is_refused, rule, *why) for rule, why in slips.REFUSED.items()},
        **{f"program {seed}": partial(equals_a_count, seed) for seed in range(programs)},
    }
