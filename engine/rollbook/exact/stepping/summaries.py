"""The odds of a call's ends, worked out once for each callee and arguments."""

from collections.abc import Callable
from functools import partial
from itertools import repeat
from types import FunctionType
from typing import Any

from rollbook.core import limits
from rollbook.core.deck import Deck
from rollbook.core.dice import Dice
from rollbook.core.errors import Unending
from rollbook.core.loops import WATCHED, NeverEnds
from rollbook.core.roll import Roll
from rollbook.exact.budget import Budget
from rollbook.exact.compiling.calling import Call, Running
from rollbook.exact.compiling.chains import Chain
from rollbook.exact.compiling.finding import is_compiled
from rollbook.exact.compiling.machine import Machine, machine_of
from rollbook.exact.compiling.toolkit import ASKING
from rollbook.exact.guarding.world import World
from rollbook.exact.solving.graph import ENDLESS, Row, State, merged
from rollbook.exact.stepping import stories
from rollbook.exact.stepping.freezing import RAW, Unfreezable
from rollbook.exact.stepping.recursion import Key, Recursion, rounded_down
from rollbook.exact.stepping.replay import Fork, Stopped, junction
from rollbook.exact.stepping.rounds import Rounds
from rollbook.exact.stepping.states import FAILED, Going, Summary
from rollbook.exact.stepping.thawing import Frozen, thaw

ENDLESS_ADVICE = (
    "Give it a way to end, or write the repetition with dice.loop, which can say that it never does."
)
_HANDOVERS = 8
_LOOPS = {rule.function for rule in WATCHED}


class Calls(Rounds):
    dice: Dice

    def __init__(self, world: World, budget: Budget, precision: float, counting: bool) -> None:
        super().__init__(world, budget, precision)
        self.recursion = Recursion()
        self._counting = counting
        self._summaries: dict[Key, Summary | None] = {}
        self._machines: dict[tuple[int, bool], Machine | None] = {}

    def summary(self, call: Frozen, keywords: tuple[str, ...], needed: tuple[int, ...]) -> Summary | None:
        key, recursion = (call, keywords, needed), self.recursion
        if (found := self._summaries.get(key)) or key in self._summaries:
            return found
        if key in recursion.unfinished or key in recursion.calling or len(recursion.calling) > limits.DEPTH:
            self.guesses_used += 1
            if key not in recursion.calling and key not in recursion.unfinished:
                recursion.too_deep[key] = None
            nothing = Summary(call, keywords, None, Row([], [], 1), [])
            return recursion.unfinished.get(key) or recursion.guesses.get(key, nothing)
        guesses = self.guesses_used
        recursion.calling.add(key)
        try:
            found = self.replay.aside(self._solve, *key)
        except Unfreezable:
            found = None
        except Stopped as stopped:
            stopped.inputs = stopped.inputs or stories.inputs(call, keywords)
            raise
        finally:
            recursion.calling.discard(key)
        if found and guesses != self.guesses_used and sum(found.ends.weights) < found.ends.out_of:
            self.budget.spend(30)  # It will be worked out again on each pass.
            found = recursion.unfinished[key] = rounded_down(found, self.precision)
        else:
            self._summaries[key] = found
        return found

    def _machine(self, call: Call) -> Machine | None:
        function = call.callee
        if type(function) is not FunctionType:
            return None
        if (key := (id(function.__code__), call.gives_self)) not in self._machines:
            self.world.meet(function)
            self.world.outliving[key[0]] = function.__code__
            self._machines[key] = (
                machine_of(function, self._counting, call.gives_self)
                if is_compiled(function) and not self.world.reads_contexts
                else None
            )
        return machine if (machine := self._machines[key]) and not machine.is_generator else None

    def opened(
        self, call: Frozen, keywords: tuple[str, ...], needed: tuple[int, ...]
    ) -> tuple[Call, Any, Any]:
        objects: list[Any] = []
        reading, *parts = thaw(call, objects)
        return (
            Call.of(parts, keywords).plain(self.dice),
            reading,
            tuple([objects[at] for at in needed]) or None,
        )

    def going(self, call: Call, reading: Any, outer: Any) -> Going:
        if call.callee is next and type(items := call.args[0]) is Running and items.values is not None:
            return items.machine.run, *items.resumed(call.args[1:], outer), None, None
        return partial(self._enter, call, reading), 0, [outer], None, None

    def _enter(self, call: Call, reading: Any, _: int, values: Any, *rest: Any) -> tuple[Any, ...]:
        """A call's first step. If all that it does is to end in another call, that is entered too."""
        if not (machine := self._machine(call)):
            return self._made(call, reading, values[-1])
        stopped = machine.run(0, machine.start(*call[:3], reading, values[-1]), *rest)
        for _ in range(_HANDOVERS):
            if not stopped[0] or not stopped[0].is_tail:
                break
            (reading, *parts), values = stopped[0].parts(stopped)
            if not (machine := self._machine(call := Call.of(parts, stopped[0].keywords).plain(self.dice))):
                break
            try:
                values = machine.start(*call[:3], reading, values[-1])
            except TypeError:  # The arguments do not fit, which must be told at the caller's line.
                break
            stopped = machine.run(0, values, *rest)
        return stopped

    def _made(self, call: Call, reading: Any, outer: Any) -> tuple[Any, ...]:
        """A call that is not compiled. If it is one question, that needs no run for each answer."""
        callee, args = call.callee, call.args
        is_chain = type(callee) is Chain and (args[0] is self.dice or type(args[0]) in (Deck, Roll))
        is_question = type(callee) is FunctionType and callee.__name__ in ASKING and not is_compiled(callee)
        if not (is_chain or is_question):
            return None, outer, call.make()
        self.replay.is_last, self.replay.reading = callee is not Deck.draw, reading
        self.replay.is_alone = not outer or (is_chain and args[0] is self.dice)
        try:
            found = callee.ask(*args) if is_chain else call.make()
        finally:
            self.replay.is_last, self.replay.reading = False, None
        if type(found) is not Fork:
            return None, outer, callee.then([found], args)[0] if is_chain else found
        answers, row, learn = found.row.targets, found.row, found.learn
        self.budget.spend(len(answers) * (3 if learn else 1 / 8))
        try:
            results = callee.then(answers, args) if is_chain else answers
        except Exception:
            answer = self.replay.fork(lambda: found)
            if learn:
                learn([self.replay.trail[-1][1]])
            return None, outer, callee.then([answer], args)[0]
        ends: list[Any] = []
        freeze, kinds = self.freezer.freeze, set(map(type, results))
        if kinds == {bool} and (found.may_blur or not learn):  # Only whether it passed need be known.
            truths = {}
            for truth in set(results):
                if learn:
                    learn([at for at, each in enumerate(results) if each is truth])
                truths[truth] = freeze((None, outer, truth))
            ends += map(truths.__getitem__, results)
        elif learn or outer:
            for at, result in enumerate(results):
                if learn:
                    learn([at])
                ends.append(freeze((None, outer, result)))
        else:
            ends += zip(repeat(None), repeat(None), results if kinds <= RAW else self.freezer.each(results))
        row = merged(ends, row.weights, row.out_of, row.error)
        return (junction(row, lambda end: [(found.asked, answers[ends.index(end)])]),)

    def tail_call(self, state: State) -> Callable[[], Going] | None:
        site = state.key[0].value

        def opened() -> "tuple[Call, Any, Any]":
            (reading, *parts), values = site.parts(thaw(state.key, []))
            return Call.of(parts, site.keywords).plain(self.dice), reading, values[-1]

        callee = thaw(state.key[1:3], [])[1]
        function = getattr(callee, "function", None) or getattr(callee, "__func__", callee)
        is_itself = self._machines.get((id(getattr(function, "__code__", None)), False)) is site.machine
        return (lambda: self.going(*opened())) if is_itself else None

    def _solve(self, call: Frozen, keywords: tuple[str, ...], needed: tuple[int, ...]) -> Summary | None:
        self.budget.spend(2)
        first = [self.opened(call, keywords, needed)]
        callee, machine = first[0][0].callee, self._machine(first[0][0])
        if call[0] and machine and not machine.is_read:
            return self.summary((None, *call[1:]), keywords, needed)
        start, tick = self.follow(
            lambda: self.going(*(first.pop() if first else self.opened(call, keywords, needed)))
        )
        ends = self._ends(start, tick)
        if ENDLESS in ends.targets:
            ends = self._endless(ends, callee, start)
        is_flat = all([not end[0] and not end[1] and type(end[2]) is not tuple for end in ends.targets])  # noqa: C419
        results = thaw([end[2] for end in ends.targets], []) if is_flat else None
        return Summary(call, keywords, start, ends, results, bool(machine))

    def _ends(self, start: Any, tick: int) -> Row:
        is_shared, guesses = type(start) is State and not tick, self.guesses_used
        if is_shared and start.ends:
            return start.ends  # type: ignore[no-any-return]
        row = (
            (start.row or self.expand(start))
            if is_shared
            else Row([start], [1], 1, 0, [tick] if tick else None)
        )
        ends = self.ends(row)
        if is_shared and guesses == self.guesses_used:
            start.ends = ends
        return ends

    def _endless(self, ends: Row, callee: Any, start: Any) -> Row:
        """One of the engine's loops may end that way, if it has changed nothing that its caller sees."""
        failures = {self.freezer.freeze((FAILED, outer, NeverEnds())) for outer in stories.outers(start)}
        if callee not in _LOOPS or len(failures) > 1:
            chance = ends.weights[ends.targets.index(ENDLESS)] / ends.out_of
            stopped = Stopped(Unending(f"This goes on for ever in {chance:.2%} of rolls. {ENDLESS_ADVICE}"))
            stopped.place = stories.last_place(start)
            raise stopped
        targets = [failures.pop() if each is ENDLESS else each for each in ends.targets]
        return merged(targets, ends.weights, ends.out_of, ends.error)
