"""A playground's frame, which is the book's own markup. What a draft gives goes into its `data-part`s."""

from collections.abc import Mapping
from typing import Any

from rollbook.book.html import forms
from rollbook.book.html.markup import Html, button, join, tag
from rollbook.core.language import say


def _field(title: str, control: Html) -> Html:
    return tag("label.rb-field", tag("span.rb-label", title), control)


def _menu(name: str, options: Mapping[str, str], chosen: str) -> Html:
    items = (tag("option", text, value=key, selected=key == chosen) for key, text in options.items())
    return tag("select", items, name=name)


def _box(name: str, value: str, example: str) -> Html:
    return tag(
        "input",
        type="text",
        name=name,
        value=value,
        placeholder=say("such as {example}", example=example),
        autocomplete="off",
        autocapitalize="none",
        spellcheck="false",
    )


def rule_menu(titles: Mapping[str, str], chosen: str) -> Html:
    return _field(say("Rule"), _menu("-rule", titles, chosen)) if len(titles) > 1 else join()


def _question(example: str) -> Html:
    measures = {
        "of": say("Each result"),
        "chance": say("Chance"),
        "mean": say("Mean"),
        "median": say("Median"),
    }
    aims = {
        "": say("As the rule prefers"),
        "high": say("To make it highest"),
        "low": say("To make it lowest"),
    }
    return tag(
        "details.rb-fold.rb-question",
        tag("summary", say("Ask a question")),
        tag(
            "div.rb-fields",
            _field(say("Show"), _menu("measure", measures, "of")),
            _field(say("Of what"), _box("subject", "", "result >= 4")),
            _field(say("For each of"), _box("vary", "", example)),
            _field(say("Choices are made"), _menu("aim", aims, "")),
            data_part="question",
        ),
        tag("div.rb-odds", data_part="answer"),
    )


def playground(title: str, code: str, example: str, parts: Mapping[str, Any]) -> Html:
    """With no `parts`, there is only the code until the reader tries it."""

    def part(selector: str, name: str) -> Html:
        return tag(selector, Html(parts.get(name, "")), data_part=name)

    consent = tag(
        "div.rb-consent",
        tag("p", tag("b", say("This link holds code that is not the book's."))),
        tag("p", say("It would run shut off from your characters, this page and the network. Run it?")),
        tag("pre", tabindex=0),
        tag("div.rb-actions", button(say("Run it"), "accept"), button(say("No, thanks"), "decline")),
        role="group",
        aria_label=say("Code from a link"),
        hidden=True,
    )
    tools = tag(
        "div.rb-actions.rb-draft-tools",
        button(say("Try it"), "try", hidden=bool(parts)),
        button(say("Start again"), "reset", hidden=True),
        button(say("Earlier draft"), "earlier", hidden=True),
        button(say("Download"), "download"),
        button(say("Share"), "share"),
    )
    return join(
        title and tag("p.rb-title", title),
        consent,
        tag(
            "div.rb-bench",
            tag(
                "div.rb-writing",
                tag("div.rb-editor", tag("pre", code.rstrip("\n"), tabindex=0)),
                tag("p.rb-error", data_part="error", aria_live="polite"),
                tag("p.rb-whose", hidden=True),
                tag("p.rb-note.rb-unhoused", say("House rules do not apply here.")),
                tools,
                forms.loader(),
                part("div.rb-odds", "difference"),
            ),
            tag(
                "div.rb-trying",
                part("div.rb-form", "form"),
                forms.form(tag("div.rb-actions", forms.submit(say("Roll")), forms.real_dice())),
                tag("div.rb-outcome", role="status", data_empty=say("Your dice land here.")),
                part("div.rb-odds", "odds"),
                hidden=not parts,
            ),
        ),
        tag("div.rb-trying", part("div.rb-odds", "charts"), _question(example), hidden=not parts),
    )
