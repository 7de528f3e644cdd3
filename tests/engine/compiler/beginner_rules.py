"""More first attempts, each with far too many throws to list. Every mean is worked out here by another method."""

import itertools
import statistics
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from functools import cache
from math import comb

from rollbook import rule

MEANS = {}


def mean(value):
    def mark(function):
        MEANS[found := rule(function)] = float(value)
        return found

    return mark


def at_least(count, tries, chance):
    return sum(comb(tries, n) * chance**n * (1 - chance) ** (tries - n) for n in range(count, tries + 1))


def ranked(rank, count, sides):
    """The mean of the die at this rank from the top."""
    return sum(at_least(rank, count, Fraction(face, sides)) for face in range(1, sides + 1))


def d(dice, sides):
    return dice.roll(1, sides).total()


BEST_THREE = sum(ranked(rank, 4, 6) for rank in (1, 2, 3))


def roll_stat(dice):
    rolls = [d(dice, 6) for _ in range(4)]
    rolls.remove(min(rolls))
    return sum(rolls)


def roll_stats(dice):
    return [roll_stat(dice) for _ in range(6)]


@mean(6 * BEST_THREE)
def stats_from_a_helper(dice):
    stats = roll_stats(dice)
    return sum(stats)


@mean(6 * (1 - Fraction(5, 6) ** 10))
def different_faces(dice):
    seen = set()
    for _ in range(10):
        seen.add(d(dice, 6))
    return len(seen)


@mean(sum(Fraction(6, n) for n in range(1, 7)))
def collecting_every_face(dice):
    seen, throws = set(), 0
    while len(seen) < 6:
        seen.add(d(dice, 6))
        throws += 1
    return throws


@mean(6 * at_least(3, 9, Fraction(1, 6)))
def triples(dice):
    counts = Counter(d(dice, 6) for _ in range(9))
    return sum(1 for count in counts.values() if count >= 3)


@mean(8 * Fraction(21, 5))
def exploding_by_hand(dice):
    total = 0
    for _ in range(8):
        while True:
            face = d(dice, 6)
            total += face
            if face < 6:
                break
    return total


def exploding(dice):
    face = d(dice, 6)
    return face + exploding(dice) if face == 6 else face


@mean(4 * Fraction(21, 5))
def exploding_by_recursion(dice):
    return sum(exploding(dice) for _ in range(4))


def attacks(dice, count):
    for _ in range(count):
        if d(dice, 20) >= 11:
            yield d(dice, 8)


@mean(10 * Fraction(9, 4))
def from_a_generator(dice):
    return sum(attacks(dice, 10))


@mean(Fraction(55, 2))
def from_a_kept_generator(dice):
    rolls = (d(dice, 2) - 1 for _ in range(10))
    return sum(place * face for place, face in enumerate(rolls, 1))


@mean(20)
def counting_turns(dice):
    for turn in itertools.count(1):
        if d(dice, 20) == 20:
            return turn
    return 0


@mean(Fraction(36, 91))
def from_a_queue(dice):
    queue = deque(["Ann", "Bo", "Cy"])
    while d(dice, 6) != 6:
        queue.rotate(-1)
    return queue[0] == "Ann"


@mean(ranked(4, 7, 10))
def middle_die(dice):
    return sorted([d(dice, 10) for _ in range(7)])[3]


@mean(ranked(1, 12, 20) - ranked(12, 12, 20))
def spread(dice):
    rolls = [d(dice, 20) for _ in range(12)]
    return max(rolls) - min(rolls)


@mean(9 * Fraction(25, 6))
def great_weapon(dice):
    faces = dice.roll(9, 6).faces()
    return sum(face if face > 2 else d(dice, 6) for face in faces)


@mean(30 * (Fraction(3, 10) - Fraction(1, 10)))
def ones_cancel(dice):
    successes = 0
    for face in dice.roll(30, 10).faces():
        if face >= 8:
            successes += 1
        elif face == 1:
            successes -= 1
    return successes


class Dead(Exception):
    def __init__(self, room):
        super().__init__("dead")
        self.room = room


def enter(dice, room):
    if d(dice, 6) == 1:
        raise Dead(room)


@mean(sum(room * Fraction(5, 6) ** (room - 1) / 6 for room in range(1, 31)))
def thirty_rooms(dice):
    try:
        for room in range(1, 31):
            enter(dice, room)
    except Dead as death:
        return death.room
    return 0


class Hero:
    def __init__(self, dice):
        self.dice = dice
        self.hp = sum(d(dice, 8) for _ in range(8))

    def rest(self):
        self.hp += self.dice.roll(1, 4).total()


@mean(8 * Fraction(9, 2) + 6 * Fraction(5, 2))
def holding_its_dice(dice):
    hero = Hero(dice)
    for _ in range(6):
        hero.rest()
    return hero.hp


@mean(12 * Fraction(7, 2))
def with_a_purse(dice):
    gold = 0

    def loot():
        nonlocal gold
        gold += d(dice, 6)

    for _ in range(12):
        loot()
    return gold


class Weather(Enum):
    SUN = 1
    RAIN = 2


@mean(sum(Fraction(1, 2) - Fraction(1, 2) * Fraction(1, 3) ** day for day in range(1, 31)))
def rainy_days(dice):
    weather, wet = Weather.SUN, 0
    for _ in range(30):
        match weather, d(dice, 6):
            case Weather.SUN, 1 | 2:
                weather = Weather.RAIN
            case Weather.RAIN, face if face <= 2:
                weather = Weather.SUN
        wet += weather is Weather.RAIN
    return wet


@dataclass
class Party:
    loot: dict = field(default_factory=lambda: defaultdict(int))


@mean(9 * Fraction(1, 2) * Fraction(5, 2))
def sharing_loot(dice):
    party = Party()
    for _ in range(9):
        party.loot["gold" if d(dice, 2) == 1 else "gems"] += d(dice, 4)
    return party.loot["gold"]


@cache
def throws_left(gap):
    return 0 if gap <= 0 else 1 + sum(throws_left(gap - face) for face in range(1, 7)) / Fraction(6)


@mean(throws_left(40))
def logging_throws(dice):
    rolls = []
    while sum(rolls) < 40:
        rolls.append(d(dice, 6))
    return len(rolls)


@mean(1 - Fraction(19, 20) ** 25)
def any_critical(dice):
    return 20 in [d(dice, 20) for _ in range(25)]


@mean(5 * 7)
def healing_the_party(dice):
    party = {"a": 0, "b": 0, "c": 0, "d": 0, "e": 0}
    total = 0
    for name, hp in party.items():
        total += hp + d(dice, 6) + d(dice, 6) + (name == "f")
    return total


@mean(10 * Fraction(7, 2))
def with_a_story(dice):
    total, story = 0, []
    for turn in range(10):
        face = d(dice, 6)
        story.append(f"Turn {turn}: {face}")
        total += face
    return total


@mean(Fraction(7, 2))
def average(dice):
    rolls = []
    for _ in range(12):
        rolls += [d(dice, 6)]
    return sum(rolls) / len(rolls)


def listed(rolls):
    return ", ".join(str(roll) for roll in rolls)


@mean(ranked(1, 8, 20))
def best_by_hand(dice):
    rolls = [d(dice, 20) for _ in range(8)]
    dice.note(f"You roll {listed(rolls)}.")
    best = 0
    for roll in rolls:
        if roll > best:
            best = roll
    return best


@mean(ranked(5, 9, 6))
def from_the_library(dice):
    return statistics.median(d(dice, 6) for _ in range(9))


class Golem:
    def __init__(self):
        self.__cracks = 0

    def hit(self, dice, times):
        for _ in range(times):
            self.__cracks += (face := d(dice, 6))
            dice.note(f"{face} more")
        return self.__cracks


@mean(35)
def with_a_private_field(dice):
    return Golem().hit(dice, 10)


ESTIMATED = {
    stats_from_a_helper: "ask the roll",
    triples: "ask the roll",
    from_a_generator: "in a plain loop",
    ones_cancel: "Ask for total, count",
    best_by_hand: r"`rolls` has .* dice\.roll\(20, 6\)\.count",
    from_the_library: "in a plain loop",
}
"""No reduction knows these. Each has what its refusal must say."""
