"""Opening the editor. Saving it is a change like any other, which `sheet.play` makes."""

from typing import Any

from rollbook.book.characters.opened import Open, Request
from rollbook.book.html import forms
from rollbook.book.html.editor import editor
from rollbook.book.html.markup import button, tag
from rollbook.book.library import Library
from rollbook.book.widgets.saves import read_character
from rollbook.core.language import say


def edit(library: Library, request: Request) -> dict[str, Any]:
    """The form for the character as the editor was opened on it, which is `base`."""
    opened = Open(library, request | {"save": None} if "base" in request else request)
    if "base" in request:
        opened.character = read_character(opened.sheet, request["base"])
    buttons = tag("div.rb-buttons", forms.submit(say("Save")), button(say("Cancel"), "cancel"))
    form = forms.form(editor(opened.whole, opened.character), buttons, data_editor=True)
    return {"card": tag("div.rb-leaf", form), "prompts": "", "faults": opened.problems(opened.character)}
