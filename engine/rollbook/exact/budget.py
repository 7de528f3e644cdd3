"""The work that one set of odds may take."""

from rollbook import limits, progress
from rollbook.errors import TooBig

ADVICE = (
    "Ask a roll only what the rule needs (count or total, not faces), move a repeated part into a rule of "
    "its own, or write a repetition with dice.loop."
)


class Budget:
    """Counted in replays and not in seconds, so a rule is refused on every machine or on none."""

    def __init__(self) -> None:
        self._spent = 0.0
        self._report_at = 5_000.0

    def spend(self, replays: float, advice: str = ADVICE) -> None:
        self._spent += replays
        if self._spent > self._report_at:
            if self._spent > limits.BRANCHES:
                raise TooBig(f"These odds need more than {limits.BRANCHES:,} branches. {advice}")
            self._report_at = self._spent + 5_000
            progress.report(f"{self._spent:,.0f} branches followed")
