"""Hands that are read only for what matches, against a count of every throw and published poker figures."""

from collections import Counter
from fractions import Fraction
from math import comb, perm

import pytest

from engine.compiler.programs import load
from engine.every_throw import count_every_throw
from rollbook import STANDARD_DECK, rule

ONLY_MATCHES = [
    "max(Counter(hand).values())",
    "sorted(Counter(hand).values()), len(hand)",
    "Counter(sorted(hand)).most_common(1)[0][1]",
    "len(set(hand)), len(Counter(hand))",
    "max(hand.count(face) for face in hand)",
    "sorted([hand.count(face) for face in set(hand)])",
    "len([face for face in hand if hand.count(face) > 1])",
    "sum(1 for face in set(hand) if hand.count(face) == 2)",
    "max(Counter(face // 2 for face in hand).values())",
]
MORE = [
    "max(Counter(hand).values()), max(hand)",
    "max(Counter(hand).values()), Counter(hand)[2]",
    "max(Counter(hand + (3,)).values())",
    "max(Counter([face for face in hand if face > 1]).values(), default=0)",
    "len(set(hand)), len({face % 2 for face in hand})",
    "len(set(hand)), 2 in set(hand)",
    "sum(face for face in hand if hand.count(face) > 1)",
    "[hand.count(face) for face in hand]",
    "list(Counter(hand).values())",
    "Counter(hand).most_common(1)[0][0]",
    "max(Counter(face > 2 or face for face in hand).values())",
    "max(hand.count(face) for face in (1, 2))",
    "max(hand.count(face + 1) for face in hand)",
    "len([face for face in hand if face > 1 and hand.count(face) > 1])",
    "hand.append(1) or max(Counter(hand).values())",
    "max(Counter(hand).values()), roll.total()",
]


def reading(text, thrown):
    hand = "list(roll.faces())" if "append" in text else "roll.faces()"
    lines = [
        "from collections import Counter",
        "def read(dice):",
        f"roll = {thrown}",
        f"hand = {hand}",
        f"return {text}",
    ]
    source = "\n".join(lines[:2]) + "".join(f"\n    {line}" for line in lines[2:]) + "\n"
    return rule(load(source, f"<{text} of {thrown}>")["read"])


@pytest.mark.parametrize("text", ONLY_MATCHES + MORE)
@pytest.mark.parametrize(
    "thrown",
    [
        "dice.roll(4, (1, 2, 3, 3))",
        "dice.roll(2, 2) + dice.roll(2, 4)",
        "dice.shuffle([1, 1, 1, 2, 3, 3, 4]).draw(4)",
    ],
)
def test_each_reading_equals_a_count(text, thrown):
    made = reading(text, thrown)
    assert dict(made.odds()) == count_every_throw(made)


@pytest.mark.parametrize("text", ONLY_MATCHES)
def test_millions_of_hands_are_not_listed(text):
    assert sum(reading(text, "dice.roll(12, 20)").odds().values()) == 1


def test_the_unmatched_of_twelve_dice_are_thrown_again():
    @rule
    def second_go(dice, size: int):
        hand = dice.roll(size, 20).faces() if size > 3 else dice.roll(size, 3).faces()
        matched = [face for face in hand if hand.count(face) > 1]
        return len(matched) + dice.roll(size - len(matched), 2).count(1)

    assert dict(second_go.odds(size=3)) == count_every_throw(second_go, size=3)
    assert second_go.odds(size=12)[0] == Fraction(perm(20, 12), 20**12 * 2**12)


def with_a_one(dice):
    return dice.roll(3, 3).faces() + (1,)  # noqa: RUF005


def test_a_helper_that_adds_to_a_hand_is_given_every_hand():
    made = rule(lambda dice: max(Counter(with_a_one(dice)).values()))
    assert dict(made.odds()) == count_every_throw(made)


def test_poker_hands_have_their_published_counts():
    @rule
    def shape(dice):
        hand = dice.shuffle(STANDARD_DECK).draw(5).faces()
        return sorted(Counter(card.rank for card in hand).values())

    counts = {(1, 4): 624, (2, 3): 3_744, (1, 1, 3): 54_912, (1, 2, 2): 123_552, (1, 1, 1, 2): 1_098_240}
    assert all(shape.odds()[each] == Fraction(count, comb(52, 5)) for each, count in counts.items())
