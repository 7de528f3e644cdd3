"""What paper has to say in words, where the screen has something to tap or to fill in."""

from typing import Any

from rollbook.book.form_values import assumed
from rollbook.book.html.markup import Html, join, tag
from rollbook.book.titles import describe
from rollbook.core.language import say
from rollbook.core.rule import Rule
from rollbook.tables import obsidian
from rollbook.tables.calls import Call, inputs_of
from rollbook.tables.marks import asked
from rollbook.tables.table import SEPARATE, TOGETHER


def roll_on(text: str, call: Call, shown: Html) -> Html:
    """A mark, as it is `shown`, with what it rolls. The styles print that, which leaves its text alone."""
    link = obsidian.read(text) if obsidian.is_span(text) else None
    name, given, words = ("", {"times": link.times}, "") if isinstance(link, obsidian.Link) else asked(text)
    if call.table:
        times, inputs = given.pop("times", "1"), inputs_of(call.table)
        times = "2" if name.lower() == "twice" and times == "1" else times
        said = (
            say("roll on {table}", table=call.table.title)
            if times == "1"
            else say("roll {count} times on {table}", count=times, table=call.table.title)
        )
        values: dict[str, Any] = {key: inputs[key].read(given[key]) for key in given if key in inputs}
        columns = values.pop("columns", TOGETHER)
        ways = {TOGETHER: "", SEPARATE: say("once for each column")}
        way = ways.get(columns, say("in the column {name}", name=columns))
        repeats = say("no repeats") if values.pop("repeats", True) is False else ""
        said = ", ".join(filter(None, [said, way, *assumed(inputs, values), repeats]))
    elif call.rule and (words or given):
        said = say("roll {dice}", dice=describe(call.rule, given))
    else:
        return shown
    return join(shown if words else tag("span.rb-screen", shown), tag("span.rb-roll-on", data_words=said))


def worth_saying(rule: Rule[..., Any], values: dict[str, Any], shown: list[str] | None) -> dict[str, Any]:
    """The inputs that a roller's odds cannot be read without: those that it shows, and any that it changes.

    A random table's inputs are only ways to roll it, so the usual way goes unsaid.
    """
    names = () if hasattr(rule, "table") else values if shown is None else shown
    return {
        name: value for name, value in values.items() if name in names or value != rule.inputs[name].default
    }
