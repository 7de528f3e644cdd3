"""The `roll-log` fence: an empty table, which the reader's browser fills."""

from typing import Any

from rollbook.book.html.markup import button, scroller, table, tag, widget
from rollbook.book.library import Library
from rollbook.book.widgets.spec import Built, Spec
from rollbook.core.language import say, say_in


def build(library: Library, data: Any) -> Built:
    spec = Spec(library, data, "title")
    title = spec.text("title", say("Your rolls"))
    headings = [say("When"), say_in("heading", "Roll"), say("Dice"), say("Result")]
    csv = button("CSV", "csv", aria_label=say("CSV: download this table"))
    figure = tag(
        "figure.rb-figure",
        tag("figcaption", title),
        tag("div.rb-tools", button(say("Clear"), "clear"), csv),
        scroller(table(headings, [], "rb-table.rb-rolls"), title),
    )
    status = tag("p.rb-note", say("Rolls from every page appear here."), role="status")
    return Built(widget(spec.data, "log", figure, status))
