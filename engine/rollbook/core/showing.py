"""What an author may write in `Annotated`, to say how a sheet shows a field."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

from rollbook.core.errors import RollbookError

T = TypeVar("T")

NOTES = 50_000
"""Characters in one field of long notes."""


@dataclass(frozen=True)
class Section:
    title: str


@dataclass(frozen=True)
class Ticks:
    to_a_box: int


@dataclass(frozen=True)
class OutOf:
    name: str


@dataclass(frozen=True)
class Slots:
    places: tuple[str, ...] | int | str
    size: str


class Shown(Enum):
    """How a sheet shows one of its fields: `Annotated[int, Between(0, 4), Shown.AS_BOXES]`."""

    AS_BOXES = "as boxes"
    AS_CLOCK = "as clock"
    AS_MARKDOWN = "as markdown"
    AS_NOTES = "as notes"
    IN_VIEW = "in view"
    FIXED = "fixed"
    WHEN_EDITING = "when editing"
    NEVER = "never"

    @staticmethod
    def under(title: str) -> Section:
        """Put the field in the section with this title."""
        return Section(title)

    @staticmethod
    def as_boxes(ticks: int) -> Ticks:
        """Draw the field as a track that takes this many ticks to fill each box."""
        if not isinstance(ticks, int) or ticks < 1:
            raise RollbookError(f"A box takes a whole number of ticks, 1 or more, not {ticks!r}.")
        return Ticks(ticks)

    @staticmethod
    def out_of(name: str) -> OutOf:
        """The field's maximum is this other field or property of the same record."""
        return OutOf(name)

    @staticmethod
    def in_slots(places: Iterable[str] | int | str, size: str = "") -> Slots:
        """A list's places: their names, their number, or the field that holds their number.

        An item takes one, or as many as its field `size` says.
        """
        return Slots(places if isinstance(places, int | str) else tuple(places), size)


def marked(extras: tuple[object, ...], kind: type[T]) -> T | None:
    return next((extra for extra in extras if isinstance(extra, kind)), None)


def sections(fields: Iterable[T], extras: Callable[[T], tuple[object, ...]]) -> dict[str, list[T]]:
    """Fields by the title of their section. Those with none come first."""
    found: dict[str, list[T]] = {"": []}
    for field in fields:
        section = marked(extras(field), Section)
        found.setdefault(section.title if section else "", []).append(field)
    return found


def is_notes(name: str, extras: tuple[object, ...]) -> bool:
    return Shown.AS_NOTES in extras or Shown.AS_MARKDOWN in extras or name.rpartition("_")[2] == "notes"
