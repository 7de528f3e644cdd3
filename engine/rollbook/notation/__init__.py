"""Dice notation, such as `4d6kh3`: text is parsed to a tree, which is read out in words and run as a rule."""

import re
from functools import lru_cache

from rollbook.core import language
from rollbook.core.errors import NotationError
from rollbook.core.rule import Rule

__all__ = ["NotationError", "is_dice", "looks_like_notation", "notation"]

_NAME = r"(?![dw]\d+ )[a-z]\w*([-_ ][a-z]{4,}[a-z\d]*)+"
_LEAD = r"([^\W\d][\w ]*:|roll |output )?\s*"
_START = r"$|[^\w\s]|\d|[dw]\s*([\d%({[]|f?$|f[^a-z]|f[kdr][hlo\d])|(floor|ceil|round|abs|max|min)\s*\("


def looks_like_notation(text: str) -> bool:
    """Whether this was meant as notation, right or wrong, and not as a rule's name."""
    start = text[:60].lower().strip()
    return bool(re.match(f"{_LEAD}({_START})", start)) and not re.fullmatch(_NAME, start)


def is_dice(value: object) -> bool:
    """Whether this is a rule that `notation` made."""
    return isinstance(value, Rule) and value.function.__module__.startswith(__name__)


def notation(text: str) -> Rule[[], int]:
    """The rule that this dice notation stands for. Its `summary` says how the text was read."""
    return _compiled(text.strip(), language.chosen().get("code"))


@lru_cache(maxsize=256)
def _compiled(text: str, _language: str | None) -> Rule[[], int]:
    from rollbook.notation import aloud, grammar, meaning  # Most rules never need them.

    parsed = grammar.parse(text)
    return meaning.as_rule(parsed.tree, text, aloud.in_words(parsed))
