"""What a class must be like for its objects to be copied, or shared between states."""

from collections import namedtuple
from functools import cached_property
from types import CellType, FunctionType, MemberDescriptorType
from typing import Any

from rollbook.core.dice import Dice
from rollbook.core.errors import is_authors
from rollbook.core.values import is_frozen, is_plain
from rollbook.exact.guarding.world import is_pythons
from rollbook.exact.lowering.source import source_of
from rollbook.exact.states.parts import is_in_python

_FIELDS = (MemberDescriptorType, type(vars(namedtuple("Any", "field"))["field"]))


def is_written(kind: type) -> bool:
    """Whether a class is written in Python, by an author or by us."""
    home = kind.__module__
    is_ours = is_authors(home) or home.startswith(("rollbook.", "abc", "typing", "collections.abc"))
    return is_ours and is_in_python(kind)


def notices_copying(kind: type) -> bool:
    return any(n in vars(b) for b in kind.__mro__ if is_written(b) for n in ("__del__", "__getattribute__"))


def is_only_fields(kind: type) -> bool:
    return all(map(is_written, kind.__mro__[:-1])) and not issubclass(kind, Dice)


def is_a_record(kind: type) -> bool:
    """Whether one can stand for all that are like it: it never changes, and equals them."""
    members = {name: each for base in kind.__mro__[:-1] for name, each in vars(base).items()}
    return is_frozen(kind) and cached_property not in map(type, members.values()) and "__eq__" in members


def keeps_its_hash(key: Any) -> bool:
    """If not, a dict may have it under an old one, and a copy of that dict would not."""
    kind: Any = type(key)
    return kind.__hash__ is object.__hash__ or is_plain(key)


def holds_nothing(kind: type) -> bool:
    """Whether a class that a rule has made reaches none of the rule's objects, which states copy."""
    members = [pair for base in kind.__mro__ if is_authors(base.__module__) for pair in vars(base).items()]
    return all(
        _is_inert(each) for name, each in members if type(each) is FunctionType or not is_pythons(name)
    )


def _is_inert(value: Any) -> bool:
    if type(value) is property:
        return all(map(_is_inert, (value.fget, value.fset, value.fdel)))
    if type(value) in (classmethod, staticmethod):
        return _is_inert(value.__func__)
    if type(value) is not FunctionType:
        return type(value) in _FIELDS or is_plain(value)
    if not (source := source_of(value)).node:
        return value.__code__.co_filename != value.__globals__.get("__file__")  # Such as a dataclass's own.
    cells = dict(zip(value.__code__.co_freevars, value.__closure__ or (), strict=True))
    if source.shared or CellType() in cells.values():
        return False
    held = [cell.cell_contents for name, cell in cells.items() if name != "__class__"]
    held += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
    return all(isinstance(each, Dice) or is_plain(each) for each in held)
