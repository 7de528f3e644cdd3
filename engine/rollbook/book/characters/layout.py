"""An author's layout: HTML, with marks where the sheet's fields, status and moves go."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from html import unescape
from itertools import groupby
from typing import NamedTuple

from rollbook.book.characters.opened import Open
from rollbook.book.characters.spots import Spot
from rollbook.book.html import card
from rollbook.book.html.markup import Html, join, tag
from rollbook.book.widgets.spec import at
from rollbook.core.errors import RollbookError, unknown
from rollbook.core.sheet import Move
from rollbook.core.spelling import named

MARK = re.compile(r"\[\[ *(field|status|moves?) +([^\[\]:\n]+?) *(?:: *([^\[\]\n]*))?\]\]")
_ALONE = rf"(?:\s*{MARK.pattern})+\s*"
_PLACES = re.compile(
    rf"<p>{_ALONE}</p>|(?P<open><(?P<tag>p|div|section)\b[^<>]*>){_ALONE}</(?P=tag)>|{MARK.pattern}"
)


class Mark(NamedTuple):
    kind: str
    name: str
    label: str
    text: str


def _marks(html: str) -> list[Mark]:
    return [Mark(m[1], unescape(m[2]), unescape(m[3] or "").strip(), m[0]) for m in MARK.finditer(html)]


class Layout:
    """`fields`, `lines` and `moves` are the paths and names of what it places."""

    def __init__(self, opened: Open) -> None:
        self._opened = opened
        self._html = opened.spec.text("layout", "")
        marks = _marks(self._html)
        self.fields = {mark.name for mark in marks if mark.kind == "field"}
        self.lines = {mark.name.casefold() for mark in marks if mark.kind == "status"}
        self.moves: set[str] = set()
        for mark in marks:
            with at("layout", mark.text):
                if mark.kind == "field":
                    opened.root.at(mark.name)
                if mark.kind == "status" and not opened.sheet.status:
                    raise RollbookError("This sheet has no status. For a field, write [[field NAME]].")
                for move in self._moves(mark):
                    if move.rule.name in self.moves:
                        raise RollbookError(f"The move {move.rule.name} is placed twice.")
                    self.moves.add(move.rule.name)

    def __bool__(self) -> bool:
        return bool(self._html)

    def check_lines(self, seen: Collection[str]) -> None:
        """Lines come and go, so a label need only be among those `seen`, or quoted in the status's file."""
        source = ""
        with suppress(OSError, TypeError):  # It is not a function in a file.
            source = inspect.getsource(inspect.getmodule(self._opened.sheet.status))  # type: ignore[arg-type]
        for mark in (mark for mark in _marks(self._html) if mark.kind == "status"):
            is_quoted = re.search(rf"""(?i)["']{re.escape(mark.name)}["']""", source)
            if not is_quoted and mark.name.casefold() not in map(str.casefold, seen):
                with at("layout", mark.text):
                    raise RollbookError(
                        f"{unknown('line of status', mark.name, seen)} If it comes only later in play, "
                        "write its label in quotes in the file that has the status."
                    )

    def _moves(self, mark: Mark) -> list[Move]:
        moves = self._opened.sheet.moves
        usual = [move for move in moves.values() if not move.when and not self._opened.makes(move)]
        if mark.kind == "moves":
            groups = {move.group: [m for m in usual if m.group == move.group] for move in usual}
            return named("group of moves", mark.name, groups)
        if mark.kind != "move":
            return []
        if (move := named("move", mark.name, moves)) not in usual:
            raise RollbookError(
                f"The sheet offers {move.rule.name} by itself, when it is due. Remove this mark."
            )
        return [replace(move, label=mark.label or move.label)]

    def draw(self, drawn: card.Card, status: Mapping[str, object], offer: Callable[[Move], Html]) -> Html:
        """Marks with a paragraph to themselves have labels. In a sentence or a cell, a value stands bare."""
        lines = {name.casefold(): (name, line) for name, line in status.items()}

        def spot(mark: Mark) -> Spot:
            found = self._opened.root.at(mark.name)
            return replace(found, field=replace(found.field, label=mark.label or found.field.label))

        def line(mark: Mark) -> list[tuple[str, object]]:
            name, value = lines.get(mark.name.casefold(), (mark.name, None))
            if drawn.is_blank:
                return [(mark.label or name, "")]
            return [] if value is None else [(mark.label or name, value)]

        def labelled(kind: str, marks: list[Mark]) -> Html:
            if kind == "field":
                return drawn.fields(list(map(spot, marks)))
            if kind == "status":
                return card.lines((each for mark in marks for each in line(mark)), "rb-tiles")
            forms = join(offer(move) for mark in marks for move in self._moves(mark))
            return join(forms and tag("div.rb-group", forms))

        def bare(mark: Mark) -> Html:
            if mark.kind == "status":
                return tag("span.rb-bare", (card.line(value) for _, value in line(mark)))
            if mark.kind == "field" and card.is_plain(found := spot(mark)):
                return tag("span.rb-bare", drawn.value(found), data_field=found.path)
            return labelled(mark.kind, [mark])

        def fill(found: re.Match[str]) -> str:
            marks = _marks(found[0])
            if found[0].startswith("[["):
                return bare(marks[0])
            runs = groupby(
                marks, lambda mark: mark.kind.removesuffix("s") if "move" in mark.kind else mark.kind
            )
            inside = join(labelled(kind, list(run)) for kind, run in runs)
            row = join(inside and tag("div.rb-record", inside))
            name = "div" if found["tag"] == "p" else found["tag"]
            return f"<{name}{found['open'][len(found['tag']) + 1 :]}{row}</{name}>" if name else row

        return join(
            bool(self) and tag("div.rb-layout", Html(_PLACES.sub(fill, self._html)), data_key="layout")
        )
