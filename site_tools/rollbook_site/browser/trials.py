"""Proves that a bundle answers what its widgets will ask, by running it in Pyodide."""

import json
import lzma
from collections.abc import Sequence
from typing import Any

from rollbook.core.errors import RollbookError
from rollbook_site.browser import pyodide
from rollbook_site.browser.archive import Files, fingerprint, packed, read_folder
from rollbook_site.browser.cache import load, store

Trial = tuple[str, dict[str, Any]]
"""A place in the book, and a request that it will send."""


def try_out(parts: Files, engine: Files, trials: Sequence[Trial], version: str) -> set[str]:
    """Send every request that this version has yet to answer. Return the modules that it starts with."""
    key = f"trials-{fingerprint(version, read_folder(pyodide.GUEST))}"
    passed = load(key) or {}
    places = {json.dumps(request): place for place, request in reversed(trials)}
    if requests := [request for request in reversed(places) if fingerprint(request) not in passed]:
        files = parts | {
            "python_stdlib.zip": lzma.decompress(parts["stdlib.bin"]),
            "engine": packed(engine),
            "book": lzma.decompress(parts["book.bin"]),
            "requests.json": json.dumps(requests).encode(),
        }
        outcome = pyodide.run("trial.py", files)
        if "failure.json" in outcome:
            index, message = json.loads(outcome["failure.json"])
            place = places[requests[index]]
            raise RollbookError(f"{place}: in the reader's browser this would fail. {message}")
        passed = outcome | dict.fromkeys(map(fingerprint, places), b"")
        store(key, passed)
    return set(json.loads(passed.get("loaded.json", "[]")))
