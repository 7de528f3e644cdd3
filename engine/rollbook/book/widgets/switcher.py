"""The `switcher` fence: the reader's choice of plug-in for a slot."""

from typing import Any

from rollbook.book.figures import sentence
from rollbook.book.html import forms
from rollbook.book.html.markup import tag
from rollbook.book.library import Library
from rollbook.book.widgets.spec import Built, Spec, at
from rollbook.core.errors import unknown
from rollbook.core.inputs import Input
from rollbook.core.slot import Slot
from rollbook.core.spelling import spelt


def _slots(library: Library, of_every_game: bool) -> dict[str, Slot[Any]]:
    values = (value for module in library.modules(of_every_game).values() for value in vars(module).values())
    return {value.name: value for value in values if isinstance(value, Slot)}


def build(library: Library, data: Any) -> Built:
    spec = Spec(library, data, "slot", "title", "default")
    name, slots = spec.text("slot"), _slots(library, of_every_game=True)
    with at("slot"):
        if (found := spelt(name, slots)) is None:
            raise unknown("slot", name, _slots(library, of_every_game=False))
    slot = slots[found]
    field = Input("plug-in", str, label=spec.text("title", sentence(slot.name)), slot=slot)
    with at("default"):
        first = field.read(spec.text("default", next(iter(slot), "")))
    return Built(tag("div.rb-switcher", forms.form(forms.control(field, field.name, first))))
