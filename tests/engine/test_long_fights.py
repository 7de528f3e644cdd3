"""Fights with one large die of damage, against every pair of wounds followed round by round."""

from collections import Counter

import pytest

from rollbook import Done, Ending, SeededDice, rule
from rollbook.core import progress
from rollbook.core.errors import TooBig
from rollbook.exact.memory import Memory

NAMES = ("Ash", "Birch")


def needs(side):
    """A side is its full points and those that it has lost."""
    return 3 if 2 * side[1] < side[0] else 4


def strike(dice, need, target, sides):
    full, lost = target
    if dice.roll(1, 6).total() >= need:
        lost += dice.roll(1, sides).total()
    return Done(None) if lost >= full else (full, lost)


@rule
def fight(dice, first: int, second: int, sides: int, count_to: int):
    return dice.take_turns(
        strike, (first, 0), (second, 0), sides, stance=needs, count_to=count_to, names=NAMES
    )


def followed(first, second, sides, count_to):
    going, ended, turn = {((first, 0), (second, 0)): 1.0}, Counter(), 0
    while sum(going.values()) > 1e-13:
        after, rounds = Counter(), turn // 2 + 1
        for (actor, (full, lost)), chance in going.items():
            hit = (7 - needs(actor)) / 6
            after[(full, lost), actor] += chance * (1 - hit)
            for now in range(lost + 1, lost + sides + 1):
                if now < full:
                    after[(full, now), actor] += chance * hit / sides
                else:
                    ended[Ending(turn % 2, rounds if rounds <= count_to else None)] += chance * hit / sides
        going, turn = after, turn + 1
    return ended


@pytest.mark.parametrize(
    ("first", "second", "sides", "count_to"),
    [(25, 30, 12, 0), (25, 30, 12, 6), (30, 17, 20, 80), (1, 40, 8, 3), (1, 1, 4, 2), (45, 2, 3, 0)],
)
def test_each_ending_has_its_chance(first, second, sides, count_to):
    odds = fight.odds(first=first, second=second, sides=sides, count_to=count_to)
    expected = followed(first, second, sides, count_to)
    assert all(abs(odds.get(ending, 0) - expected[ending]) < 1e-10 for ending in {*odds, *expected})
    assert {ending.winner for ending in odds} == {0, 1}
    assert all(ending in expected for ending in odds if (ending.rounds or 99) < 20)


def test_who_wins_is_told_before_the_rounds_are_counted(monkeypatch):
    reports = []
    monkeypatch.setattr(progress, "report", lambda text, at_once=False: reports.append((text, at_once)))
    wins = fight.odds(first=250, second=240, sides=100, count_to=100).of("winner")
    news = f"Who wins: Ash {wins[0]:.1%}, Birch {wins[1]:.1%}. Counting the rounds"
    assert reports[reports.index((news, True)) + 1] == (news, False)


def test_a_fight_too_long_for_its_odds_is_estimated_and_rolled(monkeypatch):
    looks = []
    monkeypatch.setattr(Memory, "can_end", lambda *args, real=Memory.can_end: looks.append(0) or real(*args))
    inputs = {"first": 1000, "second": 1000, "sides": 20, "count_to": 1000}
    with pytest.raises(TooBig):
        fight.odds(**inputs)
    assert (
        120 < fight.estimate(20, **inputs).of("rounds").median() < 200
    )  # About 95 hits, at 4 and then 3 in 6.
    assert not looks
    assert fight(SeededDice(1), **inputs).winner in (0, 1)
    assert 0 < len(looks) < 9
