"""What a book's pages hold that its rules need to know, found without converting them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pathspec import GitIgnoreSpec

from rollbook.book.library import Library, Pages
from rollbook.core import language
from rollbook.core.errors import RollbookError
from rollbook.tables import obsidian
from rollbook_site.fences.blocks import blocks
from rollbook_site.fences.bodies import read_yaml
from rollbook_site.fences.page import FenceError
from rollbook_site.fences.pipe_tables import grid_of, is_table, overfull
from rollbook_site.language import catalogue
from rollbook_site.project import Project, ProjectError, find

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_MENTION = re.compile(r"(?im)\b(?:rule|sheet): *(\[.*?\]|[^,}\n]*)|\[\[ *[a-z]{4,6}:? +([\w.-]+)")


def sources(book: Project) -> dict[str, str]:
    """The Markdown of each page that a build would publish, by its path within `docs`."""
    unbuilt = GitIgnoreSpec.from_lines([".*", "/templates/", *book.unbuilt.splitlines()])
    found = {}
    for path in sorted(book.docs.rglob("*")):
        name = path.relative_to(book.docs).as_posix()
        if path.suffix not in _MARKDOWN or unbuilt.match_file(name) or not path.is_file():
            continue
        try:
            found[name] = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise ProjectError(f"{name} is not UTF-8: {error}") from None
    return found


class Found(NamedTuple):
    """A table in a page's file, and the line of each row. It has no `grid` if it is off or cannot be read.

    `fault` is why not, or else a slip that may be why it does not roll.
    """

    page: str
    lines: list[int]
    grid: dict[str, Any] | None
    fault: str = ""


def _lines(source: str) -> list[str]:
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), re.sub("\r\n?", "\n", source))
    return text.expandtabs(4).split("\n")


def fence_requests(sources: Iterable[str], fences: Collection[str]) -> list[dict[str, Any]]:
    """What these fences are likely to ask, in order. Another plugin may yet change a page."""
    requests = []
    for lines in map(_lines, sources):
        for block in blocks(lines):
            if block.fence in fences and block.is_closed and not is_table(block, False):
                with suppress(FenceError):
                    spec, _ = read_yaml("\n".join(block.inner(lines)))
                    requests.append({"ask": f"fence.{block.fence}", "spec": spec})
    return requests


def linked_in(pages: Mapping[str, str]) -> dict[str, list[str]]:
    """For each page, the `^tags` that some link of Obsidian's rolls, in lower case."""
    tagged: dict[str, set[str]] = {}
    for page, source in pages.items():
        for tag in re.findall(r"(?m)\^([\w-]+)\s*$", source):
            tagged.setdefault(tag.lower(), set()).add(page)
    linked: dict[str, set[str]] = {}
    for page, source in pages.items() if tagged else ():
        for span in set(re.findall(r"`dice[^`\n]*\^[^`\n]*`", source)):
            with suppress(RollbookError):  # It is reported where it stands.
                if isinstance(link := obsidian.read(span), obsidian.Link):
                    tag = link.block.lower()
                    linked.setdefault(obsidian.page_meant(link, page, tagged.get(tag, ())) or "", set()).add(
                        tag
                    )
    return {page: sorted(tags) for page, tags in linked.items()}


def found_in(page: str, source: str, plain_tables: bool, linked: Collection[str] = ()) -> Iterator[Found]:
    if "|" not in source and "table" not in source.lower() and not linked:
        return
    lines = _lines(source)
    for block in blocks(lines):
        if is_table(block, plain_tables, linked):
            try:
                grid, rows = grid_of(block, lines, page, source, linked)
                numbers = [block.start + 1 + offset for offset in [*rows.values()] or [0]]
                spoilt = overfull(block, lines)
                yield Found(
                    page, numbers, grid, f"Line {spoilt} has more cells than the headings." if spoilt else ""
                )
            except FenceError as error:
                yield Found(page, [block.start + 1 + error.offset], None, str(error))
        elif block.fence is None and not block.items:
            yield Found(page, [block.start + 1], None)


def every_table(pages: Mapping[str, str], plain_tables: bool) -> list[Found]:
    linked = linked_in(pages)
    return [
        each
        for page, text in pages.items()
        for each in found_in(page, text, plain_tables, linked.get(page, ()))
    ]


def contents(pages: Mapping[str, str], plain_tables: bool) -> Pages:
    lists = {keyed or marked for source in pages.values() for keyed, marked in _MENTION.findall(source)}
    mentions = {name.strip(" []\"'\r") for names in lists for name in names.split(",")}
    grids = [each.grid for each in every_table(pages, plain_tables) if each.grid]
    return {"grids": grids, "mentions": sorted(mentions)}


def open_book(file: str) -> None:
    """Load the book that a file is in, or else the working folder's, into this very process."""
    books = [find(start) for start in (Path(file).resolve().parent, Path.cwd())]
    book = next((each for each in books if each.docs.is_dir()), books[-1])
    language.choose(language.chosen() or catalogue(book.root, book.language))
    Library(pages=cache(lambda: contents(sources(book), book.tables))).open(book.rules).load()
