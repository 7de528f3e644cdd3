"""`dice.roll(…).….question(…)`, with any sums and a comparison after it, as one thing to call."""

import ast
import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from rollbook.core.values import Token

Operator = Callable[[Any, Any], Any]
OPERATORS: dict[type, Operator] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


def is_true(answer: Any, _: None) -> bool:
    return bool(answer)


class Chain(Token):
    """`calls` has each method's name, count of arguments and keywords.

    `steps` has each operator, and whether the answer is on its left. Their operands are the last arguments.
    """

    def __init__(
        self, calls: tuple[tuple[str, int, tuple[str, ...]], ...], steps: tuple[tuple[Operator, bool], ...]
    ) -> None:
        self.calls = calls
        self.steps = steps

    def __call__(self, *args: Any) -> Any:
        return self.then([self.ask(*args)], args)[0]

    def ask(self, subject: Any, *args: Any) -> Any:
        for method, count, keywords in self.calls:
            named = dict(zip(keywords, args[count:], strict=False)) if keywords else {}
            subject = getattr(subject, method)(*args[:count], **named)
            args = args[count + len(keywords) :]
        return subject

    def then(self, answers: Sequence[Any], args: Sequence[Any]) -> Sequence[Any]:
        for (apply, is_first), other in zip(self.steps, args[len(args) - len(self.steps) :], strict=True):
            answers = [apply(each, other) if is_first else apply(other, each) for each in answers]
        return answers


chain_of = lru_cache(maxsize=1024)(Chain)
"""The same one for every place of the same shape, so that they share their odds."""
