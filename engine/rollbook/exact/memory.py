"""All that has been worked out about one rule, and the passes that close in on its odds.

A memory has one budget for its whole life. Whatever fits in a used one would fit in a new one, and whatever
does not is tried again in a new one, so no answer or refusal depends on what was asked before.
"""

import gc
import inspect
import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rollbook.core import limits
from rollbook.core.die import Die
from rollbook.core.errors import Unending, explain
from rollbook.core.odds import Odds, merged_results
from rollbook.core.rule import Rule
from rollbook.core.values import NotPlain, as_result, identity
from rollbook.exact.asking.decks import Decks, Kinds
from rollbook.exact.budget import Budget, Overspent
from rollbook.exact.guarding.sets import TRIAL, Trial
from rollbook.exact.guarding.watching import Changed
from rollbook.exact.guarding.world import Restart, World, place_of
from rollbook.exact.solving.graph import State
from rollbook.exact.solving.search import is_narrow
from rollbook.exact.stepping import stories
from rollbook.exact.stepping.asides import Asides
from rollbook.exact.stepping.freezing import RAW, Unfreezable
from rollbook.exact.stepping.recursion import Key, Recursion
from rollbook.exact.stepping.replay import Stopped
from rollbook.exact.stepping.states import Summary
from rollbook.exact.stepping.summaries import ENDLESS_ADVICE
from rollbook.exact.stepping.thawing import Const, thaw

T = TypeVar("T")
RUNNING: ContextVar["Memory | None"] = ContextVar("running", default=None)
_FRAMES = 1_000 + 30 * limits.DEPTH


@dataclass
class Lessons:
    """What earlier tries have shown. `finer` is how much further than asked tails must be followed."""

    by_identity: bool = False
    counting: bool = True
    finer: float = 1
    branches: int = 0
    """A smaller budget than usual."""
    kinds: dict[Die, Kinds] = field(default_factory=dict)


class Memory:
    def __init__(self, rule: Rule[..., Any], precision: float, order: int, lessons: Lessons) -> None:
        self.lessons = lessons
        self.world = World(lessons.by_identity)
        self.world.admit(rule)
        self.world.is_in_use = True
        self.budget = Budget(lessons.branches)
        self.trial = Trial(order, place_of(inspect.unwrap(rule.function)))
        self._precision = precision
        self._calls = Asides(
            self.world, self.budget, precision / 100 / lessons.finer, lessons.counting, Decks(lessons.kinds)
        )
        self._finished: dict[Hashable, Odds[Any]] = {}
        self._results: dict[Const, tuple[Hashable, Any]] = {}

    @property
    def has_counted(self) -> bool:
        return self._calls.has_stopped

    def run(self, task: "Callable[[Memory], T]") -> T:
        frames, is_collecting = sys.getrecursionlimit(), gc.isenabled()
        sys.setrecursionlimit(max(frames, _FRAMES))
        gc.disable()  # Nearly all that is made is kept, so collecting would only walk it again and again.
        running, trial = RUNNING.set(self), TRIAL.set(self.trial)
        try:
            self.world.guards.on()
            return task(self)
        except Stopped as stopped:
            raise stories.ended(stopped) from None
        except Changed as changed:
            raise changed.error(self.trial.made_at) from None
        finally:
            self.world.guards.off()
            self.lessons.by_identity = self.world.by_identity
            RUNNING.reset(running)
            TRIAL.reset(trial)
            sys.setrecursionlimit(frames)
            if is_collecting:
                gc.enable()

    def within(self, task: Callable[..., T], *args: Any) -> T:
        """For a rule that asks for odds while its own are being worked out."""
        calls, outer = self._calls, self._calls.recursion
        calls.recursion, guesses = Recursion(), calls.guesses_used
        try:
            return calls.replay.aside(task, *args)
        except BaseException as error:
            if isinstance(error, Exception) and not isinstance(error, Overspent):
                raise
            calls.replay.stop(error)
        finally:
            calls.recursion, calls.guesses_used = outer, guesses

    def _key(self, rule: Rule[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Key:
        return (
            self._calls.freezer.freeze((None, rule, self._calls.dice, *args, *kwargs.values())),
            tuple(kwargs),
            (),
        )

    def odds(self, rule: Rule[..., Any], inputs: dict[str, Any]) -> Odds[Any]:
        try:
            key = self._key(rule, (), inputs)
        except Unfreezable:
            raise NotPlain(f"{rule.name} is given something that cannot be an input.") from None
        if key not in self._finished:
            self._finished[key] = self._as_odds(self._finish(rule, key))
        return self._finished[key]

    def _finish(self, rule: Rule[..., Any], key: Key) -> Summary:
        """Pass over the rule until its tail is under the precision."""
        calls, spent = self._calls, self.budget.spent
        recursion = calls.recursion = Recursion()
        before, stalls, depth = 1.0, 0, 0
        while stalls < 8:
            deep, guesses = list(recursion.too_deep), calls.guesses_used
            try:
                for each in reversed(deep):
                    calls.summary(*each)
                found = calls.summary(*key)
            except (Stopped, Overspent) as error:
                if before > 0.5 and deep and self.budget.is_spent:
                    break
                raise Stopped(error) if isinstance(error, Overspent) else error from None
            if not found:
                cause = "The result holds something that can change, such as a generator. Give a tuple."
                raise explain(NotPlain(cause), place=self.trial.made_at)
            if failure := found.results is None and next((end for end in found.ends.targets if end[0]), None):
                raise stories.told(calls, found, failure)
            tail = found.ends.tail
            is_deeper = len(recursion.too_deep) > len(deep)
            depth += limits.DEPTH
            if tail < self._precision and not (is_deeper and is_narrow(depth, self.budget.spent - spent)):
                return found
            if not is_deeper and (guesses == calls.guesses_used or tail > 0.9999 * before):
                if tail < 1e-4 and self.lessons.finer < 1e12:
                    self.lessons.finer *= 100 * tail / self._precision
                    raise Restart
                stalls += 1
            before = tail
            recursion.guesses, recursion.unfinished = recursion.unfinished, {}
        raise Unending(f"{rule.name} is still going in {before:.2%} of rolls. {ENDLESS_ADVICE}")

    def _as_odds(self, found: Summary) -> Odds[Any]:
        ends, known = found.ends, self._results
        if found.results is not None and RAW.issuperset(map(type, found.results)):
            odds = Odds(found.results, ends.weights, ends.out_of, ends.error)
            odds.identities = found.results
            return odds
        keys, results = [], []
        for end in ends.targets:
            if type(part := end[2]) in RAW:
                key = result = part
            elif type(part) is Const and part in known:
                key, result = known[part]
            else:
                try:
                    key = identity(result := as_result(thaw(end, [])[2]))
                except NotPlain as error:
                    raise explain(
                        error, stories.inputs(found.call, found.keywords), place=self.trial.made_at
                    ) from None
                if type(part) is Const:
                    known[part] = key, result
            keys.append(key)
            results.append(result)
        distinct, weights = list(dict.fromkeys(keys)), ends.weights
        if len(distinct) < len(keys):
            results, weights = merged_results(keys, results, weights)
        odds = Odds(results, weights, ends.out_of, ends.error)
        odds.identities = distinct
        return odds

    def can_end(self, rule: Rule[..., Any], args: tuple[Any, ...]) -> bool:
        """Whether some end can be reached. It may be near or far, so one search is broad and one deep."""
        calls = self._calls
        start, _ = calls.follow(lambda: calls.going(*calls.opened(*self._key(rule, args, {}))))

        def leaving(take: Callable[[deque[Any]], State]) -> Iterator[bool]:
            waiting, seen = deque([start]), {start}
            while waiting:
                row = (state := take(waiting)).row or calls.expand(state)
                yield (
                    len(row.states) < len(row.targets) or row.tail > limits.TAIL or len(seen) > limits.STATES
                )
                waiting += [each for each in row.states if each not in seen]
                seen.update(row.states)

        return type(start) is not State or any(
            map(any, zip(leaving(deque.popleft), leaving(deque.pop), strict=False))
        )
