"""What is served for a sheet: the frame that a character is drawn into, and the sheets for paper."""

from rollbook.book.characters.layout import Layout
from rollbook.book.characters.opened import Open
from rollbook.book.characters.view import in_view, makers, name_paths
from rollbook.book.html import card, forms
from rollbook.book.html.markup import Html, button, join, tag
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
            tag("label.rb-field", tag("span.rb-unseen", opened.sheet.worded(say("Character"))), characters),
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


def printed(opened: Open, is_blank: bool) -> Html:
    """The character for paper. A blank sheet has a box for each line of status that it has."""
    layout, names = Layout(opened), name_paths(opened)
    drawn = card.Card(is_blank=is_blank, placed={*layout.fields, *names})
    status = opened.status() if opened.character else {}
    lines = {name: line for name, line in status.items() if name.casefold() not in layout.lines}
    spots = drawn.unplaced(opened.root)
    first, _ = in_view(opened, spots, lines)
    name = [opened.root.at(path) for path in names if is_blank and path not in layout.fields]
    has_notes = any(is_notes(spot.field.name, spot.field.extras) for spot in opened.root.walk())
    notes = tag("dl.rb-tiles", tag("div.rb-whole.rb-long-text", tag("dt", say("Notes")), tag("dd")))
    return tag(
        "div.rb-blank.rb-record" if is_blank else "div.rb-pregenerated.rb-record",
        not is_blank and tag("p.rb-character", opened.file()["name"]),
        drawn.tiles([*name, *first]),
        card.lines(((title, "" if is_blank else line) for title, line in lines.items()), "rb-tiles"),
        layout.draw(drawn, status, lambda move: join()),
        drawn.record([spot for spot in spots if spot not in first], len(spots) > 1 or bool(layout)),
        is_blank and not has_notes and notes,
    )
