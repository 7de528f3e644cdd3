"""A score or a key, once it has been worked out for every face."""

from collections.abc import Hashable
from typing import Any

from rollbook.core.values import Token, identity


class Lookup(Token):
    """A function of a face, as a table by identity. It is equal to any other with the same entries."""

    def __init__(self, table: dict[Hashable, Any]) -> None:
        self.entries = frozenset(table.items())
        self.find = table.__getitem__

    def __call__(self, face: Any) -> Any:
        return self.find(identity(face))

    def __hash__(self) -> int:
        return hash(self.entries)

    def __eq__(self, other: object) -> bool:
        return type(other) is Lookup and self.entries == other.entries
