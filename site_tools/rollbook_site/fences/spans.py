"""The code spans of Obsidian's Dice Roller, such as `dice: 2d4`, outside a random table."""

import re
from collections.abc import Callable
from html import unescape
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor

from rollbook.tables.cells import MARK, mark_in
from rollbook_site.fences.page import Page

_OTHER_KEY = re.compile(r"(?!dice)[a-z][\w-]*: ")


class Spans(Treeprocessor):
    def __init__(self, md: Markdown, page: Callable[[], Page | None]) -> None:
        super().__init__(md)
        self._page = page

    def run(self, root: Element) -> None:
        if (page := self._page()) and any((code.text or "").startswith("dice") for code in root.iter("code")):
            self._walk(root, page)

    def _walk(self, parent: Element, page: Page) -> None:
        for child in parent:
            if child.tag == "code":
                self._replace(child, page)
            elif child.tag not in ("a", "pre", "thead") and "data-no-dice" not in child.attrib:
                # Among other `key: value` spans, this is one more key that the page explains.
                keys = (_OTHER_KEY.match(code.text or "") for code in child.iter("code"))
                if child.tag not in ("p", "table", "ul", "ol", "dl") or not any(keys):
                    self._walk(child, page)

    def _replace(self, code: Element, page: Page) -> None:
        written = f"`{unescape(code.text or '')}`"
        found = MARK.fullmatch(written)
        if code.attrib or not found or not mark_in(found):
            return
        spec = {"text": mark_in(found), "page": page.name}
        if html := page.reply("span.dice", lambda: (spec, {}), lambda: page.line_with(written))["html"]:
            code.tag, code.text = "span", self.md.htmlStash.store(html)
