"""The same pools, as someone who knows icepool well would write them."""

from functools import cache

from icepool import Deck, Die, Pool, Vector, d4, d6, d8, d10


def cancelled(size):
    return (d6.pool(size) - d6.pool(size)).sum()


def mixed_cancelled(size):
    return (Pool({d4: size, d6: size, d8: size}) - Pool({d6: size, d10: size})).size()


def cancelled_by_hand(size):
    return (d6.pool(size) - d6.pool(size)).size()


def opposed(size):
    hits = size @ (d10 >= 8)
    return hits > hits


def tens_twice(size):
    return size @ d10.map(lambda face: (face >= 7) + (face == 10) - (face == 1))


def botch(size):
    both = size @ d10.map(lambda face: Vector((int(face >= 8), int(face == 1))))
    return both.map(lambda hits, ones: -1 if ones and not hits else hits, star=True)


def straight(size):
    return d6.pool(size).largest_straight()


def of_a_kind(size):
    return Deck(range(13), times=4).deal(size).largest_count()


@cache
def _matched(size):
    return d6.pool(size).keep_counts(">=", 2).size()


def unmatched_again(size):
    return _matched(size).map(lambda kept: _matched(size - kept) + kept)


def commonest_held(size):
    throw = cache(lambda held: (d6.pool(size - held) + [6] * held).largest_count())
    return Die([0]).map(throw, star=False, repeat=3)


def ones_replaced(size):
    return size @ d6.reroll([1], depth=1)
