"""A character as dicts and lists, which can be changed a piece at a time and be invalid meanwhile."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rollbook.book.characters.spots import within
from rollbook.book.form_values import item_of
from rollbook.core.errors import Refused, RollbookError
from rollbook.core.inputs import REQUIRED, Input
from rollbook.core.sheet import naming_field


def unpack(field: Input, value: Any) -> Any:
    """Records become dicts, and tuples lists. With no value, a record has its fields' defaults."""
    if value is None:
        return None
    if item := item_of(field):
        return [] if value is REQUIRED else [unpack(item, each) for each in value]
    if (parts := field.parts()) is not None:
        return {n: unpack(p, p.default if value is REQUIRED else getattr(value, n)) for n, p in parts.items()}
    return value


def part_of(field: Input, key: str | int) -> Input:
    """The field of a list's rows, or one of a record's."""
    return item_of(field) or (field.parts() or {})[str(key)]


def pack(field: Input, tree: Any) -> Any:
    """A record that its own class rejects is refused in that class's words."""
    if tree is REQUIRED:
        raise RollbookError(f"{field.name} has no default, so it needs a value.")
    if type(tree) is list:
        item = part_of(field, 0)
        return tuple(pack(item, each) for each in tree)
    if type(tree) is not dict:
        return tree
    values = {name: pack(part_of(field, name), each) for name, each in tree.items()}
    try:
        return field.kind(**values)
    except ValueError as error:
        raise Refused(str(error)) from None


def branch(tree: Any, path: str) -> Any:
    for key in path.split("."):
        tree = tree[int(key) if type(tree) is list else key]
    return tree


@dataclass(frozen=True)
class Place:
    """One plain value in a tree. `fields` lead down to it, and a list's row counts as a step."""

    path: str
    fields: tuple[Input, ...]
    holder: Any
    key: str | int
    record: Any
    """The class of what holds it."""

    @property
    def field(self) -> Input:
        return self.fields[-1]

    @property
    def value(self) -> Any:
        return self.holder[self.key]

    def put(self, value: Any) -> None:
        self.holder[self.key] = value

    @property
    def row(self) -> Input | None:
        """The list's row that it is a field of, if it is."""
        return self.fields[-2] if len(self.fields) > 2 and item_of(self.fields[-3]) else None

    @property
    def row_name(self) -> Any:
        return name_in(self.row, self.holder) if self.row and naming_field(self.row.kind) else None


def name_in(item: Input, row: Any) -> Any:
    """What tells a list's row from the others: its name, or else all of it."""
    return row.get(naming_field(item.kind), row) if type(row) is dict else row


def places(field: Input, tree: Any, path: str = "", above: tuple[Input, ...] = ()) -> Iterator[Place]:
    for key in tree if type(tree) is dict else range(len(tree)):
        part = part_of(field, key)
        if type(tree[key]) in (dict, list):
            yield from places(part, tree[key], within(path, key), (*above, part))
        else:
            yield Place(within(path, key), (*above, part), tree, key, field.kind)
