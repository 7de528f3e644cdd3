"""Exact odds beside an expert's icepool: CPU time with the check, taken in turns, and the answers compared."""

from statistics import geometric_mean

import jobs
from cold import cpu, verdict

PATIENCE = 5
"""CPU seconds for either side. A baseline that needs more is counted as taking only this long."""
NOTICED = 0.05
"""Nobody waits for a job that both sides do sooner, so it is not counted."""


def _compare(name, ours, theirs):
    (mine, figures), (other, expected) = cpu(ours, PATIENCE), cpu(theirs, PATIENCE)
    if mine + other < 0.5:
        mine, other = min(mine, cpu(ours)[0]), min(other, cpu(theirs)[0])
    if figures and expected and any(abs(a - b) > 1e-8 for a, b in zip(figures, expected, strict=True)):
        raise SystemExit(f"{name}: the two sides disagree.")
    mine = mine if figures else PATIENCE
    is_counted = max(mine, other) >= NOTICED
    note = "refused or stopped" if not figures else "the baseline was stopped" if not expected else ""
    note = note if is_counted else "too quick to count"
    print(f"{name:26}{1000 * mine:10.0f}{1000 * other:10.0f}{other / mine:9.2f}x  {note}", flush=True)
    return [other / mine] * is_counted


def _group(named):
    print(f"{'CPU ms':26}{'Rollbook':>10}{'icepool':>10}{'ratio':>10}")
    ratios = [ratio for name, sides in named.items() for ratio in _compare(name, *sides)]
    mean = geometric_mean(ratios)
    verdict(
        f"Geometric mean of {len(ratios)}: {mean:.2f}x, and the worst {min(ratios):.2f}x", mean >= 2, "2x"
    )


def fresh():
    _group(jobs.fresh())


def tuned():
    _group(jobs.tuned())
