"""Finding our fences, random tables, marks in prose and dice in prose.

This does not go through SuperFences' custom fences, which swallow errors and know no line numbers.
"""

import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from itertools import accumulate
from typing import Any

from markdown import Extension, Markdown
from markdown.extensions.tables import TableExtension
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from rollbook.book.html.markup import Html
from rollbook.book.html.tappable import ELEMENT, TRIAL, tappable
from rollbook.book.requests import FENCES
from rollbook_site.fences.blocks import TAG, Block, blocks, cells
from rollbook_site.fences.bodies import read_yaml
from rollbook_site.fences.dressing import Dressing
from rollbook_site.fences.layouts import read_sheet
from rollbook_site.fences.marks import Marks
from rollbook_site.fences.page import FenceError, Lines, Page
from rollbook_site.fences.pipe_tables import FENCE, grid_of, is_table
from rollbook_site.fences.spans import Spans

OPEN, CLOSE = '<section class="rb">', "</section>"
"""Round each fence's HTML, which has no section of its own."""


class RollbookExtension(Extension):
    """Set `page` before each conversion. A fence named in `taken` is left to whoever defined it.

    `page_of` gives the page for any text that is converted while `page` is None, such as a blog's excerpt.
    """

    def __init__(self, taken: Collection[str] = (), tables: bool = True, dice_in_prose: bool = False) -> None:
        super().__init__()
        self.page: Page | None = None
        self.page_of: Callable[[str], Page | None] = lambda text: None
        self.fences = [name for name in FENCES if name not in taken]
        self.tables = tables
        self.dice_in_prose = dice_in_prose

    def extendMarkdown(self, md: Markdown) -> None:
        if "table" not in md.parser.blockprocessors:
            TableExtension().extendMarkdown(md)
        found = _Blocks(md, self)
        # After whitespace is normalised, and before any other extension takes the fences.
        md.preprocessors.register(found, "rollbook", 27)
        # After code spans, and before escapes, emphasis and links.
        md.inlinePatterns.register(Marks(md, lambda: found.page), "rollbook", 185)
        if self.tables:  # After attribute lists, and before the table of contents reads the headings.
            md.treeprocessors.register(Spans(md, lambda: found.page), "rollbook", 7)
        # After raw HTML is put back.
        md.postprocessors.register(_Finish(md, self, found), "rollbook", 5)


class _Blocks(Preprocessor):
    def __init__(self, md: Markdown, extension: RollbookExtension) -> None:
        super().__init__(md)
        self._extension = extension
        self.page: Page | None = None
        self.dressing = Dressing("", [], md.htmlStash.store)

    def run(self, lines: list[str]) -> list[str]:
        page = self.page = self._extension.page or self._extension.page_of("\n".join(lines))
        if not page:
            return lines
        self.dressing = Dressing(page.url, page.tables, self.md.htmlStash.store)
        text, starts = "\n".join(lines), [0, *accumulate(len(line) + 1 for line in lines)]
        kept: list[str] = []
        at = 0
        for block in blocks(lines):
            start = starts[block.start] + block.column
            if start < at or (shown := self._shown(page, block, lines)) is None:
                continue
            if not shown[-1].strip(" >") and not "".join(lines[block.end : block.end + 1]).strip():
                shown.pop()  # At the end of a quote, Markdown would take it for a row.
            kept += [text[at:start], "\n".join(shown)]
            at = start + len(block.html) if block.html else starts[block.end] - 1
        return "".join([*kept, text[at:]]).split("\n")

    def _shown(self, page: Page, block: Block, lines: list[str]) -> list[str] | None:
        """The lines that stand in a block's place, if it is ours."""
        own = lines[block.start : block.end]

        def line() -> int | None:
            return page.line_of(own, block.start) or page.line_of(own[:1], block.start)

        name, _, rest = (block.fence or "").replace("_", "-").partition(" ")
        is_ours = is_table(block, self._extension.tables, page.linked)
        if block.fence is None:
            return (self._table(page, block, lines, line) if is_ours else None) or _untagged(block, own)
        if is_ours and name in self._extension.fences:
            return self._table(page, block, lines, line)
        meant = None if name in FENCES else _meant(name, own)
        if name not in self._extension.fences and not meant:
            return None

        def read() -> tuple[Any, Lines]:
            if meant:
                raise FenceError(f"There is no fence {name!r}. Did you mean {meant!r}?")
            if not block.is_closed:
                raise FenceError(f"This {name} fence is never closed.")
            if rest:
                raise FenceError(f"Put the {name} fence's keys on the lines inside it, not after its name.")
            if name == "sheet":
                return read_sheet(block.inner(lines), self.md, lambda: page)
            return read_yaml("\n".join(block.inner(lines)))

        reply = page.reply(f"fence.{name}", read, line)
        if name == "rule-source" and "error" not in reply:
            return _placed(block, ["``````python", *reply["html"].strip("\n").split("\n"), "``````"])
        return _placed(block, [self.md.htmlStash.store(f"{OPEN}{reply['html']}{CLOSE}")])

    def _table(
        self, page: Page, block: Block, lines: list[str], line: Callable[[], int | None]
    ) -> list[str] | None:
        grid: dict[str, Any] = {}

        def read() -> tuple[Any, Lines]:
            found, rows = grid_of(block, lines, page.name, page.source, page.linked)
            grid.update(found)
            return found, rows

        reply = page.reply(f"fence.{FENCE}", read, line)
        if "error" in reply:
            return _placed(block, [self.md.htmlStash.store(f"{OPEN}{reply['html']}{CLOSE}")])
        if not reply.get("tables"):
            return None
        if block.html:
            return [self.dressing.html(block.html, reply)]
        rule = cells(block.inner(lines)[1]) if block.has_rule else []
        return _placed(block, self.dressing.markdown(grid["rows"], rule, reply))


def _untagged(block: Block, own: list[str]) -> list[str] | None:
    """A table or a list that does not roll, without the tag that Obsidian hides."""
    is_tagged = block.anchor and not block.fault
    return (
        [TAG.sub("", line) if line.rstrip().endswith(f"^{block.anchor}") else line for line in own]
        if is_tagged
        else None
    )


def _placed(block: Block, shown: list[str]) -> list[str]:
    """As a block of their own, in whatever list or quote holds it."""
    if not block.marker:
        return [(block.margin + line).rstrip() for line in ["", *shown, ""]]
    first, rest = (shown[0], []) if len(shown) == 1 else ("<span></span>", ["", *shown])
    inside = block.margin + "    " * len(block.marker.split())
    return [block.margin + block.marker + first, *((inside + line).rstrip() for line in [*rest, ""])]


def _meant(name: str, block: list[str]) -> str | None:
    """One of our fences, if this is spelt nearly like it and holds what it would."""
    looks_like_ours = any(
        re.match(r"(?i)[ >|]*((rule|sheet|dice|slot):|\d*d[\d%]+ *\|)", line) for line in block
    )
    return next(iter(get_close_matches(name, FENCES, n=1, cutoff=0.75)), None) if looks_like_ours else None


class _Finish(Postprocessor):
    """Other extensions run this on scraps of a page too, such as its headings."""

    def __init__(self, md: Markdown, extension: RollbookExtension, found: _Blocks) -> None:
        super().__init__(md)
        self._extension = extension
        self._found = found

    def run(self, text: str) -> str:
        page = self._found.page
        if not page or not re.search("(?i)</(p|li|td|dd|div|section|table)>", text):
            return text
        if self._extension.dice_in_prose:
            first, *fences = text.split(OPEN)
            parts = [part.partition(CLOSE) for part in fences]
            text = tappable(Html(first)) + "".join(
                OPEN + own + end + tappable(Html(after)) for own, end, after in parts
            )
        if f"<{ELEMENT}" in text:
            page.trials.append((page.name, TRIAL))
        return self._found.dressing.dress(text)
