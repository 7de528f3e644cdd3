"""A fresh copy of a rule's variables, from the key that `freezing` made of them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from types import CellType, FunctionType
from typing import Any

from rollbook.exact.compiling.toolkit import Table
from rollbook.exact.guarding.sets import LooseSet

Frozen = tuple[Any, ...]


class Const:
    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


def thaw(parts: Iterable[Any], objects: list[Any]) -> list[Any]:
    """`objects` is given each object that is made, by its number."""
    values = []
    for p in parts:  # Quicker than a comprehension, before Python 3.12.
        values.append(p.value if (kind := type(p)) is Const else p[0](p, objects) if kind is tuple else p)
    return values


def met_again(parts: Iterable[Any]) -> Iterator[int]:
    """The numbers of the objects that these parts only refer to."""
    for part in parts:
        if type(part) is tuple:
            yield from part[1:] if part[0] is again else met_again(part)


@lru_cache(maxsize=16_384)
def partial_of(make: Callable[..., Any], *details: Any) -> Callable[..., Any]:
    """The same one each time, so that keys which hold it are equal."""
    return partial(make, *details) if details else make


# Each of these begins a key, and is given that key.


def again(key: Frozen, objects: list[Any]) -> Any:
    return objects[key[1]]


def made(key: Frozen, objects: list[Any]) -> Any:
    return key[1](*thaw(key[2:], objects))


def numbered(key: Frozen, objects: list[Any]) -> Any:
    objects.append(value := made(key[1], objects))
    return value


def within(key: Frozen, objects: list[Any]) -> Any:
    return thaw(key[1:], objects)[-1]


def list_(key: Frozen, objects: list[Any]) -> Any:
    objects.append(items := [])
    items += thaw(key[1:], objects)
    return items


def dict_(key: Frozen, objects: list[Any]) -> Any:
    objects.append(pairs := dict.__new__(key[1]))
    parts = thaw(key[2:], objects)
    dict.update(pairs, zip(parts, parts[len(parts) // 2 :]))  # noqa: B905
    return pairs


def set_(key: Frozen, objects: list[Any]) -> Any:
    objects.append(members := LooseSet(thaw(key[1], objects)))
    return members


def object_(key: Frozen, objects: list[Any]) -> Any:
    objects.append(value := object.__new__(key[2]))
    return key[1](value, thaw(key[3:], objects))


def cell(key: Frozen, objects: list[Any]) -> Any:
    objects.append(shared := CellType())
    for contents in thaw(key[1:], objects):
        shared.cell_contents = contents
    return shared


def error(key: Frozen, objects: list[Any]) -> Any:
    objects.append(raised := next(k for k in key[1].__mro__ if k.__module__ == "builtins").__new__(key[1]))
    raised.args, raised.__cause__, raised.__context__, *fields = thaw(key[2:], objects)
    if isinstance(raised, StopIteration) and raised.args:
        raised.value = raised.args[0]
    vars(raised).update(zip(fields, fields[len(fields) // 2 :], strict=False))
    return raised


def rebuilt(key: Frozen, objects: list[Any]) -> Any:
    value = numbered(key, objects)
    state, items, pairs = thaw(key[2:], objects)
    if state is not None:
        getattr(value, "__setstate__", lambda fields: vars(value).update(fields))(state)
    for item in items:
        value.append(item)
    for name, item in pairs:
        value[name] = item
    return value


# Each of these makes one kind of thing from its parts.


def tuple_(kind: type, *items: Any) -> Any:
    return tuple.__new__(kind, items)


def fill(names: tuple[str, ...], value: Any, parts: Iterable[Any]) -> Any:
    for name, part in zip(names, parts, strict=True):
        object.__setattr__(value, name, part)
    return value


def fill_dict(names: tuple[str, ...], value: Any, parts: Iterable[Any]) -> Any:
    value.__dict__.update(zip(names, parts))  # noqa: B905
    return value


def filled(kind: type, filling: Callable[[Any, Any], Any], *parts: Any) -> Any:
    return filling(object.__new__(kind), parts)


def function(
    code: Const, home: Const, shared: frozenset[str], defaults: Any, named: Any, own: Any, *cells: Any
) -> Any:
    names = code.value.co_freevars
    closure = tuple(
        [each if name in shared else CellType(each) for name, each in zip(names, cells, strict=True)]
    )
    copy = FunctionType(code.value, home.value, None, defaults, closure)
    copy.__kwdefaults__ = named
    vars(copy).update(own or {})
    return copy


def table(*parts: Any) -> Table:
    return Table(zip(parts, parts[len(parts) // 2 :], strict=False))


def partial_(callee: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    return partial(callee, *args, **keywords)


def applied(callee: Any, args: tuple[Any, ...]) -> Any:
    return callee(*args)


def walked(view: Any, pairs: dict[Any, Any], left: int) -> Iterator[Any]:
    items: Iterator[Any] = iter(view(pairs))
    deque(islice(items, len(pairs) - left), 0)
    return items
