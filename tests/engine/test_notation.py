"""Dice notation: what it means, how it is read out, and what is refused."""

import random
from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import pytest

from engine.every_throw import FUZZ, count_every_throw
from rollbook import RollbookError, SeededDice, TypedDice, notation, rule
from rollbook.book.outcome import Outcome
from rollbook.core.errors import TooBig
from rollbook.notation import NotationError, looks_like_notation

MEANS = [
    ("d20", "21/2", 1, 20),
    ("3D6", "21/2", 3, 18),
    (" 2d6 + 3 ", "10", 5, 15),
    ("3d6 - 3", "15/2", 0, 15),
    ("1d20+-5", "11/2", -4, 15),
    ("1d20−2", "17/2", -1, 18),
    ("-1d4", "-5/2", -4, -1),
    ("7", "7", 7, 7),
    ("0d6", "0", 0, 0),
    ("100d6", "350", 100, 600),
    ("d%", "101/2", 1, 100),
    ("3W6+2", "25/2", 5, 20),
    ("d66", "77/2", 11, 66),
    ("4dF", "0", -4, 4),
    ("4d6dl1", "15869/1296", 3, 18),
    ("4d6k3", "15869/1296", 3, 18),
    ("4d6d1", "15869/1296", 3, 18),
    ("4d6dh1", "11347/1296", 3, 18),
    ("2d20kl1", "287/40", 1, 20),
    ("2d20kh", "553/40", 1, 20),
    ("5d6dl1dh1", "21/2", 3, 18),
    ("d6!", "21/5", 1, None),
    ("1d10!>=9", "55/8", 1, None),
    ("1d6!>4", "21/4", 1, None),
    ("2d6!!kh1", "29/5", 1, None),
    ("2d6!kh1", "161/36", 1, 6),
    ("1d20ro1", "439/40", 1, 20),
    ("2d6ro<=2", "25/3", 2, 12),
    ("1d10r1", "6", 2, 10),
    ("10d10>=8", "3", 0, 10),
    ("5d10>7", "3/2", 0, 5),
    ("3d6×10", "105", 30, 180),
    ("2*1d6", "7", 2, 12),
    ("(2d6+6)*5", "65", 40, 90),
    ("floor(8d6/2)", "55/4", 4, 24),
    ("ceil(1d6/2)", "2", 1, 3),
    ("1d6/2", "3/2", 0, 3),
    ("(1d4-3)/2", "-1/2", -1, 0),
    ("(1d4)d6", "35/4", 1, 24),
    ("1d8[slashing] + 2d6[fire]", "23/2", 3, 20),
    ("2d20k1", "553/40", 1, 20),
    ("3d6x10", "105", 30, 180),
    ("max(1, 1d4-1)", "7/4", 1, 3),
    ("min(d2, d2, d2)", "9/8", 1, 2),
    ("floor(d2/2 + d2/2)", "5/4", 1, 2),
    ("d2/2 + d2/2", "1", 0, 2),
    ("2 d 6 ≥ 5", "2/3", 0, 2),
    ("4dF=1", "4/3", 0, 4),
    ("d66>=61", "1/6", 0, 1),
    ("d66=11", "1/36", 0, 1),
    ("d4r", "3", 2, 4),
    ("2d3 rk", "11/4", 2, 3),
    ("+".join(["(1)"] * 20), "20", 20, 20),
    ("3d6<3", "1", 0, 3),
    ("d6!!6>6", "1/6", 0, None),
    ("100d6+100d8", "800", 200, 1400),
    ("100d6-100d8", "-100", -700, 500),
    ("+".join(["d4+d6+d8+d10+d12+d20"] * 8), "264", 48, 480),
    ("+".join("1" * 150), "150", 150, 150),
    ("{4d6+3d8}kh1", "1495709/221184", 1, 8),
    ("{4d6,3d8}kh1", "584645/36864", 4, 24),
    ("(1d4 + 1, 3, 2d6kl1)kh1", "287/72", 3, 6),
    ("{d6, d8}", "8", 2, 14),
    ("{3d20+5}>=21f<=10", "0", -3, 3),
    ("{3d20+5}>20", "3/4", 0, 3),
    ("ceil({d6/2, 1}kh1)", "2", 1, 3),
    ("2d8r1r3r5r7", "10", 4, 16),
    ("d6!5!6", "21/4", 1, None),
    ("8d6mi2", "88/3", 16, 48),
    ("4d6min3", "16", 12, 24),
    ("4d6ma5mi2", "14", 8, 20),
    ("4d6>4f<3", "0", -4, 4),
    ("6d10 t7", "12/5", 0, 6),
    ("5d10 t8 f1", "1", -5, 5),
    ("5d10 t8 f2", "1/2", -5, 5),
    ("5d10>=8f2", "1", -5, 5),
    ("round(4d10/3)", "73333/10000", 1, 13),
    ("round(d6/2)", "2", 1, 3),
    ("abs(d6-d6)", "35/18", 0, 5),
    ("5d6!p", "20", 5, None),
    ("4d6-L", "15869/1296", 3, 18),
    ("5d6-L-H", "21/2", 3, 18),
    ("4d6, drop the lowest", "15869/1296", 3, 18),
    ("3d10 d1", "539/40", 2, 20),
    ("8d6sd", "28", 8, 48),
    ("d{1,1,4}", "2", 1, 4),
    ("(d2!)d1", "3", 1, None),
    ("/roll 1d20+5", "31/2", 6, 25),
    ("/r 1d20+5 Roll for Initiative", "31/2", 6, 25),
    ("[[1d6*10+1d6]]", "77/2", 11, 66),
    ("[[/r 1d8[fire] # at once]]{Burn}", "9/2", 1, 8),
    ("`dice: 3d6`", "21/2", 3, 18),
    ('output 3d6 named "Strength"', "21/2", 3, 18),
    ("4d6 # Fire damage", "14", 4, 24),
    ("135 (18d10 + 36)", "135", 54, 216),
    ("Hit: 7 (1d8 + 3) piercing damage plus 3 (1d6) fire damage.", "11", 5, 17),
    ("1d4 × 10 minutes", "25", 10, 40),
    ("1d10 x 10 gp", "55", 10, 100),
    ("2d6 × 1,000 gp", "7000", 2000, 12000),
    ("max(1,100)", "100", 100, 100),
    ("1d4 rounds", "5/2", 1, 4),
    ("2d6 km", "7", 2, 12),
    ("d6 dégâts", "7/2", 1, 6),
    ("2d6 hungry wolves", "7", 2, 12),
    ("3d6 pieces of gold", "21/2", 3, 18),
    ("1d20+5 to hit", "31/2", 6, 25),
    ("1d8 hit points", "9/2", 1, 8),
    ("D666", "777/2", 111, 666),
    ("d[1..666]", "667/2", 1, 666),
]
REFUSED = [
    ("5d10x10", 4, "two readings", ("5d10!", "5d10*10")),
    ("2d6x3+1", 3, "two readings", ("2d6!3+1", "2d6*3+1")),
    ("5d6! >= 5", 5, "two readings", ("5d6!>= 5", "5d6!6>= 5")),
    ("6x4d6", 1, "several readings", ()),
    ("6d6cs>=5", 3, "dialect", ("6d6>=5",)),
    ("3d6<=12", 3, "the odds of “at most”", ()),
    ("2d6>7", 3, "the odds of “at least”", ()),
    ("d20+5=15", 5, "the odds of “exactly”", ()),
    ("", 0, "nothing to roll", ()),
    ("2d", 2, "at its end: the die has no number of sides", ()),
    ("1d0", 2, "at character 3: a die needs at least one side", ()),
    ("2d6+", 4, "nothing comes after the +", ()),
    ("2d6 3", 4, "no operator", ("2d6+3",)),
    ("2d6 d8", 4, "drop every die", ("2d6+d8",)),
    ("1d6d6", 3, "drop every die", ("1d6+d6",)),
    ("2d6d2", 3, "drop every die", ("2d6+d2",)),
    ("1d1!", 3, "never ends", ()),
    ("d2r1!", 4, "never ends", ()),
    ("d6!7", 2, "no such face", ()),
    ("d6r1ro2", 4, "one kind of reroll", ()),
    ("4d6kh3r1", 6, "before any are kept", ()),
    ("8d4kh4!", 6, "before any are kept", ()),
    ("8d6 d4", 4, "two readings", ("8d6dl4", "8d6+d4")),
    ("6 4d6k3", 2, "no operator", ()),
    ("2d6 (7)", 4, "no operator", ()),
    ("3 (2d6)", 2, "two readings", ("(2d6)", "3* (2d6)")),
    ("2(1d4)", 1, "two readings", ("(1d4)", "2*(1d4)")),
    ("d6!>6", 2, "Roll20", ("d6!>=6",)),
    ("10d10>6f<1", 7, "Roll20", ("10d10>=6f<=1",)),
    ("5d10f1", 4, "count those first", ()),
    ("3d6 e6", 4, "tools differ", ()),
    ("5d6!pkh1", 5, "only be added up", ()),
    ("4d6mi5ma2", 9, "one floor", ()),
    ("{4d6+3}kh3", 0, "only dice", ()),
    ("1d20 with advantage", 5, "'advantage' may change the roll", ()),
    ("8d6 damage (half on a save)", 4, "'half' may change the roll", ()),
    ("3d6 exploded", 4, "'exploded' may change the roll", ("3d6 [exploded]",)),
    ("2d20 high + 3", 5, "'high' may change the roll", ("2d20 [high] + 3",)),
    ("1d6/2 rounded up", 6, "may change the roll", ("1d6/2 [rounded up]",)),
    ("5d6 sixes", 4, "may change the roll", ("5d6 [sixes]",)),
    ("6d10 botches", 5, "may change the roll", ("6d10 [botches]",)),
    ("3d6 stunts", 4, "may change the roll", ("3d6 [stunts]",)),
    ("2d6 brutal damage", 4, "'brutal' may change the roll", ("2d6 [brutal damage]",)),
    ("2d6 billion coins", 4, "'billion' may change the roll", ("2d6 [billion coins]",)),
    ("2d6 démons", 4, "may change the roll", ("2d6 [démons]",)),
    ("2d6 grues", 4, "only a label", ("2d6 [grues]",)),
    ("d20 (lucky)", 4, "", ()),
    ("1d6/level", 4, "unknown name", ()),
    ("d6 " + "r" * 90 + "z0", 3, "unknown name", ()),
    ("/roll # nothing", 0, "nothing to roll", ()),
    ("d6/dF", 3, "divided by zero", ()),
    ("1d6/(1d2-1)", 4, "divided by zero", ()),
    ("6k3", 0, "no die is named", ("6d10!!kh3",)),
    ("1d20+STR", 5, "'STR' is an unknown name", ()),
    ("1d20+DEX", 5, "'DEX' is an unknown name", ()),
    ("1.5*d6", 1, "whole numbers", ()),
    ("(d6", 3, "not closed", ()),
    ("d6)", 2, "does not belong", ()),
    ("(1d4-2)d6", 0, "0 or more", ()),
    ("floor((d4/2)d6)", 6, "whole number", ()),
    ("999999d999999", 0, "at most 1,000 dice", ()),
    ("d10001", 1, "at most 10,000 sides", ()),
    ("d6+1000001", 3, "at most 1,000,000", ()),
    ("(" * 13 + "1" + ")" * 13, 13, "nested 12 deep", ()),
    ("1+" * 150 + "1", 0, "300 characters", ()),
]


@pytest.mark.parametrize(("text", "mean", "least", "most"), MEANS)
def test_notation_as_people_type_it(text, mean, least, most):
    odds = notation(text).odds()
    assert looks_like_notation(text)
    assert notation(text).name == text.strip()
    assert {type(result) for result in odds} == {int}
    assert min(odds) == least
    assert most in (None, max(odds))
    assert odds.tail < 1e-9
    assert odds.mean() == (pytest.approx(Fraction(mean), abs=1e-6) if "!" in text else Fraction(mean))


@pytest.mark.parametrize(("text", "position", "reason", "offers"), REFUSED)
def test_a_refusal_gives_the_place_the_reason_and_what_to_write(text, position, reason, offers):
    with pytest.raises(NotationError) as caught:
        notation(text)
    assert looks_like_notation(text)
    assert (caught.value.position, caught.value.offers) == (position, offers)
    assert all(part in str(caught.value) for part in (reason, *offers))
    for offer in offers:
        notation(offer)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4d6kh3", "Roll four d6 and keep the highest three"),
        ("3d6kh2dl1", "Roll three d6, keep the highest two and drop the lowest of those left"),
        ("2d20kl1+5", "Roll two d20 and keep the lowest, then add 5"),
        ("5d10>=8f1", "Roll five d10, count those that show 8 or more and take 1 away for each that shows 1"),
        ("{4d6+3d8}kh1", "Roll four d6 and three d8 together and keep the highest"),
        ("{4d6,3}kl1", "Set the total of four d6 and 3 side by side and keep the lowest"),
        ("1d4 rounds", "Roll one d4. “rounds” is only a label"),
        ("d6!", "Roll one d6 and add another die for each that shows 6"),
        ("2d6ro<=2", "Roll two d6 and reroll once any that show 2 or less"),
        ("1d6/2", "Roll one d6, then divide by 2, rounding down"),
        ("ceil(1d6/2)", "Roll one d6, then divide by 2, then round up"),
        ("(1d4)d6", "Roll one d4, then roll that many d6"),
        ("d8+2*d6", "Roll one d8, then add (take 2, then multiply by one d6)"),
        ("-dF", "Roll one Fate die (−1, 0 or +1), then change the sign"),
    ],
)
def test_the_reading_is_given_in_words(text, words):
    assert notation(text).summary == words


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("3d6>3", "more than 3. For Roll20's meaning, write 3d6>=3"),
        ("2d6ro<2", "less than 2. For Roll20's meaning, write 2d6ro<=2"),
        ("1d20r<10", "For Roll20's meaning, write 1d20r<=10. For Foundry's meaning, write 1d20ro<10"),
        ("3d6>=3[a>b]", "3 or more"),
        ("3d6>1", "more than 1"),
    ],
)
def test_another_tools_meaning_is_spelt_beside_ours(text, advice):
    assert notation(text).summary.endswith(advice)


def test_reading_notation_works_out_no_odds(monkeypatch):
    monkeypatch.setattr("rollbook.core.odds.Odds.__init__", None)
    assert notation("(30d30kh9)d6/(900d9000)").summary


def test_a_seed_throws_the_dice_in_the_order_written():
    draw = random.Random(5).randrange
    count, tens, units = draw(4) + 1, draw(6) + 1, draw(6) + 1
    expected = 10 * tens + units - sum(draw(8) + 1 for _ in range(3))
    assert notation("d4*100 + d66 - 3d8")(SeededDice(5)) == 100 * count + expected


@pytest.mark.parametrize("name", ["starpol", "star21", "duel", "d20-attack", "wod", "death-saves", "dfoo"])
def test_a_name_is_not_notation(name):
    assert not looks_like_notation(name)


def test_dropped_dice_are_not_summed():
    assert notation("6d6dl2")(TypedDice("1 2 2 2 2 4")) == 10


def test_the_order_of_tied_dice_changes_nothing():
    assert {notation("3d6kh2dl1")(TypedDice(faces)) for faces in permutations([4, 2, 2])} == {4}


def test_a_label_names_its_dice():
    dice = SeededDice(1)
    notation("1d8[slashing] + 2d6 [ fire ] + d4")(dice)
    assert [throw.title for throw in dice.events] == ["slashing", "fire", ""]


def test_a_link_from_before_d666_was_three_dice_still_shows_its_roll():
    def shown(**request):
        return Outcome.of(notation("d666"), {}, request).result

    assert shown(seed=7, reading=1) == random.Random(7).randrange(666) + 1
    assert (shown(dice="98", reading=1), shown(dice="3 1 6", reading=2)) == (98, 316)


def test_d66_shows_both_its_dice():
    dice = TypedDice("5 2")
    assert notation("d66")(dice) == 52
    assert [die.face for throw in dice.events if throw.name == "d6" for die in throw.dice] == [5, 2]


def test_notation_works_wherever_a_rule_does():
    @rule
    def best(dice):
        return dice.roll(2, notation("d2+1")).highest() + notation("d1")(dice)

    assert dict(best.odds()) == {3: Fraction(1, 4), 4: Fraction(3, 4)}


@pytest.mark.parametrize("text", ["1000d10000", "1000d1000kh500", "999999*999999*d6", "d5000*d5000"])
def test_too_much_work_is_refused(text):
    with pytest.raises(TooBig):
        notation(text).odds()


def some_expression(chance, depth):
    """Notation, and every equally likely value of it by plain arithmetic."""
    if depth and chance.random() < 0.8:
        (left, xs), (right, ys) = some_expression(chance, depth - 1), some_expression(chance, 0)
        sign = chance.choice("+-*/" if min(ys) > 0 and "," not in right else "+-*")
        values = [
            x // y if sign == "/" else {"+": x + y, "-": x - y, "*": x * y}[sign] for x in xs for y in ys
        ]
        return f"({left}){sign}{right}", values
    count, sides, k = chance.randint(1, 3), chance.randint(2, 3), chance.randint(0, 2)
    suffix, keep = chance.choice(
        [
            ("", sum),
            (f"kh{k}", lambda hand: sum(hand[::-1][:k])),
            (f"kl{k}", lambda hand: sum(hand[:k])),
            (f"dh{k}", lambda hand: sum(hand[::-1][k:])),
            (f"dl{k}", lambda hand: sum(hand[k:])),
            ("kh2>1", lambda hand: sum(face > 1 for face in hand[-2:])),
            ("<=1", lambda hand: hand.count(1)),
            ("mi2", lambda hand: sum(max(2, face) for face in hand)),
            ("max2kh2", lambda hand: sum(min(2, face) for face in hand[-2:])),
            (">=2f1", lambda hand: len(hand) - 2 * hand.count(1)),
        ]
    )
    if chance.random() < 0.3:
        hands = list(product(*[range(1, sides + 1)] * count, (1, 2)))
        if chance.random() < 0.5:
            return f"{{{count}d{sides}+d2}}{suffix}", [keep(sorted(hand)) for hand in hands]
        return f"{{{count}d{sides}, d2}}{suffix}", [keep(sorted([sum(h[:-1]), h[-1]])) for h in hands]
    return f"{count}d{sides}{suffix}", [keep(sorted(h)) for h in product(range(1, sides + 1), repeat=count)]


@pytest.mark.parametrize("seed", range(60 * FUZZ))
def test_generated_notation_equals_a_count(seed):
    text, values = some_expression(random.Random(seed), 2)
    expected = {value: Fraction(count, len(values)) for value, count in Counter(values).items()}
    assert dict(notation(text).odds()) == expected
    assert len(values) > 300 or count_every_throw(notation(text)) == expected


def test_only_our_own_errors_come_out_of_the_parser():
    pieces = [*"0123dDwF%!khlrox+-*/()[]{}<>=≥,. \n\0−×İ²٣", "d6", "2d4", "d66", "ceil(", "max(", "cs", "!!"]
    pieces += [*"ptL#`:", "mi", "{d2,", "}kh1", "abs(", "round(", " gp", "[[", "]]", "d{1,2}"]
    chance = random.Random(1)
    for _ in range(4_000 * FUZZ):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 6)))
        text = chance.choice(["", "2d4", "d6+"]) + text
        looks_like_notation(text)
        try:
            compiled = notation(text)
            result = compiled(SeededDice(1))
        except RollbookError:
            continue
        assert type(result) is int
        assert compiled.summary


def test_a_divisor_may_step_over_zero():
    assert dict(notation("d2/(2*d2-3)").odds()) == dict.fromkeys([-2, -1, 1, 2], Fraction(1, 4))


def test_a_whole_number_and_an_equal_fraction_both_keep_their_chance():
    throws = [(a, b, c) for a in (1, 2) for b in (1, 2, 3) for c in (1, 2)]
    totals = [abs(min(a, 2 * b - 4)) + c for a, b, c in throws]
    odds = notation("floor(abs(min(d2/1, d3*2-4))+d2)").odds()
    assert dict(odds) == {total: Fraction(totals.count(total), 12) for total in totals}
