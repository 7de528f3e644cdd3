"""A cache bounded by the size of what it holds, as one entry can be a million times another."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Cache(Generic[T]):
    """Forgets its oldest entries once their sizes add up to more than `capacity`."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._sizes: OrderedDict[Hashable, int] = OrderedDict()
        self._entries: dict[Hashable, T] = {}
        self.get = self._entries.get

    def keep(self, key: Hashable, value: T, size: int) -> T:
        self._room += self._sizes.pop(key, 0) - size
        while self._room < 0 and self._sizes:
            oldest, freed = self._sizes.popitem(last=False)
            del self._entries[oldest]
            self._room += freed
        self._entries[key] = value
        self._sizes[key] = size
        return value
