"""A book's rules folder, made importable as the package `rules`."""

import ast
import importlib
import os
import re
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType

from rollbook.core import limits
from rollbook.core.errors import RollbookError
from rollbook.core.repeatable import check_source

PACKAGE = "rules"
"""A book's modules are imported under this name, wherever its folder is."""


def rule_files(folder: str | os.PathLike[str]) -> list[str]:
    """The modules in a rules folder. Editors' hidden and backup files are not among them."""
    found = []
    for root, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if "." not in name and name != "__pycache__"]
        found += [
            os.path.relpath(os.path.join(root, name), folder).replace(os.sep, "/")
            for name in names
            if name.lower().endswith(".py") and not name.startswith((".", "#", "~"))
        ]
    return sorted(found)


class _Source(SourceFileLoader):
    """Compiles from source every time: cached bytecode misses an edit made within the same second."""

    def get_code(self, fullname: str) -> CodeType:
        place = f"{fullname.rpartition('.')[0].replace('.', '/')}/{os.path.basename(self.path)}".lstrip("/")
        if os.path.getsize(self.path) > limits.FILE_BYTES:
            raise _explained(f"{place} is over {limits.FILE_BYTES:,} bytes. Split it up.")
        try:
            tree = ast.parse(self.get_data(self.path), self.path)
            check_source(tree, place)
            return compile(tree, self.path, "exec", dont_inherit=True)
        except SyntaxError as error:
            source = f"\n    {error.text.strip()}" if error.text else ""
            advice = ". Save the file as UTF-8." if re.search("null bytes|utf-8", error.msg) else source
            raise _explained(f"{place}, line {error.lineno or 1}: {error.msg}{advice}") from None
        except ValueError as error:
            raise _explained(f"{place} cannot be read ({error}). Save it as UTF-8.") from None
        except RollbookError as error:
            raise _explained(str(error)) from None


def _explained(message: str) -> RollbookError:
    error = RollbookError(message)
    error.explained = True
    return error


class Finder:
    """Finds `rules.helpers`, and lets a rule file say plain `import helpers` for the same module."""

    def __init__(self, folder: str) -> None:
        self.paths: dict[str, str | None] = {PACKAGE: None}
        self.packages = {PACKAGE}
        for file in rule_files(folder):
            parts = [PACKAGE, *file[:-3].replace(".", "_").split("/")]
            self.packages.update(".".join(parts[:end]) for end in range(1, len(parts)))
            self.paths[".".join(parts).removesuffix(".__init__")] = os.path.join(folder, file)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name in self.paths or name in self.packages:
            file = self.paths.get(name)
            loader = _Source(name, file) if file else None
            spec = ModuleSpec(name, loader, origin=file, is_package=name in self.packages)
            spec.has_location = bool(file)
            return spec
        own = f"{PACKAGE}.{name}"
        is_taken = name.partition(".")[0] in (*sys.stdlib_module_names, "icepool", "rollbook")
        is_ours = not is_taken and (own in self.paths or own in self.packages)
        return ModuleSpec(name, self) if is_ours else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Let Python make an ordinary module."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(f"{PACKAGE}.{module.__name__}")
