"""Where a grid's ranges and results are: down it or across, side by side, stacked, or for two dice."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rollbook.tables.cells import plain
from rollbook.tables.phrases import dice_in, is_dice, one_die
from rollbook.tables.ranges import is_blank, ranges
from rollbook.tables.table import ABOVE, BESIDE, Grid, Left, Place, Range
from rollbook.tables.vocabulary import folded, means, mentions


class Cell(NamedTuple):
    """One that is `part_of` another has no text. Its text `goes_on` in those places in the rows below."""

    text: str
    place: Place
    ranges: list[Range] | None = None
    part_of: "Cell | None" = None
    goes_on: tuple[Place, ...] = ()
    is_bold: bool = False

    @property
    def whole(self) -> "Cell":
        return self.part_of or self

    @property
    def places(self) -> list[Place]:
        return [self.whole.place, *self.goes_on]


class Entry(NamedTuple):
    """`keys` hold the range: one cell, or one for each of two dice."""

    keys: tuple[Cell, ...]
    results: list[Cell]

    @property
    def row(self) -> int:
        return self.results[0].place[0]

    def __str__(self) -> str:
        return " ".join(cell.text for cell in self.keys)


class Part(NamedTuple):
    """One table in a grid, from its heading `row`. `over` heads its keys, and `headings` its results.

    It has a `die` if its layout settles that.
    """

    row: int
    over: tuple[str, ...]
    headings: list[str]
    entries: list[Entry]
    is_list: bool = False
    die: str = ""


Cells = Sequence[Cell]
_BOLD = re.compile(r"(\*\*|__)[^*_]+\1|<(b|strong)>[^<]+</\2>")
_DITTO = ("^^", '"', "〃", "''", "”")
_OPEN = (",", ";", ":")


def filled(grid: Grid) -> list[Cells]:
    """Its rows and columns that hold anything."""
    width = max(map(len, grid.rows), default=0)
    cells: list[list[Cell]] = []
    for r, row in enumerate(grid.rows):
        cells.append([])
        for c, written in enumerate([*row, *[""] * (width - len(row))]):
            if written in (ABOVE, *_DITTO) and r and (r > 1 or grid.is_html):
                cells[r].append(Cell("", (r, c), part_of=cells[r - 1][c].whole))
            elif written.endswith(f" {ABOVE}") and r > 1:
                raise Left("A cell ends in ^, which may join it to the one above. Put its words there.", r)
            elif written == BESIDE and c:
                cells[r].append(Cell("", (r, c), part_of=cells[r][c - 1].whole))
            else:
                text = plain(written)
                cells[r].append(Cell(text, (r, c), ranges(text), is_bold=bool(_BOLD.fullmatch(written))))
    columns = _with_text(zip(*_with_text(cells), strict=True))
    if not (rows := _with_text(zip(*columns, strict=True))):
        raise Left("It has no rows.")
    return rows


def parts(grid: Grid, rows: list[Cells]) -> list[Part]:
    spans, columns = len(_spans(rows[0])), list(zip(*rows, strict=True))
    is_across = spans > 1 and (_are_consecutive(rows[0]) or dice_in(rows[0][0].text))
    is_across = is_across or (spans > 0 and is_dice(rows[0][0].text))
    found = _matrix(rows, grid) or _down(rows, grid.fenced) or (_down([*columns], False) if is_across else [])
    if not found and not grid.fenced:
        raise Left(
            "No column holds the ranges of a roll. With no numbers, it rolls only in a fence or by a link."
        )
    first, *rest = found or [as_list(rows)]
    return [first._replace(row=0), *rest]


def is_numbered(rows: list[Cells]) -> bool:
    """Whether its first column seems to say which row comes up, and not what does."""
    heading, *column = (row[0] for row in rows)
    is_plain = not heading.text or heading.ranges or means("numbering", folded(heading.text))
    is_meant = is_plain or dice_in(heading.text) or any(low < high for low, high in _spans(column))
    return len(rows[0]) > 1 and bool(is_meant) and _are_keys(column)


def _with_text(lines: Iterable[Cells]) -> list[Cells]:
    return [line for line in lines if any(cell.text for cell in line)]


def _blank(like: Cells) -> Cells:
    return [Cell("", cell.place) for cell in like]


def _spans(cells: Iterable[Cell]) -> list[Range]:
    return sorted(span for cell in cells for span in cell.ranges or ())


def _overlap(cells: Iterable[Cell]) -> bool:
    return any(before[1] >= after[0] for before, after in pairwise(_spans(cells)))


def _are_consecutive(cells: Iterable[Cell]) -> bool:
    return all(before[1] + 1 == after[0] for before, after in pairwise(_spans(cells)))


def _are_keys(cells: Cells) -> bool:
    """Most of them are ranges, or pairs such as `1.3`. Not all need be, so that a slip is reported."""
    said = [cell for cell in cells if cell.ranges or not (is_blank(cell.text) or dice_in(cell.text))]
    return 2 * sum(bool(cell.ranges or re.match(r"\d[.: ]\d+$", cell.text)) for cell in said) > len(said)


def _is_roll(heading: str) -> bool:
    return is_dice(heading) or bool(means("roll", folded(heading)))


def as_list(rows: list[Cells]) -> Part:
    """Each row is as likely as another, unless a heading says that its column should hold ranges."""
    head, body = (_blank(rows[0]), rows) if rows[0][0].place[0] else (rows[0], rows[1:])
    every = range(len(head))
    if len(head) > 1 and (keys := [at for at in every if _is_roll(head[at].text)][:1]):
        return _part(head, body, keys, [at for at in every if at not in keys])
    entries = [Entry((Cell(str(n), row[0].place, [(n, n)]),), list(row)) for n, row in enumerate(body, 1)]
    return Part(0, ("",), [cell.whole.text for cell in head], entries, True, one_die(len(entries)))


def _matrix(rows: list[Cells], grid: Grid) -> list[Part]:
    """One die picks the row, and the other the column."""
    (corner, *head), *body = rows
    if corner.ranges or len(head) < 2 or not all(cell.ranges for cell in (*head, *(row[0] for row in body))):
        return []
    nearby = (
        [corner.text] if dice_in(corner.text) else [grid.keys.get("dice", ""), grid.lead, *grid.headings[:1]]
    )
    pair = next((text for text in nearby if any(named.sides for named in dice_in(text))), None)
    entries = [Entry((row[0], key), [cell]) for row in body for key, cell in zip(head, row[1:], strict=True)]
    if pair and entries:
        return [Part(0, (pair,), [""], entries)]
    die, spans = (
        re.fullmatch(r"1?d(\d+)", "".join(named.dice for named in dice_in(corner.text))),
        _spans(head),
    )
    if not die or not entries or spans[0][0] != 1 or not _are_consecutive(head):
        return []
    if grid.keys or mentions("ladder", " ".join([plain(grid.lead), *grid.headings[:1]])):
        return []
    # With one die named, the other may go unsaid. Its faces fall evenly, as levels seldom do.
    if spans[-1][1] == int(die[1]) and len({high - low for low, high in spans}) == 1:
        return [Part(0, (f"d{die[1]};d{die[1]}",), [""], entries)]
    if grid.fenced:
        return []
    raise Left(
        f"A second die may pick its column. If so, head it 'd{die[1]}\\d{spans[-1][1]}'. "
        "If not, put words in its headings, as in 'Level 1-2'."
    )


def _down(rows: list[Cells], in_any_column: bool) -> list[Part]:
    if len(rows[0]) < 2:
        return []
    head, body = (_blank(rows[0]), rows) if rows[0][0].ranges else (rows[0], rows[1:])
    if body and body[0][0].part_of == head[0]:  # Headings on two rows, of which the lower is the nearer.
        head, body = [cell.whole for cell in body[0]], body[1:]
    numbered = {at: column for at, column in enumerate(zip(*body, strict=True)) if _are_keys(column)}
    # Beside a column of levels, "Hit dice (d8)" is no roll.
    is_ladder = 0 in numbered and mentions("ladder", head[0].text)
    choices = [
        *(
            at
            for at in numbered
            if is_dice(head[at].text) or (dice_in(head[at].text) and not (at and is_ladder))
        ),
        *(at for at in numbered if means("roll", folded(head[at].text))),
        *(at for at in numbered if at == 0 or (in_any_column and _are_consecutive(numbered[at]))),
    ]
    if not choices:
        return []
    key = choices[0]
    # A row that names dice where a range would be heads another table.
    starts = [at for at, row in enumerate(body) if not row[key].ranges and dice_in(row[key].text)]
    stack = [(body[a] if a >= 0 else head, body[a + 1 : b]) for a, b in pairwise([-1, *starts, len(body)])]
    return [part for top, below in stack if below for part in _Block(top, below, key).parts()]


class _Block:
    """Rows under one row of headings. The column `key` holds ranges, and others may too."""

    def __init__(self, head: Cells, body: list[Cells], key: int) -> None:
        self.head, self.body, self.key = head, body, key
        self.columns: list[Cells] = list(zip(*body, strict=True))

    def parts(self) -> list[Part]:
        key, width = self.key, len(self.head)
        keys = [key]
        if width > 2 and key + 1 < width and self._is_second_die(key + 1):
            return [self._part([key, key + 1], [key, key + 1])]
        while len(keys) + 1 < width and keys[-1] + 1 < width and self._is_rival(keys[-1] + 1):
            keys.append(keys[-1] + 1)
        if key or len(keys) > 1:
            return [self._part([at], keys) for at in keys]
        for at in range(2, width - 1):
            if at > keys[-1] + 1 and self._starts_group(at, keys):
                keys.append(at)
        return _joined(
            [_part(self.head, self.body, [a], range(a + 1, b)) for a, b in pairwise([*keys, width])]
        )

    def _part(self, keys: list[int], no_results: list[int]) -> Part:
        results = [at for at in range(len(self.head)) if at not in no_results]
        # A row that is only for a rival die does not go on from the one above.
        rivals = [at for at in no_results if at not in keys]
        body = [row for row in self.body if row[keys[0]].text or not any(row[at].text for at in rivals)]
        return _part(self.head, body, keys, results)

    def _is_second_die(self, at: int) -> bool:
        """Whether this column's numbers start again for each of the first's, which may be written once."""
        first, second = self.columns[self.key], self.columns[at]
        is_named = dice_in(self.head[at].text) or any(
            named.sides for named in dice_in(self.head[self.key].text)
        )
        if not is_named or not _are_keys(second):
            return False
        restarts = all(
            not b.ranges or b.ranges[0][0] == 1 for a, b in zip(first, second, strict=True) if a.text
        )
        return (_overlap(first) and _overlap(second)) or (restarts and not all(cell.text for cell in first))

    def _is_rival(self, at: int) -> bool:
        """Whether this is another way to roll the same rows, such as by night."""
        mine, first = _spans(self.columns[at]), _spans(self.columns[self.key])
        if not mine or not first or not _are_keys(self.columns[at]) or not _are_consecutive(self.columns[at]):
            return False
        is_alike = (mine[0][0], mine[-1][1]) == (first[0][0], first[-1][1])
        return bool(dice_in(self.head[at].text)) or (is_alike and any(low < high for low, high in mine))

    def _starts_group(self, at: int, keys: list[int]) -> bool:
        """Whether the table goes on in this column, or another begins. It may only hold prices."""
        column, heading = self.columns[at], self.head[at].text
        if not _are_keys(column) or not _spans(column):
            return False
        if is_dice(heading) or _overlap(column):
            return is_dice(heading)
        if dice_in(heading) or heading not in ("", self.head[0].text):
            return bool(dice_in(heading)) and _are_consecutive(column)
        so_far, evenly = [self.columns[each] for each in (*keys, at)], self.columns[:: at - keys[-1]]
        runs = ((cell for each in columns for cell in each) for columns in (so_far, evenly))
        return _spans(column) == _spans(self.columns[0]) or any(map(_are_consecutive, runs))


def _joined(groups: list[Part]) -> list[Part]:
    """Columns side by side are one table where the numbers go on, and another where they start again."""

    def start(part: Part) -> int | None:
        return next((low for low, _ in _spans(entry.keys[0] for entry in part.entries)), None)

    joined = groups[:1]
    for group in groups[1:]:
        last = joined[-1]
        if start(group) == start(last) or len(group.headings) != len(last.headings):
            joined.append(group)
        else:
            joined[-1] = last._replace(entries=last.entries + group.entries)
    return joined


def _part(head: Cells, body: list[Cells], keys: Sequence[int], results: Sequence[int]) -> Part:
    """A row with a dash for its range never comes up. Nor does one that is only a subheading."""
    entries: list[Entry] = []
    for row in body:
        cells, said = [row[at] for at in keys], [row[at] for at in results]
        if len(cells) == 2 and not cells[0].text and cells[1].text and entries:
            cells[0] = entries[-1].keys[0]
        has_words = any(cell.text for cell in said)
        is_title = not cells[0].part_of and all(cell.is_bold for cell in said if cell.text)
        if not cells[0].text and not is_title and has_words and entries:
            entries[-1] = _gone_on(entries[-1], cells[0], said)
        elif not is_blank(cells[0].text) and (cells[0].ranges or has_words):
            entries.append(Entry(tuple(cells), said))
    over, headings = ([head[at].whole.text for at in columns] for columns in (keys, results))
    return Part(head[0].place[0], tuple(over), headings, entries)


def _gone_on(entry: Entry, key: Cell, said: list[Cell]) -> Entry:
    """A row with nothing for its range, where a sentence was too long for the row above."""
    pairs = list(zip(entry.results, said, strict=True))
    if not key.part_of and not any(
        b.text and (b.text[0].islower() or a.text.endswith(_OPEN)) for a, b in pairs
    ):
        raise Left(
            f"The row under {entry} has no range. Write ^ there if it goes on from above, "
            "or a dash if it never comes up.",
            key.place[0],
        )
    results = [a._replace(goes_on=(*a.goes_on, b.place)) if b.text else a for a, b in pairs]
    return entry._replace(results=results)
