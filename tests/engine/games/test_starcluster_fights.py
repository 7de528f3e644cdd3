"""Fights, against a chain that is written out here from the rules and shares no code with the game."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

import pytest

from rollbook import Refused, SeededDice, TypedDice
from rollbook.games.starcluster import (
    Attribute,
    Attributes,
    Character,
    Fighter,
    Rulings,
    Skill,
    Vehicle,
    Weapon,
    duel,
    fight,
    hits_to_stun,
    vehicle_duel,
)
from rollbook.games.starcluster.fights import as_fighter
from rollbook.games.starcluster.game import Beside, InPlay

MULTIPLIERS = {"starperc": 10, "starpool": 5, "star20": 8}
ROUNDS = 200


@cache
def qualities(system, attribute, rank, modifier, shift):
    """The chance of each quality, with None for a failure."""
    steps, found = max(0, (attribute - 7) // 2), Counter()
    if system == "starperc":
        hit = max(0, (40 + 5 * rank if rank else attribute) + 5 * steps + 10 * shift) / 100
        found[None] = 1 - hit
        for face in range(1, 101):
            found[max(0, face + modifier)] += hit / 100
    elif system == "starpool":
        pool, p = max(1, rank + 1 + shift), attribute / 20
        for n in range(pool + 1):
            found[max(0, 10 * n + modifier) if n else None] += comb(pool, n) * p**n * (1 - p) ** (pool - n)
    else:
        for faces in product(range(1, 7), repeat=4):
            n = sum(sum(faces) - 4 + steps + rank + 2 * shift >= needed for needed in (14, 16, 18, 19, 20))
            found[max(0, 20 * n + modifier) if n else None] += 1 / 1296
    return found


def chain(system, fighters, out_at=0.25, handling=(0, 0), armour=(0, 0)):
    """The chance of each (winner, round), found by pushing every state forward one action at a time."""
    full = [fighter.physical * MULTIPLIERS[system] for fighter in fighters]
    start = [float(whole * (1 - fighter.damage)) for whole, fighter in zip(full, fighters, strict=True)]
    states, ends = {(*start, getattr(fighters[0], "stunned", False)): 1.0}, Counter()
    for number, me in product(range(1, ROUNDS), (0, 1)):
        own, foe, after = fighters[me], fighters[1 - me], Counter()
        stun = qualities(system, foe.endurance, foe.overdo, 0, 0)[None]
        for (mine, theirs, stunned), chance in states.items():
            stunned = stunned or ((number, me) == (1, 1) and getattr(own, "stunned", False))
            shift = handling[me] - (mine <= 0.75 * full[me])
            blows = {None: 1} if stunned else qualities(system, own.attribute, own.rank, own.modifier, shift)
            for quality, p in blows.items():
                left = theirs - max(0, (quality or 0) - armour[1 - me])
                if left <= out_at * full[1 - me]:
                    ends[("first", "second")[me], number] += chance * p
                elif left < theirs and left <= full[1 - me] / 2:
                    after[left, mine, True] += chance * p * stun
                    after[left, mine, False] += chance * p * (1 - stun)
                else:
                    after[left, mine, False] += chance * p
        states = {state: chance for state, chance in after.items() if chance > 1e-15}
    assert sum(ends.values()) == pytest.approx(1, abs=1e-10)
    return ends


def notes(dice):
    return [event for event in dice.events if isinstance(event, str)]


@pytest.mark.parametrize(
    ("system", "first", "second"),
    [
        ("starpool", Fighter(), Fighter()),
        ("starpool", Fighter(12, 1, 0, 20, 11, 2), Fighter(6, 4, -10, 31, 4, 0, Fraction(1, 3))),
        ("starpool", Fighter(7, 0, 0, 24), Fighter(8, 0, 0, 25, damage=Fraction(1, 2))),
        ("starpool", Fighter(damage=Fraction(1, 2), stunned=True), Fighter(physical=12, stunned=True)),
        ("starpool", Fighter(), Fighter(physical=20, damage=Fraction(1, 2), stunned=True)),
        ("star20", Fighter(13, 5, 0, 24, 13, 3), Fighter(9, 3, 15, 30, 9, 1)),
        ("starperc", Fighter(9, 4, -20, 2, 9, 1), Fighter(11, 6, -10, 3, 12, 0)),
    ],
)
def test_a_fights_winner_and_rounds_equal_a_plain_chain(system, first, second):
    expected, found = Counter(), Counter()
    for (winner, rounds), chance in chain(system, (first, second)).items():
        expected[winner, rounds if rounds <= 20 else "over 20"] += chance
    for result, chance in fight.odds(system=system, first=first, second=second).items():
        found[str(result.winner), result.rounds] = chance
    for ending in {*expected, *found}:
        assert found[ending] == pytest.approx(expected[ending], abs=1e-9), ending


@pytest.mark.parametrize("system", ["starpool", "star20"])
def test_a_dogfight_equals_a_plain_chain(system):
    ends = chain(system, (Fighter(9, 3, 15, 20), Fighter(11, 2, 25, 30)), 0.5, (1, -1), (5, 20))
    odds = vehicle_duel.odds(
        system=system, first=Vehicle(9, 3, 15, 1, 20, 5), second=Vehicle(11, 2, 25, -1, 30, 20)
    )
    expected = sum(chance for (winner, _), chance in ends.items() if winner == "first")
    assert odds.chance(lambda result: str(result.winner) == "first") == pytest.approx(expected, abs=1e-9)


def test_a_dogfight_is_told_shot_by_shot():
    """The first does 45, less 10 for armour; the second does 90, less 15. Being hurt takes 10 off each."""
    dice = TypedDice("")
    result = vehicle_duel(dice, "starkarma", Vehicle(9, 3, 25, 0, 30, 15), Vehicle(9, 4, 50, 1, 20, 10))
    assert str(result) == "the first wins"
    assert [note for note in notes(dice) if "left" in note] == [
        "The second has 85 of 120 left.",
        "The first has 115 of 180 left.",
        "The second has 60 of 120 left.",
    ]


def test_nobody_spends_karma_in_the_fight_calculator():
    dice = TypedDice("")
    fight(dice, "starkarma", Fighter(), Fighter(overdo=2))
    assert "The Overdo check fails: stunned." in notes(dice)


def test_a_fight_is_told_blow_by_blow():
    dice = TypedDice("1 2 3 10   10 11 12   1 2 20 20   8   1 20 20 20   7   9 20 20   1 20 20 20")
    second = Fighter(physical=32)
    assert str(fight(dice, second=second)) == "the first wins in round 4"
    assert notes(dice) == [
        "Round 1: the first acts.",
        "The second takes 45, and is hurt.",
        "Round 1: the second acts.",
        "The first is missed.",
        "Round 2: the first acts.",
        "The second takes 35, and is at half.",
        "The Overdo check fails: stunned.",
        "Round 2: the second acts.",
        "The second is stunned, and loses an action.",
        "Round 3: the first acts.",
        "The second takes 25, and is at half.",
        "The Overdo check succeeds.",
        "Round 3: the second acts.",
        "The first takes 25.",
        "Round 4: the first acts.",
        "The second takes 25, and is unconscious.",
    ]
    assert dice.used == len(dice.faces)


@pytest.mark.parametrize("system", ["starpool", "starkarma"])
def test_a_fight_that_cannot_end_is_an_answer(system):
    harmless = Fighter(modifier=-200)
    inputs = {"system": system, "first": harmless, "second": harmless}
    rolled = fight(SeededDice(1), **inputs)
    assert (str(rolled), rolled.rounds) == ("nobody can win", "endless")
    assert dict(fight.odds(**inputs)) == {rolled: 1}
    assert str(duel(SeededDice(1), system, modifier=-200)) == "nobody can win"
    assert str(hits_to_stun(SeededDice(1), system, modifier=-200)) == "never"


def test_blows_that_do_nothing_never_stun():
    assert dict(hits_to_stun.odds(system="starkarma", modifier=-200).of("hits")) == {"never": 1}


def test_a_long_fight_still_has_a_winner():
    """The second does 1 damage a round, and needs 126."""
    result = fight(TypedDice(""), "starkarma", Fighter(rank=0), Fighter(7, 3, -9))
    assert str(result) == "the second wins in over 20 rounds"


def test_someone_unconscious_cannot_start_a_fight():
    with pytest.raises(Refused, match="unconscious already"):
        fight(SeededDice(1), second=Fighter(damage=Fraction(3, 4)))


@pytest.mark.parametrize(("until", "hits"), [("hurt", 2), ("at half", 3), ("unconscious", 5), ("dead", 6)])
def test_hits_are_counted_to_any_wound_state(until, hits):
    """One die, so every damaging blow does 25 of 140."""
    assert dict(hits_to_stun.odds(rank=0, until=until).of("hits")) == {hits: 1}


def test_a_miss_is_not_counted_as_a_hit():
    dice = TypedDice("20 1")
    assert str(hits_to_stun(dice, rank=0, physical=10)) == "1 hit"
    assert notes(dice) == ["It takes 25 damage."]


def test_the_rulings_reach_every_kind_of_fight():
    """Strictly under 1, no die can succeed."""
    strict, feeble = Rulings(strictly_under=True), Fighter(attribute=1)
    assert str(fight(SeededDice(1), "starpool", feeble, feeble, strict)) == "nobody can win"
    assert str(duel(SeededDice(1), attribute=1, rulings=strict)) == "nobody can win"
    assert str(hits_to_stun(SeededDice(1), attribute=1, rulings=strict)) == "never"
    assert str(vehicle_duel(SeededDice(1), "starpool", Vehicle(1), Vehicle(1), strict)) == "nobody can win"


def test_a_saved_character_fights_with_the_first_weapon():
    skills = Skill("Blade", Attribute.AGY, 4), Skill("Overdo", Attribute.END, 2)
    weapons = Weapon("Sword", "blade", 10), Weapon("Pistol")
    ada = Character("Ada", Attributes(3, 5, 11, 8), skills, weapons, Fraction(1, 5))
    assert as_fighter(InPlay(ada)) == Fighter(11, 4, 10, 27, 8, 2, Fraction(1, 5), name="Ada")
    unarmed = InPlay(replace(ada, weapons=()), Beside(stunned=True))
    assert as_fighter(unarmed) == Fighter(11, 4, -5, 27, 8, 2, Fraction(1, 5), stunned=True, name="Ada")
    assert as_fighter(InPlay(replace(ada, skills=(), weapons=()))).rank == 0


@pytest.mark.parametrize(
    ("names", "winners"),
    [
        (("Ana", ""), {"Ana", "second"}),
        (("Ana", "Ana"), {"Ana (first)", "Ana (second)"}),
        (("second", ""), {"second (first)", "(second)"}),
    ],
)
def test_fighters_go_by_their_names_and_are_always_told_apart(names, winners):
    first, second = (Fighter(physical=8, name=name) for name in names)
    assert {str(result.winner) for result in fight.odds(first=first, second=second)} == winners


def test_a_named_fighter_is_named_blow_by_blow():
    dice = TypedDice("")
    result = fight(dice, "starkarma", Fighter(rank=30, stunned=True, name="Ana"), Fighter(name="Bo"))
    assert str(result) == "Ana wins in round 2"
    assert [note for note in notes(dice) if "Ana" in note] == [
        "Round 1: Ana acts.",
        "Ana is stunned, and loses an action.",
        "Ana takes 35.",
        "Round 2: Ana acts.",
    ]


def test_the_toughest_characters_within_the_cap_can_fight_under_starperc():
    """It takes 450 damage, at up to 115 a blow."""
    first, second = Fighter(attribute=15, rank=12, physical=60), Fighter(modifier=0, physical=60)
    odds = fight.odds(system="starperc", first=first, second=second)
    assert (
        min(result.rounds for result in odds if str(result.winner) == "first" and result.rounds != "over 20")
        == 4
    )
