"""Where a compiled function stops: the statement that marks the place, and its record."""

import ast
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rollbook.core.errors import Place
from rollbook.core.values import Token
from rollbook.exact.compiling.plans import Plan
from rollbook.exact.compiling.syntax import STORE

if TYPE_CHECKING:
    from rollbook.exact.compiling.machine import Machine

Kind = Literal["call", "round", "settle", "yield"]


class Pause(ast.stmt):
    """`target = call[0](*call[1:])`, where the last arguments are named by `keywords`.

    A yield has its value in `call`. A pause that settles is given the sum of its `tick`. One at the head of a
    counted loop has the count in `call`, the first time, and is told whether to go round.
    """

    _fields = ("call", "tick", "target")

    def __init__(
        self, target: str, call: list[ast.expr], keywords: tuple[str, ...] = (), kind: Kind = "call"
    ) -> None:
        self.target = ast.Name(target, STORE)
        self.call = call
        self.keywords = keywords
        self.kind = kind
        self.tick: ast.Name | None = None
        self.plan: Plan | None = None
        self.is_tail = False
        self.live: frozenset[str] = frozenset()


class Digest(NamedTuple):
    """`keys(answers, *numbers)` is equal for whole answers that lead to the same place, if the `others` are.

    `numbers` and `others` are places among a site's variables. It holds only if the numbers are whole too.
    """

    keys: Callable[..., list[Any]]
    numbers: list[int]
    others: list[int]


class Site(Token):
    """A run that stops here gives `(site, reading, callee, *args, *variables)`, and then any tick."""

    machine: "Machine"

    def __init__(
        self,
        number: int,
        pause: Pause,
        variables: list[str],
        place: Place,
        digest: Callable[[], Digest | None],
    ) -> None:
        self._digest = digest
        self.number = number
        self.variables = variables
        self.place = place
        self.keywords = pause.keywords
        self.kind = pause.kind
        self.is_stop = pause.kind in ("round", "settle")
        self.ticks = pause.tick is not None
        self.is_tail = pause.is_tail and not self.ticks

    @cached_property
    def digest(self) -> Digest | None:
        return self._digest()

    def parts(self, stopped: tuple[Any, ...]) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        """The call, with its reading first, and the variables."""
        split = len(stopped) - len(self.variables)
        return stopped[1:split], stopped[split:]
