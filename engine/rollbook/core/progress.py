"""Signs of life from long work, for whoever is waiting on it."""

import time
from collections.abc import Callable

_INTERVAL = 0.25
_listener: Callable[[str], object] | None = None
_last = 0.0


def listen(callback: Callable[[str], object]) -> None:
    global _listener
    _listener = callback


def report(text: str, at_once: bool = False) -> None:
    """Tell the listener, a few times a second at most, unless there is news."""
    global _last
    if _listener and (at_once or time.monotonic() - _last > _INTERVAL):
        _last = time.monotonic()
        _listener(text)
