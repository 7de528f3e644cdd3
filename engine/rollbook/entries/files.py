"""The records in a data file, as its author wrote them: each is some headings, with their cells."""

import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, takewhile
from typing import Any, NamedTuple

from rollbook.core.errors import RollbookError, clip

SPREADSHEETS = (".csv", ".tsv", ".txt")
SUFFIXES = (*SPREADSHEETS, ".yaml", ".yml", ".json")
LARGEST_BYTES = 5_000_000
MOST_ENTRIES = 10_000
_DEEPEST = 20
_ROWS_ABOVE_HEADINGS = 30
_SAVE = "In a spreadsheet, choose Save As and then 'CSV UTF-8'. In a text editor, choose the encoding UTF-8."

Matches = Callable[[Iterable[str]], int]
"""How many of some headings are the names of fields."""


class Record(NamedTuple):
    place: str
    cells: dict[str, Any]
    key: str | None = None
    """The name that it is listed under, in a mapping of entries."""


class Contents(NamedTuple):
    records: list[Record]
    decimal: str = "."
    """Its decimal mark, which settles what `1,200` means."""
    headings: tuple[str, ...] | None = None
    """A spreadsheet's, which all of its records share."""


def data_files(folder: str | os.PathLike[str]) -> list[str]:
    """The files in a rules folder that `data()` could read."""
    return sorted(
        os.path.relpath(os.path.join(root, name), folder).replace(os.sep, "/")
        for root, _, names in os.walk(folder)
        for name in names
        if name.lower().endswith(SUFFIXES) and os.path.isfile(os.path.join(root, name))
    )


def read_file(path: str, name: str, matches: Matches) -> Contents:
    """`name` is what an error calls the file."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in SUFFIXES:
        raise RollbookError(f"{name} is not CSV, YAML or JSON. {_SAVE.partition('. ')[0]}.")
    text = _text(path, name)
    if suffix in SPREADSHEETS:
        contents = _spreadsheet(text, name, matches)
    else:
        documents = [_json(text, name)] if suffix == ".json" else _yaml(text, name)
        found = [each for document in documents for each in _entries(document, name, matches)]
        contents = Contents([_record(number, *each, name) for number, each in enumerate(found, 1)])
    if len(contents.records) > MOST_ENTRIES:
        raise RollbookError(f"{name} has over {MOST_ENTRIES:,} entries. Split it up.")
    return contents


def _text(path: str, name: str) -> str:
    if not os.path.isfile(path):
        folder = os.path.dirname(path)
        beside = [each for each in data_files(folder) if "/" not in each] if os.path.isdir(folder) else []
        offer = f" That folder has {clip(', '.join(beside), 200)}." if beside else ""
        raise RollbookError(f"There is no file {name}. Put it beside the rule file that reads it.{offer}")
    if os.path.getsize(path) > LARGEST_BYTES:
        raise RollbookError(f"{name} is over {LARGEST_BYTES:,} bytes. Split it up.")
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RollbookError(f"{name}, line {line}: this is not UTF-8. {_SAVE}") from None
    except OSError as error:
        raise RollbookError(f"{name} cannot be opened: {error.strerror}.") from None
    if "\0" in text:
        raise RollbookError(f"{name} is not UTF-8. {_SAVE}")
    return text


def _spreadsheet(text: str, name: str, matches: Matches) -> Contents:
    """The row of headings is the one that names the most fields, with whichever separator gives that."""
    import csv

    def rows(separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
        number = 0
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
        try:
            for number, cells in enumerate(reader, 1):
                if any(map(str.strip, cells)):
                    yield number, [cell.strip() for cell in cells]
        except csv.Error:
            if strict:
                raise RollbookError(
                    f"{name}, row {number + 1}: a cell that starts with a quotation mark must end with one, "
                    "and any inside it must be doubled."
                ) from None

    candidates = [
        (separator, number, cells)
        for separator in ",;\t"
        for number, cells in islice(rows(separator, False), _ROWS_ABOVE_HEADINGS)
    ]
    if not candidates:
        raise RollbookError(f"{name} is empty. Its first row should be headings.")
    separator, top, headings = max(candidates, key=lambda each: (matches(each[2]), -each[1], len(each[2])))
    if not matches(headings) and any(re.fullmatch(r"(?i)[-+\d.,d ]*\d", cell) for cell in headings):
        raise RollbookError(f"{name}: There is no row of headings. Put one first, that names each column.")
    columns = [(index, heading) for index, heading in enumerate(headings) if heading]
    records = []
    for number, cells in rows(separator, True):
        if number <= top or cells == headings:
            continue
        if any(cells[len(headings) :]):
            raise RollbookError(
                f"{name}, row {number}: there are more cells than headings. "
                f"Put quotation marks round any cell that holds {separator!r}."
            )
        cells += [""] * (len(headings) - len(cells))
        records.append(Record(f"row {number}", {heading: cells[index] for index, heading in columns}))
    return Contents(records, _decimal(records, separator), tuple(heading for _, heading in columns))


def _decimal(records: list[Record], separator: str) -> str:
    """The mark in numbers that can be read only one way, or else the one that goes with the separator."""
    cells = (cell for record in records for cell in record.cells.values() if separator != ",")
    marks = {found[1] for cell in cells if (found := re.fullmatch(r"-?\d+([.,])(\d\d?|\d{4,})", cell))}
    return marks.pop() if len(marks) == 1 else "," if separator == ";" else "."


class _Mapping(dict[str, Any]):
    """One that knows its line, and a key that it was given twice, of which a plain one would lose half."""

    def __init__(self, pairs: list[tuple[str, Any]], line: int = 0) -> None:
        super().__init__()
        self.line = line
        for key, value in pairs:
            if key in self:
                raise ValueError(f"{clip(key)!r} is given twice")
            self[key] = value


def _json(text: str, name: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_Mapping)
    except json.JSONDecodeError as error:
        place = f"{name}, line {error.lineno}, column {error.colno}"
        raise RollbookError(f"{place}: this is not JSON: {error.msg}.") from None
    except (ValueError, RecursionError) as error:
        raise RollbookError(f"{name} cannot be read: {error}.") from None


def _yaml(text: str, name: str) -> list[Any]:
    """Every value stays text for its field to read, so a beast may be called No, and 010 is ten."""
    import yaml

    events: Any = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    anchors: dict[str, Any] = {}

    def inside(depth: int) -> list[Any]:
        within = takewhile(lambda event: not isinstance(event, yaml.CollectionEndEvent), events)
        return [read(event, depth + 1) for event in within]

    def read(event: Any, depth: int) -> Any:
        line = event.start_mark.line + 1
        try:
            if depth > _DEEPEST:
                raise ValueError(f"this is nested over {_DEEPEST} deep")
            if isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise ValueError(f"there is no &{event.anchor} above. Quote text that starts with *")
                return anchors[event.anchor]
            value: Any
            if isinstance(event, yaml.ScalarEvent):
                value = None if not event.style and event.value in ("~", "null") else event.value
            else:
                items = inside(depth)
                value = items if isinstance(event, yaml.SequenceStartEvent) else _merged(items, line)
        except ValueError as error:
            raise RollbookError(f"{name}, line {line}: {error}.") from None
        anchors[event.anchor] = value
        return value

    try:
        return [read(next(events), 0) for event in events if isinstance(event, yaml.DocumentStartEvent)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{name}, line {mark.line + 1}, column {mark.column + 1}" if mark else name
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise RollbookError(
            f"{place}: this is not YAML: {problem}. Indent with spaces, and quote text that holds ': '."
        ) from None


def _merged(items: list[Any], line: int) -> _Mapping:
    """Keys and values in turn. `<<: *wolf` takes whatever it lacks from another mapping."""
    mapping = _Mapping(list(zip(map(str, items[::2]), items[1::2], strict=True)), line)
    others = mapping.pop("<<", [])
    for other in others if isinstance(others, list) else [others]:
        if not isinstance(other, dict):
            raise ValueError("<< takes another entry, as in <<: *wolf")
        mapping.update(other | mapping)
    return mapping


def _entries(document: Any, name: str, matches: Matches) -> list[tuple[str | None, Any]]:
    """A list of entries, a mapping from their names, or a single one. A key may head each group of them."""
    if not document:
        return []
    if isinstance(document, list):
        return [_unwrapped(item, matches) for item in document if item]
    if not isinstance(document, dict):
        raise RollbookError(f"{name} should hold a list of entries, each with its keys and values.")
    inner = [each for each in document.values() if isinstance(each, dict | list)]
    deeper = max((matches(each) for each in inner if isinstance(each, dict)), default=0)
    listed = [
        matches(each[0]) for each in inner if each and isinstance(each, list) and isinstance(each[0], dict)
    ]
    if matches(document) > max([deeper, *listed]):
        return [(None, document)]
    if groups := [each for each in inner if not deeper and _holds_entries(each)]:
        return [each for group in groups for each in _entries(group, name, matches)]
    return list(document.items())


def _holds_entries(group: dict[str, Any] | list[Any]) -> bool:
    return any(isinstance(each, dict) for each in (group.values() if isinstance(group, dict) else group))


def _unwrapped(item: Any, matches: Matches) -> tuple[str | None, Any]:
    """An item of a list may have its fields under its name: `- Wolf: {hp: 6}`."""
    if isinstance(item, dict) and len(item) == 1 and not matches(item):
        [(key, cells)] = item.items()
        if isinstance(cells, dict):
            return key, cells
    return None, item


def _record(number: int, key: str | None, cells: Any, name: str) -> Record:
    if not isinstance(cells, _Mapping):
        what = f"entry {number}" if key is None else clip(key)
        raise RollbookError(f"{name}, {what}: this should be keys and values, such as 'name: Wolf'.")
    return Record(f"entry {number} at line {cells.line}" if cells.line else f"entry {number}", cells, key)
