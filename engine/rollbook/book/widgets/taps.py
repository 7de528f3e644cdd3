"""Things to tap in running text: dice, and the marks in a random table's cells."""

from typing import Any

from rollbook.book import library
from rollbook.book.html.markup import tag
from rollbook.book.html.paper import roll_on
from rollbook.book.html.random_table import markup
from rollbook.book.html.tappable import TRIAL, tap
from rollbook.book.widgets.spec import Built
from rollbook.book.widgets.throw import throw
from rollbook.core.errors import RollbookError
from rollbook.core.rule import Rule
from rollbook.tables.calls import Call, call_of
from rollbook.tables.endless import check
from rollbook.tables.landing import marked
from rollbook.tables.table import Table


def trial(rule: Rule[..., Any] | None, ask: str, spec: dict[str, Any]) -> dict[str, Any]:
    """Only Python can go wrong in the browser alone, so tables and dice notation all share one trial."""
    return {"ask": ask, "spec": spec, "seed": 1} if rule and not library.reading(rule) else TRIAL


def built(text: str, home: Table | None) -> Built:
    """A mark, once it is known to work. One that rolls its own table has that table's button."""
    call = Call(text, home)
    if call.table:
        check(call.table)
    if not call.rule and call.table in (None, home):
        return Built(tag("em", call.words))
    return Built(roll_on(text, call, tap(call.words, text)), trials=[trial(call.rule, "tap", {"text": text})])


def build(data: Any) -> Built:
    """Obsidian's `dice: …`, outside a random table. If it cannot be rolled, it has no markup."""
    try:
        found = built(data["text"], None)
    except RollbookError:
        return Built("")
    return found if found.trials else Built("")


def roll(request: dict[str, Any]) -> dict[str, Any]:
    call = call_of(request["spec"]["text"], None)
    outcome = throw(marked, {"call": call}, request)
    if outcome.need:
        return outcome.reply()
    verdict = tag("p.rb-result", markup(outcome.result, request.get("root", "")))
    about = call.table.title if call.table else call.words
    return outcome.reply(outcome.result.text, verdict=verdict) | {"about": about}
