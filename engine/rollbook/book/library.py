"""Every rule and sheet by name: the book's own, its pages' tables, and the bundled games'."""

import importlib
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any, TypedDict, TypeVar

from rollbook.book.rule_files import PACKAGE as PACKAGE
from rollbook.book.rule_files import Finder
from rollbook.core.errors import RollbookError, explain, unknown
from rollbook.core.language import say
from rollbook.core.rule import Rule
from rollbook.core.sheet import Sheet
from rollbook.core.spelling import spelling, spelt
from rollbook.notation import looks_like_notation, notation
from rollbook.tables import as_rules
from rollbook.tables.as_rules import TableRule, rule_for
from rollbook.tables.index import Index

T = TypeVar("T")
GAMES = "rollbook.games"


class Pages(TypedDict):
    """What a book's pages hold: their tables as written, and each name that a fence or a mark asks for."""

    grids: list[dict[str, Any]]
    mentions: list[str]


class Library:
    """The browser gives the `games` that it has, and `tables` already read. The host has every game, and
    gives a way to get the `pages`, if they come to be needed.
    """

    def __init__(
        self,
        games: Sequence[str] | None = None,
        tables: Sequence[dict[str, Any]] = (),
        pages: Callable[[], Pages] | None = None,
    ) -> None:
        self.rules: dict[str, Rule[..., Any]] = {}
        self.sheets: dict[str, Sheet] = {}
        """What the rules folder offers, and the games that it imports. Other games wait to be named."""
        self.used: set[str] = set()
        """The modules that offered what has been looked up, so that a book need publish no others."""
        self.tables = Index(lambda: pages()["grids"] if pages else (), tables, self.find_rule, self._find_die)
        self._games, self._pages = _every_game() if games is None else games, pages
        self._names: list[str] = []
        self._homes: dict[int, str] = {}
        self._offers: dict[str, list[tuple[str, Any]]] = {}

    def open(self, folder: str | os.PathLike[str] | None) -> "Library":
        """Make the rules importable. Do it once in a process: a changed rule needs a new one."""
        as_rules.use(self.tables)
        if folder is not None:
            sys.meta_path.insert(0, finder := Finder(os.fspath(folder)))
            self._names = sorted(finder.paths)
        return self

    def afresh(self) -> "Library":
        """The same book with nothing loaded yet, for a variant."""
        other = Library(self._games, self.tables.published, self._pages)
        other.used, other._names, other._games_in_use = self.used, self._names, self._games_in_use
        return other

    def load(self) -> "Library":
        try:
            for name in self._names:
                importlib.import_module(name)
        except (Exception, SystemExit) as error:
            raise explain(error) from None
        # What a rule file imports is left to its home, which is whichever module was done first.
        imported = [game for game in self._games if f"{GAMES}.{game}" in sys.modules]
        self._of_games(Rule, imported)
        for name in [name for name in sys.modules if name in self._names]:
            self._register(sys.modules[name])
        for name, value in (offer for game in imported for offer in self._game(game)):
            self._known(value).setdefault(name, value)
        return self

    def _known(self, value: Rule[..., Any] | Sheet) -> dict[str, Any]:
        return self.rules if isinstance(value, Rule) else self.sheets

    def offered(self, module: ModuleType) -> Iterator[tuple[str, Any]]:
        """A module's public rules and sheets. One that it only imports is left to its own module."""
        for variable, value in vars(module).items():
            if not isinstance(value, Rule | Sheet) or variable.startswith("_") or id(value) in self._homes:
                continue
            name = value.name
            if isinstance(value, Rule) and "<locals>" in value.function.__qualname__:
                name = variable.replace("_", "-").lower()  # By notation(), table(), given() or a factory.
            elif isinstance(value, Rule) and not f"{value.function.__module__}.".startswith(
                f"{module.__name__}."
            ):
                continue
            self._homes[id(value)] = module.__name__
            yield name, value

    def _register(self, module: ModuleType) -> None:
        for name, value in self.offered(module):
            if (other := self._known(value).setdefault(name, value)) is not value:
                home, own = self._homes[id(other)], module.__name__
                places = f"twice in {home}" if home == own else f"in both {home} and {own}"
                raise RollbookError(f"{name} is defined {places}. Rename one.")

    def _game(self, name: str) -> list[tuple[str, Any]]:
        if name not in self._offers:
            with suppress(ModuleNotFoundError):
                self._offers[name] = list(self.offered(importlib.import_module(f"{GAMES}.{name}")))
        return self._offers.setdefault(name, [])

    def _of_games(self, kind: type, games: Sequence[str]) -> dict[str, Any]:
        return {name: value for game in games for name, value in self._game(game) if isinstance(value, kind)}

    def _find(self, name: str, things: dict[str, T]) -> T | None:
        if (found := spelt(name, things)) is None:
            return None
        if home := self._homes.get(id(things[found])):
            self.used.add(home)
        return things[found]

    def _from_game(self, kind: type[T], name: str, games: Sequence[str]) -> T | None:
        likeliest = sorted(games, key=lambda game: game not in name)
        return next(filter(None, (self._find(name, self._of_games(kind, [g])) for g in likeliest)), None)

    @cached_property
    def _games_in_use(self) -> Sequence[str]:
        """Those that a page names. Outside a book, that is all of them."""
        if self._pages is None:
            return self._games
        named = (n.partition(".")[0] for n in self._pages()["mentions"] if not looks_like_notation(n))
        own = [*self.rules, *self.sheets, *_modules_in(PACKAGE)]
        mentions = set(map(spelling, named)) - set(map(spelling, own))
        mentions -= set(map(spelling, self.tables.listing() if mentions else ()))
        return [
            game
            for game in (self._games if mentions else ())
            if mentions.intersection([game, *(spelling(name) for name, _ in self._game(game))])
        ]

    def listing(self) -> dict[str, Rule[..., Any]]:
        """The rules to offer by name: the book's own, and those of the games that it uses."""
        return self._of_games(Rule, self._games_in_use) | self.rules

    def find_rule(self, name: str) -> Rule[..., Any]:
        """The book's own rule or that of a game which it uses, or else a table, notation or any game's."""
        if rule := self._find(name, self.rules):
            return rule
        # With a word in it, it may be a table's name, as "1d20 rumours" is.
        if looks_like_notation(name) and not (re.search(r"[^\W\d]{3}", name) and self.tables.find(name)):
            return notation(name)
        if rule := self._from_game(Rule, name, self._games_in_use):
            return rule
        if self.tables.find(name):
            return rule_for(name)
        if rule := self._from_game(Rule, name, self._games):
            return rule
        for home, module in _modules_in(PACKAGE).items():
            if isinstance(vars(module).get(spelling(name)), FunctionType):
                raise RollbookError(f"{spelling(name)} in {home}.py is a plain function. Put @rule above it.")
        raise self.tables.why_not(name) or unknown("rule", name, [*self.listing(), *self.tables.listing()])

    def _find_die(self, name: str) -> Rule[..., Any] | None:
        """The Python rule that a fence's heading names. A game's counts only if it gives a number."""
        if looks_like_notation(name) and name not in self.rules:
            return None
        own = {key: rule for key, rule in self.rules.items() if not isinstance(rule, TableRule)}
        if rule := self._find(name, own):
            return rule
        games = self._of_games(Rule, self._games).items()
        return self._find(name, {n: r for n, r in games if r.function.__annotations__.get("return") is int})

    def find_sheet(self, name: str) -> Sheet:
        sheet = self._find(name, self.sheets) or self._from_game(Sheet, name, self._games)
        if not sheet:
            raise unknown("sheet", name, self._of_games(Sheet, self._games_in_use) | self.sheets)
        return sheet

    def modules(self, of_every_game: bool = True) -> dict[str, ModuleType]:
        """The games' and the book's modules, by their names within `rollbook.games` or the rules folder.

        A message should offer only the games that the book uses.
        """
        games = [game for game in (self._games if of_every_game else self._games_in_use) if self._game(game)]
        theirs = {name: each for name, each in _modules_in(GAMES).items() if name.partition(".")[0] in games}
        return theirs | _modules_in(PACKAGE)

    def read_aloud(self, rule: Rule[..., Any]) -> str:
        """How dice notation was read, in words, since dialects disagree. A named rule needs no such thing."""
        if id(rule) in self._homes or isinstance(rule, TableRule):
            return ""
        return say("{dice} is read as: {words}.", dice=rule.name, words=rule.summary)


def home_of(module: str) -> str:
    """As `Library.used` has it, where a game is whole."""
    return ".".join(module.split(".")[:3]) if module.startswith(GAMES) else module


def short_name(module: str) -> str:
    """As `Library.modules` has it."""
    return module.removeprefix(f"{GAMES if module.startswith(GAMES) else PACKAGE}.")


def _every_game() -> list[str]:
    from pkgutil import iter_modules

    return [game.name for game in iter_modules([os.path.join(os.path.dirname(__file__), "..", "games")])]


def _modules_in(package: str) -> dict[str, ModuleType]:
    prefix = f"{package}."
    return {name.removeprefix(prefix): each for name, each in sys.modules.items() if name.startswith(prefix)}
