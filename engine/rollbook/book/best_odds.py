"""The best odds to be had for a page or a command: exact ones, or else an estimate."""

import math
import time
from contextvars import ContextVar
from typing import Any, Literal

from rollbook.book.widgets.spec import Spec, at
from rollbook.core import limits
from rollbook.core.cache import Cache
from rollbook.core.errors import RollbookError, TooBig, Unending
from rollbook.core.estimate import Estimate
from rollbook.core.odds import Odds
from rollbook.core.rule import Rule
from rollbook.core.values import identity

Manner = Literal["best", "exact", "estimate"]
MANNER_KEYS = ("exact", "estimate")

ESTIMATE_BY: ContextVar[float | None] = ContextVar("estimate_by", default=None)
"""For a reader who is waiting: estimate with no try for exact odds, and stop rolling at this time."""

reasons: list[str] = []
"""Why the odds for this request had to be estimated. They are for the author."""

_ESTIMATES: Cache[Odds[Any]] = Cache(100_000)
"""Each cost many rolls. They cannot go stale: a changed rule means a new process."""

_FIRST_ROLLS = 30
"""As many as a mean needs."""


def manner_of(spec: Spec) -> Manner:
    exact, estimate = (spec.read(key, bool, False) for key in MANNER_KEYS)
    if exact and estimate:
        with at("estimate"):
            raise RollbookError("Use one of 'exact' and 'estimate', not both.")
    return "exact" if exact else "estimate" if estimate else "best"


def best_odds(
    rule: Rule[..., Any], inputs: dict[str, Any], manner: Manner = "best", among: int = 1
) -> Odds[Any]:
    """`inputs` have been read already. Cells share the check's rolls, or a reader's wait, `among` them."""
    if rule.aim and manner == "estimate":
        raise RollbookError(
            f"{rule.name} has an aim, and best play cannot be estimated. Leave out 'estimate'."
        )
    if rule.aim or manner == "exact":
        if ESTIMATE_BY.get() is not None:
            raise TooBig("The browser had to stop working out these odds, and they may not be estimated.")
        return _exact(rule, inputs, among)
    key = rule, identity(tuple(inputs.items())), manner
    if (known := _ESTIMATES.get(key)) is not None:
        return noted(known)
    if (deadline := ESTIMATE_BY.get()) is not None:
        return _hurried(rule, inputs, (deadline - time.monotonic()) / max(among, 2))
    reason = ""
    if manner == "best":
        try:
            return _exact(rule, inputs, among)
        except Unending:
            raise
        except TooBig as error:
            reason = str(error)
    found = _estimate(rule, inputs)
    found.reason = reason
    return noted(_ESTIMATES.keep(key, found, len(found.results) + 10))


def noted(odds: Odds[Any]) -> Odds[Any]:
    if isinstance(odds, Estimate) and odds.reason:
        reasons.append(odds.reason)
    return odds


def _exact(rule: Rule[..., Any], inputs: dict[str, Any], among: int) -> Odds[Any]:
    from rollbook.exact import odds  # A roll does not wait for it.

    return odds(rule, inputs, rolls=math.ceil(limits.CHECK / among))


def _estimate(rule: Rule[..., Any], inputs: dict[str, Any], rolls: int | None = None) -> Estimate[Any]:
    from rollbook.rolling.estimating import estimate  # Few books need it.

    return estimate(rule, inputs, rolls)


def _hurried(rule: Rule[..., Any], inputs: dict[str, Any], seconds: float) -> Odds[Any]:
    """From as many rolls as fit the time, to one significant figure. They begin the full estimate's."""
    if seconds == math.inf:
        return _estimate(rule, inputs)
    start = time.monotonic()
    found = _estimate(rule, inputs, _FIRST_ROLLS)
    spent = max(time.monotonic() - start, 1e-4)
    rolls = min(int(_FIRST_ROLLS * (seconds - spent) / spent), 5_000)
    if rolls < 2 * _FIRST_ROLLS:
        return found
    return _estimate(rule, inputs, rolls - rolls % 10 ** int(math.log10(rolls)))
