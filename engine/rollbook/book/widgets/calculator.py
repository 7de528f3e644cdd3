"""The `dice-calculator` fence: several expressions on one chart."""

from typing import Any

from rollbook.book.best_odds import MANNER_KEYS, best_odds, manner_of
from rollbook.book.html import forms
from rollbook.book.html.markup import Html, button, join, tag, widget
from rollbook.book.html.overlay import overlay
from rollbook.book.library import Library
from rollbook.book.reader_errors import for_reader
from rollbook.book.tallies import whole_figures
from rollbook.book.widgets.spec import Built, Spec, at
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import InputError
from rollbook.core.language import say
from rollbook.core.odds import Odds
from rollbook.notation import notation

MOST_LINES = 8
_KEYS = ("dice", *MANNER_KEYS, "title")


def _chart(spec: Spec, text: str) -> tuple[Html, dict[str, Odds[Any]]]:
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if not 0 < len(lines) <= MOST_LINES:
        raise RollbookError(
            say("Type 1 to {most} rolls, each on its own line, such as 4d6kh3.", most=MOST_LINES)
        )
    odds, readings, manner = {}, {}, manner_of(spec)
    for number, line in lines:
        try:
            rule = notation(line)
            odds[line], readings[line] = best_odds(rule, {}, manner), rule.summary
        except RollbookError as error:
            said = say("Line {number}: {problem}", number=number, problem=for_reader(error))
            raise InputError(f"Line {number}: {error}", said) from None
    read = (tag("li", tag("code", line), " ", reading) for line, reading in readings.items())
    return join(tag("ul.rb-readings", read), overlay(odds, say("The odds of each roll"))), odds


def _rolls(spec: Spec) -> list[str]:
    """The fence's list. A comma inside brackets belongs to its roll."""
    rolls: list[str] = []
    for piece in spec.texts("dice") or ["3d6"]:
        is_open = rolls and sum(map(rolls[-1].count, "({")) > sum(map(rolls[-1].count, ")}"))
        rolls.append(f"{rolls.pop()}, {piece}" if is_open else piece)
    return rolls


def build(library: Library, data: Any) -> Built:
    spec = Spec(library, data, *_KEYS)
    text = "\n".join(_rolls(spec))
    with at("dice"):
        chart, odds = _chart(spec, text)
    figures = [figure for line, each in odds.items() for figure in whole_figures(f"Calculator: {line}", each)]
    box = tag("textarea", text, name="dice", rows=4, spellcheck="false", autocapitalize="none")
    html = widget(
        spec.data,
        "calculator",
        tag("p.rb-title", spec.text("title", say("Dice calculator"))),
        forms.form(
            tag("label.rb-field", tag("span.rb-label", say("Dice, one roll on each line")), box),
            tag("div.rb-actions", forms.submit(say("Compare")), button(say("Share"), "share")),
        ),
        forms.loader(),
        tag("p.rb-unseen", role="status"),
        tag("div.rb-odds", chart),
        id="calculator",
    )
    return Built(html, figures, [{"ask": "calculator", "spec": spec.data, "inputs": {"dice": text}}])


def compare(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    chart, _ = _chart(Spec(library, request.get("spec", {}), *_KEYS), request["inputs"]["dice"])
    return {"html": chart, "said": say("The chart is updated.")}
