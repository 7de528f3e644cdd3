"""A state's variables by the names that an author knows, such as `hero.hp` and `scores[0]`."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from rollbook.core.errors import is_authors
from rollbook.core.values import is_plain
from rollbook.exact.lowering.runtime import UNBOUND
from rollbook.exact.lowering.syntax import MARK
from rollbook.exact.reductions.fields import Forgotten
from rollbook.exact.states.parts import thaw
from rollbook.exact.states.points import Caller, Suspension

UNNAMED = "what is being built"


def variables(point: Suspension) -> dict[str, Any]:
    """Those of the function, and then of any callers in the same graph. What has no name is `UNNAMED`."""
    site, values = point.site, thaw(point.call + point.kept, [])[len(point.call) :]
    found: dict[str, Any] = {}
    while True:
        named = dict(zip(site.variables, values, strict=True))
        for variable, cell in zip(site.machine.cells, values[-2] if site.machine.cells else (), strict=True):
            named[variable] = cell.cell_contents if cell != type(cell)() else UNBOUND
        for variable in site.variables[: -1 - bool(site.machine.cells)] + list(site.machine.cells):
            if named[variable] is not UNBOUND:
                found.setdefault(variable.partition(MARK)[0] or UNNAMED, named[variable])
        if type(values[-1]) is not Caller:
            return found
        site, values = values[-1]  # type: ignore[assignment]


def leaves(path: str, value: Any, depth: int = 3) -> Iterator[tuple[str, Any]]:
    """Each plain value that can be reached from this one, with the way to it."""
    if type(value) is Forgotten:
        return
    if not is_plain(value):
        parts: Any = ()
        if isinstance(value, list | tuple | deque | dict):
            pairs = value.items() if isinstance(value, dict) else enumerate(value)
            parts = [(f"{path}[{key!r}]", each) for key, each in pairs]
        elif is_authors(type(value).__module__):
            parts = [(f"{path}.{field}", each) for field, each in getattr(value, "__dict__", {}).items()]
        for inner, each in parts if depth else ():
            yield from leaves(inner, each, depth - 1)
    else:
        yield path, value
