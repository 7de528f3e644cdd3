"""The controls over a random table, and what a roll on it came to."""

from collections.abc import Iterable, Sequence

from rollbook.book.html import forms
from rollbook.book.html.markup import Html, button, tag, unseen
from rollbook.core.inputs import Input
from rollbook.core.language import say
from rollbook.tables.landing import Hit, Said
from rollbook.tables.table import ROOT, SEPARATE, TOGETHER, Table


def _control(field: Input) -> Html:
    if field.name != "columns":
        return forms.control(field, field.name, field.default)
    titles = {TOGETHER: say("Whole row"), SEPARATE: say("Each column")}
    options = [
        tag("option", titles.get(option, option), value=option, selected=option == field.default)
        for option in field.options() or ()
    ]
    return tag("label.rb-field", tag("select", options, name=field.name, aria_label=field.label))


def bar(title: str, about: Html, inputs: Iterable[Input], example: str, is_folded: bool) -> Html:
    """A page may have fifty tables, so the controls that few readers need can be folded away."""
    label = say("Roll: {table}", table=title)
    more = tag("div.rb-actions", forms.real_dice(example=example), button(say("Share"), "share"))
    form = forms.form(
        tag("button.rb-button.rb-main", say("Roll"), type="submit", aria_label=label),
        about,
        map(_control, inputs),
        tag("details.rb-fold", tag("summary", say("More")), more) if is_folded else more,
    )
    return tag("section.rb", form, forms.loader(), tag("div.rb-outcome", role="status"))


def markup(said: Said, root: str) -> Html:
    """A cell as its page shows it. `root` is the site's address."""
    return Html(said.html.replace(ROOT, root) or tag("i", say("Nothing")))


def landed(table: Table, hits: Sequence[Hit], root: str) -> Html:
    """A line for each cell that says something. The first of each throw has its total."""
    lines = []
    for hit in hits:
        cells = [(column, said) for column, said in hit.cells if said.html] or hit.cells[:1]
        for at, (column, said) in enumerate(cells):
            is_headed = len(table.headings) > 1 and (said.html or len(hit.cells) == 1)
            heading = is_headed and table.headings[column] and tag("small", table.headings[column], " ")
            total = tag("b.rb-total", not at and (table.as_thrown(hit.total), unseen(": ")))
            lines.append(tag("p.rb-landed", total, tag("span", heading, markup(said, root))))
    return tag("div.rb-result", lines)
