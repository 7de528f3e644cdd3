"""The page that holds the whole book, for printing."""

import html
import json
import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatch
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from rollbook_site.fences.extension import CLOSE, OPEN

MARK = re.compile(f'{OPEN}<div data-whole-book="([^"]*)"></div>{CLOSE}')
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)([^<>]*)>")
_ATTRIBUTE = re.compile(r' (id|for|name|href|src)="([^"]*)"')


class Chapter(NamedTuple):
    file: str
    url: str
    title: str
    content: str


def assemble(content: str, url: str, pages: Sequence[Chapter]) -> str:
    """Put the pages where the `whole-book` fence is. Their widgets become plain blocks that load nothing."""

    def book(mark: re.Match[str]) -> str:
        left_out = json.loads(html.unescape(mark[1]))
        chapters = [
            page
            for page in pages
            if not MARK.search(page.content) and not any(fnmatch(page.file, pattern) for pattern in left_out)
        ]
        anchors = {f"/{chapter.url}".removesuffix("./"): f"page-{n}" for n, chapter in enumerate(chapters, 1)}
        contents, sections = [], []
        for chapter, (home, anchor) in zip(chapters, anchors.items(), strict=True):
            part = " rb-part" if chapter.file.endswith("index.md") else ""
            contents.append(
                f'<li class="rb-entry{part}"><a href="#{anchor}">{html.escape(chapter.title)}</a></li>'
            )
            moved = _move(chapter.content, home, url, anchors)
            sections.append(f'<div class="rb-chapter{part}" id="{anchor}">{moved}</div>')
        return (
            f'<div class="rb-print"><ol class="rb-contents">{"".join(contents)}</ol>{"".join(sections)}</div>'
        )

    return MARK.sub(book, content)


def _move(content: str, home: str, url: str, anchors: dict[str, str]) -> str:
    def attribute(found: re.Match[str]) -> str:
        name, value = found.groups()
        if name in ("id", "for", "name"):
            return f' {name}="{anchors[home]}-{value}"'
        target = urlsplit(urljoin(home, value))
        if target.scheme or target.netloc or value.startswith("/"):
            return found[0]
        if name == "href" and target.path in anchors:
            return f' href="#{anchors[target.path]}{"-" if target.fragment else ""}{target.fragment}"'
        path = posixpath.relpath(target.path, posixpath.dirname(f"/{url}")) + "/" * target.path.endswith("/")
        return f' {name}="{target._replace(path=path).geturl()}"'

    def tag(found: re.Match[str]) -> str:
        slash, name, attributes = found.groups()
        if name.startswith("rollbook-"):
            plain = "span" if name == "rollbook-dice" else "div"
            return f"</{plain}>" if slash else f'<{plain} class="{name}">'
        opened = " open" if name == "details" and not slash and " open" not in attributes else ""
        return f"<{slash}{name}{opened}{_ATTRIBUTE.sub(attribute, attributes)}>"

    return _TAG.sub(tag, content)
