"""A sheet as one request finds it, and what its author's functions say about it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from rollbook.book import form_values
from rollbook.book.characters.references import News
from rollbook.book.characters.spots import Spot
from rollbook.book.library import Library
from rollbook.book.widgets.saves import open_file, write_file
from rollbook.book.widgets.spec import Spec, at
from rollbook.core.errors import Refused, RollbookError, explain, unknown
from rollbook.core.inputs import REQUIRED, Input, inputs_of
from rollbook.core.language import say
from rollbook.core.sheet import Move, among, item_name, naming_field

Request = dict[str, Any]


def authors(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Call an author's function. A fault in it names their line."""
    try:
        return function(*args, **kwargs)
    except Exception as error:
        raise explain(error) from None


class Open:
    """A sheet, with a request's settings and character."""

    def __init__(self, library: Library, request: Request) -> None:
        self.spec = Spec(library, request["spec"], "sheet", "with", "title", "pregenerated", "layout")
        name = self.spec.text("sheet")
        with at("sheet"):
            self.sheet = sheet = library.find_sheet(name)
        self.fields = inputs_of(sheet.character)
        self.whole = Input("", sheet.character)
        self.naming = naming_field(sheet.character) or "name"
        self.options = self.spec.inputs(inputs_of(sheet.settings) if sheet.settings else {})
        with at("settings"):
            typed = request.get("settings", {})
            self.settings = sheet.settings and sheet.settings(**form_values.read(self.options, typed))
        self.character: Any = None
        self.log: list[str] = []
        self.news = News()
        self._root = Spot(self.whole, None)
        if request.get("save"):
            self.character, self.log, self.news = open_file(sheet, request["save"])

    @property
    def root(self) -> Spot:
        if self._root.value is not self.character:
            self._root = Spot(self.whole, self.character)
        return self._root

    def file(self) -> dict[str, Any]:
        return write_file(self.sheet, self.character, self.news.gone) | {"log": self.log}

    def pregenerated(self) -> list[Any]:
        """The characters that the fence offers ready made."""
        found: list[Any] = []
        for name in self.spec.texts("pregenerated"):
            from rollbook.book.constants import find_value

            with at("pregenerated"):
                value = find_value(self.spec.library, name)
                found += value if type(value) in (tuple, list) else [value]
                if not all(isinstance(each, self.sheet.character) for each in found):
                    raise RollbookError(
                        f"{name} is not a {self.sheet.character.__name__}, or a tuple of them."
                    )
        return found

    def move(self, name: str) -> Move:
        if name not in self.sheet.moves:
            raise unknown("move", name, self.sheet.moves)
        return self.sheet.moves[name]

    def _supplied(self, inputs: Mapping[str, Input], character: Any) -> dict[str, Any]:
        known = {self.sheet.character: character, self.sheet.settings: self.settings}
        return {name: known[field.kind] for name, field in inputs.items() if field.kind in known}

    def asked(self, move: Move) -> dict[str, Input]:
        """The inputs that the player gives. An item of a list is given as text."""
        supplied = self._supplied(move.rule.inputs, None)
        return {
            name: _by_name(field) if among(field) and not self.makes(move) else field
            for name, field in move.rule.inputs.items()
            if name not in supplied
        }

    def values(self, move: Move, given: Mapping[str, Any]) -> dict[str, Any]:
        asked = self.asked(move)
        lists = {name: listed for name, field in asked.items() if (listed := among(field)) and self.character}
        choices = {name: authors(listed.choices, self.character) for name, listed in lists.items()}
        for name in lists:
            if not choices[name] and not asked[name].optional:
                raise Refused(say("This sheet has nothing to choose for “{field}”.", field=asked[name].label))
        values = form_values.read(asked, given)
        for name, listed in lists.items():
            field, key = move.rule.inputs[name], values[name]
            item, takes_item = choices[name].get(key), field.fields() is not None
            if key is None:
                continue
            if key not in choices[name] and (takes_item or listed.when):
                raise Refused(
                    say("{given} is not one of the choices for {input}.", given=key, input=field.label)
                )
            values[name] = item if takes_item else field.read(key if item is None else item_name(item))
        return self._supplied(move.rule.inputs, self.character) | values

    def makes(self, move: Move) -> bool:
        return all(field.kind is not self.sheet.character for field in move.rule.inputs.values())

    def makers(self) -> list[Move]:
        """The ways to make a character under these settings."""
        moves = filter(self.makes, self.sheet.moves.values())
        return [move for move in moves if not move.when or authors(move.when, self.settings)]

    def moves(self) -> list[Move]:
        """Those that are always on offer to the character."""
        return [move for move in self._playable() if not move.when]

    def prompts(self) -> list[Move]:
        """Those that the moment offers."""
        return [move for move in self._playable() if move.when and authors(move.when, self.character)]

    def _playable(self) -> list[Move]:
        if self.character is None or self.is_finished():
            return []
        return [move for move in self.sheet.moves.values() if not self.makes(move)]

    def _about(self, function: Callable[..., Any], character: Any) -> Any:
        given = self._supplied(inputs_of(function, skip=0), character)
        return authors(function, **given) if given else authors(function, character)

    def _labelled(self, name: str, character: Any) -> dict[str, Any]:
        function = getattr(self.sheet, name)
        found = self._about(function, character) if function else {}
        if not isinstance(found, Mapping):
            raise RollbookError(f"A sheet's {name} must give a dict, not a {type(found).__name__}.")
        return dict(found)

    def is_finished(self) -> bool:
        return bool(self.sheet.finished and self._about(self.sheet.finished, self.character))

    def status(self) -> dict[str, object]:
        """No lines if the status refuses the character. That is one of its `problems`."""
        try:
            return self._labelled("status", self.character)
        except Refused:
            return {}

    def problems(self, character: Any) -> dict[str, str]:
        """What these settings would not allow, by each field's path. One with no field has an empty path."""
        root = self.root if character is self.character else Spot(self.whole, character)
        found = {spot.path: text for spot in root.walk() if (text := spot.excess())}
        try:
            found |= self._labelled("check", character)
            self._labelled("status", character)
        except Refused as refusal:
            found[""] = str(refusal)
        return found

    def allowed(self, after: Any) -> Any:
        """What a player has made of the character by hand, unless it has a new problem.

        A value that is past its maximum already may come down.
        """
        known = self.problems(self.character).values()
        for problem in self.problems(after).values():
            if problem not in known:
                raise Refused(problem)
        return after


def _by_name(field: Input) -> Input:
    default = (
        field.default if field.default is REQUIRED or field.default is None else item_name(field.default)
    )
    return replace(field, kind=str, default=default, extras=(among(field),))
