"""A table as a rule, for Python, the fences and the commands."""

import sys
from functools import cache, cached_property
from typing import Any

from rollbook.core.dice import Dice
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import Input
from rollbook.core.rule import Rule
from rollbook.tables.calls import Way, inputs_of, way_of
from rollbook.tables.endless import check
from rollbook.tables.index import Index
from rollbook.tables.landing import landed
from rollbook.tables.table import Table

_in_use: Index | None = None
"""`table("lairs")` names no book, so a process has one whose tables it means."""
_caller = ""


def use(index: Index | None) -> Index | None:
    """Have `table` mean these tables. Give those that it meant before."""
    global _in_use
    before, _in_use = _in_use, index
    return before


def in_use() -> Index:
    """In a script that has opened no book, whichever package can read books opens the one that holds it."""
    if not _in_use:
        from importlib.metadata import entry_points

        for opener in entry_points(group="rollbook", name="open_book"):
            opener.load()(_caller)
            break
    if not _in_use:
        raise RollbookError("No book is open, so there are no tables. Call open_book(__file__) first.")
    return _in_use


class TableRule(Rule[..., str]):
    """A table under one of its names. It is looked for when it is first used, once the rules have loaded."""

    def __init__(self, name: str) -> None:
        def rolled(dice: Dice, **given: Any) -> str:
            return landed(dice, *_asked(name, tuple(given.items()))).text

        rolled.__doc__ = ""
        super().__init__(rolled, name)

    @property
    def table(self) -> Table:
        return in_use().get(self.name)

    @cached_property
    def inputs(self) -> dict[str, Input]:
        return inputs_of(self.table)


@cache
def _asked(name: str, given: tuple[tuple[str, Any], ...]) -> tuple[Table, Way]:
    table = in_use().get(name)
    check(in_use(), table)
    return table, way_of(in_use(), table, given)


@cache
def rule_for(name: str) -> TableRule:
    return TableRule(name)


def table(name: str) -> Rule[..., str]:
    """The random table of this name in the book's pages, as a rule. Its result is the row's text."""
    global _caller
    if not _in_use:
        _caller = _caller or sys._getframe(1).f_globals.get("__file__", "nowhere")
    return rule_for(name)
