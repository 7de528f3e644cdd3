"""A referee's screen: tables copied from the pages where they stand, once those have been converted."""

import html
import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from rollbook.core.errors import RollbookError, unknown
from rollbook.tables.index import names_under
from rollbook.tables.index import spelt as name_of
from rollbook_site.fences.extension import CLOSE, OPEN
from rollbook_site.privacy.widgets import is_locked
from rollbook_site.whole_book import Chapter

MARK = re.compile(f'{OPEN}<div data-screen="([^"]*)"></div>{CLOSE}')
_PART = re.compile(
    r"(?is)<h[1-6]\b(?P<attributes>[^>]*)>(?P<heading>.*?)</h[1-6]>"
    r'|(?P<random><div class="rb-random">.*?</rollbook-table></div>)'
    rf"|{OPEN}.*?{CLOSE}|(?P<plain><table\b.*?</table>)"
)


class _Shown(NamedTuple):
    """A table, and the heading that it stands under."""

    page: Chapter
    title: str
    anchor: str
    markup: str


def _tables(page: Chapter) -> Iterator[_Shown]:
    title, anchor = html.unescape(page.title), ""
    for part in _PART.finditer(page.content):
        if part["heading"] is not None:
            title = html.unescape(
                re.sub(r'<a class="headerlink".*?</a>|<[^>]*>', "", part["heading"])
            ).strip()
            anchor = "".join(re.findall(r' id="([^"]*)"', part["attributes"]))
        elif markup := part["random"] or part["plain"]:
            yield _Shown(page, title, anchor, markup)


class Copy(NamedTuple):
    """A table on the page `screen`, whose `line` names it."""

    screen: str
    line: int
    table: _Shown


def gather(
    page: Chapter, pages: Sequence[Chapter], source: str, keys: Mapping[str, str]
) -> tuple[str, list[Copy]]:
    """The page's content, with tables in place of each screen in its `source`.

    `keys` lead from a random table's key in its file to its key in its page.
    """
    copies: list[Copy] = []
    tables = [table for each in pages for table in _tables(each)]
    ids = set(re.findall(r' id="([^"]*)"', page.content))

    def screen(mark: re.Match[str]) -> str:
        panels = []
        for wanted in json.loads(html.unescape(mark[1])):
            named = re.search(
                rf"(?is)referee.screen.*?(?<![\w/-]){re.escape(wanted['name'])}(?![\w/-])", source
            )
            line = 1 + source.count("\n", 0, named.end() if named else 0)
            try:
                found = _found(wanted, keys.get(wanted.get("key")), tables)
            except RollbookError as error:
                raise RollbookError(f"{page.file}, line {line}: {error}") from None
            copies.extend(Copy(page.file, line, table) for table in found)
            panels.append(_panel(found, page.url, ids))
        return f'<div class="rb-gathered">{"".join(panels)}</div><!--gathered-->'

    return MARK.sub(screen, page.content), copies


def leaks(copies: Iterable[Copy], outputs: Mapping[str, str]) -> Iterator[str]:
    """Each table that a screen shows and its own page hides. `outputs` has each page as readers get it."""
    for screen, line, (home, title, _, markup) in copies:
        cells = markup[markup.find("<table") : markup.rfind("</table>")]
        if is_locked(cells, outputs.get(home.file, "")) and not is_locked(cells, outputs.get(screen, "")):
            yield (
                f"{screen}, line {line}: This screen would show everyone {title!r}, which {home.file} hides. "
                "Lock the screen's page too, or move the table to an open page."
            )


def _found(wanted: dict[str, str], key: str | None, tables: list[_Shown]) -> list[_Shown]:
    """A random table, or else every table under one heading."""
    name = wanted["name"]
    if key:
        own = (each for each in tables if each.page.file == wanted["page"] and key in each.markup)
        if table := next(own, None):
            return [table._replace(title=wanted["title"])]
    found = [each for each in tables if name_of(name) in names_under(each.page.file, each.title)]
    pages = list(dict.fromkeys(each.page.file for each in found))
    if len(pages) > 1:
        choices = ", ".join(repr(f"{posixpath.splitext(page)[0]}/{name}") for page in pages)
        raise RollbookError(f"The name {name!r} fits {len(pages)} pages. Choose one by writing: {choices}.")
    if not found:
        raise unknown("table", name, dict.fromkeys(each.title for each in tables))
    return found


def _panel(tables: list[_Shown], url: str, ids: set[str]) -> str:
    """Links still lead where they did. A widget needs an id of its own, to share its rolls by."""
    home, title, anchor, _ = tables[0]

    def address(value: str) -> str:
        target = urlsplit(urljoin(f"/{home.url}", value))
        if target.scheme or value.startswith("/"):
            return value
        path = posixpath.relpath(target.path, posixpath.dirname(f"/{url}")) + "/" * target.path.endswith("/")
        return target._replace(path=path).geturl()

    def own_id(found: re.Match[str]) -> str:
        name = f"screen-{name_of(title)}"
        while name in ids:
            name += "-"
        ids.add(name)
        return f'{found[1]} id="{name}"'

    markup = re.sub(r'<p class="rb-caption">.*?</p>| id="[^"]*"', "", "".join(each.markup for each in tables))
    markup = re.sub(r"(<rollbook-(?:table|dice))(?=[\s>])", own_id, markup)
    markup = re.sub(r"""( (?:href|src)=(["']))(.*?)\2""", lambda m: m[1] + address(m[3]) + m[2], markup)
    link = f'<a href="{address(f"#{anchor}" if anchor else "")}">{html.escape(title)}</a>'
    return f'<div><p class="rb-caption">{link}</p>{markup}</div>'
