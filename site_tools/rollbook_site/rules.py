"""A book's rules, kept in a child process. Replacing it gives reloading, fresh caches and a way to stop."""

import json
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from rollbook_site import process
from rollbook_site.language import catalogue
from rollbook_site.project import CONFIGS, Project

_PATIENCE_SECONDS = 12
"""For a rule that is stuck inside one operation, where the child's own watchdog cannot run."""


class Rules:
    """`engine` is a folder to import `rollbook` from, in place of the installed one.

    `pages` gives what the book's pages hold, and is called only if the rules come to need that. `warn` is
    told of each fault that the check on exact odds finds in Rollbook.
    """

    def __init__(
        self,
        folder: Path | None,
        engine: Path | None = None,
        progress: Callable[[str], None] = lambda text: None,
        language: Mapping[str, Any] = {},
        pages: Callable[[], object] | None = None,
        warn: Callable[[str], None] = lambda text: print(f"rollbook: {text}", file=sys.stderr),
    ) -> None:
        self.folder = folder
        self.has_been_stopped = False
        self._warn = warn
        self._language = language
        self._pages = pages
        self._engine = engine
        self._progress = progress
        self._child: subprocess.Popen[str] | None = None
        self._lines: SimpleQueue[str] = SimpleQueue()
        self._failure: str | None = None
        self._is_loading = self._has_pages = False
        self._sent: list[str] = []
        self._at = 0
        """Which of the requests that were last sent the child is working on."""
        self._coming: deque[str] = deque()
        self._come: dict[str, dict[str, Any]] = {}

    @staticmethod
    def of(
        book: Project, engine: Path | None = None, progress: Callable[[str], None] = lambda text: None
    ) -> "Rules":
        """The rules of a book on disk, with its language and its tables."""

        def pages() -> object:
            from rollbook_site.contents import contents, sources

            return contents(sources(book), book.tables)

        is_book = book.rules or any((book.root / name).is_file() for name in CONFIGS)
        return Rules(
            book.rules, engine, progress, catalogue(book.root, book.language), pages if is_book else None
        )

    def __enter__(self) -> "Rules":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Start the child if there is none. It loads the rules while the caller goes on."""
        if self._child or self._failure:
            return
        self._child = process.started(self._engine)
        self._lines, self._is_loading, self._has_pages = SimpleQueue(), True, False
        threading.Thread(target=_relay, args=(self._child, self._lines), daemon=True).start()
        folder = self.folder and str(self.folder)
        self._send({"folder": folder, "language": self._language, "has_pages": bool(self._pages)})

    def foresee(self, requests: Iterable[dict[str, Any]]) -> None:
        """Have the child work on these while the caller goes on. One that is never asked has no effect."""
        unlike = {json.dumps(request): request for request in requests}
        if unlike and not self._coming and not self.load():
            self._send_pages()  # Nobody may be listening when the child comes to want them.
            self._send_requests(unlike)

    def load(self) -> str | None:
        """Wait for the rules to load, and say why they do not if they do not."""
        self.start()
        if self._is_loading:
            self._is_loading = False
            self._failure = self._receive().get("error")
        return self._failure

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """The engine's reply. Any failure is a reply with an `error`."""
        key = json.dumps(request)
        while key not in self._come:
            if error := self.load():
                return {"error": error}
            if not self._coming:
                self._send_requests({key: request})
            answered, reply = self._coming.popleft(), self._receive()
            self._come[self._sent[self._at] if "ended" in reply else answered] = reply
        for fault in self._come[key].get("faults", ()):
            self._warn(fault)
        return self._come.pop(key)

    def _send_requests(self, requests: dict[str, dict[str, Any]]) -> None:
        self._send(list(requests.values()))
        self._sent, self._at = list(requests), 0
        self._coming.extend(requests)

    def _send_pages(self) -> None:
        if self._pages and not self._has_pages:
            self._has_pages = True
            self._send(self._pages())

    def _send(self, message: object) -> None:
        assert self._child
        assert self._child.stdin
        # If the child has died, `_receive` reports it. Windows calls that an invalid argument.
        with suppress(OSError):
            print(json.dumps(message), file=self._child.stdin, flush=True)

    def _receive(self) -> dict[str, Any]:
        while True:
            try:
                line = self._lines.get(timeout=_PATIENCE_SECONDS)
                cause = "The rules crashed Python. A rule may use at most 900 MB of memory."
            except Empty:
                line, cause = "", f"A rule gave no answer in {_PATIENCE_SECONDS} seconds, so it was stopped."
            reply: dict[str, Any] = json.loads(line) if line else {"error": cause, "ended": True}
            if "progress" in reply:
                self._progress(reply["progress"])
            elif reply.keys() == {"at"}:
                self._at = reply["at"]
            elif "wants_pages" in reply:
                self._send_pages()
            elif "busy" not in reply:
                if reply.get("ended"):
                    self.has_been_stopped = True
                    self.close()
                return reply

    def close(self) -> None:
        child, self._child, self._failure = self._child, None, None
        self._coming.clear()
        if child:
            child.kill()
            child.wait()
            with suppress(OSError):
                assert child.stdin
                child.stdin.close()


def _relay(child: "subprocess.Popen[str]", lines: SimpleQueue[str]) -> None:
    assert child.stdout
    with child.stdout:
        for line in child.stdout:
            lines.put(line if line.endswith("\n") else "")
    lines.put("")
