"""The parts of a sheet that follow from its character, laid out for play."""

import json
from collections.abc import Callable
from typing import Any

from rollbook.book.characters.layout import Layout
from rollbook.book.characters.opened import Open, authors
from rollbook.book.characters.rehearsing import changed_by_moves
from rollbook.book.characters.spots import Spot, is_tappable
from rollbook.book.form_values import leaves
from rollbook.book.html import card, forms, tracks
from rollbook.book.html.editor import editor
from rollbook.book.html.lists import Tap, stamp
from rollbook.book.html.markup import Html, button, join, note, tag
from rollbook.core.inputs import REQUIRED
from rollbook.core.language import say
from rollbook.core.sheet import Gauge, Move, among, item_name, naming_field
from rollbook.core.showing import OutOf, Section, Shown, marked
from rollbook.core.values import shown

READY_MADE = "="
"""The name of the form that takes a pregenerated character. No move has it."""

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
    worded = opened.sheet.worded
    submit = forms.submit(worded(say("Make the character")))
    plain = forms.form(editor(opened.whole, REQUIRED), submit, data_move="", data_key="new")
    ready = [
        button(item_name(each), "tap", value=index, data_move=READY_MADE, data_input="number")
        for index, each in enumerate(opened.pregenerated())
    ]
    offer = tag("p.rb-heading", say("Ready to play")), tag("div.rb-buttons", ready)
    return tag(
        "div.rb-leaf",
        tag("p.rb-character", worded(say("A new character"))),
        bool(ready) and forms.form(offer, data_move=READY_MADE, data_key=READY_MADE),
        [_form(opened, move) for move in opened.makers()] or plain,
        data_makers=True,
    )


def name_paths(opened: Open) -> list[str]:
    """The field that the head of the sheet shows, if there is one. It may be in the only record there is."""
    spot = opened.root
    if not naming_field(spot.field.kind) and len(parts := spot.seen()) == 1:
        spot = parts[0]
    name = naming_field(spot.field.kind)
    return (
        [spot.at(name).path] if name and (spot.path == "" or hasattr(opened.sheet.character, "name")) else []
    )


def in_view(opened: Open, spots: list[Spot], status: dict[str, object]) -> tuple[list[Spot], list[str]]:
    """What stays in view: the author's choice, then whatever fits of gauges, tracks, counters and lines."""
    room = _PINNED_ROOM

    def fits(width: int) -> bool:
        nonlocal room
        if width > room:
            return False
        room -= width
        return True

    def width(spot: Spot) -> int:
        return max(1, -(-tracks.box_count(spot.bounded) // _BOXES_TO_A_HALF))

    plain = [s for s in spots if card.is_plain(s) and Shown.IN_VIEW in s.field.extras]
    room -= sum(map(width, plain))
    loose = [
        s for s in spots if s not in plain and s.field.kind is int and not marked(s.field.extras, Section)
    ]
    loose = [s for s in loose if not tracks.is_clock(s.field)]
    lines = [name for name, line in status.items() if isinstance(line, Gauge) and fits(1)]
    plain += [s for s in loose if tracks.ticks_to_a_box(s.field) and fits(width(s))]
    counters = [s for s in loose if is_tappable(s.trail) and not tracks.ticks_to_a_box(s.field)]
    if len(counters) > room:  # Among many numbers, those that matter are those that moves change.
        changed = changed_by_moves(opened.spec.library, json.dumps(opened.spec.data))
        counters = [s for s in counters if s.path in changed]
    plain += [s for s in sorted(counters, key=lambda s: not marked(s.field.extras, OutOf)) if fits(1)]
    short = (
        n for n, line in status.items() if not isinstance(line, Gauge) and len(shown(line)) <= card.SHORT_TEXT
    )
    # They share the gauges' row, and are not worth one of their own over the tracks.
    lines += [name for name in short if (lines or not plain) and fits(1)]
    return [spot for spot in spots if spot in plain], lines


def _fold(opened: Open, move: Move) -> Html:
    """The first move's form is open, unless it is played by a tap on the card."""
    is_open = move.rule is opened.moves()[0].rule and not move.tap
    summary = tag("summary", move.title)
    return tag("details.rb-fold", summary, _form(opened, move), data_key=move.rule.name, open=is_open)


def _groups(opened: Open, moves: list[Move]) -> Html:
    return join(
        tag(
            "div.rb-group",
            group and tag("p.rb-heading", group),
            (_fold(opened, move) for move in moves if move.group == group),
        )
        for group in dict.fromkeys(move.group for move in moves)
    )


def _taps(opened: Open, moves: list[Move]) -> Callable[[Spot], list[Tap]]:
    """An item is known by its path. A record is also known in a property that gathers several lists."""
    found: list[tuple[str | int, Tap]] = []
    paths = {spot.path for spot in opened.root.walk()}
    inputs = ((move, field) for move in moves if move.tap for field in move.rule.inputs.values())
    for move, field in inputs:
        if not (listed := among(field)):
            continue
        items, choices = listed.items(opened.character), authors(listed.choices, opened.character)
        namesakes: dict[str, list[Any]] = {}
        for item in items.values():
            namesakes.setdefault(item_name(item), []).append(item)
        stamps = {name: stamp(tuple(each)) for name, each in namesakes.items() if len(each) > 1}
        for index, (key, item) in enumerate(items.items()):
            if key in choices and (listed.path in paths or naming_field(type(item))):
                known = f"{listed.path}.{index}" if listed.path in paths else id(item)
                found.append((known, Tap(move, field.name, key, stamps.get(item_name(item)))))
    return lambda row: [tap for known, tap in found if known in (row.path, id(row.value))]


def out_of_play(opened: Open) -> str:
    return opened.sheet.worded(say("This character is out of play. Only Edit and Undo can change that."))


def view(opened: Open) -> dict[str, Any]:
    """`card` is the sheet's body, `prompts` go beside the last result, and `lead` is the commonest move."""
    if opened.character is None:
        return {"card": makers(opened), "prompts": ""}
    moves, prompts, layout, file = opened.moves(), opened.prompts(), Layout(opened), opened.file()
    status, problems, is_finished = opened.status(), opened.problems(opened.character), opened.is_finished()
    drawn = card.Card(
        is_live=not is_finished,
        taps=_taps(opened, [*prompts, *moves]),
        problems=problems,
        placed={*layout.fields, *name_paths(opened)},
        gone=opened.news.gone,
    )
    spots = drawn.unplaced(opened.root)
    lines = {name: line for name, line in status.items() if name.casefold() not in layout.lines}
    pinned, pinned_lines = in_view(opened, spots, lines)
    head = tag(
        "div.rb-pinned",
        tag("div.rb-head", tag("p.rb-character", file["name"]), button(say("Edit"), "edit", data_key="edit")),
        card.lines(((name, lines[name]) for name in lines if name in pinned_lines), "rb-status"),
        drawn.tiles(pinned),
    )

    def offer(move: Move) -> Html:
        if not moves:
            return join()
        return _fold(opened, move) if opened.asked(move) or move.preview else _form(opened, move, False)

    record = join(
        layout.draw(drawn, status, offer),
        drawn.record([spot for spot in spots if spot not in pinned], len(spots) > 1 or bool(layout)),
    )
    # A problem whose field is not on the card is still told.
    unplaced = [tag("p.rb-fault", problem) for problem in problems.values()]
    due = [m for m in prompts if len(list(leaves(opened.asked(m).values()))) > _DOCKED_CONTROLS]
    rest = [move for move in moves if move.rule.name not in layout.moves]
    body = join(
        head,
        (tag("p.rb-news", line) for line in opened.news.lines),
        (fault for fault in unplaced if fault not in head and fault not in record),
        is_finished and note(out_of_play(opened)),
        card.lines(((name, lines[name]) for name in lines if name not in pinned_lines), "rb-facts"),
        (tag("div.rb-leaf.rb-due", _form(opened, move), data_key=move.rule.name) for move in due),
        record and tag("div.rb-leaf.rb-record", record, data_key="columns"),
        rest and tag("div.rb-moves", _groups(opened, rest), data_key="moves"),
    )
    return {
        "card": body,
        "prompts": join(_form(opened, move, with_summary=False) for move in prompts if move not in due),
        "lead": {"move": moves[0].rule.name, "title": moves[0].title} if moves else None,
        "file": file,
    }
