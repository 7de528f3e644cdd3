"""A rule's variables as a key that can be hashed. Two keys are equal only if no rule could tell them apart.

Only the kinds of object in `_way` are copied, and no code of an author's runs as they are. While a rule holds
anything else it has no state, and its dice are replayed.
"""

import gc
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property, partial
from itertools import count, islice
from operator import is_
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from rollbook.core.dice import Dice
from rollbook.core.die import Die
from rollbook.core.errors import is_authors
from rollbook.core.odds import Odds
from rollbook.core.rule import Rule
from rollbook.core.values import Token, is_frozen
from rollbook.exact.guarding.world import World, slots_of
from rollbook.exact.lowering.source import source_of
from rollbook.exact.sets import LooseFrozenSet, LooseSet
from rollbook.exact.states import parts as make
from rollbook.exact.states.parts import Const, Frozen, Make, Node

RAW = frozenset([int, str, type(None)])
_WHOLE = frozenset([int])
Way = Callable[[Any], Any]
_VALUES = (float, complex, bytes, range, Fraction, Decimal)
_VIEWS: dict[type, Any] = {type(view({})): view for view in (dict.keys, dict.values, dict.items)}
_WALKS: dict[type, Any] = {type(iter(view({}))): view for view in (dict.keys, dict.values, dict.items)}
_OVER_CONSTANTS = {type(iter(each)) for each in ((), "", "é", range(0), set[int]())}
_OVER_OTHERS: set[Any] = {type(iter([])), type(reversed([])), reversed, enumerate, zip, map, filter}
_UNCOPIED = ("__del__", "__getattribute__")


class Unfreezable(Exception):
    """Something that is not on the list."""


class _Ways(dict[type, Way]):
    def __init__(self, find: Callable[[type], Way]) -> None:
        self._find = find

    def __missing__(self, kind: type) -> Way:
        return self.setdefault(kind, self._find(kind))


class Freezer:
    """`own` has the way to freeze each of the engine's own classes. `work` counts the parts so far."""

    def __init__(self, world: World, dice: Dice) -> None:
        self.objects: list[Any] = []
        """Those in the last key, by number."""
        self.own: dict[type, Way] = {}
        self.work = 0
        self.known: dict[int, Any] = {
            id(each): Const(each) for each in (True, False, ..., NotImplemented, dice)
        }
        self._world = world
        self._met: dict[int, Any] = {}
        self._again: list[Node] = []
        self._parts: dict[Hashable, Any] = {}
        self._by_ids: dict[Hashable, Node] = {}
        self._ways = _Ways(self._way)

    def freeze(self, values: Iterable[Any]) -> Frozen:
        if self._met:
            self.objects, self._met = [], {}
        try:
            return tuple(self.all(values))
        except RecursionError:
            raise Unfreezable from None

    def all(self, values: Iterable[Any]) -> list[Any]:
        parts = []
        for v in values:  # Quicker than a comprehension, before Python 3.12.
            if (kind := type(v)) not in RAW:
                v = self.known.get(at := id(v)) or self._met.get(at) or self._new(v, kind)
            parts.append(v)
        return parts

    def _new(self, value: Any, kind: type) -> Any:
        if id(value) in self._world.outliving:
            return self.itself(value)
        if id(value) in self._met:  # It is some object's own `__dict__`.
            raise Unfreezable
        return self._ways[kind](value)

    def _way(self, kind: Any) -> Way:
        exactly: dict[type, Way] = {
            list: lambda items: self.node(make.list_, None, self.all(self.numbered(items))),
            dict: self._dict,
            Counter: self._dict,
            defaultdict: self._dict,
            deque: lambda items: self._filled(items, items, make.fill_deque, items.maxlen),
            **dict.fromkeys([set, LooseSet, frozenset, LooseFrozenSet], self._set),
            FunctionType: self._function,
            CellType: lambda cell: self._filled(
                cell, [] if cell == CellType() else [cell.cell_contents], make.fill_cell
            ),
            MethodType: lambda bound: self._fixed(bound, [bound.__func__, bound.__self__], MethodType),
            BuiltinFunctionType: self._built_in,
            partial: lambda f: self._last(f, [f.func, f.args, tuple(f.keywords.items())], _partial),
            Rule: lambda rule: self._last(rule, [rule.function, rule.name, rule.aim], Rule),
            slice: lambda part: self._fixed(part, [part.start, part.stop, part.step], slice),
            Die: lambda die: self.alike(die, die),
            count: self._count,
            **dict.fromkeys([*_VIEWS, *_WALKS], self._of_dict),
            **dict.fromkeys(_OVER_CONSTANTS, self._rest),
            **dict.fromkeys(_OVER_OTHERS, self._iterator),
        }
        if way := self.own.get(kind) or exactly.get(kind):
            return way
        if issubclass(kind, Token | Enum | Odds | ModuleType | type) or kind.__name__.endswith("_descriptor"):
            return self.itself
        if kind in _VALUES or issubclass(kind, int | str):
            return self._value
        if any(name in vars(base) for base in kind.__mro__ if _is_written(base) for name in _UNCOPIED):
            return _refuse
        if issubclass(kind, tuple):
            return self._tuple if not kind.__dictoffset__ else _refuse
        if issubclass(kind, BaseException):
            return _refuse if issubclass(kind, OSError | BaseExceptionGroup | UnicodeError) else self._error
        if kind is SimpleNamespace or (
            all(map(_is_written, kind.__mro__[:-1])) and not issubclass(kind, Dice)
        ):
            slots = [getattr(kind, each) for each in slots_of(kind)]
            is_usual = kind is not SimpleNamespace and kind.__dictoffset__ and not slots
            is_a_record = self._is_a_record(kind)
            return self._object if is_usual and not is_a_record else partial(self._fields, slots, is_a_record)
        return _refuse

    def _is_a_record(self, kind: type) -> bool:
        """Whether one can stand for all that are like it: it never changes, and equals them."""
        members = {name: each for base in kind.__mro__[:-1] for name, each in vars(base).items()}
        is_fixed = is_frozen(kind) and cached_property not in map(type, members.values())
        return is_fixed and "__eq__" in members and not self._world.by_identity

    def numbered(self, value: Any) -> Any:
        if (number := len(self.objects)) == len(self._again):
            self._again.append(Node(make.again, number, ()))
        self._met[id(value)] = self._again[number]
        self.objects.append(value)
        return value

    def node(self, maker: Make, detail: Any, parts: Sequence[Any]) -> Node:
        self.work += len(parts) + 8
        if (found := self._parts.get(key := (maker, detail, *parts))) is None:
            found = self._parts[key] = Node(maker, detail, parts)
            self.work += 30 + weight(parts)
        return found

    def itself(self, value: Any) -> Any:
        if issubclass(type(value), type) and "<locals>" in value.__qualname__:
            self._world.admit(value)  # Every branch will share it.
        return self.known.get(id(value)) or self.known.setdefault(id(value), Const(value))

    def alike(self, key: Any, value: Any) -> Any:
        """One object stands for all that are equal to it."""
        return self._parts.get(key) or self._parts.setdefault(key, self.itself(value))

    def _fixed(self, value: Any, values: Iterable[Any], *detail: Any) -> Any:
        """Something that never changes, though its parts may. It is `detail[0](*detail[1:], *values)`."""
        if self._world.by_identity:
            return self._last(value, values, *detail)
        parts = self.all(values)
        self.work += len(parts) + 6
        if Node in map(type, parts):
            return self.node(make.made, detail, parts)
        if (found := self._parts.get(key := (detail, *parts))) is None:
            found = self._parts[key] = self.itself(value)
            self.work += weight(parts)
        return found

    def _last(self, value: Any, values: Iterable[Any], *detail: Any) -> Node:
        """An object that is made from its parts, and so numbered after them, unless one of them holds it."""
        parts = self.all(values)
        if inner := self._met.get(id(value)):
            return self.node(make.within, None, [*parts, inner])
        self.numbered(value)
        return self.node(make.numbered, detail, parts)

    def _filled(self, value: Any, values: Iterable[Any], fill: Any, *details: Any) -> Node:
        self.numbered(value)
        return self.node(make.filled, (fill, type(value), *details), self.all(values))

    def _value(self, value: Any) -> Any:
        if getattr(value, "__dict__", None):
            raise Unfreezable
        text: Any = (
            str if isinstance(value, str) else int if isinstance(value, int) else type(value)
        ).__repr__
        return self.alike((type(value), text(value)), value)

    def _tuple(self, items: Any) -> Any:
        if type(items) is tuple and not self._world.by_identity and _WHOLE.issuperset(map(type, items)):
            self.work += 6 + len(items) // (4 if len(items) < 50 else 1)
            return self.alike(items, items)
        return self._fixed(items, tuple.__iter__(items), _tuple, type(items))

    def _dict(self, pairs: Any) -> Node:
        if getattr(pairs, "__dict__", None):
            raise Unfreezable
        if type(pairs) is defaultdict:
            return self._filled(
                pairs, [pairs.default_factory, *pairs, *pairs.values()], make.fill_default_dict
            )
        return self._filled(pairs, [*pairs, *pairs.values()], make.fill_dict)

    def _set(self, members: Any) -> Any:
        """A copy does not have the order of the original, so it notices if that is asked for."""
        is_fixed = isinstance(members, frozenset)
        parts = frozenset(self.all((frozenset if is_fixed else set).__iter__(members)))
        if Node in map(type, parts):
            raise Unfreezable
        if is_fixed and not self._world.by_identity:
            return self.alike(parts, LooseFrozenSet(members))
        return self._last(members, (), _set, LooseFrozenSet if is_fixed else LooseSet, parts)

    def _own_fields(self, value: Any) -> dict[str, Any]:
        if id(fields := value.__dict__) in self._met:
            raise Unfreezable
        self._met[id(fields)] = None
        return fields  # type: ignore[no-any-return]

    def _object(self, value: Any) -> Node:
        """One that holds the very constants of an earlier one is known by their ids: its node keeps them."""
        fields = self._own_fields(self.numbered(value))
        self.work += 16
        if not (found := self._by_ids.get(ids := (type(value), *fields, *map(id, fields.values())))):
            found = self.node(make.object_, (type(value), tuple(fields)), self.all(fields.values()))
            if found.values and all(map(is_, found.values, fields.values())):
                self._by_ids[ids] = found
        return found

    def _fields(self, slots: list[Any], is_a_record: bool, value: Any) -> Any:
        """A record, or an object with slots."""
        kind, held, values = type(value), [], []
        for slot in slots:
            try:
                values.append(slot.__get__(value))
                held.append(slot)
            except AttributeError:
                pass
        if is_a_record:
            fields = getattr(value, "__dict__", {})
            return self._fixed(value, [*values, *fields.values()], _record, kind, tuple(held), tuple(fields))
        fields = self._own_fields(value) if kind.__dictoffset__ else {}
        return self._filled(value, [*values, *fields.values()], make.fill_fields, tuple(held), tuple(fields))

    def _function(self, function: FunctionType) -> Any:
        code, closure = function.__code__, function.__closure__ or ()
        if not closure and "<" not in code.co_qualname:
            return self.itself(function)
        shared = source_of(function).shared
        try:
            cells = [
                c if n in shared else c.cell_contents for n, c in zip(code.co_freevars, closure, strict=True)
            ]
        except ValueError:
            raise Unfreezable from None
        own = [function.__defaults__, function.__kwdefaults__, function.__dict__ or None, function.__name__]
        homes = self.itself(code), self.itself(function.__globals__)
        return self._last(function, [*own, *cells], function_, *homes, shared)

    def _built_in(self, function: Any) -> Any:
        if isinstance(owner := function.__self__, ModuleType | None):
            return self.itself(function)
        if getattr(owner, function.__name__, None) != function:
            raise Unfreezable
        return self._fixed(function, [owner, function.__name__], getattr)

    def _error(self, error: BaseException) -> Node:
        if slots_of(type(error)):
            raise Unfreezable
        fields = self._own_fields(error)
        values = [error.args, error.__cause__, *fields, *fields.values()]
        return self._filled(error, values, make.fill_error)

    def _count(self, numbers: Any) -> Node:
        """Only its text says how far it has got."""
        try:
            return self._last(numbers, list(map(int, repr(numbers)[6:-1].split(","))), count)
        except ValueError:
            raise Unfreezable from None

    def _rest(self, items: Any) -> Node:
        """An iterator over what cannot change, so what has passed is forgotten."""
        _, (source, *_), *place = items.__reduce__()
        start = (place[0] or 0) if place else 0
        return self._last(items, [tuple(source) if type(source) is list else source[start:]], iter)

    def _iterator(self, items: Any) -> Node:
        maker, args, *place = items.__reduce__()
        if any(type(each) not in (*RAW, list, tuple, range) for each in args) and maker in (iter, reversed):
            raise Unfreezable
        return self._last(items, args, _iterator, maker, tuple(place))

    def _of_dict(self, items: Any) -> Node:
        if not (sources := [each for each in gc.get_referents(items) if isinstance(each, dict)]):
            return self._last(items, [()], iter)
        if type(items) in _VIEWS:
            return self._last(items, sources[:1], _VIEWS[type(items)])
        try:
            left = len(items.__reduce__()[1][0])
        except RuntimeError:
            raise Unfreezable from None
        return self._last(items, [sources[0], left], _walked, _WALKS[type(items)])


def weight(parts: Sequence[Any]) -> int:
    """A long text counts as many parts."""
    size = sum([len(each) for each in parts if type(each) is str]) if str in map(type, parts) else 0
    return size // 4 if size > 500 else 0


def _is_written(kind: type) -> bool:
    """Whether a class is written in Python, by an author or by us."""
    home = kind.__module__
    is_ours = is_authors(home) or home.startswith(("rollbook.", "abc", "typing", "collections.abc"))
    return is_ours and make.is_written(kind)


def _refuse(value: Any) -> None:
    raise Unfreezable


def _tuple(kind: type, *items: Any) -> Any:
    return tuple.__new__(kind, items)


def _set(kind: type, parts: Iterable[Any]) -> Any:
    return kind(make.thaw(parts, []))


def _record(kind: type, slots: Sequence[Any], names: Sequence[str], *parts: Any) -> Any:
    value: Any = object.__new__(kind)
    make.fill_fields(value, list(parts), slots, names)
    return value


def _partial(callee: Any, args: tuple[Any, ...], keywords: Any) -> Any:
    return partial(callee, *args, **dict(keywords))


def _iterator(maker: Any, place: tuple[Any, ...], *args: Any) -> Any:
    items = maker(*args)
    for each in place:
        items.__setstate__(each)
    return items


def _walked(view: Any, pairs: dict[Any, Any], left: int) -> Iterator[Any]:
    items: Iterator[Any] = iter(view(pairs))
    deque(islice(items, len(pairs) - left), 0)
    return items


def function_(code: Const, home: Const, shared: frozenset[str], *parts: Any) -> Any:
    defaults, named, own, title, *cells = parts
    closure = [c if n in shared else CellType(c) for n, c in zip(code.value.co_freevars, cells, strict=True)]
    copy = FunctionType(code.value, home.value, title, defaults, tuple(closure))
    copy.__kwdefaults__ = named
    vars(copy).update(own or {})
    return copy
