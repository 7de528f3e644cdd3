"""Tracks, counters and tick boxes, changed by a tap on the sheet."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from rollbook.book.characters.faults import read_control
from rollbook.book.characters.opened import Open
from rollbook.book.characters.spots import is_tappable
from rollbook.book.characters.trees import Place, pack, places, unpack
from rollbook.book.form_values import as_text
from rollbook.book.html.tracks import signed
from rollbook.core.errors import Refused
from rollbook.core.language import say
from rollbook.core.values import shown


def _title(place: Place) -> str:
    return f"{place.row_name}, {place.field.label}" if place.row_name else place.field.label


def _change(place: Place, new: Any) -> str:
    old, new = (signed(each) if type(each) is int else shown(each) for each in (place.value, new))
    return say("{field}: {old} → {new}", field=_title(place), old=old, new=new)


def apply_tap(opened: Open, tap: Mapping[str, str]) -> tuple[Any, str]:
    """The next character, and the change in words. A tap takes a `path` `to` a value, or `by` a step."""
    tree = unpack(opened.whole, opened.character)
    place = next((each for each in places(opened.whole, tree) if each.path == tap["path"]), None)
    if not place or not is_tappable(place.fields):
        raise Refused(say("That is no longer on the sheet."))
    wanted = tap["to"] if "to" in tap else as_text(place.value + int(tap["by"]))
    value = read_control(place.field, wanted)
    text = _change(place, value)
    place.put(value)
    return opened.allowed(pack(opened.whole, tree)), text


def changes(opened: Open, after: Any) -> list[str]:
    """What a move has done to the tracks, counters and tick boxes, which may be off the screen."""

    def tappable(character: Any) -> dict[tuple[object, ...], Place]:
        """Namesakes are told apart by their places, which holds only while none comes or goes."""
        found = [p for p in places(opened.whole, unpack(opened.whole, character)) if is_tappable(p.fields)]
        counts = Counter(map(_title, found))
        return {(p.path, p.row_name, counts[_title(p)]): p for p in found}

    now = tappable(after)
    return [
        _change(place, now[key].value)
        for key, place in tappable(opened.character).items()
        if key in now and now[key].value != place.value
    ]
