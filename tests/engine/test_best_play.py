"""Best play, against published figures, value iteration, and a search of every way of playing."""

import random
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

import pytest

from engine import games_of_choice as games
from engine.every_throw import FUZZ
from rollbook import Done, RollbookError, SeededDice, TypedDice, rule
from rollbook.core import limits
from rollbook.core.errors import TooBig
from rollbook.core.remembering import remembering
from rollbook.rolling.happenings import Choice, NeedChoice, NeedDice


class Hero(NamedTuple):
    gold: int


def d(dice, sides):
    return dice.roll(1, sides).total()


def mean(odds):
    return sum(result * chance for result, chance in odds.entries)


@pytest.mark.parametrize(
    ("game", "aim", "answer"),
    [
        (games.three_throws, "high", 14 / 3),
        (games.keep_or_reroll, "high", 11.7083333333),
        (games.pig_turn, "high", 8.1417948937),
        (games.red_and_black, "high", 2.624475549),
        (games.five_alike, "high", 0.0460286425),
        (games.shut_the_box, "high", 0.0714316223),
        (games.gambler, "high", 0.3154154407),
        (games.dawdler, "low", 1 / 3),
        (games.pig_duel, "high", 0.6155585498),
    ],
)
def test_known_games(game, aim, answer):
    assert mean(game.aiming(aim).odds()) == pytest.approx(answer, abs=1e-10)


def board(seed):
    """For each square: whose it is, and the two squares that each option may lead to. Ends are below 0."""
    chance = random.Random(seed)
    squares = range(-3, 5)
    return tuple(
        (seed % 2 and chance.random() < 0.4, tuple(tuple(chance.choices(squares, k=2)) for _ in range(2)))
        for _ in range(5)
    )


BOARDS = tuple(map(board, range(40 * FUZZ)))


def step(dice, squares, at):
    is_rivals, options = squares[at]
    return options[dice.choose([0, 1], rival=is_rivals)][d(dice, 3) == 1]


@rule(aim=lambda end: (end == -1, end))
def race(dice, seed: int):
    at = 0
    while at >= 0:
        at = step(dice, BOARDS[seed], at)
    return at


def ends(squares, policy):
    """The chance of each end, by letting it flow for a long time."""
    held = {0: 1.0}
    for _ in range(1_500):
        after = {at: chance for at, chance in held.items() if at < 0}
        for at in held.keys() - after.keys():
            for target, share in zip(squares[at][1][policy[at]], (2 / 3, 1 / 3), strict=True):
                after[target] = after.get(target, 0) + held[at] * share
        held = after
        if sum(chance for at, chance in held.items() if at >= 0) < 1e-13:
            return worth(held)
    return None


def worth(odds):
    return round(float(odds.get(-1, 0)), 9), round(float(sum(at * odds[at] for at in odds if at < 0)), 9)


@pytest.mark.parametrize("seed", range(len(BOARDS)))
def test_games_with_cycles_and_rivals_equal_a_search_of_every_policy(seed):
    squares, replies = BOARDS[seed], {}
    for policy in product([0, 1], repeat=5):
        own = tuple(option for option, (is_rivals, _) in zip(policy, squares, strict=True) if not is_rivals)
        replies.setdefault(own, []).append(ends(squares, policy))
    sure = [min(each) for each in replies.values() if None not in each]
    try:
        found = worth(race.odds(seed=seed))
    except TooBig as error:
        found = str(error)
    if isinstance(found, str):
        assert ("rival can keep" in found and any(None in each for each in replies.values())) or not sure
    else:
        assert found == pytest.approx(max(sure), abs=1e-8)


def swap(dice, hand, deck):
    if dice.choose(["keep", "swap"]) == "swap":
        hand[dice.choose([0, 1])] = deck.draw().total()


def cards_and_dice(dice, seed: int):
    """A choice in a helper that changes its argument, dice that are seen but not asked, and a pick."""
    deck, bonus = dice.shuffle([1, 2, 2, 3 + seed % 3]), dice.roll(2, 2)
    hand = [deck.draw().total(), seed % 4]
    deck.draw()
    swap(dice, hand, deck)
    kept = dice.pick(bonus + dice.roll(1, 2), range(1, 3), rival=seed % 2)
    return (sum(hand) * sum(kept) + seed) % 5


def searched(made, seed):
    """The best mean, from every sequence of typed faces and choices."""

    def value(faces, choices):
        dice = TypedDice(faces, choices, asking=True)
        try:
            result = made(dice, seed)
        except (NeedDice, NeedChoice) as pause:
            result = pause
        if waiting := [each for each in dice.events if isinstance(each, Choice)][len(choices) :]:
            places = range(len(waiting[0].offered))
            options = [[at for at in places if mask >> at & 1] for mask in range(1 << len(places))]
            best = min if waiting[0].is_pick and seed % 2 else max
            return best(value(faces, [*choices, each]) for each in options if len(each) in waiting[0].sizes)
        if isinstance(result, NeedDice):
            return sum(
                Fraction(w, result.die.out_of) * value([*faces, f], choices) for f, w in result.die.sides()
            )
        return result

    return value([], [])


@pytest.mark.parametrize("seed", range(6))
def test_decks_picks_and_helpers_equal_a_search_of_every_throw(seed):
    assert rule(cards_and_dice).aiming("high").odds(seed=seed).mean() == searched(rule(cards_and_dice), seed)


@rule(aim="low")
def fewest_turns(dice, goal: int = 12):
    turns = 0
    while goal > 0:
        turns += 1
        if dice.choose(["walk", "leap"]) == "walk":
            goal -= 1
        elif d(dice, 3) == 1:
            goal -= 4
    return turns


def test_a_count_of_turns_needs_no_bound_under_its_own_mean():
    @cache
    def turns(goal):
        return 0 if goal <= 0 else min(1 + turns(goal - 1), 3 + turns(goal - 4))

    assert float(fewest_turns.odds(goal=13).mean()) == pytest.approx(turns(13), abs=1e-8)
    fewest_turns(dice := TypedDice("1", [[0], [1]]), 5)
    assert [each.advice.worths for each in dice.events if isinstance(each, Choice)] == [
        [(4,), (4,)],
        [(5,), (4,)],
    ]
    with pytest.raises(TooBig, match="The longer this goes on the better"):
        endless_pay.odds()


@rule(aim="high")
def endless_pay(dice):
    coins = 0
    while dice.choose(["stop", "work"]) == "work":
        coins += 1
    return coins


def test_ties_go_to_prefer_and_then_to_the_order_unless_play_would_not_end():
    @rule(aim=lambda way: way != "fall")
    def leave(dice, liked: str):
        while (
            way := dice.choose(["wait", "fall", "door", "window"], prefer=lambda way: way == liked)
        ) == "wait":
            pass
        return way

    assert [list(leave.odds(liked=each)) for each in ("window", "fall", "wait")] == [
        ["window"],
        ["door"],
        ["door"],
    ]


def test_a_rival_who_can_stall_is_refused():
    @rule(aim="high")
    def siege(dice):
        while dice.choose(["wait", "storm"], rival=True) == "wait":
            pass
        return d(dice, 6)

    with pytest.raises(TooBig, match=r"line \d+: The rival can keep this game from ever ending"):
        siege.odds()


BEST_THROWS = games.three_throws.aiming("high")


def test_a_rule_keeps_its_own_aim_unless_its_caller_has_one():
    twice = rule(lambda dice: BEST_THROWS(dice) + BEST_THROWS(dice, 2))
    assert twice.odds().mean() == Fraction(14, 3) + Fraction(17, 4)
    assert twice.aiming("low").odds().mean() == Fraction(7, 3) + Fraction(11, 4)


def test_an_aim_decides_the_choices_in_a_step_and_in_a_rule_that_calls_itself():
    def throw(dice, left):
        face = d(dice, 6)
        return Done(face) if not left or dice.choose(["keep", "again"]) == "keep" else left - 1

    @rule(aim="high")
    def again(dice, left: int = 2):
        face = d(dice, 6)
        return face if not left or dice.choose(["keep", "again"]) == "keep" else 0 + again(dice, left - 1)

    assert rule(lambda dice: dice.loop(throw, 2)).aiming("high").odds().mean() == Fraction(14, 3)
    assert again.odds().mean() == Fraction(14, 3)


def test_dice_that_are_rolled_play_best_and_say_what_each_option_is_worth():
    dice = TypedDice("4 4")
    assert BEST_THROWS(dice) == 4
    first, second = (each.advice for each in dice.events if isinstance(each, Choice))
    assert (first.best, first.worths, second.best, second.worths) == (1, [(4,), (4.25,)], 0, [(4,), (3.5,)])
    with remembering():
        assert sum(BEST_THROWS(SeededDice(seed)) for seed in range(300)) / 300 == pytest.approx(
            14 / 3, abs=0.3
        )


def test_a_strategy_has_ties_and_says_where_it_depends_on_more():
    pig = games.pig_turn.aiming("high").strategy(["total"])
    assert [pig[total,][0].tied for total in (19, 20, 21)] == [[0], [0, 1], [1]]
    chart = BEST_THROWS.strategy(["left", "score"])
    assert {cell for cell, [advice] in chart.items() if advice.best == 0} == {
        (1, 4),
        (1, 5),
        (1, 6),
        (2, 5),
        (2, 6),
    }
    assert {each.best for each in BEST_THROWS.strategy(["score"])[4,]} == {0, 1}
    with pytest.raises(RollbookError, match="Did you mean 'score'"):
        BEST_THROWS.strategy(["scores"])


def test_a_strategy_reads_a_records_fields_and_a_loops_unread_variable():
    @rule(aim="high")
    def bank(dice):
        hero = Hero(0)
        for turn in range(2):  # noqa: B007
            hero = Hero(hero.gold + dice.choose([1, 2]))
        return hero.gold

    assert list(bank.strategy(["turn", "hero.gold"])) == [(0, 0), (1, 1), (1, 2)]


def test_a_tail_that_is_cut_does_not_split_a_tie():
    @rule(aim=lambda result: result)
    def flat_or_wild(dice):
        is_wild = dice.choose([False, True])
        return dice.roll(1, 2, compound=2).total() if is_wild else 3, is_wild

    assert flat_or_wild.odds().chance(lambda result: result[1]) == pytest.approx(1)


def test_odds_say_which_choices_they_assume():
    for odds in (games.pig_turn.odds(), games.pig_turn.estimate(50)):
        assert [each.option for each in odds.assumed] == ["roll"]
    assert not games.pig_turn.aiming("high").odds().assumed


def test_no_other_way_of_playing_passes_for_the_best(monkeypatch):
    hidden = rule(lambda dice: sum(map(lambda _: dice.choose([0, 1]), range(2)))).aiming("high")  # noqa: C417
    with pytest.raises(RollbookError, match="Best play cannot be worked out"):
        hidden.odds()
    monkeypatch.setattr(limits, "STATES", 500)
    for attempt in (games.pig_duel.aiming("high").odds, games.pig_duel.aiming("high").estimate):
        with pytest.raises(TooBig, match="more than 500"):
            attempt()
    games.pig_duel.aiming("high")(dice := TypedDice("6 6 6 6"))
    assert not any(each.is_preferred for each in dice.events if isinstance(each, Choice))


def test_an_error_that_only_some_play_meets_is_told_with_its_choices():
    careless = rule(lambda dice: 6 // dice.choose([2, d(dice, 3) - 1])).aiming("low")
    with pytest.raises(RollbookError, match=r"(?s)ZeroDivisionError.*1d3 total 1; chose 0"):
        careless.odds()


def test_an_aim_whose_names_change_places_is_refused():
    def aim(face):
        return {"a hit": face > 4, "damage": face} if face % 2 else {"damage": face, "a hit": face > 4}

    with pytest.raises(RollbookError, match="the same priorities"):
        BEST_THROWS.aiming(aim).odds()
