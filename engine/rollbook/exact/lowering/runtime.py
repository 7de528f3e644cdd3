"""What lowered code calls. It reaches this module by `ours(name)`, which no name of an author's can hide."""

import builtins
from functools import lru_cache, partial
from typing import Any, NamedTuple

from rollbook.core.deck import Deck
from rollbook.core.roll import Roll
from rollbook.core.values import Token, is_plain
from rollbook.exact.lowering.hints import suspends, suspends_or_chooses
from rollbook.exact.sets import loosened
from rollbook.exact.signals import Interrupt, Restart, Shortcut

__all__ = ["Interrupt", "builtins", "loosened", "partial", "suspends", "suspends_or_chooses"]

END, UNBOUND = Token(), Token()
OURS: set[type] = {Deck, Roll}
"""The classes whose methods are known to be ours. The dice that work out odds add their own."""


class Raised(NamedTuple):
    """Given in place of an answer, when the call raised."""

    error: BaseException


class Chain(Token):
    """`subject.roll(…).keep_highest(…).total()` as one thing to call, so that the roll is never in a state.

    `methods` has each one's name, count of arguments and keywords.
    """

    def __init__(self, methods: tuple[tuple[str, int, tuple[str, ...]], ...]) -> None:
        self.methods = methods

    def __call__(self, subject: Any, *args: Any, skipped: int = 0) -> Any:
        for at, (method, count, keywords) in enumerate(self.methods):
            if at >= skipped:
                named = dict(zip(keywords, args[count:], strict=False)) if keywords else {}
                subject = getattr(subject, method)(*args[:count], **named)
            args = args[count + len(keywords) :]
        return subject


chain_of = lru_cache(maxsize=1024)(Chain)
"""The same one for every place of the same shape, so that they share their odds."""


class Guarded(Token):
    """Holds a `Shortcut` where code is made. A tuple there would be taken apart."""

    def __init__(self, shortcut: Shortcut) -> None:
        self.shortcut = shortcut


def length(numbers: range) -> int:
    """`len` fails for one that is longer than a machine word."""
    return max(0, -((numbers.start - numbers.stop) // numbers.step))


def whole(value: Any, guarded: Guarded) -> Any:
    """Whole numbers can be added in any order."""
    if type(value) is int or type(value) is bool:
        return value
    raise Restart(guarded.shortcut)


def base(value: Any, guarded: Guarded) -> int:
    """What is added to must not be a bool either, which adding nothing would leave one."""
    if type(value) is int:
        return value
    raise Restart(guarded.shortcut)


def our_own(value: Any, guarded: Guarded) -> Any:
    if type(value) in OURS:
        return value
    raise Restart(guarded.shortcut)


def plain(value: Any, guarded: Guarded) -> Any:
    if is_plain(value):
        return value
    raise Restart(guarded.shortcut)


def no_float(value: Any, guarded: Guarded) -> Any:
    """`sum` adds floats more carefully than `+` does."""
    if isinstance(value, float | complex):
        raise Restart(guarded.shortcut)
    return value
