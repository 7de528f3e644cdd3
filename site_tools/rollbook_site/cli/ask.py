"""`rollbook odds`, `rollbook strategy`, `rollbook roll` and `rollbook list`."""

import csv
import io
import json
import re
import sys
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
_FENCE_KEYS = ("chance", "mean", "median", "of", "given", "aim", "exact", "estimate")
_SET = "set "


def _ask(request: dict[str, Any]) -> dict[str, Any]:
    with Progress() as progress, Rules.of(project.find(Path.cwd()), progress=progress) as rules:
        reply = rules.ask(request)
    if "error" in reply:
        raise ProjectError(reply["error"])
    return reply


def _settings(words: list[str]) -> dict[str, str]:
    inputs: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not equals or not name:
            advice = "" if word.startswith(_SET) else " Put quotes round notation that has spaces."
            raise ProjectError(f"{word.removeprefix(_SET).strip()!r} is not name=value.{advice}")
        if name in inputs:
            raise ProjectError(f"{name.removeprefix(_SET)} is given twice.")
        inputs[name] = value
    return inputs


def _request(ask: str, arguments: Namespace) -> dict[str, Any]:
    return {"ask": ask, "rule": arguments.rule.strip(), "inputs": _settings(arguments.inputs)}


def _chart(chart: dict[str, Any]) -> str:
    names, texts, chances = zip(*chart["bars"], strict=True)
    name_width, text_width, top = max(map(len, names)), max(8, *map(len, texts)), max(chances)
    lines = [chart["field"]]
    for name, text, chance in chart["bars"]:
        whole, part = divmod(round(8 * BAR_WIDTH * chance / top), 8)
        lines.append(f"  {name:>{name_width}} {text:>{text_width}} {'█' * whole}{_EIGHTHS[part]}".rstrip())
    return "\n".join([*lines, f"  {chart['summary']}"] if chart["summary"] else lines)


def _grid(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.rjust, row, widths)) for row in rows)
    return "\n".join(f"  {line}".rstrip() for line in lines)


def _text(part: str | dict[str, Any]) -> str:
    return part if isinstance(part, str) else _grid(part["grid"]) if "grid" in part else _chart(part)


def _csv_field(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula, so that gets an apostrophe."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
    return f"'{text}" if isinstance(text, str) and text.startswith(tuple("=+-@\t\r")) else text


def _csv(rows: list[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(name for row in rows for name in row), lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _csv_field(value) for name, value in row.items()} for row in rows)
    return text.getvalue().removesuffix("\n")


def _keys(arguments: Namespace) -> dict[str, Any]:
    """Options as a fence's keys. Constants go among the inputs."""
    keys = {key: value for key in _FENCE_KEYS if (value := getattr(arguments, key, None)) is not None}
    for key in ("mean", "median"):
        if "=" in keys.get(key, ""):  # It named no field, and took the next input for one.
            arguments.inputs.append(keys[key])
            keys[key] = ""
    arguments.inputs += [_SET + word for word in arguments.set]
    return keys


def run_strategy(arguments: Namespace) -> str:
    keys = _keys(arguments) | {"at": _settings(arguments.at), "ask": arguments.ask or ""}
    for side in ("rows", "columns"):
        if text := getattr(arguments, side):
            keys[side] = _settings([text]) if "=" in text else text
    asked = {"keys": keys, "json": arguments.json, "worths": arguments.worths}
    reply = _ask(_request("strategy", arguments) | asked)
    return json.dumps(reply["data"]) if arguments.json else "\n\n".join(map(_text, reply["parts"]))


def run_odds(arguments: Namespace) -> str:
    keys = _keys(arguments)
    if arguments.baseline:
        keys["baseline"] = "first" if arguments.baseline == ["first"] else _settings(arguments.baseline)
    versus = [
        [re.sub("^--set=", _SET, word) for word in side.split("\n") if word] for side in arguments.versus
    ]
    for side in versus:
        _settings(side if side and side[0].startswith(_SET) else side[1:])
    asked = {"keys": keys, "form": arguments.form, "near": arguments.near, "versus": versus}
    reply = _ask(_request("odds", arguments) | asked)
    reason = reply.get("reason") and f"Why this is an estimate: {reply['reason']}"
    if arguments.form:
        for remark in filter(None, [reply["assumed"], reason]):
            print(remark, file=sys.stderr)
        return json.dumps(reply["data"]) if arguments.form == "json" else _csv(reply["data"])
    return "\n\n".join(map(_text, filter(None, [*reply["parts"], reason])))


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
