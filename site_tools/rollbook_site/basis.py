"""What replies depend on that only the loaded rules can tell. This runs in the child process."""

import ast
import os
import sys
from collections.abc import Collection, Iterator
from typing import Any

import rollbook
from rollbook.book.library import PACKAGE, Library
from rollbook.core.entries import listings
from rollbook.core.errors import RollbookError

_OURS = ("rollbook", "rollbook_site", PACKAGE)
_KNOWN = ("icepool", "yaml", "_yaml", "cython_runtime")
"""These read no files of their own, so a version says all. Cython's modules come with `yaml`."""
_PURE = frozenset(
    "__future__ abc array bisect cmath collections contextlib copy dataclasses decimal enum fractions "  # noqa: SIM905
    "functools graphlib heapq itertools json keyword math numbers operator pprint re statistics string "
    "textwrap types typing unicodedata warnings".split()
)
"""Python's own modules that read no files, as `configparser` and `sqlite3` do."""


def libraries(before: Collection[str]) -> dict[str, str]:
    """Each package that has been imported from outside Python, Rollbook and the book, with its version."""
    names = (getattr(module, "__name__", name) for name, module in sys.modules.items() if name not in before)
    packages = {name.partition(".")[0] for name in names}.difference(sys.stdlib_module_names, _OURS)
    return {name: str(getattr(sys.modules.get(name), "__version__", "")) for name in sorted(packages)}


def surroundings(before: Collection[str]) -> object:
    """What of the basis can grow while the rules run."""
    return libraries(before), {path for found in listings.values() for path in found}


def _imports() -> Iterator[str]:
    """What the book's files import. Rollbook may have loaded it first, so `sys.modules` cannot tell."""
    own = [each for name, each in sys.modules.items() if name.partition(".")[0] == PACKAGE]
    for path in filter(os.path.isfile, {getattr(module, "__file__", None) or "" for module in own}):
        with open(path, "rb") as file:
            for node in ast.walk(ast.parse(file.read())):
                if isinstance(node, ast.Import):
                    yield from (each.name.partition(".")[0] for each in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield str(node.module).partition(".")[0]


def answer(library: Library, before: Collection[str]) -> dict[str, Any]:
    """Other packages are not held to a rule file's limits, and might read anything."""
    from hashlib import sha256

    try:
        offered = sorted(library.listing())  # The pages decide which games' names come first.
    except RollbookError as error:
        return {"error": str(error)}
    used, data = libraries(before), {}
    others = [name for name in used if name not in _KNOWN and not name.startswith("_cython_")]
    if others := others or sorted(sys.stdlib_module_names.intersection(_imports()) - _PURE):
        return {"error": f"The rules import {others[0]}."}
    for path, listing in (pair for found in listings.values() for pair in found.items()):
        if not path.startswith(os.path.dirname(rollbook.__file__) + os.sep) and os.path.isfile(path):
            with open(path, "rb") as file:  # It may be behind a link, where no search of the folder goes.
                data[listing.file] = sha256(file.read()).hexdigest()
    return {"rules": offered, "libraries": used, "data": data}
