"""Controls for every field of a character. `characters/edits.py` reads them back."""

from dataclasses import replace
from typing import Any

from rollbook.book.characters.references import named
from rollbook.book.characters.spots import ticked_options
from rollbook.book.form_values import as_text, item_of
from rollbook.book.html.forms import control, search_box, suggesting
from rollbook.book.html.markup import Html, button, join, tag
from rollbook.core.entries import has_entries, listings, name_of
from rollbook.core.inputs import REQUIRED, Input
from rollbook.core.language import say
from rollbook.core.sheet import naming_field
from rollbook.core.showing import Shown, sections

ADDED = "added"
"""What the form that adds to a list calls its item."""
_NEW_ROW = "#"
"""Stands for its number in a list's template, which the page copies to add a row."""


def editor(field: Input, record: Any, path: str = "") -> Html:
    """With REQUIRED for the record, its fields have their defaults."""
    parts = [part for part in (field.parts() or {}).values() if Shown.NEVER not in part.extras]
    if record is REQUIRED and not path:
        parts = [suggesting(part) if part.name == naming_field(field.kind) else part for part in parts]

    def group(members: list[Input]) -> Html:
        plain, groups = [], []
        for part in members:
            name, value = path + part.name, part.default if record is REQUIRED else getattr(record, part.name)
            if item := item_of(part):
                groups += (
                    [] if value is None else [_list(part, item, () if value is REQUIRED else value, name)]
                )
            elif is_picked(part):
                groups.append(_picker(part, name, value))
            elif options := ticked_options(part):
                hint = part.hint or ", ".join(map(as_text, options))
                plain.append(control(replace(part, hint=hint), name, value))
            elif part.parts() is None:
                plain.append(control(part, name, value))
            elif value is not None:
                inner = editor(part, value, f"{name}.")
                groups.append(tag("fieldset", tag("legend", part.label), inner))
        return join(bool(plain) and tag("div.rb-fields", plain), groups)

    return join(
        tag("fieldset", tag("legend", title), group(members)) if title else group(members)
        for title, members in sections(parts, lambda part: part.extras).items()
    )


def is_picked(field: Input) -> bool:
    """Whether it is chosen from a file's entries. One whose default is made by hand is not."""
    is_open = field.default is REQUIRED or field.default is None or name_of(field.default) is not None
    return is_open and isinstance(field.kind, type) and has_entries(field.kind)


def _names(field: Input) -> list[str]:
    """A file may have two entries of one name, which is a fault only if that name is chosen."""
    if any(isinstance(extra, tuple) for extra in field.extras) or field.kind not in listings:
        return [named(each)[1] for each in field.options() or ()]
    return [name for listing in listings[field.kind].values() for name in listing.names]


def _picker(field: Input, name: str, value: Any) -> Html:
    """A menu. The fields are in a fold, for a change or for something that the book does not have."""
    is_given = value is not REQUIRED and value is not None
    own = named(value)[1] if is_given else ""
    names = dict.fromkeys([own, *[""] * field.optional, *_names(field)])
    empty = say("None") if field.optional else say("Choose…")
    options = (tag("option", each or empty, value=each, selected=each == own) for each in names)
    menu = tag(
        "label.rb-field",
        tag("span.rb-label", field.label),
        tag("select", options, name=name),
        search_box(field),
    )
    if field.parts() is None or value is None or name.split(".").count(field.name) > 1:
        return menu
    summary = tag("summary", say("Details") if is_given else say("Or something else"))
    return join(menu, tag("details.rb-fold.rb-details", summary, editor(field, value, f"{name}.")))


def item_controls(item: Input, name: str = ADDED, value: Any = REQUIRED) -> Html:
    if is_picked(item):
        return _picker(item, name, value)
    if item.parts():
        return join(_mark(name), editor(item, value, f"{name}."))
    return tag("div.rb-fields", control(item, name, value))


def _mark(name: str) -> Html:
    """Says that a list or a row is in the form, whatever controls it has."""
    return tag("input", type="hidden", name=name)


def _list(field: Input, item: Input, items: Any, path: str) -> Html:
    def row(number: int | str, value: Any) -> Html:
        name = f"{path}.{number}"
        inner = item_controls(item, name, value)
        remove = button("×", "remove", aria_label=say("Remove from {list}", list=field.label))
        return tag("div.rb-row", tag("div.rb-form", inner), remove, data_row=name)

    # A record that holds a list of its own kind would have no end of templates.
    is_endless = f".{_NEW_ROW}." in path and path.split(".").count(field.name) > 1
    return tag(
        "fieldset",
        tag("legend", field.label),
        _mark(f"{path}."),
        (row(number, each) for number, each in enumerate(items)),
        not is_endless
        and (tag("template", row(_NEW_ROW, REQUIRED)), button(say("Add to {list}", list=field.label), "add")),
        data_list=path,
        data_length=len(items),
    )
