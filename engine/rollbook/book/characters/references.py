"""Entries in a save. It names each, and says which fields the character has changed. The file gives the rest.

The save has a copy too, to tell what has changed in the file, and for an entry that has left it.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, get_args, get_origin

from rollbook.book.characters.spots import within
from rollbook.core.entries import entry_named, has_entries, listings
from rollbook.core.errors import RollbookError, clip
from rollbook.core.inputs import Input, describe, inputs_of
from rollbook.core.language import say
from rollbook.core.values import field_names, label, order, shown, to_data
from rollbook.entries.headings import name_field

Name = tuple[type, str]
Gone = Mapping[Name, Mapping[str, Any]]
"""The entries that have left the book, each with what the save knows of the book's values, as data."""


def named(record: Any) -> Name:
    return type(record), label(getattr(record, name_field(type(record))))


def in_book(kind: type, name: str) -> Any:
    """The one entry of this name, or None."""
    with suppress(RollbookError):
        if type(entry := entry_named(kind, name)) is kind:
            return entry
    return None


def has_left(kind: type, name: str) -> bool:
    """Unlike one that two entries have, a name that none has."""
    return not any(name in listing.names for listing in listings.get(kind, {}).values())


def entry_of(record: Any) -> Any:
    """The entry that a record is, or was before the character changed it."""
    entry = in_book(*named(record)) if type(record) in listings else None
    return entry if entry is not None and named(entry) == named(record) else None


def own_fields(record: Any, entry: Any) -> list[str]:
    return [name for name in field_names(type(record)) or () if getattr(record, name) != getattr(entry, name)]


def records(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each record of a class that has entries, by its path in the save."""
    inner: Any = ()
    if (names := field_names(type(value))) is not None:
        if path and type(value) in listings:
            yield path, value
            names = names if (entry := entry_of(value)) is None else tuple(own_fields(value, entry))
        inner = ((name, getattr(value, name)) for name in names)
    elif isinstance(value, tuple | frozenset):
        inner = enumerate(value if isinstance(value, tuple) else sorted(value, key=order))
    for key, part in inner:
        yield from records(part, within(path, key))


def references(character: Any, gone: Gone) -> dict[str, list[str]] | None:
    """For each entry's path, the fields that are the character's own. None if it has nothing like one."""

    def unlike_the_last_known(record: Any) -> list[str]:
        data, known = to_data(record), gone[named(record)]
        keys = (key for key in data if key != name_field(type(record)))
        return [key for key in keys if key not in known or known[key] != data[key]]

    found = dict(records(character)) if listings else {}
    return (
        {
            path: unlike_the_last_known(record) if entry is None else own_fields(record, entry)
            for path, record in found.items()
            if (entry := entry_of(record)) is not None or named(record) in gone
        }
        if found
        else None
    )


@dataclass
class News:
    """What has happened to a character's entries since it was saved."""

    lines: list[str] = field(default_factory=list)
    gone: dict[Name, dict[str, Any]] = field(default_factory=dict)


def _find(kind: type, data: Any, path: str) -> tuple[Any, Any]:
    known = Input("", kind)
    for key in path.split("."):
        if get_origin(known.kind) in (tuple, frozenset):
            kinds = [each for each in get_args(known.kind) if each is not ...]
            known, data = describe(key, kinds[int(key) % len(kinds)]), data[int(key)]
        else:
            known, data = (known.fields() or {})[key], data[key]
    return known.kind, data


def refresh(kind: type, data: Any, saved: Any) -> News:
    """Bring the entries in a character's `data` up to date. A damaged reference changes nothing."""
    news = News()
    for path, own in saved.items() if isinstance(saved, dict) else ():
        with suppress(LookupError, TypeError, ValueError):
            of, copy = _find(kind, data, path)
            if not has_entries(of) or not isinstance(own, list):
                continue
            name = label(copy[name_field(of)])
            if (entry := in_book(of, name)) is None:
                if has_left(of, name):
                    news.gone.setdefault((of, name), {}).update({k: copy[k] for k in copy if k not in own})
                continue
            fresh = to_data(entry)
            # One that the class has lost is kept too, so that the save is refused and not cut down.
            fresh |= {key: copy[key] for key in own if key in copy}
            if changed := [
                _told(of, key, copy[key], new) for key, new in fresh.items() if copy.get(key, new) != new
            ]:
                line = say(
                    "{name} has changed in the book. {changes}", name=name, changes=" · ".join(changed)
                )
                news.lines += [line] * (line not in news.lines)
            copy.clear()
            copy.update(fresh)
    return news


def _told(kind: type, key: str, old: Any, new: Any) -> str:
    def text(data: Any) -> str:
        if isinstance(data, dict):
            return " ".join(map(text, data.values()))
        return ", ".join(map(text, data)) if isinstance(data, list) else shown(data)

    title = inputs_of(kind)[key].label
    return say("{field}: {old} → {new}", field=title, old=clip(text(old), 200), new=clip(text(new), 200))
