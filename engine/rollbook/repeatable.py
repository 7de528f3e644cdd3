"""Refusing rules that could give two answers for the same dice. Replaying them would not always show it."""

import ast
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import Any

from rollbook.errors import RollbookError

_MODULES = frozenset(
    "_random calendar datetime glob http importlib io js multiprocessing os pathlib pyodide random secrets "  # noqa: SIM905
    "shutil socket subprocess sys tempfile threading time urllib uuid".split()
)
_BUILTINS = frozenset(["__import__", "hash", "id", "input", "open"])
_WHY = (
    "A rule must give the same result for the same dice, so take chance from `dice` and the rest from inputs."
)


def check_source(tree: ast.Module, place: str) -> None:
    """Refuse a rule file that reaches for chance, the clock, files or changing globals."""
    own = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    for node in ast.walk(tree):
        found: list[str] = []
        if isinstance(node, ast.Import):
            found = [f"imports {a.name}" for a in node.names if a.name.partition(".")[0] in _MODULES]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            found = [f"imports {node.module}"] if str(node.module).partition(".")[0] in _MODULES else []
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            found = [f"calls {node.func.id}()"] if node.func.id in _BUILTINS - own else []
        elif isinstance(node, ast.Global):
            found = [f"changes the global {node.names[0]}"]
        if found:
            raise RollbookError(f"{place}, line {getattr(node, 'lineno', 1)}: this file {found[0]}. {_WHY}")


def check_function(function: Callable[..., Any], seen: set[object] | None = None) -> None:
    """Refuse a rule, from any file, that uses `random` or the clock, itself or through its helpers."""
    seen = set() if seen is None else seen
    if not isinstance(function, FunctionType) or function in seen:
        return
    seen.add(function)
    for name in _names(function.__code__):
        value = function.__globals__.get(name)
        value = getattr(value, "__wrapped__", value)
        module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        module = module or type(getattr(value, "__self__", None)).__module__
        if module in ("random", "secrets", "time", "uuid"):
            raise RollbookError(f"{function.__name__} uses {module}. {_WHY}")
        if module == function.__module__ and callable(value):
            check_function(value, seen)


def _names(code: CodeType) -> set[str]:
    import dis

    names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return names.union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))
