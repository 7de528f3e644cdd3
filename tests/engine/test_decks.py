"""Draws equal a count over every deal, and the hypergeometric figures on large decks."""

import random
from collections import Counter
from fractions import Fraction
from itertools import permutations
from math import comb

import pytest

from engine.every_throw import FUZZ, count_every_throw
from engine.mechanics import cookbook_rule
from engine.test_generated_rules import Plain, nearest_four, plain_pick, some_questions
from rollbook import STANDARD_DECK, Card, RollbookError, SeededDice, TypedDice, rule
from rollbook.core.errors import TooBig


class Stacked:
    """Dice whose deck is in one known order."""

    def __init__(self, order):
        self.order = list(order)

    def shuffle(self, cards):
        return self

    def draw(self, count=1):
        drawn, self.order = self.order[:count], self.order[count:]
        return Plain(drawn)

    def __len__(self):
        return len(self.order)


def every_deal(function, cards, most=None):
    orders = list(permutations(cards, most))
    counted = Counter(function(Stacked(order)) for order in orders)
    return {result: Fraction(count, len(orders)) for result, count in counted.items()}


@pytest.mark.parametrize("seed", range(24 * FUZZ))
def test_questions_about_draws_equal_a_count_over_every_deal(seed):
    chance = random.Random(seed)
    cards, sizes = chance.choices(range(5), k=6), [chance.randint(0, 2), chance.randint(1, 2), 1]

    def play(dice):
        pick = (
            plain_pick if type(dice) is Stacked else lambda roll, k: dice.pick(roll, k, prefer=nearest_four)
        )
        deck = dice.shuffle(cards)
        first = deck.draw(sizes[0])
        early = first.count(at_least=2) if seed % 2 else 0
        return early, some_questions(
            seed, [first, deck.draw(sizes[1]), deck.draw(sizes[2])][: 2 + (seed % 3 == 0)], pick
        )

    assert dict(rule(play).odds()) == every_deal(play, cards, sum(sizes)) == count_every_throw(rule(play))


SMALL = [(rank, suit) for rank in (1, 2, 3) for suit in "HS"]


def until_five(dice):
    deck, total = dice.shuffle(SMALL), 0
    while total < 5:
        rank, _ = deck.draw(1).faces()[0]
        total += rank
    return total, len(deck)


def hearts_then_the_rest(dice):
    deck = dice.shuffle(SMALL)
    hearts = sum(1 for card in deck.draw(2).faces() if card[1] == "H")
    card = deck.draw().faces()[0]
    return hearts, card[0] > 1, deck.draw(2).faces()


def kept_in_a_hand(dice):
    deck, hand = dice.shuffle(SMALL), []
    while len(deck) and sum(card[0] for card in hand) < 6:
        hand.append(deck.draw().faces()[0])
    return len(hand)


@pytest.mark.parametrize("function", [until_five, hearts_then_the_rest, kept_in_a_hand])
def test_later_draws_come_from_what_is_left(function):
    assert dict(rule(function).odds()) == every_deal(function, SMALL)


def hypergeometric(wanted, cards, drawn):
    ways = {n: comb(wanted, n) * comb(cards - wanted, drawn - n) for n in range(drawn + 1)}
    return {n: Fraction(count, comb(cards, drawn)) for n, count in ways.items() if count}


def one_at_a_time(dice):
    deck, hearts = dice.shuffle(STANDARD_DECK), 0
    for _ in range(13):
        hearts += deck.draw().count(lambda card: card.suit == "hearts")
    return hearts


def in_the_third_hand(dice):
    deck = dice.shuffle(STANDARD_DECK)
    hands = [deck.draw(13) for _ in range(3)]
    return hands[2].count(lambda card: card.suit == "hearts")


@pytest.mark.parametrize("function", [one_at_a_time, in_the_third_hand])
def test_cards_that_a_rule_cannot_tell_apart_are_counted_together(function):
    assert dict(rule(function).odds()) == hypergeometric(13, 52, 13)


def test_a_large_deck_given_by_its_counts():
    lands = rule(lambda dice: dice.shuffle({"land": 53, "spell": 70, "relic": 16}).draw(35).count("land"))
    assert dict(lands.odds()) == hypergeometric(53, 139, 35)


def test_poker_hands_have_their_published_counts():
    @rule
    def poker(dice):
        hand = dice.shuffle(STANDARD_DECK).draw(5)
        return hand.sets(lambda card: card.rank) or hand.sets(lambda card: card.suit) == (5,)

    counts = {
        (2,): 1_098_240,
        (2, 2): 123_552,
        (3,): 54_912,
        (3, 2): 3_744,
        (4,): 624,
        True: 5_148,
        False: 1_312_740,
    }
    assert dict(poker.odds()) == {hand: Fraction(count, comb(52, 5)) for hand, count in counts.items()}


def test_a_rolled_deck_gives_each_card_once():
    whole = rule(lambda dice: dice.shuffle(STANDARD_DECK).draw(52).faces())
    assert whole(SeededDice(1)) == tuple(sorted(STANDARD_DECK))
    top = Counter(SeededDice(seed).shuffle({"a": 1, "b": 3}).draw().faces() for seed in range(2_000))
    assert 440 < top["a",] < 560


def test_real_cards_can_be_typed():
    assert TypedDice("Q♥ 2♣").shuffle(STANDARD_DECK).draw(2).faces() == (Card(2, "clubs"), Card(12, "hearts"))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda dice: dice.shuffle([1, 2]).draw(3), "Cannot draw 3 with only 2 left"),
        (lambda dice: dice.shuffle([1, 2]).draw(-1), "whole number"),
        (lambda dice: dice.shuffle("AKQ"), "A deck is a list"),
        (lambda dice: dice.shuffle({"a": -1}), "cannot have -1"),
    ],
)
def test_a_slip_with_a_deck_is_explained(function, message):
    with pytest.raises(RollbookError, match=rf"line \d+: .*{message}"):
        rule(function).odds()


def test_a_vast_deck_is_refused():
    with pytest.raises(TooBig, match="at most 10,000 cards"):
        SeededDice(1).shuffle(range(10**9))


def test_the_cookbooks_dealer_busts_as_often_as_is_published():
    """For one deck, with the dealer standing on a soft 17."""
    assert round(float(cookbook_rule("blackjack-dealer").odds()["bust"]), 4) == 0.2836


def test_the_cookbooks_bag_equals_a_count():
    delve = cookbook_rule("delve")
    assert dict(delve.odds(enough=3)) == count_every_throw(delve, enough=3)
