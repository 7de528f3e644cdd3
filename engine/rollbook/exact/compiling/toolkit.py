"""What compiled code calls. It reaches this module by `ours(name)`, which no name of an author's can hide."""

from builtins import NameError, all, any, bool, iter, len, max, min, next, set, super, tuple  # noqa: UP029
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any, NamedTuple

from rollbook.core.cache import Cache
from rollbook.core.errors import is_authors
from rollbook.core.rule import Rule
from rollbook.core.values import Ranked, Token, as_result, identity
from rollbook.exact.compiling.cuts import QUESTIONS, may_roll
from rollbook.exact.compiling.matching import see_only_matches
from rollbook.exact.compiling.plans import Plan
from rollbook.exact.guarding.sets import loosened

__all__ = [
    "NameError",
    "all",
    "any",
    "bool",
    "iter",
    "len",
    "loosened",
    "max",
    "min",
    "next",
    "set",
    "super",
    "tuple",
]

_WHOLE = {int}
END, UNBOUND = Token(), Token()
ASKING = QUESTIONS | {"_combine", "_take_turns", "draw", "filled_in", "pick"}
"""The engine's own functions that end with one question, and give its answer."""
_PAUSING: Cache[tuple[bool, object]] = Cache(20_000)


def pauses(callee: Any) -> bool:
    """Whether a call is worth a state of its own."""
    if type(callee) is BuiltinFunctionType:
        return False
    function = callee.__func__ if type(callee) is MethodType else callee
    if type(function) is FunctionType:
        known = _PAUSING.get(id(code := function.__code__))
        if not known:
            is_asking = code.co_name in ASKING and not is_authors(function.__module__ or "")
            known = _PAUSING.keep(id(code), (is_asking or may_roll(function), code), 1)
        return known[0]
    if type(function) is partial:
        return pauses(function.func)
    if isinstance(function, type):
        return is_authors(function.__module__) and pauses(function.__init__)  # type: ignore[misc]
    kind = type(function)
    return isinstance(function, Rule) or (
        is_authors(kind.__module__) and callable(function) and pauses(kind.__call__)
    )


class Reader(Token):
    """A plan, compiled. `callers` is the place, from 1, of the caller's reading among its values."""

    function: Callable[..., tuple[Any, ...]]

    def __init__(self, plan: Plan, callers: int) -> None:
        self.descending = plan.descending
        self.is_every_item = plan.is_every_item
        self.is_single = plan.is_single
        self.sees_only_matches = see_only_matches(plan.readings)
        self.reads_nothing = not plan.readings
        self._callers = callers
        self._alone = Reading(self, ())

    def given(self, *values: Any) -> "Reading | None":
        if self._callers and values[self._callers - 1] is None:
            return None
        return Reading(self, values) if values else self._alone


class Reading(NamedTuple):
    reader: Reader
    values: tuple[Any, ...]

    def __call__(self, items: Sequence[Any]) -> tuple[Any, ...]:
        return self.reader.function(items, *self.values)

    def key(self, items: Sequence[Any]) -> Hashable:
        """Equal for lists that read alike. It raises where that cannot be told."""
        if self.reader.is_single:
            return identity(as_result(self(items)))  # type: ignore[no-any-return]
        return repr(self.reader.function(items, *self.values))  # Only numbers, words and ranks are in it.


class Table(dict[Any, Any]):
    """A dict that is never changed."""


def constant(items: list[Any] | dict[Any, Any]) -> tuple[Any, ...] | Table:
    return Table(items) if isinstance(items, dict) else tuple(items)


def kind_of(items: Sequence[Any]) -> int:
    """Sorting loses nothing where equal items are the same, and does not fail."""
    kinds = set(map(type, items))
    if kinds == _WHOLE:
        return 1
    if len(kinds) > 1 or not all(kind in (int, str, bool) or issubclass(kind, Ranked) for kind in kinds):
        raise TypeError
    return id(kinds.pop()) if kinds else 0


def in_rank(items: Sequence[Any], descending: bool = False) -> list[Any]:
    kind_of(items)
    return sorted(items, reverse=descending)


def distinct(items: Sequence[Any]) -> list[Any]:
    kind_of(items)
    return sorted(set(items))


def exact_sum(items: Sequence[Any]) -> Any:
    if type(total := sum(items)) not in (int, Fraction):
        raise TypeError
    return total


def positive(size: int) -> int:
    if size <= 0:
        raise ValueError
    return size


class count:
    """Stands in for `itertools.count`, whose progress cannot be read."""

    def __init__(self, start: Any = 0, step: Any = 1) -> None:
        self.next, self.step = start, step

    def __iter__(self) -> "count":
        return self

    def __next__(self) -> Any:
        number, self.next = self.next, self.next + self.step
        return number


class cycle:
    """Stands in for `itertools.cycle`, likewise."""

    def __init__(self, items: Iterable[Any], /) -> None:
        self.unseen = iter(items)
        self.seen: list[Any] = []

    def __iter__(self) -> "cycle":
        return self

    def __next__(self) -> Any:
        if (item := next(self.unseen, END)) is END:
            if not self.seen:
                raise StopIteration
            item = self.seen.pop(0)
        self.seen.append(item)
        return item
