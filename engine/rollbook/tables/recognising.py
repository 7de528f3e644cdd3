"""Reading a grid as one table or several, each with its dice, its rows and its names."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from rollbook.core import limits
from rollbook.core.errors import clip
from rollbook.core.spelling import spelt
from rollbook.tables import layouts
from rollbook.tables.cells import pieces, plain
from rollbook.tables.coverage import covered, odds_of
from rollbook.tables.layouts import Cell, Cells, Part
from rollbook.tables.phrases import Named, is_dice
from rollbook.tables.settling import FindDie, inferred_dice, named_dice
from rollbook.tables.table import SEPARATE, TOGETHER, Grid, Left, Range, Table, TableRow
from rollbook.tables.vocabulary import mentions
from rollbook.tables.weights import weighed


class Reading(NamedTuple):
    """A table, where it stands in its grid, and whether its dice were `inferred` from its ranges alone."""

    table: Table
    part: Part
    inferred: bool


def read(grid: Grid, find_die: FindDie) -> list[Reading]:
    if "off" in grid.keys:
        raise Left("It is switched off.")
    if grid.fault:
        raise Left(grid.fault)
    if (size := sum(map(len, grid.rows))) > limits.CELLS:
        raise Left(f"A table may have {limits.CELLS:,} cells, and this has {size:,}. Split it up.")
    rows = layouts.filled(grid)
    try:
        is_even = grid.linked and not grid.keys  # As Dice Roller has it, whatever the headings say.
        parts = (not is_even and weighed(grid, rows)) or layouts.parts(grid, rows)
        first, *others = _readings(find_die, grid, parts)
        return [_with_former(find_die, grid, rows, first), *others]
    except Left:
        if not grid.linked or grid.keys:
            raise
    told = replace(grid, fenced=True)
    return _readings(
        find_die, told, layouts.parts(told, rows) if layouts.is_numbered(rows) else [layouts.as_list(rows)]
    )


def _with_former(find_die: FindDie, grid: Grid, rows: list[Cells], reading: Reading) -> Reading:
    """The first reading knew no weights, nor a second die that goes unnamed."""
    table, part, _ = reading
    if (part.die and not part.is_list) or len(part.entries[0].keys) == 2:
        with suppress(Left):
            whole_rows = layouts.parts(replace(grid, keys=grid.keys or {"on": ""}), rows)
            if (former := _readings(find_die, grid, whole_rows)[0].table).key != table.key:
                return reading._replace(table=replace(table, former=former.as_data()))
    return reading


def _readings(find_die: FindDie, grid: Grid, parts: list[Part]) -> list[Reading]:
    return [
        _reading(find_die, grid, part, is_first=not at, is_alone=len(parts) == 1)
        for at, part in enumerate(parts)
    ]


def _spans(part: Part, dice: list[Named], may_overrun: bool) -> list[list[Range]]:
    """Each entry's ranges. With a choice of dice, each die must have its rows, and each row some die."""
    if len(dice) == 1:
        return covered(part, dice[0], may_overrun)
    spans, *_ = [covered(part, named, may_overrun=True, is_all=False) for named in dice]
    totals = {total for named in dice for total in odds_of(named)}
    for entry, own in zip(part.entries, spans, strict=True):
        if dice[0].modifier is None and not any(
            low <= total <= high for low, high in own for total in totals
        ):
            raise Left(f"{' or '.join(named.dice for named in dice)} never rolls {entry}.", entry.row)
    return spans


def _cells(grid: Grid, results: list[Cell]) -> list[list[str]]:
    def written(cell: Cell) -> str:
        return " ".join(filter(None, (grid.rows[r][c] for r, c in cell.places if c < len(grid.rows[r]))))

    return [
        [] if at and cell.whole.place == results[at - 1].whole.place else pieces(written(cell))
        for at, cell in enumerate(results)
    ]


def _reading(find_die: FindDie, grid: Grid, part: Part, is_first: bool, is_alone: bool) -> Reading:
    if not part.entries:
        raise Left("It has no rows under its headings.", part.row)
    named = named_dice(grid, part, find_die)
    dice = named or [inferred_dice(grid, part)]
    spans = _spans(part, dice, may_overrun=grid.fenced)
    rows = [
        TableRow(span, _cells(grid, entry.results)) for span, entry in zip(spans, part.entries, strict=True)
    ]
    columns = _columns(grid, part)
    key = sha256(
        json.dumps([grid.page, [each[:3] for each in dice], columns, part.headings, rows]).encode()
    ).hexdigest()[:12]
    title, name, aliases = _names(grid, part, is_first, is_alone)
    choices = [each.dice for each in dice]
    table = Table(
        key,
        grid.page,
        title,
        name,
        aliases,
        choices,
        dice[0].modifier,
        part.headings,
        columns,
        rows,
        grid.anchor,
        part.is_list,
    )
    return Reading(table, part, inferred=not named)


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", text.lower())))


def _names(grid: Grid, part: Part, is_first: bool, is_alone: bool) -> tuple[str, str, list[str]]:
    """A table's title, its name and its aliases. Tables that share a grid go by their own headings."""
    written = grid.keys.get("title") or next(iter(grid.headings), "")
    above = plain(written)
    own = part.headings[0] if is_alone or is_dice(part.over[0]) else part.over[0] or part.headings[0]
    if part.is_list and grid.linked and not grid.keys:  # A vault may keep fifty under one heading, or none.
        above = (own if len(part.headings) == 1 else "") or above or grid.anchor
    title = (above or own) if is_alone else (own or above)
    name = _slug(above if is_first else "") or _slug(title) or _slug(grid.page.rpartition("/")[2][:-3])
    aliases = [own] if len(part.headings) == 1 or not is_alone else []
    if is_first:
        without_dice = re.split(r"(?i)\(\W*\d*[dw][\d%]|\broll \d*d\d", above)[0]
        aliases += [without_dice, grid.anchor, *re.findall(r"\{:? *#([\w-]+)", written)]
    return title or name, name, sorted(set(map(_slug, aliases)) - {"", name})


def _columns(grid: Grid, part: Part) -> str:
    if said := grid.keys.get("columns"):
        if not (way := spelt(said.lower().removesuffix("ly"), (TOGETHER, SEPARATE))):
            raise Left(f"'columns' takes {TOGETHER} or {SEPARATE}, not {clip(said)!r}.")
        return way
    nearby = " ".join([plain(grid.lead), *grid.headings[:1], *part.over])
    return SEPARATE if len(part.headings) > 1 and mentions("each column", nearby) else TOGETHER
