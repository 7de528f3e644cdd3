"""Saving the editor. Only what the player changed is written, so a move made meanwhile is kept too.

A control's name is its path in the character as the editor was opened on it: `skills.3.rating`. So a row
keeps its number when others are removed, and a new row has a number past the end.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from rollbook.book.characters.faults import Faults, left_blank, read_control
from rollbook.book.characters.opened import Open
from rollbook.book.characters.references import named
from rollbook.book.characters.renames import Rename, follow
from rollbook.book.characters.spots import within
from rollbook.book.characters.trees import name_in, pack, part_of, unpack
from rollbook.book.form_values import as_text
from rollbook.book.html.editor import ADDED, is_picked
from rollbook.core.errors import Refused
from rollbook.core.inputs import REQUIRED, Input
from rollbook.core.language import listed, say
from rollbook.core.sheet import name_on, naming_field
from rollbook.core.values import label
from rollbook.entries.headings import name_field

_MOST_SUSPECTS = 20


class _Merge:
    """Lays the differences between `base` and what was `typed` over the character as it is `now`."""

    def __init__(self, typed: Mapping[str, str]) -> None:
        self.typed = typed
        self.faults: dict[str, str] = {}
        self.changed: dict[str, str] = {}
        """The control for each path that it changed in the merged tree."""
        self.renames: list[Rename] = []
        self.overruled: list[str] = []
        self.new: set[str] = set()
        """The rows that were added."""
        self._rows: dict[str, list[int]] = {}
        for name in typed:
            items, _, row = name.rpartition(".")
            if row.isdecimal():
                self._rows.setdefault(items, []).append(int(row))

    def merged(self, field: Input, base: Any, now: Any, name: str, path: str) -> Any:
        if is_picked(field) and name in self.typed:
            chosen = self.typed[name]
            is_new = type(base) is dict and (name in self.new or REQUIRED in base.values())
            if chosen != ("" if is_new else _entry_name(field, base)):
                return unpack(field, self._plain(field, REQUIRED, REQUIRED, name, path))
            if is_new and not self.typed.get(within(name, name_field(field.kind)), "").strip():
                self.faults[name] = left_blank(field)
                return now
            if type(base) is not dict and base is not REQUIRED:
                return now
        if type(base) not in (dict, list):
            return self._plain(field, base, now, name, path)
        if now is None:  # A move has taken it away meanwhile. It comes back only if it was edited.
            edited = self.merged(field, base, base, name, path)
            return None if edited == base else edited
        if type(base) is dict:
            return {
                key: self.merged(
                    part_of(field, key), base[key], now[key], within(name, key), within(path, key)
                )
                for key in base
            }
        return self._list(field, base, now, name, path) if f"{name}." in self.typed else now

    def _plain(self, field: Input, base: Any, now: Any, name: str, path: str) -> Any:
        text = self.typed.get(name)
        if text is None or (text == as_text(base) and now is not REQUIRED):
            return now
        try:
            value = read_control(field, text)
        except Refused as refusal:
            self.faults[name] = str(refusal)
            return now
        self.changed[path] = name
        if now not in (base, value):
            self.overruled.append(field.label)
        return value

    def _list(self, field: Input, base: list[Any], now: list[Any], name: str, path: str) -> list[Any]:
        item, kept = part_of(field, 0), set(self._rows.get(name, ()))
        origins = _origins([name_in(item, row) for row in base], [name_in(item, row) for row in now])
        rows: list[Any] = []

        def merged_row(number: int, before: Any, current: Any) -> Any:
            row = self.merged(item, before, current, within(name, number), within(path, len(rows)))
            key = naming_field(item.kind) if type(row) is dict else None
            if (
                key
                and f"{name}.{number}" not in self.faults
                and _is_blank(row[key])
                and (number >= len(base) or not _is_blank(current[key]))
            ):
                self.faults[f"{name}.{number}.{key}"] = left_blank(part_of(item, key))
            return row

        for origin, current in zip(origins, now, strict=True):
            if origin is None:
                rows.append(current)
            elif origin in kept:
                rows.append(merged_row(origin, base[origin], current))
                old, new = name_in(item, current), name_in(item, rows[-1])
                if type(old) is str and old != new and old.strip():
                    self.renames.append(Rename(field, old, new))
        for number in sorted(kept - set(origins)):
            before = base[number] if number < len(base) else unpack(item, REQUIRED)
            if before is REQUIRED and not self.typed[within(name, number)].strip():
                continue
            self.new |= {within(name, number)} if number >= len(base) else set()
            row = merged_row(number, before, before)
            # A row that a move has removed meanwhile comes back only if it was edited.
            if number >= len(base) or row != before:
                rows.append(row)
        return rows


def _entry_name(field: Input, tree: Any) -> str:
    """What its menu was drawn with."""
    if type(tree) is dict:
        return label(tree[name_field(field.kind)])
    return "" if tree is None or tree is REQUIRED else named(tree)[1]


def new_item(item: Input, typed: Mapping[str, str]) -> Any:
    """From the form that adds one to a list."""
    merge, start = _Merge(typed), unpack(item, REQUIRED)
    merge.new.add(ADDED)
    tree = merge.merged(item, start, start, ADDED, ADDED)
    key = naming_field(item.kind) if type(tree) is dict else None
    if not merge.faults and _is_blank(tree[key] if key else tree):
        raise Faults({within(ADDED, key) if key else ADDED: left_blank(part_of(item, key) if key else item)})
    if merge.faults:
        raise Faults(merge.faults)
    return pack(item, tree)


def _is_blank(name: object) -> bool:
    return isinstance(name, str) and not name.strip()


def _origins(base: list[Any], now: list[Any]) -> list[int | None]:
    """Which row of `base` each is now: the one of its name, or else an unclaimed one in its place."""
    free = dict(enumerate(base))
    origins: list[int | None] = []
    for row in now:
        origin = next((number for number, name in free.items() if name == row), None)
        origins.append(origin)
        if origin is not None:
            del free[origin]
    if len(base) != len(now):
        return origins
    return [place if origin is None and place in free else origin for place, origin in enumerate(origins)]


def _attempt(opened: Open, base: Any, merge: _Merge) -> tuple[Any, list[Rename]]:
    whole, now = opened.whole, opened.character
    tree = merge.merged(whole, unpack(whole, base), unpack(whole, base if now is None else now), "", "")
    if merge.faults:
        raise Faults(merge.faults)
    followed = follow(whole, tree, merge.renames, merge.changed)
    character = pack(whole, tree)
    if _is_blank(name_on(character)) and not _is_blank(name_on(now)):
        key = naming_field(whole.kind)
        raise (
            Faults({key: left_blank(opened.fields[key])})
            if key
            else Refused(opened.sheet.worded(say("A character needs a name.")))
        )
    # A character stays playable under settings that would not have allowed it, so only new problems count.
    known = () if now is None else opened.problems(now).values()
    for path, problem in opened.problems(character).items():
        if problem not in known:
            raise Faults({merge.changed[path]: problem}) if path in merge.changed else Refused(problem)
    return character, followed


def _suspects(opened: Open, base: Any, merge: _Merge) -> Iterator[str]:
    """The controls without whose change the edit would pass."""
    for name in list(merge.changed.values())[:_MOST_SUSPECTS]:
        with suppress(Refused):
            _attempt(opened, base, _Merge({key: text for key, text in merge.typed.items() if key != name}))
            yield name


def apply_edit(opened: Open, base: Any, typed: Mapping[str, str]) -> tuple[Any, list[str]]:
    """The edited character, and what the player should know of it. `base` is REQUIRED for a new one."""
    merge = _Merge(typed)
    try:
        character, followed = _attempt(opened, base, merge)
    except Faults:
        raise
    except Refused as refusal:
        suspects = _suspects(opened, base, merge) if base is not REQUIRED else iter(())
        raise Faults({next(suspects, ""): str(refusal)}) from None
    notes = [say("{old} is now {new}, wherever it is named.", old=r.old, new=r.new) for r in followed]
    if merge.overruled:
        fields = listed(dict.fromkeys(merge.overruled))
        notes.append(say("Another tab also changed {fields}. What you typed here stands.", fields=fields))
    return character, notes
