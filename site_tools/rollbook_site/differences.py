"""Which figures differ between two editions of a table, and by how much."""

import math
from typing import NamedTuple

from rollbook.book.figures import Figure
from rollbook.core.numerals import number, percent

Figures = dict[str, Figure]
"""Figures by their cells."""

_BEYOND_NOISE = 2.2
"""In margins. Of the differences between estimates of the same odds, about 1 in 60,000 is larger."""

_MOST_PLACES = 10


def written(figure: Figure, places: int = 2) -> str:
    """With more places than its page shows, where they are known."""
    if figure.value is None or figure.rolls:
        return figure.text
    if figure.kind == "number":
        return number(figure.value, places)
    return percent((figure.low + figure.high) / 2, places)


class Change(NamedTuple):
    cell: str
    before: Figure
    after: Figure

    @property
    def _is_in_words(self) -> bool:
        return self.before.value is None or self.after.value is None

    @property
    def is_real(self) -> bool:
        """Whether it is more than an unfollowed tail, rounding or the luck of an estimate would make."""
        before, after = self.before, self.after
        if self._is_in_words:
            is_unsure = any(figure.rolls and figure.low is None for figure in (before, after))
            return not is_unsure and before.text.lstrip("≈") != after.text.lstrip("≈")
        if before.rolls or after.rolls:
            return bool(
                abs(after.value - before.value) > _BEYOND_NOISE * math.hypot(before.reach, after.reach)
            )
        return bool(before.high < after.low or after.high < before.low)

    @property
    def size(self) -> float:
        """A chance's change in points, and a number's as a share of the larger. A new word is a whole 1."""
        if self._is_in_words:
            return 1
        before, after = self.before.value, self.after.value
        return float(
            abs(after - before) / (1 if self.after.kind == "chance" else max(abs(before), abs(after)))
        )

    def cells(self) -> list[str]:
        before, after = self.before, self.after
        if self._is_in_words:
            return [self.cell, written(before), written(after), ""]
        step = (after.value - before.value) * (100 if after.kind == "chance" else 1)
        if is_estimated := bool(before.rolls or after.rolls):
            places = min(_decimals(figure.margin) for figure in (before, after) if figure.rolls)
        else:
            places = min(max(2, -math.floor(math.log10(abs(step)))), _MOST_PLACES)
        size = f"{'≈' * is_estimated}{'+' if step > 0 else '−'}{number(abs(step), places)}"
        old, new = (written(figure, max(places, 2)) for figure in (before, after))
        return [self.cell, old, new, f"{size} points" if after.kind == "chance" else size]


def _decimals(text: str) -> int:
    return len(text.partition(".")[2])


def _counterpart(figure: Figure, other: Figures) -> Figure | None:
    """A result that a distribution does not list is among its others. A new cell of a grid has no past."""
    return other.get(figure.cell) or (other.get(figure.otherwise) if figure.otherwise else None)


def changes(before: Figures, after: Figures) -> list[Change]:
    """The largest first."""
    found = []
    for cell, figure in (before | after).items():
        old, new = _counterpart(figure, before), _counterpart(figure, after)
        found += [Change(cell, old, new)] if old and new else []
    return sorted((change for change in found if change.is_real), key=lambda change: -change.size)


def unmatched(own: Figures, other: Figures) -> list[Figure]:
    stand_ins = {figure.otherwise for figure in own.values() if figure.otherwise}
    return [f for f in own.values() if not _counterpart(f, other) and f.cell not in stand_ins]
