"""Generated small rules: exact odds equal a count over every throw, and agree with the random dice."""

import random
from collections import Counter
from fractions import Fraction
from hashlib import sha256
from itertools import combinations, product

import pytest

from engine.every_throw import FUZZ, count_every_throw
from rollbook import Done, SeededDice, rule

DICE = [2, 3, 4, (0, 0, 1), (-1, 0, 1), (2, 5, 5, 7)]


class Plain:
    """A roll as a sorted list, with each question written the obvious way."""

    def __init__(self, faces):
        self.dice = sorted(faces)

    def total(self, score=lambda face: face):
        return sum(map(score, self.dice))

    def only(self, *faces, at_least=-99, at_most=99):
        return Plain(f for f in self.dice if at_least <= f <= at_most and (not faces or f in faces))

    def count(self, *faces, **bounds):
        return len(self.only(*faces, **bounds).dice)

    def without(self, face):
        return Plain(f for f in self.dice if f != face)

    def keep_highest(self, k):
        return Plain(self.dice[::-1][:k])

    def keep_lowest(self, k):
        return Plain(self.dice[:k])

    def drop_highest(self, k):
        return Plain(self.dice[::-1][k:])

    def drop_lowest(self, k):
        return Plain(self.dice[k:])

    def highest(self, k):
        return self.keep_highest(k).total()

    def lowest(self, k):
        return self.keep_lowest(k).total()

    def faces(self):
        return tuple(self.dice)

    def sets(self):
        return tuple(sorted((n for n in Counter(self.dice).values() if n > 1), reverse=True))

    def beats(self, other):
        return sum(a > b for a, b in zip(self.dice[::-1], other.dice[::-1], strict=False))

    def __add__(self, other):
        return Plain([*self.dice, *getattr(other, "dice", other)])

    def __sub__(self, other):
        return Plain((Counter(self.dice) - Counter(other.dice)).elements())


def nearest_four(kept):
    return -abs(sum(kept) - 4), kept


def plain_pick(roll, k):
    return max(combinations(roll.dice, min(k, len(roll.dice))), key=nearest_four)


def some_view(chance, rolls):
    view = chance.choice(rolls)
    for _ in range(chance.choice([0, 0, 1, 1, 2])):
        k, other = chance.randrange(4), chance.choice(rolls)
        view = chance.choice(
            [
                *(lambda v, n=name, k=k: getattr(v, n)(k) for name in ("keep_highest", "keep_lowest")),
                *(lambda v, n=name, k=k: getattr(v, n)(k) for name in ("drop_highest", "drop_lowest")),
                lambda v, k=k: v.without(k),
                lambda v, k=k: v.only(at_least=k),
                lambda v, other=other: v + other,
                lambda v, other=other: v - other,
                lambda v, k=k: v + (k, 2),  # noqa: RUF005
            ]
        )(view)
    return view


def some_questions(seed, rolls, pick):
    """Each question depends on the answers so far, so different branches ask different things."""
    answers = ()
    for _ in range(3):
        chance = Chance(f"{seed} {answers}")
        view, other, k = some_view(chance, rolls), some_view(chance, rolls), chance.randrange(4)
        questions = [
            lambda: view.total(),  # noqa: B023
            lambda: view.total(lambda face: face % 2 - (face == k)),  # noqa: B023
            lambda: view.count(at_least=k),  # noqa: B023
            lambda: view.count(at_least=1, at_most=k),  # noqa: B023
            lambda: view.count(k, 1),  # noqa: B023
            lambda: view.highest(k),  # noqa: B023
            lambda: view.lowest(k),  # noqa: B023
            lambda: view.faces(),  # noqa: B023
            lambda: view.sets(),  # noqa: B023
            lambda: view.beats(other),  # noqa: B023
            lambda: pick(view, k),  # noqa: B023
        ]
        answers += (chance.choice(questions)(),)
    return answers


class Chance:
    """Seeded choices. A rule that could reach `random` would be refused."""

    def __init__(self, seed):
        self.left = int.from_bytes(sha256(seed.encode()).digest())

    def randrange(self, count):
        self.left, found = divmod(self.left, count)
        return found

    def choice(self, options):
        return options[self.randrange(len(options))]


def generate(seed, **options):
    chance = random.Random(seed)
    pools = [(chance.randrange(4), chance.choice(DICE)), (chance.randrange(3), chance.choice(DICE))]

    @rule
    def generated(dice):
        rolls = [dice.roll(min(count, 2) if options else count, die, **options) for count, die in pools]
        return some_questions(seed, rolls, lambda roll, k: dice.pick(roll, k, prefer=nearest_four))

    return generated, pools


@pytest.mark.parametrize("seed", range(70 * FUZZ))
def test_exact_odds_equal_a_plain_count(seed):
    generated, pools = generate(seed)
    hands = [list(product(range(1, d + 1) if type(d) is int else d, repeat=n)) for n, d in pools]
    throws = list(product(*hands))
    counted = Counter(some_questions(seed, list(map(Plain, throw)), plain_pick) for throw in throws)
    expected = {answers: Fraction(count, len(throws)) for answers, count in counted.items()}
    assert dict(generated.odds()) == expected
    assert count_every_throw(generated) == expected


@pytest.mark.parametrize("keep", [1, 2, 9])
def test_mixed_pools_that_share_dice_are_answered_jointly(keep):

    def ask(first, second):
        both = first + second
        return both.highest(keep), both.drop_highest(1).lowest(keep), (first - second).count(2)

    throws = list(product(product([1, 2, 3, 4], repeat=2), product([2, 3], repeat=3)))
    counted = Counter(ask(*map(Plain, throw)) for throw in throws)
    odds = rule(lambda dice: ask(dice.roll(2, 4), dice.roll(3, (2, 3)))).odds()
    assert dict(odds) == {answers: Fraction(count, len(throws)) for answers, count in counted.items()}


def test_a_face_of_one_die_never_stands_for_a_face_of_another():
    def ask(first, second):
        return first.count(at_least=2), (first + second).keep_highest(3).count(1, 2)

    throws = list(product([1, 3], repeat=2))
    counted = Counter(ask(Plain(throw), Plain([2, 2])) for throw in throws)
    odds = rule(lambda dice: ask(dice.roll(2, (1, 3)), dice.roll(2, (2,)))).odds()
    assert dict(odds) == {answers: Fraction(count, 4) for answers, count in counted.items()}


@pytest.mark.parametrize("seed", range(15))
def test_rerolling_once_equals_a_count(seed):
    generated, _ = generate(seed, reroll_once=True)
    assert dict(generated.odds()) == count_every_throw(generated)


@pytest.mark.parametrize("option", ["explode", "compound", "reroll"])
@pytest.mark.parametrize("question", ["total", "highest", "lowest", "sets", "count"])
def test_open_ended_dice_agree_with_a_count_as_far_as_it_goes(option, question):
    @rule
    def open_ended(dice):
        return getattr(dice.roll(2, 4, **{option: 4}), question)()

    odds, counted = open_ended.odds(), count_every_throw(open_ended, most_dice=14)
    missing = 1 - sum(counted.values())
    assert missing < 1e-6
    assert sum(odds.values()) + odds.tail == 1
    assert odds.tail < 1e-9
    assert all(-1e-9 < odds[result] - counted.get(result, 0) <= missing for result in odds)
    assert set(counted) <= set(odds)


@pytest.mark.parametrize("seed", range(30))
def test_generated_loops_equal_a_count(seed):
    chance = random.Random(seed)
    moves = {(s, face): s + chance.randint(1, 3) for s in range(6) for face in (1, 2, 3)}

    def step(dice, state):
        after = moves[state, dice.roll(1, 3).total()]
        return Done(after) if after > 5 else after

    @rule
    def walk(dice, counted: bool):
        return dice.count_steps(step, 0) if counted else dice.loop(step, 0)

    for counted in (False, True):
        assert dict(walk.odds(counted=counted)) == count_every_throw(walk, counted=counted)


@pytest.mark.parametrize("seed", range(6))
def test_random_dice_agree_with_the_odds(seed):
    generated, _ = generate(seed)
    odds, rolls = generated.odds(), 1500
    seen = Counter(generated(SeededDice(each)) for each in range(rolls))
    assert set(seen) <= set(odds)
    for result, chance in odds.items():
        assert abs(seen[result] - rolls * chance) <= 5 * (rolls * chance * (1 - chance)) ** 0.5 + 1
