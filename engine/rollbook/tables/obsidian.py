"""What the code spans of Obsidian's Dice Roller ask for: some dice, or a link to a block of a page."""

import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple

from rollbook.core.errors import RollbookError
from rollbook.tables.vocabulary import folded

_FLAG = re.compile(
    r"(?i)\| *((?:no)?(?:dice|form|render|paren|round)|avg|none|signed|floor|ceil|text\(.*?\)) *(?=\||$)"
)
"""All but those that round say only how Obsidian is to show the roll."""
_LINK = re.compile(
    r"(?P<times>[^\[]*?)[dD]? *(?:\[\[(?P<wiki>[^\]|]*)(?:\|[^\]]*)?\]\]|\[[^\]]*\]\((?P<url>[^)]*)\))"
    r" *(?:\|(?P<column>.*))?"
)
_ALIKE = re.compile(r"(?i)(?:[-+*/()\d%<>= ]|d[fhl]?|k[hl]?)+")
"""What means the same in both notations. There, `!` and `r` act once, and `d[3,5]` has a 4."""


class Link(NamedTuple):
    """`times` is a number or dice."""

    page: str
    block: str
    times: str = "1"
    column: str = ""

    def __str__(self) -> str:
        times = "" if self.times == "1" else self.times
        return f"`dice: {times}[[{self.page}#^{self.block}]]{self.column and '|'}{self.column}`"


def is_span(mark: str) -> bool:
    return mark.startswith("`")


def read(span: str) -> Link | str:
    """A link, or dice in our own notation."""
    text = span.strip("`").partition(":")[2].replace("\\|", "|").strip()
    rounding = {flag.lower() for flag in _FLAG.findall(text)} & {"round", "floor", "ceil"}
    text = _FLAG.sub("", text).strip()
    if found := _LINK.fullmatch(text):
        path = found["wiki"] or found["url"] or ""
        if "%" in path:
            from urllib.parse import unquote  # Most rolls never need it.

            path = unquote(path)
        page, _, block = path.partition("^")
        if not block:
            raise RollbookError("It names no ^block, and only a table or a list can be rolled.")
        return Link(
            page.strip("# "), block.strip(), found["times"].strip() or "1", (found["column"] or "").strip()
        )
    dice = re.sub(r"(?i)(d666?)%", r"\1", text)
    if not _ALIKE.fullmatch(dice) or ("/" in dice and not rounding):
        raise RollbookError(
            "Dice Roller may mean something else by it. Write it as [[roll …]], in our notation."
        )
    return f"{min(rounding)}({dice})" if "/" in dice else dice


def page_meant(link: Link, home: str, pages: Collection[str]) -> str | None:
    """Of the `pages` that have the link's block, the one that it names from the page `home`.

    A path is tried from the vault's root and from home's folder. Then it may be the end of just one.
    """
    known = {folded(posixpath.splitext(page)[0]): page for page in pages}
    path, folder = folded(link.page or home).removesuffix(".md"), folded(posixpath.dirname(home))
    for whole in (path.lstrip("/"), posixpath.normpath(posixpath.join(folder, path))):
        if whole in known:
            return known[whole]
    ends = sorted(page for name, page in known.items() if link.page and name.endswith(f"/{path}"))
    if len(ends) > 1:
        raise RollbookError(f"It could mean {' or '.join(ends)}. Put the folder in the link.")
    return ends[0] if ends else None
