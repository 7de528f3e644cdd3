"""`dice.loop`, `count_steps` and `take_turns`, against chains that are solved here the plain way."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from engine.every_throw import FUZZ, count_every_throw
from rollbook import Done, Ending, RollbookError, SeededDice, TypedDice, rule
from rollbook.core.errors import TooBig


def stepped(moves, start, steps):
    """The chance of each end at each step, and of each state after the last. `moves` are equally likely."""
    going, ended = {start: 1.0}, Counter()
    for step in range(1, steps + 1):
        before, going = going, Counter()
        for state, chance in before.items():
            for after in (options := moves(state)):
                if isinstance(after, Done):
                    ended[after.result, step] += chance / len(options)
                else:
                    going[after] += chance / len(options)
    return ended, sum(going.values())


def totals(ended, key):
    found = Counter()
    for ending, chance in ended.items():
        found[key(*ending)] += chance
    return found


def assert_close(odds, expected, within=1e-9):
    for result in {*odds, *expected}:
        assert abs(odds.get(result, 0) - expected.get(result, 0)) < within, result


@pytest.mark.parametrize("seed", range(30 * FUZZ))
def test_a_chain_with_cycles_and_traps(seed):
    chance = random.Random(seed)
    moves = [chance.choices([0, 1, 2, 3, 4, Done("won"), Done("lost")], k=2) for _ in range(5)]

    def step(dice, state):
        return moves[state][dice.roll(1, 2).count(1)]

    def plain(dice):
        state = 0
        while not isinstance(state, Done):
            state = moves[state][0] if dice.roll(1, 2).count(1) else moves[state][1]
        return state.result

    @rule
    def recursive(dice, state: int = 0):
        after = step(dice, state)
        return after.result if isinstance(after, Done) else recursive(dice, after)

    ended, stuck = stepped(moves.__getitem__, 0, 1500)
    walk = rule(lambda dice: dice.loop(step, 0, endless="never"))
    odds = walk.odds()
    assert_close(odds, {**totals(ended, lambda result, _: result), "never": stuck})
    assert (sum(odds.values()), odds.error, "never" in odds) == (1, 0, stuck > 1e-9)
    assert {walk(SeededDice(each)) for each in range(10)} <= set(odds)
    steps = rule(lambda dice: dice.count_steps(step, 0, endless="never")).odds()
    assert_close(steps, {**totals(ended, lambda _, step: step), "never": stuck})
    assert steps.tail < 1e-9
    for written_plainly in (rule(plain), recursive):
        if "never" in odds:
            with pytest.raises(TooBig, match="for ever"):
                written_plainly.odds()
        else:
            assert written_plainly.odds() == odds


@pytest.mark.parametrize("seed", range(40 * FUZZ))
def test_turns_equal_a_plain_chain(seed):
    chance = random.Random(seed)
    heals, count_to = seed % 2, chance.choice([0, 1, 3, 40])
    table = {
        (stance, target): chance.choices([*range(0 if heals else target, 4), target, Done(None)], k=2)
        for stance in (False, True)
        for target in range(4)
    }

    def strike(dice, stance, target):
        return table[stance, target][dice.roll(1, 2).count(1)]

    def turn(state):
        side, actor, target = state
        return [Done(side) if isinstance(t, Done) else (1 - side, t, actor) for t in table[actor > 1, target]]

    fight = rule(lambda dice: dice.take_turns(strike, 0, 1, stance=lambda own: own > 1, count_to=count_to))
    ended, stuck = stepped(turn, (0, 0, 1), 1200)
    if any(turns > 1100 and chance > 1e-14 for (_, turns), chance in ended.items()):  # Slow, and not stuck.
        ended, stuck = stepped(turn, (0, 0, 1), 20_000)
    expected = totals(
        ended, lambda side, turns: Ending(side, (turns + 1) // 2 if turns <= 2 * count_to else None)
    )
    odds = fight.odds()
    assert_close(odds, {**expected, Ending(None, None): stuck})
    assert all(each in expected or stuck > 1e-9 for each in odds)
    assert {fight(SeededDice(each)) for each in range(5)} <= set(odds)


def test_turns_with_one_large_die():
    def strike(dice, sides, lost):
        lost += dice.roll(1, sides).total()
        return Done(None) if lost > 15 else lost

    def turn(state):
        side, actor, target = state
        return [
            Done(side) if target + d > 15 else (1 - side, target + d, actor) for d in range(1, 9 - actor // 8)
        ]

    odds = rule(
        lambda dice: dice.take_turns(strike, 0, 0, stance=lambda lost: 8 - lost // 8, count_to=4)
    ).odds()
    ended, _ = stepped(turn, (0, 0, 0), 32)
    assert_close(
        odds, totals(ended, lambda side, turns: Ending(side, (turns + 1) // 2 if turns < 9 else None))
    )


@pytest.mark.parametrize("count_to", [0, 5])
def test_a_very_rare_hit_is_neither_lost_nor_certain(count_to):
    def strike(dice, size, target):
        return Done(None) if dice.roll(size, 10).count(10) == size else target

    def fight(first, second):
        odds = rule(lambda dice: dice.take_turns(strike, first, second, stance=int, count_to=count_to)).odds()
        return odds.of("winner")

    assert fight(20, 20) == pytest.approx({0: 0.5, 1: 0.5})
    lopsided = fight(1, 30)
    assert 0 < lopsided[1] < 1e-20
    assert 0.999 < lopsided[0] < 1


def test_a_fight_that_one_side_must_win_is_exact():
    def strike(dice, armed, target):
        return Done(None) if armed and dice.roll(1, 6).count(6) else target

    odds = rule(lambda dice: dice.take_turns(strike, False, True, stance=bool)).odds()
    assert (dict(odds), odds.error) == ({Ending(1, None): 1}, 0)


def test_an_open_ended_strike_adds_its_tail_to_the_error():
    def strike(dice, _, lost):
        return Done(None) if dice.roll(1, 2, explode=2).total() > 2 else lost

    odds = rule(lambda dice: dice.take_turns(strike, 0, 0, stance=bool).winner).odds()
    assert 0 < odds.error < 1e-9
    assert abs(odds[0] - 2 / 3) < odds.error


def test_a_long_finite_loop_keeps_its_rarest_result():
    def climb(dice, height):
        return height + 1 if height < 300 and dice.roll(1, 2).count(1) else Done(height)

    assert rule(lambda dice: dice.loop(climb, 0)).odds()[300] == Fraction(1, 2**300)
    assert rule(lambda dice: dice.count_steps(climb, 0)).odds()[301] == Fraction(1, 2**300)


def test_a_loop_with_no_last_state_reports_its_tail():
    def climb(dice, height):
        return height + 1 if dice.roll(1, 2).count(1) else Done(height)

    odds = rule(lambda dice: dice.loop(climb, 0)).odds()
    assert len(odds) >= 64
    assert dict(odds) == {height: Fraction(1, 2 ** (height + 1)) for height in range(len(odds))}
    assert odds.tail == Fraction(1, 2 ** len(odds))


def test_a_slow_count_is_rounded_and_says_so():
    odds = rule(
        lambda dice: dice.count_steps(lambda d, _: Done(0) if d.roll(1, 200).count(1) else 0, 0)
    ).odds()
    assert 0 < odds.error < 1e-9
    assert odds.tail < 1e-9
    assert odds[3000] == pytest.approx(0.995**2999 * 0.005)
    assert odds.mean() == pytest.approx(200, abs=1e-6)


def test_a_chain_too_long_for_fractions_is_rounded_and_says_so(monkeypatch):
    monkeypatch.setattr("rollbook.exact.solving.cycles._EXACT_WORK", 0)

    def bet(dice, purse):
        return purse + dice.roll(1, (-1, -1, 1)).total() if 0 < purse < 80 else Done(purse)

    odds = rule(lambda dice: dice.loop(bet, 2) + dice.roll(1, (0, 0)).total()).odds()
    assert 0 < odds.error < 1e-9
    assert odds[80] == pytest.approx(3 / (2**80 - 1), rel=1e-9, abs=0)
    assert 0.999 < odds[0] < 1
    assert odds.tail == 0


def test_a_chance_too_small_for_a_float_is_still_not_zero(monkeypatch):
    monkeypatch.setattr("rollbook.exact.solving.cycles._EXACT_WORK", 0)

    def bet(dice, purse):
        return purse + 2 * dice.roll(1, 1000).count(1) - 1 if 0 < purse < 150 else Done(purse)

    odds = rule(lambda dice: dice.loop(bet, 1)).odds()
    assert 0 < odds[150] < odds[0] < 1


def test_an_open_ended_step_leaves_its_tail_to_the_loop():
    def step(dice, tries):
        return Done(tries) if tries == 2 or dice.roll(1, 2, explode=2).total() > 2 else tries + 1

    odds = rule(lambda dice: dice.loop(step, 0)).odds()
    assert 0 < odds.tail < 1e-9
    assert_close(odds, {0: 0.5, 1: 0.25, 2: 0.25})


def test_an_endless_loop_must_say_what_that_gives():
    stuck = rule(lambda dice: dice.loop(lambda dice, state: dice.roll(1, 2).total(), 0))
    for attempt in (stuck.odds, lambda: stuck(SeededDice(1))):
        with pytest.raises(RollbookError, match="endless="):
            attempt()


def test_a_rolled_loop_may_come_back_to_a_state_many_times():
    tries = rule(lambda dice: dice.count_steps(lambda d, _: Done(0) if d.roll(1, 6).count(6) else 0, 0))
    assert tries(TypedDice("1 1 1 1 1 6")) == 6


def test_an_error_in_a_step_is_met_only_on_its_branch():
    def step(dice, state):
        return Done(6 // dice.roll(1, (0, 2, 3)).total()) if state else 1

    @rule
    def careful(dice, counted: bool):
        try:
            return dice.count_steps(step, 0) if counted else dice.loop(step, 0)
        except ZeroDivisionError:
            return "oops"

    for counted in (False, True):
        assert dict(careful.odds(counted=counted)) == count_every_throw(careful, counted=counted)


def test_a_step_may_use_the_outer_dice():
    odds = rule(lambda dice: dice.loop(lambda _, state: Done(dice.roll(1, 6).total()), 0)).odds()
    assert dict(odds) == dict.fromkeys(range(1, 7), Fraction(1, 6))


def wait_for(dice, state, face):
    return Done(face) if dice.roll(1, 6).count(face) else state


def test_loops_are_remembered_by_all_their_arguments():
    both = rule(
        lambda dice: (
            dice.loop(wait_for, 0, 1),
            dice.loop(wait_for, 0, 2),
            dice.count_steps(wait_for, 0, 1) > 1,
        )
    )
    assert_close(both.odds(), {(1, 2, False): 1 / 6, (1, 2, True): 5 / 6})


def test_a_walk_with_no_upper_end_is_soon_seen_to_have_a_lower_one(monkeypatch):
    def bet(dice, purse):
        return purse + dice.roll(1, (-1, 1)).total() if purse else Done("broke")

    reports = []
    monkeypatch.setattr("rollbook.core.progress.report", reports.append)
    assert rule(lambda dice: dice.loop(bet, 3))(TypedDice("1 -1 1 -1 1 -1 -1 -1 -1")) == "broke"
    assert not reports  # A search that ran off upwards would be long enough to report.
