"""A strategy chart: the advice at every choice, gathered by the values of some of the rule's variables."""

from collections.abc import Sequence
from typing import Any

from rollbook.core.aims import Aim, Chart
from rollbook.core.errors import RollbookError, unknown
from rollbook.core.roll import Roll
from rollbook.core.values import NotPlain, as_result, field_names, order, shown
from rollbook.exact.playing.game import Game
from rollbook.exact.solving.graph import State, Way, reachable
from rollbook.exact.states.variables import UNNAMED, leaves, variables


def chart(game: Game, start: Way, aim: Aim, names: Sequence[str]) -> Chart:
    """It has each choice that any play can reach, at which all of the variables have a value."""
    game.solved(start, aim)
    choices = [
        node for node in reachable(start) if type(node) is State and node.options and node.options.ways[1:]
    ]
    if not choices:
        raise RollbookError("This rule offers no choice, so it has no strategy.")
    cells: dict[tuple[Any, ...], dict[Any, Any]] = {}
    known: dict[str, None] = {}
    for state in choices:
        values = _plain(variables(state.key))
        known |= dict.fromkeys(values)
        if all(name in values for name in names) and (advice := game.advice(state, aim)):
            key = *advice[2:4], advice.is_rivals, *map(shown, advice.options), *advice.worths
            cells.setdefault(tuple([values[name] for name in names]), {}).setdefault(repr(key), advice)
    for name in names:
        if name not in known:
            raise unknown("variable at a choice called", name, known)
    return {cell: list(cells[cell].values()) for cell in sorted(cells, key=order)}


def _plain(named: dict[str, Any]) -> dict[str, Any]:
    """A roll goes by its faces, and a list or a record both whole and by its parts."""
    found: dict[str, Any] = {}
    for name, value in named.items():
        value = value.faces() if isinstance(value, Roll) else value
        found |= dict(leaves(name, list(value) if type(value) is tuple else value))
        try:
            found[name] = as_result(value)
        except NotPlain:
            continue
    waiting = list(found.items())
    for path, value in waiting:
        waiting += [(f"{path}.{field}", getattr(value, field)) for field in field_names(type(value)) or ()]
    return {path: value for path, value in waiting if not path.startswith(UNNAMED)}
