"""Numbers as text, and figures whose truth is only known to lie between two bounds."""

import random
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest

from rollbook import Odds
from rollbook.book.figures import chance_figure, number_figure
from rollbook.book.tallies import grouped, tallies
from rollbook.core.estimate import Estimate
from rollbook.core.numerals import number, percent
from rollbook.core.odds import Bounded


def test_halves_round_up_as_decimal_arithmetic_has_it():
    chance = random.Random(0)
    for _ in range(2_000):
        top, places = chance.randrange(1_000, 99_000), chance.choice([1, 2])
        written = (Decimal(top) / 1_000).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
        assert percent(Fraction(top, 100_000), places) == f"{written}%"
        assert number(top / 1_000, places) == f"{written.normalize():f}"
        assert number(Fraction(-top, 1_000), places) == f"−{written.normalize():f}"


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (Fraction(1, 4), "0.25"), (0.00034, "0.0003"), (10**20 + 1, f"{10**20 + 1}")],
)
def test_a_number_is_neither_lost_nor_padded(value, text):
    assert number(value, 1) == text


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (2.25 - 1e-9, 2.25 + 1e-9, "2.3"),
        (2.249, 2.251, "2.25"),
        (5.41, 5.49, "5"),
        (5.46, 5.49, "5.5"),
        (-1e-9, 1e-9, "0"),
    ],
)
def test_only_digits_that_are_right_for_both_bounds_are_shown(low, high, text):
    assert number_figure(Bounded((low + high) / 2, low, high), places=1).text == text


def test_a_chance_that_only_its_tail_keeps_from_a_half_rounds_up():
    whole = 16 * 10**12
    odds = Odds(["rare", "usual"], [10**12 - 1, 15 * 10**12], whole)
    assert [chance_figure(odds, weight).text for weight in (10**12 - 1, 0, whole - 1)] == [
        "6.3%",
        "<0.1%",
        ">99.9%",
    ]


@pytest.mark.parametrize(
    ("count", "rolls", "text"),
    [
        (4_231, 10_000, "≈42% ±1"),
        (52, 10_000, "≈0.5% ±0.2"),
        (0, 10_000, "<0.1%"),
        (10_000, 10_000, ">99.9%"),
        (201, 400, "≈50% ±5"),
        (399, 400, ">98%"),
    ],
)
def test_an_estimate_shows_no_more_digits_than_its_margin_allows(count, rolls, text):
    assert chance_figure(Estimate([0], [rolls]), count, 2).with_margin == text


def test_results_that_read_alike_are_one_row():
    rows = tallies(Odds([2, 2.0, 0.1 + 0.2, 0.3, True, 1], [1] * 6, 6))
    assert sorted((row.name, row.exactly) for row in rows) == [("0.3", 2), ("1", 1), ("2", 2), ("yes", 1)]


def test_ranges_are_round_and_leave_no_gaps():
    rows = grouped(tallies(Odds(range(103, 200, 3), [1] * 33, 33)), 11)
    assert [(row.name, row.exactly, row.least, row.most) for row in rows[:2]] == [
        ("100 to 109", 3, 33, 3),
        ("110 to 119", 3, 30, 6),
    ]
