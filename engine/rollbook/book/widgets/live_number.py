"""A chance, a mean or a median in a sentence."""

from typing import Any

from rollbook.book.figures import Figure, defaults
from rollbook.book.html.markup import Html, join, tag
from rollbook.book.library import Library
from rollbook.book.titles import titled
from rollbook.book.widgets.spec import Built, Spec
from rollbook.book.widgets.sweep import FIGURE_KEYS, sweep
from rollbook.core.language import say, say_count
from rollbook.core.spelling import spelt


def margin_hint(figure: Figure) -> Html:
    """What must follow an estimate that stands alone."""
    if not figure.rolls:
        return join()
    if figure.with_margin == figure.text:
        hint = say_count("from {count} roll", "from {count} rolls", figure.rolls)
    else:
        hint = say_count(
            "±{margin}, from {count} roll",
            "±{margin}, from {count} rolls",
            figure.rolls,
            margin=figure.margin,
        )
    return tag("small.rb-hint", f" ({hint})")


def _with_its_aim(spec: Spec) -> Spec:
    """A mark has `aim=high` among its inputs. A rule's own input of that name comes first."""
    given = dict(spec.mapping("with"))
    if not (name := spelt("aim", given)) or spelt("aim", spec.rule().inputs):
        return spec
    return Spec(spec.library, spec.data | {"aim": given.pop(name), "with": given}, *FIGURE_KEYS)


def build(library: Library, data: Any) -> Built:
    swept = sweep(_with_its_aim(Spec(library, data, *FIGURE_KEYS)))
    figure, title = swept.figures()[0], titled(swept.points[0].about, swept.measure)
    taken = defaults(*swept.every_odds)
    html = join(
        tag("span.rb-live-number", figure.text, title=f"{title}. {swept.play}" if swept.play else title),
        margin_hint(figure),
        taken and tag("small.rb-hint", f" ({say('by default, {taken}', taken=taken)})"),
    )
    return Built(html, [figure.at("In the text", title)])
