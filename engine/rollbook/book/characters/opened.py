"""A sheet as one request finds it, and what its author's functions say about it."""

from collections.abc import Callable, Mapping
from typing import Any

from rollbook.book import form_values, library
from rollbook.book.widgets.saves import read_file
from rollbook.book.widgets.spec import Spec, at
from rollbook.core.errors import Refused, RollbookError, explain, unknown
from rollbook.core.inputs import Input, inputs_of
from rollbook.core.language import say
from rollbook.core.sheet import Move, among, naming_field

Request = dict[str, Any]


def authors(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Call an author's function. A fault in it names their line."""
    try:
        return function(*args, **kwargs)
    except Exception as error:
        raise explain(error) from None


class Open:
    """A sheet, with a request's settings and character."""

    def __init__(self, request: Request) -> None:
        self.spec = Spec(request["spec"], "sheet", "with", "title")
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
        if request.get("save"):
            self.character, self.log = read_file(sheet, request["save"])

    def move(self, name: str) -> Move:
        if name not in self.sheet.moves:
            raise unknown("move", name, self.sheet.moves)
        return self.sheet.moves[name]

    def _supplied(self, inputs: Mapping[str, Input], character: Any) -> dict[str, Any]:
        known = {self.sheet.character: character, self.sheet.settings: self.settings}
        return {name: known[field.kind] for name, field in inputs.items() if field.kind in known}

    def asked(self, move: Move) -> dict[str, Input]:
        """The inputs that the player gives."""
        supplied = self._supplied(move.rule.inputs, None)
        return {name: field for name, field in move.rule.inputs.items() if name not in supplied}

    def values(self, move: Move, given: Mapping[str, Any]) -> dict[str, Any]:
        asked = self.asked(move)
        for field in asked.values():
            if (listed := among(field)) and self.character and not listed.names(self.character):
                raise Refused(say("This sheet has nothing to choose for “{field}”.", field=field.label))
        return self._supplied(move.rule.inputs, self.character) | form_values.read(asked, given)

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
        found: dict[str, str] = {}
        try:
            found |= self._labelled("check", character)
            self._labelled("status", character)
        except Refused as refusal:
            found[""] = str(refusal)
        return found
