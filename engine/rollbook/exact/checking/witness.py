"""An error is the author's only if their own function raises it.

An error trace is a way through the graph to the error, with each answer that the rule was given. The
untouched function is run on those answers.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from rollbook.core.deck import Deck
from rollbook.core.dice import Dice, Offer
from rollbook.core.die import Die, as_die, held
from rollbook.core.errors import RollbookError
from rollbook.core.hands import Hand
from rollbook.core.questions import Question
from rollbook.core.roll import Roll, Throws
from rollbook.core.rule import Rule
from rollbook.core.views import Throw, View
from rollbook.exact.compiling import Purpose
from rollbook.exact.signals import Interrupt, is_the_rules
from rollbook.exact.solving.graph import State, onward, parted, reachable
from rollbook.exact.states.points import End, Summary
from rollbook.exact.states.stepping import Going
from rollbook.exact.states.summaries import Summaries
from rollbook.rolling.narrating import Narrating
from rollbook.rolling.sampling import Sampler

Option = Callable[[Any, int], Going]


class _NoTrace(Interrupt):
    """The way to the error is lost, as it is where a counter is settled, or the function went another way."""


def confirmed(
    summaries: Summaries, option: Option, whole: Summary, purpose: Purpose, end: End, sampler: Sampler
) -> RollbookError | None:
    """`option` gives the step that takes an option at a choice."""
    try:
        dice = _Told(iter(list(_Trace(summaries, option).answers(whole, end, purpose))), sampler.rule)
        dice._call(sampler.rule, sampler.args, sampler.kwargs)
    except _NoTrace:
        return None
    except BaseException as error:
        if not is_the_rules(error):
            raise
        return dice.explained(error) if type(error) is type(end.error) else None
    return None


class _Trace:
    def __init__(self, summaries: Summaries, option: Option) -> None:
        self._summaries, self._stepper, self._option = summaries, summaries.stepper, option

    def answers(self, called: Summary, end: End, purpose: Purpose | None = None) -> Iterator[Any]:
        if end not in (before := reachable(called.start)):
            raise _NoTrace
        path: list[Any] = [end]
        while state := before[path[-1]]:
            path.append(state)
        path = [node for node in reversed(path) if type(node) is not State or node.key]
        yield from self._in_step(partial(self._stepper.opened, called.key, purpose or Purpose()), path[0])
        for state, target in pairwise(path):
            point = state.key
            inner = None if state.options else self._summaries.called(point)
            ways = state.options.ways if state.options else self._summaries.ways(point, inner)
            nodes = [parted(way)[0] for way in ways]
            leads = [n is target or (type(n) is State and not n.key and target in onward(n)) for n in nodes]
            if True not in leads:
                raise _NoTrace
            if inner:
                yield from self.answers(inner, own := inner.ends.targets[leads.index(True)])
                yield from self._in_step(partial(self._stepper.resumed, point, inner.key.needed, own), target)
            elif state.options:
                yield from self._in_step(partial(self._option, point, leads.index(True)), target)
            else:
                yield from self._in_step(partial(self._summaries.within, point), target)

    def _in_step(self, begin: Callable[[], Going], target: Any) -> Iterator[Any]:
        stepper, script = self._stepper, list[Any]()

        def run() -> Any:
            script.clear()
            return parted(stepper.run(begin()))[0]

        stepper.dice.script = script
        try:
            is_found = stepper.replay.nested(lambda: target in stepper.replay.each(run))
        finally:
            stepper.dice.script = None
        if not is_found:
            raise _NoTrace
        for each in script:
            yield from self.answers(*each) if type(each) is tuple else each


class _Scripted(Dice):
    """They give these answers in turn, whatever is thrown."""

    def __init__(self, answers: Iterator[Any], root: Rule[..., Any]) -> None:
        self._answers, self._root = answers, root

    def _next(self) -> Any:
        for answer in self._answers:
            return answer
        raise _NoTrace

    def _take_turns(self, *_: Any, **__: Any) -> Any:
        return self._next()

    def _place(self, count: int, die: Die) -> Roll:
        return Roll(self, Throw(0, count, die), (object(),))

    def _throw(self, count: int, die: Any, again: tuple[Any, ...] | None) -> Roll:
        return self._place(count, Die([], die.name) if isinstance(die, Rule) else as_die(die))

    def _draw(self, deck: Deck, count: int) -> Roll:
        return self._place(count, deck._cards)

    def _hold(self, count: int, face: Any) -> Roll:
        return self._place(count, held(face))

    def _ask(self, question: Question, throws: Throws, quietly: bool = False) -> Any:
        return 0 if quietly else self._next()

    def _passing(self, test: Callable[[Any], object], view: View, throws: Throws) -> list[Any]:
        return []

    def _pick(self, view: View, throws: Throws, sizes: tuple[int, ...], offer: Offer) -> Hand:
        return self._next()  # type: ignore[no-any-return]

    def _choose(self, offer: Offer) -> int:
        return self._next()  # type: ignore[no-any-return]

    def _call(self, rule: Rule[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return self._next() if rule.aim and not self._root.aim else rule.function(self, *args, **kwargs)


class _Told(Narrating, _Scripted):
    pass
