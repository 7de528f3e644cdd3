"""Exact odds. A rule is lowered to steps, those make a graph of states, and that is solved and checked."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from rollbook.core import limits
from rollbook.core.aims import Advice, Chart
from rollbook.core.cache import Cache, size_of
from rollbook.core.errors import RollbookError, TooBig, explain
from rollbook.core.odds import Odds
from rollbook.core.remembering import SHELF, remembering
from rollbook.core.rule import Rule
from rollbook.core.values import NotPlain, identity
from rollbook.exact.compiling import Purpose
from rollbook.exact.memory import RUNNING, Memory, Subject, Unconfirmed, in_memory
from rollbook.exact.playing.advising import Follower
from rollbook.exact.playing.charts import chart
from rollbook.exact.states.freezing import Unfreezable
from rollbook.exact.trust import checked_odds
from rollbook.rolling.sampling import Sampler

T = TypeVar("T")
_PRECISION = limits.TAIL / 10
_FEW_ROLLS = 4


def odds(
    rule: Rule[..., Any],
    inputs: dict[str, Any],
    precision: float = _PRECISION,
    args: tuple[Any, ...] = (),
    rolls: int | None = None,
) -> Odds[Any]:
    """`precision` is the most chance that may be left unfollowed, and `rolls` how many the check makes."""
    if (running := RUNNING.get()) and not rule.aim and not running.subject.purpose.chooses:
        return running.within(running.odds, rule, args, inputs)[0]
    rolls = min(limits.CHECK, _FEW_ROLLS if running else limits.CHECK if rolls is None else rolls)
    with remembering():
        finished: Cache[tuple[Odds[Any], int]] = _shelved(Odds, lambda: Cache(120_000))
        try:
            key = rule.function, rule.aim, identity((args, *inputs.values())), *inputs, precision
        except NotPlain:
            if rule.aim:
                raise explain(
                    NotPlain(f"{rule.name} has an aim, so it must be given only plain values.")
                ) from None
            key = None
        if key and (known := finished.get(key)) and known[1] >= rolls:
            return known[0]
        found, memory = _apart(
            partial(checked_odds, Sampler(rule, args, inputs), _subject(rule, precision), rolls)
        )
    if sum(found.weights) < found.out_of:
        found.further = partial(odds, rule, inputs, args=args, rolls=min(rolls, _FEW_ROLLS))
    if key and not memory.world.by_identity:
        finished.keep(key, (found, rolls), size_of(len(found.weights), found.out_of))
    return found


def _shelved(key: Any, make: Callable[[], T]) -> T:
    shelf = SHELF.get()
    assert shelf is not None
    return shelf[key] if key in shelf else shelf.setdefault(key, make())  # type: ignore[no-any-return]


def _apart(work: Callable[[], T]) -> T:
    """Work in another memory, which puts its own guards on the author's code."""
    if not (running := RUNNING.get()):
        return work()
    with running.world.guards.switched(on=False):
        return work()


def _subject(rule: Rule[..., Any], precision: float = _PRECISION, watched: Sequence[str] = ()) -> Subject:
    names = frozenset(each.partition(".")[0].partition("[")[0] for each in watched)
    return Subject(
        rule.function, precision, 0, Purpose(True, bool(rule.aim), names, isinstance(rule.aim, str))
    )


def can_end(rule: Rule[..., Any], args: tuple[Any, ...]) -> bool:
    try:
        return _apart(lambda: in_memory(_subject(rule, limits.TAIL), lambda m: m.can_end(rule, args)))[0]
    except (RollbookError, Unconfirmed, Unfreezable):
        return True


def strategy(rule: Rule[..., Any], inputs: dict[str, Any], variables: Sequence[str]) -> Chart:
    if not (aim := rule.aim):
        raise RollbookError(f"{rule.name} has no aim, so it has no best play. Give it one.")

    def task(memory: Memory) -> Chart:
        return chart(memory.game, memory.game.start(memory.key(rule, (), inputs)), aim, variables)

    with remembering():
        odds(rule, inputs)  # So that the play has been checked.
        return in_memory(_subject(rule, watched=variables), task)[0]


class adviser:
    """An `Adviser` for one roll. The game is solved when the first advice is wanted, from where it stands."""

    def __init__(self, rule: Rule[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self._rule, self._args, self._kwargs = rule, args, kwargs
        self._faces: list[tuple[Any, ...]] = []
        self._taken: list[int] = []
        self._following: tuple[Memory, Follower] | None = None
        self.saw, self.took = self._faces.append, self._taken.append

    def advice(self) -> Advice:
        subject, running = _subject(self._rule), RUNNING.get()
        if running and running.subject[::3] == subject[::3]:
            return running.within(self._advice, running)
        refusals: dict[Any, TooBig] = _shelved(TooBig, dict)
        if (key := (subject, self._rule.aim, identity((self._args, *self._kwargs.items())))) in refusals:
            raise refusals[key]
        try:
            return _apart(lambda: in_memory(subject, self._advice))[0]
        except TooBig as error:
            raise refusals.setdefault(key, error) from None
        except Unconfirmed as error:
            raise TooBig(f"Best play cannot be worked out: {error}") from None

    def _advice(self, memory: Memory) -> Advice:
        rule, args, kwargs = self._rule, self._args, self._kwargs
        if not self._following or self._following[0] is not memory:
            key = memory.key(rule, args, kwargs)
            self._following = memory, Follower(memory.game, memory.stepper, key, self._faces, self._taken)
        assert rule.aim
        with memory.telling_errors(rule, args, kwargs):
            return self._following[1].advice(rule.aim)
