"""Signs of life from long work, for whoever is waiting on it."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_INTERVAL = 0.25
_listener: Callable[[str], object] | None = None
_last = 0.0
_deadline = math.inf


class OutOfTime(KeyboardInterrupt):
    """As with Ctrl-C, nothing takes it for the rule's own error, and nothing half done is kept."""


def listen(callback: Callable[[str], object]) -> None:
    global _listener
    _listener = callback


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Raise `OutOfTime` at each sign of life after so long."""
    global _deadline
    _deadline = time.monotonic() + seconds
    try:
        yield
    finally:
        _deadline = math.inf


def allow(seconds: float) -> None:
    """Put off `OutOfTime`."""
    global _deadline
    _deadline += seconds


def report(text: str, at_once: bool = False) -> None:
    """Tell the listener, a few times a second at most, unless there is news."""
    global _last
    if (now := time.monotonic()) > _deadline:
        raise OutOfTime
    if _listener and (at_once or now - _last > _INTERVAL):
        _last = now
        _listener(text)
