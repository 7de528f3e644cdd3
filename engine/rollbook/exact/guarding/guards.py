"""While odds are worked out, an author's sets and enums are replaced by ones that notice two common slips."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from rollbook.core.errors import RollbookError
from rollbook.core.values import Ranked, label
from rollbook.exact.guarding.traits import traits_of
from rollbook.exact.lowering import runtime
from rollbook.exact.lowering.preparing import prepared
from rollbook.exact.lowering.source import adopt, codes_in, source_of
from rollbook.exact.lowering.syntax import MARK, Function, bare, built, call, ours, walk


class Guards:
    def __init__(self) -> None:
        self._swaps: list[tuple[Any, str, Any, Any]] = []
        self._is_on = False

    def _add(self, owner: Any, attribute: str, old: Any, new: Any) -> None:
        self._swaps.append((owner, attribute, old, new))
        if self._is_on:
            setattr(owner, attribute, new)

    @contextmanager
    def switched(self, on: bool) -> Iterator[None]:
        before = self._is_on
        self._switch(on)
        try:
            yield
        finally:
            self._switch(before)

    def _switch(self, on: bool) -> None:
        for owner, attribute, old, new in self._swaps if on != self._is_on else ():
            setattr(owner, attribute, new if on else old) if on or old else delattr(owner, attribute)
        self._is_on = on

    def add_enum(self, kind: type[Enum]) -> None:
        if issubclass(kind, Ranked | str) or not list(kind) or "__eq__" in vars(kind):
            return
        equals = kind.__eq__

        def is_equal(member: Enum, other: object) -> Any:
            if type(other) is str and other == label(member):
                raise RollbookError(
                    f"{kind.__name__}.{member.name} never equals the word {other!r}. Compare it with a "
                    f"member, or make {kind.__name__} a subclass of Ranked or StrEnum."
                )
            return equals(member, other)

        self._add(kind, "__eq__", None, is_equal)
        self._add(kind, "__ne__", None, lambda member, other: not member == other)  # noqa: SIM201

    def add_function(self, function: FunctionType) -> None:
        node, shared, code = source_of(function)
        if not node:
            return
        traits, home = traits_of(node), function.__globals__
        names = frozenset(name for name in traits.lines if type(home.get(name)) in (set, frozenset))
        if (traits.is_setting or names) and (
            new := _guarded(node, code, shared, names, home.get("__name__", ""))
        ):
            self._add(function, "__code__", code, new)


def _called(node: ast.AST) -> str:
    return getattr(node.func, "id", "") if type(node) is ast.Call else ""


@lru_cache(maxsize=256)
def _guarded(
    node: Function, code: CodeType, shared: frozenset[str], names: frozenset[str], module: str
) -> Any:
    """The same function, with each set loosened unless its order plainly cannot be seen."""
    if not (tree := prepared(node, code.co_qualname)):
        return None
    tree.args, tree.decorator_list, tree.returns = bare(tree.args), [], None
    made: list[ast.expr] = []

    def loosened(part: Any) -> Any:
        is_named = type(part) is ast.Name and part.id in names and type(part.ctx) is ast.Load
        if not (is_named or isinstance(part, ast.Set | ast.SetComp) or _called(part) in ("set", "frozenset")):
            return part
        place = map(ast.Constant, (code.co_filename, module, part.lineno))
        made.append(ast.copy_location(call(ours("loosened"), part, *place), part))
        return made[-1]

    for user in walk(tree):
        is_blind = _called(user) in ("len", "max", "min", "sorted") and not user.keywords  # type: ignore[attr-defined]
        if not is_blind and not isinstance(user, ast.Compare):
            for field, value in ast.iter_fields(user):
                setattr(user, field, list(map(loosened, value)) if type(value) is list else loosened(value))
    if not made:
        return None
    [new] = built([tree], code, code.co_freevars, {MARK: runtime})
    adopt(codes_in(new), [tree], shared)
    return new if new.co_freevars == code.co_freevars else None
