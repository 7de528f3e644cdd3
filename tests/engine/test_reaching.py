from fractions import Fraction

import pytest

from engine.every_throw import count_every_throw
from rollbook import RollbookError, SeededDice, rule


@rule
def best_of_two(dice):
    return dice.roll(2, 2).highest()


@pytest.mark.parametrize("die", [1, 3, (1, 1, 4), best_of_two])
@pytest.mark.parametrize("target", [-1, 0, 1, 2, 5])
def test_throws_to_reach_a_total_equal_a_count(die, target):
    @rule
    def reach(dice):
        return dice.throws_to_reach(target, die)

    assert dict(reach.odds()) == count_every_throw(reach)


def test_a_die_with_a_blank_is_followed_to_its_tail():
    odds = rule(lambda dice: dice.throws_to_reach(1, (0, 1))).odds()
    assert (odds[1], odds[7]) == (Fraction(1, 2), Fraction(1, 128))
    assert 0 < odds.tail < 1e-9


def test_a_die_of_blanks_never_gets_there():
    never = rule(lambda dice: dice.throws_to_reach(1, (0, 0), endless="never"))
    assert (dict(never.odds()), never(SeededDice(1))) == ({"never": 1}, "never")


@pytest.mark.parametrize("slip", [lambda roll: roll >= 10, sum, lambda roll: 1 + roll])
def test_a_roll_used_as_a_number_says_to_ask_it(slip):
    with pytest.raises(RollbookError, match="Ask it something first"):
        rule(lambda dice: slip(dice.roll(1, 20))).odds()
