"""Work that the dice ask for in the middle of a step: the odds of a call, or a score for every face."""

from collections.abc import Callable, Hashable
from itertools import compress
from typing import Any

from rollbook.core.die import Die
from rollbook.core.errors import RollbookError, TooBig
from rollbook.core.rule import Rule
from rollbook.core.values import NotPlain, as_result
from rollbook.exact.asking.decks import Decks
from rollbook.exact.asking.unseen import UnseenDice
from rollbook.exact.budget import Budget
from rollbook.exact.compiling.calling import Call
from rollbook.exact.guarding.world import World
from rollbook.exact.solving.graph import Row
from rollbook.exact.stepping import stories
from rollbook.exact.stepping.freezing import Unfreezable
from rollbook.exact.stepping.holding import Holder
from rollbook.exact.stepping.replay import Fork, Stopped
from rollbook.exact.stepping.states import Summary
from rollbook.exact.stepping.summaries import Calls
from rollbook.exact.stepping.thawing import thaw


class Asides(Calls):
    def __init__(self, world: World, budget: Budget, precision: float, counting: bool, decks: Decks) -> None:
        super().__init__(world, budget, precision, counting)
        self.dice = UnseenDice(self, decks)
        self.freezer = Holder(world, self.dice)
        self._tried: dict[Hashable, Any] = {}

    def _apart(self, callee: Any, args: Any, kwargs: dict[str, Any]) -> tuple[Summary, list[Any]] | None:
        """A call from running code, if it changes nothing, with the objects that its ends refer to."""
        try:
            call = self.freezer.freeze((None, callee, self.dice, *args, *kwargs.values()))
            outer = tuple(self.freezer.objects) or None
            called = self.summary(call, tuple(kwargs), tuple(range(len(outer or ()))))
            before = self.freezer.freeze([outer])[0]
        except Unfreezable:
            return None
        is_pure = called and (
            called.results is not None or all(end[1] == before for end in called.ends.targets)
        )
        return (called, self.freezer.objects) if called and is_pure else None

    def call(self, callee: Any, args: tuple[Any, ...], kwargs: dict[str, Any], is_last: bool) -> Any:
        self.replay.check_here()
        try:
            found = self._apart(callee, args, kwargs)
        except BaseException as error:
            self.replay.stop(error)
        if not found:
            return Call(callee, (self.dice, *args), kwargs).plain(self.dice).make()
        if is_last and (called := found[0]).results:
            return Fork(
                callee.name, Row(called.results, called.ends.weights, called.ends.out_of, called.ends.error)
            )
        mark, _, answer = end = self.replay.fork(Fork, found[0], found[0].ends)
        if mark:
            raise thaw(end[2:], [*found[1]])[0]
        return thaw([answer], [*found[1]])[0]

    def results(self, callee: Any, args: tuple[Any, ...], must_succeed: bool = False) -> Row | None:
        """The odds of a call's results, if it changes nothing, cannot fail and gives plain values."""
        if not (found := self._apart(callee, args, {})):
            return None
        called, ends = found[0], found[0].ends
        if failure := next((end for end in ends.targets if end[0]), None):
            if must_succeed:
                raise Stopped(stories.told(self, called, failure))
            return None
        try:
            results = called.results or [as_result(thaw(end[2:], [*found[1]])[0]) for end in ends.targets]
            return Row(results, ends.weights, ends.out_of, ends.error)
        except NotPlain:
            return None

    def die_of(self, rule: Rule[..., Any]) -> Die | None:
        if not (row := self.results(rule, ())):
            return None
        return Die(
            zip(map(as_result, row.targets), row.weights, strict=True), rule.name, row.out_of, row.error
        )

    def first_failure(self, rule: Rule[..., Any], count: int) -> list[Any] | None:
        """Throws of a rule that changes nothing, and may fail: the first failure ends them all."""
        if not (found := self.replay.once(self._apart, rule, (), {})):
            return None
        ends = found[0].ends
        failing = [bool(end[0]) for end in ends.targets]
        failed, whole = sum(compress(ends.weights, failing)), ends.out_of**count
        if failed:
            spared = (ends.out_of - failed) ** count
            weights = [weight * (whole - spared) for weight in compress(ends.weights, failing)] + [
                spared * failed
            ]
            row = Row(
                [*compress(ends.targets, failing), None][: len(weights) - (not spared)],
                weights,
                whole * failed,
            )
            if end := self.replay.fork(Fork, found[0], row):
                raise thaw(end[2:], [*found[1]])[0]
            passed = Row(
                [e for e in ends.targets if not e[0]], [*compress(ends.weights, (not f for f in failing))], 0
            )
            passed.out_of = ends.out_of - failed
            return [
                as_result(thaw(self.replay.fork(Fork, None, passed)[2:], [*found[1]])[0])
                for _ in range(count)
            ]
        return None

    def tried(self, use: Callable[[Any], Any], function: Any, key: Hashable = None) -> Any:
        """`use(function)`, for a score or the like, which must change nothing. None if it fails."""
        try:
            frozen = self.freezer.freeze([function])
        except Unfreezable:
            return None
        if key and (frozen, key) in self._tried:
            return self._tried[frozen, key]
        [own], guesses = thaw(frozen, []), self.guesses_used
        try:
            found = self.replay.aside(use, own, is_away=True)
        except TooBig:
            raise
        except Exception:
            found = None
        if self.replay.stopped:
            raise self.replay.stopped
        if self.freezer.freeze([own]) != frozen:
            raise RollbookError("A score, a test or a preference must not change anything.")
        if key and guesses == self.guesses_used:
            self._tried[frozen, key] = found
        return found
