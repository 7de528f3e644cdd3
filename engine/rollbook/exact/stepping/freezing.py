"""A rule's variables as a key that can be hashed.

Two keys are equal only if no rule could tell the variables apart. In a key, a whole number, a word or `None`
stands for itself, a `Const` for something that does not change, and a tuple for an object that the run made:
a function that will make it again, and its parts. Those objects are numbered as they are met, so that one
which is met twice is made once.
"""

import gc
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from itertools import islice
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType
from typing import Any

from rollbook.core.dice import Dice
from rollbook.core.die import Die
from rollbook.core.errors import is_authors
from rollbook.core.odds import Odds
from rollbook.core.rule import Rule
from rollbook.core.values import NotPlain, Token, identity, is_frozen
from rollbook.exact.compiling.finding import source_of
from rollbook.exact.compiling.toolkit import Reading, Table
from rollbook.exact.guarding.sets import LooseFrozenSet, LooseSet
from rollbook.exact.guarding.world import World, slots_of
from rollbook.exact.stepping import thawing
from rollbook.exact.stepping.thawing import Const, Frozen, partial_of
from rollbook.exact.stepping.tidying import Filling

RAW = frozenset([int, str, type(None)])
_VALUES = (float, complex, bytes, range, Fraction, Decimal)
_VIEWS: dict[type, Any] = {type(view({})): view for view in (dict.keys, dict.values, dict.items)}
_WALKS: dict[type, Any] = {type(iter(view({}))): view for view in (dict.keys, dict.values, dict.items)}
_TRIMMED = {type(iter(each)) for each in ((), "", "é", set[int]())}


class Unfreezable(BaseException):
    """Something whose insides cannot be read. The rule goes on without a state, until it is gone."""


class _Ways(dict[type, Callable[[Any], Any]]):
    """How each kind of thing is frozen."""

    def __init__(self, find: Callable[[type], Callable[[Any], Any]]) -> None:
        self._find = find

    def __missing__(self, kind: type) -> Callable[[Any], Any]:
        return self.setdefault(kind, self._find(kind))


class Freezer:
    def __init__(self, world: World, dice: Dice) -> None:
        self.objects: list[Any] = []
        """Those in the last key, by number."""
        self.work = 0
        self._world = world
        self._dice = dice
        self._numbers: dict[int, Frozen] = {}
        self._known = {id(each): Const(each) for each in (True, False, ..., NotImplemented, dice)}
        self._values: dict[Hashable, Const] = {}
        self._ways = _Ways(self._way_for)

    def freeze(self, values: Iterable[Any]) -> Frozen:
        if self.objects:
            self.objects, self._numbers = [], {}
        parts = []
        try:
            for v in values:  # Quicker than a comprehension, before Python 3.12.
                parts.append(v if (kind := type(v)) in RAW else self._known.get(id(v)) or self._ways[kind](v))
        except RecursionError:
            raise Unfreezable from None
        return tuple(parts)

    def each(self, values: Sequence[Any]) -> Sequence[Any]:
        """A part of a different key for each."""
        parts = self.freeze(values)
        return [self.freeze([each])[0] for each in values] if self.objects else parts

    def _all(self, values: Iterable[Any]) -> list[Any]:
        parts = []
        for v in values:
            parts.append(v if (kind := type(v)) in RAW else self._known.get(id(v)) or self._ways[kind](v))
        self.work += len(parts) + 6
        return parts

    def _way_for(self, kind: type) -> Callable[[Any], Any]:
        way, outliving = self._way(kind), self._world.outliving

        def by_identity(value: Any) -> Any:
            return self._numbers.get(id(value)) or (
                self._itself(value) if id(value) in outliving else way(value)
            )

        if self._world.by_identity or not _is_a_value(kind):
            return by_identity
        is_tuple = issubclass(kind, tuple)
        if is_tuple == bool(kind.__dictoffset__) or slots_of(kind) or kind is Reading:
            return way
        seen: dict[Frozen, Const] = {}

        def of_tuple(items: Any) -> Any:
            parts = items if kind is tuple and RAW.issuperset(map(type, items)) else tuple(self._all(items))
            if tuple in map(type, parts):
                return thawing.made, partial_of(thawing.tuple_, kind), *parts
            return seen.get(parts) or seen.setdefault(parts, self._itself(items))

        def of_record(record: Any) -> Any:
            fields = record.__dict__
            parts = self._all(fields.values())
            if tuple in map(type, parts):
                filling = partial_of(thawing.fill_dict, tuple(fields))
                return thawing.made, partial_of(thawing.filled, kind, filling), *parts
            return seen.get(key := (*parts, *fields)) or seen.setdefault(key, self._itself(record))

        return of_tuple if is_tuple else of_record

    def _way(self, kind: type) -> Callable[[Any], Any]:
        exactly: dict[type, Callable[[Any], Any]] = {
            list: lambda items: (thawing.list_, *self._all(self._numbered(items))),
            dict: self._dict,
            Counter: self._dict,
            Filling: self._dict,
            Table: lambda pairs: self._fixed(pairs, thawing.table, [*pairs, *pairs.values()]),
            set: self._set,
            LooseSet: self._set,
            frozenset: self._set,
            LooseFrozenSet: self._set,
            FunctionType: self._function,
            CellType: self._cell,
            Reading: self._reading,
            Die: lambda die: self._alike(die, die),
            MethodType: lambda bound: (
                thawing.made,
                MethodType,
                *self._all([bound.__func__, bound.__self__]),
            ),
            partial: lambda f: (thawing.made, thawing.partial_, *self._all([f.func, f.args, f.keywords])),
            Rule: lambda rule: self._fixed(rule, Rule, [rule.function, rule.name]),
            slice: lambda part: self._fixed(part, slice, [part.start, part.stop, part.step]),
            super: lambda above: (thawing.made, super, *self._all([above.__thisclass__, above.__self__])),
            BuiltinFunctionType: self._built_in,
        }
        if kind in exactly:
            return exactly[kind]
        if kind in _VALUES:
            return lambda value: self._alike((kind, repr(value)), value)
        if issubclass(kind, Token | Enum | Odds | ModuleType | type) or kind.__name__.endswith("_descriptor"):
            return self._itself
        if issubclass(kind, tuple) and not kind.__dictoffset__:
            return lambda items: self._fixed(items, thawing.tuple_, items, kind)
        if issubclass(kind, BaseException):
            return self._error
        if kind in _VIEWS or kind in _WALKS or kind in _TRIMMED:
            return self._walk
        if issubclass(kind, Dice) or kind.__module__ == "itertools":  # Only some Pythons can copy the latter.
            return _refuse
        if all(map(_is_plain_class, kind.__mro__)):
            return partial(self._object, slots_of(kind), _is_a_value(kind))
        return self._reduced

    def _numbered(self, value: Any) -> Any:
        self._numbers[id(value)] = thawing.again, len(self.objects)
        self.objects.append(value)
        return value

    def _made_last(self, value: Any, key: Frozen) -> Frozen:
        """An object that is made from its parts, and so numbered after them, unless one of them holds it."""
        if inner := self._numbers.get(id(value)):
            return thawing.within, key, inner
        self._numbered(value)
        return thawing.numbered, key

    def _itself(self, value: Any) -> Const:
        if isinstance(value, type) and "<locals>" in value.__qualname__:
            self._world.admit(value)  # Every branch will share it.
        return self._known.get(id(value)) or self._known.setdefault(id(value), Const(value))

    def _alike(self, key: Hashable, value: Any) -> Const:
        """One object stands for all that are equal to it."""
        return self._values.get(key) or self._values.setdefault(key, self._itself(value))

    def _fixed(self, value: Any, make: Any, parts: Iterable[Any], *details: Any) -> Any:
        """Something that never changes, though its parts may. It is `make(*details, *parts)`."""
        key = thawing.made, partial_of(make, *details), *self._all(parts)
        if self._world.by_identity:
            return self._made_last(value, key)
        return key if tuple in map(type, key) else self._alike(key, value)

    def _reading(self, reading: Reading) -> Const | None:
        try:
            is_safe = not self._world.by_identity or RAW.issuperset(map(type, reading.values))
            return self._alike(identity(reading), reading) if is_safe else None
        except NotPlain:
            return None

    def _dict(self, pairs: dict[Any, Any]) -> Frozen:
        return thawing.dict_, type(pairs), *self._all(self._numbered(pairs)), *self._all(pairs.values())

    def _set(self, members: Any) -> Any:
        is_fixed = isinstance(members, frozenset)
        parts = self._all((frozenset if is_fixed else set).__iter__(members))
        if tuple in map(type, parts):
            raise Unfreezable
        if is_fixed:
            return self._alike(frozenset(parts), LooseFrozenSet(members))
        self._numbered(members)
        return thawing.set_, frozenset(parts)

    def _object(self, slots: tuple[str, ...], is_a_value: bool, value: Any) -> Any:
        fields = getattr(value, "__dict__", {})
        if slots:
            fields = {name: getattr(value, name) for name in slots if hasattr(value, name)} | fields
        filling = partial_of(thawing.fill if slots else thawing.fill_dict, tuple(fields))
        if is_a_value:
            return self._fixed(value, thawing.filled, fields.values(), type(value), filling)
        self._numbered(value)
        return thawing.object_, filling, type(value), *self._all(fields.values())

    def _function(self, function: FunctionType) -> Any:
        if (
            not function.__closure__
            and "<locals>" not in function.__qualname__
            and "<lambda>" not in function.__name__
        ):
            return self._itself(function)
        code, shared = function.__code__, source_of(function).shared
        closure = zip(code.co_freevars, function.__closure__ or (), strict=True)
        try:
            cells = [cell if name in shared else cell.cell_contents for name, cell in closure]
        except ValueError:
            raise Unfreezable from None
        parts = [function.__defaults__, function.__kwdefaults__, function.__dict__ or None, *cells]
        details = self._itself(code), self._itself(function.__globals__), shared
        if not self._world.watch.stored:
            return self._fixed(function, thawing.function, parts, *details)
        key = thawing.made, partial_of(thawing.function, *details), *self._all(parts)
        return self._made_last(function, key)  # Some code sets attributes, and perhaps on this.

    def _cell(self, cell: CellType) -> Frozen:
        self._numbered(cell)
        return thawing.cell, *self._all([] if cell == CellType() else [cell.cell_contents])

    def _built_in(self, function: Any) -> Any:
        if isinstance(function.__self__, ModuleType | None):
            return self._itself(function)
        return thawing.made, getattr, *self._all([function.__self__, function.__name__])

    def _error(self, error: BaseException) -> Frozen:
        self._numbered(error)
        return (
            thawing.error,
            type(error),
            *self._all([error.args, error.__cause__, error.__context__, *vars(error), *vars(error).values()]),
        )

    def _walk(self, items: Any) -> Frozen:
        """An iterator that `__reduce__` would not describe as it is, or a dict's view."""
        if type(items) in _TRIMMED:
            _, (source, *_), *place = items.__reduce__()
            key = thawing.made, iter, *self._all([tuple(islice(source, sum(place), None))])
        elif not (sources := [each for each in gc.get_referents(items) if isinstance(each, dict)]):
            key = thawing.made, iter, *self._all([()])
        elif type(items) in _VIEWS:
            key = thawing.made, _VIEWS[type(items)], *self._all(sources[:1])
        else:
            key = (
                thawing.made,
                partial_of(thawing.walked, _WALKS[type(items)]),
                *self._all([sources[0], len(_reduce(items)[1][0])]),
            )
        return self._made_last(items, key)

    def _reduced(self, value: Any) -> Frozen:
        """As `copy` would make it."""
        make, args, state, items, pairs = (*_reduce(value), None, None, None)[:5]
        key = thawing.made, thawing.applied, *self._all([make, args])
        self._numbered(value)
        return thawing.rebuilt, key, *self._all([state, [*(items or ())], [*(pairs or ())]])


def _is_a_value(kind: type) -> bool:
    is_record = is_frozen(kind) and any("__eq__" in vars(base) for base in kind.__mro__[:-1])
    return is_record or issubclass(kind, tuple) or kind in _VALUES


def _is_plain_class(kind: type) -> bool:
    home = kind.__module__
    return (
        kind is object
        or is_authors(home)
        or home.startswith(("rollbook.", "abc", "typing", "collections.abc"))
    )


def _refuse(value: Any) -> None:
    raise Unfreezable


def _reduce(value: Any) -> tuple[Any, ...]:
    try:
        reduced = value.__reduce_ex__(4)
    except Exception:
        raise Unfreezable from None
    if type(reduced) is not tuple:
        raise Unfreezable
    return reduced
