"""A rule's states. Each is a compiled function stopped at a call, with the variables that it still needs."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

from rollbook.core.errors import authors_line, is_authors
from rollbook.exact.budget import Budget
from rollbook.exact.compiling.calling import made_at_once
from rollbook.exact.compiling.generators import Taking
from rollbook.exact.compiling.pauses import Site
from rollbook.exact.guarding.watching import Changed
from rollbook.exact.guarding.world import World
from rollbook.exact.solving.flow import Uncountable
from rollbook.exact.solving.graph import Row, State, merged
from rollbook.exact.stepping.freezing import Freezer, Unfreezable
from rollbook.exact.stepping.replay import Replay, Stopped, Way
from rollbook.exact.stepping.thawing import Frozen, met_again, thaw
from rollbook.exact.stepping.tidying import Tidier

FAILED = "failed"
"""An end is the key of `(None, outer, result)`, or of `(FAILED, outer, error)`."""
PLACE = "·place"
"""The attribute in which an error keeps the author's line that it came from."""

_WHOLE = frozenset([int])
Going = tuple[Callable[..., tuple[Any, ...]], int, Sequence[Any], Any, BaseException | None]
"""What to run: a machine's function, with its site, variables, answer and error."""


class Summary(NamedTuple):
    """The odds of each end of a call. `results` are given if all are results that hold nothing changeable."""

    call: Frozen
    keywords: tuple[str, ...]
    start: Any
    ends: Row
    results: list[Any] | None
    is_compiled: bool = False


class States:
    freezer: Freezer

    def __init__(self, world: World, budget: Budget, precision: float) -> None:
        self.world = world
        self.budget = budget
        self.precision = precision
        self.replay = Replay(budget, precision)
        self.guesses_used = 0
        """While this rises, what is found rests on a guess about recursion, and must not be kept."""
        self._states: dict[Frozen, State] = {}
        self._known: dict[Hashable, dict[Hashable, Way]] = {}
        """Where each answer leads, from a site with these variables, whichever call it came from."""
        self._tidy = Tidier(world).tidy

    def summary(self, call: Frozen, keywords: tuple[str, ...], needed: tuple[int, ...]) -> Summary | None:
        """`needed` are the objects in the call that the caller goes on with. None if they cannot be kept."""
        raise NotImplementedError

    def expand(self, state: State) -> Row:
        site, guesses = state.key[0].value, self.guesses_used
        try:
            called, ways, cost = self.ways(state)
        except Stopped as stopped:
            if not stopped.place and is_authors(site.place.module):
                stopped.place = site.place
            raise
        ends = called.ends if called else Row([None], [1], 1)
        targets, ticks = zip(*ways, strict=True) if ways else ((), ())
        row = merged(targets, ends.weights, ends.out_of, ends.error, ticks)
        row.cost = cost
        if guesses == self.guesses_used:
            state.row = row
        return row

    def ways(self, state: State) -> tuple[Summary | None, list[Way], float]:
        """The call at a state, where each of its ends leads, and what finding those cost."""
        site: Site = state.key[0].value
        call, kept = site.parts(state.key)
        objects: list[Any] = []
        needed: tuple[int, ...] = ()
        if tuple in map(type, kept) and tuple in map(type, call):
            thaw(call, objects)
            needed = tuple(sorted({number for number in met_again(kept) if number < len(objects)}))
        if site.is_tail and (going := self.tail_call(state)):
            return None, [self.follow(going)], 1
        if not (called := self.summary(call, site.keywords, needed)):
            return (
                None,
                [self.follow(lambda: (site.machine.run, *made_at_once(tuple(thaw(state.key, [])))))],
                1,
            )
        ends = called.ends.targets
        cost = 1.5 + len(ends) * (0.25 + len(kept) / 100)
        return called, self._after(site, kept, ends, called.results, len(objects), needed), cost

    def past(self, stop: Frozen, answers: list[int]) -> list[Way]:
        """Where a counted loop's stop leads, for each of these answers."""
        site: Site = stop[0].value
        return self._after(site, site.parts(stop)[1], [(None, None, each) for each in answers], answers)

    def _after(
        self,
        site: Site,
        kept: Frozen,
        ends: Sequence[Frozen],
        results: Sequence[Any] | None,
        count: int = 0,
        needed: tuple[int, ...] = (),
    ) -> list[Way]:
        """`count` objects were in the call, and the variables refer to those that are `needed`."""
        keys: Sequence[Hashable] = ends
        base: Hashable = site, kept, count, needed
        if results and len(ends) > 2 and _WHOLE.issuperset(map(type, results)) and (digest := site.digest):
            numbers = [kept[at] for at in digest.numbers]
            if _WHOLE.issuperset(map(type, numbers)) and (alike := _others(kept, digest.others)) is not None:
                keys, base = digest.keys(results, *numbers), (digest.keys, count, *alike)
        known, guesses = self._known.get(base) or {}, self.guesses_used
        self.budget.spend(1.5 + len(ends) / 20)
        if known and all(ways := list(map(known.get, keys))):
            return ways  # type: ignore[return-value]
        new = {key: at for at, key in enumerate(keys) if key not in known}
        if len(new) < len(keys):
            ends = [ends[at] for at in new.values()]
            results = results and [results[at] for at in new.values()]
        found = self._stepped(site, kept, ends, results, count, needed)
        known = self._known.setdefault(base, known) if guesses == self.guesses_used else dict(known)
        known.update(zip(new, found, strict=True))
        return found if len(found) == len(keys) else list(map(known.__getitem__, keys))

    def _stepped(
        self,
        site: Site,
        kept: Frozen,
        ends: Sequence[Frozen],
        results: Sequence[Any] | None,
        count: int,
        needed: tuple[int, ...],
    ) -> list[Way]:
        run, number, work = site.machine.run, site.number, self.freezer.work

        def resumed(end: Frozen) -> Going:
            mark, outer, answer = thaw(end, [])
            objects: list[Any] = [None] * count
            for at, each in enumerate(outer or ()):
                objects[needed[at]] = each
            return run, number, thaw(kept, objects), *((None, answer) if mark else (answer, None))  # type: ignore[return-value]

        self.budget.spend(len(ends) * (0.2 + len(kept) / 100))
        if results is None:
            ways = self._quickly(map(resumed, ends))
        elif tuple in map(type, kept):
            ways = self._quickly((run, number, thaw(kept, [None] * count), each, None) for each in results)
        else:
            ways = self._quickly(
                zip(repeat(run), repeat(number), repeat(thaw(kept, [])), results, repeat(None))
            )
        if not all(ways):
            ways = [way or self.follow(partial(resumed, end)) for way, end in zip(ways, ends, strict=True)]
        self.budget.spend((self.freezer.work - work) / 25)
        return ways  # type: ignore[return-value]

    def tail_call(self, state: State) -> Callable[[], Going] | None:
        """How to go on, where a function ends by calling itself."""
        raise NotImplementedError

    def _quickly(self, steps: Iterable[Going]) -> list[Way | None]:
        """Each step, unless something unusual happens in it. It changes nothing, so it can be done again."""
        replay, tidy, arrive = self.replay, self._tidy, self._arrive
        live, copies = self.world.watch.live, self.world.watch.copies
        ways: list[Way | None] = []
        for run, number, values, answer, error in steps:
            replay.throws = 0
            try:
                stopped = run(number, values, answer, error, tidy)
                if not (replay.depth or replay.stopped or live != copies):
                    ways.append(arrive(stopped))
                    continue
            except (Exception, SystemExit, Unfreezable):
                pass
            except BaseException as reason:
                if reason is not replay.stopped:
                    raise
            replay.give_up()
            ways.append(None)
        return ways

    def follow(self, begin: Callable[[], Going]) -> Way:
        def run() -> Way:
            return self._run_on(*begin())

        watch = self.world.watch
        try:
            if watch.live != watch.copies:
                with suppress(Changed):  # Undo what a quick try has changed. It is about to happen again.
                    watch.check()
            return self.replay.follow(run)
        except Changed as changed:
            self.replay.stopped = None
            if place := watch.line_of_change(lambda: self.replay.follow(run)):
                raise Stopped(changed.error(place)) from None
            raise

    def _run_on(self, run: Any, *going: Any) -> Way:
        """As far as the next state that can be kept, or an end."""
        replay, watch = self.replay, self.world.watch
        while True:
            try:
                stopped = run(*going, self._tidy)
            except (Exception, SystemExit) as error:
                vars(error)[PLACE] = vars(error).get(PLACE) or authors_line(error)
                outer = going[1][-1]
                stopped = FAILED, outer.outer if type(outer) is Taking else outer, error
            except Stopped as reason:
                reason.place = reason.place or authors_line(reason)
                raise
            if replay.stopped:
                raise replay.stopped
            if watch.live != watch.copies:
                watch.check()
            try:
                return self._arrive(stopped)
            except Unfreezable:
                if type(stopped[0]) is not Site:
                    raise
                if stopped[0].ticks or stopped[0].is_stop:
                    raise Uncountable from None
                run, going = stopped[0].machine.run, made_at_once(stopped)

    def _arrive(self, stopped: tuple[Any, ...]) -> Way:
        site, tick = stopped[0], 0
        if type(site) is not Site:
            return (site, 0) if type(site) is State else (self.freezer.freeze(stopped), 0)
        if site.ticks:
            tick, stopped = stopped[-1], stopped[:-1]
            if type(tick) is not int:
                raise Uncountable
        key = self.freezer.freeze(stopped)
        if site.is_stop:
            return key, tick
        return self._states.get(key) or self._states.setdefault(key, State(key)), tick


def _others(kept: Frozen, places: list[int]) -> list[Any] | None:
    """Some of the variables, unless the rest hold objects, which these could refer to."""
    others = [kept[at] for at in places]
    return others if list(map(type, others)).count(tuple) == list(map(type, kept)).count(tuple) else None
