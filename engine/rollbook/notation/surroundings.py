"""What comes with dice when they are pasted: a chat command, a comment, a unit or a kind of damage.

All of it is blanked out, character for character, so that a position is the same before and after.
"""

import re

from rollbook.notation.labels import changes_a_roll, unknown_words

_PLAIN = str.maketrans("−–—×·÷＋（）", "---**/+()")  # noqa: RUF001
_WORD = r"[^\W\d_]+(?:[-'’][^\W\d_]+)*"
_WORDS = rf"{_WORD}(?:[.,]? +{_WORD})*+"
_WRAPPINGS = (
    r"()(\.)$",
    r"^([`*_]+).*?(\1) *$",
    r"^ *(\[\[).*(\]\](?:\{[^{}]*\})?) *$",
    r"^ *([/!.][a-z]+|roll|output)() ",
    r'()(#(?![^[]*\]).*|\bnamed +".*)',
)
"""From the outside in. The two groups of each are what comes before the dice, and what comes after."""

_TITLE = rf"^ *{_WORDS} *:"
_LABEL = rf"(?<=[\d)\]}}%!fhl]) +(?:{_WORDS}\.?|\({_WORDS}\))(?: +\({_WORDS}\))?(?= *(?:$|[-+*,)}}]|x *\d))"
_MARKS = r"[dw]f?|p[hl]|s[ad]?|[efltx]|xo|c[sf]|(?:k[hl]?|d[hl]|ro?)+"


def bare(text: str) -> tuple[str, list[str]]:
    """The notation alone, in ASCII signs, and the labels that stood outside brackets."""
    labels: list[str] = []

    def blank_label(found: re.Match[str]) -> str:
        words = re.findall(_WORD, found[0])
        is_bracketed = plain.count("[", 0, found.start()) > plain.count("]", 0, found.start())
        if is_bracketed or re.fullmatch(_MARKS, words[0], re.IGNORECASE) or any(map(changes_a_roll, words)):
            return found[0]
        if not found[0].endswith(":") and unknown_words(found[0]):
            return found[0]
        labels.append(found[0].strip(" :"))
        return " " * len(found[0])

    plain = re.sub(r"\s", " ", text).translate(_PLAIN)
    plain = re.sub(r"(?i)(?<= )(?:(plus)|minus)(?= +d?\d)", lambda m: "+   " if m[1] else "-    ", plain)
    for pattern in _WRAPPINGS:
        if found := re.search(pattern, plain, re.IGNORECASE):
            for start, end in (found.span(1), found.span(2)):
                plain = plain[:start] + " " * (end - start) + plain[end:]
    for pattern in (_TITLE, _LABEL):
        plain = re.sub(pattern, blank_label, plain, flags=re.IGNORECASE)
    return plain, [label for label in labels if label.lower() != "dice"]
