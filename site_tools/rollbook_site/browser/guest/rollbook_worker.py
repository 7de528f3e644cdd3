"""The Python half of the Web Worker: it loads the book's rules and answers requests.

It keeps no reference to a JavaScript object, so that its memory can be saved and restored.
"""

import json
import marshal
import os
import sys
from _lzma import LZMADecompressor
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import TYPE_CHECKING

import js  # type: ignore[import-not-found]

if TYPE_CHECKING:
    from rollbook.book.library import Library

library: "Library"
BOOK = "/book"
PYC_HEADER = 16


class Parts:
    """Imports from the parts of the bundle, and downloads each when it is first needed."""

    def __init__(self) -> None:
        self.homes: dict[str, str] = {}
        """The part that each file is in."""
        self.files: dict[str, bytes] = {}
        """Those of the parts that have come."""

    def file_of(self, module: str, suffix: str) -> str | None:
        stem = module.replace(".", "/")
        return next(
            (file for file in (stem + suffix, f"{stem}/__init__{suffix}") if file in self.homes), None
        )

    def read(self, file: str) -> bytes:
        if file not in self.files:
            part = js.fetchPart(self.homes[file]).to_bytes()
            self.files |= marshal.loads(LZMADecompressor().decompress(part))
        return self.files[file]

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if file := self.file_of(name, ".pyc"):
            return ModuleSpec(name, self, origin=file, is_package=file.endswith("/__init__.pyc"))  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Let Python make an ordinary module."""

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = self.file_of(module.__name__, ".pyc") or ""
        exec(self.get_code(module.__name__), vars(module))

    def get_code(self, name: str) -> CodeType:
        code: CodeType = marshal.loads(self.read(self.file_of(name, ".pyc") or "")[PYC_HEADER:])
        return code

    def get_source(self, name: str) -> str | None:
        """For `linecache`, since odds are worked out from a rule's text."""
        file = self.file_of(name, ".py")
        return file and self.read(file).decode()


PARTS = Parts()
BOOK_FILES: dict[str, bytes] = {}


def read_part(path: str) -> dict[str, bytes]:
    with open(path, "rb") as part:
        return dict(marshal.load(part))


def write_book() -> None:
    for name, content in BOOK_FILES.items():
        os.makedirs(os.path.dirname(f"{BOOK}/{name}"), exist_ok=True)
        with open(f"{BOOK}/{name}", "wb") as file:
            file.write(content)


def start(book: str, engine: str) -> None:
    global library
    BOOK_FILES.update(read_part(book))
    contents = json.loads(BOOK_FILES.pop("contents.json"))
    write_book()
    PARTS.files = read_part(engine)
    for part, files in (contents["parts"] | {"engine": PARTS.files}).items():
        PARTS.homes |= dict.fromkeys(files, part)
    sys.meta_path.append(PARTS)

    from rollbook.book.library import Library
    from rollbook.core import language, progress

    language.choose(contents["language"])
    progress.listen(lambda text: js.report(text))
    library = Library(**contents["given"]).open(f"{BOOK}/rules" if BOOK_FILES else None).load()


def importing() -> Iterator[object]:
    """Do now what the first odds would, so that neither they nor any later visit has that wait."""
    for file in PARTS.homes:
        is_module = file.endswith(".pyc") and "__init__" not in file
        if is_module and file.startswith(("rollbook/book/widgets/", "rollbook/exact/")):
            yield import_module(file.removesuffix(".pyc").replace("/", "."))
    yield from exercising("(3d6kh2+1)*2")


def exercising(dice: str) -> Iterator[object]:
    """A browser compiles each part of Python when it first runs, and saved memory keeps none of that."""
    if source := PARTS.files.get("rollbook/notation/meaning.py"):  # Unless it is yet to be downloaded.
        import ast

        yield (tree := ast.parse(source))
        yield compile(tree, "", "exec")
        yield answer(json.dumps({"ask": "roller.odds", "spec": {"rule": dice}, "inputs": {}}))


WARMING = [importing()]


def restore() -> None:
    """Go on from saved memory, of which files are no part."""
    write_book()
    WARMING[0] = exercising("(3d8kh2+1)*2")


def warm_a_little() -> bool:
    """Whether there may be more to do. A roll can be answered between two steps."""
    return next(WARMING[0], None) is not None


def answer(request: str) -> str:
    from rollbook.book import requests

    return json.dumps(requests.answer(library, json.loads(request)))
