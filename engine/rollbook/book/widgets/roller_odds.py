"""The odds under a roller, for the inputs in its form."""

from typing import Any

from rollbook.book.aiming import BEST_PLAY, played_odds
from rollbook.book.best_odds import manner_of
from rollbook.book.conditions import field_named, part_of
from rollbook.book.figures import Figure, sentence
from rollbook.book.html import forms
from rollbook.book.html.distribution import distribution
from rollbook.book.html.markup import Html, join, note, tag
from rollbook.book.html.paper import worth_saying
from rollbook.book.hurrying import BEST_PLAY_SECONDS
from rollbook.book.measure import Measure
from rollbook.book.tallies import whole_figures
from rollbook.book.widgets.live_number import margin_hint
from rollbook.book.widgets.spec import Built, Spec, at
from rollbook.book.widgets.sweep import FIGURE_KEYS, SWEEP_KEYS, measure_of
from rollbook.core import progress
from rollbook.core.errors import TooBig
from rollbook.core.inputs import input_named
from rollbook.core.language import say, say_around
from rollbook.core.rule import Rule


def _headline(measure: Measure, figure: Figure) -> Html:
    said = say_around("{measure}: {figure}", measure=sentence(str(measure)), figure=tag("b", figure.text))
    return join(said, margin_hint(figure))


def aim_of(spec: Spec) -> Measure:
    """What a roller's `aim` is for: its `chance`, or else the mean of the first field that it shows."""
    keys = {key: spec.data[key] for key in ("aim", "chance", "estimate") if key in spec}
    return measure_of(
        Spec(
            spec.library, keys if "chance" in keys else keys | {"of": [*spec.texts("of"), ""][0]}, *SWEEP_KEYS
        )
    )


def tapped(spec: Spec, rule: Rule[..., Any], values: dict[str, Any], keys: Any) -> Html:
    """The figure that a table's cell showed, for the table's own `keys`."""
    measure = measure_of(Spec(spec.library, keys, *FIGURE_KEYS))
    return _headline(measure, measure.figure(played_odds(rule, measure, values, manner_of(spec))))


def roller_odds(spec: Spec, rule: Rule[..., Any], values: dict[str, Any], first: bool = False) -> Built:
    """`first` is for the odds that the page is built with, whose faults are the author's to hear of."""
    if "of" in spec and not spec.texts("of") and "chance" not in spec:
        return Built("")
    aim = aim_of(spec)
    if is_played := aim.aim or rule.aim:
        progress.allow(BEST_PLAY_SECONDS)
    try:
        odds = played_odds(rule, aim, values, manner_of(spec))
    except TooBig as error:
        if first:
            raise TooBig(f"{error}\nA roller with 'of: []' rolls without odds.") from None
        raise
    table = f"Roller for {rule.name}"
    shown = [input_named(rule.inputs, name).name for name in spec.texts("show")] if "show" in spec else None
    parts, figures = [forms.on_paper(worth_saying(rule, values, shown), rule.inputs)], []
    if wanted := spec.text("chance", ""):
        with at("chance"):
            measure = Measure("chance", wanted, aim=aim.aim)
            if first:
                measure.conditions()[0].check([(rule, odds)])
            figure = measure.figure(odds)
        parts.append(tag("p.rb-headline", _headline(measure, figure)))
        figures.append(figure.at(table, str(measure)))
    names = spec.texts("of")
    with at("of"):
        shown = [field_named(odds, name) for name in names] if "of" in spec else odds.field_names()[:2]
        titles = [Measure("of", f, aim=aim.aim * (aim.kind == "of" and f == shown[0])) for f in shown]
        parts += [distribution(part_of(odds, t.subject), t.subject, sentence(str(t))) for t in titles]
    parts.append(note(say(BEST_PLAY) if is_played else ""))
    for field in dict.fromkeys([*shown, *odds.field_names()]) if first else ():  # A roll shows them all.
        figures += whole_figures(f"{table}: {Measure('of', field)}", part_of(odds, field))
    return Built(join(parts), figures)
