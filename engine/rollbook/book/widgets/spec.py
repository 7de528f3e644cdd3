"""A fence's keys, in the book that it belongs to. An error raised `at` a key is reported on its line."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from rollbook.book.figures import Figure
from rollbook.book.library import Library
from rollbook.core.errors import RollbookError, unknown
from rollbook.core.inputs import Input, input_named, read_inputs, with_defaults
from rollbook.core.rule import Rule
from rollbook.core.spelling import spelling


class KeyedError(RollbookError):
    def __init__(self, message: str, path: tuple[str, ...]) -> None:
        super().__init__(message)
        self.path = path


@contextmanager
def at(*path: str) -> Iterator[None]:
    try:
        yield
    except RollbookError as error:
        raise KeyedError(str(error), (*path, *getattr(error, "path", ()))) from None


@dataclass
class Built:
    """A fence at build time.

    `figures` holds what it shows, for `rollbook diff`, and `trials` are requests that its widget will send,
    to try in the browser's Python.
    """

    html: str
    figures: list[Figure] = field(default_factory=list)
    trials: list[dict[str, Any]] = field(default_factory=list)


class Spec:
    def __init__(self, library: Library, data: Any, *keys: str) -> None:
        self.library = library
        if not isinstance(data, Mapping):
            raise RollbookError(f"This must be keys and values, a pair on each line, such as '{keys[0]}: …'.")
        self.data: dict[str, Any] = {}
        for key, value in data.items():
            with at(key):
                if spelling(key) not in keys:
                    raise unknown("key", key, keys)
            self.data[spelling(key)] = value

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def text(self, key: str, default: str | None = None) -> str:
        if key not in self.data and default is None:
            raise RollbookError(f"The key '{key}' is missing.")
        value = self.data.get(key, default)
        if not isinstance(value, str):
            raise KeyedError(f"'{key}' takes one value, not a list or a mapping.", (key,))
        return value.strip()

    def texts(self, key: str) -> list[str]:
        value = self.data.get(key, [])
        items = [item for item in value.split(",") if item.strip()] if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise KeyedError(f"'{key}' takes a list, such as [a, b].", (key,))
        return [item.strip() for item in items]

    def mapping(self, key: str) -> dict[str, Any]:
        value = self.data.get(key) or {}
        if not isinstance(value, dict):
            raise KeyedError(f"'{key}' takes names and values, such as {{rank: 3}}.", (key,))
        return value

    def one_of(self, key: str, *options: str) -> str:
        """The value of a key that takes one of these words. The first is the default."""
        with at(key):
            if (value := spelling(self.text(key, options[0]))) not in options:
                raise unknown(key, value, options)
        return value

    def read(self, key: str, kind: Any, default: Any) -> Any:
        with at(key):
            return Input(key, kind).read(self.data[key]) if key in self.data else default

    def rule(self) -> Rule[..., Any]:
        name = self.text("rule")
        with at("rule"):
            return self.library.find_rule(name)

    def inputs(self, inputs: Mapping[str, Input]) -> dict[str, Input]:
        """These inputs, with the values under `with` as their defaults."""
        given = self.mapping("with")
        for key, value in given.items():
            with at("with", key):
                known = input_named(inputs, key.partition(".")[0])
                if "." not in key:
                    read_inputs({known.name: known}, {key: value})
        with at("with"):
            return with_defaults(inputs, given)
