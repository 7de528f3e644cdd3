"""The odds engine beside icepool: CPU time with cold caches, taken in turns, and the answers compared."""

from statistics import geometric_mean

from cold import measure
from jobs import JOBS

ROUNDS = 3
PATIENCE = 20
"""CPU seconds that a baseline is given. One that needs more is counted as taking only this long."""


def _compare(section: str, name: str) -> float:
    ours, theirs = [], []
    for _ in range(ROUNDS):
        seconds, figures = measure("jobs", "job", section, name, 0)
        ours.append(seconds)
        if theirs and theirs[0] > 2:
            continue
        try:
            seconds, expected = measure("jobs", "job", section, name, 1, patience=PATIENCE)
        except TimeoutError:
            theirs.append(float(PATIENCE))
            continue
        theirs.append(seconds)
        if any(abs(a - b) > 1e-9 for a, b in zip(figures, expected, strict=True)):
            raise SystemExit(f"{name}: the two sides disagree.")
    ratio = min(theirs) / min(ours)
    note = "  at least: the baseline was stopped, so its answer is unchecked" * (min(theirs) == PATIENCE)
    print(f"{name:26}{1000 * min(ours):10.1f}{1000 * min(theirs):10.1f}{ratio:9.2f}x{note}", flush=True)
    return ratio


def main(section: str) -> None:
    jobs = JOBS[section]()
    if section == "widgets":
        for name in jobs:
            seconds = min(measure("jobs", "job", section, name, 0)[0] for _ in range(ROUNDS))
            print(f"{name:26}{1000 * seconds:10.1f} ms")
        return
    print(f"{'CPU ms, best of ' + str(ROUNDS):26}{'Rollbook':>10}{'icepool':>10}{'ratio':>10}")
    ratios = [_compare(section, name) for name in jobs]
    print(f"Geometric mean {geometric_mean(ratios):.2f}x, and the worst {min(ratios):.2f}x")
