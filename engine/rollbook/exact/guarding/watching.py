"""Noticing a change to something that outlives a roll, undoing it, and finding the line that made it."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from functools import cached_property
from types import CellType, FrameType
from typing import Any

from rollbook.core.errors import Place, RollbookError, explain, is_authors

_ABSENT = object()


class Changed(Exception):
    def __init__(self, title: str) -> None:
        self.title = title

    def error(self, place: Place | None) -> RollbookError:
        what = f"`{self.title}`" if self.title else "something"
        advice = "Make it inside the rule, and pass it to the helpers that need it."
        cause = f"This changes {what}, which outlives the roll, so one roll would affect the next. {advice}"
        return explain(RollbookError(cause), place=place)


class _Named:
    """Some of the attributes of an object, or some of a module's globals. It equals a dict of them."""

    def __init__(self, owner: Any, names: Iterable[str]) -> None:
        self.owner, self.names = owner, list(names)
        self.fields = (
            owner if type(owner) is dict else None if hasattr(type(owner), "__slots__") else vars(owner)
        )

    def __copy__(self) -> dict[str, Any]:
        if self.fields is None:
            return {name: getattr(self.owner, name, _ABSENT) for name in self.names}
        return {name: self.fields.get(name, _ABSENT) for name in self.names}

    def __eq__(self, other: Any) -> bool:
        if self.fields is None:
            return bool(self.__copy__() == other)
        for name, before in other.items():
            if (now := self.fields.get(name, _ABSENT)) is not before and now != before:
                return False
        return True

    def restore(self, before: dict[str, Any]) -> None:
        setting, deleting = (dict.__setitem__, dict.pop) if type(self.owner) is dict else (setattr, delattr)
        for name, now in self.__copy__().items():
            if now is not before[name]:
                (
                    deleting(self.owner, name)
                    if before[name] is _ABSENT
                    else setting(self.owner, name, before[name])
                )


class _Growing:
    """A pure cache may grow, but what it holds outlives the roll too. It equals anything."""

    def __init__(self, size: Callable[[], int], take_in: Callable[[], None]) -> None:
        self._size, self._take_in, self._seen = size, take_in, -1

    def __eq__(self, other: object) -> bool:
        if (size := self._size()) > self._seen * (1 if size < 100 else 2):
            self._seen = size
            self._take_in()
        return True


class Watch:
    """`live == copies` after every step. That comparison never looks inside what is the same."""

    def __init__(self) -> None:
        self.live: list[Any] = []
        self.copies: list[Any] = []
        self._titles: list[str] = []
        self._kinds: dict[int, type] = {}
        self._owners: dict[int, Any] = {}
        self._homes: list[Any] = []
        self.stored: set[str] = set()

    def add(self, value: Any, title: str) -> None:
        self.live.append(value)
        self._titles.append(title)
        if type(value) is CellType:
            self.copies.append(CellType() if value == CellType() else CellType(value.cell_contents))
        else:
            self.copies.append(copy(value))

    def add_object(self, value: Any, slots: tuple[str, ...], title: str) -> None:
        if slots:
            self.add(_Named(value, slots), title)
        if hasattr(value, "__dict__"):
            self._kinds[len(self.live)] = type(value)
            self.add(vars(value), title)

    def add_cache(self, size: Callable[[], int], take_in: Callable[[], None]) -> None:
        self.add(_Growing(size, take_in), "")

    def add_globals(self, home: dict[str, Any], names: Iterable[str]) -> None:
        self.add(_Named(home, names), "")

    def add_home(self, home: Any) -> None:
        """A class, a module or a function is watched only for the attributes that some code sets."""
        self._homes.append(home)
        if self.stored:
            self._watch(home, self.stored)

    def add_names(self, stored: Iterable[str]) -> None:
        if new := set(stored) - self.stored:
            self.stored |= new
            for home in self._homes:
                self._watch(home, new)

    def _watch(self, home: Any, names: set[str]) -> None:
        if names == self.stored:  # The first time. To compare all its attributes is quicker than some.
            self._owners[len(self.live)] = home
            self.live.append(vars(home))
            self.copies.append(dict(vars(home)))
            self._titles.append(home.__name__)

    def _changed(self) -> list[int]:
        changed = [
            at for at, pair in enumerate(zip(self.live, self.copies, strict=True)) if pair[0] != pair[1]
        ]
        for at in filter(self._has_only_cached, changed):
            self.copies[at] = dict(self.live[at]) if at in self._owners else copy(self.live[at])
        return [at for at in changed if self.live[at] != self.copies[at]]

    def _has_only_cached(self, at: int) -> bool:
        now, before = self.live[at], self.copies[at]
        if at in self._owners:
            return all(now.get(name, _ABSENT) is before.get(name, _ABSENT) for name in self.stored)
        if not isinstance(now, dict) or any(
            now.get(key, _ABSENT) is not value for key, value in before.items()
        ):
            return False
        if type(now) is defaultdict and now.default_factory in (int, str, float, bool, tuple):
            return not any(now[key] for key in now.keys() - before.keys())
        kind = self._kinds.get(at)
        return all(
            isinstance(getattr(kind, str(key), None), cached_property) for key in now.keys() - before.keys()
        )

    def check(self) -> None:
        """Put back whatever has changed, and raise."""
        if self.live == self.copies:
            return
        for at in (changed := self._changed()):
            now, before = self.live[at], self.copies[at]
            if at in self._owners:
                _Named(self._owners[at], self.stored).restore(
                    {n: before.get(n, _ABSENT) for n in self.stored}
                )
            elif type(now) is _Named:
                now.restore(before)
            elif type(now) is CellType:
                now.cell_contents = None if before == CellType() else before.cell_contents
            else:
                now.clear()
                (dict.update if isinstance(now, dict) else getattr(type(now), "extend", set.update))(
                    now, before
                )
        if changed:
            raise Changed(self._titles[changed[0]])

    def line_of_change(self, again: Callable[[], object]) -> Place | None:
        """Do something again, with a look after each of the author's lines."""
        last: list[Place] = []
        found: list[Place] = []

        def look(frame: FrameType, event: str, _: object) -> Any:
            if not found and self._changed():
                found.extend(last)
            if is_authors(module := frame.f_globals.get("__name__", "")) and event != "call":
                at = frame.f_back if event == "return" and frame.f_back else frame
                module = at.f_globals.get("__name__", "")
                last[:] = [Place(at.f_code.co_filename, module, at.f_lineno)] if is_authors(module) else last
            return look if is_authors(frame.f_globals.get("__name__", "")) else None

        tracer = sys.gettrace()
        sys.settrace(look)
        try:
            with suppress(Changed):
                again()
        finally:
            sys.settrace(tracer)
        return found[0] if found else None
