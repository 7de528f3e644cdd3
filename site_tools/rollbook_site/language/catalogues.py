"""Turns `.po` files, and what Babel knows of numbers, into the plain data that the engine takes."""

import logging
import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from gettext import c2py
from pathlib import Path
from typing import TYPE_CHECKING

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, read_po
from babel.numbers import format_percent, get_decimal_symbol, get_group_symbol

from rollbook_site.language.folders import TEMPLATE, THEIRS
from rollbook_site.project import ProjectError

if TYPE_CHECKING:
    from rollbook.core.language import Catalogue

log = logging.getLogger("mkdocs.plugins.rollbook")
_LINE = re.compile(r'|#.*|(msg(ctxt|id|id_plural|str|str\[\d+\])\s+)?"([^"\\]|\\.)*"')
_BRACES = re.compile(r"\{\w+\}|[{}]")


def locale_of(code: str) -> Locale:
    """English, for a language that Babel does not know."""
    for name in (code, code.partition("-")[0]):
        try:
            return Locale.parse(name, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
    return Locale("en")


def files(code: str, folder: Path) -> list[Path]:
    """For `pt-BR`, `pt.po` and then `pt_BR.po`, in any case and with either separator."""
    found = {path.name.lower().replace("_", "-"): path for path in sorted(folder.glob("*"))}
    names = dict.fromkeys(f"{name}.po" for name in (code.lower().partition("-")[0], code.lower()))
    return [found[name] for name in names if name in found]


def load(path: Path, locale: Locale | None = None) -> Catalog:
    """Babel alone would trim a text that has no quotes, and ignore a message that is given again."""
    try:
        lines = [line.strip() for line in path.read_text(encoding="utf-8-sig").split("\n")]
    except UnicodeDecodeError:
        raise ProjectError(f"{_name(path)} cannot be read. Save it as UTF-8.") from None
    for number, line in enumerate(lines, 1):
        if not _LINE.fullmatch(line):
            raise ProjectError(
                f'{_name(path)}, line {number}: expected msgid "…" or msgstr "…", in plain double quotes.'
            )
    try:
        po = read_po(lines, locale, abort_invalid=True)
    except (PoFileError, ValueError) as error:
        raise ProjectError(f"{_name(path)} cannot be read: {error}") from None
    starts = {message.lineno for message in po}
    for number, line in enumerate(lines, 1):
        if re.match(r'msgid\s*"[^"]', line) and number not in starts:
            raise ProjectError(f"{_name(path)}, line {number}: {line} is in the file twice. Keep one.")
    return po


def _name(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


def forms(text: str | Sequence[str] | None) -> list[str]:
    return [text] if isinstance(text, str) else list(text or [""])


def key(message: Message) -> str:
    """As `rollbook.core.language` looks it up."""
    return "\x04".join(filter(None, [message.context, forms(message.id)[0]]))


@cache
def template() -> dict[str, Message]:
    return {key(message): message for message in load(TEMPLATE) if message.id}


def plurals(expression: str) -> list[int]:
    """The form that each count takes, as far as the engine tells counts apart."""
    return list(map(c2py(expression), range(200)))


def read(code: str, folders: Sequence[Path]) -> "Catalogue":
    """Each folder's words replace those of the folders before it."""
    locale = locale_of(code)
    paths = [path for folder in folders for path in files(code, folder)]
    if not paths and code.partition("-")[0] != "en":
        log.info(f"Rollbook has no words in {code!r}. 'rollbook words' writes {THEIRS}/{code}.po to fill in.")
    messages: dict[str, list[str]] = {}
    counted = plurals(Catalog(locale).plural_expr)
    for path in paths:
        po = load(path, locale)
        try:
            counted = plurals(po.plural_expr)
        except (ValueError, ArithmeticError) as error:
            raise ProjectError(f"{_name(path)}: its Plural-Forms cannot be read: {error}") from None
        given = (m for m in po if m.id and not m.fuzzy and any(forms(m.string)))
        messages |= {key(m): _checked(m, sorted(set(counted)), path) for m in given if _is_said(m, path)}
    used = sorted(set(counted))
    return {
        "code": str(locale).replace("_", "-"),
        "messages": messages,
        "plurals": "".join(str(used.index(form)) for form in counted),
        "decimal": get_decimal_symbol(locale),
        "group": get_group_symbol(locale),
        "percent": format_percent(0, locale=locale).replace("0", "{}"),
    }


def _is_said(message: Message, path: Path) -> bool:
    """Only a warning if not, since a later Rollbook may have reworded it."""
    if key(message) not in template():
        english = forms(message.id)[0]
        nearest = get_close_matches(english, [forms(m.id)[0] for m in template().values()], n=1)
        advice = f"Did you mean {nearest[0]!r}?" if nearest else "'rollbook words' lists what it says."
        log.warning(f"{_name(path)}, line {message.lineno}: Rollbook does not say {english!r}. {advice}")
    return key(message) in template()


def _checked(message: Message, used: list[int], path: Path) -> list[str]:
    """A translation that would lose a value, or fail as a reader rolls, stops the build."""
    place = f"{_name(path)}, line {message.lineno}"
    translations = [text for text in forms(message.string) if text]
    if len(translations) > len(used):  # French, for one, may have a form that only millions take.
        translations = [forms(message.string)[form] for form in used]
    if message.pluralizable and sum(map(bool, translations)) < len(used):
        raise ProjectError(f"{place}: this needs {len(used)} forms, one for each of the language's plurals.")
    known = [set(_BRACES.findall(text)) for text in forms(template()[key(message)].id)]
    counted = {"{count}"} if len(known) > 1 else set()
    needed, allowed = known[0] - counted, counted.union(*known)
    for wording in "|".join(translations).split("|"):
        if not needed <= set(_BRACES.findall(wording)) <= allowed:
            wanted = f"keep {' and '.join(sorted(allowed))}, and have no other" if allowed else "have no"
            raise ProjectError(f"{place}: {wording!r} must {wanted} braces.")
    return translations
