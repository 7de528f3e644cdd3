"""A draft: the text of a rule file, loaded beside a book's rules without touching them.

It imports its own copy of any that it needs, so what it adds to those rules, or changes, goes with it.
"""

import ast
import io
import linecache
import os
import sys
from functools import lru_cache
from itertools import count
from types import ModuleType
from typing import Any

from rollbook.book.library import GAMES, PACKAGE, Library
from rollbook.book.variants import Variant
from rollbook.core.errors import RollbookError, explain
from rollbook.core.language import say
from rollbook.core.repeatable import check_source
from rollbook.core.rule import Rule

FILE = "draft.py"
MOST_LETTERS = 20_000

_serials = count()


def loaded() -> list[ModuleType]:
    """The book's modules and the games'."""
    ours = f"{PACKAGE}.", f"{GAMES}."
    return [module for name, module in sys.modules.items() if name.startswith(ours)]


class Draft:
    """`beside` is the module whose folder it stands in. With `whole`, all the book's rules are loaded too."""

    def __init__(self, book: Library, code: str, beside: str, whole: bool) -> None:
        if len(code) > MOST_LETTERS:
            raise RollbookError(say("A playground holds {count} characters at most.", count=MOST_LETTERS))
        self.rules: dict[str, Rule[..., Any]] = {}
        self.imports: list[str] = []
        on_top = (each for each in loaded() if each.__package__ == PACKAGE != each.__name__)
        home = sys.modules.get(beside) or next(on_top, None)
        folder = os.path.dirname(getattr(home, "__file__", ""))
        self._module = ModuleType(f"{PACKAGE}.draft_{next(_serials)}")
        self._module.__package__ = getattr(home, "__package__", PACKAGE)
        # What is known of a function is filed under its path, so each draft has its own.
        self._module.__file__ = self._path = os.path.join(folder, f"{next(_serials)}-{FILE}")
        linecache.cache[self._path] = len(code), None, io.StringIO(code, newline=None).readlines(), self._path
        self.in_force = Variant(book, {}, lambda library: self._load(library, code, whole)).in_force

    def _load(self, library: Library, code: str, whole: bool) -> None:
        if whole:
            library.load()
        sys.modules[self._module.__name__] = self._module
        try:
            tree = ast.parse(code, self._path)
            check_source(tree, FILE)
            exec(compile(tree, self._path, "exec", dont_inherit=True), vars(self._module))
        except SyntaxError as error:
            raise RollbookError(f"{FILE}, line {error.lineno or 1}: {error.msg}") from None
        except (Exception, SystemExit) as error:
            raise explain(error) from None
        self.rules = {name: each for name, each in library.offered(self._module) if isinstance(each, Rule)}
        library.rules.update(self.rules)
        self.imports = [each.__name__ for each in loaded() if each is not self._module]
        if not self.rules:
            raise RollbookError(say("There is no rule here yet. Put @rule above a function of the dice."))


draft = lru_cache(maxsize=2)(Draft)
