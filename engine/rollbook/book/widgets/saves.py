"""Characters as they are stored: plain data, in a versioned file."""

import json
from contextlib import suppress
from typing import Any

from rollbook.book.characters.references import Gone, News, has_left, named, records, references, refresh
from rollbook.book.html.markup import Html, button, join
from rollbook.core import limits
from rollbook.core.errors import RollbookError, clip
from rollbook.core.inputs import Input, InputError
from rollbook.core.language import numeral, say
from rollbook.core.sheet import Sheet, name_on
from rollbook.core.values import to_data

FORMAT = "rollbook-character"
VERSION = 1


def read_character(sheet: Sheet, data: Any) -> Any:
    """A field that the sheet has gained takes its default. One that it has lost is an error, not dropped."""
    return Input("the character", sheet.character, label=say("Character")).read(data)


def write_file(sheet: Sheet, character: Any, gone: Gone | None = None) -> dict[str, Any]:
    """`gone` are its entries that have left the book."""
    data = to_data(character)
    read_character(sheet, data)  # Never store what could not be opened again.
    name = str(name_on(character) or "").strip() or say("Unnamed")
    file = {"format": FORMAT, "version": VERSION, "sheet": sheet.name, "name": name, "character": data}
    entries = references(character, gone or {})
    return file if entries is None else file | {"entries": entries}


def offer_to_keep(sheet: Sheet, character: Any) -> Html:
    """A button for a roller's result, unless that could not be opened again."""
    with suppress(RollbookError):
        file = json.dumps(write_file(sheet, character) | {"log": []})
        return button(sheet.worded(say("Keep this character")), "keep", data_file=file)
    return join()


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen = set()
    for key, _ in pairs:
        if key.lower() in seen:
            raise RollbookError(say("This character file has “{key}” twice in one place.", key=clip(key)))
        seen.add(key.lower())
    return dict(pairs)


def read_file(sheet: Sheet, text: str) -> tuple[Any, list[str]]:
    """The character in a save or an exported file, and its log."""
    return open_file(sheet, text)[:2]


def open_file(sheet: Sheet, text: str) -> tuple[Any, list[str], News]:
    if len(text) > limits.FILE_BYTES:
        most = numeral(f"{limits.FILE_BYTES:,}")
        raise RollbookError(say("A character file may be at most {most} bytes.", most=most))
    try:
        file = json.loads(text, object_pairs_hook=_no_repeats)
    except (ValueError, RecursionError):
        if FORMAT not in text:
            raise RollbookError(say("This is not a character file.")) from None
        raise RollbookError(say("This character file is damaged, or was cut short.")) from None
    file = {key.lower(): value for key, value in file.items()} if isinstance(file, dict) else {}
    if str(file.get("format")).strip().lower() != FORMAT:
        raise RollbookError(say("This is not a character file."))
    if (version := Input("version", int).read(file.get("version"))) != VERSION:
        raise RollbookError(
            say(
                "This character file is version {found}, and this book reads {known}.",
                found=version,
                known=VERSION,
            )
        )
    if (other := str(file.get("sheet"))).strip().lower() != sheet.name.lower():
        raise RollbookError(
            say("This character is for the sheet '{other}', not '{own}'.", other=clip(other), own=sheet.name)
        )
    log = file.get("log", [])
    if not isinstance(log, list) or not all(isinstance(line, str) for line in log):
        raise RollbookError(say("This character file's log is damaged."))
    news = refresh(sheet.character, file.get("character"), file.get("entries"))
    try:
        character = read_character(sheet, file.get("character"))
    except RollbookError as error:
        cause = error.said if isinstance(error, InputError) else error
        raise RollbookError(say("This character does not fit the sheet. {cause}", cause=cause)) from None
    if "entries" not in file:  # It does not say which are the book's, so its copies stand.
        news.gone = {named(each): {} for _, each in records(character) if has_left(*named(each))}
    return character, log, news
