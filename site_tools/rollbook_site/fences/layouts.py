"""A sheet's layout: the Markdown under a line of `---` in its fence. The engine fills in its marks."""

import re
from collections.abc import Callable
from html import escape
from typing import Any

from markdown import Markdown

from rollbook.book.characters.layout import MARK
from rollbook_site.fences.bodies import checked, read_yaml
from rollbook_site.fences.marks import Marks
from rollbook_site.fences.page import FenceError, Lines, Page

_EXTENSIONS = ["admonition", "attr_list", "def_list", "md_in_html", "tables"]
_HELD = "\ufdd4"
"""No text holds this. It stands round a mark's number while Markdown is at work."""
_WRONG = {
    r"<[^<>\n]*\[\[[^<>]*>": "A mark cannot go inside a tag.",
    r"\[\[ *roll\b": "A layout has no rollers of its own. Make this a move of the sheet.",
    r"\[\[(?! *(field|status|moves?|chance|mean|median|value) +[^\s\]])": (
        "A layout's marks are [[field NAME]], [[status LABEL]], [[move RULE]] and [[moves GROUP]]."
    ),
    rf"(?!{MARK.pattern})\[\[ *(field|status|moves?) ": "A mark ends with ]], on the line where it starts.",
}


def read_sheet(lines: list[str], outer: Markdown, page: Callable[[], Page | None]) -> tuple[Any, Lines]:
    rules = (
        at for at, line in enumerate(lines) if re.fullmatch(r"-{3,}\s*", line) and "".join(lines[:at]).strip()
    )
    start = next(rules, len(lines)) + 1
    spec, places = read_yaml("\n".join(lines[: start - 1]))
    text = checked("\n".join(lines[start:]))
    if isinstance(spec, dict) and "layout" in map(str.lower, spec):
        raise FenceError("Write the layout under the keys, after a line of ---.", places["layout",])
    if not text.strip() or not isinstance(spec, dict):
        return spec, places

    def line_of(found: re.Match[str]) -> int:
        return start + 1 + text.count("\n", 0, found.start())

    for pattern, message in _WRONG.items():
        if found := re.search(pattern, text):
            raise FenceError(message, line_of(found))
    marks: dict[str, int] = {}

    def hold(found: re.Match[str]) -> str:
        marks[mark := escape(found[0])] = line_of(found)
        return f"{_HELD}{list(marks).index(mark)}{_HELD}"

    md = Markdown(extensions=_EXTENSIONS)
    md.inlinePatterns.register(Marks(md, page), "rollbook", 185)
    if "relpath" in outer.treeprocessors:  # MkDocs' own, which checks and rewrites links.
        md.treeprocessors.register(outer.treeprocessors["relpath"], "relpath", 0)
    html = md.convert(MARK.sub(hold, text))
    html = re.sub(
        r"(?s)<table>(.*?</table>)", r'<div class="rb-scroll"><table class="rb-list">\1</div>', html
    )
    html = re.sub(rf"{_HELD}(\d+){_HELD}", lambda found: list(marks)[int(found[1])], html)
    return spec | {"layout": html}, {**places, **{("layout", mark): line for mark, line in marks.items()}}
