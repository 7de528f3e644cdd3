"""A test of a result: comparisons, joined with `and`, `or` and brackets. It is never run as code."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from rollbook.book.conditions import COMPARING, Condition
from rollbook.core.errors import RollbookError, clip
from rollbook.core.language import say
from rollbook.core.odds import Odds
from rollbook.core.rule import Rule

Passes = Callable[[Any], bool]
_LONGEST = 1_000
_DEEPEST = 12
_QUOTED = r"""(?<=[=<>≥≤≠])\s*(?:"[^"]*"|'[^']*'|“[^”]*”|\u2018[^’]*’)"""


@dataclass(frozen=True)
class Joined:
    word: str
    parts: "tuple[Test, ...]"

    def _written(self, write: "Callable[[Test], str]") -> list[str]:
        return [f"({write(part)})" if isinstance(part, Joined) else write(part) for part in self.parts]

    @property
    def typed(self) -> str:
        return f" {self.word} ".join(self._written(lambda part: part.typed))

    def __str__(self) -> str:
        text, *rest = self._written(str)
        for part in rest:
            both = {"first": text, "second": part}
            text = (
                say("{first} and {second}", **both)
                if self.word == "and"
                else say("{first} or {second}", **both)
            )
        return text

    def as_chance(self) -> str:
        return say("chance that {condition}", condition=self)

    def fold(self, test_of: Callable[[Condition], Passes]) -> Passes:
        """The whole test, from the test that is given for each comparison."""
        tests, enough = [part.fold(test_of) for part in self.parts], all if self.word == "and" else any
        return lambda result: enough(test(result) for test in tests)

    def test(self, odds: Odds[Any]) -> Passes:
        return self.fold(lambda condition: condition.test(odds))

    def check(self, cells: Iterable[tuple[Rule[..., Any], Odds[Any]]]) -> None:
        listed = list(cells)
        for part in self.parts:
            part.check(listed)


Test = Condition | Joined


def comparisons(test: Test) -> list[Condition]:
    return [test] if isinstance(test, Condition) else [c for part in test.parts for c in comparisons(part)]


def parse_test(text: str) -> Test:
    """`and` binds more tightly than `or`. A comparison must follow, so `hit and run` is one value.

    A comparison with no field has that of the one before: `damage >= 3 and <= 5`.
    """
    if len(text) > _LONGEST:
        raise RollbookError(f"A test may be at most {_LONGEST:,} characters long.")
    field = "result"

    def parse(text: str, depth: int) -> Test:
        nonlocal field
        text = text.strip()
        outline = _outline(text)
        for word in ("or", "and"):
            starts = re.finditer(rf"(?i)(?<=[\s)]){word}(?=[\s(])(?!\s*[\w. -]*? (and|or) )", outline)
            joins = [at for at in starts if re.match(rf"[\s(]*{COMPARING}", text[at.end() :])]
            if joins:
                ends = zip(
                    [0, *(at.end() for at in joins)], [*(at.start() for at in joins), None], strict=True
                )
                return Joined(word, tuple(parse(text[start:end], depth) for start, end in ends))
        if re.fullmatch(r"\(_*\)", outline) and depth < _DEEPEST:
            return parse(text[1:-1], depth + 1)
        if text.startswith("(") or (text.endswith(")") and "(" not in text):
            raise RollbookError(f"The brackets in {clip(text)!r} do not pair up.")
        condition = Condition.parse(text, field)
        field = condition.field
        return condition

    return parse(text, 0)


def _outline(text: str) -> str:
    """The same length of text, with whatever is inside quotes or brackets blanked out."""
    letters, depth = [], 0
    for letter in re.sub(_QUOTED, lambda quoted: "'" * len(quoted[0]), text):
        depth -= letter == ")" and depth > 0
        letters.append("_" if depth else letter)
        depth += letter == "("
    return "".join(letters)
