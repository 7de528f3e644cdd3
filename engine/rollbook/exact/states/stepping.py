"""A step: running a machine from one state, with one answer, to the next state or an end."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from rollbook.core.dice import Dice
from rollbook.core.errors import authors_line, is_authors
from rollbook.exact.asking.replay import Fork, Replay, junction
from rollbook.exact.asking.unseen import UnseenDice
from rollbook.exact.budget import Budget
from rollbook.exact.compiling import Purpose, machine_of
from rollbook.exact.guarding.watching import Changed
from rollbook.exact.guarding.world import World
from rollbook.exact.lessons import Lessons
from rollbook.exact.lowering.hints import ASKING, CHOICES
from rollbook.exact.lowering.machine import Machine, Run, Site
from rollbook.exact.lowering.runtime import OURS, Chain, Raised
from rollbook.exact.reductions.fields import REFLECTION, Forgetting, Forgotten
from rollbook.exact.signals import Interrupt, Restart, Shortcut, Stopped, is_the_rules
from rollbook.exact.solving.graph import State, Way, merged
from rollbook.exact.states.freezing import RAW, Freezer, Unfreezable, weight
from rollbook.exact.states.holding import Holder
from rollbook.exact.states.parts import Frozen, Node, counted, referred, thaw
from rollbook.exact.states.points import Call, Caller, End, Key, Settlement, Suspension

FAILED = "failed"
"""Begins what a step gives when it raised, as `None` does when it returned."""

OURS.add(UnseenDice)


class Going(NamedTuple):
    """What to run."""

    run: Run
    number: int
    values: Sequence[Any]
    answer: Any = None


class Stepper:
    def __init__(
        self,
        world: World,
        budget: Budget,
        replay: Replay,
        dice: UnseenDice,
        lessons: Lessons,
        purpose: Purpose,
    ) -> None:
        self.world, self.budget, self.replay, self.dice, self.purpose = world, budget, replay, dice, purpose
        self.freezer = Freezer(world, dice, lessons.allows("shared classes"))
        self.holder = Holder(self.freezer, dice, world)
        self._lessons = lessons
        self._nodes: dict[Frozen, Any] = {}
        self._machines: dict[Hashable, Machine | None] = {}

    def machine(self, callee: Any, purpose: Purpose) -> Machine | None:
        if type(callee) is not FunctionType:
            return callee if type(callee) is Machine else None
        if (key := (id(callee.__code__), id(callee.__globals__), purpose)) not in self._machines:
            self.world.meet(callee)
            self.world.outliving[key[0]] = callee.__code__
            may_lower = self._lessons.lowers and not self.world.reads_contexts
            self._machines[key] = machine_of(callee, purpose, self._lessons.without) if may_lower else None
        return self._machines[key]

    def call(self, values: Sequence[Any], keywords: tuple[str, ...]) -> Call:
        return Call.of(values, keywords).plain(self.dice, self.purpose.chooses)

    def key(self, point: Suspension) -> Key:
        if Node not in map(type, point.kept) or not (count := counted(point.call)):
            return Key(point.call, point.site.keywords)
        needed = sorted([number for number in referred(point.kept) if number < count])
        return Key(point.call, point.site.keywords, tuple(needed))

    def entered(self, call: Call, outer: Any, purpose: Purpose) -> Going:
        """A call's first step."""
        return Going(partial(self._enter, call, purpose), 0, [outer])

    def opened(self, key: Key, purpose: Purpose) -> Going:
        objects: list[Any] = []
        call = self.call(thaw(key.call, objects), key.keywords)
        return self.entered(call, tuple([objects[at] for at in key.needed]) or None, purpose)

    def resumed(self, point: Suspension, needed: tuple[int, ...], end: End) -> Going:
        objects: list[Any] = [None] * counted(point.call)
        outer, answer = thaw((end.outer, end.result), [])
        for at, each in zip(needed, outer or (), strict=False):
            objects[at] = each
        values, site = thaw(point.kept, objects), point.site
        return (
            Going(site.machine.run, site.number, values, answer)
            if not end.error
            else _raising(site, values, answer)
        )

    def _enter(
        self, call: Call, purpose: Purpose, _: int, values: Sequence[Any], answer: None
    ) -> tuple[Any, ...]:
        if machine := self.machine(call.callee, purpose):
            return machine.run(0, machine.start(*call, values[-1]), None)
        callee, outer = call.callee, values[-1]
        is_asking = (
            type(callee) is FunctionType and callee.__name__ in ASKING and not is_authors(callee.__module__)
        )
        if self.dice.script is not None or self.dice.echo or not (is_asking or type(callee) is Chain):
            return None, outer, self.made(call)
        is_thrown = type(callee) is Chain and call.args[0] is self.dice
        with self.dice.last_question(is_alone=not outer, is_thrown=is_thrown):
            found = self.made(call)
        return self._every_answer(found, outer) if type(found) is Fork else (None, outer, found)

    def made(self, call: Call) -> Any:
        """A call that is made in place."""
        if type(call.callee) is Machine:
            raise Restart(Shortcut("regions", call.callee.code))
        if type(call.callee) is not Forgetting:
            return call.callee(*call.args, **call.kwargs)
        if REFLECTION.isdisjoint(self.world.names):
            with suppress(Unfreezable):
                self.freezer.freeze(call.args)
            objects = [
                e for e in self.freezer.objects if is_authors(type(e).__module__) and hasattr(e, "__dict__")
            ]
            call.callee.apply(objects, self.world.fields_read, self._trap)
        return None

    def _trap(self, key: Hashable) -> Any:
        return self.freezer.alike(key, Forgotten(lambda: self.replay.stop(Restart(Shortcut("fields"))))).value

    def _every_answer(self, fork: Fork, outer: Any) -> tuple[Any, ...]:
        """A call that is one question needs no run for each answer."""
        answers, row, freeze = fork.row.targets, fork.row, self.freezer.freeze
        self.budget.spend(len(answers) * (2 if fork.learn or outer else 1 / 4))
        ends = []
        for at, answer in enumerate(answers):
            if fork.learn:
                fork.learn(at)
            key = freeze((None, outer, answer))
            ends.append(self._nodes.get(key) or self._node(key))
        return (junction(merged(ends, row.weights, row.out_of, row.error)),)

    def after(
        self, point: Suspension, needed: tuple[int, ...], ends: Sequence[End], is_plain: bool
    ) -> list[Way]:
        """Where each of these ends of its call leads from a state."""
        site, work = point.site, self.freezer.work
        run, number = site.machine.run, site.number
        steps: Iterable[tuple[Run, int, Sequence[Any], Any]]
        if not is_plain:
            steps = (self.resumed(point, needed, end) for end in ends)
        elif Node in map(type, point.kept):
            count = counted(point.call)
            steps = ((run, number, thaw(point.kept, [None] * count), end.value) for end in ends)
        else:
            steps = zip(
                repeat(run), repeat(number), repeat(thaw(point.kept, [])), [end.value for end in ends]
            )
        self.budget.spend(len(ends) * (0.25 + len(point.kept) / 80))
        ways = self._quickly(steps)
        if None in ways:
            again = partial(self.resumed, point, needed)
            ways = [way or self.follow(partial(again, end)) for way, end in zip(ways, ends, strict=True)]
        self.budget.spend((self.freezer.work - work) / 50)
        return ways

    def _quickly(self, steps: Iterable[tuple[Run, int, Sequence[Any], Any]]) -> list[Way]:
        """Each step, or None where something unusual happens in it. Then it can be done again, with care."""
        replay, watch, arrive = self.replay, self.world.watch, self.arrive
        ways: list[Way] = []
        for run, number, values, answer in steps:
            replay.throws = 0
            try:
                stopped = run(number, values, answer)
                if not (replay.depth or replay.stopped or watch.live != watch.copies):
                    ways.append(arrive(stopped))
                    continue
            except BaseException as error:
                if not (is_the_rules(error) or (isinstance(error, Interrupt) and error is replay.stopped)):
                    raise
            replay.give_up()
            with suppress(Changed):  # It is put back, and is about to happen again.
                watch.check()
            ways.append(None)
        return ways

    def follow(self, begin: Callable[[], Going]) -> Way:
        """Where a step leads, with every way through any dice that it replays."""

        def run() -> Way:
            return self.run(begin())

        try:
            return self.replay.follow(run)
        except Changed as changed:
            self.replay.stopped = None
            if self.freezer.shares_a_class:  # That may be what has changed, and it is the roll's own.
                raise Restart(Shortcut("shared classes")) from None
            raise Stopped(
                changed.error(self.world.watch.line_of_change(lambda: self.replay.follow(run)))
            ) from None

    def run(self, going: Going) -> Way:
        """As far as the next state that can be kept, or an end."""
        while True:
            stopped = self.until_stopped(going)
            if self.replay.stopped:
                raise self.replay.stopped
            self.world.watch.check()
            try:
                return self.arrive(stopped)
            except Unfreezable:
                if type(site := stopped[0]) is not Site:
                    raise
                if site.has_reward or site.settles:
                    raise Restart(
                        Shortcut("counters" if site.has_reward else "rounds", site.machine.code)
                    ) from None
            going = self.in_place(stopped)

    def until_stopped(self, going: Going) -> tuple[Any, ...]:
        """What a machine gives. A call that is followed within its caller's graph goes back to the caller."""
        while True:
            try:
                stopped = going.run(going.number, going.values, going.answer)
            except Stopped as reason:
                reason.place = reason.place or authors_line(reason)
                raise
            except BaseException as error:
                if isinstance(error, MemoryError) or not is_the_rules(error):
                    raise
                if isinstance(error, StopIteration) and self._lessons.allows("generators"):
                    raise Restart(Shortcut("generators")) from None
                stopped = FAILED, going.values[-1], error
            if type(stopped[0]) in (Site, State) or type(stopped[1]) is not Caller:
                return stopped
            mark, (site, values), answer = stopped
            going = (
                _raising(site, values, answer)
                if mark
                else Going(site.machine.run, site.number, values, answer)
            )

    def in_place(self, stopped: tuple[Any, ...], make: Callable[[Call], Any] | None = None) -> Going:
        """Make the call that a machine has stopped at, and give what it goes on with."""
        site, call, values = split(stopped)
        try:
            return Going(
                site.machine.run, site.number, values, (make or self.made)(Call.of(call, site.keywords))
            )
        except BaseException as error:
            if not is_the_rules(error):
                raise
            return _raising(site, values, error)

    def arrive(self, stopped: tuple[Any, ...]) -> Way:
        site, reward = stopped[0], 0
        if type(site) is not Site:
            if type(site) is State:
                return site
            if type(stopped[1]) is Caller:
                raise Unfreezable  # Only on a quick try.
            key = self.freezer.freeze(stopped)
            return self._nodes.get(key) or self._node(key, stopped[2] if site else None)
        if site.has_reward:
            reward, stopped = stopped[-1], stopped[:-1]
        key = (
            self.holder.seen(stopped)
            if self.purpose.chooses and is_choice(stopped)
            else self.freezer.freeze(stopped)
        )
        node = self._nodes.get(key) or self._node(key)
        return (node, reward) if reward else node

    def _node(self, key: Frozen, error: BaseException | None = None) -> Any:
        self.freezer.work += 20 + weight(key)
        if type(key[0]) in RAW:
            return self._nodes.setdefault(key, End(key[1], key[2], error))
        site = key[0].value
        point = Suspension.of(site, key[1:])
        return self._nodes.setdefault(key, Settlement(point) if site.settles else State(point))


def split(stopped: tuple[Any, ...]) -> tuple[Site, tuple[Any, ...], tuple[Any, ...]]:
    """The site, the call and the variables."""
    site = stopped[0]
    last = len(stopped) - site.has_reward
    return site, stopped[1 : last - len(site.variables)], stopped[last - len(site.variables) : last]


def is_choice(stopped: Sequence[Any]) -> bool:
    callee = stopped[1].func if type(stopped[1]) is partial else stopped[1]
    return type(callee) is MethodType and isinstance(callee.__self__, Dice) and callee.__name__ in CHOICES


def _raising(site: Site, values: Sequence[Any], error: BaseException) -> Going:
    if site.catches:
        return Going(site.machine.run, site.number, values, Raised(error))
    return Going(lambda *_: (FAILED, values[-1], error), 0, values)
