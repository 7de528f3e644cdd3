"""Which of a page's widgets reach the reader. Another plugin may lock a page, or cut a part out of it."""

import html
import re
from collections.abc import Callable, Iterator
from typing import Any

Message = dict[str, Any]
_SPEC = re.compile(r"""\sdata-spec=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_MARKUP = re.compile(r"(?s)<(h\d|script|style)\b.*?</\1>|<[^<>]*>")


class Asking:
    """Passes on a page's requests, and keeps each with its reply."""

    def __init__(self, ask: Callable[[Message], Message]) -> None:
        self._ask = ask
        self.asked: list[tuple[Message, Message]] = []

    def __call__(self, request: Message) -> Message:
        self.asked.append((request, self._ask(request)))
        return self.asked[-1][1]

    def split(self, output: str) -> tuple[list[tuple[Message, Message]], list[tuple[Message, Message]]]:
        """Those that are in the finished page, and those that are not."""
        specs, has_any = _specs(output), "<rollbook-" in output
        shown, hidden = list[tuple[Message, Message]](), list[tuple[Message, Message]]()
        for request, reply in self.asked:
            own = _specs(reply.get("html", ""))
            (shown if (own & specs if own else has_any) else hidden).append((request, reply))
        return shown, hidden


def _specs(markup: str) -> set[str]:
    return {html.unescape("".join(forms)) for forms in _SPEC.findall(markup)}


def is_locked(content: str, output: str) -> bool:
    """Whether a page asks for a password, or has lost most of its content on the way to its file."""
    if 'type="password"' in content:
        return True
    if content in output:
        return False
    own, shown = _word_pairs(content), _word_pairs(output)
    return 2 * len(own & shown) < len(own) if own else 'type="password"' in output


def still_shown(content: str, output: str) -> str:
    """A page's content, less each run of text that is not in its file."""
    if content in output:
        return content
    if is_locked(content, output):
        return ""
    shown = _letters(re.sub("<[^<>]*>", "", output))
    return re.sub(r"(?<![^>])[^<>]+(?![^<])", lambda run: run[0] * (_letters(run[0]) in shown), content)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", html.unescape(text))


def _word_pairs(markup: str) -> set[tuple[str, str]]:
    """Not those of headings, which the theme's menus repeat."""
    words = html.unescape(_MARKUP.sub(" ", markup)).split()
    return set(zip(words, words[1:] or [""], strict=False))


def values_of(request: Any, *keys: str) -> Iterator[str]:
    """What a request has under these keys, at any depth."""
    for key, value in request.items() if isinstance(request, dict) else (("", each) for each in request):
        if str(key).lower() in keys and isinstance(value, str | list):
            texts = [value] if isinstance(value, str) else [each for each in value if isinstance(each, str)]
            yield from (part.strip() for text in texts for part in text.split(","))
        if isinstance(value, dict | list):
            yield from values_of(value, *keys)
