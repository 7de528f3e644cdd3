"""One comparison in a test of a result, as an author writes it: `quality >= 45` or `attack > defence`."""

import math
import operator
import re
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property
from types import CodeType
from typing import Any

from rollbook.core.errors import RollbookError, clip, unknown
from rollbook.core.inputs import read_number, truths
from rollbook.core.language import later, numeral, plain_number, say, wordings
from rollbook.core.odds import Odds
from rollbook.core.rule import Rule
from rollbook.core.spelling import named, spelling, spelt
from rollbook.core.values import field_names, fields, is_number, label, order, shown, words

FOR_READER = ContextVar("for_reader", default=False)
"""Whether a fence is asked again under house rules, where a surprise is no slip of the author's."""

COMPARING = r"([\w. -]{0,80}?)\s*(>=|=>|<=|=<|!=|==|[≥≤≠<>=])"
_SIGNS = {">=": "≥", "=>": "≥", "<=": "≤", "=<": "≤", "!=": "≠", "==": "="}
_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "≥": operator.ge,
    "≤": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
    "≠": operator.ne,
}
_CLAUSES = {
    "≥": later("{field} is at least {value}"),
    "≤": later("{field} is at most {value}"),
    ">": later("{field} is over {value}"),
    "<": later("{field} is under {value}"),
    "=": later("{field} is {value}"),
    "≠": later("{field} is not {value}"),
}
_CHANCES = {
    "≥": later("chance of {value} or more"),
    "≤": later("chance of {value} or less"),
    ">": later("chance of more than {value}"),
    "<": later("chance of less than {value}"),
    "=": later("chance of {value}"),
    "≠": later("chance of anything but {value}"),
}
_AMOUNTS = {
    "≥": later("chance of at least {value} {field}"),
    "≤": later("chance of at most {value} {field}"),
    ">": later("chance of more than {value} {field}"),
    "<": later("chance of less than {value} {field}"),
    "=": later("chance of exactly {value} {field}"),
}


def field_named(odds: Odds[Any], name: str) -> str:
    """A field's true name. A dotted one leads to a field's field."""
    first, *rest = name.split(".")
    path = named("field", first, {known: known for known in odds.field_names()})
    for step in rest:
        inner = [each for value in part_of(odds, path).results for each in field_names(type(value)) or ()]
        if not inner:
            raise RollbookError(f"{path} has no fields, so it has no {clip(step)!r}.")
        path += "." + named(f"field of {path}", step, {known: known for known in inner})
    return path


def _reader(path: str) -> Callable[[Any], Any]:
    """A result that lacks the field gives None."""
    first, *rest = path.split(".")

    def read(result: Any) -> Any:
        value = getattr(result, first, None) if first != "result" else fields(result).get(first)
        for step in rest:
            value = getattr(value, step, None)
        return value

    return read


def part_of(odds: Odds[Any], path: str) -> Odds[Any]:
    """The odds of the field that `field_named` gave."""
    return odds.of(_reader(path) if "." in path else path)


def field_words(path: str) -> str:
    return words(path.replace(".", " "))


@dataclass(frozen=True)
class Condition:
    """`FIELD OP VALUE`. It is parsed, and never evaluated as code."""

    field: str
    sign: str
    value: str
    is_quoted: bool = False
    """If not, the value may be the name of another field."""

    @staticmethod
    def parse(text: str, unnamed: str = "result") -> "Condition":
        """With no field, as in `>= 7`, it tests the `unnamed` one."""
        found = re.fullmatch(rf"{COMPARING}\s*(\S.*)", text.strip())
        if not found:
            raise RollbookError(f"{clip(text)!r} is not FIELD OP VALUE, such as 'quality >= 45'.")
        field, sign, value = found.groups()
        quoted = len(value) > 1 and value[0] in "\"'“\u2018" and value[-1] in "\"'”’"
        return Condition(field or unnamed, _SIGNS.get(sign, sign), value[1:-1] if quoted else value, quoted)

    @property
    def typed(self) -> str:
        """Text that `parse` reads as this."""
        return f"{self.field} {self.sign} " + (f'"{self.value}"' if self.is_quoted else self.value)

    def fold(self, test_of: "Callable[[Condition], Callable[[Any], bool]]") -> Callable[[Any], bool]:
        """As for several that are joined."""
        return test_of(self)

    @cached_property
    def _amount(self) -> int | Fraction | None:
        return read_number(plain_number(self.value))

    @property
    def _truth(self) -> bool | None:
        """Whether the value is yes or no, if it is either. It may be spelt as in Python."""
        word = spelling(self.value)
        return (
            True
            if word in ("true", *wordings("yes"))
            else False
            if word in ("false", *wordings("no"))
            else None
        )

    @property
    def _value_shown(self) -> str:
        if self._amount is not None:
            return numeral(plain_number(self.value).replace("-", "−"))
        if self._truth is not None:
            return say("“{word}”", word=shown(self._truth))
        return field_words(self.value) if re.fullmatch(r"\w+(\.\w+)+", self.value) else words(self.value)

    def __str__(self) -> str:
        """In a reader's words, as a clause."""
        field = say("the result") if spelling(self.field) == "result" else field_words(self.field)
        return say(_CLAUSES[self.sign], field=field, value=self._value_shown)

    def as_chance(self) -> str:
        """In a reader's words, as something that has a chance."""
        is_equality = self.sign in "=≠"
        if spelling(self.field) == "result" and (is_equality or self._amount is not None):
            return say(_CHANCES[self.sign], value=self._value_shown)
        if self._amount not in (None, 1) and self.sign in _AMOUNTS:  # Not "1 hits".
            return say(_AMOUNTS[self.sign], value=self._value_shown, field=field_words(self.field))
        if is_equality and self._truth == (self.sign == "="):
            return say("chance of {value}", value=field_words(self.field))
        if is_equality and self._truth is not None:
            return say("chance of no {field}", field=field_words(self.field))
        return say("chance that {condition}", condition=self)

    @cached_property
    def _members(self) -> dict[Any, bool]:
        """Which members of enums pass, as far as any have been tested."""
        return {}

    def _other_field(self, odds: Odds[Any]) -> str | None:
        """The field that the value names. In `winner == first`, a value of `winner` comes first."""
        if self.is_quoted or self._amount is not None or self._truth is not None:
            return None
        first = self.value.partition(".")[0]
        if not spelt(first, odds.field_names()):
            return None
        values = part_of(odds, field_named(odds, self.field)).results
        members = [member for kind in set(map(type, values)) if issubclass(kind, Enum) for member in kind]
        if spelt(self.value, [*map(label, [*values, *members]), *(member.name for member in members)]):
            return None
        other = field_named(odds, self.value)
        is_word = all(isinstance(value, str) for value in values) and self.sign in "=≠"
        return (
            None if is_word and not any(isinstance(v, str) for v in part_of(odds, other).results) else other
        )

    def _against(self, field: str, other: str) -> Callable[[Any], bool]:
        compare, left, right = _TESTS[self.sign], _reader(field), _reader(other)

        def passes(result: Any) -> bool:
            a, b = left(result), right(result)
            if _is_amount(a) and _is_amount(b):
                is_rounding = float in (type(a), type(b)) and math.isclose(a, b, rel_tol=1e-12)
                return compare(b if is_rounding else a, b)
            if self.sign in "=≠":
                return compare(a, b)
            if isinstance(a, Enum) and type(a) is type(b):
                return compare(_rank(a), _rank(b))
            if a is None or b is None or (str in (type(a), type(b)) and (is_number(a) or is_number(b))):
                return False
            raise RollbookError(f"{field} and {other} have no order between them, so use == or !=.")

        return passes

    def test(self, odds: Odds[Any]) -> Callable[[Any], bool]:
        field = field_named(odds, self.field)
        if other := self._other_field(odds):
            return self._against(field, other)
        compare, amount, read = _TESTS[self.sign], self._amount, _reader(field)
        ordered = self.sign not in "=≠"
        word = spelling(self.value)
        truth, members = truths().get(word), self._members
        as_typed: list[bool] = []

        def passes(result: Any) -> bool:
            value = read(result)
            if amount is not None and _is_amount(value):
                is_rounding = isinstance(value, float) and math.isclose(value, amount, rel_tol=1e-12)
                return compare(amount if is_rounding else value, amount)
            if isinstance(value, Enum):
                if (key := (type(value), value)) not in members:
                    members[key] = compare(_rank(value), _rank(self._member(type(value), amount)))
                return members[key]
            if truth is not None and (isinstance(value, bool) or (ordered and is_number(value))):
                return compare(value, truth)
            if ordered and amount is None and not is_number(value):
                raise RollbookError(f"{field} has no order, so use == or !=. An enum would give it one.")
            if ordered:
                return False
            if not as_typed:
                as_typed.append(amount is None and self.value in map(label, part_of(odds, field).results))
            return compare(label(value), self.value) if as_typed[0] else compare(spelling(label(value)), word)

        return passes

    def _member(self, kind: type[Enum], amount: Any) -> Enum:
        for member in kind:
            names = spelling(label(member)), spelling(member.name)
            if spelling(self.value) in names or (amount is not None and member.value == amount):
                return member
        raise unknown(self.field, self.value, map(label, kind))

    def check(self, cells: Iterable[tuple[Rule[..., Any], Odds[Any]]]) -> None:
        """Refuse a value that the rule never gives and never mentions: its 0% would hide a slip."""
        if FOR_READER.get():
            return
        word, numeric = spelling(self.value), self._amount is not None
        is_truth = word in truths()
        seen: dict[str, None] = {}
        for rule, odds in cells:
            values = part_of(odds, field_named(odds, self.field)).results
            if self._other_field(odds):
                return
            if any(isinstance(v, Enum) or (numeric and _is_amount(v)) for v in values):
                return
            if any(spelling(label(v)) == word or (isinstance(v, bool) and is_truth) for v in values):
                return
            if word in map(spelling, _texts(rule.function.__code__)):
                return
            if numeric and "int" in str(
                getattr(type(odds.results[0]), "__annotations__", {}).get(self.field)
            ):
                return
            if numeric and any(type(value) is tuple for value in values):
                raise RollbookError(
                    f"{self.field} is a tuple. Return a NamedTuple, and its parts can be named."
                )
            seen.update(dict.fromkeys(map(label, values)))
        error = unknown(self.field, self.value, seen)
        if not self.is_quoted and re.search(r"(?i) (and|or) ", self.value):
            raise RollbookError(f"{error} Write each test in full, as in 'result == 1 or result == 2'.")
        raise error


def _is_amount(value: object) -> bool:
    """Whether Python would compare it with a number, as it does `False` and a member of an `IntEnum`."""
    return is_number(value) or isinstance(value, int | float)


def _rank(member: Enum) -> Any:
    return member.value if _is_amount(member) else order(member)


def _texts(code: CodeType) -> list[str]:
    inner = [text for const in code.co_consts if isinstance(const, CodeType) for text in _texts(const)]
    return [const for const in code.co_consts if isinstance(const, str)] + inner
