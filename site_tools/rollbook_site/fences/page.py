"""One page being converted: it sends its fences to the engine, and collects what they leave behind."""

import html
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rollbook.book.figures import Figure
from rollbook.core.errors import RollbookError

Lines = Mapping[tuple[str, ...], int]
"""For each key in a fence, by its path, how many lines below the fence's opening it is."""


class FenceError(RollbookError):
    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


@dataclass
class Page:
    """`source` is the file as its author sees it. A wrong fence is shown in the page, and in `errors`.

    `neighbours` are the names by which a wiki link would know the book's pages. `linked` are this page's
    `^tags` that something rolls. `warnings` are of faults that do not stop a build, and `remarks`
    are of no fault.
    """

    name: str
    source: str
    ask: Callable[[dict[str, Any]], dict[str, Any]]
    url: str = ""
    neighbours: Collection[str] = ()
    linked: Collection[str] = ()
    warnings: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    trials: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    uses: set[str] = field(default_factory=set)
    tables: list[dict[str, Any]] = field(default_factory=list)
    _ids: Counter[str] = field(default_factory=Counter)

    @cached_property
    def _lines(self) -> list[str]:
        return [" ".join(line.split()) for line in self.source.split("\n")]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for at, line in enumerate(self._lines):
            places.setdefault(line, []).append(at)
        return places

    def line_of(self, lines: list[str], near: int) -> int | None:
        """Where these lines are in the file. Front matter and other extensions shift what we are given."""
        wanted = [" ".join(line.split()) for line in lines]
        found = [at for at in self._places.get(wanted[0], ()) if self._lines[at : at + len(wanted)] == wanted]
        return 1 + min((at for at in found if at >= near), default=found[-1]) if found else None

    def line_with(self, text: str) -> int | None:
        """The first line of the file that holds this."""
        wanted = " ".join(text.replace("\\|", "|").split())
        return next(
            (at for at, line in enumerate(self._lines, 1) if wanted in line.replace("\\|", "|")), None
        )

    def reply(
        self, ask: str, read: Callable[[], tuple[Any, Lines]], line: Callable[[], int | None]
    ) -> dict[str, Any]:
        """The engine's reply to a fence, whose keys `read` gives. It has `html`, even if it is an `error`."""
        try:
            spec, lines = read()
            reply = self.ask({"ask": ask, "spec": spec})
            if "error" in reply:
                path = tuple(reply.get("path", ()))
                known = (lines[path[:end]] for end in range(len(path), 0, -1) if path[:end] in lines)
                raise FenceError(reply["error"], next(known, 0))
        except FenceError as error:
            message = f"{self._place(line(), error.offset)}: {error}"
            self.errors.append(message)
            return {"error": message, "html": f'<span class="rb-error">{html.escape(message)}</span>'}
        for keys, text in reply.get("warnings", ()):
            self.warnings.append(f"{self._place(line(), lines.get(tuple(keys), 0))}: {text}")
        if "reason" in reply:
            self.remarks.append(f"{self._place(line())} is an estimate: {reply['reason']}")
        self.figures += map(Figure._make, reply["figures"])
        if reply["trials"]:
            place = self._place(line())
            self.trials += [(place, trial) for trial in reply["trials"]]
            self.uses.update(reply.get("uses", ()))
        return reply | {"html": re.sub(r'(<rollbook-[^>]* id=")([^"]*)', self._own_id, reply["html"])}

    def _place(self, line: int | None, offset: int = 0) -> str:
        return (
            f"{self.name}, in text that it includes" if line is None else f"{self.name}, line {line + offset}"
        )

    def _own_id(self, found: re.Match[str]) -> str:
        """Links name a widget by its id, so a second of its kind gets a number."""
        name = re.sub(r"[^\w-]+", "-", html.unescape(found[2]))
        self._ids[name] += 1
        return found[1] + name + (f"--{self._ids[name]}" if self._ids[name] > 1 else "")
