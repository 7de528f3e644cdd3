"""A rule's inputs, from its signature: the one source for checks, arguments and forms."""

import dataclasses
import inspect
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property, lru_cache
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from rollbook.core import limits
from rollbook.core.entries import entries_of, entry_named, has_entries, name_of
from rollbook.core.errors import RollbookError, clip, unknown
from rollbook.core.language import TwoReadings, later, numeral, plain_number, say, wordings
from rollbook.core.showing import NOTES, is_notes
from rollbook.core.slot import Slot
from rollbook.core.spelling import named, spelling
from rollbook.core.values import field_names, identity, is_number, label, words

REQUIRED: Any = inspect.Parameter.empty


class InputError(RollbookError):
    """A wrong value. The message has the input's name; `said` has its label, in the reader's language."""

    def __init__(self, message: str, said: str) -> None:
        super().__init__(message)
        self.said = said


@dataclass(frozen=True)
class Between:
    """The bounds of a number, both included: `Annotated[int, Between(1, 15)]`."""

    low: int | None = None
    high: int | None = None

    def holds(self, number: Any) -> bool:
        return (self.low is None or number >= self.low) and (self.high is None or number <= self.high)


@dataclass(frozen=True)
class Input:
    """One input. In `Annotated`, strings are its label and then a hint, and a tuple lists its values."""

    name: str
    kind: Any
    default: Any = REQUIRED
    label: str = ""
    hint: str = ""
    bounds: Between = Between()
    slot: Slot[Any] | None = None
    optional: bool = False
    extras: tuple[Any, ...] = ()
    is_argument: bool = False
    """Whether it is a function's own input, and not a field of a record."""

    def having(self, default: Any) -> "Input":
        return dataclasses.replace(self, default=default)

    def options(self) -> list[Any] | None:
        """The values that it may take, if it is a choice."""
        if self.slot is not None:
            return list(self.slot)
        if listed := [extra for extra in self.extras if isinstance(extra, tuple)]:
            return list(listed[-1])
        if get_origin(self.kind) is Literal:
            return list(get_args(self.kind))
        return list(self.kind) if self._is_a(Enum) else entries_of(self.kind) or None

    def fields(self) -> "dict[str, Input] | None":
        """Its fields, if it is a dataclass or a named tuple."""
        kind: Any = self.kind
        return inputs_of(kind) if isinstance(kind, type) and field_names(kind) is not None else None

    def parts(self) -> "dict[str, Input] | None":
        """The fields that a form shows for it. An entry has none, as it is chosen whole, by its name."""
        is_open = self.is_argument and (self.default is REQUIRED or self.default is None)
        is_entry = has_entries(self.kind) if is_open else name_of(self.default) is not None
        return None if is_entry else self.fields()

    def _is_a(self, kind: type) -> bool:
        return isinstance(self.kind, type) and issubclass(self.kind, kind)

    def read(self, given: Any) -> Any:
        """The value meant by a Python value, JSON data or typed text."""
        if type(given) is int and given in self._whole_numbers:
            return given
        if self.optional and self._is_nothing(given):
            return None
        if self.kind in (int, float, Fraction) and not (self.extras and self.options()):
            return self._number(given)
        longest = NOTES if is_notes(self.name, self.extras) else limits.TEXT
        if isinstance(given, str) and len(given) > longest:
            raise self._wrong(later("{input} may be at most {limit} characters long."), limit=longest)
        if has_entries(self.kind):
            return self._entry(given)
        if (options := self.options()) is not None:
            return self._option(given, options)
        if self.kind is bool:
            if (truth := truths().get(str(given).strip().lower())) is None:
                raise self._wrong(later("{input} must be yes or no, not {given}."), repr(given))
            return truth
        if self._is_a(str):
            if not isinstance(given, str) and not is_number(given):
                raise self._wrong(later("{input} must be text, not {given}."), repr(given))
            return self.kind(str(given))
        if self.fields() is not None:
            return self._record(given)
        if (get_origin(self.kind) or self.kind) in (tuple, frozenset):
            return self._several(given)
        if get_origin(self.kind) in (Union, UnionType):
            return self._either(given)
        if self.is_argument and isinstance(given, str):
            self._typed(given)
        return _guess(given)

    @cached_property
    def _limits(self) -> tuple[int, int]:
        low, high = self.bounds.low, self.bounds.high
        return -limits.NUMBER if low is None else low, limits.NUMBER if high is None else high

    @cached_property
    def _whole_numbers(self) -> range:
        """Those that are taken just as they are."""
        is_open = self.kind is int and not (self.extras and self.options())
        return range(math.ceil(self._limits[0]), math.floor(self._limits[1]) + 1) if is_open else range(0)

    def _is_nothing(self, given: Any) -> bool:
        """Blank text means None, and so does "none" unless it could be a value."""
        if not isinstance(given, str):
            return given is None
        if spelling(given) != "none":
            return not given.strip()
        names = (name_of(option) or label(option) for option in self.options() or ())
        return self.kind is not str and "none" not in map(spelling, names)

    def _wrong(self, message: str, given: str = "", limit: int = 0) -> InputError:
        given, bound = clip(given), f"{limit:,}"
        return InputError(
            message.format(input=self.name, given=given, limit=bound),
            say(message, input=self.label or self.name, given=given, limit=numeral(bound)),
        )

    def _typed(self, given: Any) -> Any:
        """Text as the number that it is in the book's language, or None."""
        try:
            return read_number(plain_number(given)) if isinstance(given, str) else given
        except TwoReadings as error:
            raise InputError(f"{self.name}: {error}", f"{self.label or self.name}: {error.said}") from None

    def _number(self, given: Any) -> Any:
        number: Any = self._typed(given)
        if type(number) is not int or self.kind is not int:
            finite = is_number(number) and abs(number) < math.inf
            if self.kind is int and (not finite or number % 1):
                raise self._wrong(later("{input} must be a whole number, not {given}."), repr(given))
            if not finite:
                raise self._wrong(later("{input} must be a number, not {given}."), repr(given))
            number = Fraction(str(number))
        low, high = self._limits
        if number < low:
            raise self._wrong(
                later("{input} must be at least {limit}, not {given}."), str(given).strip(), low
            )
        if number > high:
            raise self._wrong(
                later("{input} must be at most {limit}, not {given}."), str(given).strip(), high
            )
        return self.kind(number)

    def _option(self, given: Any, options: list[Any]) -> Any:
        is_named = not any(map(is_number, options)) or given in map(label, options)
        number = None if is_named and isinstance(given, str) else self._typed(given)
        for option in options:
            if (
                option is given
                or label(option) == given
                or (is_number(option) and is_number(number) and option == number)
            ):
                return option
        for option in options:
            names = [label(option), option.name, str(option.value)] if isinstance(option, Enum) else [option]
            if spelling(label(given)) in (spelling(label(name)) for name in names):
                return option
        raise self._unknown(label(given), map(label, options))

    def _unknown(self, given: str, names: Iterable[str]) -> InputError:
        said = say("{given} is not one of the choices for {input}.", given=clip(given), input=self.label)
        return InputError(str(unknown(self.name, given, names)), said)

    def _entry(self, given: Any) -> Any:
        """An entry by its name, or else any record of the same class."""
        if isinstance(given, self.kind | Mapping):
            return self._record(given)
        listed = next((extra for extra in reversed(self.extras) if isinstance(extra, tuple)), None)
        if (entry := entry_named(self.kind, label(given), listed)) is not None:
            return entry
        if listed and not all(map(name_of, listed)):
            return self._option(given, list(listed))
        raise self._unknown(label(given), (name_of(entry) or "" for entry in self.options() or ()))

    def _record(self, given: Any) -> Any:
        if isinstance(given, self.kind):
            return given
        parts = self.fields() or {}
        if not isinstance(given, Mapping):
            raise RollbookError(
                f"{self.name} must be given by its fields, such as {self.name}.{next(iter(parts), '')}, "
                f"not {clip(repr(given))}."
            )
        if isinstance(self.default, self.kind):
            parts = {n: p.having(getattr(self.default, n)) for n, p in parts.items()}
        try:
            return self.kind(**read_inputs(parts, given))
        except (RollbookError, ValueError) as error:
            raise InputError(f"In {self.name}: {error}", getattr(error, "said", str(error))) from None

    def _several(self, given: Any) -> Any:
        items = given
        if isinstance(given, str):  # Numbers may be split by spaces too, but words have spaces of their own.
            items = [item.strip() for item in re.split("[,;]", given) if item.strip()]
            first = describe(self.name, next(iter(get_args(self.kind)), Any))
            names = map(label, first.options() or ())
            has_spaces = first._is_a(str) or has_entries(first.kind) or any(" " in name for name in names)
            items = items[0].split() if len(items) == 1 and not has_spaces else items
        if not isinstance(items, list | tuple | frozenset):
            items = [items]
        kinds = list(get_args(self.kind)) or [Any, ...]
        if kinds[-1] is ... or get_origin(self.kind) is frozenset:
            kinds = kinds[:1] * len(items)
        if len(kinds) != len(items):
            raise self._wrong(later("{input} must be {limit} values, not {given}."), repr(given), len(kinds))
        values = (
            describe(f"{self.name} {n}", kind).read(item)
            for n, (kind, item) in enumerate(zip(kinds, items, strict=True), 1)
        )
        return (get_origin(self.kind) or self.kind)(values)

    def _either(self, given: Any) -> Any:
        errors = []
        for kind in sorted(get_args(self.kind), key=lambda kind: (kind is str, kind is not type(given))):
            try:
                return describe(self.name, kind).read(given)
            except RollbookError as error:
                errors.append(error)
        raise errors[0]


def truths() -> dict[str, bool]:
    """The words for yes and no, in English and in the book's language."""
    yes, no = [*wordings("yes"), "true", "on", "1"], [*wordings("no"), "false", "off", "0"]
    return dict.fromkeys(map(str.lower, yes), True) | dict.fromkeys(map(str.lower, no), False)


def read_number(text: str) -> int | Fraction | None:
    text = text.strip().replace("−", "-").replace("–", "-")
    if not re.fullmatch(r"[-+]?(\d{1,200}(\.\d{0,30}|/0{0,9}[1-9]\d{0,200})?|\.\d{1,30})", text, re.ASCII):
        return None
    number = Fraction(text)
    return number.numerator if number.denominator == 1 else number


def _guess(given: Any) -> Any:
    """Read an input that has no type: text that looks like a number or a truth is one."""
    if isinstance(given, list):
        return tuple(map(_guess, given))
    if isinstance(given, str):
        number = read_number(given)
        return {"true": True, "false": False}.get(given.lower(), given) if number is None else number
    identity(given)
    return given


def describe(name: str, annotation: Any, default: Any = REQUIRED) -> Input:
    extras: tuple[Any, ...] = ()
    optional = default is None
    while True:
        annotation = getattr(annotation, "__value__", annotation)  # A `type X = …` alias.
        if get_origin(annotation) is Annotated:
            annotation, extras = annotation.__origin__, annotation.__metadata__ + extras
        elif get_origin(annotation) in (Union, UnionType) and NoneType in get_args(annotation):
            annotation = Union[tuple(kind for kind in get_args(annotation) if kind is not NoneType)]  # noqa: UP007
            optional = True
        else:
            break
    if annotation is REQUIRED:
        annotation = Any if default is REQUIRED or default is None else type(default)
    if (get_origin(annotation) or annotation) in (list, dict, set):
        raise RollbookError(
            f"{name} can be changed in place. Use a tuple, as in tuple[str, ...], or a frozen dataclass."
        )
    if default is not REQUIRED:
        identity(default)
    texts = [*reversed([extra for extra in extras if isinstance(extra, str)][1:]), ""]
    title = next((extra for extra in extras if isinstance(extra, str)), words(name).capitalize())
    ranges = [Between(min(e), max(e)) if isinstance(e, range) else e for e in extras]
    extras = tuple(tuple(e) if isinstance(e, range) and abs(e.step) > 1 else e for e in extras)
    bounds = next((extra for extra in reversed(ranges) if isinstance(extra, Between)), Between())
    slot = next((extra for extra in extras if isinstance(extra, Slot)), None)
    if is_number(default) and not bounds.holds(default):
        raise RollbookError(f"The default for {name}, {default}, is outside its bounds.")
    return Input(name, annotation, default, title, texts[0], bounds, slot, optional, extras)


@lru_cache(maxsize=1024)
def inputs_of(source: Callable[..., Any], skip: int = 1) -> dict[str, Input]:
    """The inputs of a rule's function, after the dice, or the fields of a dataclass."""
    parameters = list(inspect.signature(source).parameters.values())
    defaults = {parameter.name: parameter.default for parameter in parameters}
    try:
        if isinstance(source, type):
            hints = get_type_hints(source, include_extras=True)
            for field in dataclasses.fields(source) if dataclasses.is_dataclass(source) else ():
                if not field.init:
                    raise RollbookError(
                        f"{source.__name__}.{field.name} cannot be given. Make it a property."
                    )
                if field.default_factory is not dataclasses.MISSING:
                    defaults[field.name] = field.default_factory()
        else:
            if skip and (
                parameters[0].default is not REQUIRED
                or parameters[0].annotation in (int, "int")
                or ("dice" in list(defaults)[1:] and parameters[0].annotation is REQUIRED)
            ):
                raise RollbookError(f"The dice come first, before any input: {source.__name__}(dice, …).")
            parameters = parameters[skip:]
            written = {p.name: p.annotation for p in parameters if p.annotation is not REQUIRED}
            scope = inspect.unwrap(source).__globals__
            hints = get_type_hints(SimpleNamespace(__annotations__=written), scope, include_extras=True)
    except NameError as error:
        raise RollbookError(f"The annotations of {source.__name__} cannot be read: {error}.") from None
    for parameter in parameters:
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise RollbookError(
                f"{source.__name__} takes {parameter}, but each input needs a name of its own."
            )
    inputs = (describe(p.name, hints.get(p.name, REQUIRED), defaults[p.name]) for p in parameters)
    return {each.name: dataclasses.replace(each, is_argument=not isinstance(source, type)) for each in inputs}


def input_named(inputs: Mapping[str, Input], name: str) -> Input:
    """The input that a name means, whatever its case and separators."""
    return named("input", name, inputs)


def read_inputs(inputs: Mapping[str, Input], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every input's value, in order. A dotted name such as `first.rank` sets one field of an input."""
    raw: dict[str, Any] = {}
    dotted: dict[str, dict[str, Any]] = {}
    for key, value in given.items():
        name, dot, rest = str(key).partition(".")
        name = input_named(inputs, name).name
        if dot:
            dotted.setdefault(name, {})[rest] = value
        elif name in raw:
            raise RollbookError(f"{name} is given twice.")
        else:
            raw[name] = value
    values = {}
    for name, known in inputs.items():
        value = known.read(raw[name]) if name in raw else known.default
        if name in dotted:
            value = known.having(value).read(dotted[name])
        if value is REQUIRED:
            raise RollbookError(f"{name} has no default, so it needs a value.")
        values[name] = value
    return values


def with_defaults(inputs: Mapping[str, Input], given: Mapping[str, Any]) -> dict[str, Input]:
    """The same inputs, with those that are given as their defaults."""
    names = {input_named(inputs, str(key).partition(".")[0]).name for key in given}
    values = read_inputs({name: inputs[name] for name in names}, given)
    return {n: each.having(values[n]) if n in names else each for n, each in inputs.items()}
