"""A line on standard error that shows long work is alive."""

import sys
import time


class Progress:
    """A terminal's line is rewritten in place. A log gets a new one every few seconds."""

    def __init__(self) -> None:
        self._due = time.monotonic() + (0.5 if sys.stderr.isatty() else 5)

    def __call__(self, text: str) -> None:
        if time.monotonic() < self._due:
            return
        if sys.stderr.isatty():
            print(f"\r\x1b[KWorking: {text}", end="", file=sys.stderr, flush=True)
        else:
            print(f"Working: {text}", file=sys.stderr)
            self._due = time.monotonic() + 5

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
