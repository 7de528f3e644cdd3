"""What a book's pages hold that its rules need to know, found without converting them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pathspec import GitIgnoreSpec

from rollbook_site.fences.blocks import blocks
from rollbook_site.fences.bodies import read_yaml
from rollbook_site.fences.page import FenceError
from rollbook_site.fences.pipe_tables import grid_of, is_table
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
    """A table in a page's file, and the line of each row. It has no `grid` if it is off or has a `fault`."""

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


def found_in(page: str, source: str, plain_tables: bool) -> Iterator[Found]:
    if "|" not in source and "table" not in source.lower():
        return
    lines = _lines(source)
    for block in blocks(lines):
        if is_table(block, plain_tables):
            try:
                grid, rows = grid_of(block, lines, page, source)
                yield Found(page, [block.start + 1 + offset for offset in [*rows.values()] or [0]], grid)
            except FenceError as error:
                yield Found(page, [block.start + 1 + error.offset], None, str(error))
        elif block.fence is None:
            yield Found(page, [block.start + 1], None)


def contents(pages: Mapping[str, str], plain_tables: bool) -> dict[str, Any]:
    """What `library.prepare` asks of its `pages`."""
    lists = {keyed or marked for source in pages.values() for keyed, marked in _MENTION.findall(source)}
    mentions = {name.strip(" []\"'\r") for names in lists for name in names.split(",")}
    found = (each for page, source in pages.items() for each in found_in(page, source, plain_tables))
    return {"grids": [each.grid for each in found if each.grid], "mentions": sorted(mentions)}


def open_book(file: str) -> None:
    """Load the book that a file is in, or else the working folder's, into this very process."""
    from rollbook.book import library
    from rollbook.core import language

    books = [find(start) for start in (Path(file).resolve().parent, Path.cwd())]
    book = next((each for each in books if each.docs.is_dir()), books[-1])
    language.choose(language.chosen() or catalogue(book.root, book.language))
    library.load(book.rules, pages=cache(lambda: contents(sources(book), book.tables)))
