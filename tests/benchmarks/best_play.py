"""Best play beside a memoised solution of each game, written by hand in floats."""

from collections import Counter
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from itertools import combinations_with_replacement, product
from math import factorial, prod
from statistics import geometric_mean

import storm_games
from cold import cpu, verdict

from engine import games_of_choice as games

D6 = range(1, 7)


def three_throws(left=2):
    later = three_throws(left - 1) if left else 0
    return sum(max(face, later) for face in D6) / 6


def keep_or_reroll():
    return sum(max(sum(faces), 10.5) for faces in product(D6, repeat=3)) / 216


@cache
def pig_turn(total=0):
    return total if total >= 100 else max(total, sum(pig_turn(total + face) for face in D6[1:]) / 6)


@cache
def red_and_black(red=26, black=26):
    wins = red and red * (1 + red_and_black(red - 1, black))
    losses = black and black * (red_and_black(red, black - 1) - 1)
    return max(0, (wins + losses) / max(1, red + black))


@cache
def five_alike(held=(), rolls=3):
    count, total = 5 - len(held), 0
    for thrown in combinations_with_replacement(D6, count):
        ways = factorial(count) / prod(map(factorial, Counter(thrown).values()))
        total += ways * best_hold(tuple(sorted(held + thrown)), rolls - 1)
    return total / 6**count


@cache
def best_hold(hand, rolls):
    holds = {tuple(face for at, face in enumerate(hand) if mask >> at & 1) for mask in range(32)}
    return max(five_alike(held, rolls) for held in holds) if rolls else len(set(hand)) == 1


@cache
def shut_the_box(tiles=tuple(range(1, 10))):
    def after(total):
        left = (tuple(tile for tile in tiles if tile not in shut) for shut in games.ways(tiles, total))
        return max(map(shut_the_box, left), default=0)

    return sum((6 - abs(total - 7)) * after(total) for total in range(2, 13)) / 36 if tiles else 1


def settled(values, better):
    """Value iteration, until nothing moves."""
    moved = 1
    while moved > 1e-13:
        moved = 0
        for state, before in values.items():
            values[state] = better(state)
            moved = max(moved, abs(values[state] - before))
    return values


def gambler():
    def better(coins):
        stakes = range(1, min(coins, 20 - coins) + 1)
        return max(((9 * won[coins + s] + 10 * won[coins - s]) / 19 for s in stakes), default=coins == 20)

    return settled(won := dict.fromkeys(range(21), 0), better)[7]


def dawdler():
    return min(2 / 6, 3 / 6)


def pig_duel(goal=20):
    def better(state):
        mine, theirs, turn = state
        rolled = sum(wins.get((mine, theirs, turn + face), 1) for face in D6[1:]) + 1 - wins[theirs, mine, 0]
        return max(rolled / 6, 1 - wins[theirs, mine + turn, 0] if turn else 0)

    scores = range(goal - 1, -1, -1)
    wins = {(a, b, turn): 0 for a in scores for b in scores for turn in range(goal - a - 1, -1, -1)}
    return settled(wins, better)[0, 0, 0]


BY_HAND = [
    *(three_throws, keep_or_reroll, pig_turn, red_and_black, five_alike),
    *(shut_the_box, gambler, dawdler, pig_duel),
]


def play():
    print(f"{'CPU ms':20}{'Rollbook':>10}{'by hand':>10}{'times':>10}{'Storm':>10}")
    has_storm = find_spec("stormpy") and import_module("stormpy")
    ratios = []
    for theirs in BY_HAND:
        game = getattr(games, theirs.__name__).aiming("low" if theirs is dawdler else "high")
        mine, found = cpu(lambda game=game: float(sum(each * p for each, p in game.odds().entries)))
        other, expected = cpu(theirs)
        is_modelled = has_storm and game.name in storm_games.MODELS
        storms, checked = cpu(partial(storm_games.solve, game.name)) if is_modelled else (0, expected)
        if abs(found - expected) > 1e-9 or abs(checked - expected) > 1e-4:
            raise SystemExit(f"{game.name}: the two sides disagree.")
        storm = f"{1000 * storms:10.0f}" * bool(is_modelled)
        print(f"{game.name:20}{1000 * mine:10.0f}{1000 * other:10.1f}{mine / other:10.0f}{storm}", flush=True)
        ratios += [mine / other] * (other > 0.005)
    if not has_storm:
        print("To time Storm too, install stormpy.")
    mean = geometric_mean(ratios)
    verdict(f"Where the hand's takes over 5 ms, ours takes {mean:.1f} times as long", mean <= 3, "3")
