"""Rules as designers first write them, and their means."""

from collections import Counter
from dataclasses import dataclass

from rollbook import notation, rule


@rule
def fireball(dice):
    return sum([dice.roll(1, 6).total() for _ in range(8)])


@rule
def successes(dice):
    return sum(1 for _ in range(12) if dice.roll(1, 10).total() >= 8)


@rule
def appended(dice):
    rolls = []
    for _ in range(7):
        rolls.append(dice.roll(1, 6).total())
    return sum(each >= 5 for each in rolls)


@rule
def listed_and_counted(dice, target: int = 8):
    rolls = [dice.roll(1, 10).total() for _ in range(12)]
    return sum(each >= target for each in rolls) if rolls else 0


@rule
def sorted_and_kept(dice):
    rolls = [dice.roll(1, 10).total() for _ in range(8)]
    rolls.sort()
    return sum(rolls[-3:])


@rule
def best_of_six(dice):
    return max(dice.roll(4, 6).highest(3) for _ in range(6))


@rule
def six_modifiers(dice):
    scores = []
    for _ in range(6):
        scores.append(dice.roll(4, 6).highest(3))
    return sum((score - 10) // 2 for score in scores)


@rule
def four_attacks(dice):
    total = 0
    for bonus in [9, 9, 4, -1]:
        if dice.roll(1, 20).total() + bonus >= 15:
            total += dice.roll(1, 8).total() + 3
    return total


@rule
def best_of_eight(dice):
    best = 0
    for _ in range(8):
        best = max(best, notation("d8")(dice))
    return best


@rule
def volley(dice):
    hits = sum(1 for face in dice.roll(20, 6).faces() if face >= 3)
    return len([face for face in dice.roll(hits, 6).faces() if face >= 4])


@rule
def skill_challenge(dice):
    tally = {"wins": 0, "losses": 0}
    while tally["wins"] < 8 and tally["losses"] < 3:
        tally["wins" if dice.roll(1, 20).total() + 7 >= 13 else "losses"] += 1
    return tally["wins"] == 8


@rule
def craps(dice):
    first = dice.roll(2, 6)
    if first.total() in (7, 11):
        return True
    if first.total() in (2, 3, 12):
        return False
    while True:
        total = dice.roll(2, 6).total()
        if total in (first.total(), 7):
            return total != 7


@rule
def five_alike(dice):
    kept = []
    for _ in range(3):
        hand = kept + list(dice.roll(5 - len(kept), 6).faces())
        face, count = Counter(hand).most_common(1)[0]
        kept = [face] * count
    return len(kept) == 5


@rule
def rounds_in_a_duel(dice):
    hero = orc = 20
    rounds = 0
    while hero > 0 and orc > 0:
        rounds += 1
        if dice.roll(1, 20).total() + 5 >= 14:
            orc -= dice.roll(1, 8).total() + 3
        if orc > 0 and dice.roll(1, 20).total() + 4 >= 15:
            hero -= dice.roll(1, 6).total() + 2
    return rounds


@dataclass
class Fighter:
    hp: int

    def strike(self, dice, other):
        if dice.roll(1, 20).total() >= 11:
            other.hp -= dice.roll(1, 6).total()


@rule
def duel_of_objects(dice):
    first, second = Fighter(30), Fighter(30)
    while first.hp > 0 and second.hp > 0:
        first.strike(dice, second)
        if second.hp > 0:
            second.strike(dice, first)
    return first.hp > 0


@rule
def party_and_ogre(dice):
    party, ogre = [8, 8, 8], 20
    while party and ogre > 0:
        for _ in range(len(party)):
            if dice.roll(1, 20).total() >= 11:
                ogre -= dice.roll(1, 6).total()
        if ogre > 0:
            party[0] -= dice.roll(1, 8).total()
            if party[0] <= 0:
                party.pop(0)
    return ogre <= 0


def attack(dice, bonus, armour, count, sides, plus):
    face = dice.roll(1, 20).total()
    if face == 20:
        return dice.roll(2 * count, sides).total() + plus
    if face != 1 and face + bonus >= armour:
        return dice.roll(count, sides).total() + plus
    return 0


@rule
def multiattack(dice):
    return sum(attack(dice, 7, 16, 2, 6, 4) for _ in range(4))


@rule
def three_goblins(dice):
    hp, goblins = 28, [7] * 3
    while goblins:
        goblins[0] -= attack(dice, 5, 15, 1, 8, 3)
        goblins = [goblin for goblin in goblins if goblin > 0]
        for _ in goblins:
            hp -= attack(dice, 4, 18, 1, 6, 2)
        if hp <= 0:
            return False
    return True


MEANS = {
    fireball: 28.0,
    successes: 3.6,
    appended: 2.3333333333,
    listed_and_counted: 12 * 3 / 10,
    sorted_and_kept: 24.76666005,
    best_of_six: 15.6618862724,
    six_modifiers: 5.2407407407,
    four_attacks: 16.875,
    best_of_eight: 7.5286824703,
    volley: 6.6666666667,
    skill_challenge: 0.525592804,
    craps: 0.4929292929,
    five_alike: 0.0460286425,
    rounds_in_a_duel: 4.8477566637,
    duel_of_objects: 0.5284558359,
    party_and_ogre: 0.6599988493,
    multiattack: 27.8,
    three_goblins: 0.6387340926,
}
