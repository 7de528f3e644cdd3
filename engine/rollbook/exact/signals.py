"""The ways in which the engine breaks off in the middle of an author's code."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from rollbook.core.errors import Place, authors_line, is_authors


class Interrupt(BaseException):
    """No `except Exception` in a rule can swallow it. `Replay` raises it again after one that catches all."""


def is_the_rules(error: BaseException) -> bool:
    """Whether a rule may have raised this. Any other, such as Ctrl-C or a time limit, must pass through."""
    return isinstance(error, Exception | SystemExit) or is_authors(type(error).__module__)


class Stopped(Interrupt):
    """Ends all the work. On its way out it learns where, with which inputs, and in which graphs' states."""

    def __init__(self, reason: Exception) -> None:
        self.reason = reason
        self.place: Place | None = authors_line(reason)
        self.inputs = ""
        self.graphs: list[list[Any]] = []


class Shortcut(NamedTuple):
    """A reduction, and where it is applied. With no `code` that is everywhere."""

    name: str
    code: Hashable = None
    variable: str = ""


class Restart(Interrupt):
    """Something has been learnt that the states so far did not allow for, such as a wrong shortcut."""

    def __init__(self, without: Shortcut | None = None) -> None:
        self.without = without
