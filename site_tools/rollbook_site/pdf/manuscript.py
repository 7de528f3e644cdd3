"""What goes into a PDF, from a build of the book by MkDocs."""

import html
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import BasePlugin
from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

from rollbook_site import whole_book
from rollbook_site.privacy.widgets import is_locked
from rollbook_site.project import ProjectError
from rollbook_site.whole_book import Chapter

SPACE = "<h1>rollbook-pdf</h1>"
"""Where the book goes, in the page that the theme has drawn for it."""


@dataclass(frozen=True)
class Manuscript:
    config: MkDocsConfig
    page: File
    """Built, with the theme's styles and the book's own, and with `SPACE` in it."""
    chapters: dict[str, Chapter]
    """By anchor."""
    sections: dict[str, tuple[str, ...]]
    """For each chapter's file, the titles above it in the navigation."""
    remarks: list[str]
    """What the author should know of the pages that are left out."""


class _Listener(BasePlugin):  # type: ignore[type-arg]
    def __init__(self) -> None:
        self.left_out: list[str] = []
        self.print_pages: set[str] = set()

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self.files = [file.src_uri for file in files.documentation_pages()]
        self.page = File.generated(
            config, "rollbook-pdf.md", content=SPACE, inclusion=InclusionLevel.NOT_IN_NAV
        )
        files.append(self.page)

    def on_nav(self, nav: Navigation, /, **_: Any) -> None:
        self.nav = nav

    def on_page_content(self, content: str, /, *, page: Page, **_: Any) -> str:
        if whole_book.MARK.search(content):
            self.print_pages.add(page.file.src_uri)
            self.left_out += whole_book.left_out(content)
        return SPACE if page.file is self.page else content


def prepare(settings: Path, site: Path, left_out: Sequence[str], also: Sequence[str]) -> Manuscript:
    """Build the book into `site`. What its `whole-book` fence leaves out is printed only if in `also`."""
    listener = _Listener()
    config = _build(settings, site, listener)
    listed = {page.file.src_uri: (page, above) for page, above in _pages(listener.nav.items, ())}
    for pattern in (*left_out, *also):
        if not any(whole_book.matches(file, [pattern]) for file in listener.files):
            raise ProjectError(f"No page matches {pattern!r}. Name pages from inside docs/, as in 'notes/*'.")
    offered = {
        file for file in listener.files if not whole_book.matches(file, left_out)
    } - listener.print_pages
    fenced = {
        f for f in offered if whole_book.matches(f, listener.left_out) and not whole_book.matches(f, also)
    }
    locked = {file for file in offered - fenced if file in listed and _is_locked(listed[file][0])}
    wanted = offered - fenced - locked
    idle = {p for p in listener.left_out if not any(whole_book.matches(file, [p]) for file in listener.files)}
    remarks = {
        "Left out by the whole-book fence, unless you name them after --also": fenced,
        "Left out, as another plugin locks them": locked,
        "The whole-book fence's 'except' matches no page with": idle,
        "Left out, as the nav does not list them": wanted - set(listed),
    }
    chapters = [
        Chapter(file, page.url, html.unescape(str(page.title)), page.content or "")
        for file, (page, _) in listed.items()
        if file in wanted
    ]
    if not chapters:
        raise ProjectError("The book has no page to print.")
    return Manuscript(
        config,
        listener.page,
        whole_book.gather(chapters, listener.page.url),
        {file: above for file, (_, above) in listed.items()},
        [f"{remark}: {', '.join(sorted(names))}" for remark, names in remarks.items() if names],
    )


def _is_locked(page: Page) -> bool:
    written = Path(page.file.abs_dest_path)
    return is_locked(page.content or "", written.read_text(encoding="utf-8") if written.is_file() else "")


def _build(settings: Path, site: Path, listener: _Listener) -> MkDocsConfig:
    logging.basicConfig(format="%(levelname)s: %(message)s")
    try:
        config = load_config(str(settings), site_dir=str(site))
        config.plugins["rollbook-pdf"] = listener
        config.plugins.on_startup(command="pdf", dirty=False)  # type: ignore[arg-type]
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
    except MkDocsException:  # Its cause has been logged.
        raise ProjectError("The book does not build, so no PDF was written.") from None
    return config


def _pages(items: Sequence[StructureItem], above: tuple[str, ...]) -> Iterator[tuple[Page, tuple[str, ...]]]:
    for item in items:
        if isinstance(item, Page):
            yield item, above
        elif isinstance(item, Section):
            yield from _pages(item.children, (*above, item.title))
