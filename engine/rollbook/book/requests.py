"""The one way in for the build, the command line and the browser: a request and a reply, as plain data."""

import importlib
import warnings
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

from rollbook.book import best_odds
from rollbook.book.hurrying import at_pace
from rollbook.book.library import Library
from rollbook.core.errors import DISAGREEMENT, RollbookError, explain
from rollbook.core.remembering import Shelf, remembering

_HANDLERS = {
    "fence.odds": "odds.build",
    "fence.comparison": "odds.build_comparison",
    "fence.strategy": "strategy.build",
    "fence.roller": "roller.build",
    "fence.sheet": "sheet.build",
    "fence.dice-calculator": "calculator.build",
    "fence.random-table": "random_table.build",
    "fence.worked-example": "prose.build_example",
    "fence.claim": "claim.build",
    "fence.rule-source": "prose.build_source",
    "fence.switcher": "switcher.build",
    "fence.roll-log": "roll_log.build",
    "fence.whole-book": "whole_book.build",
    "fence.playground": "playground.build",
    "fence.entries": "entries.build",
    "fence.referee-screen": "screen.build",
    "fence.house-rules": "house_rules.build",
    "house.offers": "house_rules.offers",
    "house.load": "house_rules.load",
    "mark.chance": "live_number.build",
    "mark.mean": "live_number.build",
    "mark.median": "live_number.build",
    "mark.value": "prose.build_value",
    "mark.roll": "roller.build_inline",
    "roller.roll": "roller.roll",
    "roller.odds": "roller.odds",
    "roller.fill": "roller.fill",
    "comparison": "odds.compare",
    "playground": "playground.answer",
    "calculator": "calculator.compare",
    "table.roll": "random_table.roll",
    "table.chances": "random_table.chances",
    "tables.list": "table_lists.accounts",
    "tables.named": "table_lists.named",
    "span.dice": "taps.build",
    "tap": "taps.roll",
    "sheet.view": "sheet.view",
    "sheet.play": "sheet.play",
    "sheet.preview": "sheet.preview",
    "sheet.edit": "editor.edit",
    "odds": "odds_command.odds",
    "strategy": "strategy.command",
    "roll": "commands.roll",
    "list": "commands.rules",
}
"""Each is imported when first asked for, so that a roll does not wait for the rest."""

_MEMORY: Shelf = {}
"""Safe to keep between requests, because a changed rule means a new process or a new worker."""


FENCES = [ask.removeprefix("fence.") for ask in _HANDLERS if ask.startswith("fence.")]
MARKS = [ask.removeprefix("mark.") for ask in _HANDLERS if ask.startswith("mark.")]


def answer(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    """A failure is a reply too: `error` says why, and `path` leads to the fence's key that caused it.

    `plain` says it in a player's words. The reply to a fence or a mark names the modules that it `uses`.
    Any request may have `house`, the constants that are changed for it, and a `pace` from `hurrying.py`.
    For the author, a reply may have the `reason` for an estimate, and `faults` that the check found.
    """
    best_odds.reasons.clear()
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", DISAGREEMENT)
        reply = _reply(library, request)
    for each in caught:
        if str(each.message).startswith(DISAGREEMENT):
            reply.setdefault("faults", []).append(str(each.message))
        else:
            warnings.showwarning(each.message, each.category, each.filename, each.lineno)
    return reply | {"reason": best_odds.reasons[0]} if best_odds.reasons else reply


def _reply(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    module, name = _HANDLERS[request["ask"]].split(".")
    handler = getattr(importlib.import_module(f"rollbook.book.widgets.{module}"), name)
    library.used.clear()

    def handled(library: Library) -> dict[str, Any]:
        if request["ask"].startswith(("fence.", "mark.", "span.")):
            return dict(vars(handler(library, request["spec"])), uses=sorted(library.used))
        return dict(handler(library, request))

    try:
        with remembering(_MEMORY), _under(library, request.get("house")) as in_force:
            work = partial(handled, in_force)
            return at_pace(request["pace"], work) if "pace" in request else work()
    except Exception as error:  # Not ours if it is from an author's __str__, converter or dataclass.
        from rollbook.book.reader_errors import for_reader

        whole = error if isinstance(error, RollbookError) else explain(error)
        return {"error": str(whole), "path": getattr(error, "path", ()), "plain": for_reader(error)}


def _under(library: Library, constants: dict[str, str] | None) -> AbstractContextManager[Library]:
    if not constants:
        return nullcontext(library)
    from rollbook.book.widgets.house_rules import in_force

    return in_force(library, constants)
