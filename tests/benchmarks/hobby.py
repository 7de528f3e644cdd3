"""Rules as hobbyists write them, beside the same text as a script on `random`."""

import re
import sys
from collections import Counter
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from cold import cpu, verdict, wall

from engine.compiler import hobby_rules
from rollbook.core.rule import Rule

ROLLS = 10_000
SOURCE = Path(hobby_rules.__file__).read_text(encoding="utf-8")
RULES = [each for each in vars(hobby_rules).values() if isinstance(each, Rule)]
ODDS = [sys.executable, "-m", "rollbook_site", "odds"]
TABLES = {"risk_battle": "attackers", "bolter_volley": "shots"}
SIZES = range(15, 27)

ON_RANDOM = """\
import sys
from collections import Counter, namedtuple
from random import choice, randint, shuffle

Card = namedtuple("Card", "rank suit")
STANDARD_DECK = [Card(rank, suit) for rank in range(2, 15) for suit in "CDHS"]

def shuffled(cards):
    cards = list(Counter(cards).elements() if isinstance(cards, dict) else cards)
    shuffle(cards)
    return cards
"""
SPELLINGS = {
    r"from rollbook import .*": ON_RANDOM,
    r"@rule\n": "",
    r"dice\.roll\(1, (\w+)\)\.total\(\)": r"randint(1, \1)",
    r"dice\.roll\(1, (\w+)\)\.faces\(\)\[0\]": r"choice(\1)",
    r"dice\.shuffle\((\w+)\)\.draw\(5\)\.faces\(\)": r"shuffled(\1)[:5]",
    r"(self\.)?dice\.shuffle": "shuffled",
    r"\.draw\(1?\)\.faces\(\)\[0\]": ".pop()",
    r"list\((\w+)\.draw\((\d+)\)\.faces\(\)\)": r"[\1.pop() for _ in range(\2)]",
}
MAIN = f"""
if __name__ == "__main__":
    play, inputs = globals()[sys.argv[1]], list(map(int, sys.argv[2:]))
    print(Counter(play(None, *inputs) for _ in range({ROLLS})))
"""


def script():
    text = SOURCE
    for ours, theirs in SPELLINGS.items():
        text = re.sub(ours, theirs, text)
    return text + MAIN


@contextmanager
def _folder():
    with TemporaryDirectory() as name:
        (Path(name) / "rules").mkdir()
        (Path(name) / "rules/hobby.py").write_text(SOURCE, encoding="utf-8")
        (Path(name) / "script.py").write_text(script(), encoding="utf-8")
        wall([*ODDS, "1000d100"], name)  # So that all its bytecode is there.
        yield name


def _row(name, ours, theirs, ratio, note=""):
    print(f"{name:26}{ours:10.2f}{theirs:10.2f}{ratio:9.2f}x  {note}", flush=True)
    return ratio


def _heading(unit, ratio):
    print(f"{unit:26}{'Rollbook':>10}{'script':>10}{ratio:>10}")


def rolls():
    """Rolling alone, on one core."""

    def ours(rule):
        found = rule.estimate(ROLLS)
        return dict(zip(found.results, found.weights, strict=True))

    def theirs(play):
        return Counter(play(None) for _ in range(ROLLS))

    exec(script(), plain := {"__name__": "script"})
    _heading(f"CPU s for {ROLLS:,} rolls", "speed")
    ratios = []
    for rule in RULES:
        mine, found = cpu(partial(ours, rule))
        other, expected = cpu(partial(theirs, plain[rule.function.__name__]))
        if any(abs(found.get(each, 0) - expected[each]) > 0.04 * ROLLS for each in {*found, *expected}):
            raise SystemExit(f"{rule.name}: the two sides disagree.")
        ratios.append(_row(rule.name, mine, other, other / mine))
    mean = geometric_mean(ratios)
    verdict(f"Geometric mean {mean:.2f}x, and the worst {min(ratios):.2f}x", mean >= 1.1, "1.1x")


def answers():
    """The whole wait for `rollbook odds`. The goal is for the answers that end as estimates."""
    _heading("Seconds", "time")
    ratios = []
    with _folder() as folder:
        for rule in RULES:
            mine, said = wall([*ODDS, rule.name], folder)
            other, _ = wall([sys.executable, "script.py", rule.function.__name__], folder)
            is_estimate = "Estimated from" in said
            ratio = _row(rule.name, mine, other, mine / other, "estimated" if is_estimate else "exact")
            ratios += [ratio] * is_estimate
    mean = geometric_mean(ratios or [1])
    figure = (
        f"{len(ratios)} estimates: {mean:.1f} times the script's time, and the worst {max(ratios or [1]):.1f}"
    )
    verdict(figure, mean <= 4, "4 times")


def cells():
    """A table with --estimate on two cores, beside a script for each cell in turn."""
    _heading(f"Seconds for {len(SIZES)} cells", "speed")
    ratios = []
    with _folder() as folder:
        for name, varied in TABLES.items():
            words = [name, f"{varied}={SIZES[0]}..{SIZES[-1]}", "--estimate"]
            mine, _ = wall([*ODDS, *words], folder, ROLLBOOK_CORES="2")
            other = sum(wall([sys.executable, "script.py", name, str(size)], folder)[0] for size in SIZES)
            ratios.append(_row(name, mine, other, other / mine))
    verdict(f"Geometric mean {geometric_mean(ratios):.2f}x", geometric_mean(ratios) >= 2, "2x")
