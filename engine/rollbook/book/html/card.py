"""A character's fields, to play from, to print, or blank for a pencil."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from rollbook.book.characters.references import Name, entry_of, named, own_fields
from rollbook.book.characters.spots import Spot, is_loose, is_tappable, ticked_options
from rollbook.book.form_values import item_of, title_of
from rollbook.book.html import lists, tracks
from rollbook.book.html.markup import Cell, Html, join, note, scroller, table, tag
from rollbook.book.html.prose import markdown
from rollbook.core.entries import listings
from rollbook.core.language import say
from rollbook.core.sheet import Gauge, naming_field
from rollbook.core.showing import Shown, is_notes, sections
from rollbook.core.values import shown

SHORT_TEXT = 40
_SPARE_ROWS = 3
_LEAST_ROWS = 4
_BLANK_BLOCKS = 2
_MOST_COLUMNS = 3


def is_plain(spot: Spot) -> bool:
    return not item_of(spot.field) and spot.field.parts() is None


def _is_long(spot: Spot) -> bool:
    is_long_line = isinstance(spot.value, str) and len(spot.value) > SHORT_TEXT
    return is_long_line or is_notes(spot.field.name, spot.field.extras)


def _is_wide(spot: Spot) -> bool:
    return tracks.box_count(spot.bounded) > 5 or bool(ticked_options(spot.field))


@dataclass(frozen=True)
class Card:
    """`taps` gives the buttons for the moves that an item plays. What is `placed` is drawn only by name."""

    is_live: bool = False
    is_blank: bool = False
    taps: Callable[[Spot], list[lists.Tap]] = lambda row: []
    problems: Mapping[str, str] = field(default_factory=dict)
    placed: Collection[str] = ()
    gone: Collection[Name] = ()

    def unplaced(self, record: Spot) -> list[Spot]:
        return [spot for spot in record.seen() if spot.path not in self.placed]

    def record(self, spots: Sequence[Spot], needs_headings: bool = True) -> Html:
        groups = sections(spots, lambda spot: spot.field.extras).items()
        drawn = {
            t: self.fields(sorted(each, key=lambda s: not is_plain(s)), needs_headings) for t, each in groups
        }
        return join(
            (title and tag("p.rb-heading.rb-section", title), html) for title, html in drawn.items() if html
        )

    def fields(self, spots: Sequence[Spot], needs_headings: bool = True) -> Html:
        """In this order, each under its label."""
        return join(
            self.tiles(list(run)) if are_plain else (self._block(spot, needs_headings) for spot in run)
            for are_plain, run in groupby(spots, is_plain)
        )

    def tiles(self, spots: Sequence[Spot]) -> Html:
        def tile(spot: Spot) -> Html:
            is_whole = _is_wide(spot) or spot.field.name == "name"
            return tag(
                "div.rb-whole.rb-long-text"
                if _is_long(spot)
                else "div.rb-whole"
                if is_whole
                else "div.rb-tile",
                tag("dt", spot.field.label),
                tag("dd", self.value(spot)),
                data_field=spot.path,
                data_wrong=spot.path in self.problems,
            )

        faults = (tag("p.rb-fault", self.problems[s.path]) for s in spots if s.path in self.problems)
        return join(bool(spots) and tag("dl.rb-tiles", map(tile, spots)), faults)

    def value(self, spot: Spot) -> Html:
        known, value = spot.bounded, None if self.is_blank else spot.value
        live = spot.path if self.is_live and is_tappable(spot.trail) else None
        if options := ticked_options(known):
            return tracks.tick_boxes(options, value or frozenset(), live)
        if self.is_blank:
            return tracks.blank(spot.widest)
        if type(value) is bool:
            return tracks.tick_box(value, live, spot.title)
        if type(value) is int and known.options() is None:
            return tracks.number(known, value, live, spot.title)
        if Shown.AS_MARKDOWN in known.extras and isinstance(value, str):
            return markdown(value)
        return join(self._name(spot) if type(value) in listings else title_of(known, value), self._mark(spot))

    def _name(self, spot: Spot) -> str:
        if type(spot.value) in listings:
            return named(spot.value)[1]
        return spot.name if naming_field(spot.field.kind) else title_of(spot.field, spot.value)

    def _mark(self, spot: Spot) -> Html:
        """For an entry that is not as the book has it. Wear, which the book leaves blank, needs none."""
        if self.is_blank or type(spot.value) not in listings:
            return join()
        if named(spot.value) in self.gone:
            return tag("small.rb-stray", say("Not in the book"))
        entry = entry_of(spot.value)
        own = [spot.at(name) for name in own_fields(spot.value, entry)] if entry is not None else []
        theirs = [
            f"{part.field.label} {title_of(part.field, getattr(entry, part.field.name))}"
            for part in own
            if Shown.NEVER not in part.field.extras
            if not is_tappable(part.trail) or getattr(entry, part.field.name) != part.field.default
        ]
        return join(
            bool(theirs) and tag("small.rb-stray", say("In the book: {values}", values=", ".join(theirs)))
        )

    def _block(self, spot: Spot, needs_heading: bool) -> Html:
        if item_of(spot.field):
            return self._list(spot)
        parts = self.unplaced(spot)
        if spot.value is None and not self.is_blank:
            return join()
        if parts and spot.is_grid and all(len(self.unplaced(p)) == len(p.seen()) for p in parts):
            rows = [[part.field.label, *map(self.value, part.seen())] for part in parts]
            return self._listing(spot, self._table(spot, parts[0].seen(), rows))
        body = self.record(parts)
        return join(body and needs_heading and tag("p.rb-heading", spot.field.label, self._mark(spot)), body)

    def _list(self, spot: Spot) -> Html:
        model, rows = spot.row(0, None), [] if self.is_blank else spot.rows
        naming = naming_field(model.field.kind)

        size = lists.size_field(spot) and model.at(lists.size_field(spot)).field.name

        def details(row: Spot) -> list[Spot]:
            return [part for part in row.seen() if part.field.name not in (naming, size)]

        columns, is_open = details(model), self.is_live and is_loose(spot.trail) and spot.value is not None
        is_tabular = len(columns) <= _MOST_COLUMNS and all(
            is_plain(part) and not _is_long(part) and not _is_wide(part) and not tracks.is_clock(part.field)
            for row in (model, *rows)
            for part in details(row)
        )
        menus = lists.menus(spot) if is_open else [join()] * len(rows)

        def head(row: Spot) -> Html:
            if self.is_blank:
                return join()
            taps = self.taps(row)
            has_name = naming or taps or not columns
            return join(lists.buttons(self._name(row) if has_name else "", taps), self._mark(row))

        def block(row: Spot, menu: Html) -> Html:
            parts = [part for part in details(row) if self.is_blank or part.value not in ("", None)]
            inner = self.record(parts)
            return tag(
                "div.rb-item", tag("div.rb-item-name", head(row)), menu, inner and tag("div.rb-record", inner)
            )

        if (slots := spot.slots(self.is_blank)) is not None:
            blocks = [(row.size, block(row, menu)) for row, menu in zip(rows, menus, strict=True)]
            spare = [part for part in columns if self.is_blank and tracks.box_count(part.field)]
            body = lists.slots(slots, blocks, self.tiles(spare))
        elif self.is_blank and is_tabular:
            count = (
                _BLANK_BLOCKS
                if spot.value is None and len(spot.trail) > 2
                else max(_LEAST_ROWS, len(spot.value or ()) + _SPARE_ROWS)
            )
            body = self._table(spot, columns, [["", *map(self.value, columns)]] * count)
        elif self.is_blank:
            is_endless = [each.kind for each in spot.trail].count(spot.field.kind) > 1
            body = join([] if is_endless else [block(model, join())] * _BLANK_BLOCKS)
        elif is_tabular and rows:
            cells = [
                [head(row), *map(self.value, details(row)), *[Cell(menu, classes="rb-end")] * is_open]
                for row, menu in zip(rows, menus, strict=True)
            ]
            body = self._table(spot, columns, cells)
        else:
            body = join(map(block, rows, menus)) or note(say("None"))
        return self._listing(spot, body, is_open and lists.adder(spot), is_roomy=not is_tabular and not slots)

    def _table(self, spot: Spot, columns: list[Spot], rows: list[list[Any]]) -> Html:
        headings = [Cell(spot.field.label, classes="rb-heading"), *(each.field.label for each in columns)]
        drawn = table(headings + [""] * (len(rows[0]) - len(headings)), rows, "rb-list")
        return scroller(drawn, spot.field.label) if len(columns) > 2 else drawn

    def _listing(self, spot: Spot, body: Html, foot: Any = None, is_roomy: bool = False) -> Html:
        has_heading = body.startswith(("<table", '<div class="rb-scroll'))
        faults = [
            tag("p.rb-fault", text)
            for at, text in self.problems.items()
            if f"{at}.".startswith(f"{spot.path}.")
        ]
        return tag(
            "div.rb-listing.rb-roomy" if is_roomy else "div.rb-listing",
            not has_heading and tag("p.rb-heading", spot.field.label),
            body,
            (fault for fault in faults if fault not in body),
            foot,
            data_field=spot.path,
        )


def line(value: object) -> Html:
    if not isinstance(value, Gauge):
        return join(shown(value))
    bar = tag("i", style=f"width:{min(1, max(0, value.share)):.1%}")
    return join(value.text, tag("span.rb-gauge", bar))


def lines(found: Iterable[tuple[str, object]], classes: str) -> Html:
    """Lines of status, each under its label."""
    drawn = [tag("div", tag("dt", name), tag("dd", line(value))) for name, value in found]
    return join(bool(drawn) and tag(f"dl.{classes}", drawn))
