"""Dice in running text, marked so that a reader can tap them. With no script, the text reads as it did."""

import re
from itertools import accumulate
from typing import Any

from rollbook.book.html.markup import Html, join, tag

ELEMENT = "rollbook-tap"
TRIAL: dict[str, Any] = {"ask": "tap", "spec": {"text": "2d6+1"}, "seed": 1}
"""Stands for every roll of plain dice or of a table, in the trial of a book's bundle."""

_LEFT_ALONE = re.compile(
    r"<(a|abbr|button|code|h[1-6]|kbd|label|math|pre|samp|script|select|style|summary|svg|textarea|thead"
    r"|rollbook-(?!table|entries)[\w-]+)[\s>]|<([\w-]+)\s[^>]*(?:arithmatex|data-no-dice)"
)
_TAG = re.compile(r"""(<!--.*?-->|</?[a-zA-Z](?:[^<>"']|"[^"]*"|'[^']*')*>)""", re.DOTALL)
_IN_A_SENTENCE = re.compile(r"</?(?:a|abbr|b|code|em|i|mark|span|strong|u)[\s>]")
_SIGNS = re.compile(r"&(?:times|minus|ndash|nbsp|thinsp|divide|#215|#160);")


def tap(shown: Any, text: str | None = None, **attributes: Any) -> Html:
    """`text` is what to roll, as in a `[[roll …]]` mark, where that is not just what is shown."""
    return tag(ELEMENT, shown, data_roll=text, **attributes)


def tappable(content: str) -> Html:
    """Text or markup, with its dice marked. Code, links, headings and controls are left alone.

    A sentence is read across its markup, so the dice of `**2d6** + 3` are not taken for the whole roll.
    """
    from html import unescape  # A roll never needs these.

    from rollbook.notation.sentences import may_have_dice, rolls_in

    html = join(content)
    if not may_have_dice(html):
        return html
    pieces = _TAG.split(html)
    texts = [
        ("" if _IN_A_SENTENCE.match(piece) else "\n")
        if at % 2
        else _SIGNS.sub(lambda m: unescape(m[0]), piece)
        for at, piece in enumerate(pieces)
    ]
    texts[::2] = [text.replace("\n", "\t") for text in texts[::2]]
    whole, starts = "".join(texts), [0, *accumulate(map(len, texts))]
    inside, depth = "", 0
    for at, piece in enumerate(pieces):
        if at % 2 == 0:
            if not depth and may_have_dice(piece):
                text = _SIGNS.sub(lambda m: unescape(m[0]), piece)
                for start, end, roll in reversed(rolls_in(whole, starts[at], starts[at + 1])):
                    shown = Html(text[start:end])
                    text = pieces[at] = (
                        text[:start] + tap(shown, None if roll == shown else roll) + text[end:]
                    )
        elif depth:
            if own := re.match(rf"<(/?){inside}(?![\w-])", piece):
                depth += -1 if own[1] else 1
            elif inside == "thead" and re.match("<td|</table", piece):  # HTML lets it go unclosed.
                depth = 0
        elif opening := _LEFT_ALONE.match(piece):
            inside, depth = opening[1] or opening[2], 1
    return Html("".join(pieces))
