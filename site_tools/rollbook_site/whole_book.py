"""Every page of the book on one, for printing: the `whole-book` fence, and the PDF."""

import html
import json
import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatch
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from rollbook.book.html.markup import tag
from rollbook.core.language import say
from rollbook_site.fences.extension import CLOSE, OPEN

MARK = re.compile(f'{OPEN}<div data-whole-book="([^"]*)"></div>{CLOSE}')
_TAG = re.compile(r"""<(/?)([a-zA-Z][\w-]*)((?:"[^"<]*"|'[^'<]*'|[^<>"'])*)>""")
_ATTRIBUTE = re.compile(r"""(?<=\s)(id|for|name|href|src)=(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_IN_A_SENTENCE = ("rollbook-dice", "rollbook-tap")
_ID = re.compile(r' id="[^"]*"')


class Chapter(NamedTuple):
    file: str
    url: str
    title: str
    content: str


def assemble(content: str, url: str, pages: Sequence[Chapter]) -> str:
    """Put the pages where the `whole-book` fence is."""

    def book(mark: re.Match[str]) -> str:
        chapters = [p for p in pages if not MARK.search(p.content) and not matches(p.file, left_out(mark[0]))]
        contents, sections = [], []
        for anchor, chapter in gather(chapters, url).items():
            part = " rb-part" if chapter.file.endswith("index.md") else ""
            title = html.escape(html.unescape(chapter.title))  # One from a heading is escaped already.
            contents.append(f'<li class="rb-entry{part}"><a href="#{anchor}">{title}</a></li>')
            sections.append(f'<div class="rb-chapter{part}" id="{anchor}">{chapter.content}</div>')
        control = tag("button.rb-button.rb-main", say("Print"), type="button", data_action="print-book")
        return (
            f'<p class="rb rb-print-book">{control}</p>'
            f'<div class="rb-print"><ol class="rb-contents">{"".join(contents)}</ol>{"".join(sections)}</div>'
        )

    return MARK.sub(book, content)


def left_out(content: str) -> list[str]:
    """The patterns under `except`, in a page's `whole-book` fences."""
    return [pattern for patterns in MARK.findall(content) for pattern in json.loads(html.unescape(patterns))]


def matches(file: str, patterns: Sequence[str]) -> bool:
    """A folder stands for the pages in it."""
    return any(fnmatch(file, each) or fnmatch(file, f"{each.rstrip('/')}/*") for each in patterns)


def gather(chapters: Sequence[Chapter], url: str) -> dict[str, Chapter]:
    """Each chapter by its anchor, rewritten to stand at `url`. Its widgets become plain blocks."""
    once = {_place(chapter.url): chapter for chapter in chapters}
    anchors = {place: f"page-{number}" for number, place in enumerate(once, 1)}
    pairs = tuple(anchors.items())
    return {anchors[place]: c._replace(content=_move(c, url, pairs)) for place, c in once.items()}


def _place(path: str) -> str:
    """One spelling of a page's address."""
    return posixpath.normpath("/" + unquote(path).lstrip("/").removesuffix("index.html"))


@lru_cache(maxsize=500)  # A preview assembles the book again at each save.
def _move(chapter: Chapter, url: str, pairs: tuple[tuple[str, str], ...]) -> str:
    anchors = dict(pairs)
    anchor = anchors[_place(chapter.url)]

    def address(name: str, value: str) -> str:
        target = urlsplit(urljoin(f"/{chapter.url}", value))
        if target.scheme or target.netloc:
            return value
        if name == "href" and _place(target.path) in anchors:
            return "-".join(filter(None, [f"#{anchors[_place(target.path)]}", target.fragment]))
        if value.startswith("/"):
            return value
        path = posixpath.relpath(target.path, posixpath.dirname(f"/{url}")) + "/" * target.path.endswith("/")
        return target._replace(path=path).geturl()

    def attribute(found: re.Match[str]) -> str:
        name, value = found[1], found[found.lastindex or 0].replace('"', "&quot;")
        value = address(name, value) if name in ("href", "src") else f"{anchor}-{value}"
        return f'{name}="{value}"'

    def element(found: re.Match[str]) -> str:
        slash, name, attributes = found.groups()
        if name.startswith("rollbook-"):
            attributes = f' class="{name}"' + "".join(_ID.findall(attributes))
            name = "span" if name in _IN_A_SENTENCE else "div"
        elif name == "details" and " open" not in attributes:
            attributes += " open"
        return f"</{name}>" if slash else f"<{name}{_ATTRIBUTE.sub(attribute, attributes)}>"

    return _TAG.sub(element, chapter.content)
