"""Seeded programs of sums, comparisons and loops, whose steps are shared within a table, against a count."""

import random

import pytest

from engine.compiler.programs import indented, load
from engine.every_throw import FUZZ, count_every_throw
from rollbook import rule
from rollbook.core.remembering import remembering

NUMBERS = [
    *["{v}"] * 6,
    *["1", "2", "size", "({x} + {x})", "({x} - {x})", "({x} * {x})", "({x} // 2)", "({x} % 3)", "-{v}"],
    *["max({x}, {x})", "min({x}, 2)", "abs({x})", "({x} > {x})", "({x} if {v} else {x})", "(lambda: {v})()"],
]
ROLLS = [
    "dice.roll(1, 3).total()",
    "dice.roll(1, 4).total()",
    "kept.total()",
    "deck.draw(len(deck) > 0).total()",
]
SIMPLE = [
    *["{v} = {roll}", "{v} += {roll}", "{v} -= {roll} + {x}", "{v} = {x} + {roll}", "n += {roll}"] * 2,
    *["{v} = {x}", "{v} += {x}", "{v}, {v} = {x}, {x}", "{v} = {roll} > {x}", "{v} = {v} / 2"],
    *["{v} = 2 // {x}", "if {x} == {x}:\n    return {x}", "if {v}:\n    {v} = {x}"],
]
LOOPED = ["if {x} > {x}:\n    break", "if {v}:\n    continue"]
COMPOUND = [
    "if {x} >= {x}:\n{block}\nelse:\n{block}",
    "if {roll} > {x}:\n{block}",
    "for _ in range(size):\n    {v} += dice.roll(1, 3).total()\n{loop}",
    "for _ in range(2):\n{loop}\nelse:\n{block}",
    "for c in range(2):\n{loop}",
    "try:\n{block}\nexcept ZeroDivisionError:\n{block}",
    "try:\n{block}\nfinally:\n    {v} += {x}",
]


class Writer(dict):
    def __init__(self, chance, depth, in_loop=False):
        self.chance, self.depth, self.in_loop = chance, depth, in_loop

    def __missing__(self, field):
        chance, deeper = self.chance, Writer(self.chance, self.depth - 1, self.in_loop or field == "loop")
        if field in ("block", "loop"):
            kinds = SIMPLE + COMPOUND * (self.depth > 1) + LOOPED * deeper.in_loop
            return indented("\n".join(chance.choices(kinds, k=chance.randint(1, 4))).format_map(deeper))
        if field == "x":
            return chance.choice(NUMBERS if self.depth > -2 else NUMBERS[:9]).format_map(deeper)
        return chance.choice("abc" if field == "v" else ROLLS)


PROGRAM = """
def program(dice, size: int):
    a, b, c, n = size, 2, 0, 0
    kept, deck = dice.roll(1, 3), dice.shuffle([0, 1, 1, 3])
{block}
{block}
    return n, {x}

def guarded(dice, size: int):
    try:
        return program(dice, size)
    except ZeroDivisionError:
        return None
"""


@pytest.mark.parametrize("seed", range(30 * FUZZ))
def test_a_table_of_a_generated_program_equals_a_count(seed):
    chance = random.Random(seed)
    for attempt in range(1_000):
        source = PROGRAM.format_map(Writer(chance, 3))
        made = rule(load(source, f"<sums {seed}.{attempt}>")["guarded"])
        sizes = chance.sample(range(3), 3)
        expected = [count_every_throw(made, most_dice=7, most_runs=400, size=size) for size in sizes]
        if all(sum(each.values()) == 1 for each in expected):
            break
    with remembering():
        assert [dict(made.odds(size=size)) for size in sizes] == expected, source


def test_a_long_run_of_sums_is_followed():
    lines = "x = dice.roll(1, 4).total()\n" + "x = x + x // 2\n" * 60 + "return x"
    made = rule(load(f"def grown(dice):\n{indented(lines)}\n", "<grown>")["grown"])
    assert dict(made.odds()) == count_every_throw(made)


def test_true_is_not_taken_for_one():
    made = rule(lambda dice: repr(max(dice.roll(1, 4).total() + 0 * dice.roll(1, 4).total() > 2, 1)))
    assert dict(made.odds()) == {"True": 0.5, "1": 0.5}
