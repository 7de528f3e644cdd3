"""The odds of a call's ends, worked out once for each callee and arguments."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from rollbook.core import limits
from rollbook.core.errors import Unending, is_authors
from rollbook.core.loops import WATCHED, NeverEnds
from rollbook.exact.asking.unseen import ChoiceMet
from rollbook.exact.compiling import Purpose
from rollbook.exact.signals import Stopped
from rollbook.exact.solving.graph import ENDLESS, Row, State, Way, merged, reachable, row_of
from rollbook.exact.states import refusals
from rollbook.exact.states.freezing import Unfreezable
from rollbook.exact.states.parts import counted, thaw
from rollbook.exact.states.points import Caller, End, Key, Summary, Suspension
from rollbook.exact.states.recursion import Recursion, rounded_down
from rollbook.exact.states.settling import Settler
from rollbook.exact.states.stepping import FAILED, Going, Stepper, split

ENDLESS_ADVICE = (
    "Give it a way to end, or write the repetition with dice.loop, which can say that it never does."
)
_LOOPS = {rule.function for rule in WATCHED}
_INNER, _ROOT = Purpose(), Purpose(is_root=True)


class Summaries:
    def __init__(self, stepper: Stepper, precision: float) -> None:
        self.stepper = stepper
        self.settler = Settler(stepper, precision, self.expand)
        self.recursion = Recursion()
        self.guesses_used = 0
        """While this rises, what is found rests on a guess about recursion, and must not be kept."""
        self._budget, self.precision = stepper.budget, precision
        self._summaries: dict[Key, Summary | None] = {}
        self._choosing: set[Any] = set()
        """The sites whose calls have been found to hold a choice."""
        self._onward: dict[Hashable, dict[End, Way]] = {}
        """Where each end leads, from a site with these variables, whichever call it came from."""

    def summary(self, key: Key, is_root: bool = False) -> Summary | None:
        """None if its result cannot be kept."""
        if (found := self._summaries.get(key)) or key in self._summaries:
            return found
        recursion = self.recursion
        if key in recursion.unfinished or key in recursion.calling or len(recursion.calling) > limits.DEPTH:
            self.guesses_used += 1
            if key not in recursion.calling and key not in recursion.unfinished:
                recursion.too_deep[key] = None
            return recursion.unfinished.get(key) or recursion.guesses.get(
                key, Summary(key, None, Row([], [], 1), [])
            )
        guesses = self.guesses_used
        recursion.calling.add(key)
        try:
            found = self.stepper.replay.nested(self._solve, key, _ROOT if is_root else _INNER)
        except Unfreezable:
            found = None
        except Stopped as stopped:
            stopped.inputs = stopped.inputs or refusals.inputs(key)
            raise
        finally:
            recursion.calling.discard(key)
        if found and guesses != self.guesses_used and sum(found.ends.weights) < found.ends.out_of:
            self._budget.spend(30)  # It will be worked out again on each pass.
            found = recursion.unfinished[key] = rounded_down(found, self.precision)
        else:
            self._summaries[key] = found
        return found

    def _solve(self, key: Key, purpose: Purpose) -> Summary:
        self._budget.spend(2)
        return self.finished(
            key, self.stepper.follow(partial(self.stepper.opened, key, purpose)), self.settler
        )

    def finished(self, key: Key, start: Way, settler: Settler) -> Summary:
        guesses, is_shared = self.guesses_used, type(start) is State and settler is self.settler
        if not (ends := start.ends if is_shared else None):
            ends = settler.ends(start)
            if guesses != self.guesses_used:
                settler.loops.clear()
            elif is_shared:
                start.ends = ends
        if ENDLESS in ends.targets:
            ends = self._endless(ends, key, start)
        is_plain = all([end.is_plain for end in ends.targets])  # noqa: C419
        return Summary(key, start, ends, [end.value for end in ends.targets] if is_plain else None)

    def expand(self, state: State) -> Row:
        point, guesses = state.key, self.guesses_used
        try:
            called = self.called(point)
            ways = self.ways(point, called)
        except Stopped as stopped:
            if not stopped.place and is_authors(point.site.place.module):
                stopped.place = point.site.place
            raise
        ends = called.ends if called else Row([None], [1], 1)
        row = row_of(ways, ends.weights, ends.out_of, ends.error)
        row.cost = 1.5 + len(ways) * (0.25 + len(point.kept) / 80)
        if guesses == self.guesses_used:
            state.row = row
        return row

    def called(self, point: Suspension) -> Summary | None:
        """None where the call is followed within this graph."""
        if point.site in self._choosing or (point.site.is_last and self._calls_itself(point)):
            return None
        try:
            return self.summary(self.stepper.key(point))
        except Stopped as stopped:
            if type(stopped.reason) is not ChoiceMet or not point.site.machine.chooses:
                raise
        self.stepper.replay.stopped = None
        self._choosing.add(point.site)
        return None

    def ways(self, point: Suspension, called: Summary | None) -> list[Way]:
        """Where each end of the call leads."""
        if not called:
            return [self.stepper.follow(partial(self.within, point))]
        ends, needed, guesses = called.ends.targets, called.key.needed, self.guesses_used
        self._budget.spend(1.5 + len(ends) / 25)
        after = partial(self.stepper.after, point, needed, is_plain=called.results is not None)
        base = point.site, point.kept, counted(point.call), needed
        if (known := self._onward.get(base)) is None:
            known = dict(zip(ends, ways := after(ends), strict=True))
            if guesses == self.guesses_used:
                self._onward[base] = known
            return ways
        if new := [end for end in ends if end not in known]:
            ways = after(new)
            known = known if guesses == self.guesses_used else dict(known)
            known.update(zip(new, ways, strict=True))
        return list(map(known.__getitem__, ends))

    def _calls_itself(self, point: Suspension) -> bool:
        callee = thaw(point.call[:1], [])[0]
        function = getattr(callee, "function", None) or getattr(callee, "__func__", callee)
        return getattr(function, "__code__", None) is point.site.machine.code

    def within(self, point: Suspension) -> Going:
        """The step from a state whose call has no summary."""
        stepper, site = self.stepper, point.site
        stopped = point.stopped()
        if site in self._choosing or (site.is_last and self._calls_itself(point)):
            return inlined(stepper, stopped)
        return stepper.in_place(stopped)

    def _endless(self, ends: Row, key: Key, start: Way) -> Row:
        """One of the engine's loops may end that way, if it has changed nothing that its caller sees."""
        self.stepper.dice.is_in_step = False  # A roll stops once it sees that it cannot end.
        points = [
            each.key for each in reachable(start) if type(each) is State and type(each.key) is Suspension
        ]
        outers = (thaw(each.call + each.kept, [])[-1] for each in points)
        failures = {self.stepper.arrive((FAILED, outer, NeverEnds())) for outer in outers}
        if self.stepper.call(thaw(key.call, []), key.keywords).callee not in _LOOPS or len(failures) > 1:
            chance = ends.weights[ends.targets.index(ENDLESS)] / ends.out_of
            stopped = Stopped(Unending(f"This goes on for ever in {chance:.2%} of rolls. {ENDLESS_ADVICE}"))
            stopped.place = next(
                (p.site.place for p in reversed(points) if is_authors(p.site.place.module)), None
            )
            raise stopped
        targets = [failures.pop() if each is ENDLESS else each for each in ends.targets]
        return merged(targets, ends.weights, ends.out_of, ends.error)


def inlined(stepper: Stepper, stopped: tuple[Any, ...]) -> Going:
    """Enter the call that a machine has stopped at, with the caller as its `outer`."""
    site, call, values = split(stopped)
    outer = values[-1] if site.is_last else Caller(site, values)
    purpose = stepper.purpose._replace(is_root=False, counts=False) if site.machine.chooses else _INNER
    return stepper.entered(stepper.call(call, site.keywords), outer, purpose)
