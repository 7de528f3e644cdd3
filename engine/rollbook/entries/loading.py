"""`data()` itself: from a file's name to its entries, with every fault in it named by row and column."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar

from rollbook.core.entries import Listing, listings
from rollbook.core.errors import RollbookError, clip
from rollbook.core.inputs import inputs_of
from rollbook.core.values import field_names, label
from rollbook.entries import headings, publishing
from rollbook.entries.fields import CellError, is_blank, read_fields
from rollbook.entries.files import Contents, Record, read_file

T = TypeVar("T")
_FAULTS_SHOWN = 10


class _Row(NamedTuple):
    place: str
    cells: dict[str, Any]
    entry: Any


def data(file: str | os.PathLike[str], kind: type[T]) -> tuple[T, ...]:
    """The entries in a CSV, YAML or JSON file that is beside the rule file, each as a `kind`."""
    _check_kind(kind)
    caller = sys._getframe(1).f_globals
    path = os.path.abspath(os.path.join(os.path.dirname(caller.get("__file__", "")), file))
    in_book = _within_rules(path, caller)
    name = in_book or os.path.basename(path)
    if os.path.exists(path + publishing.SUFFIX) and not os.path.exists(path):
        entries, titles = publishing.read(path, kind), {}
        places = tuple(f"entry {number + 1}" for number in range(len(entries)))
    else:
        try:
            contents = read_file(path, name, partial(headings.matches, kind))
            rows = _rows(contents, name, kind)
        except RollbookError as error:
            error.explained = True  # The fault is in the data, so no line of Python is shown.
            raise
        entries, places = tuple(row.entry for row in rows), tuple(row.place for row in rows)
        titles = _titles(contents, kind)
        if in_book:
            cells = [row.cells for row in rows]
            publishing.offer(
                in_book, kind, _loading() or caller["__name__"], cells, entries, contents.decimal
            )
    names = tuple(label(getattr(entry, headings.name_field(kind))) for entry in entries)
    listings.setdefault(kind, {})[path] = Listing(name, kind, entries, names, places, titles)
    return entries


def _loading() -> str | None:
    """The rule file that is being loaded. It may read its data through another's helper."""
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    name: str = frame.f_globals.get("__name__", "") if frame else ""
    return name if name.startswith("rules.") else None


def _check_kind(kind: Any) -> None:
    if not isinstance(kind, type) or not field_names(kind):
        raise RollbookError(
            'data() takes a file and a dataclass with some fields: data("beasts.csv", Beast).'
        )
    if not issubclass(kind, tuple) and not kind.__dataclass_params__.frozen:  # type: ignore[attr-defined]
        raise RollbookError(f"Entries cannot change, so mark {kind.__name__} @dataclass(frozen=True).")
    inputs_of(kind)  # A fault in its annotations is not the file's.


def _within_rules(path: str, caller: dict[str, Any]) -> str | None:
    """Where a file is in the rules folder, if a book's rule file is asking for it."""
    package, *folders = (caller.get("__package__") or "").split(".")
    if package != "rules":
        return None
    root = os.path.join(os.path.dirname(caller["__file__"]), *[os.pardir] * len(folders))
    if not path.startswith(os.path.join(os.path.abspath(root), "")):
        raise RollbookError(f"{os.path.basename(path)} is outside the rules folder. Move it in.")
    return os.path.relpath(path, root).replace(os.sep, "/")


def _rows(contents: Contents, file: str, kind: type) -> list[_Row]:
    if contents.headings is not None:
        try:
            headings.check_complete(kind, contents.headings)
        except RollbookError as error:
            raise RollbookError(f"{file}, in the row of headings: {error}") from None
    naming = headings.name_field(kind)
    rows = []
    faults: list[str] = []
    for record in contents.records:
        with _noting(faults, file, record, kind, "column" if contents.headings else "key"):
            cells = headings.by_field(kind, record.cells)
            if record.key is not None and is_blank(cells.get(naming)):
                cells[naming] = record.key
            if contents.headings and is_blank(cells):  # It has only a note, in some other column.
                continue
            values = read_fields(kind, cells, contents.decimal)
            if values.get("name") == "":
                raise CellError("every entry needs a name.", ("name",))
            rows.append(_Row(record.place, cells, kind(**values)))
    if len(faults) > _FAULTS_SHOWN:
        faults[_FAULTS_SHOWN:] = [f"…and {len(faults) - _FAULTS_SHOWN:,} more."]
    if faults:
        raise RollbookError("\n".join(faults))
    return rows


@contextmanager
def _noting(faults: list[str], file: str, record: Record, kind: type, column: str) -> Iterator[None]:
    """Add a record's fault to the list. The dataclass's own `__post_init__` may be what finds it."""
    try:
        yield
    except CellError as error:
        found = headings.columns(kind, tuple(record.cells))
        heading = found.get(error.path) or ".".join(
            [found.get(error.path[:1], error.path[0]), *error.path[1:]]
        )
        faults.append(f"{file}, {record.place}, {column} {clip(heading)}: {error}")
    except (RollbookError, ValueError, AssertionError) as error:
        faults.append(f"{file}, {record.place}: {str(error) or f'{kind.__name__} does not allow this.'}")


def _titles(contents: Contents, kind: type) -> dict[str, str]:
    """What the file calls each field, where it first gives it."""
    titles: dict[str, str] = {}
    for keys in [contents.headings] if contents.headings else (tuple(r.cells) for r in contents.records):
        found = headings.columns(kind, keys)
        titles = {name: found[name,] for name in inputs_of(kind) if (name,) in found} | titles
    return titles
