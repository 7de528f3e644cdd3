"""What the browser reads in place of a data file: the cells of only those fields that it can need."""

import json
from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from rollbook.core.errors import RollbookError
from rollbook.core.inputs import inputs_of
from rollbook.core.values import fields, order
from rollbook.entries.fields import read_fields

T = TypeVar("T")
SUFFIX = ".published"


@dataclass(frozen=True, order=True)
class Withheld:
    """Stands for a value that was not published. It compares as that did, so seeds pick the same entries."""

    rank: int

    def __str__(self) -> str:
        return "…"


class Offer(NamedTuple):
    modules: set[str]
    records: list[dict[str, Any]]
    entries: tuple[Any, ...]
    decimal: str


_offers: dict[tuple[str, type], Offer] = {}


def offer(
    file: str, kind: type, module: str, records: list[dict[str, Any]], entries: tuple[Any, ...], decimal: str
) -> None:
    """Note that one of a book's modules has read a file."""
    _offers.setdefault((file, kind), Offer(set(), records, entries, decimal)).modules.add(module)


def offers() -> Mapping[tuple[str, type], Offer]:
    """By file and class."""
    return _offers


def _key(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def read(path: str, kind: type[T]) -> tuple[T, ...]:
    with open(path + SUFFIX, encoding="utf-8") as file:
        kinds = json.load(file)
    # A playground's draft has its own copy of the class.
    namesakes = (kinds[key] for key in kinds if key.endswith(f".{kind.__qualname__}"))
    published = kinds.get(_key(kind)) or next(namesakes, None)
    if published is None:
        raise RollbookError(
            f"Call data() for {kind.__name__} at the top of the rule file, not inside a rule."
        )
    entries = []
    for record, ranks in published["entries"]:
        withheld = {name: Withheld(rank) for name, rank in ranks.items()}
        entries.append(kind(**read_fields(kind, record, published["decimal"], withheld), **withheld))
    return tuple(entries)


def published(
    wanted: Mapping[tuple[str, type], Offer], needed: Mapping[type, Collection[str]], by_hand: Container[type]
) -> dict[str, str]:
    """The text of each file. An entry may equal one that the rules make `by_hand`, so it keeps a default."""
    files: dict[str, dict[str, Any]] = {}
    for (file, kind), each in wanted.items():
        ranks = _withheld(kind, needed[kind], kind in by_hand)
        entries = [
            (
                {name: cell for name, cell in record.items() if name not in ranks},
                {
                    name: ranks[name][value]
                    for name, value in fields(entry).items()
                    if value in ranks.get(name, ())
                },
            )
            for record, entry in zip(each.records, each.entries, strict=True)
        ]
        files.setdefault(file + SUFFIX, {})[_key(kind)] = {"decimal": each.decimal, "entries": entries}
    return {name: json.dumps(kinds, separators=(",", ":")) for name, kinds in files.items()}


def _withheld(kind: Any, needed: Collection[str], is_made_by_hand: bool) -> dict[str, dict[Any, int]]:
    """Each field that is not needed, with the rank of each of its values among those in every file."""
    entries = [entry for (_, other), each in _offers.items() if other is kind for entry in each.entries]
    return {
        name: {
            value: rank
            for rank, value in enumerate(sorted({getattr(entry, name) for entry in entries}, key=order))
            if not (is_made_by_hand and value == field.default)
        }
        for name, field in inputs_of(kind).items()
        if name not in needed
    }
