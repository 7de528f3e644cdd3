"""Rules, most with loops, each with the sizes that make a table of it."""

from rollbook import rule


def d(dice, sides):
    return dice.roll(1, sides).total()


@rule
def journey(dice, size: int):
    progress, supply = 0, 5
    for _ in range(size):
        action = d(dice, 6) + 2
        beaten = (action > d(dice, 10)) + (action > d(dice, 10))
        if beaten == 0:
            supply -= 1
            if supply == 0:
                return -1
        progress = min(40, progress + beaten)
    return progress


@rule
def drop_dead(dice, size: int):
    score, left = 0, size
    for _ in range(5):
        rolls = [d(dice, 6) for _ in range(left)]
        dead = rolls.count(2) + rolls.count(5)
        if dead:
            left -= dead
        else:
            score += sum(rolls)
    return score


@rule
def ship_captain_crew(dice, size: int):
    wanted, left = 6, size
    for _ in range(3):
        hand = dice.roll(left, 6).faces()
        while wanted > 3 and wanted in hand:
            wanted -= 1
            left -= 1
    return 6 - wanted


@rule
def brains(dice, size: int):
    eaten = shots = 0
    for _ in range(20):
        for _ in range(3):
            face = d(dice, 6)
            eaten += face <= 3
            shots += face == 6
        if shots >= 3:
            return 0
        if eaten >= size:
            break
    return eaten


@rule
def chase(dice, size: int):
    gap = 10
    for turn in range(size):
        gap += dice.roll(2, 6).total() - dice.roll(2, 6).total()
        if gap <= 0 or gap >= 40:
            return turn
    return size


@rule
def torches(dice, size: int):
    chain, lit = [20, 12, 10, 8, 6, 4], 0
    for _ in range(size):
        if chain:
            lit += 1
            if d(dice, chain[0]) <= 2:
                chain.pop(0)
    return lit


@rule
def overkill(dice, size: int):
    slain, wounds = 0, 4
    for _ in range(size):
        if d(dice, 6) >= 3 and d(dice, 6) >= 4 and d(dice, 6) < 5:
            wounds -= d(dice, 3)
            if wounds <= 0:
                slain, wounds = slain + 1, 4
    return slain


@rule
def best_three(dice, size: int):
    rolls = [d(dice, 6) for _ in range(size)] + [d(dice, 8) for _ in range(size)] + [d(dice, 12)]
    return sum(sorted(rolls)[-3:])


@rule
def streak(dice, size: int):
    best = run = 0
    for _ in range(size):
        run = run + 1 if d(dice, 20) >= 9 else 0
        best = max(best, run)
    return best


@rule
def cards_to_reach(dice, size: int):
    deck, total, drawn = dice.shuffle(dict.fromkeys(range(1, 7), 4)), 0, 0
    while total < size:
        total += deck.draw(1).total()
        drawn += 1
    return drawn


@rule
def sanity(dice, size: int):
    left = 60
    for _ in range(size):
        left = max(0, left - (d(dice, 6) if d(dice, 100) > left else 1))
    return left


@rule
def tug(dice, size: int):
    rope = 0
    while abs(rope) < size:
        rope += d(dice, 8) - d(dice, 6)
    return rope > 0


@rule
def climb(dice, size: int):
    height = 0
    for _ in range(20):
        roll = dice.roll(3, 6)
        height = max(0, height - 3) if roll.count(1) > 1 else min(size, height + roll.highest())
    return height


@rule
def haggle(dice, size: int):
    return max(0, dice.roll(size, 10).highest(4) - dice.roll(size, 8).highest(4))


@rule
def swarm(dice, size: int):
    for _ in range(6):
        size = min(40, dice.roll(size, 6).count(at_least=3) + d(dice, 4))
    return size


@rule
def regenerating(dice, size: int):
    hp = size
    for _ in range(15):
        hp -= dice.roll(2, 6).total() if d(dice, 20) >= 10 else 0
        if hp <= 0:
            return True
        hp = min(size, hp + 3)
    return False


@rule
def armour(dice, size: int):
    return sum(max(0, d(dice, 10) - d(dice, 4)) for _ in range(size))


@rule
def clocks(dice, size: int):
    progress = danger = 0
    while progress < size and danger < size:
        best = dice.roll(2, 6).highest()
        progress += 2 if best == 6 else best >= 4
        danger += 2 if best <= 3 else best < 6
    return progress >= size


@rule
def wild_die(dice, size: int):
    roll = dice.roll(size, 6)
    return roll.total() - roll.highest() * (roll.count(1) > roll.count(6))


@rule
def stockpile(dice, size: int):
    grain = 10
    for _ in range(size):
        grain = min(50, max(0, grain + d(dice, 12) - d(dice, 6) - grain // 8))
    return grain


SIZES = {
    **dict.fromkeys([journey, chase, brains], range(5, 31, 5)),
    **dict.fromkeys([torches, overkill, streak], range(10, 101, 10)),
    **dict.fromkeys([drop_dead, best_three], range(2, 7)),
    ship_captain_crew: range(5, 11),
    cards_to_reach: range(10, 31, 5),
    **dict.fromkeys([sanity, tug, swarm, clocks, stockpile], range(5, 31, 5)),
    **dict.fromkeys([climb, regenerating, armour], range(20, 81, 20)),
    **dict.fromkeys([haggle, wild_die], range(4, 17, 2)),
}
