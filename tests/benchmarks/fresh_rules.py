"""Ten rules that the engine was not tuned to, each with the sizes that make a table of it.

Once it has been tuned to them, move them among the others and write ten more.
"""

from rollbook import rule


def d(dice, sides):
    return dice.roll(1, sides).total()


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
    **dict.fromkeys([sanity, tug, swarm, clocks, stockpile], range(5, 31, 5)),
    **dict.fromkeys([climb, regenerating, armour], range(20, 81, 20)),
    **dict.fromkeys([haggle, wild_die], range(4, 17, 2)),
}
