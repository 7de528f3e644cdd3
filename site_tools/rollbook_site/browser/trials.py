"""Runs a bundle in Pyodide, to prove that it answers what its widgets will ask, and agrees with the pages."""

import json
import lzma
import sys
from collections.abc import Sequence
from typing import Any

from rollbook.book.figures import Figure
from rollbook.core.errors import RollbookError
from rollbook_site.browser import pyodide
from rollbook_site.browser.archive import Files, fingerprint, packed, read_folder
from rollbook_site.browser.cache import load, store
from rollbook_site.differences import changes

Trial = tuple[str, dict[str, Any]]
"""A place in the book, and a request that it will send."""
Check = tuple[str, dict[str, Any], list[Any]]
"""A place, its fence's request, and the figures that the page shows for it."""


def try_out(
    parts: Files, engine: Files, trials: Sequence[Trial], checks: Sequence[Check], version: str
) -> set[str]:
    """Send every request that this version has yet to answer. Return the modules that it starts with."""
    key = f"trials-{fingerprint(version, read_folder(pyodide.GUEST))}"
    passed = load(key) or {}
    places = {json.dumps(request): place for place, request in reversed(trials)}
    requests = [request for request in reversed(places) if fingerprint(request) not in passed]
    due = {mark: check for check in checks if (mark := fingerprint(json.dumps(check[1:]))) not in passed}
    if requests or due:
        files = parts | {
            "python_stdlib.zip": lzma.decompress(parts["stdlib.bin"]),
            "engine": packed(engine),
            "book": lzma.decompress(parts["book.bin"]),
            "requests.json": json.dumps([requests, [json.dumps(each[1]) for each in due.values()]]).encode(),
        }
        outcome = pyodide.run("trial.py", files)
        if "failure.json" in outcome:
            index, message = json.loads(outcome["failure.json"])
            place = places[requests[index]] if requests else checks[0][0]
            raise RollbookError(f"{place}: in the reader's browser this would fail. {message}")
        for (place, _, shown), found in zip(due.values(), json.loads(outcome["figures.json"]), strict=True):
            _compare(place, shown, found, json.loads(outcome["version.json"]))
        marks = [*map(fingerprint, places), *(fingerprint(json.dumps(check[1:])) for check in checks)]
        passed = {"loaded.json": outcome["loaded.json"]} | dict.fromkeys(marks, b"")
        store(key, passed)
    return set(json.loads(passed.get("loaded.json", "[]")))


def _compare(place: str, shown: list[Any], found: list[Any], version: str) -> None:
    """A figure that the browser lacks is no fault: its fence may use what no widget needs."""
    here, there = ([Figure._make(each) for each in figures] for figures in (shown, found))
    for table in dict.fromkeys(each.table for each in here):
        sides = ({each.cell: each for each in side if each.table == table} for side in (here, there))
        for change in changes(*sides)[:1]:
            cell, before, after, _ = change.cells()
            raise RollbookError(
                f"{place}: the page and the reader's browser would disagree. {table}, {cell} is {before} in "
                f"this machine's Python {'{}.{}'.format(*sys.version_info)}, and {after} in the browser's "
                f"{version}. Pythons differ in how they round floats, as in sum([0.1] * 10), and in the "
                "order of a set. Use whole numbers or Fraction, and loop over a list or sorted(…)."
            )
