"""The reader's language: our words in it, and its way of writing numbers.

English is written in the source and needs no catalogue. Another language is chosen after this package is
imported and before the rules load, so a constant is marked with `later` and said where it is used.
Nothing said here goes into a result, a name or a save: odds and stored files are alike in every language.
"""

import re
from collections.abc import Iterable
from typing import Any, TypedDict

from rollbook.core.errors import RollbookError

CONTEXT = "\x04"
"""Between a context and its message, as in gettext's own files."""


class TwoReadings(RollbookError):
    """A number such as `2.000` in German. `said` is the message in the reader's language."""

    def __init__(self, typed: str) -> None:
        message = later("{typed} could be {whole} or {small}. Write the one that you mean.")
        whole, small = typed.replace(".", ""), numeral(typed.rstrip("0").rstrip("."))
        super().__init__(message.format(typed=typed, whole=whole, small=small))
        self.said = say(message, typed=typed, whole=whole, small=small)


class Catalogue(TypedDict, total=False):
    """A language, as plain data. English is the empty one. `page/language.js` reads the same."""

    code: str
    messages: dict[str, list[str]]
    """Each English message, with its translation: one form, or one for each plural."""
    plurals: str
    """The form that each count from 0 to 199 takes. A larger count goes by its last two digits."""
    decimal: str
    group: str
    percent: str
    """Such as `{} %`."""


_chosen: Catalogue = {}


def choose(catalogue: Catalogue) -> None:
    global _chosen
    _chosen = catalogue


def chosen() -> Catalogue:
    return _chosen


def _forms(key: str) -> list[str] | None:
    return _chosen.get("messages", {}).get(key)


def say(text: str, /, **values: object) -> str:
    """A whole sentence or label: `say("Roll {dice} again", dice="2d6")`."""
    return (_forms(text) or [text])[0].format_map(values)


def say_in(context: str, text: str, /, **values: object) -> str:
    """For a word that English uses in two senses: `say_in("heading", "Roll")`."""
    return (_forms(context + CONTEXT + text) or [text])[0].format_map(values)


def say_count(one: str, many: str, count: int, /, **values: object) -> str:
    """`say_count("{count} die", "{count} dice", 3)`."""
    size = abs(count)
    if forms := _forms(one):
        form = int(_chosen["plurals"][size if size < 200 else 100 + size % 100])
        text = forms[min(form, len(forms) - 1)]
    else:
        text = one if size == 1 else many
    return text.format_map({"count": numeral(f"{count:,}")} | values)


def say_around(text: str, /, **values: Any) -> list[Any]:
    """A sentence in pieces, with its values left as they are, so that they can be markup."""
    pieces = re.split(r"\{(\w+)\}", (_forms(text) or [text])[0])
    return [values[piece] if index % 2 else piece for index, piece in enumerate(pieces)]


def later(text: str) -> str:
    """Marks a constant for the catalogues. Pass it to `say` where it is used."""
    return text


def wordings(choices: str) -> list[str]:
    """The ways to type something, in this language and in English: `wordings("{n} or less|{n} or lower")`."""
    return list(dict.fromkeys("|".join([*(_forms(choices) or []), choices]).split("|")))


def listed(items: Iterable[str]) -> str:
    """`a, b and c`."""
    *others, last = list(items) or [""]
    return say("{others} and {last}", others=", ".join(others), last=last) if others else last


def numeral(english: str) -> str:
    """A number that Python has formatted, with this language's marks: `1,234.5` may be `1.234,5`."""
    return english.translate({ord("."): _chosen.get("decimal", "."), ord(","): _chosen.get("group", ",")})


def percentage(english: str) -> str:
    """`62.5` may be `62,5 %`, and `<0.1` may be `<0,1 %`."""
    digits = english.lstrip("<>≈≤≥± ")
    return english.removesuffix(digits) + _chosen.get("percent", "{}%").format(numeral(digits))


def _reads_two_ways(text: str) -> bool:
    return _chosen.get("group") == "." and bool(re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}", text))


def unmistakable(english: str) -> str:
    """A number that Python has written, in a form that `plain_number` takes for no other."""
    return english + "0" * _reads_two_ways(english)


def plain_number(typed: str) -> str:
    """A number as a person typed it, made ready for `int` or `Fraction`: `−1 234,5` may be `-1234.5`.

    A point is still a decimal point wherever it cannot be this language's mark for thousands. Where
    it can be either, the number is refused.
    """
    text = typed.strip().replace("−", "-")
    if _reads_two_ways(text):
        raise TwoReadings(text)
    decimal, group = _chosen.get("decimal", "."), _chosen.get("group", ",")
    mark = rf"[\s{re.escape(group)}]"
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}({mark}\d{{3}})+({re.escape(decimal)}\d+)?", text):
        text = re.sub(mark, "", text)
    return text.replace(decimal, ".")
