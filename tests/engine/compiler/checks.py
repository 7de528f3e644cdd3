"""Every check of the compiler, with no need of pytest, so that they run in the browser's Python too."""

from functools import partial

from engine.compiler import beginner_rules, plain_rules, slips
from engine.compiler.programs import program
from engine.every_throw import FUZZ
from rollbook import RollbookError
from rollbook.core.remembering import remembering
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


def equals_a_count(seed):
    rule, source, expected = program(seed)
    assert dict(rule.odds()) == expected, source


def costs_at_most(rule, branches):
    with remembering(shelf := {}):
        rule.odds()
    [memory] = shelf[Memory].values()
    assert memory.budget.spent < branches


def checks(programs=150 * FUZZ):
    means = plain_rules.MEANS | beginner_rules.MEANS
    costs = {
        plain_rules.fireball: 200,
        plain_rules.volley: 10_000,
        plain_rules.six_modifiers: 2_000,
        plain_rules.rounds_in_a_duel: 30_000,
    }
    return {
        **{f"mean of {rule.name}": partial(has_its_mean, rule, mean) for rule, mean in means.items()},
        **{f"cost of {rule.name}": partial(costs_at_most, rule, most) for rule, most in costs.items()},
        **{rule.name: partial(is_right, rule, odds) for rule, odds in slips.RIGHT.items()},
        **{rule.name: partial(is_refused, rule, *why) for rule, why in slips.REFUSED.items()},
        **{f"program {seed}": partial(equals_a_count, seed) for seed in (*range(programs), 475, 722)},
    }
