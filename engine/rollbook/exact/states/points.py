"""What the nodes of a rule's graph stand for, and what a call comes down to."""

from collections.abc import Sequence
from functools import partial
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from rollbook.core.errors import is_authors
from rollbook.core.rule import Rule
from rollbook.exact.lowering.constructing import construct
from rollbook.exact.lowering.machine import Site
from rollbook.exact.solving.graph import Row
from rollbook.exact.states.parts import Frozen, Node, numbered, thaw


class Suspension(NamedTuple):
    """A state: a place, the call that is made there, and the variables that are kept for after it."""

    site: Site
    call: Frozen
    kept: Frozen

    @staticmethod
    def of(site: Site, parts: Frozen) -> "Suspension":
        return Suspension(site, parts[: -len(site.variables)], parts[-len(site.variables) :])

    def stopped(self) -> tuple[Any, ...]:
        """A fresh copy of what the machine gave."""
        return self.site, *thaw(self.call + self.kept, []), *[0] * self.site.has_reward


class End:
    """One way for a call to end: its result or its error, and what has become of the objects in `outer`.

    It `is_plain` if it is a result, and nothing in it could change. Then `value` is that.
    """

    __slots__ = ("error", "is_plain", "outer", "result", "value")

    def __init__(self, outer: Any, result: Any, error: BaseException | None) -> None:
        self.outer, self.result, self.error = outer, result, error
        self.is_plain = error is None and outer is None and type(result) is not Node
        self.value = thaw([result], [])[0] if self.is_plain else None

    @property
    def is_apart(self) -> bool:
        """Whether what it gives is its own: it holds none of the objects that the call was given."""
        return type(self.result) is not Node or not (self.result.refers or _holds_a_function(self.result))


def _holds_a_function(node: Node) -> bool:
    return node.make is numbered or any(_holds_a_function(each) for each in node.parts if type(each) is Node)


class Settlement:
    """A counted loop's head, or a way out of a loop. It is an end until the engine has settled up there."""

    __slots__ = ("point",)

    def __init__(self, point: Suspension) -> None:
        self.point = point


class Account:
    """What the engine would settle, kept for one way through a call."""

    earned = rounds_left = 0

    def answer(self, site: Site, call: Sequence[Any]) -> int:
        if site.is_head:
            self.rounds_left = self.rounds_left - 1 if call[0] is None else call[0]
            return int(self.rounds_left > 0)
        earned, self.earned = self.earned, 0
        return earned


class Caller(NamedTuple):
    """Stands as `outer` in a call that is followed within its caller's graph, and says where to go on."""

    site: Site
    values: tuple[Any, ...]


class Key(NamedTuple):
    """A call. `needed` are the objects in it that the caller goes on with."""

    call: Frozen
    keywords: tuple[str, ...] = ()
    needed: tuple[int, ...] = ()


class Summary(NamedTuple):
    """The odds of each end of a call. `results` are given if every end is plain."""

    key: Key
    start: Any
    ends: Row
    results: list[Any] | None


class Call(NamedTuple):
    callee: Any
    args: Sequence[Any]
    kwargs: dict[str, Any]

    @staticmethod
    def of(parts: Sequence[Any], keywords: tuple[str, ...]) -> "Call":
        """From a callee and its arguments, the last of which have these names."""
        if not keywords:
            return Call(parts[0], parts[1:], {})
        split = len(parts) - len(keywords)
        return Call(parts[0], parts[1:split], dict(zip(keywords, parts[split:], strict=True)))

    def plain(self, dice: object, has_aim: bool) -> "Call":
        """The same call, of the function behind a rule, a method, a class or a `partial`.

        A rule with an aim of its own is left whole, unless all play has one already.
        """
        callee, args, kwargs = self
        if (kind := type(callee)) is FunctionType:
            return self
        if kind is MethodType:
            inner = Call(callee.__func__, (callee.__self__, *args), kwargs)
        elif kind is partial:
            inner = Call(callee.func, (*callee.args, *args), callee.keywords | kwargs)
        elif isinstance(callee, Rule) and args and args[0] is dice and (has_aim or not callee.aim):
            inner = Call(callee.function, args, kwargs)
        elif kind is type and callee.__new__ is object.__new__ and type(callee.__init__) is FunctionType:
            inner = Call(construct, (callee, *args), kwargs)
        elif is_authors(kind.__module__) and type(vars(kind).get("__call__")) is FunctionType:
            inner = Call(kind.__call__, (callee, *args), kwargs)
        else:
            return self
        return inner.plain(dice, has_aim)
