"""The work that one set of odds may take."""

from collections.abc import Iterator
from contextlib import contextmanager

from rollbook.core import limits, progress
from rollbook.core.errors import TooBig
from rollbook.core.language import say

FEWER_DICE = "Roll fewer or smaller dice, keep fewer of them, or ask fewer questions of one roll."
_STRIDE = 250
"""Branches between signs of life, at which a browser may break off to show an estimate."""


class Overspent(TooBig):
    """The budget has run out. Whoever knows what it went on may say more."""


class Budget:
    """Counted in branches and not in seconds, so a slow machine refuses no more than a fast one."""

    spent = 0.0
    doing = ""
    """What to tell whoever is waiting, if there is more to say than usual."""
    _report_at = float(_STRIDE)

    def __init__(self, most: int = 0) -> None:
        self._most = most or limits.BRANCHES

    @property
    def is_spent(self) -> bool:
        return self.spent > self._most

    @contextmanager
    def waived(self) -> Iterator[None]:
        """Checking has an allowance of its own, so that it never decides whether odds are refused."""
        saved, self.spent, self._report_at = (self.spent, self._report_at), 0, _STRIDE
        try:
            yield
        finally:
            self.spent, self._report_at = saved

    def spend(self, branches: float, advice: str = "") -> None:
        self.spent += branches
        if self.spent > self._report_at:
            if self.spent > self._most:
                raise Overspent(f"These odds need more than {self._most:,} branches. {advice}".strip())
            self._report_at = min(self.spent + _STRIDE, self._most)
            progress.report(self.doing or say("Working out the odds"))
