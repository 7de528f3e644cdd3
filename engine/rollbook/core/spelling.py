"""Finding a name as a person typed it: in any letter case, and with any separator."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from rollbook.core.errors import unknown

T = TypeVar("T")


def spelling(text: str) -> str:
    """A name as it is compared: without case, and with any separator as an underscore."""
    return re.sub(r"(?<=\S)[-\s_]+", "_", text.strip().lower())


def spelt(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `name` spells. One that is just as typed comes first."""
    known = list(names)
    if name in known:
        return name
    wanted = spelling(name)
    return next((each for each in known if spelling(each) == wanted), None)


def named(kind: str, name: str, things: Mapping[str, T]) -> T:
    """The thing that `name` spells. `kind` is what the error calls it."""
    if (found := name if name in things else spelt(name, things)) is None:
        raise unknown(kind, name, things)
    return things[found]
