"""Every rule and sheet by name: the book's own, its pages' tables, and the bundled games'."""

import importlib
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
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

rules: dict[str, Rule[..., Any]] = {}
sheets: dict[str, Sheet] = {}
"""What the rules folder offers, and the games that it imports. Other games wait until they are named."""

used: set[str] = set()
"""The modules that offered what has been looked up, so that a book need publish no others."""


class Pages(TypedDict):
    """What a book's pages hold: their tables as written, and each name that a fence or a mark asks for."""

    grids: list[dict[str, Any]]
    mentions: list[str]


_homes: dict[int, str] = {}
_offers: dict[str, list[tuple[str, Any]]] = {}
STORES: list[dict[Any, Any]] = [rules, sheets, _homes, _offers]
"""What is filled as the rules load. A variant has its own."""

_names: list[str] = []
_games: Sequence[str] = ()
_pages: Callable[[], Pages] | None = None


def prepare(
    folder: str | os.PathLike[str] | None,
    games: Sequence[str] | None = None,
    tables: Sequence[dict[str, Any]] = (),
    pages: Callable[[], Pages] | None = None,
) -> list[str]:
    """Make the rules importable, and name their modules.

    The browser is given the `games` that it has, and `tables` already read. The host has every game, and
    calls `pages` if it comes to need them.
    """
    global _games, _pages
    if games is None:
        from pkgutil import iter_modules

        games = [game.name for game in iter_modules([os.path.join(os.path.dirname(__file__), "..", "games")])]
    _games, _pages = games, pages
    _games_in_use.cache_clear()
    as_rules.use(Index(lambda: pages()["grids"] if pages else (), tables, find_rule, _find_die))
    if folder is None:
        return []
    finder = Finder(os.fspath(folder))
    sys.meta_path.insert(0, finder)
    return sorted(finder.paths)


def load(folder: str | os.PathLike[str] | None, **given: Any) -> None:
    """Load the rules. Do it once in a process: a changed rule needs a new one."""
    _names[:] = prepare(folder, **given)
    load_again()


def load_again() -> None:
    """For a variant, which has set aside the modules and the `STORES`."""
    try:
        for name in _names:
            importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise explain(error) from None
    # What a rule file imports is left to its home, which is whichever module was done first.
    imported = [game for game in _games if f"{GAMES}.{game}" in sys.modules]
    _of_games(Rule, imported)
    for name in [name for name in sys.modules if name in _names]:
        _register(sys.modules[name])
    for name, value in (offer for game in imported for offer in _game(game)):
        _known(value).setdefault(name, value)


def _known(value: Rule[..., Any] | Sheet) -> dict[str, Any]:
    return rules if isinstance(value, Rule) else sheets


def offered(module: ModuleType) -> Iterator[tuple[str, Any]]:
    """A module's public rules and sheets. One that it only imports is left to its own module."""
    for variable, value in vars(module).items():
        if not isinstance(value, Rule | Sheet) or variable.startswith("_") or id(value) in _homes:
            continue
        name = value.name
        if isinstance(value, Rule) and "<locals>" in value.function.__qualname__:
            name = variable.replace("_", "-").lower()  # Made by notation(), table(), given() or a factory.
        elif isinstance(value, Rule) and not f"{value.function.__module__}.".startswith(
            f"{module.__name__}."
        ):
            continue
        _homes[id(value)] = module.__name__
        yield name, value


def _register(module: ModuleType) -> None:
    for name, value in offered(module):
        if (other := _known(value).setdefault(name, value)) is not value:
            home = _homes[id(other)]
            places = (
                f"twice in {home}" if home == module.__name__ else f"in both {home} and {module.__name__}"
            )
            raise RollbookError(f"{name} is defined {places}. Rename one.")


def _game(name: str) -> list[tuple[str, Any]]:
    if name not in _offers:
        with suppress(ModuleNotFoundError):
            _offers[name] = list(offered(importlib.import_module(f"{GAMES}.{name}")))
    return _offers.setdefault(name, [])


def _of_games(kind: type, games: Sequence[str]) -> dict[str, Any]:
    return {name: value for game in games for name, value in _game(game) if isinstance(value, kind)}


def _find(name: str, things: dict[str, T]) -> T | None:
    if (found := spelt(name, things)) is None:
        return None
    if home := _homes.get(id(things[found])):
        used.add(home)
    return things[found]


def _from_game(kind: type[T], name: str, games: Sequence[str]) -> T | None:
    likeliest = sorted(games, key=lambda game: game not in name)
    return next(filter(None, (_find(name, _of_games(kind, [game])) for game in likeliest)), None)


@cache
def _games_in_use() -> Sequence[str]:
    """Those that a page names. Outside a book, that is all of them."""
    if _pages is None:
        return _games
    named = (name.partition(".")[0] for name in _pages()["mentions"] if not looks_like_notation(name))
    mentions = set(map(spelling, named)) - set(map(spelling, [*rules, *sheets, *_modules_in(PACKAGE)]))
    mentions -= set(map(spelling, tables().listing() if mentions else ()))
    return [
        game
        for game in (_games if mentions else ())
        if mentions.intersection([game, *(spelling(name) for name, _ in _game(game))])
    ]


def tables() -> Index:
    return as_rules.in_use()


def listing() -> dict[str, Rule[..., Any]]:
    """The rules to offer by name: the book's own, and those of the games that it uses."""
    return _of_games(Rule, _games_in_use()) | rules


def find_rule(name: str) -> Rule[..., Any]:
    """The book's own rule or that of a game which it uses, or else a table, notation or any game's rule."""
    if rule := _find(name, rules):
        return rule
    # With a word in it, it may be a table's name, as "1d20 rumours" is.
    if looks_like_notation(name) and not (re.search(r"[^\W\d]{3}", name) and tables().find(name)):
        return notation(name)
    if rule := _from_game(Rule, name, _games_in_use()):
        return rule
    if tables().find(name):
        return rule_for(name)
    if rule := _from_game(Rule, name, _games):
        return rule
    for home, module in _modules_in(PACKAGE).items():
        if isinstance(vars(module).get(spelling(name)), FunctionType):
            raise RollbookError(f"{spelling(name)} in {home}.py is a plain function. Put @rule above it.")
    raise tables().why_not(name) or unknown("rule", name, [*listing(), *tables().listing()])


def _find_die(name: str) -> Rule[..., Any] | None:
    """The Python rule that a fence's heading names. A game's counts only if it gives a number."""
    if looks_like_notation(name) and name not in rules:
        return None
    own = {key: rule for key, rule in rules.items() if not isinstance(rule, TableRule)}
    if rule := _find(name, own):
        return rule
    games = _of_games(Rule, _games).items()
    return _find(
        name, {key: rule for key, rule in games if rule.function.__annotations__.get("return") is int}
    )


def find_sheet(name: str) -> Sheet:
    sheet = _find(name, sheets) or _from_game(Sheet, name, _games)
    if not sheet:
        raise unknown("sheet", name, _of_games(Sheet, _games_in_use()) | sheets)
    return sheet


def modules(of_every_game: bool = True) -> dict[str, ModuleType]:
    """The games' and the book's modules, by their names within `rollbook.games` or the rules folder.

    A message should offer only the games that the book uses.
    """
    games = [game for game in (_games if of_every_game else _games_in_use()) if _game(game)]
    theirs = {name: each for name, each in _modules_in(GAMES).items() if name.partition(".")[0] in games}
    return theirs | _modules_in(PACKAGE)


def home_of(module: str) -> str:
    """As `used` has it, where a game is whole."""
    return ".".join(module.split(".")[:3]) if module.startswith(GAMES) else module


def short_name(module: str) -> str:
    """As `modules` has it."""
    return module.removeprefix(f"{GAMES if module.startswith(GAMES) else PACKAGE}.")


def _modules_in(package: str) -> dict[str, ModuleType]:
    prefix = f"{package}."
    return {name.removeprefix(prefix): each for name, each in sys.modules.items() if name.startswith(prefix)}


def reading(rule: Rule[..., Any]) -> str:
    """How dice notation was read, in words, since dialects disagree. A named rule needs no such thing."""
    return (
        ""
        if id(rule) in _homes or isinstance(rule, TableRule)
        else say("{dice} is read as: {words}.", dice=rule.name, words=rule.summary)
    )
