"""The process in which rules run on the host.

Its first line of input says what to load. Each later one is a list of requests, which get a line of reply
each and in order, or else what the book's pages hold. It says which request of the list it is `at`, in case
that one is its end.
"""

import faulthandler
import gc
import json
import os
import sys
import threading
import time
import traceback
from functools import partial
from typing import Any

MEMORY_BYTES = 900_000_000
STUCK_SECONDS = 14
"""A little longer than a parent that is still there would wait."""


class Watchdog(threading.Thread):
    """Ends the process when a rule shows no sign of progress, and says where it was."""

    def __init__(self, send: Any, seconds: float) -> None:
        super().__init__(daemon=True)
        self._send = send
        self._seconds = seconds
        self._since: float | None = None
        self._nowhere = os.open(os.devnull, os.O_WRONLY)
        self._lock = threading.Lock()

    def wind(self) -> None:
        self._since = time.process_time()  # Not the wall clock, so a busy machine stops nothing.
        self._set_timer()

    def rest(self) -> None:
        with self._lock:
            self._since = None
            faulthandler.cancel_dump_traceback_later()

    def _set_timer(self) -> None:
        """A rule that is stuck inside one operation holds up this thread, but not that timer."""
        with self._lock:
            if self._since is not None:
                faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True, file=self._nowhere)

    def run(self) -> None:
        try:
            self._watch()
        finally:  # Sending fails once the parent is gone.
            os._exit(1)

    def _watch(self) -> None:
        told = 0.0
        while (since := self._since) is None or time.process_time() - since < self._seconds:
            time.sleep(0.2)
            self._set_timer()
            if since is not None and time.process_time() - max(told, since) > 0.5:
                told = time.process_time()
                self._send({"busy": True})  # So that a slow machine is not taken for a stuck rule.
        frames = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0])
        places = (
            f"{frame.f_globals['__name__'].replace('.', '/')}.py, line {line}: "
            for frame, line in frames
            if frame.f_globals.get("__name__", "").startswith(("rules.", "rollbook.games."))
        )
        cause = f"The rule ran for {self._seconds} seconds without returning, so it was stopped."
        self._send({"error": f"{next(places, '')}{cause} Look for a loop that never ends.", "ended": True})


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # What a rule prints is for its author, and must not be taken for a reply.
    sys.stdout = sys.stderr  # This one escapes what the terminal's encoding lacks, where that one would fail.
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(
            resource.RLIMIT_DATA, (MEMORY_BYTES if hard < 0 else min(hard, MEMORY_BYTES), hard)
        )

    gc.disable()  # Importing makes many objects, and no garbage.
    from rollbook import RollbookError
    from rollbook.book import jobs, requests
    from rollbook.book.library import Library
    from rollbook.core import language, limits, progress
    from rollbook_site import basis, cores

    gc.freeze()
    gc.enable()

    def send(message: dict[str, Any]) -> None:
        replies.write(json.dumps(message) + "\n")
        replies.flush()

    def report(text: str) -> None:
        watchdog.wind()
        send({"progress": text})

    messages = map(json.loads, sys.stdin)
    known_pages: Any = {}
    own_process = os.getpid()

    def starting(index: int) -> None:
        watchdog.wind()
        send({"at": index})

    def answer(request: dict[str, Any]) -> dict[str, Any]:
        if request["ask"] == "basis":
            return basis.answer(library, imported)
        if request["ask"].startswith("privacy."):
            from rollbook_site.privacy import questions

            return questions.answer(library, request)
        return requests.answer(library, request)

    def pages() -> Any:
        if not known_pages:
            if os.getpid() != own_process:
                os._exit(0)  # It is a helper, and this job is left to the process that can ask.
            send({"wants_pages": True})
            known_pages.update(next(messages))
        return known_pages

    if not (start := next(messages, None)):
        return None
    language.choose(start["language"])
    watchdog = Watchdog(send, limits.SECONDS)
    watchdog.start()
    watchdog.wind()
    progress.listen(report)
    imported = set(sys.modules)
    machine = cores.Cores(cores.core_count(), partial(basis.surroundings, imported))
    try:
        library = Library(pages=pages if start["has_pages"] else None).open(start["folder"]).load()
    except RollbookError as error:
        return send({"error": str(error), "ended": True})
    send({})
    jobs.spread = machine.spread
    watchdog.rest()
    for message in messages:
        if isinstance(message, dict):
            known_pages.update(message)
            continue
        for reply in machine.spread([jobs.Job(partial(answer, each)) for each in message], starting):
            send(reply)
        watchdog.rest()
    return None


if __name__ == "__main__":
    try:
        main()
    except (KeyboardInterrupt, OSError):
        os._exit(1)
