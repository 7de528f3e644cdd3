"""All that has been worked out about one rule, and the passes that close in on its odds.

A memory has one budget for its whole life. Whatever fits in a used one would fit in a new one, and whatever
does not is tried again in a new one, so no answer or refusal depends on what was asked before.
"""

import gc
import inspect
import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from rollbook.core import limits
from rollbook.core.errors import RollbookError, TooBig, Unending, explain
from rollbook.core.odds import Odds, merged_results
from rollbook.core.remembering import SHELF
from rollbook.core.rule import Rule
from rollbook.core.values import NotPlain, as_result, identity
from rollbook.exact.asking.decks import Decks
from rollbook.exact.asking.replay import Replay
from rollbook.exact.asking.unseen import UnseenDice
from rollbook.exact.budget import Budget, Overspent
from rollbook.exact.checking.lockstep import Lockstep
from rollbook.exact.checking.witness import confirmed
from rollbook.exact.compiling import Purpose
from rollbook.exact.guarding.watching import Changed
from rollbook.exact.guarding.world import World, place_of
from rollbook.exact.lessons import Lessons
from rollbook.exact.playing.game import Failure, Game
from rollbook.exact.sets import TRIAL, Trial
from rollbook.exact.signals import Restart, Stopped
from rollbook.exact.solving.graph import State, parted
from rollbook.exact.solving.search import is_narrow
from rollbook.exact.states import refusals
from rollbook.exact.states.freezing import Unfreezable
from rollbook.exact.states.nested import Nested
from rollbook.exact.states.parts import thaw
from rollbook.exact.states.points import End, Key, Summary
from rollbook.exact.states.recursion import Recursion
from rollbook.exact.states.stepping import Stepper
from rollbook.exact.states.summaries import ENDLESS_ADVICE, Summaries
from rollbook.rolling.sampling import Sampler

T = TypeVar("T")
RUNNING: ContextVar["Memory | None"] = ContextVar("running", default=None)
_FRAMES = 1_000 + 30 * limits.DEPTH


class Unconfirmed(Exception):
    """The engine has met an error, and the author's own function has not been seen to raise it."""


class Subject(NamedTuple):
    """What a memory is about. `order` is the one of `ORDERS` in which sets are read."""

    function: Any
    precision: float
    order: int = 0
    purpose: Purpose = Purpose(is_root=True)


class Memory:
    def __init__(self, subject: Subject, lessons: Lessons) -> None:
        self.subject, self.lessons = subject, lessons
        self.world = world = World(subject.function, lessons.by_identity)
        world.admit(subject.function)
        world.is_in_use = True
        self.budget = Budget()
        self.place = place_of(inspect.unwrap(subject.function))
        self.trial = Trial(subject.order, self.place)
        precision = subject.precision / 100 / lessons.finer
        self._replay = Replay(self.budget, precision)
        self.dice = UnseenDice(
            world, self.budget, self._replay, Decks(lessons.kinds), precision, subject.purpose.chooses
        )
        self.stepper = Stepper(world, self.budget, self._replay, self.dice, lessons, subject.purpose)
        self._summaries = Summaries(self.stepper, precision)
        self.dice.inference = Nested(self._summaries, lessons.lowers)
        self.game = Game(self._summaries)
        self.lockstep = Lockstep(self._summaries)
        self._finished: dict[Hashable, tuple[Odds[Any], Summary]] = {}
        self._results: dict[End, tuple[Hashable, Any]] = {}

    def run(self, task: "Callable[[Memory], T]") -> T:
        frames, is_collecting = sys.getrecursionlimit(), gc.isenabled()
        sys.setrecursionlimit(max(frames, _FRAMES))
        gc.disable()  # Nearly all that is made is kept, so collecting would only walk it again and again.
        running, trial = RUNNING.set(self), TRIAL.set(self.trial)
        try:
            with self.world.guards.switched(on=True):
                return task(self)
        except Stopped as stopped:
            refusal = refusals.refusal(stopped, self.place)
            raise refusal if isinstance(stopped.reason, RollbookError) else Unconfirmed(refusal) from None
        except Changed as changed:
            raise changed.error(self.place) from None
        finally:
            self.lessons.by_identity = self.world.by_identity
            RUNNING.reset(running)
            TRIAL.reset(trial)
            sys.setrecursionlimit(frames)
            if is_collecting:
                gc.enable()

    def within(self, task: Callable[..., T], *args: Any) -> T:
        """For a rule that asks for odds while its own are being worked out, or checked."""
        summaries, outer = self._summaries, self._summaries.recursion
        summaries.recursion, guesses = Recursion(), summaries.guesses_used
        try:
            with self.world.guards.switched(on=True):
                return self._replay.nested(lambda: self.dice.apart(task, *args))
        except BaseException as error:
            if isinstance(error, RollbookError) and not isinstance(error, Overspent):
                raise
            self._replay.stop(error)
        finally:
            summaries.recursion, summaries.guesses_used = outer, guesses

    def key(self, rule: Rule[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Key:
        try:
            return Key(
                self.stepper.freezer.freeze((rule.function, self.dice, *args, *kwargs.values())),
                tuple(kwargs),
            )
        except Unfreezable:
            raise NotPlain(f"{rule.name} is given something that cannot be an input.") from None

    def odds(
        self, rule: Rule[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[Odds[Any], Summary]:
        if (asked := (key := self.key(rule, args, kwargs), rule.aim)) not in self._finished:
            with self.telling_errors(rule, args, kwargs):
                found = (
                    self.game.summary(key, self.game.start(key), rule.aim)
                    if rule.aim
                    else self._finish(rule, key)
                )
            self._finished[asked] = self._as_odds(found), found
        return self._finished[asked]

    @contextmanager
    def telling_errors(
        self, rule: Rule[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            key, end, purpose = self.key(rule, args, kwargs), failure.end, self.subject.purpose
            assert end.error
            whole = Summary(key, self.game.start(key), None, None)  # type: ignore[arg-type]
            with self.budget.waived():
                told = confirmed(
                    self._summaries, self.game.option, whole, purpose, end, Sampler(rule, args, kwargs)
                )
            plainly = explain(end.error, refusals.inputs(key))
            raise told or (Unconfirmed(plainly) if self.lessons.lowers else plainly) from None
        except Unfreezable:
            cause = "The result holds something that can change, such as a generator. Give a tuple."
            raise explain(NotPlain(cause), place=self.place) from None

    def _finish(self, rule: Rule[..., Any], key: Key) -> Summary:
        """Pass over the rule until its tail is under the precision."""
        summaries, spent, precision = self._summaries, self.budget.spent, self.subject.precision
        recursion = summaries.recursion = Recursion()
        before, stalls, depth = 1.0, 0, 0
        while stalls < 8:
            deep, guesses = list(recursion.too_deep), summaries.guesses_used
            try:
                for each in reversed(deep):
                    summaries.summary(each)
                found = summaries.summary(key, is_root=rule.function is self.subject.function)
            except (Stopped, Overspent) as error:
                if before > 0.5 and deep and self.budget.is_spent:
                    break
                raise Stopped(error) if isinstance(error, Overspent) else error from None
            if not found:
                raise Unfreezable
            if failure := found.results is None and next(
                (end for end in found.ends.targets if end.error), None
            ):
                raise Failure(failure)
            tail = found.ends.tail
            is_deeper = len(recursion.too_deep) > len(deep)
            depth += limits.DEPTH
            if tail < precision and not (is_deeper and is_narrow(depth, self.budget.spent - spent)):
                return found
            if not is_deeper and (guesses == summaries.guesses_used or tail > 0.9999 * before):
                if tail < 1e-4 and self.lessons.finer < 1e12:
                    self.lessons.finer *= 100 * tail / precision
                    raise Restart
                stalls += 1
            before = tail
            recursion.guesses, recursion.unfinished = recursion.unfinished, {}
        raise Stopped(Unending(f"{rule.name} is still going in {before:.2%} of rolls. {ENDLESS_ADVICE}"))

    def _as_odds(self, found: Summary) -> Odds[Any]:
        ends, known = found.ends, self._results
        for end in ends.targets:
            if end not in known:
                try:
                    result = as_result(end.value if end.is_plain else thaw([end.result], [])[0])
                except NotPlain as error:
                    raise explain(error, refusals.inputs(found.key), place=self.place) from None
                known[end] = identity(result), result
        keys, results = ([known[end][at] for end in ends.targets] for at in (0, 1))
        distinct, weights = list(dict.fromkeys(keys)), ends.weights
        if len(distinct) < len(keys):
            results, weights = merged_results(keys, results, weights)
        odds = Odds(results, weights, ends.out_of, ends.error)
        odds.identities, odds.assumed = distinct, tuple(self.dice.assumed)
        return odds

    def can_end(self, rule: Rule[..., Any], args: tuple[Any, ...]) -> bool:
        """Whether some end can be reached. It may be near or far, so one search is broad and one deep."""
        start, _ = parted(
            self.stepper.follow(lambda: self.stepper.opened(self.key(rule, args, {}), Purpose()))
        )

        def leaving(take: Callable[[deque[Any]], State]) -> Iterator[bool]:
            waiting, seen = deque([start]), {start}
            while waiting:
                row = (state := take(waiting)).row or self._summaries.expand(state)
                yield (
                    len(row.states) < len(row.targets) or row.tail > limits.TAIL or len(seen) > limits.STATES
                )
                waiting += [each for each in row.states if each not in seen]
                seen.update(row.states)

        searches = zip(leaving(deque.popleft), leaving(deque.pop), strict=False)
        return type(start) is not State or any(map(any, searches))


def in_memory(
    subject: Subject, task: Callable[[Memory], T], lessons: Lessons | None = None
) -> tuple[T, Memory]:
    """Do a task, starting again whenever something is learnt. Without `lessons`, earlier work is shared."""
    shelf = SHELF.get()
    memories = shelf.setdefault(Memory, {}) if shelf is not None and not lessons else {}
    lessons, memory = lessons or Lessons(), memories.pop(subject, None)
    while True:
        is_used = memory is not None
        memory = memory or Memory(subject, lessons)
        try:
            found = memory.run(task)
        except Restart as restart:
            if restart.without and not is_used:
                if restart.without in lessons.without:
                    raise Unconfirmed(f"the pass for {restart.without.name} fails where it is off") from None
                lessons.without |= {restart.without}
        except TooBig:
            if not (is_used and memory.budget.is_spent):
                raise
        else:
            while (
                memories and sum(each.budget.spent + 500 for each in memories.values()) > limits.BRANCHES / 2
            ):
                del memories[next(iter(memories))]
            if memory.lessons.finer == 1 and not memory.dice.assumed:  # Either would tell on the next odds.
                memories[subject] = memory
            return found, memory
        memory = None
