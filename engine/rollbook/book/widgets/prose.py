"""What keeps a book's words true: values, worked examples and shown source."""

import inspect
import sys
from typing import Any

from rollbook.book.constants import find_value
from rollbook.book.figures import value_figure
from rollbook.book.html.entries import in_words
from rollbook.book.html.markup import note, tag, text_of
from rollbook.book.library import Library
from rollbook.book.titles import describe
from rollbook.book.widgets.spec import Built, Spec, at
from rollbook.book.widgets.throw import throw
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import read_inputs
from rollbook.core.values import is_number, label, shown
from rollbook.entries.publishing import Withheld
from rollbook.notation import is_dice


def build_value(library: Library, data: Any) -> Built:
    name = Spec(library, data, "name").text("name")
    value = find_value(library, name)
    if type(value) is Withheld:  # Under house rules, the page then keeps the book's own.
        raise RollbookError(f"{name} is in a field that is not published.")
    if is_number(value):
        text = shown(value).replace("-", "−")
        return Built(
            tag("span.rb-live-number", text, title=name), [value_figure(value).at("In the text", name)]
        )
    html = tag("span.rb-value", in_words(value), title=name)
    return Built(html, [value_figure(text_of(html)).at("In the text", name)])


def build_example(library: Library, data: Any) -> Built:
    spec = Spec(library, data, "rule", "with", "dice", "title")
    rule = spec.rule()
    values = read_inputs(spec.inputs(rule.inputs), {})
    typed = " ".join(spec.texts("dice"))
    with at("dice"):
        outcome = throw(rule, values, {"dice": typed}, asking=False)
        if outcome.need:
            raise RollbookError(outcome.need)
    title = spec.text("title", describe(rule, spec.mapping("with")))
    return Built(
        tag(
            "div.rb-example",
            tag("p.rb-title", title),
            outcome.html(live=False),
            note(library.read_aloud(rule)),
        ),
        [value_figure(label(outcome.result)).at(f"Example: {title}", "result")],
    )


def build_source(library: Library, data: Any) -> Built:
    """The text of a rule, or of its whole file. The page highlights it as it does any Python."""
    spec = Spec(library, data, "rule", "show")
    function = inspect.unwrap(spec.rule().function)
    if is_dice(spec.rule()):
        raise RollbookError("Dice notation has no source to show.")
    whole = spec.one_of("show", "rule", "file") == "file"
    return Built(inspect.getsource(sys.modules[function.__module__] if whole else function))
