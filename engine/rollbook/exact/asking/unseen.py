"""The dice that a rule is given when its odds are wanted. They show no faces, and each question is a fork."""

from __future__ import annotations  # Or those of the inner functions would be worked out for each question.

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from rollbook.core.deck import Deck
from rollbook.core.dice import Dice, Offer
from rollbook.core.die import Die, as_die, held, throw_again
from rollbook.core.errors import RollbookError
from rollbook.core.hands import Hand, parts
from rollbook.core.loops import Done, Ending, Step
from rollbook.core.odds import Assumption
from rollbook.core.questions import Faces, Pick, Question, Sets, Total, whole_score
from rollbook.core.roll import Roll, Throws
from rollbook.core.rule import Rule
from rollbook.core.values import as_result, identity
from rollbook.core.views import Throw, View, possible_faces, shape
from rollbook.exact.asking.decks import Decks
from rollbook.exact.asking.drawing import Drawing
from rollbook.exact.asking.facts import Facts, Held, Hidden, Knowledge
from rollbook.exact.asking.replay import Fork, Replay
from rollbook.exact.budget import Budget
from rollbook.exact.counting import again
from rollbook.exact.counting.listing import count_hands, count_picks, every_pick
from rollbook.exact.counting.lookup import Lookup
from rollbook.exact.counting.sums import pairwise
from rollbook.exact.guarding.world import World
from rollbook.exact.solving.graph import Row, merged

T = TypeVar("T")
_PLAIN = frozenset([int, str, bool, type(None), Done])


class ChoiceMet(RollbookError):
    """Under an aim, a choice needs a state of its own. It is an error if no caller can give it one."""

    def __init__(self) -> None:
        super().__init__(
            "Best play cannot be worked out for a choice that is made inside a generator, a `with`, "
            "a `finally`, a library's function or a rule that is thrown as a die, or while the rule holds "
            "something that cannot be copied. Make it in a plain function."
        )


class Inference(Protocol):
    """What the dice need of the rest of the engine. `states/nested.py` says what each does."""

    def call(self, rule: Rule[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any: ...

    def results(self, callee: Any, args: tuple[Any, ...]) -> Row | None: ...

    def die_of(self, rule: Rule[..., Any]) -> Die | None: ...

    def first_failure(self, rule: Rule[..., Any], count: int) -> list[Any] | None: ...

    def tried(self, use: Callable[[Any], Any], function: Any, key: Hashable = None) -> Any: ...


class _Last(NamedTuple):
    """Nothing is left to do but give the next answer, so all its answers are given at once, as a `Fork`.

    If it `is_alone`, no more will be asked of the same dice. If it `is_thrown`, they are thrown for it.
    """

    is_alone: bool
    is_thrown: bool


class _Face(NamedTuple):
    face: Any


class UnseenDice(Dice):
    inference: Inference

    def __init__(
        self, world: World, budget: Budget, replay: Replay, decks: Decks, precision: float, has_aim: bool
    ) -> None:
        self.script: list[Any] | None = None
        """Make it a list, and each answer that the rule is given is recorded there."""
        self.echo: Iterator[Hand] | None = None
        """The faces of each throw in turn, to follow a roll that real dice have made."""
        self.assumed: dict[Assumption, None] = {}
        self.is_in_step = True
        """Whether every throw so far was made in order, for one question that was a state of its own."""
        self._world, self._budget, self._replay, self._decks = world, budget, replay, decks
        self._precision, self._has_aim = precision, has_aim
        self._taking: tuple[int, list[Offer]] | None = None
        self._last: _Last | None = None
        self._certainties: dict[Hashable, Roll] = {}
        self._knowledge = Knowledge(budget)
        self._drawing = Drawing(decks, self._knowledge, replay, self._unseen, self._certain)
        self.seated = self._drawing.seated

    def __hash__(self) -> int:
        raise RollbookError(
            "A function that is given the dice cannot be cached: it would throw them only once."
        )

    @contextmanager
    def last_question(self, is_alone: bool, is_thrown: bool) -> Iterator[None]:
        self._last = _Last(is_alone, is_thrown)
        try:
            yield
        finally:
            self._last = None

    @contextmanager
    def taking(self, place: int, offers: list[Offer]) -> Iterator[None]:
        """The next choice takes the option at this place, and what it offered goes into `offers`."""
        self._taking = place, offers
        try:
            yield
        finally:
            self._taking = None

    def apart(self, work: Callable[..., T], *args: Any) -> T:
        """Other work, whose own questions are not the last, nor part of the script."""
        saved, self._last, self.script = (self._last, self.script), None, None
        try:
            return work(*args)
        finally:
            self._last, self.script = saved

    def _once(self, find: Callable[..., Any], *args: Any) -> Any:
        return self._replay.once(self.apart, find, *args)

    def _told(self, answer: T) -> T:
        if self.script is not None:
            self.script.append([answer])
        return answer

    def _answer(self, row: Row) -> Any:
        return Fork(row) if self._last else self._told(self._replay.fork(Fork, row))

    def shown(self, roll: Roll) -> Roll:
        """A roll that is known to have this one's faces. It forks on those."""
        return self._showing(self._faces(roll._view, roll._throws))

    def _showing(self, hand: Hand) -> Roll:
        if (found := self._certainties.get(key := identity(hand))) is None:
            found = self._certainties[key] = self._place(0, as_die(1)) + hand
        return found

    def _place(self, count: int, die: Die) -> Roll:
        return (self._unseen if count and len(die.faces) > 1 else self._certain)(Throw(0, count, die))

    def _unseen(self, throw: Throw) -> Roll:
        return Roll(self, throw, ((Hidden(self._knowledge.nothing), 0),))

    def _certain(self, throw: Throw) -> Roll:
        if (roll := self._certainties.get(throw)) is None:
            roll = self._certainties[throw] = Roll(self, throw, (Held(),))
        return roll

    def _hold(self, count: int, face: Any) -> Roll:
        return self._place(count, held(face))

    def _throw(self, count: int, die: Any, options: tuple[Any, ...] | None) -> Roll:
        if self.echo:
            return self._showing(next(self.echo))
        replay, precision = self._replay, self._precision
        replay.check_here()
        replay.count_throw()
        self.is_in_step &= bool(self._last and self._last.is_thrown)
        if isinstance(die, Rule):
            if not count:
                return self._place(0, as_die(1))
            rule, die = die, self._cast(die)
            if die is rule:
                return self.apart(self._one_by_one, count, rule, options)
        die = as_die(die)
        faces: frozenset[Any] = frozenset()
        if options:
            ways = throw_again(die, *options)
            if ways.reroll:
                die = again.rerolled(die, ways.reroll)
            elif ways.reroll_once:
                die = again.rerolled_once(die, ways.reroll_once)
            if count and ways.compound:
                die = replay.once(again.compounded, die, ways.compound, precision / 10 ** len(str(count - 1)))
            faces = ways.explode - ways.reroll
        if count and faces:  # The roll is `count` dice that stopped, and however many exploded on the way.
            stopped, exploded = again.split(die, faces)
            extra = replay.fork(lambda: Fork(again.explosions(count, die, faces, precision)))
            return self._place(count, stopped) + self._place(extra, exploded)
        if die.followed < die.out_of or die.error:
            replay.fork(
                lambda: Fork(Row([None], [die.followed**count], die.out_of**count, die.error * count))
            )
        return self._place(count, die)

    def _draw(self, deck: Deck, count: int) -> Roll:
        self._replay.check_here()
        self.is_in_step = False
        if self.echo:
            taken = Counter(map(identity, hand := next(self.echo)))
            deck._left = tuple(
                [left - taken[key] for key, left in zip(deck._cards.keys, deck._left, strict=True)]
            )
            return self._showing(hand)
        return self._drawing.draw(deck, count, bool(self._last)) if count else self._place(0, as_die(1))

    def _cast(self, die: Any) -> Any:
        """A rule is a die, if it changes nothing and cannot fail."""
        if self.echo or not isinstance(die, Rule):
            return die
        self.is_in_step = False
        return self._once(self.inference.die_of, die) or die

    def _one_by_one(self, count: int, rule: Rule[..., Any], options: object) -> Roll:
        if options:
            rule.odds()  # It raises the rule's own error, if that is the trouble.
            raise RollbookError(f"{rule.name} changes something, so it cannot be a die that is thrown again.")
        results = self.inference.first_failure(rule, count) or [as_result(rule(self)) for _ in range(count)]
        return self._place(0, as_die(1)) + results

    def _ask(self, question: Question, throws: Throws, quietly: bool = False) -> Any:
        last = None if quietly else self._last
        if (type(question) is Total or type(question) is Sets) and (function := question[1]):
            table = self._once(self._table, function, question.view, type(question) is Total)
            if table is None:  # It fails on some face, so it may fail only on the ways that show it.
                faces = [list(map(_Face, self._faces(question.view, throws)))]
                return self._told(self.apart(question._replace(view=Throw(0, 0, held(0))).answer, faces)[0])
            question = type(question)(question.view, table)
        if last and (top := self._drawing.of_top(question, throws)):
            return top._replace(row=self._own_faces(top.row, question))
        asked, facts, starts = self._knowledge.gather(question, throws)
        if not last:
            self._knowledge.learn(asked, facts, starts, answer := self._replay.fork(self._fork, asked, facts))
            return answer if quietly else self._told(answer)
        row = self._replay.once(self._fork, asked, facts).row
        return Fork(
            row,
            None
            if last.is_alone
            else lambda at: self._knowledge.learn(asked, facts, starts, row.targets[at]),
        )

    def _fork(self, asked: Question, facts: Facts) -> Fork:
        self._decks.respect(asked)
        return Fork(self._own_faces(self._knowledge.answers(asked, facts), asked))

    def _faces(self, view: View, throws: Throws) -> Hand:
        hand: Hand = self._ask(Faces(view), throws, quietly=True)
        return hand

    def _own_faces(self, row: Row, question: Question) -> Row:
        """Counts are shared between dice that are equal, but `is` can tell their faces apart."""
        if type(question) is not Faces or not self._world.by_identity:
            return row
        if int in map(type, faces := possible_faces(question.view)):
            return row
        own = {identity(face): face for face in faces}
        return Row(
            [tuple([own[identity(face)] for face in hand]) for hand in row.targets], row.weights, row.out_of
        )

    def _table(self, function: Callable[[Any], Any], view: View, is_score: bool) -> Lookup | None:
        def tabulate(function: Callable[[Any], Any]) -> Lookup:
            return Lookup(
                {
                    identity(f): whole_score(function(f)) if is_score else function(f)
                    for f in possible_faces(view)
                }
            )

        table: Lookup | None = self.inference.tried(tabulate, function, (shape(view), is_score))
        return table

    def _passing(self, test: Callable[[Any], object], view: View, throws: Throws) -> list[Any]:
        faces = self._once(
            self.inference.tried, lambda own: list(filter(own, possible_faces(view))), test, shape(view)
        )
        return self.apart(list, filter(test, self._faces(view, throws))) if faces is None else faces

    def _pick(self, view: View, throws: Throws, sizes: tuple[int, ...], offer: Offer) -> Hand:
        self.is_in_step = False
        self._assume(offer, sizes not in ((0,), (view.size(),)))
        if (
            not self._has_aim
            and type(view) is Throw
            and not view.left
            and self._knowledge.is_fresh(throws[0])
        ):
            is_few = count_picks(view.die, sizes) <= 4 * count_hands(view.count, view.die)
            rank = partial(_ranked, view.die, sizes)
            if ranking := is_few and self._once(self.inference.tried, rank, offer.prefer, (view.die, sizes)):
                hands, keys = ranking
                if not (self._last and self._last.is_alone):
                    return self._told(hands[self._ask(Pick(view, keys), throws, quietly=True)])  # type: ignore[no-any-return]
                row = self._ask(Pick(view, keys), throws).row
                return Fork(Row([hands[each] for each in row.targets], row.weights, row.out_of))
        picks = self._replay.once(self._picks, self._faces(view, throws), sizes)
        return self._told(picks[self._taken(offer._replace(options=picks))])  # type: ignore[no-any-return]

    def _picks(self, hand: Hand, sizes: tuple[int, ...]) -> list[Hand]:
        picks = parts(hand, sizes)
        self._budget.spend(len(picks) * (1 + max(sizes) / 20) / 4, "Pick fewer dice, or from fewer.")
        return picks

    def _choose(self, offer: Offer) -> int:
        self._assume(offer, len(offer.options) > 1)
        return self._told(self._taken(offer))

    def _assume(self, offer: Offer, is_open: bool) -> None:
        if is_open and offer.is_default and not self._has_aim:
            self.assumed[offer.assumption()] = None

    def _taken(self, offer: Offer) -> int:
        if self._taking:
            (place, offers), self._taking = self._taking, None
            offers.append(offer)
            return place
        if self._has_aim and offer.options[1:]:
            self._replay.stop(ChoiceMet())
        return self._replay.nested(lambda: self.apart(offer.preferred), is_away=True)

    def _call(self, rule: Rule[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]) -> T:
        self._replay.check_here()
        self.is_in_step = False
        if self.echo:
            return rule.function(self, *args, **kwargs)
        if not rule.aim or self._has_aim:
            return self.inference.call(rule, args, kwargs)  # type: ignore[no-any-return]
        odds = self._once(rule._odds_of_call, args, kwargs)
        return self._answer(Row(odds.results, odds.weights, odds.out_of, odds.error))  # type: ignore[no-any-return]

    def _combine(self, operator: Callable[[Any, Any], T], rule: Rule[..., Any], left: Any, right: Any) -> T:
        def find() -> Row | None:
            first, second = (self.inference.results(rule, (each,)) for each in (left, right))
            if not (first and second):
                return None
            rows = (merged(row.targets, row.weights, row.out_of, row.error) for row in (first, second))
            ours, theirs = (dict(zip(row.targets, row.weights, strict=True)) for row in rows)
            found = self.inference.tried(lambda apply: pairwise(apply, ours, theirs, self._budget), operator)
            out_of, error = first.out_of * second.out_of, first.error + second.error
            return None if found is None else Row(list(found), list(found.values()), out_of, error)

        self.is_in_step = False
        if self.script is None and not self.echo and (row := self._once(find)):
            return self._answer(row)  # type: ignore[no-any-return]
        self._last = None
        return super()._combine(operator, rule, left, right)

    def _take_turns(
        self,
        strike: Step,
        starts: tuple[Any, Any],
        fixed: tuple[Any, ...],
        stance: Step,
        count_to: int,
        names: Any,
    ) -> Ending | None:
        from rollbook.exact.solving import turns  # Few rules need it.

        def strikes(actor: Any, target: Any) -> Row | None:
            row = self.inference.results(strike, (actor, target, *fixed))
            is_unsafe = (
                row and self._world.by_identity and not _PLAIN.issuperset(map(type, (actor, *row.targets)))
            )
            return None if is_unsafe else row

        self.is_in_step = False
        solve = partial(turns.solve, strikes, starts, count_to, names, self._budget)
        row = None if self.echo else self._once(self.inference.tried, solve, stance)
        return self._answer(row) if row else self._told(None)


def _ranked(
    die: Die, sizes: tuple[int, ...], prefer: Callable[[Hand], Any]
) -> tuple[Sequence[Hand], tuple[Hand, ...]]:
    """Every pick, best first, by its faces and by their identities."""
    hands = sorted(every_pick(die, sizes), key=prefer, reverse=True)
    return hands, tuple(hands if die.keys == die.faces else [tuple(map(identity, hand)) for hand in hands])
