"""Nested inference: what the dice ask for in the middle of a step, such as the odds of a call."""

from collections.abc import Callable, Hashable
from itertools import compress
from types import FunctionType
from typing import Any

from rollbook.core.die import Die
from rollbook.core.errors import RollbookError, TooBig
from rollbook.core.rule import Rule
from rollbook.core.values import NotPlain, as_result
from rollbook.exact.asking.replay import Fork
from rollbook.exact.asking.unseen import ChoiceMet
from rollbook.exact.signals import Stopped
from rollbook.exact.solving.graph import Row
from rollbook.exact.states.freezing import Unfreezable
from rollbook.exact.states.parts import thaw
from rollbook.exact.states.points import End, Key, Summary
from rollbook.exact.states.summaries import Summaries


class Nested:
    def __init__(self, summaries: Summaries, lowers: bool) -> None:
        self._summaries, self._lowers = summaries, lowers
        stepper = summaries.stepper
        self._freezer, self._replay, self._dice, self._world = (
            stepper.freezer,
            stepper.replay,
            stepper.dice,
            stepper.world,
        )
        self._tried: dict[Hashable, Any] = {}

    def _apart(self, callee: Any, args: Any, kwargs: dict[str, Any]) -> Summary | None:
        """A call from running code, if it changes nothing, and gives nothing that could change."""
        try:
            call = self._freezer.freeze((callee, self._dice, *args, *kwargs.values()))
            objects, is_fixed = (
                self._freezer.objects,
                (FunctionType, Rule) if not self._world.watch.stored else (),
            )
            needed = tuple([at for at, each in enumerate(objects) if not isinstance(each, is_fixed)])
            before = self._freezer.freeze([tuple([objects[at] for at in needed]) or None])[0]
        except Unfreezable:
            return None
        if (
            not (called := self._summaries.summary(Key(call, tuple(kwargs), needed)))
            or called.results is not None
        ):
            return called
        return called if all(end.outer is before and end.is_apart for end in called.ends.targets) else None

    def _given(self, called: Summary, end: End) -> Any:
        if self._dice.script is not None:
            self._dice.script.append((called, end))
        value = thaw((end.outer, end.result), [])[1]
        if end.error:
            raise value
        return value

    def call(self, rule: Rule[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if not self._lowers or not (
            called := self._replay.once(self._dice.apart, self._apart, rule, args, kwargs)
        ):
            return rule.function(self._dice, *args, **kwargs)
        return self._given(called, self._replay.fork(Fork, called.ends))

    def results(self, callee: Any, args: tuple[Any, ...]) -> Row | None:
        """The odds of a call's results, if it changes nothing, cannot fail and gives plain values."""
        try:
            called = self._apart(callee, args, {})
        except Stopped as stopped:
            if type(stopped.reason) is not ChoiceMet:
                raise
            called = self._replay.stopped = None
        if not called or any(end.error for end in called.ends.targets):
            return None
        ends = called.ends
        try:
            results = called.results or [as_result(thaw((e.outer, e.result), [])[1]) for e in ends.targets]
        except NotPlain:
            return None
        return Row(results, ends.weights, ends.out_of, ends.error)

    def die_of(self, rule: Rule[..., Any]) -> Die | None:
        if not (row := self.results(rule, ())):
            return None
        return Die(
            zip(map(as_result, row.targets), row.weights, strict=True), rule.name, row.out_of, row.error
        )

    def first_failure(self, rule: Rule[..., Any], count: int) -> list[Any] | None:
        """Throws of a rule that changes nothing, and may fail: the first failure ends them all."""
        if not (called := self._replay.once(self._dice.apart, self._apart, rule, (), {})):
            return None
        ends = called.ends
        failing = [bool(end.error) for end in ends.targets]
        if not (failed := sum(compress(ends.weights, failing))):
            return None
        whole, spared = ends.out_of**count, (ends.out_of - failed) ** count
        weights = [weight * (whole - spared) for weight in compress(ends.weights, failing)] + [
            spared * failed
        ]
        targets = [*compress(ends.targets, failing), None]
        size = len(weights) - (not spared)
        if end := self._replay.fork(Fork, Row(targets[:size], weights[:size], whole * failed)):
            self._given(called, end)
        passing = [not each for each in failing]
        passed = Row(
            [*compress(ends.targets, passing)], [*compress(ends.weights, passing)], ends.out_of - failed
        )
        return [as_result(self._given(called, self._replay.fork(Fork, passed))) for _ in range(count)]

    def tried(self, use: Callable[[Any], Any], function: Any, key: Hashable = None) -> Any:
        """`use(function)`, for a score or the like, which must change nothing. None if it fails."""
        try:
            frozen = self._freezer.freeze([function])
        except Unfreezable:
            return None
        if key and (frozen, key) in self._tried:
            return self._tried[frozen, key]
        [own], guesses = thaw(frozen, []), self._summaries.guesses_used
        try:
            found = self._replay.nested(use, own, is_away=True)
        except TooBig:
            raise
        except Exception:
            found = None
        if self._replay.stopped:
            raise self._replay.stopped
        if self._freezer.freeze([own]) != frozen:
            raise RollbookError("A score, a test or a preference must not change anything.")
        if key and guesses == self._summaries.guesses_used:
            self._tried[frozen, key] = found
        return found
