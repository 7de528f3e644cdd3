"""What a call comes down to, and calls that are made at once, with no states in between."""

from collections.abc import Sequence
from functools import partial
from inspect import CO_GENERATOR
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from rollbook.core.errors import is_authors
from rollbook.core.rule import Rule
from rollbook.exact.compiling.finding import is_compiled
from rollbook.exact.compiling.generators import Taking
from rollbook.exact.compiling.machine import Machine, machine_of


class Call(NamedTuple):
    callee: Any
    args: Sequence[Any]
    kwargs: dict[str, Any]
    gives_self: bool = False

    @staticmethod
    def of(parts: Sequence[Any], keywords: tuple[str, ...]) -> "Call":
        """From a callee and its arguments, the last of which have these names."""
        if not keywords:
            return Call(parts[0], parts[1:], {})
        split = len(parts) - len(keywords)
        return Call(parts[0], parts[1:split], dict(zip(keywords, parts[split:], strict=True)))

    def plain(self, dice: object) -> "Call":
        """The same call, of the function behind a rule, a method, a class or a `partial`."""
        callee, args, kwargs, _ = self
        kind = type(callee)
        if kind is MethodType:
            return Call(callee.__func__, (callee.__self__, *args), kwargs).plain(dice)
        if kind is partial:
            return Call(callee.func, (*callee.args, *args), callee.keywords | kwargs).plain(dice)
        if isinstance(callee, Rule) and args and args[0] is dice:
            return Call(callee.function, args, kwargs).plain(dice)
        if kind is type and callee.__new__ is object.__new__ and type(callee.__init__) is FunctionType:
            return Call(callee.__init__, (object.__new__(callee), *args), kwargs, gives_self=True)
        if is_authors(kind.__module__) and type(getattr(kind, "__call__", None)) is FunctionType:  # noqa: B004
            return Call(kind.__call__, (callee, *args), kwargs)
        return self

    def make(self) -> Any:
        """A generator is started as one whose progress can be kept."""
        callee, args, kwargs, _ = call = self.plain(None) if type(self.callee) is MethodType else self
        is_lazy = (
            type(callee) is FunctionType and callee.__code__.co_flags & CO_GENERATOR and is_compiled(callee)
        )
        if is_lazy and (machine := machine_of(callee, counting=False)):
            return Running(machine, machine.start(callee, args, kwargs, None, None))
        result = callee(*args, **kwargs)
        return args[0] if call.gives_self else result


def made_at_once(stopped: tuple[Any, ...]) -> tuple[int, Any, Any, Exception | None]:
    """Make the call that a run has stopped at, and give what the run goes on with."""
    site = stopped[0]
    call, values = site.parts(stopped)
    try:
        callee, args, kwargs, _ = made = Call.of(call[1:], site.keywords)
        is_given_dice = args and hasattr(type(args[0]), "_call")
        return (
            site.number,
            values,
            args[0]._call(callee, args[1:], kwargs) if is_given_dice else made.make(),
            None,
        )
    except Exception as error:
        return site.number, values, None, error


class Running:
    """Stands in for a generator, whose own variables could not be read."""

    def __init__(self, machine: Machine, values: Sequence[Any]) -> None:
        self.machine = machine
        self.place = 0
        self.values: Sequence[Any] | None = tuple(values[:-1])

    def __iter__(self) -> "Running":
        return self

    def __next__(self) -> Any:
        return self.send(None)

    def close(self) -> None:
        self.values = None

    def resumed(self, default: Sequence[Any], outer: Any) -> tuple[int, list[Any]]:
        if (values := self.values) is None:
            raise StopIteration
        self.close()
        return self.place, [*values, Taking(self, default, outer)]

    def send(self, answer: Any) -> Any:
        error: Exception | None = None
        place, values = self.resumed((), None)
        while (stopped := self.machine.run(place, values, answer, error, lambda reading, items: items))[0]:
            place, values, answer, error = made_at_once(stopped)
        return stopped[-1]


Running.__name__ = "generator"  # As a message should call it.
