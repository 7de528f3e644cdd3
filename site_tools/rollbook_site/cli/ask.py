"""`rollbook odds`, `rollbook roll` and `rollbook list`."""

import json
import textwrap
from argparse import Namespace
from pathlib import Path
from typing import Any

from rollbook_site import project
from rollbook_site.cli.progress import Progress
from rollbook_site.project import ProjectError
from rollbook_site.rules import Rules

BAR_WIDTH = 40
_EIGHTHS = " ▏▎▍▌▋▊▉"


def _ask(request: dict[str, Any]) -> dict[str, Any]:
    with Progress() as progress, Rules(project.find(Path.cwd()).rules, progress=progress) as rules:
        reply = rules.ask(request)
    if "error" in reply:
        raise ProjectError(reply["error"])
    return reply


def _request(ask: str, arguments: Namespace) -> dict[str, Any]:
    inputs: dict[str, str] = {}
    for word in arguments.inputs:
        name, equals, value = word.partition("=")
        if not equals or not name:
            raise ProjectError(
                f"{word.strip()!r} is not name=value. Put quotes round notation that has spaces."
            )
        if name in inputs:
            raise ProjectError(f"{name} is given twice.")
        inputs[name] = value
    return {"ask": ask, "rule": arguments.rule.strip(), "inputs": inputs}


def _chart(table: dict[str, Any]) -> str:
    width = max(len(name) for name, _, _ in table["rows"])
    top = max(chance for _, _, chance in table["rows"])
    lines = [table["field"]]
    for name, text, chance in table["rows"]:
        whole, part = divmod(round(8 * BAR_WIDTH * chance / top), 8)
        lines.append(f"  {name:>{width}} {text:>8} {'█' * whole}{_EIGHTHS[part]}".rstrip())
    summary = ", ".join(f"{term.lower()} {text}" for term, text in table["summary"])
    return "\n".join([*lines, f"  {summary}"] if summary else lines)


def run_odds(arguments: Namespace) -> str:
    reply = _ask(_request("odds", arguments) | {"of": arguments.of, "json": arguments.json})
    if arguments.json:
        return json.dumps(reply["data"])
    return "\n\n".join(filter(None, [reply["reading"], *map(_chart, reply["tables"]), reply["caveat"]]))


def run_roll(arguments: Namespace) -> str:
    arguments.inputs += [word for word in arguments.dice or () if "=" in word]  # Typed after the faces.
    faces = arguments.dice and " ".join(word for word in arguments.dice if "=" not in word)
    reply = _ask(_request("roll", arguments) | {"dice": faces, "seed": arguments.seed})
    if arguments.json:
        return json.dumps(reply["data"])
    return "\n".join(filter(None, [reply["reading"], *reply["lines"], f"Result: {reply['text']}"]))


def _defaults(field: dict[str, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in field["defaults"].items()) or f"{field['name']}=?"


def _range(field: dict[str, Any]) -> str:
    bounds = (
        f"{word} {field[key]}" for key, word in (("min", "from"), ("max", "to")) if field[key] is not None
    )
    return " | ".join(field["options"] or ()) or " ".join(bounds)


def run_list(arguments: Namespace) -> str:
    rules = _ask({"ask": "list", "rule": arguments.rule})["data"]
    if arguments.json:
        return json.dumps(rules)
    entries = []
    for rule in rules:
        if arguments.rule:
            inputs = [f"{_defaults(field):<22} {_range(field)}" for field in rule["inputs"]]
        else:
            inputs = [
                " ".join(_defaults(f) if len(f["defaults"]) < 2 else f"{f['name']}.*" for f in rule["inputs"])
            ]
        lines = (
            textwrap.fill(text, 100, initial_indent="  ", subsequent_indent="  ")
            for text in [rule["summary"], *inputs]
        )
        entries.append("\n".join([rule["name"], *filter(None, lines)]))
    return "\n\n".join(entries)
