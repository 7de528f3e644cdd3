"""Entries as a table or as stat blocks, and any value as words in a sentence."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum
from itertools import groupby
from typing import Any

from rollbook.book.constants import title_of
from rollbook.book.figures import sentence
from rollbook.book.html.markup import Cell, Html, join, scroller, table, tag
from rollbook.book.html.prose import markdown
from rollbook.book.html.tappable import tap, tappable
from rollbook.core.entries import listings, name_of
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import Input, inputs_of
from rollbook.core.language import say
from rollbook.core.showing import Shown
from rollbook.core.values import field_names, has_own_words, is_number, order, shown, words
from rollbook.entries import Notation
from rollbook.notation import notation

_SHORT = 16
"""The most characters in a value that is set as a figure, and not as a line of text."""
_LONG = 40
"""The fewest in one that needs a wide column."""
_PROSE = ("description", "desc", "text")


def _field(kind: type, name: str) -> Input | None:
    try:
        return inputs_of(kind).get(name)
    except RollbookError:  # A constant need not be fit to be an input.
        return None


def heading(kind: type, name: str) -> str:
    """A field's label if it has one of its own, or else what its file calls it."""
    plain, field = words(name).capitalize(), _field(kind, name)
    written = (each.headings[name] for each in listings.get(kind, {}).values() if name in each.headings)
    return field.label if field and field.label != plain else sentence(words(next(written, plain)))


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, str | tuple | frozenset) and not value)


def _has_dice(value: Notation) -> bool:
    return any(map(str.isalpha, value))


def in_words(value: Any, nested: bool = False) -> Html:
    """A value with all its parts, and with dice that roll. Inside another, an entry is just its name."""
    if isinstance(value, Notation) and _has_dice(value):
        return tap(str(value), None if value.dice == value else value.dice)
    if is_number(value):
        return join(shown(value).replace("-", "−"))
    if nested and (name := name_of(value)) is not None:
        return join(name)
    if isinstance(value, Mapping):
        parts = [join(shown(key), " ", _bracketed(part)) for key, part in value.items()]
    elif has_own_words(value):
        return join(shown(value))
    elif names := field_names(type(value)):
        return _record(value, names)
    elif isinstance(value, tuple | list | frozenset | set) and value:
        items = value if isinstance(value, Sequence) else sorted(value, key=order)
        parts = [in_words(item, True) if field_names(type(item)) else _bracketed(item) for item in items]
    else:
        return join(shown(value))
    return Html(", ".join(parts))


def _bracketed(value: Any) -> Html:
    has_parts = isinstance(value, Mapping | tuple | list) or field_names(type(value))
    is_several = has_parts and name_of(value) is None and not has_own_words(value)
    return join("(", in_words(value, True), ")") if is_several else in_words(value, True)


def _record(record: Any, names: Sequence[str]) -> Html:
    """`Bite (Damage 1d6, Reach 2)`. With no name, it is just what is in the brackets."""
    parts = [
        join(heading(type(record), name), " ", _bracketed(getattr(record, name)))
        for name in names
        if name != "name" and not _is_empty(getattr(record, name))
    ]
    listed = Html(", ".join(parts))
    return join(title_of(record), parts and [" (", listed, ")"]) if "name" in names else listed


def _line(record: Any) -> Html:
    """A record on a line of its own. One with prose reads as in a stat block: **Sting.** It itches."""
    names = list(field_names(type(record)) or ())
    prose = [
        name
        for name in names
        if name != "name"
        and type(text := getattr(record, name)) is str
        and (re.search(r"[.!?…]$", text) or len(text) >= _LONG or name in _PROSE)
    ]
    if "name" not in names or not prose:
        return in_words(record)
    head = _record(record, [name for name in names if name not in prose]).removeprefix(join(title_of(record)))
    stop = "" if title_of(record).endswith((".", "!", "?", ":")) else "."
    lead = (
        join(tag("strong", title_of(record)), Html(head), ".")
        if head
        else tag("strong", title_of(record), stop)
    )
    return join(lead, ([" ", getattr(record, name)] for name in prose))


def _drawn(entry: Any, name: str) -> Html:
    """One field of an entry. Several records, such as attacks, take a line each."""
    value, field = getattr(entry, name), _field(type(entry), name)
    if field and Shown.AS_MARKDOWN in field.extras and value:
        return tappable(markdown(str(value)))
    if _is_empty(value):
        return join()
    if type(value) is tuple and field_names(type(value[0])) and name_of(value[0]) is None:
        return tappable(join(tag("span.rb-line", _line(item), " ") for item in value))
    return tappable(in_words(value, True))


def _length(markup: Html) -> int:
    return len(re.sub("<[^>]*>", "", markup))


def rank(value: Any) -> float | None:
    """What a value sorts by, if not by its text. Dice sort by their mean."""
    if isinstance(value, Enum):
        return list(type(value)).index(value)
    if isinstance(value, Notation):
        try:
            return float(notation(value.dice).odds().mean())
        except RollbookError:
            return None
    return float(value) if is_number(value) else None


def as_table(entries: Sequence[Any], names: Sequence[str], title: str) -> Html:
    headings, columns = [], []
    for name in names:
        values = [getattr(entry, name) for entry in entries]
        texts = [_drawn(entry, name) for entry in entries]
        is_numeric = all(is_number(value) or _is_empty(value) for value in values)
        longest = max(map(_length, texts))
        width = "rb-short" if longest <= _SHORT else "rb-middling" if longest < _LONG else "rb-long"
        style = "rb-amount" if is_numeric else width
        headings.append(Cell(heading(type(entries[0]), name), classes=style))
        columns.append(
            [Cell(t, classes=style, data_rank=rank(v)) for t, v in zip(texts, values, strict=True)]
        )
    return scroller(table(headings, zip(*columns, strict=True), "rb-table.rb-entries"), title)


def as_blocks(entries: Sequence[Any], names: Sequence[str], are_cards: bool = False) -> Html:
    """A field is set alike in every block: as a figure if it is always short, or else as a line."""
    texts = {name: [_drawn(entry, name) for entry in entries] for name in names}
    short = [name for name in names if max(map(_length, texts[name])) <= _SHORT]
    headings = {name: heading(type(entries[0]), name) for name in names}

    def listed(style: str, chosen: list[str], index: int) -> Html:
        pairs = [
            tag("div", tag("dt", headings[name]), " ", tag("dd", texts[name][index]), " ")
            for name in chosen
            if texts[name][index] and getattr(entries[index], name) is not False
        ]
        return tag(f"dl.{style}", pairs) if pairs else join()

    blocks = (
        tag(
            "article.rb-block",
            tag("p.rb-title", title_of(entry)),
            " ",
            (
                listed("rb-figures" if is_short else "rb-lines", list(run), index)
                for is_short, run in groupby(names, short.__contains__)
            ),
            id="entry-" + "-".join(re.findall(r"\w+", title_of(entry).lower())),
        )
        for index, entry in enumerate(entries)
    )
    return tag("div.rb-blocks.rb-cards" if are_cards else "div.rb-blocks", blocks)


def finder() -> Html:
    """The box that filters the entries. Their script reveals it."""
    box = tag("input", type="search", placeholder=say("Filter"), aria_label=say("Filter"), autocomplete="off")
    return tag("div.rb-field.rb-finder", box, tag("span.rb-note", role="status"))
