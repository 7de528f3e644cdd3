"""Walking the graph on the very dice of each of the check's rolls, which must come to the same result.

Counting results needs about 1/p² rolls to see a mistake whose chance is p, and this needs 1/p. It can be done
where every throw is asked one question, at once, so that the graph has the throws in their own order.
"""

from collections.abc import Hashable, Iterator
from typing import Any

from rollbook.core.errors import clip
from rollbook.core.roll import Roll
from rollbook.core.values import as_result, identity, label
from rollbook.exact.checking.rolls import Rolls
from rollbook.exact.lowering.runtime import Chain
from rollbook.exact.solving.graph import State, Way, parted
from rollbook.exact.states.parts import thaw
from rollbook.exact.states.points import Account, End, Settlement, Summary
from rollbook.exact.states.summaries import Summaries
from rollbook.rolling.sampling import UNFINISHED


class _OffTheGraph(Exception):
    """This roll went where the graph was not followed, or was not in step."""


class Lockstep:
    def __init__(self, summaries: Summaries) -> None:
        self._summaries = summaries
        self._steps: dict[State, tuple[Summary | None, dict[Any, Way]]] = {}
        self._settled: dict[tuple[Settlement, int], Way] = {}
        self._questions: dict[int, tuple[list[Any], dict[Hashable, End], Summary] | None] = {}

    def disagreement(self, whole: Summary, rolls: Rolls) -> str:
        stepper = self._summaries.stepper
        if not stepper.dice.is_in_step or stepper.purpose.chooses or self._summaries.guesses_used:
            return ""
        for result, key, thrown in zip(rolls.results, rolls.keys, rolls.thrown, strict=True):
            try:
                end = self._end(whole, left := iter(thrown)) if result is not UNFINISHED else None
            except _OffTheGraph:
                continue
            except StopIteration:
                return "It threw fewer dice than the engine did."
            if end and (identity(found := as_result(thaw([end.result], [])[0])) != key or list(left)):
                return f"It gave {clip(label(result))} on dice for which we have {clip(label(found))}."
        return ""

    def _end(self, called: Summary, thrown: Iterator[Roll]) -> End:
        if id(called) not in self._questions:
            call = thaw(called.key.call, [])
            ends = (
                {identity(end.value): end for end in called.ends.targets if end.is_plain}
                if type(call[0]) is Chain
                else {}
            )
            self._questions[id(called)] = (call, ends, called) if type(call[0]) is Chain else None
        if question := self._questions[id(called)]:
            (chain, _, *args), ends, _ = question
            roll = next(thrown)
            try:
                return ends[identity(chain(roll, *args, skipped=1))]
            except Exception:
                raise _OffTheGraph from None
        way, account = called.start, Account()
        while True:
            node, reward = parted(way)
            account.earned += reward
            if type(node) is End:
                return node
            if type(node) is Settlement:
                key = node, account.answer(node.point.site, node.point.call)
                way = self._settled.get(key) or self._settled.setdefault(
                    key, *self._summaries.settler.settled(node, key[1:])
                )
                continue
            inner, ways = self._steps.get(node) or self._step(node)
            way = ways.get(inner and self._end(inner, thrown))
            if way is None:
                raise _OffTheGraph

    def _step(self, state: State) -> tuple[Summary | None, dict[Any, Way]]:
        if not state.key or not state.row:
            raise _OffTheGraph
        called = self._summaries.called(state.key)
        ways = dict(
            zip(
                called.ends.targets if called else [None],
                self._summaries.ways(state.key, called),
                strict=True,
            )
        )
        return self._steps.setdefault(state, (called, ways))
