"""Roll after roll of an author's own function. The seed comes from what is asked, so every machine agrees."""

import gc
import inspect
import random
import sys
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import islice
from types import FrameType
from typing import Any

from rollbook.core.errors import REPEATABLE, Place, RollbookError, Unending, called, explain, is_authors
from rollbook.core.roll import Roll
from rollbook.core.rule import Rule
from rollbook.core.values import as_result, identity, label
from rollbook.rolling.lean import LeanDice
from rollbook.rolling.narrating import Narrating

UNFINISHED: Any = object()
"""Stands for the result of a roll that took too long to finish."""

_CLOCK = frozenset(["now", "today", "utcnow"])
_CHANCE = frozenset(["getrandom", "urandom"])


class _Narrated(Narrating, LeanDice):
    _roll = Roll


class Sampler:
    def __init__(self, rule: Rule[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.rule, self.args, self.kwargs = rule, args, kwargs
        given = [*map(label, args), *(f"{name}={label(value)}" for name, value in kwargs.items())]
        self.seed = int.from_bytes(f"{rule.name}({', '.join(given)})".encode(errors="replace"))
        code = inspect.unwrap(rule.function).__code__
        self.place = Place(code.co_filename, rule.function.__module__, code.co_firstlineno)

    def results(self, dice: LeanDice, may_not_finish: bool = False) -> Iterator[Any]:
        """It raises the rule's own error, with the dice that led to it."""
        rule, args, kwargs, done = self.rule, self.args, self.kwargs, 0
        while True:
            try:
                result = dice._call(rule, args, kwargs)
                if dice.stopped:  # The rule caught what was meant to stop it.
                    raise dice.stopped
            except (Exception, SystemExit) as error:
                if not (may_not_finish and isinstance(error, Unending | RecursionError)):
                    raise self._explained(error, dice, done) from None
                result = UNFINISHED
            dice.start_again()
            done += 1
            yield result if type(result) is int or result is UNFINISHED else self._plain(result)

    def _plain(self, result: Any) -> Any:
        try:
            return as_result(result)
        except RollbookError as error:
            raise explain(error, called(self.rule, self.args, self.kwargs), place=self.place) from None

    def _explained(self, error: BaseException, dice: LeanDice, done: int) -> RollbookError:
        if isinstance(dice, _Narrated):
            return dice.explained(error)
        try:
            list(islice(self.results(_Narrated(self.seed), may_not_finish=True), done + 1))
        except RollbookError as told:
            return told
        return explain(error)

    def check_repeatable(self, keys: Sequence[Hashable]) -> None:
        """Make the first rolls again, whose results had these identities. The first two are watched."""
        again = (key_of(each) for each in self.results(LeanDice(self.seed), may_not_finish=True))
        with _watching_calls():
            repeated = list(islice(again, min(2, len(keys))))
        if [*repeated, *islice(again, len(keys) - len(repeated))] != list(keys):
            raise explain(RollbookError(f"The same dice gave two results. {REPEATABLE}"), place=self.place)

    @contextmanager
    def without_other_chance(self, names: Iterable[str] = ()) -> Iterator[None]:
        """Whatever uses Python's own generator leaves its mark on that.

        To watch every call is slow, so it is done only if the rule has `names` like the clock's.
        """
        before = random.getstate()
        with nullcontext() if (_CLOCK | _CHANCE).isdisjoint(names) else _watching_calls():
            yield
        if random.getstate() != before:
            raise explain(
                RollbookError(f"This rule uses random, or calls what does. {REPEATABLE}"), place=self.place
            )


def key_of(result: Any) -> Hashable:
    return result if result is UNFINISHED else identity(result)  # type: ignore[no-any-return]


@contextmanager
def _watching_calls() -> Iterator[None]:
    """Refuse a call, by whatever name, to the system's chance or the clock."""
    found: list[RollbookError] = []

    def watch(frame: FrameType, event: str, callee: Any) -> None:
        if event != "c_call" or found:
            return
        is_clock = callee.__module__ == "time" or (
            callee.__name__ in _CLOCK and "date" in callee.__qualname__
        )
        if callee.__name__ in _CHANCE or (is_clock and is_authors(frame.f_globals.get("__name__", ""))):
            while frame.f_back and not is_authors(frame.f_globals.get("__name__", "")):
                frame = frame.f_back
            place = Place(frame.f_code.co_filename, frame.f_globals.get("__name__", ""), frame.f_lineno)
            found.append(
                explain(RollbookError(f"This rule calls {callee.__name__}(). {REPEATABLE}"), place=place)
            )

    is_free, is_collecting = not sys.getprofile(), gc.isenabled()
    gc.disable()  # What a collection calls is not the rule's doing.
    if is_free:
        sys.setprofile(watch)
    try:
        yield
    finally:
        if is_free:
            sys.setprofile(None)
        if is_collecting:
            gc.enable()
    if found:
        raise found[0]
