"""What the command line asks: a roll, and the list of rules."""

from typing import Any

from rollbook.book.form_values import as_text, flatten
from rollbook.book.library import Library
from rollbook.book.outcome import Outcome
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import REQUIRED, Input
from rollbook.core.values import fields, label, to_data


def roll(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    rule = library.find_rule(request["rule"])
    outcome = Outcome.of(rule, rule.read(request["inputs"]), request, asking=False)
    if outcome.need:
        raise RollbookError(outcome.need)
    data = {name: to_data(value) for name, value in fields(outcome.result).items()}
    return {
        "reading": library.read_aloud(rule),
        "lines": outcome.lines(),
        "text": label(outcome.result),
        "data": data,
    }


def _input(field: Input) -> dict[str, Any]:
    options = field.options()
    return {
        "name": field.name,
        "required": field.default is REQUIRED,
        "defaults": {} if field.default is REQUIRED else flatten({field.name: field.default}),
        "min": field.bounds.low,
        "max": field.bounds.high,
        "options": options and list(map(as_text, options)),
    }


def rules(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    chosen = (
        {request["rule"]: library.find_rule(request["rule"])} if request.get("rule") else library.listing()
    )
    listed = sorted(
        chosen.items(), key=lambda item: (item[1].function.__module__.startswith("rollbook.games"), item[0])
    )
    return {
        "data": [
            {"name": n, "summary": r.summary, "inputs": list(map(_input, r.inputs.values()))}
            for n, r in listed
        ]
    }
