"""Rollbook's own errors, and the wording that they share."""

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

REPEATABLE = (
    "A rule must give the same result for the same dice, so take chance from `dice` and the rest from inputs."
)

DISAGREEMENT = "Rollbook's check found a fault in Rollbook"
"""Begins the warning that exact odds have failed their check."""


class RollbookError(Exception):
    """Something that a user can put right. The message names the place and the cause."""

    explained = False
    """Whether the message already says where in a rule it happened."""


class Refused(RollbookError):
    """Raised by a rule to forbid what was asked. The message, the reason, is shown as it is."""

    explained = True


class TooBig(RollbookError):
    """The work would pass one of the stated limits."""


class Unending(TooBig):
    """The rule can go on for ever, so no amount of work would do."""


class NotationError(RollbookError):
    """`position` is an index into the text. `offers` are the texts that may have been meant."""

    def __init__(self, message: str, position: int = 0, offers: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.position = position
        self.offers = offers


def unknown(kind: str, name: object, known: Iterable[str]) -> RollbookError:
    """The error for a misspelt name, with the nearest right one."""
    from difflib import get_close_matches

    names = list(known)
    message = f"There is no {kind} {clip(str(name))!r}."
    lowered = {each.lower(): each for each in names}
    if nearest := get_close_matches(clip(str(name)).lower(), lowered, n=1):
        return RollbookError(f"{message} Did you mean {lowered[nearest[0]]!r}?")
    if names:
        return RollbookError(f"{message} Choose from: {clip(', '.join(names), 400)}.")
    return RollbookError(message)


def clip(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


class Place(NamedTuple):
    """A line of an author's code."""

    path: str
    module: str
    line: int

    def __str__(self) -> str:
        short = "/".join(self.path.replace("\\", "/").split("/")[-1 - self.module.count(".") :])
        return f"{short}, line {self.line}"


def explain(error: BaseException, *circumstances: str, place: Place | None = None) -> RollbookError:
    """Restate an exception from a rule, with the author's own line and how it was reached."""
    import linecache

    if isinstance(error, RollbookError) and error.explained:
        return error
    cause = str(error) if isinstance(error, RollbookError) else f"{type(error).__name__}: {error}"
    if isinstance(error, RecursionError):
        cause = "The rule calls itself too deeply. Write the repetition as a loop."
    lines = [cause]
    if place := place or authors_line(error):
        source = linecache.getline(place.path, place.line).strip()
        lines = [f"{place}: {cause}", source and f"    {source}"]
    kind = type(error) if isinstance(error, TooBig) else RollbookError
    story = kind("\n".join(filter(None, [*lines, *circumstances])))
    story.explained = True
    return story


def called(callee: object, args: Iterable[object], kwargs: Mapping[str, object]) -> str:
    """The line of an error that says what a rule was given, besides the dice."""
    pairs = [*(("", each) for each in args), *((f"{name}=", each) for name, each in kwargs.items())]
    given = ", ".join(name + written(each) for name, each in pairs if not hasattr(each, "_throw"))
    return f"Inputs: {getattr(callee, '__name__', 'step')}({clip(given, 400)})"


def written(value: object, write: Callable[[object], str] = repr) -> str:
    try:
        return write(value)
    except RollbookError:
        return "a roll"


def authors_line(error: BaseException) -> Place | None:
    """The last place in an error's traceback that is neither ours nor a library's."""
    found, trace = None, error.__traceback__
    while trace:
        frame = trace.tb_frame
        if is_authors(module := frame.f_globals.get("__name__", "")):
            found = Place(frame.f_code.co_filename, module, trace.tb_lineno)
        trace = trace.tb_next
    return found


def is_authors(module: str) -> bool:
    package = module.partition(".")[0]
    if package == "rollbook":
        return module.startswith("rollbook.games.")
    return package not in sys.stdlib_module_names and package != "rollbook_site"
