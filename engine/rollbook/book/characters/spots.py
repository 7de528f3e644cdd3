"""A field as it is found in one character: its path, its value, and what its neighbours say of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, get_args, get_origin

from rollbook.book.form_values import item_of
from rollbook.core.errors import RollbookError, unknown
from rollbook.core.inputs import Between, Input, describe
from rollbook.core.language import say
from rollbook.core.sheet import item_name, naming_field
from rollbook.core.showing import OutOf, Shown, Slots, marked
from rollbook.core.values import words

Trail = tuple[Input, ...]
"""The fields that lead down to a value, its own last. A list's row counts as a step."""

_MOST_SLOTS = 100
_BLANK_SLOTS = 20


def within(path: str, key: str | int) -> str:
    return f"{path}.{key}" if path else str(key)


def is_seen(field: Input) -> bool:
    return Shown.NEVER not in field.extras and Shown.WHEN_EDITING not in field.extras


def is_loose(trail: Trail) -> bool:
    """Whether a player may change it without the editor."""
    return all(is_seen(field) and Shown.FIXED not in field.extras for field in trail)


def ticked_options(field: Input) -> list[Any]:
    """What a set may hold, if that is known. Each has a tick box."""
    member = describe(field.name, get_args(field.kind)[0]) if get_origin(field.kind) is frozenset else None
    return member.options() or [] if member and member.fields() is None else []


def is_tappable(trail: Trail) -> bool:
    field = trail[-1]
    is_plain = field.kind in (int, bool) and field.options() is None
    return (is_plain or bool(ticked_options(field))) and is_loose(trail)


@dataclass(frozen=True, eq=False)
class Spot:
    """On a blank sheet, a spot may have no value."""

    field: Input
    value: Any
    path: str = ""
    holder: "Spot | None" = None

    @cached_property
    def trail(self) -> Trail:
        return (*self.holder.trail, self.field) if self.holder else ()

    @property
    def name(self) -> str:
        """Of a list's item."""
        return item_name(self.value)

    @property
    def title(self) -> str:
        """What tells it from the same field in another row: `Rat, Health`."""
        row = self.holder
        if not row or not row.holder:
            return self.field.label
        if item_of(row.holder.field) and naming_field(row.field.kind) and row.value is not None:
            return f"{row.name}, {self.field.label}"
        return f"{row.field.label}, {self.field.label}" if row.holder.is_grid else self.field.label

    @cached_property
    def is_grid(self) -> bool:
        """Whether it is a record of several records of one kind."""
        parts = [part for part in (self.field.parts() or {}).values() if is_seen(part)]
        return len(parts) > 1 and len({part.kind for part in parts}) == 1 and bool(parts[0].parts())

    def at(self, path: str) -> "Spot":
        """A field or a property, by its dotted path from here."""
        name, _, rest = path.partition(".")
        fields = self.field.fields() or {}
        if name not in fields and not isinstance(getattr(self.field.kind, name, None), property):
            raise unknown("field", name, fields)
        value = None if self.value is None else getattr(self.value, name)
        field = fields.get(name) or Input(name, Any, label=words(name).capitalize(), extras=(Shown.FIXED,))
        found = Spot(field, value, within(self.path, name), self)
        return found.at(rest) if rest else found

    @cached_property
    def parts(self) -> list["Spot"]:
        return [self.at(name) for name in self.field.parts() or ()]

    def seen(self) -> list["Spot"]:
        """The parts that a sheet draws. Another's maximum is drawn with that other."""
        parts = [part for part in self.parts if is_seen(part.field)]
        maximums = {mark.name for part in parts if (mark := marked(part.field.extras, OutOf))}
        return [part for part in parts if part.field.name not in maximums]

    def row(self, index: int, value: Any) -> "Spot":
        item = item_of(self.field)
        assert item
        return Spot(item, value, within(self.path, index), self)

    @cached_property
    def rows(self) -> list["Spot"]:
        item = type(self.value) is tuple and item_of(self.field)
        return (
            [Spot(item, row, within(self.path, n), self) for n, row in enumerate(self.value)] if item else []
        )

    def walk(self) -> Iterator["Spot"]:
        yield self
        for inner in () if self.value is None else (*self.parts, *self.rows):
            yield from inner.walk()

    def _number(self, name: str) -> int | None:
        value: int | None = self.at(name).value
        if value is not None and not isinstance(value, int):
            raise RollbookError(f"{within(self.path, name)} must be a whole number, not {value!r}.")
        return value

    @property
    def most(self) -> int | None:
        """The maximum that another field gives it."""
        mark = marked(self.field.extras, OutOf)
        return self.holder._number(mark.name) if mark and self.holder else None

    @cached_property
    def bounded(self) -> Input:
        """Its field, with that maximum as its upper bound."""
        return self._under(self.most)

    @property
    def widest(self) -> Input:
        """Its field, with the most that the maximum may be as its upper bound."""
        mark = marked(self.field.extras, OutOf)
        return self._under(self.holder.at(mark.name).field.bounds.high if mark and self.holder else None)

    def _under(self, most: int | None) -> Input:
        bounds = self.field.bounds
        if most is None:
            return self.field
        high = most if bounds.high is None else min(most, bounds.high)
        return replace(self.field, bounds=Between(bounds.low, high))

    def slots(self, is_blank: bool = False) -> list[str] | None:
        """The name of each place that a list has, if it has places. A blank sheet has room to grow."""
        mark = marked(self.field.extras, Slots)
        if not mark or not self.holder:
            return None
        if isinstance(mark.places, tuple):
            return list(mark.places)
        count = self.holder._number(mark.places) if isinstance(mark.places, str) else mark.places
        if is_blank and isinstance(mark.places, str):
            count = min(self.holder.at(mark.places).field.bounds.high or count or _BLANK_SLOTS, _BLANK_SLOTS)
        return [str(number + 1) for number in range(min(count or 0, _MOST_SLOTS))]

    @property
    def size(self) -> int:
        """The slots that a list's item takes."""
        mark = self.holder and marked(self.holder.field.extras, Slots)
        size = self._number(mark.size) if mark and mark.size else None
        return 1 if size is None else max(0, size)

    def excess(self) -> str:
        """What is wrong with it, if it is past its maximum or has more than its slots hold."""
        if (most := self.most) is not None and self.value is not None and self.value > most:
            return say("{field} cannot be more than {most}.", field=self.title, most=most)
        if (slots := self.slots()) is not None and sum(row.size for row in self.rows) > len(slots):
            return say("There is not enough room in {list}.", list=self.title)
        return ""
