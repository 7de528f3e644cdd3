"""A strategy as plain data: for each value of one or two variables, the best option and each one's worth."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rollbook.book.worths import Scale
from rollbook.core.aims import Advice, Worth
from rollbook.core.language import say
from rollbook.core.values import shown

_MOST_COLUMNS = 6


class Verdict(NamedTuple):
    """One cell. `best` are the options that are best whatever else holds. With none, it depends on more."""

    best: list[str]
    worths: dict[str, list[Worth | None]]
    is_rivals: bool

    @staticmethod
    def of(cases: Sequence[Advice]) -> "Verdict":
        worths: dict[str, list[Worth | None]] = {}
        tied = []
        for case in cases:
            names = list(map(shown, case.options))
            tied.append([names[at] for at in case.tied])
            for name, worth in zip(names, case.worths, strict=True):
                worths.setdefault(name, []).append(worth)
        is_one_side = len({case.is_rivals for case in cases}) == 1
        best = [name for name in worths if is_one_side and all(name in each for each in tied)]
        return Verdict(best, worths, all(case.is_rivals for case in cases))

    @property
    def text(self) -> str:
        text = either(self.best) or say("depends on more")
        return say("{option} (rival)", option=text) if self.is_rivals else text


def either(options: Sequence[str]) -> str:
    text, *rest = [f"({each})" if options[1:] and "," in each else each for each in options] or [""]
    for each in rest:
        text = say("{first} or {second}", first=text, second=each)
    return text


class Strategy(NamedTuple):
    title: str
    variables: list[str]
    headings: list[str]
    cells: dict[tuple[Any, ...], Verdict]
    sides: list[list[Any]]
    """The values of each variable, in order."""
    scale: Scale
    remark: str

    @property
    def options(self) -> list[str]:
        return list(dict.fromkeys(name for cell in self.cells.values() for name in cell.worths))

    @property
    def is_prose(self) -> bool:
        """Whether the options are too many for a column each."""
        return len(self.options) > _MOST_COLUMNS

    def worth(self, cell: Verdict, option: str) -> str:
        return self.scale.text(*cell.worths[option]) if option in cell.worths else ""

    def worths(self, cell: Verdict) -> str:
        return "; ".join(f"{option}: {self.worth(cell, option)}" for option in cell.worths)

    def listing(self) -> list[list[str]]:
        """Headings, and a row for each cell."""
        options, are_few = self.options, not self.is_prose
        rows = [[*self.headings, say("Best"), *(options if are_few else [say("Worth")])]]
        for values, cell in self.cells.items():
            worths = [self.worth(cell, option) for option in options] if are_few else [self.worths(cell)]
            rows.append([*map(shown, values), cell.text, *worths])
        return rows
