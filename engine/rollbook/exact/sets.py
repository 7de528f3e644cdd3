"""Sets whose order can be chosen, to find out whether a rule's odds depend on it.

Python's own order for words differs from run to run, and between the host and the browser.
"""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from rollbook.core.errors import Place
from rollbook.core.values import in_order

ORDERS: tuple[Callable[[list[Any], list[Any]], list[Any]], ...] = (
    lambda ranked, own: ranked,
    lambda ranked, own: ranked[::-1],
    lambda ranked, own: ranked[1:] + ranked[:1],
    lambda ranked, own: own if set(map(type, own)) == {int} else ranked[2:] + ranked[:2],
)
"""Each is given the members from the lowest up, and in Python's order, which is fixed only for numbers."""


@dataclass
class Trial:
    """One of `ORDERS`. `made_at` is where the last set was made, and `read_at` that of one read in order."""

    order: int
    made_at: Place
    read_at: Place | None = None
    has_words: bool = False
    """Whether any such set held more than whole numbers. If not, Python orders it alike everywhere."""


TRIAL: ContextVar[Trial | None] = ContextVar("trial", default=None)


def _in_order(members: Iterator[Any], is_popped: bool = False) -> list[Any]:
    listed, trial = list(in_order(own := list(members))), TRIAL.get()
    if not trial or len(listed) < 2 or (not is_popped and all(type(n) is int and 0 <= n < 8 for n in listed)):
        return listed  # Python has such small numbers in order, but pops on from the last that it did.
    trial.has_words |= set(map(type, listed)) != {int}
    trial.read_at = trial.read_at or trial.made_at
    return ORDERS[trial.order](listed, own)


class LooseSet(set[Any]):
    def __iter__(self) -> Iterator[Any]:
        return iter(_in_order(super().__iter__()))

    def pop(self) -> Any:
        for first in _in_order(super().__iter__(), is_popped=True):
            self.remove(first)
            return first
        return super().pop()

    def __repr__(self) -> str:
        return f"{{{repr(list(self))[1:-1]}}}" if self else "set()"


class LooseFrozenSet(frozenset[Any]):
    def __iter__(self) -> Iterator[Any]:
        return iter(_in_order(super().__iter__()))

    def __repr__(self) -> str:
        return f"frozenset({{{repr(list(self))[1:-1]}}})" if self else "frozenset()"


def loosened(members: Any, *place: Any) -> Any:
    """Whole numbers are left alone: until they are part of a state, Python orders them alike everywhere."""
    if type(members) not in (set, frozenset) or set(map(type, members)) == {int}:
        return members
    if place and (trial := TRIAL.get()):
        trial.made_at = Place(*place)
    return (LooseSet if type(members) is set else LooseFrozenSet)(members)


def _loosening(method: Any) -> Any:
    return lambda *args: loosened(method(*args))


for _kind, _base in ((LooseSet, set), (LooseFrozenSet, frozenset)):
    _operators = [f"__{side}{each}__" for side in ("", "r") for each in ("and", "or", "sub", "xor")]
    for _name in (*_operators, "copy", "difference", "intersection", "symmetric_difference", "union"):
        setattr(_kind, _name, _loosening(getattr(_base, _name)))
