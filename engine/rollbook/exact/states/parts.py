"""The parts of a frozen value, and how a fresh copy is made from them.

A whole number, a word or `None` stands for itself, a `Const` for something that never changes, and a `Node`
for something that must be made again. There is only one of each, so they are compared by identity. Objects
are numbered as they are met, and one that is met twice is made once.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from types import CellType, FunctionType
from typing import Any

Frozen = tuple[Any, ...]
Make = Callable[["Node", list[Any]], Any]
_IMMUTABLE, _ON_THE_HEAP = 1 << 8, 1 << 9
_NONE: frozenset[int] = frozenset()


class Const:
    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


class Node:
    """`make` is given the node, and the objects made so far. `values` are its parts, if all are constant.

    It makes `count` objects, and `refers` to some that may have been made before it.
    """

    __slots__ = ("count", "detail", "make", "parts", "refers", "template", "values")

    def __init__(self, make: Make, detail: Any, parts: Sequence[Any]) -> None:
        self.make, self.detail, self.parts = make, detail, parts
        inner = [each for each in parts if type(each) is Node]
        self.values = None if inner else thaw(parts, [])
        self.count: int = (make not in (again, made, within)) + sum([each.count for each in inner])
        self.refers: frozenset[int] = frozenset([detail]) if make is again else referred(inner)
        if make is object_:
            fields = list(zip(detail[1], parts, strict=True))
            fixed = {name: part.value if type(part) is Const else part for name, part in fields}
            self.template = fixed, [(name, part) for name, part in fields if type(part) is Node]


def thaw(parts: Iterable[Any], objects: list[Any]) -> list[Any]:
    """`objects` is given each object that is made, by its number."""
    values = []
    for p in parts:  # Quicker than a comprehension, before Python 3.12.
        values.append(p.value if (kind := type(p)) is Const else p.make(p, objects) if kind is Node else p)
    return values


def referred(parts: Iterable[Any]) -> frozenset[int]:
    found = _NONE
    for each in parts:
        if type(each) is Node and each.refers:
            found |= each.refers
    return found


def counted(parts: Iterable[Any]) -> int:
    return sum([each.count for each in parts if type(each) is Node])


def is_in_python(kind: type) -> bool:
    """Whether a class is written in Python, and so keeps all that it has in its fields."""
    return bool(kind.__flags__ & _ON_THE_HEAP) and not kind.__flags__ & _IMMUTABLE


def again(node: Node, objects: list[Any]) -> Any:
    return objects[node.detail]


def made(node: Node, objects: list[Any]) -> Any:
    """`detail` is a function, and what to give it before the parts."""
    make, *details = node.detail
    return make(*details, *(node.values or thaw(node.parts, objects)))


def numbered(node: Node, objects: list[Any]) -> Any:
    objects.append(value := made(node, objects))
    return value


def within(node: Node, objects: list[Any]) -> Any:
    """Something that one of its own parts holds, and has made."""
    return thaw(node.parts, objects)[-1]


def list_(node: Node, objects: list[Any]) -> Any:
    objects.append(items := [])
    items += node.values or thaw(node.parts, objects)
    return items


def object_(node: Node, objects: list[Any]) -> Any:
    objects.append(value := object.__new__(node.detail[0]))
    fixed, others = node.template
    (fields := value.__dict__).update(fixed)
    for name, part in others:
        fields[name] = part.make(part, objects)
    return value


def filled(node: Node, objects: list[Any]) -> Any:
    """`detail` is a function that fills it, and the class of which it is an empty one."""
    fill, kind, *details = node.detail
    new = next(base for base in kind.__mro__ if not is_in_python(base)).__new__
    objects.append(value := new(kind))
    fill(value, node.values or thaw(node.parts, objects), *details)
    return value


def pairs(parts: Sequence[Any]) -> Iterable[tuple[Any, Any]]:
    return zip(parts, parts[len(parts) // 2 :], strict=False)


def fill_dict(value: Any, parts: list[Any]) -> None:
    dict.update(value, pairs(parts))


def fill_default_dict(value: Any, parts: list[Any]) -> None:
    value.default_factory = parts[0]
    fill_dict(value, parts[1:])


def fill_deque(value: Any, parts: list[Any], most: int | None) -> None:
    value.__init__(parts, most)


def fill_fields(value: Any, parts: list[Any], slots: Sequence[Any], names: Sequence[str]) -> None:
    for slot, part in zip(slots, parts, strict=False):
        slot.__set__(value, part)
    if names:
        vars(value).update(zip(names, parts[len(slots) :], strict=True))


def fill_cell(value: CellType, parts: list[Any]) -> None:
    for contents in parts:
        value.cell_contents = contents


def fill_error(error: BaseException, parts: list[Any]) -> None:
    args, error.__cause__, *fields = parts
    if isinstance(error, StopIteration | SystemExit):  # These keep their first argument apart.
        (StopIteration if isinstance(error, StopIteration) else SystemExit).__init__(error, *args)
    error.args = args
    for name, value in pairs(fields):
        BaseException.__setattr__(error, name, value)


def tuple_(kind: type, *items: Any) -> Any:
    return tuple.__new__(kind, items)


def set_(kind: type, parts: Iterable[Any]) -> Any:
    return kind(thaw(parts, []))


def record(kind: type, slots: Sequence[Any], names: Sequence[str], *parts: Any) -> Any:
    value: Any = object.__new__(kind)
    fill_fields(value, list(parts), slots, names)
    return value


def with_fields(kind: type, base: Any, names: Sequence[str], held: Any, *parts: Any) -> Any:
    fill_fields(value := base.__new__(kind, held), list(parts), (), names)
    return value


def partial_(callee: Any, *state: Any) -> Any:
    (copy := partial(callee)).__setstate__((callee, *state))  # type: ignore[attr-defined]
    return copy


def function_(code: Const, home: Const, shared: frozenset[str], *parts: Any) -> Any:
    defaults, named, own, title, about, *cells = parts
    closure = [c if n in shared else CellType(c) for n, c in zip(code.value.co_freevars, cells, strict=True)]
    copy = FunctionType(code.value, home.value, title, defaults, tuple(closure))
    copy.__kwdefaults__, copy.__doc__ = named, about
    vars(copy).update(own or {})
    return copy
