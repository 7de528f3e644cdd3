"""What a Markdown cell says: its plain text, and the marks in it that roll."""

import re
from functools import lru_cache
from html import unescape
from unicodedata import normalize

MARK = re.compile(
    r"(?P<span>`(?-i:dice)(?:[-+]|-mod)?: *(?:(?P<dice>\d*d[\d%][\dd+*\- ]*)|[^`]*(?:\[\[|\]\()[^`]*|#\w[^`]*"
    r"|[^`,\[{]*?(?<![a-z])d[\d%f\[](?:[^`,]|,(?= *\d+\]))*)`)"
    r"|(?P<ticks>`+).+?(?P=ticks)|\\."
    r"|\[\[ *(?:(?-i:roll)|roll(?=(?-i: [a-z])|[^\]]*(?:=|\b\d*d\d))):?\s"
    r"(?P<roll>(?:[^\[\]]|\[[^\[\]]{0,80}\]){1,500})\]\]",
    re.IGNORECASE,
)
"""Ours, and those of Obsidian's dice roller. It matches code and escapes too, so as to pass over them."""

_CUT = "\ufdd0"
_LITERAL = re.compile(r"(`+) ?(.+?) ?\1|\\([!-/:-@\[-`{-~])")
_MARKUP = [
    (re.compile(pattern), text)
    for pattern, text in [
        (r"(?i)<br */?>", " "),
        (r"<!--.*?-->|</?[a-zA-Z][\w-]*(?: [^<>]*)?/?>|\[\^[^\]]+\]|\{(?::| *[#.])[^{}]*\}", ""),
        (r"\[\[(?![a-z]+ )(?:[^\[\]|]*\|)?#?([^\[\]]*)\]\]", r"\1"),
        (r"!?\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])", r"\1"),
        *[(r"(\*{1,3}|~~|==)(?=[^\s*])(.+?)(?<=\S)\1", r"\2")] * 2,
        *[(r"(?<![^\W_])(_{1,3})(?=[^\s_])(.+?)(?<=\S)\1(?![^\W_])", r"\2")] * 2,
    ]
]


def mark_in(found: re.Match[str]) -> str:
    """What a match of `MARK` says to roll, which is nothing if it is code or an escape.

    A span of Obsidian's stays whole, with its backticks, unless it is only plain dice.
    """
    return (found["roll"] or found["dice"] or found["span"] or "").strip()


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    text = normalize("NFC", markdown)
    if re.search(r"[*_`\\<\[{~=&]", text):
        # What is literal stands as character references, out of the patterns' reach.
        text = _LITERAL.sub(lambda m: "".join(f"&#{ord(each)};" for each in m[2] or m[3]), text)
        for pattern, kept in _MARKUP:
            text = pattern.sub(kept, text)
        text = unescape(text)
    return " ".join(text.split())


def pieces(markdown: str) -> list[str]:
    """Plain text, then a mark, then plain text, and so on."""
    marks = [mark for found in MARK.finditer(markdown) if (mark := mark_in(found))]
    if not marks:
        return [plain(markdown)]
    texts = plain(MARK.sub(lambda found: _CUT if mark_in(found) else found[0], markdown)).split(_CUT)
    if len(texts) != len(marks) + 1:  # It stood in a comment, or in a link's address.
        return ["".join(texts)]
    return [piece for pair in zip(texts, [*marks, ""], strict=True) for piece in pair][:-1]
