"""A table that gives each row a weight or a percentage in place of a range."""

import re
from itertools import accumulate, pairwise

from rollbook.core import limits
from rollbook.tables.cells import plain
from rollbook.tables.layouts import Cell, Cells, Entry, Part
from rollbook.tables.phrases import dice_in, one_die
from rollbook.tables.ranges import is_blank
from rollbook.tables.table import Grid, Left
from rollbook.tables.vocabulary import folded, means, mentions


def weighed(grid: Grid, rows: list[Cells]) -> list[Part]:
    """The rows take their shares of one die, from the top. It is empty if this is another kind of table."""
    head, *body = rows
    if len(head) < 2 or not body or "dice" in grid.keys or any(dice_in(cell.text) for cell in head):
        return []
    for at, heading in enumerate(folded(cell.text) for cell in head):
        column = [row[at] for row in body]
        is_weight, is_chance = means("weight", heading), means("chance", heading)
        if (at and _are_ranges([row[0] for row in body])) or not (is_weight or is_chance):
            continue
        if weights := _weights(column) if is_weight else _percentages(grid, column):
            if not (grid.fenced or grid.keys or mentions("roll", plain(grid.lead))):
                raise Left(
                    "Its numbers may be shares of one roll. If so, put <!-- rollbook: on --> above it."
                )
            if at and is_weight:
                raise Left("If its weights are shares of the roll, put them first. If not, number its rows.")
            return [_part(head, body, at, weights)]
    return []


def _are_ranges(column: Cells) -> bool:
    """Whether they number the faces of a die."""
    spans = sorted(span for cell in column for span in cell.ranges or ())
    return (
        all(cell.ranges for cell in column)
        and all(a[1] < b[0] for a, b in pairwise(spans))
        and spans[0][0] <= 3
    )


def _weights(column: Cells) -> list[int]:
    texts = ["0" if cell.text and is_blank(cell.text) else cell.text.rstrip("% ") for cell in column]
    return list(map(int, texts)) if all(re.fullmatch(r"\d{1,6}", text) for text in texts) else []


def _percentages(grid: Grid, column: Cells) -> list[int]:
    """Under "Chance", bare numbers may be a die's faces."""
    weights = _weights(column)
    if sum(weights) == 100 and not mentions("alone", plain(grid.lead)):
        return weights
    is_marked = all(re.fullmatch(r"[\d.,]+ ?%|\d+[- ]\w+[- ]\d+|\d+/\d+", cell.text) for cell in column)
    if is_marked or (weights and not _are_ranges(column)):
        raise Left("Its chances may each be tested alone. If they are one roll, give each row a range.")
    return []


def _part(head: Cells, body: list[Cells], at: int, weights: list[int]) -> Part:
    if not 0 < sum(weights) <= limits.SIDES:
        raise Left(f"Its weights must add up to between 1 and {limits.SIDES:,}.")
    entries = [
        Entry((Cell(str(top), row[at].place, [(top - weight + 1, top)]),), [*row[:at], *row[at + 1 :]])
        for row, weight, top in zip(body, weights, accumulate(weights), strict=True)
        if weight
    ]
    headings = [cell.text for cell in (*head[:at], *head[at + 1 :])]
    return Part(0, (head[at].text,), headings, entries, die=one_die(sum(weights)))
