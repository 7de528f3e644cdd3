"""Answering a reader at once. Only here is work measured in seconds, and its figures are soon replaced."""

import math
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rollbook.book.best_odds import ESTIMATE_BY
from rollbook.core import progress
from rollbook.core.errors import RollbookError

TRY_SECONDS = 0.09
BEST_PLAY_SECONDS = 0.7
"""More for a roller's best play. No estimate can stand in for it, and the next roll needs it solved here."""
ROLLING_SECONDS = 0.08
PATIENT_SECONDS = 0.8
LONGEST_SECONDS = 0.2
"""For the estimate of a rule or a table whose fewest rolls take longer than `ROLLING_SECONDS`."""

Reply = dict[str, Any]


def at_pace(pace: str, answer: Callable[[], Reply]) -> Reply:
    """A reply that is `unfinished` has an estimate, or nothing. It is `cold` if exact odds are yet to load.

    `first` gives the whole answer if that is loaded and quick, and `again` loads it. `rough` does not try
    for it, and nor does `patient`, which rolls for longer and is never cut short. `estimated` makes a
    full estimate, for when the try has been stopped.
    """
    if pace == "estimated":
        return _estimated(answer, math.inf)
    is_cold = pace == "first" and "rollbook.exact" not in sys.modules
    if pace in ("first", "again") and not is_cold:
        import rollbook.exact  # noqa: F401

        with suppress(progress.OutOfTime), progress.within(TRY_SECONDS):
            return answer()
    reply = {}
    rolling, longest = (
        (PATIENT_SECONDS, math.inf) if pace == "patient" else (ROLLING_SECONDS, LONGEST_SECONDS)
    )
    # A few rolls may miss what the question needs, so any error is left to the whole answer.
    with suppress(progress.OutOfTime, RollbookError), progress.within(longest):
        reply = _estimated(answer, time.monotonic() + rolling)
    return reply | {"unfinished": True, "cold": is_cold}


def _estimated(answer: Callable[[], Reply], deadline: float) -> Reply:
    token = ESTIMATE_BY.set(deadline)
    try:
        return answer()
    finally:
        ESTIMATE_BY.reset(token)
