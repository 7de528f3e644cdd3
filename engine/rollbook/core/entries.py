"""The entries that `data()` has read, so that an input can offer them and a table can name them."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rollbook.core.errors import RollbookError


def letters(text: str) -> str:
    """A heading or a name as it is compared: without case, spacing or punctuation."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(each for each in folded if each.isalnum() or unicodedata.category(each)[0] == "M")


@dataclass(frozen=True, eq=False)
class Listing:
    """One file, read as one class. `names` and `places` have an item for each entry."""

    file: str
    kind: type
    entries: tuple[Any, ...]
    names: tuple[str, ...]
    places: tuple[str, ...]
    """Such as `row 4`."""
    headings: dict[str, str]
    """What the file calls each field."""

    @cached_property
    def by_entry(self) -> dict[Any, str]:
        """Each entry's name. Those that differ and yet share one are left out."""
        named: dict[str, set[Any]] = {}
        for entry, name in zip(self.entries, self.names, strict=True):
            named.setdefault(name, set()).add(entry)
        return {entry: name for name, (entry, *others) in named.items() if not others}

    @cached_property
    def by_letters(self) -> dict[str, list[int]]:
        """Which entries have about each name."""
        found: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            found.setdefault(letters(name), []).append(index)
        return found


listings: dict[type, dict[str, Listing]] = {}
"""By their class, and then by their file's full path."""

set_aside: dict[type, dict[str, Listing]] = {}
"""Those of rules that were loaded again with a constant changed. Their results still go by their names."""


def _listings_of(kind: Any) -> list[Listing]:
    """Those of this class or of one derived from it."""
    if kind is object or kind is tuple:
        return []
    return [each for known, files in listings.items() if kind in known.__mro__ for each in files.values()]


def has_entries(kind: Any) -> bool:
    return bool(listings and _listings_of(kind))


def entries_of(kind: Any) -> list[Any]:
    """Every entry of a class, to be offered by name."""
    named: dict[str, Any] = {}
    for listing in _listings_of(kind):
        for name, entry in zip(listing.names, listing.entries, strict=True):
            if named.setdefault(name, entry) != entry:
                entry_named(kind, name)  # Says where the two are.
    return list(named.values())


def entry_named(kind: Any, name: str, among: Collection[Any] | None = None) -> Any:
    """The entry that a name means, or None. Case and punctuation count only where two are otherwise alike."""
    found = [
        (listing, index)
        for listing in _listings_of(kind)
        for index in listing.by_letters.get(letters(name), ())
        if among is None or listing.entries[index] in among
    ]
    found = [(listing, index) for listing, index in found if listing.names[index] == name.strip()] or found
    places = {listing.entries[index]: f"{listing.file}, {listing.places[index]}" for listing, index in found}
    if len(places) > 1:
        first, second, *_ = places.values()
        raise RollbookError(f"Two entries are called {name!r}: {first} and {second}. Rename one.")
    return next(iter(places), None)


def name_of(value: object) -> str | None:
    """An entry's name. Any other value has none, and nor has an entry that has been changed."""
    for listing in (listings.get(type(value)) or set_aside.get(type(value), {})).values():
        try:
            return listing.by_entry[value]
        except (KeyError, TypeError):  # The second is for one made by hand, with a list in it.
            continue
    return None
