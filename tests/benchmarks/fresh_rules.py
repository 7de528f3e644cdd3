"""Ten rules that the engine was not tuned to, each with the sizes that make a table of it.

Once it has been tuned to them, move them among the others and write ten more.
"""

from rollbook import rule


def d(dice, sides):
    return dice.roll(1, sides).total()


@rule
def burning(dice, size: int):
    hp, fire = size, 0
    for _ in range(8):
        if d(dice, 20) >= 12:
            fire = min(3, fire + 1)
        hp -= dice.roll(fire, 4).total()
        if hp <= 0:
            return 0
    return hp


@rule
def heist(dice, size: int):
    heat = loot = 0
    while heat < size:
        die = d(dice, 10)
        heat += 3 if die <= 2 else 1
        loot += die // 4
    return loot


@rule
def broadside(dice, size: int):
    hits = dice.roll(size, 8).count(at_least=5)
    return dice.roll(hits, 6).total() // 3


@rule
def arm_wrestling(dice, size: int):
    lead = 0
    while -size < lead < size:
        ours, theirs = dice.roll(2, 6).total(), d(dice, 12)
        lead += (ours > theirs) - (ours < theirs)
    return lead > 0


@rule
def levelling(dice, size: int):
    hp = 8
    for level in range(2, size + 1):
        hp = max(hp + 1, dice.roll(level, 8).total())
    return hp


@rule
def mob(dice, size: int):
    morale = 9
    while size > 0:
        size -= d(dice, 4)
        if dice.roll(2, 6).total() > morale:
            break
        morale = max(5, morale - 1)
    return max(0, size)


@rule
def middle(dice, size: int):
    return dice.roll(size, 12).drop_highest(2).drop_lowest(2).total()


@rule
def jamming(dice, size: int):
    damage, jammed = 0, False
    for _ in range(size):
        if jammed:
            jammed = d(dice, 6) < 4
            continue
        roll = d(dice, 20)
        jammed = roll <= 2
        if roll >= 11:
            damage += d(dice, 6)
    return damage


@rule
def gambler(dice, size: int):
    purse = size
    for _ in range(20):
        if purse == 0:
            break
        stake = max(1, purse // 4)
        purse = min(150, purse + (stake if d(dice, 100) <= 47 else -stake))
    return purse


@rule
def tricks(dice, size: int):
    hand = dice.shuffle(dict.fromkeys(range(1, 14), 4)).draw(size)
    return hand.count(at_least=11) * 2 + hand.highest(2)


SIZES = {
    **dict.fromkeys([burning, heist, broadside, mob, jamming, gambler], range(10, 61, 10)),
    **dict.fromkeys([arm_wrestling, levelling, middle], range(5, 21, 3)),
    tricks: range(3, 14, 2),
}
