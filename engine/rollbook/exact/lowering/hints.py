"""Which calls are worth a suspension point.

This is the one place where names are taken as signs, and nothing rests on it but speed. A call that is missed
runs in place, and its dice are replayed. One that is taken for no reason only makes another state.
"""

import ast
import builtins
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

from rollbook.core.cache import Cache
from rollbook.core.errors import is_authors
from rollbook.core.rule import Rule
from rollbook.exact.lowering.source import codes_in, is_lowerable

_VIEWS = {"drop_highest", "drop_lowest", "keep_highest", "keep_lowest", "only", "without"}
QUESTIONS = frozenset(["beats", "count", "faces", "highest", "lowest", "sets", "total"])
LEADING = frozenset(["draw", "roll", "shuffle", *_VIEWS])
"""The methods of ours that lead up to a question. None of them asks one that is answered to the rule."""

CHOICES = frozenset(["choose", "pick"])
ASKING = QUESTIONS | {"_combine", "_take_turns", "pick"}
"""The engine's own functions that end with one question, and give its answer."""

_SIGNS = (ASKING - {"count"}) | CHOICES | {"__init__", "dice", "draw", "roll"}
_QUIET = {name for kind in (list, dict, set, str) for name in dir(kind)} - {"__init__", "count"}
_QUIET |= _VIEWS | {"chance", "given", "mean", "median", "most_common", "odds", "of"}
_THROWING = frozenset(["draw", "note", "roll", "shuffle"])
_UNKNOWN: Any = object()
_SUSPENDING: Cache[tuple[bool, object]] = Cache(20_000)


def may_roll(function: object, seen: set[object] | None = None) -> bool:
    """Whether a function's names suggest dice, or those of a function or a method that it names."""
    seen = set() if seen is None else seen
    if type(function) is not FunctionType or not is_lowerable(function) or function in seen:
        return isinstance(function, Rule)
    seen.add(function)
    codes = list(codes_in(function.__code__))
    names = {name for code in codes for name in code.co_names}
    if names & _SIGNS or any("dice" in code.co_varnames + code.co_freevars for code in codes):
        return True
    classes = [c for c in function.__globals__.values() if isinstance(c, type) and is_authors(c.__module__)]
    homes = [function.__globals__, *map(vars, classes)]
    return any(may_roll(home[name], seen) for home in homes for name in names & home.keys())


def suspends(callee: Any) -> bool:
    """Asked as the code runs, once it is known what is called."""
    function: Any = callee.__func__ if type(callee) is MethodType else callee
    if (kind := type(function)) is FunctionType:
        if not (known := _SUSPENDING.get(id(code := function.__code__))):
            is_asking = code.co_name in ASKING and not is_authors(function.__module__ or "")
            known = _SUSPENDING.keep(id(code), (is_asking or may_roll(function), code), 1)
        return known[0]
    if kind is partial:
        return suspends(function.func)
    if isinstance(function, type):
        return is_authors(function.__module__) and suspends(function.__init__)  # type: ignore[misc]
    if isinstance(function, Rule):
        return True
    return callable(function) and is_authors(kind.__module__) and suspends(kind.__call__)


def suspends_or_chooses(callee: Any) -> bool:
    return suspends(callee) or (type(callee) is MethodType and callee.__name__ in CHOICES)


def verdict(call: ast.Call, home: dict[str, Any], variables: set[str]) -> bool | None:
    """Whether to suspend at a call. None leaves it to `suspends`."""
    is_given_dice = any(getattr(each, "id", "") == "dice" for each in (*call.args, *_named(call)))
    if (value := _global(call.func, home, variables)) is not _UNKNOWN:
        return suspends(value) or (is_given_dice and type(value) is FunctionType and is_lowerable(value))
    if type(call.func) is not ast.Attribute or is_given_dice:
        return is_given_dice or None
    is_thrown = call.func.attr in _THROWING and getattr(call.func.value, "id", "") == "dice"
    return False if is_thrown or call.func.attr in _QUIET else None


def _named(call: ast.Call) -> list[ast.expr]:
    return [each.value for each in call.keywords]


def _global(node: ast.AST, home: dict[str, Any], variables: set[str]) -> Any:
    if type(node) is ast.Attribute and type(module := _global(node.value, home, variables)) is ModuleType:
        return vars(module).get(node.attr, _UNKNOWN)
    if type(node) is ast.Name and node.id not in variables:
        return home.get(node.id, vars(builtins).get(node.id, _UNKNOWN))
    return _UNKNOWN
