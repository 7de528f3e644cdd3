"""Settling which dice a table is rolled with. Nothing is guessed: a table that is in doubt is `Left`."""

import re
from collections.abc import Callable
from typing import Any

from rollbook.core import limits
from rollbook.core.errors import clip
from rollbook.core.rule import Rule
from rollbook.tables.cells import plain
from rollbook.tables.coverage import covered, odds_of, ranges_of
from rollbook.tables.layouts import Part
from rollbook.tables.phrases import Named, dice_in, in_turn, is_dice, one_die
from rollbook.tables.ranges import ranges
from rollbook.tables.table import OPEN, Grid, Left
from rollbook.tables.vocabulary import folded, means, mentions

FindDie = Callable[[str], Rule[..., Any] | None]
"""The book's Python rule of some name, if it has one that could be a table's die."""

_COMMON_DICE = (4, 6, 8, 10, 12, 20, 100)
_AMOUNT = re.compile(r"\W*\d[\d\W]*(\w{1,3}\.?)?|\W*")
_NAME_THEM = "If it is random, name its dice, as in 'd6 | Weather'."


def named_dice(grid: Grid, part: Part, find_die: FindDie) -> list[Named]:
    """The author's own word comes first, then the table's heading, then the text above it.

    Where there is a choice of dice, the largest is first, unless they start at different totals.
    """
    if not (dice := _said(grid, find_die)):
        if part.die:
            return [] if part.is_list else [Named(part.die)]
        dice = _rule_in_heading(grid, part, find_die) or _in_heading(part) or _above(grid, part)
        _refuse_picking(grid, part, dice)
    dice = [_hundreds(part) if re.fullmatch("1?d666", named.dice) else named for named in dice]
    dice = [named._replace(rule=find_die(named.dice)) for named in dice]
    if len({min(odds_of(named)) for named in dice}) == 1:
        dice.sort(key=lambda named: -max(odds_of(named)))
    return [_with_modifier(part, named) for named in dice[:1]] + dice[1:]


def _hundreds(part: Part) -> Named:
    """A d666 is three d6, unless the rows are numbered from 1."""
    is_plain = any(low < 111 for entry in part.entries for low, _ in entry.keys[0].ranges or ())
    return Named(one_die(666) if is_plain else "d6*100+d6*10+d6")


def _refuse_picking(grid: Grid, part: Part, dice: list[Named]) -> None:
    """Above a d6 table, "roll 2d6 and use the lowest" changes every chance."""
    if not (sides := "|".join(found[1] for each in dice if (found := re.fullmatch(r"\d*d(\d+)", each.dice)))):
        return
    lead = plain(grid.lead)
    sentences = re.split(r"(?<=[.!?]) ", lead) if mentions("roll", lead) else []
    for text in [*sentences, *map(plain, grid.headings[:1]), *part.over]:
        named = {each.dice for each in dice_in(text)} - {each.dice for each in dice}
        has_more = any(re.fullmatch(rf"(?!1d)\d+d(?:{sides})", each) for each in named)
        is_told = mentions("roll", text) and (text in sentences[-1:] or mentions("table", text))
        is_picked = mentions("picking", text) and mentions("twice", text) and (is_told or text in part.over)
        if has_more:  # Two dice may well be for two columns.
            is_bare = is_told and len(part.headings) == 1 and len(text.split()) < 4
            is_picked = is_bare or mentions("picking", lead if text in sentences else text)
        if is_picked:
            raise Left(
                f"The words above it may pick among several dice: {clip(text)!r}. "
                "Say which roll is meant, as in <!-- rollbook: dice: 2d6kl1 -->."
            )


def _said(grid: Grid, find_die: FindDie) -> list[Named]:
    if not (text := grid.keys.get("dice")):
        return []
    return (not find_die(text) and dice_in(text)) or [Named(text)]


def _rule_in_heading(grid: Grid, part: Part, find_die: FindDie) -> list[Named]:
    """Only in a fence, and only over the ranges, so that a column of spells is never taken for a rule."""
    over = part.over[0]
    names = (over, re.sub(r"(?i)^roll\s+\((.*)\)$|^roll\s+|\s+roll$", r"\1", over))
    if not grid.fenced or not over or is_dice(over):
        return []
    return [Named(name) for name in names if find_die(name)][:1]


def _in_heading(part: Part) -> list[Named]:
    first, *rest = map(dice_in, part.over)
    pair = [re.fullmatch(r"1?d(\d+)", named.dice) for named in (*first, *rest[0])] if rest else []
    sides = [int(found[1]) for found in pair if found]
    if len(sides) == len(pair) == 2:
        return [in_turn(*sides)]
    # A d44 whose rows start at 11 is two d4, as a d66 is two d6.
    digits = re.fullmatch(r"1?d([2-9]{2,3})", first[0].dice) if len(first) == 1 and not rest else None
    least = min((low for entry in part.entries for low, _ in entry.keys[0].ranges or ()), default=0)
    if digits and not first[0].sides and least == int("1" * len(digits[1])):
        places = zip(digits[1], ("*100", "*10", "")[-len(digits[1]) :], strict=True)
        return [Named("+".join(f"d{sides}{worth}" for sides, worth in places))]
    return first


def _with_modifier(part: Part, named: Named) -> Named:
    """A row such as `13+` on 2d6 can only be for a roll with something added."""
    odds = odds_of(named)
    least, most = min(odds), max(odds)
    spans = (span for entry in part.entries for span in entry.keys[0].ranges or ())
    is_past = any((low == -OPEN and high < least) or (high == OPEN and low > most) for low, high in spans)
    return named._replace(modifier="") if is_past and named.modifier is None and not odds.tail else named


def _is_neutral(heading: str) -> bool:
    """Whether this might well head a roll's ranges."""
    text = folded(heading)
    return not text or mentions("roll", text) or bool(means("neutral", text) or means("numbering", text))


def _above(grid: Grid, part: Part) -> list[Named]:
    """Dice that are named nearby count if they fit. Those that the reader is told to roll must fit."""
    over = part.over[0]
    is_ladder = mentions("target", over) or (mentions("ladder", over) and not mentions("roll", over))
    if is_ladder and not grid.fenced:
        raise Left(f"Its numbers are headed {clip(over)!r}, so they are not a roll.")
    lead = plain(grid.lead)
    *earlier, last = re.split(r"(?<=[.!?]) (?=\S)", lead)
    nearest, *outer = map(plain, grid.headings or [""])
    is_neutral = grid.fenced or _is_neutral(over)
    is_open = is_neutral and not _is_for_looking_up(grid, part)
    # "Roll 3d6 for Strength" may stand over the bonus that each score gives.
    is_scores = not is_open and not grid.fenced and _gives_figures(part)
    sources = [
        *((text, False) for text in part.headings if not over),
        (grid.keys.get("title", ""), True),
        (last, not is_scores and (mentions("roll", last) or (is_neutral and len(last.split()) < 5))),
        *((text, True) for text in earlier if mentions("roll", text) and mentions("table", text)),
        (lead, False),
        (nearest, not is_scores and (is_neutral or mentions("roll", nearest))),
        *((text, False) for text in outer),
    ]
    for text, is_told in sources:
        if (is_told or is_open) and (fitting := _fitting(part, text, is_told)):
            return fitting
    return []


def _fitting(part: Part, text: str, is_told: bool) -> list[Named]:
    fitting: dict[tuple[Any, ...], Named] = {}
    faults = []
    for named in dice_in(text):
        try:
            covered(part, _with_modifier(part, named))
            fitting.setdefault(tuple(odds_of(named).items()), named)
        except Left as fault:
            faults.append(Left(f"The text above it says {named.dice}. {fault}", fault.row))
    if len(fitting) > 1:
        choices = " or ".join(named.dice for named in fitting.values())
        raise Left(f"It could be rolled with {choices}. Put one of them in its heading.")
    if faults and is_told and not fitting:
        raise faults[0]
    return list(fitting.values())


def _context(grid: Grid) -> str:
    return " ".join([plain(grid.lead), *grid.headings[:1]])


def _are_amounts(part: Part) -> bool:
    return all(_AMOUNT.fullmatch(cell.whole.text) for entry in part.entries for cell in entry.results)


def _has_figures(part: Part) -> bool:
    """Whether a column under a heading is all numbers, as pages and prices are in any language."""
    columns = zip(part.headings, *(entry.results for entry in part.entries), strict=True)
    return any(heading and all(cell.text.isdigit() for cell in cells) for heading, *cells in columns)


def _gives_figures(part: Part) -> bool:
    """Whether its results are bonuses or chances."""
    return _are_amounts(part) and any(mentions("reference", text) for text in part.headings)


def _is_for_looking_up(grid: Grid, part: Part) -> bool:
    """Levels, prices and steps are numbered too."""
    if grid.fenced or mentions("roll", part.over[0]):
        return False
    context = _context(grid)
    is_said = any(mentions(sense, context) for sense in ("ladder", "looked up"))
    is_said = is_said or mentions("reference", " ".join(grid.headings[:1]))
    is_headed = any(mentions("ladder", text) or ranges(text) for text in part.headings)
    return is_headed or _are_amounts(part) or (is_said and not mentions("roll", context))


def inferred_dice(grid: Grid, part: Part) -> Named:
    """From the ranges alone. Unless something says that the table is rolled, only a common die will do."""
    if part.die:
        return Named(part.die)
    over = part.over[0]
    spans = sorted(span for entry in part.entries for span in ranges_of(entry))
    low, high = spans[0][0], max(high for _, high in spans)
    # Over a column of chances, "Dice" is how many there are.
    is_rolled = grid.fenced or (
        mentions("roll", over) and not (folded(over) == "dice" and _gives_figures(part))
    )
    if not is_rolled:
        is_hinted = mentions("roll", _context(grid)) or bool(means("neutral", folded(part.headings[0])))
        is_hinted = is_hinted or (folded(over) != "range" and any(low < high for low, high in spans))
        if not _is_neutral(over) or (means("numbering", folded(over)) and not is_hinted):
            raise Left(f"Its heading {clip(over)!r} does not say that its numbers are a roll. {_NAME_THEM}")
        if (
            _is_for_looking_up(grid, part)
            or _are_amounts(part)
            or str(part.entries[0])[0] in "+-−"
            or (not is_hinted and _has_figures(part))
        ):
            raise Left(f"It may be a table to look things up in. {_NAME_THEM}")
    if (low, high) == (11, 66) and all(1 <= end % 10 <= 6 for span in spans for end in span):
        return in_turn(6, 6)
    if low == 1 and (high in _COMMON_DICE or (is_rolled and high <= limits.SIDES)):
        return Named(one_die(high))
    if low == 0 and (high == 99 or (is_rolled and high in (9, 999))):
        return Named(f"d{high + 1}")
    if is_rolled and (low, high) in ((2, 12), (3, 18)):
        return Named(f"{low}d6")
    raise Left(f"Its ranges do not settle which dice it takes. {_NAME_THEM}")
