"""Rules that were written in plain Python, as someone who knows icepool well would write them."""

from functools import cache

import icepool
from icepool import Die, Reroll, d, d6, d8, d10, d20


@cache
def _attack(bonus, armour, count, sides, plus):
    def damage(face):
        if face == 20:
            return (2 * count) @ d(sides) + plus
        return count @ d(sides) + plus if face != 1 and face + bonus >= armour else 0

    return d20.map(damage)


def _hit(needs, damage):
    return (d20 >= needs).if_else(damage, 0)


_STAT = cache(lambda: d6.highest(4, 3))


def fireball(size):
    return size @ d6


def successes(size):
    return size @ (d10 >= 8)


def appended(size):
    return size @ (d6 >= 5)


def sorted_and_kept(size):
    return d10.highest(size, 3)


def best_of_many(size):
    return _STAT().highest(size)


def modifiers(size):
    return size @ ((_STAT() - 10) // 2)


def four_attacks(size):
    return sum(_hit(size - bonus, d8 + 3) for bonus in (9, 9, 4, -1))


def volley(size):
    return size @ ((d6 >= 3) & (d6 >= 4))


def skill_challenge(size):
    return (size + 2) @ (d20 >= 6) >= size


@cache
def _throw(held):
    return (d6.pool(5 - held) + [6] * held).largest_count()


def five_alike(size):
    return Die([0]).map(_throw, star=False, repeat=size) == 5


def duel(size):
    return _swings_to_fell(size, _hit(9, d8 + 3)) <= _swings_to_fell(size, _hit(11, d6 + 2))


def _swings_to_fell(hp, damage):
    return damage.time_to_sum(hp, max_time=50, dnf=51)


def rounds_in_a_duel():
    return icepool.lowest(_swings_to_fell(20, _hit(9, d8 + 3)), _swings_to_fell(20, _hit(11, d6 + 2)))


def duel_of_objects():
    swings = _hit(11, d6).time_to_sum(30, max_time=70, dnf=71)
    return swings <= swings


def party_and_ogre():
    blows = cache(lambda count: count @ _hit(11, d6))

    @cache
    def wins(front, count, ogre):
        def back(left):
            if left <= 0:
                return True
            return d8.map(
                lambda n: (
                    wins(front - n, count, left) if n < front else count > 1 and wins(8, count - 1, left)
                )
            )

        return (ogre - blows(count)).clip(0, None).map(back).simplify()

    return wins(8, 3, 20)


def multiattack(size):
    return size @ _attack(7, 16, 2, 6, 4)


def three_goblins():
    ours, theirs = _attack(5, 15, 1, 8, 3), cache(lambda count: count @ _attack(4, 18, 1, 6, 2))

    @cache
    def wins(hp, front, count):
        def onward(front_after, count_after, lost):
            if (front_after, count_after, lost) == (front, count, 0):
                return Reroll
            return not count_after or (lost < hp and wins(hp - lost, front_after, count_after))

        after = ours.map(lambda n: (front - n, count) if n < front else (7, count - 1))
        both = after.map(lambda f, c: theirs(c).map(lambda lost: (f, c, min(lost, hp))), star=True)
        return both.map(onward, star=True).simplify()

    return wins(28, 7, 3)
