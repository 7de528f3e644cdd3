"""Ten times the dice, and ten times the cells: how time and memory grow."""

from functools import partial
from itertools import product

from cold import measure
from jobs import table

from rollbook import notation
from rollbook.games import starcluster, trek


def _starpool(scale):
    def cell(attribute, rank, modifier):
        return (
            starcluster.starpool.odds(attribute=attribute, rank=rank, modifier=modifier).of("quality").mean()
        )

    return table(cell, product(range(5, 15), range(10), range(3 * scale)))


def _trek(scale):
    def cell(skill, approach, difficulty):
        return trek.trek.odds(skill=skill, approach=approach, difficulty=difficulty).of("total").mean()

    return table(cell, product(range(1, 9), range(1, 5), range(1, 1 + 2 * scale)))


def _dice(text, count, scale):
    return float(notation(text.format(count * scale)).odds().mean())


JOBS = {
    "100d6 to 1000d6": partial(_dice, "{}d6", 100),
    "100d10>=8 to 1000d10>=8": partial(_dice, "{}d10>=8", 100),
    "100d6kh3 to 1000d6kh3": partial(_dice, "{}d6kh3", 100),
    "10d6! to 100d6!": partial(_dice, "{}d6!", 10),
    "starpool, 300 to 3,000 cells": _starpool,
    "trek, 64 to 640 cells": _trek,
}


def job(name, scale):
    return partial(JOBS[name], scale)


def main() -> None:
    print(
        "A total of ten times the dice has ten times the results, each ten times as long: 100x to write down."
    )
    print(f"{'':30}{'CPU ms':>26}{'peak MB':>26}")
    for name in JOBS:
        line = f"{name:30}"
        for traced, unit in ((False, 1000), (True, 1)):
            small, large = (
                measure("growth", "job", name, scale, traced=traced)[0] * unit for scale in (1, 10)
            )
            line += f"{small:10.2f}{large:9.2f}{large / small:6.1f}x"
        print(line, flush=True)
