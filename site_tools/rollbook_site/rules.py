"""A book's rules, kept in a child process. Replacing it gives reloading, fresh caches and a way to stop."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

_PATIENCE_SECONDS = 12
"""For a rule that is stuck inside one operation, where the child's own watchdog cannot run."""


class Rules:
    """`engine` is a folder to import `rollbook` from, in place of the installed one."""

    def __init__(
        self,
        folder: Path | None,
        engine: Path | None = None,
        progress: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.folder = folder
        self._engine = engine
        self._progress = progress
        self._child: subprocess.Popen[str] | None = None
        self._lines: SimpleQueue[str] = SimpleQueue()
        self._failure: str | None = None

    def __enter__(self) -> "Rules":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def load(self) -> str | None:
        """Start the child if there is none, and say why the rules do not load if they do not."""
        if not self._child and not self._failure:
            paths = [str(path) for path in (self._engine, os.environ.get("PYTHONPATH")) if path]
            self._child = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("child.py")), str(self.folder or "")],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="utf-8",
                env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(paths)},
            )
            self._lines = SimpleQueue()
            threading.Thread(target=_relay, args=(self._child, self._lines), daemon=True).start()
            self._failure = self._receive().get("error")
        return self._failure

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """The engine's reply. Any failure is a reply with an `error`."""
        if error := self.load():
            return {"error": error}
        assert self._child
        assert self._child.stdin
        with suppress(BrokenPipeError):  # The child has died, which `_receive` reports.
            print(json.dumps(request), file=self._child.stdin, flush=True)
        return self._receive()

    def _receive(self) -> dict[str, Any]:
        while True:
            try:
                line = self._lines.get(timeout=_PATIENCE_SECONDS)
                cause = "The rules crashed Python. A rule may use at most 900 MB of memory."
            except Empty:
                line, cause = "", f"A rule gave no answer in {_PATIENCE_SECONDS} seconds, so it was stopped."
            reply: dict[str, Any] = json.loads(line) if line else {"error": cause, "ended": True}
            if "progress" not in reply:
                if reply.get("ended"):
                    self.close()
                return reply
            self._progress(reply["progress"])

    def close(self) -> None:
        child, self._child, self._failure = self._child, None, None
        if child:
            child.kill()
            child.wait()
            with suppress(BrokenPipeError):
                assert child.stdin
                child.stdin.close()


def _relay(child: "subprocess.Popen[str]", lines: SimpleQueue[str]) -> None:
    assert child.stdout
    with child.stdout:
        for line in child.stdout:
            lines.put(line if line.endswith("\n") else "")
    lines.put("")
