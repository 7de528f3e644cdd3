"""A variant: the book's rules, loaded again with some constants changed.

Each module runs afresh, and is handed the new value where it stores its own. So all that is worked out from a
constant follows it, as it would an edit: other constants, defaults, bounds and plug-ins. The book's own
modules are set aside meanwhile, and are never touched.
"""

import importlib
import sys
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

import rollbook
from rollbook.book.changeable import Constant, code_of
from rollbook.book.library import GAMES, PACKAGE, Library
from rollbook.core import entries
from rollbook.core.errors import RollbookError, explain
from rollbook.core.odds import Odds
from rollbook.core.remembering import Shelf, remembering
from rollbook.entries import publishing
from rollbook.tables import as_rules

Changes = Mapping[Constant, Any]
"""New values, as they were typed. Each is read in the variant, which has classes of its own."""

_STORES: list[dict[Any, Any]] = [entries.listings, publishing._offers]
"""What `data()` fills as the rules load. It names no book, so each variant has its own put in place."""
_CACHES = ("rollbook.tables.", "rollbook.book.characters.")
"""These remember rules by their names."""

_entered: list["Variant"] = []


class Variant:
    """Its changes are made on top of any variant that is in force, and it loads what that one loads."""

    def __init__(
        self, book: Library, changes: Changes, load: Callable[[Library], object] | None = None
    ) -> None:
        self.changes: Changes = {**(_entered[-1].changes if _entered else {}), **changes}
        self._load: Callable[[Library], object] = load or (_entered[-1]._load if _entered else Library.load)
        self._modules: dict[str, ModuleType] = {}
        self._stores: list[dict[Any, Any]] = [{} for _ in _STORES]
        self._shelf: Shelf = {}
        self._finder = _Finder(self.changes)
        self._library = book.afresh()
        try:
            with self.in_force() as library:
                self._load(library)
                self._finder.check()
                kinds = list(entries.listings)
                entries.set_aside.update(entries.listings)
        except (Exception, SystemExit) as error:
            if not self.changes:
                raise
            said = ", ".join(f"{constant.name}={value}" for constant, value in self.changes.items())
            raise _explained(f"With {said}, the rules do not load. {explain(error)}") from None
        weakref.finalize(self, lambda: [entries.set_aside.pop(kind, None) for kind in kinds])

    @contextmanager
    def in_force(self) -> Iterator[Library]:
        """Gives the book as this variant has it."""
        if _entered and _entered[-1] is self:
            yield self._library
            return
        outer = _swap(self._modules, self._stores)
        outer_tables = as_rules.use(self._library.tables)
        sys.meta_path.insert(0, self._finder)
        _entered.append(self)
        try:
            with remembering(self._shelf):
                yield self._library
        finally:
            _entered.pop()
            sys.meta_path.remove(self._finder)
            self._modules, self._stores = _swap(*outer)
            as_rules.use(outer_tables)

    def keeping(self, odds: Odds[Any]) -> Odds[Any]:
        """These odds, such that following them further is done in this variant too."""
        if not (further := odds.further):
            return odds

        def within(precision: float) -> Odds[Any]:
            with self.in_force():
                return self.keeping(further(precision))

        kept = copy(odds)
        kept.further = within
        return kept


def run(code: CodeType, module: ModuleType) -> None:
    """A module's top level, with the changes of the variant that is in force."""
    exec(code, vars(module), _Names(module, _entered[-1]._finder))


def _explained(message: str) -> RollbookError:
    error = RollbookError(message)
    error.explained = True
    return error


def _swap(
    modules: dict[str, ModuleType], stores: list[dict[Any, Any]]
) -> tuple[dict[str, ModuleType], list[dict[Any, Any]]]:
    """Put these in place, and return what was there."""
    old_modules = {}
    for name, module in list(sys.modules.items()):
        # By its own name, since a rule file may be imported under two.
        if f"{getattr(module, '__name__', '')}.".startswith((f"{PACKAGE}.", f"{GAMES}.")):
            old_modules[name] = sys.modules.pop(name)
        elif name.startswith(_CACHES):
            for cached in [each for each in vars(module).values() if hasattr(each, "cache_clear")]:
                cached.cache_clear()
    sys.modules.update(modules)
    vars(rollbook).pop("games", None)
    if GAMES in modules:
        vars(rollbook)["games"] = modules[GAMES]
    old_stores = [dict(store) for store in _STORES]
    for store, contents in zip(_STORES, stores, strict=True):
        store.clear()
        store.update(contents)
    return old_modules, old_stores


class _Finder:
    """Loads the modules that hold the changed constants."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._originals = {constant.module: sys.modules[constant.module] for constant in changes}
        self._stored: dict[tuple[str, str], Any] = {}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self._originals:
            return None
        spec = copy(self._originals[name].__spec__)
        assert spec
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Let Python make an ordinary module."""

    def exec_module(self, module: ModuleType) -> None:
        original = self._originals[module.__name__]
        vars(module).update({key: vars(original)[key] for key in ("__file__", "__loader__", "__spec__")})
        run(code_of(original), module)

    def stored(self, module: str, variable: str, value: Any) -> Any:
        for constant, given in self._changes.items():
            if (constant.module, constant.variable) == (module, variable):
                value = self._stored[module, variable] = constant.put(value, given)
        return value

    def check(self) -> None:
        """A value that is stored from a function or from another file would undo a change."""
        for each in self._changes:
            held = getattr(importlib.import_module(each.module), each.variable)
            if held is not self._stored.get((each.module, each.variable), self):
                raise RollbookError(f"{each.variable} is also set by a function or by another file.")


class _Names(Mapping[str, Any]):
    """A module's variables, as its own top level stores them."""

    def __init__(self, module: ModuleType, finder: _Finder) -> None:
        self._module, self._finder, self._values = module.__name__, finder, vars(module)

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self._values[name] = self._finder.stored(self._module, name, value)

    def __delitem__(self, name: str) -> None:
        del self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)
