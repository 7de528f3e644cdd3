"""What is served for a sheet: the frame that a character is drawn into, and a blank sheet for a pencil."""

from rollbook.book.characters.opened import Open
from rollbook.book.characters.view import makers
from rollbook.book.html import forms
from rollbook.book.html.card import Card, is_seen
from rollbook.book.html.markup import Html, button, tag
from rollbook.core.language import say
from rollbook.core.showing import is_notes


def _settings(opened: Open) -> Html:
    """A plug-in that comes first is changed often, so it is not folded away."""
    settings = list(opened.options.values())
    first = settings[:1] if settings and settings[0].slot is not None else []
    rest = settings[len(first) :]
    fold = bool(rest) and tag("details.rb-fold", tag("summary", say("Game settings")), forms.controls(rest))
    return forms.form(forms.controls(first), fold, data_settings=True)


def _dock() -> Html:
    undo = say("Undo"), " ", tag("small")
    return tag(
        "div.rb-dock",
        tag(
            "div.rb-table-top",
            tag("div.rb-outcome", tag("div.rb-told"), tag("div.rb-rolled"), role="status", tabindex=-1),
            tag("div.rb-questions"),
        ),
        tag("div", data_part="prompts"),
        tag("p.rb-riders"),
        button("", "away", aria_label=say("Put the result away"), aria_pressed="false"),
        tag(
            "div.rb-bar-of-play",
            button("", "lead", hidden=True),
            forms.real_dice(say("Your own dice")),
            button(say("Go on"), "go-on", hidden=True),
            button(undo, "undo", hidden=True),
        ),
    )


def live(opened: Open) -> Html:
    characters = tag("select", data_characters=True)
    files = {"import": say("Import"), "export": say("Export"), "share": say("Share"), "delete": say("Delete")}
    return tag(
        "div.rb-live",
        tag(
            "p.rb-framed",
            say("This sheet is inside another site’s page. Safari forgets what is saved here when it quits."),
            " ",
            tag("a", say("Play in a tab of its own"), target="_blank", href="#"),
            hidden=True,
        ),
        tag(
            "div.rb-picker",
            tag("label.rb-field", tag("span.rb-unseen", say("Character")), characters),
            button(say("New"), "new"),
            button(say("Back up"), "backup"),
            button(say("Restore a backup"), "restore", hidden=True),
        ),
        forms.loader(),
        tag("div.rb-body", tag("div", makers(opened), data_part="card"), tabindex=-1),
        _settings(opened),
        tag(
            "div.rb-actions.rb-files",
            (button(text, action) for action, text in files.items()),
            tag("input", type="file", accept=".json,application/json", hidden=True),
        ),
        tag(
            "p.rb-note.rb-at-risk",
            say("This browser may clear what it has saved. “Back up” keeps everything in one file."),
        ),
        tag("details.rb-fold.rb-history", tag("summary", say("Log")), tag("ol.rb-log", reversed=True)),
        _dock(),
        data_mode="making",
    )


def blank(opened: Open) -> Html:
    """With a box for each line of status that a new character would have."""
    fields = list(filter(is_seen, opened.fields.values()))
    boxes = [tag("div", tag("dt", line), tag("dd")) for line in (opened.status() if opened.character else ())]
    if not any(is_notes(field.name, field.extras) for field in fields):
        boxes.append(tag("div.rb-whole.rb-long-text", tag("dt", say("Notes")), tag("dd")))
    card = Card({}, {}, is_blank=True).record(fields, opened.character)
    return tag("div.rb-blank.rb-record", card, bool(boxes) and tag("dl.rb-tiles", boxes))
