"""The `sheet` fence, and its requests: show a saved character, change it, or preview a move."""

import json
from collections.abc import Mapping
from typing import Any

from rollbook.book.characters import frame, items
from rollbook.book.characters import view as drawing
from rollbook.book.characters.adjusting import apply_tap, changes
from rollbook.book.characters.edits import apply_edit
from rollbook.book.characters.faults import Faults, check_form, placed
from rollbook.book.characters.layout import Layout
from rollbook.book.characters.opened import Open, Request, authors
from rollbook.book.characters.rehearsing import sample
from rollbook.book.conditions import FOR_READER
from rollbook.book.figures import sentence
from rollbook.book.html import card, grids
from rollbook.book.html.lists import ADDING
from rollbook.book.html.markup import join, note, tag, widget
from rollbook.book.library import Library
from rollbook.book.widgets.saves import read_character
from rollbook.book.widgets.spec import Built
from rollbook.book.widgets.throw import throw
from rollbook.core.errors import Refused, RollbookError
from rollbook.core.inputs import REQUIRED, Input
from rollbook.core.language import say
from rollbook.core.odds import Odds

LOG_LINES = 500
_LOGGED_FACES = 60
_TOLD_CHANGES = 6


def build(library: Library, data: Any) -> Built:
    opened = Open(library, {"spec": data})
    spec, sheet = opened.spec, opened.sheet
    for move in filter(opened.makes, sheet.moves.values()):
        if untyped := [name for name, field in opened.asked(move).items() if field.kind is Any]:
            raise RollbookError(
                f"In the move {move.rule.name}, give {untyped[0]} a type, such as {sheet.character.__name__}."
            )
    live = frame.live(opened)
    opened.character = sample(opened)
    trial = {"ask": "sheet.view", "spec": spec.data}
    if opened.character:  # A fault in drawing one should fail the build, and not the first reader.
        trial["save"] = json.dumps(drawing.view(opened)["file"])
    title = tag("p.rb-title", spec.text("title", say("{name} sheet", name=sentence(sheet.name))))
    blank, pages = frame.printed(opened, is_blank=True), []
    lines = opened.status() if opened.character else {}
    for character in opened.pregenerated():
        opened.character = character
        trial["save"] = json.dumps(drawing.view(opened)["file"])
        pages.append(frame.printed(opened, is_blank=False))
        lines |= opened.status()
    if not FOR_READER.get():  # The browser has not the author's text.
        Layout(opened).check_lines(lines)
    marks = {"data_sheet": sheet.name, "data_words": json.dumps(sheet.words) if sheet.words else None}
    html = widget(spec.data, "sheet", title, live, blank, pages, id=f"sheet-{sheet.name}", **marks)
    return Built(html, trials=[trial, {"ask": "sheet.view", "spec": spec.data}] if pages else [trial])


def view(library: Library, request: Request) -> dict[str, Any]:
    return drawing.view(Open(library, request))


def play(library: Library, request: Request) -> dict[str, Any]:
    """One change: a `move` with its `inputs` and dice, a `tap`, or the editor's `inputs` and its `base`.

    The reply says `what` the change was, whether it `rolled`, and whether it `answers` a prompt. If it is
    `done`, it has the next `file`, what is `said` of it, and whether a prompt is `waiting`.
    """
    opened = Open(library, request)
    try:
        if "base" in request or request.get("move") == "":
            return _edit(opened, request)
        if opened.character and opened.is_finished():
            raise Refused(drawing.out_of_play(opened))
        if not (made := _by_hand(opened, request)):
            return _move(opened, request)
        return _changed(opened, *made) | _told(made[1], [made[1]])
    except Faults as faults:
        return {"error": str(faults), "faults": faults.messages}


def _by_hand(opened: Open, request: Request) -> tuple[Any, str] | None:
    """The next character and the change in words, unless it takes one of the author's moves."""
    tap, move = request.get("tap"), request.get("move", "")
    if tap:
        return (
            items.rearrange(opened, tap["path"], tap["do"], tap.get("to", ""))
            if "do" in tap
            else apply_tap(opened, tap)
        )
    if move.startswith(ADDING):
        return items.add(opened, move.removeprefix(ADDING), request["inputs"])
    if move == drawing.READY_MADE:
        ready = {str(index): each for index, each in enumerate(opened.pregenerated())}
        if opened.character or request["inputs"].get("number") not in ready:
            raise Refused(say("That is no longer on the sheet."))
        return ready[request["inputs"]["number"]], opened.sheet.worded(say("The character is made."))
    return None


def _named(opened: Open, asked: Mapping[str, Input], request: Request) -> dict[str, str]:
    """What was typed for a new character. A name box that is left empty means the name that it shows."""
    inputs, field = dict(request["inputs"]), asked.get(opened.naming)
    if field and inputs.get(field.name) == "" and isinstance(field.default, str):
        inputs[field.name] = field.default
    return inputs


def _edit(opened: Open, request: Request) -> dict[str, Any]:
    if "base" in request:
        base, what, done = (
            read_character(opened.sheet, request["base"]),
            say("Edit"),
            say("The sheet is edited."),
        )
    else:
        base, what, done = REQUIRED, "", opened.sheet.worded(say("The character is made."))
    character, notes = apply_edit(
        opened, base, request["inputs"] if "base" in request else _named(opened, opened.fields, request)
    )
    return _changed(opened, character, " ".join([done, *notes])) | _told(what, [done, *notes])


def _move(opened: Open, request: Request) -> dict[str, Any]:
    move = opened.move(request["move"])
    if opened.character is None and not opened.makes(move):
        raise Refused(opened.sheet.worded(say("Make a character first.")))
    asked = opened.asked(move)
    inputs = _named(opened, asked, request) if opened.makes(move) else request["inputs"]
    check_form(asked, inputs, opened.naming if opened.makes(move) else None)
    try:
        outcome = throw(move.rule, opened.values(move, inputs), request)
    except Refused as refusal:
        raise placed(refusal, asked) from None
    notes = outcome.notes() or [f"{move.title}."]
    reply: dict[str, Any] = outcome.reply("\n".join(notes), notes=False) | {
        "text": " ".join(notes),
        "what": move.title,
        "rolled": len(outcome.dice.events) > len(outcome.notes()),
        "answers": bool(move.when),
    }
    if outcome.need:
        return reply
    if not isinstance(outcome.result, opened.sheet.character):
        raise RollbookError(
            f"The move {move.rule.name} must return the next {opened.sheet.character.__name__}."
        )
    effects = changes(opened, outcome.result)[:_TOLD_CHANGES] if opened.character else []
    reply["html"] = join(reply["html"], note(" · ".join(effects)))
    reply["said"] = [sentence("\n".join(notes)), " · ".join(effects)]
    faces = f" [{' '.join(reply['faces'][:_LOGGED_FACES])}]" if reply["faces"] else ""
    return _changed(opened, outcome.result, reply["text"] + faces) | reply


def _told(what: str, notes: list[str]) -> dict[str, Any]:
    return {"what": what, "text": " ".join(notes), "said": ["\n".join(notes)], "faces": []}


def _changed(opened: Open, character: Any, line: str) -> dict[str, Any]:
    opened.character = character
    opened.problems(character)  # One that the author's status cannot describe is not stored.
    file = opened.file() | {"log": [*opened.log, line][-LOG_LINES:]}
    return {"file": file, "done": True, "waiting": bool(opened.prompts())}


def preview(library: Library, request: Request) -> dict[str, Any]:
    opened = Open(library, request)
    move = opened.move(request["move"])
    if not move.preview:
        raise RollbookError(f"The move {move.rule.name} has no preview.")
    found = authors(move.preview, **opened.values(move, request["inputs"]))
    ways = {name: odds for name, odds in found.items() if isinstance(odds, Odds)}
    heading = grids.Heading(say("Choice"), list(ways))
    table = bool(ways) and grids.stacked(say("The odds"), heading, list(ways.values()), tools=False)
    return {"html": join(card.lines(((n, found[n]) for n in found if n not in ways), "rb-facts"), table)}
