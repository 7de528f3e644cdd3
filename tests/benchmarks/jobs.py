"""Each job, as Rollbook does it and as its baseline does. Both give the same list of figures."""

from functools import partial
from itertools import chain, product
from operator import mul

import fresh_rules
import icepool_fresh
import icepool_games
import icepool_loops
import icepool_mechanics
import icepool_plain
import icepool_pools
import loop_rules
import plain_tables
import pool_rules

from engine.mechanics import CASES, cookbook_rule
from rollbook.book.best_odds import best_odds
from rollbook.core.remembering import remembering
from rollbook.core.values import label
from rollbook.games import starcluster, trek

SYSTEMS = ["starperc", "starpool", "star20", "trek-dice"]
GRID = list(product(range(5, 16), range(9)))
SMALL_GRID = list(product((7, 9, 11, 13), (1, 3, 5, 8)))
TREK_GRID = list(product(range(1, 11), range(1, 6), range(3, 15)))
PISTOL = 15
_among = 1
MECHANICS = {
    "blades": {"pool": range(21)},
    "wod-ten-again": {"pool": range(1, 16), "again": (8, 9, 10)},
    "l5r-roll-and-keep": {"rolled": range(4, 11), "kept": range(1, 5)},
    "year-zero-push": {"base": range(1, 6), "skill": range(5), "gear": range(3)},
    "cortex-prime": {"d6": range(1, 4), "d8": range(1, 4), "d10": range(3), "d12": range(3)},
    "risk-attack": {"attackers": range(1, 8), "defenders": range(1, 8)},
    "risk-attrition": {"first": range(1, 7), "second": range(1, 7)},
    "one-roll-engine": {"pool": range(1, 16)},
    "fate": {"skill": range(-4, 13), "opposition": range(-4, 13)},
    "genesys": {"ability": range(4), "proficiency": range(1, 4), "difficulty": range(1, 5)},
    "death-saves": {"dc": range(2, 21)},
    "ability-scores": {"rank": range(1, 7)},
    "shadowrun-glitch": {"pool": range(2, 31, 2), "threshold": range(1, 5)},
    "neon-city-overdrive": {"action": range(1, 9), "danger": range(7)},
    "yahtzee": {"rolls": range(1, 11)},
    "wargame-volley": {"shots": range(10, 61, 10), "hit_on": range(2, 7), "save_on": range(3, 7)},
    "game-of-threes": {"pool": range(1, 6)},
}
"""The inputs that make a table of each."""


def table(cell, cells):
    """The check's rolls are shared among the cells, as in a book."""
    global _among
    cells, found = list(cells), []
    with remembering():
        for number, each in enumerate(cells, 1):
            _among = len(cells) if number < len(cells) else 1
            found.append(cell(*each))
    return found


def _exact(rule, **inputs):
    return best_odds(rule, rule.read(inputs), "exact", _among)


def _odds(system, attribute, rank, modifier=0):
    rule = getattr(starcluster, system.replace("-", "_"))
    return _exact(rule, attribute=attribute, rank=rank, modifier=modifier)


def _mean_quality(*inputs):
    return _odds(*inputs).of("quality").mean()


def _critical(skill, approach, difficulty):
    odds = _exact(trek.trek, skill=skill, approach=approach, difficulty=difficulty)
    return odds.chance(lambda result: result.grade is trek.Grade.CRITICAL_SUCCESS)


def _hits(system, attribute, rank, modifier):
    odds = _exact(starcluster.hits_to_stun, system=system, attribute=attribute, rank=rank, modifier=modifier)
    return odds.of("hits").mean()


def _duel(system, attribute, rank, modifier):
    odds = _exact(starcluster.duel, system=system, attribute=attribute, rank=rank, modifier=modifier)
    return odds.chance(lambda duel: label(duel.winner) == "first")


def _tables(ours, theirs, cells):
    return partial(table, ours, cells), partial(table, theirs, cells)


def _mechanic(name):
    def figures(solve, *cell):
        found = {label(result): chance for result, chance in solve(**dict(zip(varied, cell, strict=True)))}
        return [found[result] for result in sorted(found) if found[result] > 1e-7]

    def ours(**inputs):
        return _exact(rule, **usual | inputs).entries

    def theirs(**inputs):
        die = getattr(icepool_mechanics, name.replace("-", "_"))(**usual | inputs)
        return zip(die.outcomes(), die.probabilities(), strict=True)

    def every_cell(solve):
        return list(chain(*table(partial(figures, solve), product(*varied.values()))))

    rule, usual, varied = cookbook_rule(name), CASES[name][0]["inputs"], MECHANICS[name]
    return partial(every_cell, ours), partial(every_cell, theirs)


def _means(rule, sizes=None, baselines=icepool_plain):
    def ours(*size):
        odds = _exact(rule, **dict(zip(rule.inputs, size, strict=True)))
        return sum(map(mul, odds.results, odds.weights)) / odds.out_of

    theirs = getattr(baselines, rule.function.__name__)
    return _tables(ours, lambda *size: theirs(*size).mean(), [(each,) for each in sizes] if sizes else [()])


def fresh():
    return {rule.name: _means(rule, sizes, icepool_fresh) for rule, sizes in fresh_rules.SIZES.items()}


def tuned():
    qualities = [(system, *cell, PISTOL) for system in SYSTEMS for cell in GRID]
    fighters = [(system, *cell, PISTOL) for system in SYSTEMS[:3] for cell in SMALL_GRID]
    return {
        "mean quality": _tables(_mean_quality, icepool_games.mean_quality, qualities),
        "trek, 600 cells": _tables(_critical, lambda *at: icepool_games.trek(*at).probability(2), TREK_GRID),
        "hits to stun": _tables(_hits, icepool_games.hits_to_stun, fighters),
        **{f"{s} duel": _tables(_duel, icepool_games.duel, [(s, 13, 8, PISTOL)]) for s in SYSTEMS[:3]},
        **{name: _mechanic(name) for name in CASES},
        **{rule.name: _means(rule, sizes) for rule, sizes in plain_tables.SIZES.items()},
        **{rule.name: _means(rule) for rule in plain_tables.ALONE},
        **{rule.name: _means(rule, sizes, icepool_loops) for rule, sizes in loop_rules.SIZES.items()},
        **{rule.name: _means(rule, sizes, icepool_pools) for rule, sizes in pool_rules.SIZES.items()},
    }
