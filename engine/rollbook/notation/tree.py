"""What a piece of notation means. Nodes equal only themselves, so remembering one's odds costs no walk."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rollbook.core.rule import Rule
from rollbook.core.values import Token

_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}


class Test(NamedTuple):
    """A comparison with a face, such as `>=8`."""

    sign: str
    number: int

    def passes(self, face: int) -> bool:
        return bool(_SIGNS[self.sign](face, self.number))


class Again(NamedTuple):
    """When a die is thrown again: the tests as they were written, and the faces that pass any of them."""

    tests: tuple[Test, ...]
    faces: frozenset[int]


class Keep(NamedTuple):
    """`way` is a method of a roll, such as "keep_highest"."""

    way: str
    number: int


@dataclass(frozen=True, eq=False)
class DiceTerm(Token):
    """Dice of one kind. `again` is by the name of `dice.roll`'s option."""

    count: "Node"
    name: str
    die: Any
    faces: Sequence[int]
    again: dict[str, Again]
    label: str = ""


@dataclass(frozen=True, eq=False)
class Subtotal(Token):
    """An expression in a group, which is kept, dropped or counted as one die is."""

    tree: "Node"
    die: Rule[[], int]


@dataclass(frozen=True, eq=False)
class Pool(Token):
    """Dice that are read together. `keeps` apply in order, and the rest to each die that is left."""

    parts: tuple[DiceTerm | Subtotal, ...]
    keeps: tuple[Keep, ...] = ()
    least: int | None = None
    most: int | None = None
    bonus: int = 0
    success: Test | None = None
    failure: Test | None = None
    penetrating: frozenset[int] = frozenset()
    """The faces that bring another die which counts for 1 less."""

    @property
    def counts_as_shown(self) -> bool:
        return self.least is None and self.most is None and not (self.success or self.penetrating)

    def worth(self, face: int) -> int:
        """What a die adds to the result. A penetrating die bears the cost of the one that it brings."""
        worth = face + self.bonus - (face in self.penetrating)
        worth = worth if self.least is None else max(worth, self.least)
        worth = worth if self.most is None else min(worth, self.most)
        if not self.success:
            return worth
        return self.success.passes(worth) - bool(self.failure and self.failure.passes(worth))


@dataclass(frozen=True, eq=False)
class Unary(Token):
    """`operator` is "-", "abs", "floor", "ceil" or "round"."""

    operator: str
    operand: "Node"


@dataclass(frozen=True, eq=False)
class Binary(Token):
    """`operator` is "+", "-", "*", "max", "min", "//", or "/" for exact division that is rounded later."""

    operator: str
    left: "Node"
    right: "Node"


Node = int | Pool | Unary | Binary


class Parsed(NamedTuple):
    """`labels` are the words that were passed over. `dialects` spell what other tools mean by the text."""

    tree: Node
    labels: list[str]
    dialects: dict[str, str]
