"""Pieces of work that do not depend on each other, so that a host may share them among its cores."""

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple


class Job(NamedTuple):
    work: Callable[[], Any]
    within: Callable[[], AbstractContextManager[object]] = nullcontext
    """The rules under which it is done, and to which the classes in its result belong."""
    given: tuple[object, ...] = ()
    """What its result may refer to that must not be copied."""


def in_turn(jobs: Sequence[Job]) -> Generator[Any, None, None]:
    for job in jobs:
        with job.within():
            found = job.work()
        yield found


spread = in_turn
"""Gives each job's result in order, or raises its error. The host puts its own here."""
