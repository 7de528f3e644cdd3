"""`rollbook tables`: each table in a book's pages, with how it was read or why it was left."""

import json
from argparse import Namespace
from itertools import groupby
from pathlib import Path
from typing import Any

from rollbook_site import project
from rollbook_site.contents import every_table, sources
from rollbook_site.project import ProjectError
from rollbook_site.rules import Rules

_OFF = "Tables with no fence are switched off in this book."


def _entries() -> list[dict[str, Any]]:
    book = project.find(Path.cwd())
    if not book.docs.is_dir():
        raise ProjectError("There is no book here. Run this in the folder that holds mkdocs.yml.")
    found = every_table(sources(book), book.tables)
    with Rules.of(book) as rules:
        reply = rules.ask({"ask": "tables.list"})
    if "error" in reply:
        raise ProjectError(reply["error"])
    readings = iter(reply["grids"])
    entries: list[dict[str, Any]] = []
    for each in found:
        reading: dict[str, Any] = next(readings) if each.grid else {"left": each.fault or _OFF}
        if "left" in reading:
            why = f"{each.fault} {reading['left']}".strip() if each.grid else reading["left"]
            entries.append({"page": each.page, "line": each.lines[0], "left": why})
        for table in reading.get("tables", ()):
            dice = " or ".join(reversed(table["dice"]))
            entries.append(
                {
                    "page": each.page,
                    "line": each.lines[table["row"]],
                    "name": table["name"],
                    "full_name": table["full_name"],
                    "dice": dice
                    if table["modifier"] is None
                    else f"{dice} + {table['modifier'] or 'a modifier'}",
                    "inferred": table["inferred"],
                    "rows": len(table["rows"]),
                    "columns": table["columns"],
                }
                | ({"fault": table["fault"]} if table["fault"] else {})
            )
    return entries


def _line(entry: dict[str, Any]) -> str:
    if "left" in entry:
        return f"{entry['line']:>6}  left: {entry['left']}"
    facts = [
        f"{entry['dice']} (inferred)" if entry["inferred"] else entry["dice"],
        f"{entry['rows']} row{'s' * (entry['rows'] != 1)}",
        *["each column separately"] * (entry["columns"] == "separate"),
    ]
    return f"{entry['line']:>6}  {entry['full_name']}: {', '.join(facts)}" + (
        f"\n        fault: {entry['fault']}" if "fault" in entry else ""
    )


def run_tables(arguments: Namespace) -> str:
    entries = _entries()
    if arguments.json:
        return json.dumps(entries)
    pages = (
        "\n".join([page, *map(_line, own)]) for page, own in groupby(entries, lambda entry: entry["page"])
    )
    left = sum("left" in entry for entry in entries)
    inferred = sum(entry.get("inferred", False) for entry in entries)
    return "\n\n".join(
        [
            *pages,
            f"Tables that roll: {len(entries) - left}, with {inferred} inferred. Left as they are: {left}.",
        ]
    )
