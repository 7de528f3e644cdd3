"""Rules aimed at one condition of the lowering, a pass or the freezer. Each is compared with a count."""

import sys
from collections import namedtuple
from dataclasses import dataclass, field
from functools import partial

from rollbook import Done, rule

AIMED = []


def aimed(function):
    AIMED.append(rule(function))


def d(dice, sides=2):
    return dice.roll(1, sides).total()


@dataclass
class Unit:
    hp: int
    speed: int = 0


# The lowering.


@aimed
def a_loop_sets_an_outer_variable(dice):
    turn = 9

    def play(dice):
        nonlocal turn
        for turn in range(d(dice)):
            d(dice)

    play(dice)
    return turn


@aimed
def a_range_longer_than_a_word(dice):
    throws = 0
    for _ in range(10**30):
        throws += 1
        if d(dice) == 1 or throws == 3:
            return throws
    return 0


def pass_it_on():
    raise


@aimed
def a_helper_raises_again(dice):
    try:
        try:
            return 1 // (d(dice) - 1)
        except ZeroDivisionError:
            pass_it_on()
    except ZeroDivisionError:
        return 5


@aimed
def the_error_is_asked_for(dice):
    try:
        return 1 // (d(dice) - 1)
    except ZeroDivisionError:
        return type(sys.exception()).__name__


@aimed
def an_assignment_that_may_be_skipped(dice):
    first, second = d(dice), d(dice)
    best = max(*[1, second == 1 and (first := 5)])
    return first, best


@aimed
def two_closures_share_a_variable(dice):
    def purse():
        gold = 0

        def earn(coins):
            nonlocal gold
            gold += coins

        return earn, lambda: gold

    earn, count = purse()
    earn(d(dice))
    earn(d(dice))
    return count()


@aimed
def a_pick_is_counted(dice):
    return dice.pick(dice.roll(3, 3), 2).count(3)


@aimed
def a_loops_result_is_counted(dice):
    return dice.loop(lambda dice, n: Done((n, d(dice))) if n > 1 else n + d(dice), 0).count(2)


@aimed
def a_throw_beats_a_roll_that_is_kept(dice):
    guard = dice.roll(1, 3)
    return dice.roll(1, 3).beats(guard), guard.total()


# The passes.


class Purse:
    gold = 0

    def __iadd__(self, coins):
        self.gold += coins
        return self


@aimed
def an_object_is_only_added_to(dice):
    purse = mine = Purse()
    for _ in range(3):
        mine += d(dice)
    return purse.gold


@aimed
def an_addition_fails_half_way(dice):
    count, share = 0, d(dice) - 1
    try:
        count = count + 1 + 2 // share
    except ZeroDivisionError:
        dice.note(f"{count}")
    return count


@aimed
def a_lists_method_is_held(dice):
    rolls, hooks = [], []
    hooks.append(rolls.append)
    rolls.append(d(dice))
    hooks[0](d(dice))
    return sum(rolls)


@aimed
def a_list_that_may_have_no_value(dice):
    if is_hit := d(dice) == 1:
        rolls = [d(dice) for _ in range(2)]
    damage = sum(rolls) if is_hit else 0
    return damage


@aimed
def a_face_that_may_have_no_value(dice):
    rolls = [d(dice) for _ in range(2)]
    if is_hit := d(dice) == 1:
        wanted = 2
    damage = rolls.count(wanted) if is_hit else 0
    return damage


@aimed
def the_type_of_a_finished_field(dice):
    orc = Unit(3, d(dice))
    first, kind = orc.speed, lambda: type(orc.speed).__name__
    while orc.hp > 0:
        orc.hp -= d(dice)
    return first, kind()


@aimed
def a_finished_field_is_matched(dice):
    orc = Unit(3, d(dice))
    first = orc.speed
    while orc.hp > 0:
        orc.hp -= d(dice)
    match orc:
        case Unit(_, speed):
            return speed


# The freezer.


@aimed
def the_rules_own_class_is_changed(dice):
    class Tally:
        count = 0

    for _ in range(2):
        Tally.count += d(dice)
    return Tally.count


@aimed
def the_rules_own_class_holds_a_list(dice):
    class Orc:
        every = []

    Orc.every.append(d(dice))
    Orc.every.append(d(dice))
    return sum(Orc.every)


@aimed
def a_method_sees_the_rules_variables(dice):
    log, bonus = [], 0

    class Orc:
        def hit(self, damage):
            log.append(damage + bonus)

    orc = Orc()
    bonus = d(dice)
    orc.hit(d(dice))
    return sum(log)


@aimed
def the_rules_own_dataclass(dice):
    @dataclass
    class Orc:
        hp: int = 3
        log: list = field(default_factory=list)

    orc = Orc()
    while orc.hp > 0:
        orc.hp -= d(dice)
    return orc.hp


class Point(namedtuple("Point", "x y")):
    pass


class Gold(int):
    pass


@aimed
def a_tuple_with_room_for_fields(dice):
    return Point(d(dice), d(dice))


@aimed
def a_number_is_given_a_field(dice):
    gold = Gold(3)
    if d(dice) == 1:
        gold.is_cursed = True
    return d(dice), hasattr(gold, "is_cursed")


@aimed
def a_list_shrinks_under_its_loop(dice):
    waiting, count = [1], 0
    for _ in waiting:
        count += 1
        waiting.clear()
        waiting += [d(dice)] * (count < 3)
    return count


@aimed
def a_list_shrinks_under_a_loop_backwards(dice):
    waiting, total = [1, 2, 3, 4], 0
    for each in reversed(waiting):
        del waiting[-2:]
        total += each + d(dice)
    return total


@dataclass(unsafe_hash=True)
class Token:
    place: int


@aimed
def two_keys_become_equal(dice):
    first, second = Token(1), Token(2)
    scores = {first: 1, second: 2}
    first.place = d(dice)
    return d(dice), len(scores)


@aimed
def what_functions_and_errors_hold(dice):
    def strike():
        pass

    strike.__doc__, named = "A blow", partial(dict, a=1)
    named.cost, keywords = 2, named.keywords
    try:
        strike.reach
    except AttributeError as error:
        keywords["a"] = d(dice)
        return strike.__doc__, named.cost, named()["a"], error.name


@aimed
def a_method_of_pythons_own(dice):
    scores = {1: 5, 2: 3}
    score = scores.__getitem__
    scores[1] = d(dice, 6)
    return max([1, 2], key=score)


@aimed
def two_numbers_that_equal_nothing(dice):
    first, second = float("nan"), float("nan")
    return d(dice), second in [first]


@aimed
def the_first_of_a_set_of_numbers(dice):
    numbers = {1, 2, 8, 9}
    return d(dice), next(iter(numbers)) == 8


class Fickle:
    def __init__(self):
        self.asked = 0

    def __bool__(self):
        self.asked += 1
        return self.asked % 3 == 0


@aimed
def a_truth_that_is_asked_for_once(dice):
    mood, found = Fickle(), []
    if mood and d(dice) > 1:
        found.append("and")
    while not (mood or d(dice) > 0):
        found.append("or")
    found += [each for each in range(2) if (mood or d(dice) > 1) and d(dice) > 1]
    found.append(1 if (mood and d(dice) if found else mood or d(dice)) else 2)
    return tuple(found), mood.asked


@aimed
def a_truth_that_only_some_pythons_ask_for_again(dice):
    mood = Fickle()
    return (mood and d(dice)) or d(dice), mood.asked


TARGET = 2


def _at_least(dice, target, moves):
    rolls = [d(dice, 3) for _ in range(3)]
    hits = sum(each >= target for each in rolls)
    if moves:
        target = d(dice, 3)
    return hits, sum(each >= target for each in rolls), rolls.count(TARGET)


def _over(dice, target):
    rolls = []
    for _ in range(3):
        if (face := d(dice, 3)) > 1:
            rolls.append(face)
    if rolls:
        return sum(each > target for each in rolls)
    return -1 if rolls else -2


@aimed
def a_fold_that_mentions_an_input(dice):
    return _over(dice, d(dice)), _over(dice, 2.5)


@aimed
def a_fold_whose_input_is_set_again(dice):
    return _at_least(dice, 3, d(dice) > 1)
