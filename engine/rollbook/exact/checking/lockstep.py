"""Walking the graph on the very dice of each of the check's rolls, which must come to the same result.

Counting results needs about 1/p² rolls to see a mistake whose chance is p, and this needs 1/p. It can be done
where every throw is asked one question, at once, so that the graph has the throws in their own order.
"""

from functools import partial
from typing import Any

from rollbook.core.errors import clip
from rollbook.core.roll import Roll
from rollbook.core.values import as_result, identity, label
from rollbook.exact.checking.rolls import Made, Rolls
from rollbook.exact.lowering.runtime import Chain
from rollbook.exact.solving.graph import State, Way
from rollbook.exact.states.parts import thaw
from rollbook.exact.states.points import Account, End, Settlement, Summary
from rollbook.exact.states.summaries import Summaries
from rollbook.rolling.sampling import UNFINISHED


class _OffTheGraph(Exception):
    """This roll went where the graph was not followed, or was not in step."""


class _TooFew(Exception):
    """The graph asks for a throw that the roll did not make."""


class _Callee:
    """`after_one` has its end for each throw that is all it takes, by id, as the same hand is one `Roll`."""

    def __init__(self, summary: Summary) -> None:
        self.summary, self.after_one = summary, dict[int, End]()
        self.call = thaw(summary.key.call, [])
        self.is_a_question = type(self.call[0]) is Chain
        ends = summary.ends.targets if self.is_a_question else ()
        self.ends: dict[Any, End] = {identity(end.value): end for end in ends if end.is_plain}

    def answer(self, roll: Roll) -> End:
        chain, _, *args = self.call
        try:
            return self.ends[identity(chain(roll, *args, skipped=1))]
        except Exception:
            raise _OffTheGraph from None


class Lockstep:
    def __init__(self, summaries: Summaries) -> None:
        self._summaries = summaries
        self._steps: dict[State, tuple[_Callee | None, dict[Any, Way]]] = {}
        self._settled: dict[tuple[Settlement, int], Way] = {}
        self._callees: dict[int, _Callee] = {}

    def disagreement(self, whole: Summary, rolls: Rolls) -> str:
        stepper = self._summaries.stepper
        if not stepper.dice.is_in_step or stepper.purpose.chooses or self._summaries.guesses_used:
            return ""
        try:
            return next(filter(None, map(partial(self._compared, self._callee(whole)), rolls.made)), "")
        finally:
            for callee in self._callees.values():
                callee.after_one.clear()  # An id is a roll's only while these rolls are kept.

    def _compared(self, whole: _Callee, roll: Made) -> str:
        if roll.result is UNFINISHED:
            return ""
        try:
            end = self._end(whole, to_come := [None, *reversed(roll.thrown)])
        except _OffTheGraph:
            return ""
        except _TooFew:
            return "It threw fewer dice than the engine did."
        if identity(found := as_result(thaw([end.result], [])[0])) != roll.key or to_come[1:]:
            return f"It gave {clip(label(roll.result))} on dice for which we have {clip(label(found))}."
        return ""

    def _callee(self, summary: Summary) -> _Callee:
        return self._callees.get(id(summary)) or self._callees.setdefault(id(summary), _Callee(summary))

    def _end(self, callee: _Callee, to_come: list[Any]) -> End:
        """`to_come` has the next throw last, and `None` under them all."""
        first, count = to_come[-1], len(to_come)
        if callee.is_a_question and first is None:
            raise _TooFew
        end = callee.answer(to_come.pop()) if callee.is_a_question else self._walked(callee, to_come)
        if len(to_come) == count - 1:
            callee.after_one[id(first)] = end
        return end

    def _walked(self, callee: _Callee, to_come: list[Any]) -> End:
        node, account, steps = callee.summary.start, Account(), self._steps
        while True:
            if type(node) is tuple:
                node, reward = node
                account.earned += reward
            if type(node) is State:
                inner, ways = steps.get(node) or self._step(node)
                if end := inner and inner.after_one.get(id(to_come[-1])):
                    to_come.pop()
                if (node := ways.get(end or (inner and self._end(inner, to_come)))) is None:
                    raise _OffTheGraph
            elif type(node) is Settlement:
                key = node, account.answer(node.point.site, node.point.call)
                node = self._settled.get(key) or self._settled.setdefault(
                    key, *self._summaries.settler.settled(node, key[1:])
                )
            else:
                return node  # type: ignore[no-any-return]

    def _step(self, state: State) -> tuple[_Callee | None, dict[Any, Way]]:
        if not state.key or not state.row:
            raise _OffTheGraph
        called = self._summaries.called(state.key)
        ends, ways = called.ends.targets if called else [None], self._summaries.ways(state.key, called)
        self._steps[state] = self._callee(called) if called else None, dict(zip(ends, ways, strict=True))
        return self._steps[state]
