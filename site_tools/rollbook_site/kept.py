"""Replies that are kept between builds, under the content of all that they depend on."""

import json
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import rollbook
from rollbook.book.rule_files import rule_files
from rollbook.core import language
from rollbook.core.errors import RollbookError
from rollbook.entries.files import data_files
from rollbook_site.browser import cache
from rollbook_site.browser.archive import fingerprint

ENGINE = Path(rollbook.__file__).parent
MOST_BYTES = 30_000_000
Message = dict[str, Any]


def version_of(rules: Path | None) -> str:
    """Of the book's rules and data, its language, Rollbook and Python."""
    roots = [ENGINE, Path(__file__).parent, *([rules] if rules else [])]
    files = (
        {name: (root / name).read_bytes() for name in (*rule_files(root), *data_files(root))}
        for root in roots
    )
    return fingerprint(*files, json.dumps(language.chosen()), sys.version, sys.platform)


class Kept:
    """`basis` describes all that a reply depends on, but for its request, or is None if that is not known."""

    def __init__(self, basis: Callable[[], object] = lambda: None) -> None:
        self._basis = basis
        self._key = self._current_key()
        self._earlier = (self._key and cache.load(self._key)) or {}
        self._used: dict[str, bytes] = {}
        self._has_more = False

    def _current_key(self) -> str:
        return "" if (basis := self._basis()) is None else f"replies-{fingerprint(json.dumps(basis))}"

    def __contains__(self, request: Mapping[str, Any]) -> bool:
        return fingerprint(json.dumps(request)) in self._earlier

    def get(self, request: Message) -> Message | None:
        if (name := fingerprint(json.dumps(request))) not in self._earlier:
            return None
        self._used[name] = self._earlier[name]
        return dict(json.loads(self._used[name]))

    def add(self, request: Message, reply: Message) -> None:
        """An error or a warning may quote what is not in the basis, such as a table that does not roll."""
        if self._key and "error" not in reply and not reply.get("warnings"):
            self._used[fingerprint(json.dumps(request))] = json.dumps(reply).encode()
            self._has_more = True

    def save(self) -> None:
        """Not if the basis has changed meanwhile. A build goes on without a cache that it cannot write."""
        if not self._has_more or self._current_key() != self._key:
            return
        self._has_more, files, room = False, {}, MOST_BYTES
        for name, reply in [*reversed(self._used.items()), *self._earlier.items()]:
            if name not in files and len(reply) <= room:
                files[name], room = reply, room - len(reply)
        with suppress(RollbookError):
            cache.store(self._key, files)
