"""What a sheet's lists have besides their values: slots, buttons for moves, and ways to add and move."""

import json
from typing import NamedTuple
from zlib import crc32

from rollbook.book.characters.references import entry_of
from rollbook.book.characters.spots import Spot, is_loose
from rollbook.book.form_values import item_of
from rollbook.book.html import forms
from rollbook.book.html.editor import item_controls
from rollbook.book.html.markup import Html, button, join, tag
from rollbook.core.language import say
from rollbook.core.sheet import Move
from rollbook.core.showing import Slots, marked
from rollbook.core.values import to_data

ADDING = "+"
"""Before a list's path, it names the form that adds to it. No move has such a name."""


class Tap(NamedTuple):
    move: Move
    input: str
    value: str
    namesakes: str | None
    """Changes with the items of the same name, if there are any, as that may give `value` to another."""


def stamp(value: object) -> str:
    return f"{crc32(json.dumps(to_data(value)).encode()):x}"


def buttons(name: str, taps: list[Tap]) -> Html:
    """The item's name plays the first move, and any other has a button of its own."""
    drawn = [
        button(
            tap.move.title if index else name,
            "tap",
            value=tap.value,
            data_move=tap.move.rule.name,
            data_input=tap.input,
            data_of=tap.namesakes,
            title=f"{tap.move.title}: {name}" if index else tap.move.title,
        )
        for index, tap in enumerate(taps)
    ]
    return tag("span.rb-taps", drawn) if drawn else join(name)


def size_field(items: Spot) -> str:
    """The slots show it, so it needs no column."""
    mark = marked(items.field.extras, Slots)
    return mark.size if mark else ""


def slots(names: list[str], items: list[tuple[int, Html]], spare: Html) -> Html:
    """Items fill the places in order, each with its size. An empty place holds what is `spare`."""
    rows, at = [], 0
    for size, item in [*items, *[(1, join())] * (len(names) - sum(size for size, _ in items))]:
        is_over = bool(size) and at + size > len(names)
        labels = [*names[at : at + size], *["!"] * is_over]
        places = tag("div.rb-places", (tag("span", name) for name in labels))
        rows.append(tag("div.rb-slot", places, item or tag("div.rb-item", spare), data_over=is_over))
        at += size
    is_named = any(not name.isdecimal() for name in names)
    return tag("div.rb-slots.rb-named" if is_named else "div.rb-slots", rows)


def destinations(items: Spot) -> list[Spot]:
    """The other lists that its items can be moved to: those of their kind, if either list has slots."""
    root, kind = items, items.row(0, None).field.kind
    while root.holder:
        root = root.holder
    return [
        other
        for other in root.walk()
        if (item := item_of(other.field)) and item.kind == kind and other.value is not None
        if not f"{other.path}.".startswith(f"{items.path}.") and is_loose(other.trail)
        if marked(items.field.extras + other.field.extras, Slots)
    ]


def menus(items: Spot) -> list[Html]:
    """One for each item. They are named after what the list holds, so a change to it shuts them."""
    others, state = destinations(items) if items.value else [], stamp(items.value)

    def menu(index: int, row: Spot) -> Html:
        def option(text: str, action: str, to: str | None = None) -> Html:
            return button(text, "item", value=action, data_path=row.path, data_to=to, data_of=f"{state} {to}")

        entry = entry_of(row.value)
        options = [
            *(option(say("Move to {list}", list=other.title), "move", other.path) for other in others),
            index > 0 and option(say("Move up"), "up"),
            entry not in (None, row.value) and option(say("Reset to the book’s"), "reset"),
            option(say("Remove"), "remove"),
        ]
        summary = tag("summary", aria_label=say("More for {item}", item=row.name))
        return tag("details.rb-fold.rb-menu", summary, tag("div", options), name=f"{items.path} {state}")

    return [menu(*each) for each in enumerate(items.rows)]


def adder(items: Spot) -> Html:
    form = forms.form(
        item_controls(items.row(0, None).field),
        forms.submit(say("Add")),
        data_move=ADDING + items.path,
        data_key=ADDING + items.path,
        data_answers=any(key.isdecimal() for key in items.path.split(".")),
    )
    summary = tag("summary", say("Add to {list}", list=items.field.label))
    return tag("details.rb-fold.rb-adder", summary, form, data_key=ADDING + items.path)
