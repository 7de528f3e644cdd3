"""Forms, built from a rule's inputs or a sheet's fields."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, get_args

from rollbook.book.form_values import as_text, assumed, filled, item_of, title_of
from rollbook.book.html.markup import Html, join, tag
from rollbook.core.entries import has_entries
from rollbook.core.inputs import Input
from rollbook.core.language import chosen, listed, say
from rollbook.core.sheet import among
from rollbook.core.showing import is_notes


@dataclass(frozen=True)
class Suggested:
    """In place of a value: text that an empty box shows, and that typing does not have to replace."""

    text: str


def control(field: Input, name: str, value: Any, character: object = None) -> Html:
    """One labelled control. `character` supplies the options for an `Among` input."""
    title = tag("span.rb-label", field.label)
    hint = field.hint and tag("small.rb-hint", field.hint)
    suggestion, text = (value.text, "") if isinstance(value, Suggested) else (None, as_text(value))
    options = list(source.choices(character)) if (source := among(field)) and character else field.options()
    options = [False, True] if field.kind is bool and field.optional else options
    if options is not None:
        titles = dict.fromkeys([""] * field.optional, "") | {as_text(o): title_of(field, o) for o in options}
        if text and not character:  # A value that only a move could give is not lost by being drawn.
            titles.setdefault(text, text)
        items = (tag("option", seen, value=key, selected=key == text) for key, seen in titles.items())
        slot = field.slot.name if field.slot is not None else None
        menu = tag("select", items, name=name, data_slot=slot)
        search = bool(character) and has_entries(field.kind) and search_box(field)
        return tag("label.rb-field.rb-wide", title, menu, search, hint)
    if field.kind is bool:
        return tag(
            "label.rb-check.rb-wide" if len(field.label) > 14 else "label.rb-check",
            tag("input", type="checkbox", name=name, checked=text == "yes"),
            title,
            hint,
        )
    if field.kind is int:
        low, high = field.bounds.low, field.bounds.high
        box = tag(
            "input",
            type="number",
            name=name,
            value=text,
            min=low,
            max=high,
            step=1,
            required=not field.optional,
            aria_label=field.label,
        )
        # For fingers. Keyboards have the arrow keys.
        less, more = (tag("span.rb-step", data_step=step, aria_hidden="true") for step in (-1, 1))
        return tag("label.rb-field", title, tag("span.rb-number", less, box, more), hint)
    if is_notes(field.name, field.extras) or "\n" in text:
        # HTML drops a line break that comes straight after the tag, so one is given to it.
        return tag("label.rb-field.rb-notes", title, tag("textarea", "\n", text, name=name, rows=6), hint)
    wide = "" if field.kind in (float, Fraction) else ".rb-wide"
    box = tag("input", type="text", name=name, value=text, placeholder=suggestion, autocomplete="off")
    return tag(f"label.rb-field{wide}", title, box, hint, data_point=_point_in_old_links(field))


def _point_in_old_links(field: Input) -> str | None:
    """What the point in `1.125` means in a link from before that was refused. `links.js` spells it out."""
    if chosen().get("group") != ".":
        return None
    kinds = [(item_of(field) or field).kind, *get_args(field.kind)]
    return (
        "thousands"
        if any(k in (int, float, Fraction) for k in kinds)
        else "decimal"
        if Any in kinds
        else None
    )


def search_box(field: Input) -> Html:
    """Narrows the menu that it follows, on a sheet."""
    name = say("Search {list}", list=field.label)
    return tag("input", type="search", placeholder=say("Search"), aria_label=name, autocomplete="off")


def suggesting(field: Input) -> Input:
    """A line of text with its default as a suggestion."""
    is_line = field.kind is str and not field.optional and field.options() is None
    return field.having(Suggested(field.default)) if is_line and isinstance(field.default, str) else field


def controls(
    fields: Iterable[Input], prefix: str = "", character: object = None, lead: Mapping[str, Html] = {}
) -> Html:
    """Controls that show each input's default. `lead` holds anything to put first in a record's group."""
    plain, groups = [], []
    for field in fields:
        name, parts = prefix + field.name, field.parts()
        if parts is None:
            if not ((item := item_of(field)) and item.parts()):
                plain.append(control(field, name, field.default, character))
        elif field.default is not None:
            inner = controls(filled(parts, field.default), f"{name}.", character)
            if all(part.kind is bool for part in parts.values()):
                groups.append(tag("details.rb-fold", tag("summary", field.label), inner))
            else:
                hint = field.hint and tag("small.rb-hint", field.hint)
                groups.append(tag("fieldset", tag("legend", field.label), hint, lead.get(name), inner))
    return join(bool(plain) and tag("div.rb-fields", plain), groups)


def real_dice(title: str | None = None, example: str = "3 5 1") -> Html:
    box = tag(
        "input",
        type="text",
        data_dice=True,
        placeholder=say("such as {example}", example=example),
        autocomplete="off",
        autocapitalize="none",
        spellcheck="false",
    )
    return tag("label.rb-field.rb-real", tag("span.rb-label", title or say("Or your own dice")), box)


def submit(text: str) -> Html:
    return tag("button.rb-button.rb-main", text, type="submit")


def form(*children: Any, **attributes: Any) -> Html:
    """With this method, a form that is sent before its script has loaded stays on the page."""
    return tag("form.rb-form", *children, method="dialog", novalidate=True, autocomplete="off", **attributes)


def loader() -> Html:
    return tag("div.rb-loader", data_loader=True, aria_live="polite")


def on_paper(values: Mapping[str, Any], inputs: Mapping[str, Input] = {}) -> Html:
    """What a form holds, for where there is no form."""
    said = listed(assumed(inputs, values))
    return join(said and tag("p.rb-note.rb-paper", say("These odds assume {settings}.", settings=said)))
