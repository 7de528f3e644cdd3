"""Things to tap in running text: dice, and the marks in a random table's cells."""

from dataclasses import dataclass, field, replace
from typing import Any

from rollbook.book.html.markup import tag
from rollbook.book.html.paper import roll_on
from rollbook.book.html.random_table import markup
from rollbook.book.html.tappable import TRIAL, tap
from rollbook.book.library import Library
from rollbook.book.widgets.spec import Built
from rollbook.book.widgets.throw import throw
from rollbook.core.errors import RollbookError
from rollbook.core.language import say
from rollbook.core.rule import Rule
from rollbook.tables.calls import Call, Way, call_of
from rollbook.tables.endless import check
from rollbook.tables.landing import marked
from rollbook.tables.table import Table


def trial(library: Library, rule: Rule[..., Any] | None, ask: str, spec: dict[str, Any]) -> dict[str, Any]:
    """Only Python can go wrong in the browser alone, so tables and dice notation all share one trial."""
    return {"ask": ask, "spec": spec, "seed": 1} if rule and not library.read_aloud(rule) else TRIAL


@dataclass
class Warned(Built):
    """`warnings` are of faults that do not stop a build, each with the path of its key."""

    warnings: list[tuple[tuple[str, ...], str]] = field(default_factory=list)


def built(library: Library, text: str, home: Table | None, page: str = "") -> Warned:
    """A mark, once it is known to work. One that rolls its own table has that table's button.

    A span of Obsidian's that cannot be rolled stays as code.
    """
    call = Call(library.tables, text, home, page)
    if call.fault:
        return Warned(tag("code", text.strip("`")), warnings=[((), call.fault)])
    if call.table:
        check(library.tables, call.table)
    if home and call.table is home:
        return Warned(tag("em", call.words))
    shown = roll_on(call.text, call, tap(call.words, call.text))
    return Warned(shown, trials=[trial(library, call.rule, "tap", {"text": call.text})])


def build(library: Library, data: Any) -> Built:
    """Obsidian's `dice: …`, outside a random table. If it cannot be rolled, it has no markup."""
    try:
        found = built(library, data["text"], None, data["page"])
    except RollbookError as error:
        return Warned("", warnings=[((), str(error))])
    return found if found.trials else replace(found, html="")


def roll(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    """The spec may say whose dice they are, such as a beast's, for the log."""
    call = call_of(library.tables, request["spec"]["text"], None)
    outcome = throw(marked, {"call": call}, request)
    if outcome.need:
        return outcome.reply()
    verdict = tag("p.rb-result", markup(outcome.result, request.get("root", "")))
    about = ": ".join(
        filter(None, [request["spec"].get("of"), logged(call.table, call.way) if call.table else call.words])
    )
    return outcome.reply(outcome.result.text, verdict=verdict) | {"about": about}


def logged(table: Table, way: Way) -> str:
    """A table's title, with all that is unusual in the way that it was rolled."""
    [first, *others] = way.groups
    unusual = [
        way.die.name if len(table.dice) > 1 else "",
        f"{table.modifier or say('Modifier')} {way.modifier:+}".replace(" -", " −") if way.modifier else "",
        table.headings[first[0]] if not others and len(first) < len(table.headings) else "",
    ]
    return f"{table.title} ({', '.join(filter(None, unusual))})" if any(unusual) else table.title
