"""What can be learnt about a sheet by playing it with its defaults."""

import json
from contextlib import suppress
from functools import cache
from typing import Any

from rollbook.book.characters.opened import Open
from rollbook.book.library import Library
from rollbook.book.widgets.saves import read_character
from rollbook.book.widgets.throw import throw
from rollbook.core.errors import Refused, RollbookError
from rollbook.core.inputs import REQUIRED
from rollbook.core.sheet import among

_SEEDS = range(4)


def sample(opened: Open) -> Any:
    """A new character as the defaults make one, if they do."""
    with suppress(Refused):
        for move in opened.makers():
            if all(field.default is not REQUIRED for field in opened.asked(move).values()):
                return throw(move.rule, opened.values(move, {}), {"seed": 1}, asking=False).result
        if all(field.default is not REQUIRED for field in opened.fields.values()):
            return read_character(opened.sheet, {})
    return None


@cache
def changed_by_moves(library: Library, spec: str) -> frozenset[str]:
    """The fields that a new character's moves are seen to change. It only decides what stays in view.

    `spec` is the fence's, as JSON, since it gives the game's settings.
    """
    opened, changed = Open(library, {"spec": json.loads(spec)}), set[str]()
    opened.character = before = sample(opened)
    for move in opened.moves():
        lists = {name: listed for name, field in opened.asked(move).items() if (listed := among(field))}
        given = {name: first for name, listed in lists.items() for first in list(listed.choices(before))[:1]}
        for seed in _SEEDS:
            with suppress(RollbookError):
                after = throw(move.rule, opened.values(move, given), {"seed": seed}, asking=False).result
                changed |= {n for n in opened.fields if getattr(after, n, None) != getattr(before, n)}
    return frozenset(changed)
