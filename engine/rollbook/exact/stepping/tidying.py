"""Letting one list stand for all that a rule will read alike, so that their states are one."""

from collections.abc import Hashable
from enum import Enum
from typing import Any

from rollbook.core.values import identity, order
from rollbook.exact.compiling.toolkit import Reading, in_rank
from rollbook.exact.guarding.world import World
from rollbook.exact.solving.flow import Uncountable

_ALIKE = ({int}, {str})
_PLAIN = frozenset([int, str, bool, type(None)])


class Filling(dict[Any, Any]):
    """A dict whose values have been tidied as a list. That holds only while none of them is replaced."""

    def __setitem__(self, key: Any, value: Any) -> None:
        if key in self:
            raise Uncountable
        super().__setitem__(key, value)


class Tidier:
    def __init__(self, world: World) -> None:
        self._world = world
        self._alike: dict[Hashable, tuple[Any, ...]] = {}

    def tidy(self, reading: Reading | None, items: Any) -> Any:
        try:
            if not reading or reading.reader.is_single:
                return items
            if type(items) in (list, tuple):
                return type(items)(self._like(reading, items))
            if isinstance(items, dict) and reading.reader.reads_nothing:
                for key in sorted(items, key=None if set(map(type, items)) in _ALIKE else order):
                    items[key] = items.pop(key)
            elif type(items) in (dict, Filling):
                return Filling(zip(items, self._like(reading, [*items.values()], len(items)), strict=True))
        except Exception:  # The reading cannot vouch for these items.
            pass
        return items

    def _like(self, reading: Reading, items: Any, size: int = 0) -> tuple[Any, ...]:
        kinds = set(map(type, (*items, *reading.values)))
        if not _PLAIN.issuperset(kinds):
            identity((*items, *reading.values))  # It raises if any could change.
            if self._world.by_identity and not all(
                issubclass(kind, Enum | Reading) for kind in kinds - _PLAIN
            ):
                raise TypeError
        key = reading.reader, reading.values and identity(reading.values), reading.key(items), size
        if (found := self._alike.get(key)) is None:
            descending = reading.reader.descending
            found = self._alike[key] = tuple(items if descending is None else in_rank(items, descending))
        return found
