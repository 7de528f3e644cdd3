"""Finding the rolls in running text. Each is taken whole, or else not at all."""

import re
from functools import cache

from rollbook.core.errors import RollbookError
from rollbook.core.language import wordings
from rollbook.notation import notation
from rollbook.notation.labels import is_measure

_SPACE = r"[^\S\n]"
_COINS = r"[gscep]p|p[oac]|gold|silver|copper|coins?|credits?|cr"
_UNIT = rf"(?i:{_COINS}|[hx]p|ft|k?m|lbs?|kg|hrs?)\b"
_NUMBER = rf"(?:[1-9]\d{{0,2}}(?:(?:,|(?:\.|{_SPACE})(?=000))\d{{3}})+(?!\d)|\d{{1,6}})"
_TIMES = r"[×*·]|[xX](?![^\W\d]{2})"
_GOES_ON = re.compile(
    rf"{_SPACE}?(?:[+−×÷^±]|\*{_SPACE}?\w|/{_SPACE}?\d++(?![^\W\d][\d%])|[-–]{_SPACE}?(?:\d|[A-Z]{{2,}}\b))"
    rf"|{_SPACE}(?:[xX]|(?i:plus|minus|times|divided)){_SPACE}|(?:&[gl]t;|[<>=≥≤])=?\d|!(?!$|\s*\n|\s+[^\sa-z]|[\"”’])"
    r"|[.,]\w|@"
)
"""After a roll, what shows that there is more to it."""
_WENT_BEFORE = re.compile(
    rf"(?:[\w)%]\+|[\w)%]{_SPACE}\+{_SPACE}|[×÷^±]{_SPACE}?|[\d)]{_SPACE}?[-–−*xX]{_SPACE}?|[\w)]{_SPACE}[*xX]{_SPACE}"
    r"|[\w#\\@&=]|\w[-.]|[^\W\d]/)$"
)
_CHANGED = re.compile(
    rf"(?i),?{_SPACE}\(?(?:explod|re-?roll|open.ended|with (?:dis)?advantage|doubled|tripled|halved|squared"
    r"|(?:dozen|hundred|thousand|million)\b|less \d|(?:and |then )?(?:add \d|subtract|multipl))"
)
_SCALED = re.compile(r"(?i)\b(?:half(?: of)?|twice|double|triple) $")
_PLACE = re.compile(r"(?i)\b(?:room|area|hex|square|cell|table|figure|map|vitamin) $")
"""Before `D4`, this makes it a name."""
_PICKED = re.compile(
    rf"(?i),?(?:{_SPACE}\(?(?:and|then|the|only|two|three|\d|(?:keep|drop|discard|tak|us|pick)\w*))*"
    rf"{_SPACE}\(?(?:(?:high|low)e(?:r|st)|best|worst)\b"
)
_CODES = re.compile(rf"\b[A-Z]\d{{1,2}}(?:[,/]?{_SPACE}*\b[A-Z]\d{{1,2}}\b)+")
"""A row of saves or of rooms, such as `D12 W13 P14`."""


def _letters() -> str:
    letters = "".join(wordings("d"))
    return letters + letters.upper()


def may_have_dice(text: str) -> bool:
    return bool(re.search(rf"[{_letters()}][\d%F]", text))


@cache
def _patterns(letters: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Some dice, and the longest stretch of arithmetic on dice and numbers."""
    die = rf"(?:[1-9]\d{{0,2}})?[{letters}](?:[1-9]\d{{1,3}}|[2-9]|%|(?<=\d.)F)"
    pool = rf"{die}(?:k[hl]\d{{0,2}}|k\d\d?|d[hl]\d{{0,2}}|!(?=[-+−]\d))?(?:(?![\w%])|(?={_UNIT}))"
    term = rf"\(?(?:{pool}|{_NUMBER}(?:(?!\w)|(?={_UNIT}|[pgs]\b|{_TIMES})))\)?"
    tight = rf"{die}(?=[xX]\d)"
    step = rf"{_SPACE}?(?:[-–+−]|{_TIMES}){_SPACE}?"
    return re.compile(die), re.compile(rf"(?:{term}|{tight})(?:{step}(?:{term}|{tight}))*")


def rolls_in(text: str, start: int, end: int) -> list[tuple[int, int, str]]:
    """The rolls between these places: where each is, counted from `start`, and its notation."""
    die, stretch = _patterns(_letters())
    left = max(start - 40, 0)
    near = text[left : end + 40]
    codes = [
        range(*found.span())
        for found in _CODES.finditer(near)
        if re.search(rf"(?![{_letters()}])[A-Z]", found[0])
    ]
    rolls = []
    for found in stretch.finditer(near):
        first, last = _without_spare_brackets(found)
        written, before, after = near[first:last], near[max(first - 12, 0) : first], near[last : last + 40]
        if not die.search(written) or first + left < start or last + left > end:
            continue
        if _WENT_BEFORE.search(before) or _GOES_ON.match(after) or any(first in row for row in codes):
            continue
        if not _is_in_doubt(written, before, after) and (roll := _as_notation(written)):
            rolls.append((first + left - start, last + left - start, roll))
    return rolls


def _without_spare_brackets(found: re.Match[str]) -> tuple[int, int]:
    first, last = found.span()
    text = found[0]
    if re.fullmatch(r"\([^()]*\)", text):
        return first + 1, last - 1
    spare = text.count("(") - text.count(")")
    return first + (spare > 0 and text[0] == "("), last - (spare < 0 and text[-1] == ")")


def _is_in_doubt(written: str, before: str, after: str) -> bool:
    is_a_name = re.fullmatch(r"[A-Z]\d+", written) and _PLACE.search(before)
    # By the spacing of `1d4+1 × 10`, it is the sum that is multiplied.
    lacks_brackets = re.search(rf"\d[-–+−]\d+{_SPACE}(?:{_TIMES})", written)
    return (
        bool(is_a_name or lacks_brackets or _SCALED.search(before))
        or _has_a_dash(written, after)
        or _is_changed_in_words(written, after)
    )


def _has_a_dash(written: str, after: str) -> bool:
    """Whether a spaced minus may be punctuation, as in `1 - d6 wolves` and `Axe d6 - 10 gold`."""
    if re.match(r"\d+\s?[-–]", written):
        return True
    word = re.match(rf"{_SPACE}?([^\W\d]+)", after)
    if not re.search(r"\s[-–]\s[\d,]+$", written) or not word:
        return False
    return not is_measure(word[1]) or bool(re.fullmatch(_COINS, word[1], re.IGNORECASE))


def _is_changed_in_words(written: str, after: str) -> bool:
    """As in `4d6, drop the lowest`, `d20 with advantage` and `1d8+1 per level`."""
    if re.search(r"[+−]\s?\d+$", written) and re.match(rf"/[^\W\d]{{2}}|{_SPACE}per\b", after):
        return True
    is_several = re.match(r"(?:[2-9]|\d\d)\D", written)
    return bool(_CHANGED.match(after) or (is_several and _PICKED.match(after)))


def _as_notation(written: str) -> str:
    text = re.sub(r"\s|[.,]", "", written).replace("–", "-")
    text = re.sub(r"(?<![a-z])(?![dkF])[A-Za-z](?=[\d%F])", "d", re.sub("[xX]", "*", text))
    try:
        notation(text)
    except RollbookError:
        return ""
    return text
