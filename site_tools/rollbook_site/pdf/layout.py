"""The HTML that the browser prints: a cover, the contents, and the chapters under their running heads."""

import html
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from rollbook.book.html.markup import Html, join, tag
from rollbook.core.language import say
from rollbook_site import look
from rollbook_site.pdf.manuscript import Manuscript
from rollbook_site.pdf.outline import Entry, runs

HERE = Path(__file__).parent
PAPERS = {"a4": (210, 297, 20), "letter": (215.9, 279.4, 22), "a5": (148, 210, 14)}
"""Width, height and side margin, in millimetres."""
LISTED = 300
"""The contents list headings inside chapters if that keeps them this short. The bookmarks have them all."""
CONTENTS = "rb-contents"
END = "rb-end-"
"""With a run's number, the anchor that follows it."""

_LINK = re.compile(r'(<a\b[^<>]*?) href="([^#"][^"]*)"')


class Design(NamedTuple):
    paper: str
    columns: int
    cover: Path | None

    @property
    def picture(self) -> str | None:
        """The cover's address."""
        return f"/rollbook-cover{self.cover.suffix.lower()}" if self.cover else None

    @property
    def margin(self) -> int:
        """At the sides, in millimetres. One column needs more, to keep its lines short."""
        return round(PAPERS[self.paper][2] * (1 if self.columns == 1 else 0.8))


def draw(
    book: Manuscript,
    entries: Sequence[Entry],
    design: Design,
    pages: Mapping[str, int],
    tight: Mapping[int, int],
) -> str:
    """`pages` gives each anchor's page, once known. `tight` is how many steps to close up each run."""
    (width, height, _), margin = PAPERS[design.paper], design.margin
    styles = [
        f"@page {{ size: {width}mm {height}mm; margin: {margin + 2}mm {margin}mm }}",
        f":root {{ --rb-page: {width}mm; --rb-leaf: {height}mm; --rb-text: {width - 2 * margin}mm }}",
        (HERE / "pages.css").read_text(encoding="utf-8"),
    ]
    body = []
    for number, run in enumerate(runs(book.chapters, book.sections)):
        left = run.part if run.part not in ("", run.head) else book.config.site_name
        styles.append(
            f"@page run-{number} {{ @top-left {{ content: {_quoted(left)} }} "
            f"@top-right {{ content: {_quoted(run.head)} }} }}"
        )
        text = tag("div.rb-columned" if design.columns > 1 else "div", map(Html, run.pieces))
        end = tag("div", tag("a", href=f"#{END}{number}", hidden=True), id=f"{END}{number}")
        style = f"page: run-{number}; --rb-tight: {tight.get(number, 0)}"
        body.append(tag("div.rb-run", text, end, style=style))
    return join(
        tag("style", Html("\n".join(styles))),
        tag(
            f"div.rb-pdf.rb-print.rb-{design.paper}",
            _cover(book, design.picture),
            Html(_outward_links(join(_contents(book, entries, pages), body), book)),
        ),
        tag("script", Html((HERE / "fit.js").read_text(encoding="utf-8"))),
    )


def _quoted(text: str) -> str:
    """A CSS string, short enough for one line."""
    short = text if len(text) <= 44 else text[:43].rstrip() + "…"
    return '"' + re.sub(r"[^\w ]", lambda found: f"\\{ord(found[0]):06x} ", short) + '"'


def _cover(book: Manuscript, picture: str | None) -> Html:
    config = book.config
    if picture:
        return tag("div.rb-cover", Html(f'<img src="{picture}" alt="{html.escape(config.site_name)}">'))
    logo, die = config.theme.get("logo"), (look.HERE / "die.svg").read_text(encoding="utf-8")
    return tag(
        "div.rb-cover",
        tag(
            "div.rb-frame",
            Html(f'<img src="{html.escape(urljoin("/", logo))}" alt="">' if logo else die),
            tag("p.rb-cover-title", config.site_name),
            tag("p.rb-cover-about", config.site_description),
            tag("p.rb-cover-author", config.site_author),
        ),
    )


def _contents(book: Manuscript, entries: Sequence[Entry], pages: Mapping[str, int]) -> Html:
    """Every entry is linked to, even if hidden, since the browser gives a page only to an anchor that is."""
    level = 2 if sum(entry.level <= 2 for entry in entries) <= LISTED else 1
    lines = (
        tag(
            "a.rb-inner" if entry.level > 1 else "a" if entry.depth else "a.rb-outer",
            tag("span", entry.title),
            tag("b", pages.get(entry.anchor)),
            href=f"#{entry.anchor}",
            style=f"padding-inline-start: {entry.depth}em",
            hidden=entry.level > level,
        )
        for entry in entries
    )
    many = sum(entry.level <= level for entry in entries) > 30
    return tag(
        "div.rb-front",
        tag("h1", say("Contents"), id=CONTENTS),
        tag("a", href=f"#{CONTENTS}", hidden=True),
        tag("div.rb-toc.rb-many" if many else "div.rb-toc", lines),
        tag("p.rb-copyright", Html(book.config.copyright or "")),
    )


def _outward_links(markup: str, book: Manuscript) -> str:
    """A link to what the PDF does not hold leads to the published book, or nowhere if it has no address."""
    here = urljoin(book.config.site_url or "/", book.page.url)

    def link(found: re.Match[str]) -> str:
        target = urljoin(here, found[2])
        parts = urlsplit(target)
        public = parts.scheme and parts.hostname not in ("127.0.0.1", "localhost")
        return f'{found[1]} href="{target}"' if public else found[1]

    return _LINK.sub(link, markup)
