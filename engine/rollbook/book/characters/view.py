"""The parts of a sheet that follow from its character, laid out for play."""

import json
from typing import Any

from rollbook.book.characters.opened import Open
from rollbook.book.characters.rehearsing import changed_by_moves
from rollbook.book.form_values import leaves
from rollbook.book.html import card, forms, tracks
from rollbook.book.html.editor import editor
from rollbook.book.html.markup import Html, button, join, note, tag
from rollbook.book.widgets.saves import write_file
from rollbook.core.inputs import REQUIRED, Input
from rollbook.core.language import say
from rollbook.core.sheet import Gauge, Move, among, naming_field
from rollbook.core.showing import Shown
from rollbook.core.values import shown

_PINNED_ROOM = 4
"""In halves of a phone's width."""
_BOXES_TO_A_HALF = 5
_DOCKED_CONTROLS = 2


def _shared(opened: Open, move: Move) -> list[str]:
    """Inputs that the moves that are played by a tap take alike. They are typed once for them all."""
    tapped = [opened.asked(other) for other in opened.sheet.moves.values() if other.tap]
    return [
        name
        for name, field in opened.asked(move).items()
        if move.tap and not among(field) and all(other.get(name, field) == field for other in tapped)
    ]


def _form(opened: Open, move: Move, with_summary: bool = True) -> Html:
    asked = opened.asked(move)
    if opened.makes(move) and opened.naming in asked:
        asked[opened.naming] = forms.suggesting(asked[opened.naming])
    return forms.form(
        with_summary and move.rule.summary and tag("p.rb-summary", move.rule.summary),
        forms.controls(asked.values(), character=opened.character),
        forms.submit(move.title),
        move.preview and tag("div.rb-preview"),
        data_move=move.rule.name,
        data_key=move.rule.name,
        data_answers=bool(move.when) and not opened.makes(move),
        data_tapped=move.tap and next((name for name, field in asked.items() if among(field)), None),
        data_shares=" ".join(_shared(opened, move)) or None,
    )


def makers(opened: Open) -> Html:
    plain = forms.form(
        editor(opened.whole, REQUIRED), forms.submit(say("Make the character")), data_move="", data_key="new"
    )
    return tag(
        "div.rb-leaf",
        tag("p.rb-character", say("A new character")),
        [_form(opened, move) for move in opened.makers()] or plain,
        data_makers=True,
    )


def _pinned(opened: Open, fields: list[Input], status: dict[str, object]) -> tuple[list[Input], list[str]]:
    """What stays in view: the author's choice, then whatever fits of gauges, tracks, counters and lines."""
    room = _PINNED_ROOM

    def fits(width: int) -> bool:
        nonlocal room
        if width > room:
            return False
        room -= width
        return True

    def width(field: Input) -> int:
        return -(-tracks.box_count(field) // _BOXES_TO_A_HALF) if tracks.ticks_to_a_box(field) else 1

    plain = [f for f in fields if f.parts() is None and Shown.IN_VIEW in f.extras]
    room -= sum(map(width, plain))
    loose = [f for f in card.sections(fields)[""] if f not in plain and f.kind is int]
    lines = [name for name, line in status.items() if isinstance(line, Gauge) and fits(1)]
    plain += [f for f in loose if tracks.ticks_to_a_box(f) and fits(width(f))]
    counters = [f for f in loose if card.is_tappable((f,)) and not tracks.ticks_to_a_box(f)]
    if len(counters) > room:  # Among many numbers, those that matter are those that moves change.
        changed = changed_by_moves(opened.sheet, json.dumps(opened.spec.data))
        counters = [f for f in counters if f.name in changed]
    plain += [f for f in counters if fits(1)]
    short = (
        n for n, line in status.items() if not isinstance(line, Gauge) and len(shown(line)) <= card.SHORT_TEXT
    )
    # They share the gauges' row, and are not worth one of their own over the tracks.
    lines += [name for name in short if (lines or not plain) and fits(1)]
    return [field for field in fields if field in plain], lines


def _groups(opened: Open, moves: list[Move]) -> Html:
    """The first move's form is open, unless it is played by a tap on the card."""

    def fold(move: Move) -> Html:
        is_open = move is moves[0] and not move.tap
        summary = tag("summary", move.title)
        return tag("details.rb-fold", summary, _form(opened, move), data_key=move.rule.name, open=is_open)

    return join(
        tag(
            "div.rb-group", group and tag("p.rb-heading", group), (fold(m) for m in moves if m.group == group)
        )
        for group in dict.fromkeys(move.group for move in moves)
    )


def view(opened: Open) -> dict[str, Any]:
    """`card` is the sheet's body, `prompts` go beside the last result, and `lead` is the commonest move."""
    if opened.character is None:
        return {"card": makers(opened), "prompts": ""}
    character, moves, prompts = opened.character, opened.moves(), opened.prompts()
    taps = {
        listed.path: (move, field.name)
        for move in (*moves, *prompts)
        for field in move.rule.inputs.values()
        if move.tap and (listed := among(field))
    }
    file, status, problems = write_file(opened.sheet, character), opened.status(), opened.problems(character)
    is_finished = opened.is_finished()
    drawn = card.Card(taps, problems, is_live=not is_finished)
    fields = [
        field
        for field in opened.fields.values()
        if card.is_seen(field) and field.name != naming_field(opened.sheet.character)
    ]
    pinned, lines = _pinned(opened, fields, status)
    head = tag(
        "div.rb-pinned",
        tag("div.rb-head", tag("p.rb-character", file["name"]), button(say("Edit"), "edit", data_key="edit")),
        card.lines({name: line for name, line in status.items() if name in lines}, "rb-status"),
        drawn.tiles(pinned, character),
    )
    record = drawn.record([field for field in fields if field not in pinned], character)
    # A problem whose field is not on the card is still told.
    unplaced = [tag("p.rb-fault", problem) for problem in problems.values()]
    due = [m for m in prompts if len(list(leaves(opened.asked(m).values()))) > _DOCKED_CONTROLS]
    columns = [
        moves and tag("div.rb-moves", _groups(opened, moves), data_key="moves"),
        record and tag("div.rb-leaf.rb-record", record, data_key="card"),
    ]
    body = join(
        head,
        (fault for fault in unplaced if fault not in head and fault not in record),
        is_finished and note(say("This character is out of play. Only Edit and Undo can change that.")),
        card.lines({name: line for name, line in status.items() if name not in lines}, "rb-facts"),
        (tag("div.rb-leaf", _form(opened, move), data_key=move.rule.name) for move in due),
        tag("div.rb-halves", columns[::-1] if moves and moves[0].tap else columns, data_key="columns"),
    )
    return {
        "card": body,
        "prompts": join(_form(opened, move, with_summary=False) for move in prompts if move not in due),
        "lead": {"move": moves[0].rule.name, "title": moves[0].title} if moves else None,
        "file": file | {"log": opened.log},
    }
