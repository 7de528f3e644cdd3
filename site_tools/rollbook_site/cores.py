"""Sharing jobs among the machine's cores, by forking the process that holds the rules.

A helper's work only saves time. Whatever it fails at, or cannot hand back unchanged, is done again by the
process that forked it, so results and errors are the same on any number of cores.
"""

import io
import mmap
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import Any, NoReturn

from rollbook.book.jobs import Job, in_turn
from rollbook.core import limits, progress
from rollbook.core.errors import DISAGREEMENT
from rollbook.core.language import say
from rollbook.core.odds import Odds
from rollbook.core.values import Token

MOST_CORES = 8
BYTES_FOR_EACH = 2_000_000_000
"""Over twice what one process may use."""
NAP_SECONDS = 0.03
"""Work that is over sooner than this is better left to one process, whose jobs share their states."""
_NOBODY, _OWN = 0, 1


def core_count() -> int:
    if not hasattr(os, "fork"):
        return 1
    if (asked := os.environ.get("ROLLBOOK_CORES", "").strip()).isdecimal():
        return min(max(int(asked), 1), 64)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return max(1, min(cores, MOST_CORES, round(memory / BYTES_FOR_EACH)))


class Cores:
    """A pipe holds a byte for each idle core, so that fences and their cells draw on one stock.

    `surroundings` describes what the rules have imported. A helper that changes it gives up, so that the
    first process comes to know.
    """

    def __init__(self, count: int, surroundings: Callable[[], object]) -> None:
        self.surroundings = surroundings
        self._has_several, self._first, self._has_lent = count > 1, os.getpid(), False
        if self._has_several:
            self._idle, self._back = os.pipe()
            os.set_blocking(self._idle, False)
            os.write(self._back, bytes(count - 1))

    def take(self) -> bool:
        with suppress(BlockingIOError):
            if self._has_lent:
                os.read(self._idle, 1)
                self._has_lent = False
            return bool(os.read(self._idle, 1))
        return False

    def give_back(self) -> None:
        os.write(self._back, bytes(1))

    def lend(self) -> None:
        """While the first process waits for a long fence, that may use its core."""
        if not self._has_lent and os.getpid() == self._first:
            self._has_lent = True
            self.give_back()

    def spread(
        self, jobs: Sequence[Job], starting: Callable[[int], None] = lambda index: None
    ) -> Generator[Any, None, None]:
        """`starting` is told of each job that this process does itself."""
        if not self._has_several or len(jobs) < 2:
            for index, job in enumerate(jobs):
                starting(index)
                yield from in_turn([job])
            return
        team = _Team(self, jobs, starting)
        try:
            yield from map(team.result, range(len(jobs)))
        finally:
            team.dismiss()


class _Team:
    """Each process takes the first job that nobody has. If two take the same one, only time is lost."""

    def __init__(self, cores: Cores, jobs: Sequence[Job], starting: Callable[[int], None]) -> None:
        self._cores, self._jobs, self._starting = cores, jobs, starting
        self._takers = mmap.mmap(-1, len(jobs))
        self._helpers: dict[int, int] = {}
        """Each one's process, by its number among the takers."""
        self._gone = {_OWN}
        self._post: SimpleQueue[tuple[int, bytes] | int] = SimpleQueue()
        self._sent: dict[int, bytes] = {}
        self._found: dict[int, Any] = {}
        self._errors: dict[int, Exception] = {}

    def result(self, index: int) -> Any:
        while index not in self._found:
            self._collect()
            if index in self._errors:
                raise self._errors[index]
            if index in self._sent:
                self._unpack(index)
            elif self._takers[index] in self._gone:
                self._do(index)
            elif (free := self._free()) >= 0 and not self._errors:
                self._do(free)
            else:
                self._cores.lend()
                progress.report(say("Working out the odds"))
                self._collect(0.2)
        return self._found.pop(index)

    def _free(self) -> int:
        return self._takers.find(bytes([_NOBODY]), 0)

    def _do(self, index: int) -> None:
        self._takers[index] = _OWN
        while self._gone == {_OWN} and len(self._helpers) < len(self._jobs) - index - 1 and self._hire():
            pass
        self._starting(index)
        try:
            (self._found[index],) = in_turn([self._jobs[index]])
        except Exception as error:  # An earlier job's error comes first.
            self._errors[index] = error

    def _unpack(self, index: int) -> None:
        job, packed = self._jobs[index], self._sent.pop(index)
        try:
            with job.within():
                self._found[index] = _Unpickler(packed, job).load()
        except Exception:
            self._do(index)

    def _collect(self, seconds: float = 0) -> None:
        with suppress(Empty):
            while True:
                letter, seconds = self._post.get(timeout=seconds), 0
                if isinstance(letter, int):
                    self._gone.add(letter)
                else:
                    self._sent[letter[0]] = letter[1]

    def _hire(self) -> bool:
        if self._free() < 0 or not self._cores.take():
            return False
        number, parent = _OWN + 1 + len(self._helpers), os.getpid()
        sys.stderr.flush()
        reading, writing = os.pipe()
        try:
            with warnings.catch_warnings(action="ignore"):  # A helper touches nothing that the threads lock.
                helper = os.fork()
        except OSError:
            helper = -1  # The listener finds that it has gone.
        if not helper:
            self._help(number, parent, writing)
        os.close(writing)
        self._helpers[number] = helper
        threading.Thread(target=self._listen, args=(number, reading), daemon=True).start()
        return helper > 0

    def _listen(self, number: int, reading: int) -> None:
        with open(reading, "rb") as pipe, suppress(EOFError, pickle.UnpicklingError, MemoryError):
            while True:
                self._post.put(pickle.load(pipe))
        self._cores.give_back()
        self._post.put(number)

    def _help(self, number: int, parent: int, writing: int) -> NoReturn:
        def go_on(_: str = "") -> None:
            """The timer's signal ends a helper whose rule is stuck."""
            if os.getppid() != parent:
                os._exit(0)
            signal.setitimer(signal.ITIMER_PROF, limits.SECONDS)

        try:
            time.sleep(NAP_SECONDS)
            progress.listen(go_on)
            warnings.filterwarnings("always", DISAGREEMENT)
            surroundings = self._cores.surroundings()
            with open(writing, "wb") as pipe, warnings.catch_warnings(record=True) as warned:
                while (index := self._free()) >= 0:
                    self._takers[index], job = number, self._jobs[index]
                    go_on()
                    with job.within():
                        _Pickler(packed := io.BytesIO(), job).dump(job.work())
                    if warned or self._cores.surroundings() != surroundings:
                        break
                    pickle.dump((index, packed.getvalue()), pipe)
                    pipe.flush()
        finally:
            os._exit(0)

    def dismiss(self) -> None:
        for helper in self._helpers.values():
            if helper > 0:
                os.kill(helper, signal.SIGKILL)
                os.waitpid(helper, 0)


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, job: Job) -> None:
        super().__init__(file)
        self._given = {id(each): number for number, each in enumerate(job.given)}

    def persistent_id(self, value: object) -> int | None:
        return self._given.get(id(value))

    def reducer_override(self, value: object) -> Any:
        kind = type(value)
        if isinstance(value, Token):
            raise pickle.PicklingError("A copy would not equal it.")
        if not isinstance(value, Odds):
            return NotImplemented
        # What odds have cached may hold addresses.
        own = {n: each for n, each in vars(value).items() if type(getattr(kind, n, 0)) is not cached_property}
        return object.__new__, (kind,), own


class _Unpickler(pickle.Unpickler):
    def __init__(self, packed: bytes, job: Job) -> None:
        super().__init__(io.BytesIO(packed))
        self._given = job.given

    def persistent_load(self, number: int) -> object:
        return self._given[number]
