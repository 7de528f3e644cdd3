"""Keeping our marks from the plugins that turn every `[[…]]` of a page into a link."""

import re
from collections.abc import Collection, Iterable

from rollbook.book.requests import MARKS
from rollbook.core.spelling import spelt

_SHIELD = "\ufdd5"
_MARK = re.compile(rf"\[\[(?=( *(?:{'|'.join(MARKS)}):? [^\]|#\\]*))")


def shielded(markdown: str, plugins: Iterable[str], pages: Collection[str]) -> str:
    """A link to one of the `pages` is left for them."""
    if not any(re.search("obsidian|roam|wiki|ezlink", name) for name in plugins):
        return markdown
    return _MARK.sub(lambda found: found[0] if spelt(found[1], pages) else _SHIELD, markdown)


def unshielded(markdown: str) -> str:
    return markdown.replace(_SHIELD, "[[")
