"""The `roller` fence, and the small rollers in prose."""

import json
import re
from dataclasses import replace
from typing import Any

from rollbook.book import form_values
from rollbook.book.aiming import played
from rollbook.book.best_odds import MANNER_KEYS
from rollbook.book.example_dice import box_title, example_dice
from rollbook.book.html import forms
from rollbook.book.html.markup import Html, button, join, tag, widget
from rollbook.book.library import Library
from rollbook.book.titles import rule_title
from rollbook.book.widgets.roller_odds import aim_of, roller_odds, tapped
from rollbook.book.widgets.spec import Built, Spec, at
from rollbook.book.widgets.throw import throw
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import REQUIRED, Input, input_named, read_inputs
from rollbook.core.language import listed, say
from rollbook.core.rule import Rule
from rollbook.core.sheet import FromSheet
from rollbook.core.values import fields, label, words


def _open(library: Library, data: Any) -> tuple[Spec, Rule[..., Any], dict[str, Input]]:
    spec = Spec(library, data, "rule", "with", "show", "of", "chance", "aim", *MANNER_KEYS, "title")
    rule = spec.rule()
    inputs = spec.inputs(rule.inputs)
    for name, field in inputs.items():
        if field.default is REQUIRED and (options := field.options()) and field.parts() is None:
            inputs[name] = field.having(options[0])  # A menu shows its first option as chosen.
    for key in spec.mapping("with"):
        field = input_named(inputs, key.partition(".")[0])
        if field.slot is not None:  # A plug-in that the fence names does not follow the reader's choice.
            inputs[field.name] = replace(field, slot=None, extras=(tuple(field.slot),))
    return spec, rule, inputs


def _title(spec: Spec, rule: Rule[..., Any]) -> str:
    return spec.text("title", rule_title(rule))


def _summary(rule: Rule[..., Any]) -> str:
    """A docstring may quote an input as Python spells it."""
    return re.sub(r"`+(\w+)`+", lambda quoted: words(quoted[1]), rule.summary)


def _source(field: Input) -> FromSheet | None:
    return next((extra for extra in field.extras if isinstance(extra, FromSheet)), None)


def _real_dice(rule: Rule[..., Any], inputs: dict[str, Input]) -> Html:
    values = {name: field.default for name, field in inputs.items() if field.default is not REQUIRED}
    example = example_dice(rule, values)
    return forms.real_dice(box_title(rule, values), example) if example else forms.real_dice()


def build(library: Library, data: Any) -> Built:
    spec, rule, inputs = _open(library, data)
    names = spec.texts("show")
    with at("show"):
        shown = [input_named(inputs, name) for name in names] if "show" in spec else list(inputs.values())
    rest = [field for field in inputs.values() if field.name not in {each.name for each in shown}]
    pickers = {
        name: tag(
            "label.rb-field.rb-saved",
            tag("span.rb-label", say("From a saved character")),
            tag("select", data_sheet=library.find_sheet(source.sheet).name, data_input=name),
        )
        for name, field in inputs.items()
        if (source := _source(field))
    }
    if missing := [field.label for field in inputs.values() if field.default is REQUIRED]:
        if spec.texts("of") or "chance" in spec:
            raise RollbookError(
                f"Give {', '.join(missing)} a value under 'with', so that the odds can be checked."
            )
        built = Built(tag("p.rb-note", say("Fill in {inputs} to see the odds.", inputs=listed(missing))))
    else:
        built = roller_odds(spec, rule, read_inputs(inputs, {}), first=True)
    trial = {"ask": "roller.roll", "spec": spec.data, "inputs": {}, "seed": 1}
    built.trials = [{"ask": "list", "rule": spec.text("rule")} if missing else trial]
    built.html = widget(
        spec.data,
        "roller",
        tag("p.rb-title", _title(spec, rule)),
        rule.summary and tag("p.rb-summary", _summary(rule)),
        tag("p.rb-tapped", aria_live="polite"),
        forms.form(
            forms.controls(shown, lead=pickers),
            bool(rest)
            and tag("details.rb-fold", tag("summary", say("More")), forms.controls(rest, lead=pickers)),
            tag(
                "div.rb-actions",
                forms.submit(say("Roll")),
                _real_dice(rule, inputs),
                button(say("Share"), "share"),
            ),
        ),
        forms.loader(),
        tag("div.rb-outcome", role="status", data_empty=say("Your dice land here.")),
        tag("div.rb-odds", Html(built.html)),
        id=f"roller-{rule.name}",
        data_rule=rule.name,
        data_defaults=json.dumps(
            form_values.flatten({n: f.default for n, f in rule.inputs.items() if not f.slot})
        ),
    )
    return built


def odds(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    spec, rule, inputs = _open(library, request["spec"])
    values, measure = form_values.read(inputs, request["inputs"]), request.get("measure")
    html = roller_odds(spec, rule, values).html
    example = example_dice(rule, values)
    with at("measure"):
        figure = tapped(spec, rule, values, measure) if measure else ""
    return {
        "html": html,
        "tapped": figure,
        "hint": example and say("such as {example}", example=example),
    }


def roll(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    spec, rule, inputs = _open(library, request["spec"])
    values = form_values.read(inputs, request["inputs"])
    outcome = throw(played(rule, aim_of(spec), values), values, request)
    marks = {} if outcome.need else {name: label(value) for name, value in fields(outcome.result).items()}
    changed = form_values.in_words(inputs, {n: v for n, v in values.items() if v != inputs[n].default})
    about = f"{_title(spec, rule)} ({changed})" if changed else _title(spec, rule)
    reply = outcome.reply() | {"marks": marks, "about": about}
    for sheet in [each for each in library.sheets.values() if type(outcome.result) is each.character][:1]:
        from rollbook.book.widgets.saves import offer_to_keep  # Other rolls do not wait for it to load.

        reply["html"] = join(reply["html"], offer_to_keep(sheet, outcome.result))
    return reply


def fill(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    """An input's controls, from a saved character."""
    from rollbook.book.widgets.saves import read_file

    _, _, inputs = _open(library, request["spec"])
    field = input_named(inputs, request["input"])
    source = _source(field)
    if not source:
        raise RollbookError(f"{field.name} cannot come from a character.")
    character, _ = read_file(library.find_sheet(source.sheet), request["save"])
    return {"inputs": form_values.flatten({field.name: source.convert(character)})}


def build_inline(library: Library, data: Any) -> Built:
    spec, rule, inputs = _open(library, data)
    read_inputs(inputs, {})
    control = button(spec.text("title"), "roll", title=_summary(rule) or None)
    trial = {"ask": "roller.roll", "spec": spec.data, "inputs": {}, "seed": 1}
    return Built(
        widget(
            spec.data,
            "dice",
            control,
            tag("output"),
            bool(library.read_aloud(rule)) and tag("small.rb-hint", f" ({rule.summary})"),
        ),
        trials=[trial],
    )
