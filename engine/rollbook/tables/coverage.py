"""Checking that a table has one row for every roll of its dice."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from rollbook.core.errors import RollbookError, clip
from rollbook.core.odds import Odds
from rollbook.notation import notation
from rollbook.tables.layouts import Entry, Part
from rollbook.tables.phrases import Named, shift
from rollbook.tables.ranges import is_blank, ranges
from rollbook.tables.table import OPEN, Left, Range, totals

_PAIR = re.compile(r"(\d+(?:[-–]\d+)?) ?[;:/] ?(.+)")
_TIGHT_PAIR = re.compile(r"(\d)(?:, ?|[-–. ])(.+)")


def odds_of(named: Named) -> Odds[int]:
    try:
        return totals(named.rule or notation(named.dice))
    except RollbookError as error:
        raise Left(str(error)) from None


def ranges_of(entry: Entry, sides: tuple[int, int] | None = None) -> list[Range]:
    """The totals that an entry covers. Two dice of these `sides` are read as one number."""
    texts = [cell.text for cell in entry.keys]
    found = [cell.ranges or [] for cell in entry.keys]
    is_pair = sides and len(texts) == 1 and all(high <= max(sides) for _, high in found[0])
    if is_pair and (pair := _PAIR.fullmatch(texts[0]) or _TIGHT_PAIR.fullmatch(texts[0])):
        texts = [pair[1], pair[2]]
        found = [ranges(text) or [] for text in texts]
    if sides and len(texts) == 2 and is_blank(texts[1]):
        found[1] = [(1, sides[1])]
    if not all(found) or (len(found) == 2 and not sides):
        raise Left(f"{clip(str(entry))!r} is not a result or a range, such as 3, 1-2 or 12+.", entry.row)
    for low, high in (span for spans in found for span in spans):
        if low > high:
            raise Left(f"The range {entry} runs backwards, from {low} to {high}.", entry.row)
    if not sides or len(found) == 1:
        return found[0]
    if any(most < high < OPEN for spans, most in zip(found, sides, strict=True) for _, high in spans):
        raise Left(f"A d{sides[0]} and a d{sides[1]} never roll {entry}.", entry.row)
    firsts, seconds = (
        [(max(low, 1), min(high, most)) for low, high in spans]
        for spans, most in zip(found, sides, strict=True)
    )
    tens = [shift(sides[1]) * face for low, high in firsts for face in range(low, high + 1)]
    return [(ten + low, ten + high) for ten in tens for low, high in seconds]


def _from_one(spans: list[Range], top: int) -> list[Range]:
    """On a die that is marked from 0, that stands for its top face."""
    rest = [(low or 1, high) for low, high in spans if high]
    return [*rest, (top, top)] if any(low == 0 for low, _ in spans) else rest


def covered(part: Part, named: Named, may_overrun: bool = False, is_all: bool = True) -> list[list[Range]]:
    """Each entry's ranges, if there is no gap and no overlap.

    With `is_all` every entry must be within reach, though one `may_overrun` the highest total.
    """
    odds = odds_of(named)
    results: Sequence[int] = list(odds)
    top = results[-1]
    spans = [ranges_of(entry, named.sides) for entry in part.entries]
    if top in (10, 100, 1000) and results[0] > 0 and all(high < top for each in spans for _, high in each):
        spans = [_from_one(each, top) for each in spans] if named.modifier is None else spans
    ordered = sorted((low, high, at) for at, each in enumerate(spans) for low, high in each)
    if named.modifier is not None and not named.sides:
        results, may_overrun = range(ordered[0][1], max(ordered[0][1], ordered[-1][0]) + 1), True
    reached, start, last = 0, 0, part.entries[0]
    for low, high, at in ordered:
        entry = part.entries[at]
        start, end = bisect_left(results, low), bisect_right(results, high)
        if start > reached:
            break
        if start < min(reached, end) and last is not entry:
            raise Left(f"The rows {last} and {entry} overlap: both cover {results[start]}.", entry.row)
        is_past = start == end or (top < high < OPEN and not may_overrun)
        if is_past and is_all and not (odds.tail and high >= top):
            raise Left(f"{named.dice} never rolls {entry if start == end else high}.", entry.row)
        reached, last = max(reached, end), entry
    else:
        start = len(results)
    if gap := results[reached:start][:20]:
        raise Left(f"There is a gap: no row covers {clip(', '.join(map(str, gap)))}.", last.row)
    return spans
