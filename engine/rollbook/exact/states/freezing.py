"""A rule's variables as a key that can be hashed. Two keys are equal only if no rule could tell them apart.

Only the kinds of object in `_way` are copied, and no code of an author's runs as they are. While a rule holds
anything else it has no state, and its dice are replayed.
"""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from operator import is_
from types import (
    BuiltinFunctionType,
    CellType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any

from rollbook.core.dice import Dice
from rollbook.core.die import Die
from rollbook.core.errors import is_authors
from rollbook.core.odds import Odds
from rollbook.core.rule import Rule
from rollbook.core.values import Token
from rollbook.exact.guarding.world import World, slots_of
from rollbook.exact.lowering.source import source_of
from rollbook.exact.sets import LooseFrozenSet, LooseSet
from rollbook.exact.states import kinds
from rollbook.exact.states import parts as make
from rollbook.exact.states.iterators import RECIPES
from rollbook.exact.states.parts import Const, Frozen, Make, Node

RAW = frozenset([int, str, type(None)])
_WHOLE = frozenset([int])
Way = Callable[[Any], Any]
_BASES = (int, float, str, tuple)
_VALUES = (float, complex, bytes, range, Fraction, Decimal)
_DESCRIPTORS = (MethodDescriptorType, WrapperDescriptorType, MemberDescriptorType, GetSetDescriptorType)


class Unfreezable(Exception):
    """Something that is not on the list."""


class _Ways(dict[type, Way]):
    def __init__(self, find: Callable[[type], Way]) -> None:
        self._find = find

    def __missing__(self, kind: type) -> Way:
        return self.setdefault(kind, self._find(kind))


class Freezer:
    """`own` has the way to freeze each of the engine's own classes. `work` counts the parts so far."""

    def __init__(self, world: World, dice: Dice, may_share_classes: bool) -> None:
        self.objects: list[Any] = []
        """Those in the last key, by number."""
        self.own: dict[type, Way] = {}
        self.work = 0
        self.known: dict[int, Any] = {
            id(each): Const(each) for each in (True, False, ..., NotImplemented, dice)
        }
        self.shares_a_class = False
        self._world, self._may_share_classes = world, may_share_classes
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
            float: lambda x: self.alike((float, x), x) if x and x == x else self._value(x),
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
            **dict.fromkeys([BuiltinFunctionType, MethodWrapperType], self._built_in),
            partial: lambda f: self._last(f, [f.func, f.args, f.keywords, vars(f) or None], make.partial_),
            Rule: lambda rule: self._last(rule, [rule.function, rule.name, rule.aim], Rule),
            slice: lambda part: self._fixed(part, [part.start, part.stop, part.step], slice),
            Die: lambda die: self.alike(die, die),
            **dict.fromkeys(RECIPES, self._iterator),
        }
        if way := self.own.get(kind) or exactly.get(kind):
            return way
        if issubclass(kind, type):
            return self._class
        self._share(kind)
        if issubclass(kind, Token | Enum | Odds | ModuleType) or kind in _DESCRIPTORS:
            return self.itself
        if kinds.notices_copying(kind):
            return _refuse
        if issubclass(kind, _BASES) and kind.__dictoffset__ and is_authors(kind.__module__):
            return self._with_fields
        if kind in _VALUES or issubclass(kind, int | str):
            return self._value
        if issubclass(kind, tuple):
            return self._tuple if not kind.__dictoffset__ else _refuse
        if issubclass(kind, BaseException):
            return _refuse if issubclass(kind, OSError | BaseExceptionGroup | UnicodeError) else self._error
        if kind is not SimpleNamespace and not kinds.is_only_fields(kind):
            return _refuse
        slots = [getattr(kind, each) for each in slots_of(kind)]
        is_usual = kind is not SimpleNamespace and kind.__dictoffset__ and not slots
        is_a_record = kinds.is_a_record(kind) and not self._world.by_identity
        return self._object if is_usual and not is_a_record else partial(self._fields, slots, is_a_record)

    def _share(self, kind: type) -> None:
        """A class is never copied. One that the rule has made is watched from now on, as a global is."""
        if "<locals>" in kind.__qualname__ and id(kind) not in self._world.outliving:
            if not self._may_share_classes or not kinds.holds_nothing(kind):
                raise Unfreezable
            self.shares_a_class = True
            self._world.admit(kind)

    def _class(self, kind: type) -> Any:
        self._share(kind)
        return self.itself(kind)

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
        if getattr(value, "__dict__", None) or (slots_of(type(value)) and type(value) not in _VALUES):
            raise Unfreezable
        if type(value) is float and math.isnan(value):  # A list finds it only by its identity.
            return self.itself(value)
        text: Any = (
            str if isinstance(value, str) else int if isinstance(value, int) else type(value)
        ).__repr__
        return self.alike((type(value), text(value)), value)

    def _with_fields(self, value: Any) -> Node:
        """A number, a word or a tuple of an author's own class, which can be given fields."""
        base: Any = next(each for each in _BASES if isinstance(value, each))
        if slots_of(type(value)):
            raise Unfreezable
        fields = self._own_fields(value)
        held = tuple(tuple.__iter__(value)) if base is tuple else base.__getnewargs__(value)[0]
        return self._last(value, [held, *fields.values()], make.with_fields, type(value), base, tuple(fields))

    def _tuple(self, items: Any) -> Any:
        if type(items) is tuple and not self._world.by_identity and _WHOLE.issuperset(map(type, items)):
            self.work += 6 + len(items) // (4 if len(items) < 50 else 1)
            return self.alike(items, items)
        return self._fixed(items, tuple.__iter__(items), make.tuple_, type(items))

    def _dict(self, pairs: Any) -> Node:
        is_hashed = RAW.issuperset(map(type, pairs)) or all(map(kinds.keeps_its_hash, pairs))
        if getattr(pairs, "__dict__", None) or not is_hashed:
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
        return self._last(members, (), make.set_, LooseFrozenSet if is_fixed else LooseSet, parts)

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
            return self._fixed(
                value, [*values, *fields.values()], make.record, kind, tuple(held), tuple(fields)
            )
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
        own: list[Any] = [function.__defaults__, function.__kwdefaults__, function.__dict__ or None]
        own += [function.__name__, function.__doc__]
        homes = self.itself(code), self.itself(function.__globals__)
        return self._last(function, [*own, *cells], make.function_, *homes, shared)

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
        if isinstance(error, AttributeError | ImportError | NameError):
            fields = fields | {"name": error.name}
        values = [error.args, error.__cause__, *fields, *fields.values()]
        return self._filled(error, values, make.fill_error)

    def _iterator(self, items: Any) -> Node:
        if not (recipe := RECIPES[type(items)](items)):
            raise Unfreezable
        return self._last(items, recipe.values, recipe.make, *recipe.details)


def weight(parts: Sequence[Any]) -> int:
    """A long text counts as many parts."""
    size = sum([len(each) for each in parts if type(each) is str]) if str in map(type, parts) else 0
    return size // 4 if size > 500 else 0


def _refuse(value: Any) -> None:
    raise Unfreezable
