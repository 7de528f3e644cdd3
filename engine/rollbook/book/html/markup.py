"""Building HTML in which text stays text: only what `tag` makes is left unescaped."""

import json
import re
from collections.abc import Iterable
from typing import Any

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\x02": "", "\x03": ""})
_NEEDS_ESCAPING = re.compile(f"[{''.join(map(chr, _ESCAPES))}]").search
_VOID = frozenset(["input", "br"])


class Html(str):
    __slots__ = ()


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES) if _NEEDS_ESCAPING(text) else text


def _joined(children: Iterable[Any]) -> str:
    parts = []
    for child in children:
        if isinstance(child, str):
            parts.append(child if type(child) is Html else _escaped(child))
        elif child is not None and child is not False:
            parts.append(_joined(child) if isinstance(child, Iterable) else _escaped(str(child)))
    return "".join(parts)


def join(*children: Any) -> Html:
    """Text, markup and iterables of them. None and False stand for nothing."""
    return Html(_joined(children))


def _element(selector: str, inside: str, attributes: dict[str, Any]) -> Html:
    name, _, classes = selector.partition(".")
    opening = f'{name} class="{classes.replace(".", " ")}"' if classes else name
    for key, value in attributes.items():
        if value is not None and value is not False:
            opening += f' {key.replace("_", "-")}="{"" if value is True else _escaped(str(value))}"'
    return Html(f"<{opening}>" if name in _VOID else f"<{opening}>{inside}</{name}>")


def tag(selector: str, /, *children: Any, **attributes: Any) -> Html:
    """An element: `tag("p.note", "Hello", data_key=3)`. An attribute that is None or False is left out."""
    return _element(selector, _joined(children), attributes)


def text_of(markup: Html) -> str:
    """The words alone."""
    text = re.sub("<[^>]*>", "", markup)
    for letter in '<>"&':
        text = text.replace(letter.translate(_ESCAPES), letter)
    return text


def button(text: Any, action: str, **attributes: Any) -> Html:
    return tag("button.rb-button", text, type="button", data_action=action, **attributes)


def unseen(text: str) -> Html:
    """Text for screen readers alone."""
    return tag("span.rb-unseen", text)


def note(text: str) -> Html:
    return tag("p.rb-note", text) if text.strip() else join()


class Cell:
    """A cell of a table that needs classes or attributes: `Cell("Storm", classes="rb-text", colspan=2)`."""

    def __init__(self, *content: Any, classes: str = "", **attributes: Any) -> None:
        self._content = content
        self._classes = classes and f".{classes}"
        self._attributes = attributes

    def drawn(self, scope: str | None) -> Html:
        """With a scope it is a heading, unless there is nothing in it."""
        content = _joined(self._content)
        if scope and content:
            return _element(f"th{self._classes}", content, {"scope": scope} | self._attributes)
        return _element(f"td{self._classes}", content, self._attributes)


class HtmlRow:
    """A row of a table that needs attributes."""

    def __init__(self, cells: Iterable[Any], **attributes: Any) -> None:
        self._cells = [each if isinstance(each, Cell) else Cell(each) for each in cells]
        self._attributes = attributes

    def drawn(self, first: str | None, rest: str | None) -> Html:
        cells = [each.drawn(rest if index else first) for index, each in enumerate(self._cells)]
        return _element("tr", "".join(cells), self._attributes)


def table(
    headings: Iterable[Any],
    rows: Iterable[HtmlRow | Iterable[Any]],
    classes: str = "rb-table",
    over: str = "",
    **attributes: Any,
) -> Html:
    """Each row's first cell heads it. `over` is a heading over every column but the first."""
    headings = list(headings)
    above = over and HtmlRow(["", Cell(tag("span", over), colspan=len(headings) - 1)], **{"class": "rb-over"})
    head = tag("thead", above and above.drawn(None, "colgroup"), HtmlRow(headings).drawn("col", "col"))
    body = [(row if isinstance(row, HtmlRow) else HtmlRow(row)).drawn("row", None) for row in rows]
    return tag(f"table.{classes}", head, tag("tbody", body), **attributes)


def scroller(table: Html, title: str) -> Html:
    return tag("div.rb-scroll", table, tabindex=0, role="group", aria_label=title)


def widget(spec: object, name: str, *children: Any, **attributes: Any) -> Html:
    """A custom element, carrying its fence's keys for its requests."""
    return tag(f"rollbook-{name}", *children, data_spec=json.dumps(spec), **attributes)
