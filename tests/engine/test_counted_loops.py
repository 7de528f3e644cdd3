"""Loops whose rounds are all alike, and steps that are shared, against sums and counts made the plain way."""

from fractions import Fraction
from math import comb

import pytest

from engine.every_throw import count_every_throw
from rollbook import RollbookError, rule
from rollbook.core.errors import TooBig
from rollbook.core.remembering import remembering


@rule
def heads(dice, size: int):
    return sum(dice.roll(1, 2).total() - 1 for _ in range(size))


@rule
def best(dice, size: int):
    return max(dice.roll(1, 6).total() for _ in range(size))


@rule
def first_six(dice, size: int):
    for _ in range(size):
        if dice.roll(1, 6).total() == 6:
            break
    else:
        return "none"
    return dice.roll(1, 2).total()


@rule
def so_many(dice, size: int):
    level = 0
    for day in range(dice.roll(1, size).total()):
        level = min(2, max(0, level + dice.roll(1, 3).total() - 2))
        dice.note(f"Day {day}")
    for _ in range(level):
        level += dice.roll(1, 2).total()
    return level


@rule
def twice_over(dice, size: int):
    total = 0
    for _ in range(size):
        total += dice.roll(1, 2).total()
        if dice.roll(1, 2).total() == 1:
            return -total
    return total


@rule
def rerolled_in_place(dice, size: int):
    rolls = [dice.roll(1, 3).total() for _ in range(size)]
    for at in range(len(rolls)):
        if rolls[at] == 1:
            rolls[at] = dice.roll(1, 3).total()
    return sum(rolls)


@rule
def held_twice(dice, size: int):
    rolls = [dice.roll(1, 2).total() for _ in range(size)]
    same = rolls
    for at, face in enumerate(rolls):
        rolls[at] = face + dice.roll(1, 2).total()
    return same[0]


@rule
def tenths(dice, size: int):
    """Floats round differently in another order, so no two ways may be taken for one."""
    left = size / 10
    for _ in range(2):
        left -= dice.roll(1, 3).total()
    return left


@rule
def compared(dice, size: int):
    roll = dice.roll(size, 3)
    if roll.total() > 2 * size or not roll.count(1):
        return roll.total() == 2 * size + 1, roll.count(3)
    return roll.highest() < 3, roll.total()


@rule
def dealt(dice, size: int):
    deck, total = dice.shuffle([0, 1, 1, 2, 3, 3]), 0
    for _ in range(size):
        try:
            total += 6 // deck.draw().total() > 2
        except ZeroDivisionError:
            total += deck.draw().count(3)
    return total


@rule
def seen_by_a_handler(dice, size: int):
    try:
        face = dice.roll(1, 4).total()
        size //= face > 2
        face = face > 9
    except ZeroDivisionError:
        return face
    return size


@rule
def seen_after_a_break(dice, size: int):
    while True:
        face = dice.roll(1, 4).total()
        if face < 4:
            break
        face = face > 9
        if size:
            break
    return face


@rule
def compared_with_a_new_value(dice, size: int):
    face = dice.roll(1, 6).total()
    if size > 2:
        size = int("1")
    return face > size


@pytest.mark.parametrize(
    "made",
    [
        heads,
        best,
        first_six,
        so_many,
        twice_over,
        rerolled_in_place,
        held_twice,
        tenths,
        compared,
        dealt,
        seen_by_a_handler,
        seen_after_a_break,
        compared_with_a_new_value,
    ],
)
@pytest.mark.parametrize("sizes", [(1, 2, 3, 4), (4, 2, 3, 1)])
def test_the_rows_of_a_table_equal_a_count_in_any_order(made, sizes):
    with remembering():
        found = [dict(made.odds(size=size)) for size in sizes]
    assert found == [count_every_throw(made, size=size) for size in sizes]


def test_a_thousand_rounds_are_exact():
    assert dict(heads.odds(size=1000)) == {n: Fraction(comb(1000, n), 2**1000) for n in range(1001)}
    assert best.odds(size=1000)[5] == Fraction(5**1000 - 4**1000, 6**1000)


def test_a_loop_that_is_all_but_sure_to_be_left_has_a_tail():
    odds = first_six.odds(size=10**9)
    assert 0 < odds.tail < 1e-9
    assert abs(odds[1] - 0.5) < 1e-9


@pytest.mark.parametrize("made", [heads, best])
def test_endless_rounds_are_refused(made):
    with pytest.raises(TooBig):
        made.odds(size=10**9)


def test_a_rule_may_end_by_coming_back_to_its_loop():
    @rule
    def until_unequal(dice):
        total = 0
        for _ in range(2):
            total += dice.roll(1, 2).total()
        if total == 3:
            return until_unequal(dice)
        return total

    assert dict(until_unequal.odds()) == {2: Fraction(1, 2), 4: Fraction(1, 2)}


def test_an_error_after_a_counted_loop_says_what_the_dice_did():
    @rule
    def divided(dice):
        total = 0
        for _ in range(2):
            total += dice.roll(1, 3).total()
        return 1 / (total - 6)

    with pytest.raises(RollbookError, match="Dice: 1d3 total 3; 1d3 total 3"):
        divided.odds()


def test_a_kept_roll_with_a_wrong_bound_is_told_its_line():
    @rule
    def bounded(dice):
        good = dice.roll(3, 6).only(at_least=[5])
        return good.total()

    with pytest.raises(RollbookError, match=r"line \d+: TypeError"):
        bounded.odds()
