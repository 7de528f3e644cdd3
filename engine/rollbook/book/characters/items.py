"""A list's items, added, removed and moved without the editor."""

from collections.abc import Mapping
from typing import Any

from rollbook.book.characters.edits import new_item
from rollbook.book.characters.opened import Open
from rollbook.book.characters.references import entry_of
from rollbook.book.characters.spots import Spot, is_loose
from rollbook.book.characters.trees import branch, pack, unpack
from rollbook.book.form_values import item_of
from rollbook.book.html.lists import destinations
from rollbook.core.errors import Refused
from rollbook.core.language import say


def _find(opened: Open, path: str) -> Spot:
    spot = next((each for each in opened.root.walk() if each.path == path), None)
    if not spot or not is_loose(spot.trail) or spot.value is None:
        raise Refused(say("That is no longer on the sheet."))
    return spot


def _check_room(items: Spot, item: Any) -> None:
    """A list that is over its limit already takes no more either."""
    fuller = Spot(items.field, (*items.value, item), items.path, items.holder)
    if fuller.rows[-1].size and (excess := fuller.excess()):
        raise Refused(excess)


def add(opened: Open, path: str, typed: Mapping[str, str]) -> tuple[Any, str]:
    """The next character, and the change in words."""
    items = _find(opened, path)
    if not (field := item_of(items.field)):
        raise Refused(say("That is no longer on the sheet."))
    item, tree = new_item(field, typed), unpack(opened.whole, opened.character)
    _check_room(items, item)
    branch(tree, path).append(unpack(field, item))
    text = say("{item} is added to {list}.", item=items.row(0, item).name, list=items.title)
    return opened.allowed(pack(opened.whole, tree)), text


def rearrange(opened: Open, path: str, action: str, to: str) -> tuple[Any, str]:
    """`remove` an item, move it `up`, `reset` it to its entry, or `move` it `to` another list."""
    row, tree = _find(opened, path), unpack(opened.whole, opened.character)
    items = row.holder
    if not items or not item_of(items.field):
        raise Refused(say("That is no longer on the sheet."))
    rows, index = branch(tree, items.path), int(path.rpartition(".")[2])
    taken = rows.pop(index)
    if action == "remove":
        text = say("{item} is removed from {list}.", item=row.name, list=items.title)
    elif action == "up" and index:
        rows.insert(index - 1, taken)
        text = say("{item} is moved up.", item=row.name)
    elif action == "reset" and (entry := entry_of(row.value)) is not None:
        rows.insert(index, unpack(row.field, entry))
        text = say("{item} is as the book has it.", item=row.name)
    elif action == "move" and (other := next((e for e in destinations(items) if e.path == to), None)):
        _check_room(other, row.value)
        branch(tree, to).append(taken)
        text = say("{item} is moved to {list}.", item=row.name, list=other.title)
    else:
        raise Refused(say("That is no longer on the sheet."))
    return opened.allowed(pack(opened.whole, tree)), text
