"""The values that rules take and return: how they are told apart, ordered and written."""

import dataclasses
from collections.abc import Callable, Iterable
from enum import Enum
from fractions import Fraction
from functools import cached_property, cmp_to_key, lru_cache
from types import FunctionType
from typing import Any

from rollbook.core.entries import name_of
from rollbook.core.errors import RollbookError
from rollbook.core.language import later, numeral, say


class Ranked(Enum):
    """An enum whose members compare in declared order. Each prints as its label, and equals it."""

    @cached_property
    def rank(self) -> int:
        return list(type(self)).index(self)

    @cached_property
    def _label(self) -> str:
        return label(self)

    def __str__(self) -> str:
        return self._label

    def __hash__(self) -> int:
        return hash(self._label)

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is str and other == self._label)

    def _lead(self, other: object) -> int:
        if type(other) is type(self):
            return self.rank - other.rank
        for member in type(self):
            if member == other:
                return self.rank - member.rank
        raise TypeError(f"{other!r} is not a {type(self).__name__}, so it has no place in their order")

    def __lt__(self, other: "Ranked | str") -> bool:
        return self._lead(other) < 0

    def __le__(self, other: "Ranked | str") -> bool:
        return self._lead(other) <= 0

    def __gt__(self, other: "Ranked | str") -> bool:
        return self._lead(other) > 0

    def __ge__(self, other: "Ranked | str") -> bool:
        return self._lead(other) >= 0


class Token:
    """An object that never changes and equals only itself, so it may stand among plain values."""


class NotPlain(RollbookError):
    """A value that could change, and so cannot be remembered or counted."""


_NUMBERS = (int, float, Fraction)
_WHOLE = frozenset([int])
_OWN_KEY = frozenset([int, str, type(None)])


def identity(value: Any) -> Any:
    """A key that is equal only for values that no rule could tell apart, as it can `True` and `1`."""
    return value if type(value) in _OWN_KEY else _keyer(type(value))(value)  # type: ignore[arg-type]


@lru_cache(maxsize=1024)
def _keyer(kind: type) -> Callable[[Any], Any]:
    def of_parts(parts: Any) -> Any:
        return (kind, *parts) if _OWN_KEY.issuperset(map(type, parts)) else (kind, *map(identity, parts))

    if issubclass(kind, Token):
        return lambda value: value
    if issubclass(kind, Enum):
        return lambda member: (kind, id(member))
    if kind is range:
        return lambda numbers: (kind, numbers.start, numbers.stop, numbers.step)
    if issubclass(kind, int | float | Fraction | str):
        return lambda value: (kind, value)
    if issubclass(kind, tuple):
        return of_parts
    if issubclass(kind, frozenset):
        return lambda members: (frozenset, frozenset(map(identity, members)))
    if is_frozen(kind):
        names = field_names(kind) or ()
        return lambda value: of_parts([getattr(value, name) for name in names])
    advice = "Use numbers, strings, bools, enums, and tuples and frozen dataclasses of them."
    if dataclasses.is_dataclass(kind):
        advice = "Write @dataclass(frozen=True) above its class."
    raise NotPlain(f"A {kind.__name__} cannot be a rule's input or result, or a die's face. {advice}")


def is_plain(value: Any) -> bool:
    try:
        identity(value)
    except NotPlain:
        return False
    return True


def is_frozen(kind: type) -> bool:
    return bool(getattr(vars(kind).get("__dataclass_params__"), "frozen", False))


def as_result(value: Any) -> Any:
    """What a rule returned, with each list in it taken as a tuple."""
    kind = type(value)
    if kind is list or kind is tuple:
        return tuple(value if _OWN_KEY.issuperset(map(type, value)) else map(as_result, value))
    if kind in _OWN_KEY or isinstance(value, Token | Enum):
        return value
    try:
        identity(value)
    except NotPlain:
        if isinstance(value, tuple):
            return tuple.__new__(kind, map(as_result, value))
        if not is_frozen(kind):
            raise
        copied = object.__new__(kind)
        for name, part in fields(value).items():
            object.__setattr__(copied, name, as_result(part))
        return copied
    return value


def is_number(value: object) -> bool:
    return type(value) is int or (isinstance(value, _NUMBERS) and not isinstance(value, (bool, Enum)))


def field_names(kind: type) -> tuple[str, ...] | None:
    """The fields of a dataclass or a named tuple."""
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    return getattr(kind, "_fields", None) if issubclass(kind, tuple) else None


def fields(value: object) -> dict[str, Any]:
    """A result's fields by name. A plain value is the field `result`."""
    names = field_names(type(value))
    return {"result": value} if names is None else {name: getattr(value, name) for name in names}


def level(value: Any) -> tuple[Any, ...]:
    """How high a value ranks, among any mix of values: numbers, then enums as declared, then words.

    A number ranks by its size, an `IntEnum` too, and a class with a `<` of its own ranks by that.
    """
    if isinstance(value, _NUMBERS):
        return 0, value
    kind = type(value)
    if isinstance(getattr(kind, "__lt__", None), FunctionType) and not isinstance(value, Ranked):
        return 3, (5, kind.__name__, _BY_LESS_THAN(value))
    if isinstance(value, Enum):
        return as_declared(value)
    if isinstance(value, tuple):
        return 3, *map(level, value)
    if dataclasses.is_dataclass(value):
        return 3, *[level(getattr(value, each.name)) for each in dataclasses.fields(value) if each.compare]
    return as_declared(value)


_BY_LESS_THAN = cmp_to_key(lambda a, b: bool(b < a) - bool(a < b))  # type: ignore[operator]


def as_declared(value: Any) -> tuple[Any, ...]:
    """A sort key that follows only how a value is written. Seeds pick faces in this order, so it is fixed."""
    if isinstance(value, Enum):
        names = type(value)._member_names_
        return 1, type(value).__name__, names.index(value._name_) if value._name_ in names else -1
    if isinstance(value, _NUMBERS):
        return 0, value
    if isinstance(value, str):
        return 2, value
    if isinstance(value, tuple):
        return 3, *map(as_declared, value)
    if dataclasses.is_dataclass(value):
        return 3, *map(as_declared, fields(value).values())
    return 4, label(value)


def order(value: Any) -> tuple[Any, ...]:
    """A sort key: by rank, and in one fixed order among different values that rank alike."""
    return level(value), as_declared(value), type(value).__name__


def in_order(values: Iterable[Any]) -> tuple[Any, ...]:
    listed = list(values)
    listed.sort(key=None if _WHOLE.issuperset(map(type, listed)) else order)
    return tuple(listed)


def words(name: str) -> str:
    return name.replace("_", " ").strip()


def has_own_words(value: object) -> bool:
    return any("__str__" in vars(kind) for kind in type(value).__mro__[:-1])


def label(value: Any, local: bool = False) -> str:
    """A value's name in fences, links and saves. It is the same in every language, unless `local`."""
    if type(value) is int or type(value) is str:
        return str(value)
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else words(str(value.name)).lower()
    word = say if local else str
    if isinstance(value, bool):
        return word(later("yes") if value else later("no"))
    if value is None:
        return word(later("none"))
    if isinstance(value, float):
        text = f"{value:.12g}" if abs(value) >= 1000 else f"{value:.6g}"
        return numeral(text) if local else text
    if has_own_words(value):
        return str(value)
    if (name := name_of(value)) is not None:
        return name
    if field_names(type(value)) is not None:
        return ", ".join(f"{words(name)} {label(part, local)}" for name, part in fields(value).items())
    if isinstance(value, tuple | frozenset):
        parts = value if isinstance(value, tuple) else sorted(value, key=order)
        texts = (f"({label(p, local)})" if type(p) is tuple else label(p, local) for p in parts)
        return ", ".join(texts) or word(later("nothing"))
    return str(value)


def shown(value: Any) -> str:
    """A value as a reader sees it. An author's own words are left as they are."""
    return label(value, local=True)


def to_data(value: Any) -> Any:
    """A value as JSON holds it. `rollbook.core.inputs` reads it back."""
    if isinstance(value, Enum):
        return label(value)
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, Fraction) and value.denominator == 1:
        return value.numerator
    if field_names(type(value)) is not None:
        return {name: to_data(part) for name, part in fields(value).items()}
    if isinstance(value, tuple | frozenset):
        return [to_data(p) for p in (value if isinstance(value, tuple) else sorted(value, key=order))]
    return str(value)
