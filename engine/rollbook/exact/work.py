"""One request for odds: the rules that it has met, and the passes that close in on an open-ended one."""

import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

from rollbook import limits
from rollbook.cache import Cache
from rollbook.dice import Ending, Step
from rollbook.errors import RollbookError, TooBig
from rollbook.exact import loops, turns
from rollbook.exact.budget import Budget
from rollbook.exact.replay import SHALLOW, Abandon, call_key, explore, succeeded
from rollbook.odds import Odds
from rollbook.values import NotPlain

if TYPE_CHECKING:
    from rollbook.rule import Rule

T = TypeVar("T")
Memory = Cache[Odds[Any]]
_memory: ContextVar[Memory | None] = ContextVar("memory", default=None)
_running: ContextVar["Work | None"] = ContextVar("running", default=None)
_NOTHING: Odds[Any] = Odds([], [], 1)
_FRAMES_PER_CALL = 16


def new_memory() -> Memory:
    return Cache(150_000)


@contextmanager
def remembering(memory: Memory | None = None) -> Iterator[Memory]:
    """Share rules' results within a block.

    They are forgotten afterwards, since a program may change a constant or a helper between two calls. Only
    a process that is replaced whenever a rule changes passes a `memory` of its own to keep.
    """
    memory = memory or _memory.get() or new_memory()
    token = _memory.set(memory)
    try:
        yield memory
    finally:
        _memory.reset(token)


def is_running() -> bool:
    return _running.get() is not None


class _TooDeep(BaseException):
    """Calls have nested past the depth that is always followed."""


class Work:
    """A call that is met again while it runs, or too deep, gives its odds from the pass before."""

    def __init__(self, memory: Memory, budget: Budget) -> None:
        self.memory = memory
        self.budget = budget
        self.precision = 1e-12
        self.open_ended: set[object] = set()
        self.deepest: int | None = None
        self.calling: set[Hashable] = set()
        self.unfinished: dict[Hashable, Odds[Any]] = {}
        self.guesses: dict[Hashable, Odds[Any]] = {}
        self.guessed = False

    def spend(self, replays: float) -> None:
        try:
            self.budget.spend(replays)
        except TooBig as error:
            raise Abandon(error) from None

    def _remember(self, key: Hashable | None, find: Callable[[], Odds[T]]) -> Odds[T]:
        if key is None:
            return find()
        odds = self.memory.get(key)
        if odds is None:
            odds = self.unfinished.get(key)
        if odds is not None:
            return odds
        if key in self.calling or len(self.calling) >= (self.deepest or limits.DEPTH):
            if key not in self.calling and not self.deepest:
                raise _TooDeep
            self.guessed = True
            return self.guesses.get(key, _NOTHING)
        self.calling.add(key)
        try:
            odds = find()
        finally:
            self.calling.discard(key)
        self.budget.spend(len(odds.weights) * (odds.out_of.bit_length() / 4_000) ** 2)
        if sum(odds.weights) == odds.out_of:
            return self.memory.keep(key, odds, _size(odds))
        self.unfinished[key] = odds
        return odds

    def results(
        self, rule: "Rule[..., T]", args: tuple[Any, ...], kwargs: dict[str, Any], key: Hashable = None
    ) -> Odds[T]:
        if key is None and rule.remembered:
            key = call_key(rule, args, kwargs)
        return self._remember(key, lambda: explore(self, rule.function, args, kwargs))

    def combine(self, operator: Callable[[Any, Any], T], rule: "Rule[..., Any]", *inputs: Any) -> Odds[T]:
        left, right = (succeeded(self.results(rule, (each,), {})) for each in inputs)
        bits = left.out_of.bit_length() * right.out_of.bit_length()
        self.budget.spend(len(left.weights) * len(right.weights) * (1 + bits / 200_000) / 20)
        found: dict[T, int] = {}
        for a, x in zip(left.results, left.weights, strict=True):
            for b, y in zip(right.results, right.weights, strict=True):
                result = operator(a, b)
                found[result] = found.get(result, 0) + x * y
        return Odds(list(found), list(found.values()), left.out_of * right.out_of, left.error + right.error)

    def rows(self, step: Step, fixed: tuple[Any, ...]) -> Callable[..., Odds[Any]]:
        function = getattr(step, "function", step)
        return lambda *state: explore(self, function, (*state, *fixed), {})

    def loop(self, step: Step, state: Hashable, fixed: tuple[Any, ...], counted: bool) -> Odds[Any]:
        key = _step_key(step, (state, fixed, counted))
        return self._remember(
            key, lambda: loops.follow(self.rows(step, fixed), state, counted, self.precision, self.budget)
        )

    def turns(
        self, strike: Step, first: Any, second: Any, fixed: tuple[Any, ...], stance: Any, count_to: int
    ) -> Odds[Ending]:
        return turns.solve(self.rows(strike, fixed), first, second, stance, count_to, self.budget)

    def finish(self, rule: "Rule[..., T]", inputs: dict[str, Any], key: Hashable) -> Odds[T]:
        """Pass over the rule until its tail is well under the limit, which leaves room for rounding."""
        before, stalls = 1.0, 0
        while stalls < 8:
            self.guesses, self.unfinished, self.guessed = self.unfinished, {}, False
            try:
                odds = succeeded(self.results(rule, (), inputs, key if rule.remembered else None))
            except _TooDeep:
                self.deepest = SHALLOW
                continue
            tail = float(odds.tail)
            if tail < limits.TAIL / 10:
                return odds
            if not self.guessed or tail > 0.9999 * before:
                stalls += 1
                self.precision /= 100
                self.deepest = self.deepest and min(2 * self.deepest, limits.DEPTH)
            before = tail
        raise TooBig(
            f"{rule.name} is still going in {before:.2%} of rolls after {limits.DEPTH} nested calls, so it may "
            "never end. Write the repetition with dice.loop, which can say so."
        )


def _step_key(step: Step, inputs: tuple[Any, ...]) -> Hashable | None:
    """A key for a loop whose step depends on nothing but its arguments."""
    function = getattr(step, "function", step)
    if "<locals>" in getattr(function, "__qualname__", "<locals>"):
        return None
    try:
        return call_key(function, inputs, {})
    except NotPlain:
        return None


def _size(odds: Odds[Any]) -> int:
    return 5 + len(odds.weights) * (1 + odds.out_of.bit_length() // 2_000)


@contextmanager
def _working() -> Iterator[Work]:
    outer = _running.get()
    frames = sys.getrecursionlimit()
    sys.setrecursionlimit(max(frames, 1_000 + _FRAMES_PER_CALL * limits.DEPTH))
    with remembering() as memory:
        work = Work(memory, outer.budget if outer else Budget())
        token = _running.set(work)
        try:
            yield work
        except Abandon as abandon:
            raise abandon.reason or RollbookError("A roll was used outside the rule that threw it.") from None
        finally:
            _running.reset(token)
            sys.setrecursionlimit(frames)


def odds(rule: "Rule[..., T]", inputs: dict[str, Any]) -> Odds[T]:
    key = call_key(rule, (), inputs)
    memory = _memory.get()
    if memory and (known := memory.get(("finished", key))) is not None:
        return known
    with _working() as work:
        found = work.finish(rule, inputs, key)
        return work.memory.keep(("finished", key), found, _size(found)) if rule.remembered else found


def can_end(step: Step, state: Hashable, fixed: tuple[Any, ...]) -> bool:
    """Whether a loop that is being rolled might still end. Where that cannot be worked out, it might."""
    try:
        with _working() as work:
            return loops.can_end(work.rows(step, fixed), state)
    except (RollbookError, _TooDeep):
        return True
