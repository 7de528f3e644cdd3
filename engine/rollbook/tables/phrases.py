"""The dice that a heading or a sentence names."""

import re
from typing import Any, NamedTuple

from rollbook.core.rule import Rule
from rollbook.tables.vocabulary import folded, means

_DIE = r"\d{0,3}d(?:\d{1,5}|%|(?<=\dd)f)"
_POOL = rf"{_DIE}(?:(?:k[hl]?|d[hl])\d*|!)?"
_START, _END = r"(?<![a-z\d.])", r"(?![a-z\d%])"
_SUM = re.compile(rf"{_START}{_POOL}(?:(?: ?[+*×] ?|-)(?:{_POOL}|\d{{1,6}}){_END})*{_END}")
_NOTATION = re.compile(r"(?:[ -@[-`{-~×÷]|d[fhl]?|k[hl]?|ro?|max|min|floor|ceil)+")
_IN_TURN = re.compile(rf"{_START}1?d(\d+)(?: ?[;,\\x] ?| then | puis | dann )1?d(\d+){_END}")


class Named(NamedTuple):
    """`modifier` is the words for what is added, as in `d6 + Luck`. `sides` are of two dice read in turn.

    `rule` is the book's own rule of that name, if it has one.
    """

    dice: str
    modifier: str | None = None
    sides: tuple[int, int] | None = None
    rule: Rule[..., Any] | None = None


def in_turn(first: int, second: int) -> Named:
    """Two dice as one number, as d66 is."""
    dice = "d66" if first == second == 6 else f"d{first}*{shift(second)}+d{second}"
    return Named(dice, sides=(first, second))


def one_die(sides: int) -> str:
    """A plain die, even of the sizes that are otherwise read as digits."""
    return f"d[1..{sides}]" if sides in (66, 666) else f"d{sides}"


def shift(second: int) -> int:
    return int(10 ** len(str(second - 1)))


def _spelt_with_d(text: str) -> str:
    """German, Polish, Swedish, Turkish and Russian books have their own letter for a die. `2D` is 2d6."""
    sides = r"(?:[2-468]|10|12|20|30|66|100|666|1000)\b|%"
    own_letter = (
        rf"(?<![^\W\d])(?<!d\d)(?<!d\d\d)[wktzдк](?={sides})|(?:^|(?<=^\d))w(?=\d+$)|(?<=\b\d)w(?=\d+\b)"
    )
    spelt = re.sub(own_letter, "d", folded(text))
    return re.sub(r"^(\d)[dw]$", r"\1d6", re.sub(r"^(\d*d) (\d+)$", r"\1\2", spelt))


def _bare(text: str) -> str:
    """A heading without the word "roll", or Obsidian's `dice:`."""
    words = [
        word for word in re.split(" |(?<=:)", _spelt_with_d(text)) if not means("roll", word.rstrip(":"))
    ]
    return re.sub(r"^\(([^()]*)\)$", r"\1", " ".join(words).strip(" :*†."))


def is_dice(text: str) -> bool:
    """Whether this is dice and no other words."""
    return bool(_NOTATION.fullmatch(bare := _bare(text)) and re.search(r"d[\d%f]", bare))


def dice_in(text: str) -> list[Named]:
    if not re.search(r"(?i)[dwktzдк](?: ?[\d%f]|$)", text):
        return []
    spelt = _spelt_with_d(text)
    if is_dice(text) and re.search("max|min", spelt):
        return [Named(_bare(text))]
    if pair := _IN_TURN.search(spelt) or re.search(r"(?<!\w)1?d(6)(6)(?![\w+])", spelt):
        return [in_turn(int(pair[1]), int(pair[2]))]
    if is_dice(text) and not re.search(r"/ ?\d*d|[+±] ?\??$|\d \(?\d*d", bare := _bare(text)):
        return [Named(bare.replace(" ", "").replace("df", "dF"))]
    named = []
    for found in _SUM.finditer(spelt):
        added = re.match(r" ?(?:\+/-|[+±]) ?([^.,:;()]*)", spelt[found.end() :])
        words = added and " ".join(added[1].split()[:3]).strip("?")
        as_typed = words and re.search(re.escape(words), text, re.IGNORECASE)
        named.append(Named(found[0].replace(" ", "").replace("df", "dF"), as_typed[0] if as_typed else words))
    return list(dict.fromkeys(named))
