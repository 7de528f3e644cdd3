"""The Markdown that a field may hold. It is a reader's text, so any HTML in it stays text."""

import re
from collections.abc import Iterator
from itertools import groupby

from rollbook.book.html.markup import Html, join, tag

_INLINE = re.compile(
    r"\\(?P<plain>[\\`*_\[\]#-])"
    r"|`(?P<code>[^`\n]+)`"
    r"|\[(?P<a>[^\[\]\n]+)\]\((?P<href>https?://[^\s()]+)\)"
    r"|\*\*\*(?P<both>[^\s*][^*\n]*)(?<!\s)\*\*\*"
    r"|(?P<two>\*\*|\b__)(?P<strong>\S.{0,500}?)(?<!\s)(?P=two)(?![*_])"
    r"|\*(?P<em>[^\s*][^*\n]*)(?<!\s)\*"
    r"|\b_(?P<low>[^\s_][^_\n]*)(?<!\s)_\b"
)
_LINE = re.compile(r"\s*(?:(?P<ul>[-*+] )|(?P<ol>\d{1,9}[.)] )|(?P<heading>#{1,6} )|(?P<blockquote>>))?\s*")


def _inline(text: str) -> Iterator[str]:
    at = 0
    for found in _INLINE.finditer(text):
        yield text[at : found.start()]
        at = found.end()
        if found["plain"]:
            yield found["plain"]
        elif found["code"]:
            yield tag("code", found["code"])
        elif found["a"]:
            yield tag("a", _inline(found["a"]), href=found["href"], rel="noopener noreferrer")
        elif found["both"]:
            yield tag("strong", tag("em", found["both"]))
        else:
            inner = found["strong"] or found["em"] or found["low"]
            yield tag("strong" if found["strong"] else "em", _inline(inner))
    yield text[at:]


def markdown(text: str) -> Html:
    """Paragraphs, headings, lists, quotes, emphasis, code and links. A line break is kept."""
    starts = [found for line in text.splitlines() if (found := _LINE.match(line))]
    blocks = []
    for kind, run in groupby(starts, lambda start: start.lastgroup or (start.string.strip() and "p")):
        group = list(run)
        lines = [join(_inline(start.string[start.end() :])) for start in group]
        if kind in ("ul", "ol"):
            first = group[0]["ol"] and int(group[0]["ol"][:-2])
            blocks.append(tag(kind, (tag("li", line) for line in lines), start=first))
        elif kind == "heading":
            blocks += (tag("p", tag("strong", line)) for line in lines)
        elif kind:
            blocks.append(tag(kind, Html("<br>".join(lines))))
    return tag("div.rb-prose", blocks)
