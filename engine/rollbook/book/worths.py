"""What an option is worth under best play, in the units of the aim."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

from rollbook.book.aiming import Wanted, some_result
from rollbook.core.aims import Worth, priorities
from rollbook.core.language import say
from rollbook.core.numerals import number, percent
from rollbook.core.rule import Rule

_ROUNDING = 1e-70


class Scale(NamedTuple):
    """`chances` says which priorities are yes or no. A low aim's worths have been turned over by `sign`."""

    chances: Sequence[bool] = ()
    sign: int = 1
    is_low: bool = False
    """Whether less is better, before any turning over."""
    has_aim: bool = False
    names: Sequence[str] = ()

    @staticmethod
    def of(rule: Rule[..., Any], inputs: Mapping[str, Any]) -> "Scale":
        aim, sign = (rule.aim.amount, rule.aim.sign) if isinstance(rule.aim, Wanted) else (rule.aim, 1)
        scores = some_result(rule, inputs) if aim else None
        with suppress(Exception):  # The worths are then plain numbers.
            scores = aim(scores) if callable(aim) else scores
        chances = [type(each) is bool for each in priorities(scores)]
        names = list(map(str, scores)) if type(scores) is dict else []
        return Scale(chances, sign, aim == "low", bool(aim), names)

    @property
    def key(self) -> str:
        """What the parts of a worth are."""
        if not self.names and not self.chances[1:]:
            return ""
        parts = (
            (say("the chance of {aim}", aim=name) if is_chance else say("the mean of {aim}", aim=name))
            for at, is_chance in enumerate(self.chances)
            for name in self.names[at : at + 1] or [say("aim {number}", number=at + 1)]
        )
        aims = reduce(lambda first, second: say("{first}, then {second}", first=first, second=second), parts)
        return say("What counts is {aims}.", aims=aims)

    def amounts(self, worth: Worth) -> list[float]:
        return [self.sign * each if abs(each) > _ROUNDING else 0.0 for each in worth]

    def text(self, *worths: Worth | None) -> str:
        """Each priority in turn. Several worths give the range that they lie in."""
        if not (known := [self.amounts(worth) for worth in worths if worth]):
            return say("may never end")
        texts = []
        for at, column in enumerate(zip(*known, strict=True)):
            is_chance = at < len(self.chances) and self.chances[at] and 0 <= min(column) <= max(column) <= 1
            low, high = (percent(x, 1) if is_chance else number(x, 2) for x in (min(column), max(column)))
            texts.append(low if low == high else say("{low} to {high}", low=low, high=high))
        return " · ".join(texts)
