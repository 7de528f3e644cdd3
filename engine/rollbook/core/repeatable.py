"""Refusing, as it is loaded, a rule file that could give two answers for the same dice."""

import ast
from collections.abc import Iterable, Sequence

from rollbook.core.errors import REPEATABLE, RollbookError

_MODULES = frozenset(
    "_random calendar datetime glob http importlib io js multiprocessing os pathlib pyodide random secrets "  # noqa: SIM905
    "shutil socket subprocess sys tempfile threading time urllib uuid".split()
)
CHANCY = frozenset(["_random", "random", "secrets", "time", "uuid"])
"""What a rule may not use, wherever its file is."""
_BUILTINS = frozenset(["__import__", "hash", "id", "input", "open"])
_SUSPECTS = frozenset(
    [ast.Call, ast.Compare, ast.For, ast.Global, ast.Import, ast.ImportFrom, ast.comprehension]
)


def check_source(tree: ast.AST, place: str) -> None:
    """Refuse a rule file that reaches for chance, the clock, files or changing globals."""
    check_nodes(list(ast.walk(tree)), place)


def check_nodes(nodes: Sequence[ast.AST], place: str, defined: Iterable[str] = ()) -> None:
    own = {*defined, *[node.name for node in nodes if type(node) is ast.FunctionDef]}
    own |= {"hash"} if "__hash__" in own else set()
    for node in [each for each in nodes if type(each) in _SUSPECTS]:
        found: list[str] = []
        if isinstance(node, ast.Import):
            found = [f"imports {a.name}" for a in node.names if a.name.partition(".")[0] in _MODULES]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            found = [f"imports {node.module}"] if str(node.module).partition(".")[0] in _MODULES else []
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            found = [f"calls {node.func.id}()"] if node.func.id in _BUILTINS - own else []
        elif isinstance(node, ast.Global):
            found = [f"changes the global {node.names[0]}"]
        elif isinstance(node, ast.For | ast.comprehension) and _has_no_order(node.iter):
            found, node = (
                ["loops over a set, whose order changes from run to run, and not a tuple"],
                node.iter,
            )
        elif isinstance(node, ast.Compare) and (name := _unasked(node.left)):
            raise RollbookError(f"{place}, line {node.lineno}: .{name} needs its brackets, as in .{name}().")
        if found:
            raise RollbookError(
                f"{place}, line {getattr(node, 'lineno', 1)}: this file {found[0]}. {REPEATABLE}"
            )


def _has_no_order(node: ast.expr) -> bool:
    """Whether this is a set written with anything but whole numbers, which are hashed alike everywhere."""
    return isinstance(node, ast.Set) and not all(
        isinstance(each, ast.Constant) and type(each.value) is int for each in node.elts
    )


def _unasked(node: ast.expr) -> str:
    """The question in `dice.roll(…).total`, which would be unequal to everything and raise nothing."""
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Call):
        return node.attr if getattr(node.value.func, "attr", "") == "roll" else ""
    return ""
