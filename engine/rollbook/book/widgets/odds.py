"""The `odds` fence, and the `comparison` fence, which puts several of them under the reader's sliders."""

from typing import Any

from rollbook.book.figures import sentence
from rollbook.book.form_values import flatten
from rollbook.book.html import forms, grids
from rollbook.book.html.distribution import distribution
from rollbook.book.html.markup import Html, button, join, note, tag, widget
from rollbook.book.library import Library
from rollbook.book.tallies import whole_figures
from rollbook.book.titles import constant_title, is_constant, rule_title, value_title
from rollbook.book.widgets.axes import Axis, rules_in, span
from rollbook.book.widgets.points import Point
from rollbook.book.widgets.spec import Built, Spec, at
from rollbook.book.widgets.sweep import SWEEP_KEYS, Sweep, sweep
from rollbook.core.entries import name_of
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import Input, input_named
from rollbook.core.language import later, say
from rollbook.core.spelling import spelling
from rollbook.core.values import field_names, words

_CHART_KEYS = (*SWEEP_KEYS, "chart", "title")
_HEADINGS = {"chance": later("Chance"), "mean": later("Mean"), "median": later("Median")}


def build(library: Library, data: Any) -> Built:
    spec = Spec(library, data, *_CHART_KEYS, "switch")
    if "switch" not in spec:
        built = table(spec, {})
        built.html = join(Html(built.html), note(" ".join(map(library.read_aloud, rules_in(spec)))))
        return built
    name = spec.text("switch")
    inputs = spec.inputs(spec.rule().inputs)
    with at("switch"):
        field = input_named(inputs, name)
        if field.slot is None:
            raise RollbookError(f"{field.name} does not take a slot's plug-ins, so it cannot be switched.")
        if field.name in map(spelling, spec.mapping("with")):
            raise RollbookError(f"{field.name} follows the reader's choice, so 'with' cannot set it.")
    tables = {option: table(spec, {field.name: option}) for option in field.slot}
    first = field.default if field.default in tables else next(iter(tables))
    panels = (
        tag("div", Html(t.html), data_plug_in=option, hidden=option != first) for option, t in tables.items()
    )
    html = tag("div.rb-switched", forms.form(forms.control(field, field.name, first)), panels)
    return Built(html, [figure for built in tables.values() for figure in built.figures])


def table(spec: Spec, fixed: dict[str, Any], titled: bool = True, checked: bool = True) -> Built:
    """`fixed` are inputs from a switch, which the title then names, or from sliders."""
    swept = sweep(spec, fixed, checked=checked)
    title = swept.title
    if "title" in spec:
        named = (value_title(swept.points[0].rule, name, value) for name, value in fixed.items() if titled)
        title = spec.text("title") + "".join(f" ({text})" for text in named)
    return drawn(spec, title, swept)


def drawn(spec: Spec, title: str, swept: Sweep) -> Built:
    if swept.measure.kind != "of":
        return _grid(spec, title, swept)
    if "chart" in spec:
        with at("chart"):
            raise RollbookError("Say what each cell shows, with 'chance', 'mean' or 'median'.")
    parts = swept.parts()
    figures = [
        figure
        for place, odds in zip(swept.places, parts, strict=True)
        for figure in (whole_figures(title, odds, place and f"{place}: ") if odds is not None else ())
    ]
    with at("of"):
        if not swept.rows.is_given and parts[0] is not None:
            field = swept.measure.field(swept.points[0].odds)
            return Built(distribution(parts[0], field, title, swept.best_play), figures)
        return Built(grids.stacked(title, swept.rows, parts, play=swept.best_play), figures)


def _grid(spec: Spec, title: str, swept: Sweep) -> Built:
    measure, rows, columns, points = swept.measure, swept.rows, swept.columns, swept.points
    single = len(columns.settings) == 1 and not swept.baselines  # A bar cannot go below 0.
    chart = spec.one_of("chart", *(("bars", "none", "lines") if single else ("none", "lines")))
    figures = swept.figures()
    if not columns.is_given:
        columns = Axis(
            columns.key, "", [say("Difference") if swept.baselines else say(_HEADINGS[measure.kind])]
        )
    if not rows.is_given:
        rows = Axis(rows.key, say("Rule"), [rule_title(points[0].rule)])
    spots = [grids.Spot(f, p.rule.name, _changed(p)) for f, p in zip(figures, points, strict=True)]
    return Built(
        grids.grid(title, rows, columns, spots, measure, chart, swept.caveat(figures)),
        [figure.at(title, place) for figure, place in zip(figures, swept.places, strict=True)],
    )


def _changed(point: Point) -> dict[str, str] | None:
    """The inputs that a roller must be given, beyond the rule's defaults. It follows the reader's plug-in.

    An entry with a field changed is on no roller's menu, and its other fields may not be for readers.
    """
    if point.variant:
        return None
    inputs = point.rule.inputs
    changed = {n: v for n, v in point.inputs.items() if v != inputs[n].default or inputs[n].slot}
    on_menus = (value for name, value in changed.items() if inputs[name].parts() is None)
    if any(field_names(type(value)) and name_of(value) is None for value in on_menus):
        return None
    return flatten(changed)


def charts(spec: Spec, values: dict[str, Any], checked: bool = True) -> Built:
    listed = spec.data.get("charts")
    with at("charts"):
        if not isinstance(listed, list) or not listed:
            raise RollbookError("'charts' takes a list, each item with the keys of an odds fence.")
        built = []
        for index, data in enumerate(listed):
            with at(str(index)):
                chart = Spec(spec.library, data, *_CHART_KEYS)
                built.append(table(chart, values, titled=False, checked=checked))
    return Built(
        join(forms.on_paper(values), (Html(each.html) for each in built)),
        [figure for each in built for figure in each.figures],
    )


def _sliders(spec: Spec) -> dict[str, tuple[range, int]]:
    sliders = {}
    start = spec.mapping("with")
    for name, text in spec.mapping("sliders").items():
        with at("sliders", name):
            numbers = span(text) if isinstance(text, str) else None
            if not numbers or numbers.step < 0:
                raise RollbookError("A slider takes a range, such as 1..15.")
        with at("with", name):
            value = Input(name, int).read(start.get(name, numbers[0]))
            if value not in numbers:
                raise RollbookError(f"{name} starts at {value}, which is not on its slider.")
        sliders[name] = numbers, value
    return sliders


def _comparison(library: Library, data: Any) -> Spec:
    return Spec(library, data, "sliders", "with", "charts", "title")


def build_comparison(library: Library, data: Any) -> Built:
    spec = _comparison(library, data)
    sliders = _sliders(spec)
    built = charts(spec, spec.mapping("with") | {name: value for name, (_, value) in sliders.items()})
    controls = (
        tag(
            "label.rb-slider",
            tag(
                "span.rb-label",
                constant_title(name) if is_constant(None, name) else sentence(words(name)),
                " ",
                tag("b", value, aria_hidden="true"),
            ),
            tag(
                "input",
                type="range",
                name=name,
                min=numbers[0],
                max=numbers[-1],
                step=numbers.step,
                value=value,
            ),
        )
        for name, (numbers, value) in sliders.items()
    )
    html = widget(
        spec.data,
        "comparison",
        "title" in spec and tag("p.rb-title", spec.text("title")),
        forms.form(tag("div.rb-sliders", controls), button(say("Share"), "share")),
        forms.loader(),
        tag("p.rb-unseen", role="status"),
        tag("div.rb-odds", Html(built.html)),
        id="comparison",
    )
    return Built(html, built.figures, [{"ask": "comparison", "spec": spec.data, "inputs": {}}])


def compare(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    spec = _comparison(library, request["spec"])
    values = {name: request["inputs"].get(name, value) for name, (_, value) in _sliders(spec).items()}
    said = ", ".join(f"{name} {value}" for name, value in values.items())
    return {
        "html": charts(spec, spec.mapping("with") | values, checked=False).html,
        "said": say("Charts for {inputs}.", inputs=said),
    }
