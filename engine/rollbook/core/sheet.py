"""A character sheet: a frozen dataclass, and the rules that take it from one state to the next."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rollbook.core.errors import RollbookError, unknown
from rollbook.core.inputs import Input, inputs_of
from rollbook.core.rule import Rule
from rollbook.core.showing import is_notes, marked
from rollbook.core.values import field_names, label, words


def naming_field(kind: Any) -> str | None:
    """The field that names a record: `name`, or else its first if that is a line of text, such as `nom`."""
    names = field_names(kind) if isinstance(kind, type) else None
    if not names or "name" in names or hasattr(kind, "name"):
        return "name" if names and "name" in names else None
    first = inputs_of(kind)[names[0]]
    is_line = first.kind is str and not first.optional and not is_notes(first.name, first.extras)
    return first.name if is_line and not first.options() and not among(first) else None


def name_on(record: Any) -> Any:
    """None if it has no name."""
    return getattr(record, naming_field(type(record)) or "name", None)


def item_name(item: Any) -> str:
    return label(item if (name := name_on(item)) is None else name)


@dataclass(frozen=True)
class Among:
    """Marks a move's input, or a field, as an item in a list on the sheet: `Among("skills")`.

    An input of the item's class is given the item, and any other its name. `when` tests each item.
    """

    path: str
    when: Callable[[Any], object] | None = None

    def items(self, character: object) -> dict[str, Any]:
        """Each under its name. Namesakes are numbered: `Rat`, `Rat (2)`."""
        items: Any = character
        for name in self.path.split("."):
            if not hasattr(items, name):
                raise unknown("list on the sheet called", name, field_names(type(items)) or ())
            items = getattr(items, name)
        names, found = set(map(item_name, items := list(items))), dict[str, Any]()
        for item in items:
            key, number = item_name(item), 1
            while key in found or (number > 1 and key in names):
                number += 1
                key = f"{item_name(item)} ({number})"
            found[key] = item
        return found

    def choices(self, character: object) -> dict[str, Any]:
        return {key: item for key, item in self.items(character).items() if not self.when or self.when(item)}


def among(field: Input) -> Among | None:
    return marked(field.extras, Among)


@dataclass(frozen=True)
class Gauge:
    """A line of a sheet's status that is drawn as a bar: `share` of it is full."""

    text: str
    share: float


@dataclass(frozen=True)
class Move:
    """A rule that takes the character and gives the next one, or raises `Refused`.

    A move with `when` is offered beside the last result, and only while `when(character)` holds; for a move
    that makes a character, it is `when(settings)`. With `tap`, each item that its `Among` input names gets a
    button that plays it. `preview` takes the rule's inputs, and gives labelled odds or lines of text to show
    as the form changes.
    """

    rule: Rule[..., Any]
    label: str = ""
    group: str = ""
    when: Callable[[Any], object] | None = None
    tap: bool = False
    preview: Callable[..., Mapping[str, Any]] | None = None

    @property
    def title(self) -> str:
        return self.label or words(self.rule.name.replace("-", "_")).capitalize()


class Sheet:
    """What a `sheet` fence shows.

    A move's input of the type `character` is given the current character, and one of the type `settings` is
    given the reader's settings for the game. A move that takes no character makes a new one.

    The other three take the character, and the settings if they ask. `status` gives what follows from the
    character. `check` gives a message for each field that is wrong, by its dotted path. `finished` says
    whether the character is out of play.

    `words` replaces words in what Rollbook itself says on the sheet: `{"character": "crew"}`.
    """

    def __init__(
        self,
        name: str,
        character: type,
        moves: Sequence[Move | Rule[..., Any]] = (),
        *,
        settings: type | None = None,
        status: Callable[..., Mapping[str, object]] | None = None,
        check: Callable[..., Mapping[str, str]] | None = None,
        finished: Callable[..., object] | None = None,
        words: Mapping[str, str] | None = None,
    ) -> None:
        for kind in filter(None, (character, settings)):
            if not isinstance(kind, type) or field_names(kind) is None:
                raise RollbookError(f"The sheet {name!r} needs a frozen dataclass, not {kind!r}.")
        self.name = name
        self.character = character
        self.settings = settings
        self.status = status
        self.check = check
        self.finished = finished
        pairs = sorted((words or {}).items(), key=lambda pair: -len(pair[0]))
        self.words = dict(pairs) | {
            old[:1].upper() + old[1:]: new[:1].upper() + new[1:] for old, new in pairs
        }
        self.moves: dict[str, Move] = {}
        for move in (each if isinstance(each, Move) else Move(each) for each in moves):
            if not isinstance(move.rule, Rule):
                raise RollbookError(f"A move of the sheet {name!r} is not a rule. Put @rule above it.")
            if self.moves.setdefault(move.rule.name, move) is not move:
                raise RollbookError(f"The sheet {name!r} has two moves from the rule {move.rule.name}.")

    def worded(self, message: str) -> str:
        for old, new in self.words.items():
            message = message.replace(old, new)
        return message


@dataclass(frozen=True)
class FromSheet:
    """Marks a rule's input as one that a roller can fill in from a saved character, through `convert`."""

    sheet: str
    convert: Callable[[Any], object]
