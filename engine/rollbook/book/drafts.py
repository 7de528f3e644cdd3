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
from types import CodeType, ModuleType
from typing import Any

from rollbook.book.library import GAMES, PACKAGE, Library
from rollbook.book.variants import Variant, run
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
        self._name, self._package = f"{PACKAGE}.draft_{next(_serials)}", getattr(home, "__package__", PACKAGE)
        # What is known of a function is filed under its path, so each draft has its own.
        self._code, self._path = code, os.path.join(folder, f"{next(_serials)}-{FILE}")
        linecache.cache[self._path] = len(code), None, io.StringIO(code, newline=None).readlines(), self._path
        self.in_force = Variant(book, {}, lambda library: self._load(library, whole)).in_force

    def get_code(self, _name: str) -> CodeType:
        """A draft is its module's loader."""
        check_source(tree := ast.parse(self._code, self._path), FILE)
        return compile(tree, self._path, "exec", dont_inherit=True)

    def _load(self, library: Library, whole: bool) -> None:
        """It is loaded again for each value of a constant that a question sweeps."""
        if whole:
            library.load()
        module = sys.modules[self._name] = ModuleType(self._name)
        vars(module).update(__package__=self._package, __file__=self._path, __loader__=self)
        try:
            run(self.get_code(self._name), module)
        except SyntaxError as error:
            raise RollbookError(f"{FILE}, line {error.lineno or 1}: {error.msg}") from None
        except (Exception, SystemExit) as error:
            raise explain(error) from None
        rules = {name: each for name, each in library.offered(module) if isinstance(each, Rule)}
        if not rules:
            raise RollbookError(say("There is no rule here yet. Put @rule above a function of the dice."))
        library.rules.update(rules)
        if not self.rules:
            self.rules, self.imports = rules, [each.__name__ for each in loaded() if each is not module]


draft = lru_cache(maxsize=2)(Draft)
