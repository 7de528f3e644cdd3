"""The dice that a rule is given when its odds are wanted. They show no faces, and each question is a fork."""

from __future__ import annotations  # Or those of the inner functions would be worked out for each question.

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from rollbook.core.deck import Deck
from rollbook.core.dice import Dice
from rollbook.core.die import Die, as_die, held, throw_again
from rollbook.core.errors import RollbookError
from rollbook.core.hands import Hand, parts
from rollbook.core.loops import Done, Ending, Step
from rollbook.core.questions import Faces, Pick, Question, Sets, Total, whole_score
from rollbook.core.roll import Roll, Throws
from rollbook.core.rule import Rule
from rollbook.core.values import as_result, identity, in_order
from rollbook.core.views import Throw, View, possible_faces, shape
from rollbook.exact.asking.decks import Decks
from rollbook.exact.asking.drawing import Drawing
from rollbook.exact.asking.facts import Facts, Held, Hidden, Knowledge, OneOf
from rollbook.exact.compiling.toolkit import Reading
from rollbook.exact.counting import again
from rollbook.exact.counting.listing import ReadHands, count_hands, count_picks, every_pick
from rollbook.exact.counting.lookup import Lookup
from rollbook.exact.counting.sums import pairwise
from rollbook.exact.solving.graph import Row, merged
from rollbook.exact.stepping.replay import Fork

if TYPE_CHECKING:
    from rollbook.exact.stepping.asides import Asides

T = TypeVar("T")
_PLAIN = frozenset([int, str, bool, type(None), Done])


class _ReadAs(NamedTuple):
    reading: Reading

    def __call__(self, face: Any) -> Hashable:
        return self.reading.key((face,))


class _Face(NamedTuple):
    face: Any


class UnseenDice(Dice):
    def __init__(self, calls: Asides, decks: Decks) -> None:
        self._decks = decks
        self._certainties: dict[Throw, Roll] = {}
        self._calls = calls
        self._replay = calls.replay
        self._knowledge = Knowledge(calls.budget)
        self._drawing = Drawing(decks, self._knowledge, calls.replay, self._unseen, self._certain)

    def __hash__(self) -> int:
        raise RollbookError(
            "A function that is given the dice cannot be cached: it would throw them only once."
        )

    def _is_last(self) -> bool:
        is_last, self._replay.is_last = self._replay.is_last, False
        return is_last

    def _answer(self, is_last: bool, find: Callable[..., Fork], *args: Any) -> Any:
        return self._replay.once(find, *args) if is_last else self._replay.fork(find, *args)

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
        replay, precision = self._replay, self._calls.precision
        replay.check_here()
        replay.count_throw()
        if isinstance(die, Rule):
            if not count:
                return self._place(0, as_die(1))
            rule, die = die, self._cast(die)
            if die is rule:
                return self._one_by_one(count, rule, options)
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
            extra = replay.fork(lambda: Fork(None, again.explosions(count, die, faces, precision)))
            return self._place(count, stopped) + self._place(extra, exploded)
        if die.followed < die.out_of or die.error:
            replay.fork(
                lambda: Fork(None, Row([None], [die.followed**count], die.out_of**count, die.error * count))
            )
        return self._place(count, die)

    def _draw(self, deck: Deck, count: int) -> Roll:
        self._replay.check_here()
        return self._drawing.draw(deck, count) if count else self._place(0, as_die(1))

    def _cast(self, die: Any) -> Any:
        """A rule is a die, if it changes nothing and cannot fail."""
        return self._replay.once(self._calls.die_of, die) or die if isinstance(die, Rule) else die

    def _one_by_one(self, count: int, rule: Rule[..., Any], options: object) -> Roll:
        if options:
            rule.odds()  # It raises the rule's own error, if that is the trouble.
            raise RollbookError(f"{rule.name} changes something, so it cannot be a die that is thrown again.")
        is_last, reading, self._replay.reading = self._is_last(), self._replay.reading, None
        results = self._calls.first_failure(rule, count) or [as_result(rule(self)) for _ in range(count)]
        self._replay.is_last, self._replay.reading = is_last, reading
        return self._place(0, as_die(1)) + results

    def _ask(self, question: Question, throws: Throws, quietly: bool = False) -> Any:
        is_last = not quietly and self._is_last()
        if (type(question) is Total or type(question) is Sets) and (function := question[1]):
            table = self._replay.once(self._table, function, question.view, type(question) is Total)
            if table is None:  # It fails on some face, so it may fail only on the ways that show it.
                shown = [list(map(_Face, self._faces(question.view, throws)))]
                return question._replace(view=Throw(0, 0, held(0))).answer(shown)[0]
            question = type(question)(question.view, table)
        reading = self._replay.reading if type(question) is Faces and not quietly else None
        if reading and reading.reader.is_single and question.view.size() != 1:
            reading = None
        if reading and (alike := self._replay.once(self._table, _ReadAs(reading), question.view, False)):
            question = Faces(question.view, alike) if alike.has_repeats else question
            if is_last and self._replay.is_alone and self._sees_only_matches(reading, question.view):
                return self._replay.once(self._by_sets, Sets(question.view, alike), throws)
        if is_last and (top := self._drawing.of_top(question, throws)):
            return top._replace(row=self._own_faces(top.row, question))
        asked, facts, starts = self._knowledge.gather(question, throws)
        is_alone = is_last and self._replay.is_alone
        reading = reading if is_alone and not facts.questions else None
        answer = self._answer(is_last, self._fork, asked, facts, reading)
        if not is_last:
            self._knowledge.learn(asked, facts, starts, answer)
        if is_alone or not is_last:
            return answer
        answers = answer.row.targets

        def learn(places: Sequence[int]) -> None:
            told = answers[places[0]] if len(places) == 1 else OneOf([answers[at] for at in places])
            self._knowledge.learn(asked, facts, starts, told)

        return Fork(asked, answer.row, learn, set(map(type, answers)) == {int})

    def _fork(self, asked: Question, facts: Facts, reading: Reading | None) -> Fork:
        self._decks.respect(asked)
        row = (reading and self._as_read(asked.view, reading)) or self._knowledge.answers(asked, facts)
        return Fork(asked, self._own_faces(row, asked))

    def _sees_only_matches(self, reading: Reading, view: View) -> bool:
        """The reading raises unless all that it would match are of one plain kind."""
        is_so = reading.reader.sees_only_matches and view.size()
        return bool(
            is_so and self._calls.tried(lambda read: read.key(possible_faces(view)), reading, shape(view))
        )

    def _by_sets(self, question: Sets, throws: Throws) -> Fork:
        """One hand for each answer to `sets`."""
        row = self._fork(*self._knowledge.gather(question, throws)[:2], None).row
        faces = {question.key(face): face for face in possible_faces(question.view)}.values()  # type: ignore[misc]
        hands = []
        for sets in row.targets:
            counts = (*sets, *[1] * ((question.view.size() or 0) - sum(sets)))
            hands.append(
                in_order(face for face, count in zip(faces, counts, strict=False) for _ in range(count))
            )
        return Fork(Faces(question.view), Row(hands, row.weights, row.out_of))

    def _faces(self, view: View, throws: Throws) -> Hand:
        hand: Hand = self._ask(Faces(view), throws, quietly=True)
        return hand

    def _as_read(self, view: View, reading: Reading) -> Row | None:
        if reading.reader.is_every_item or type(view) is not Throw or view.left:
            return None
        hands = self._calls.tried(lambda read: ReadHands(view.die, read.key), reading, (ReadHands, view.die))
        found = hands and self._calls.tried(lambda _: hands.of(view.count, self._calls.budget), reading)
        if not found:
            return None
        targets, weights = zip(*found, strict=True)
        return Row(targets, weights, sum(weights))

    def _own_faces(self, row: Row, question: Question) -> Row:
        """Counts are shared between dice that are equal, but `is` can tell their faces apart."""
        if type(question) is not Faces or not self._calls.world.by_identity:
            return row
        if int in map(type, faces := possible_faces(question.view)):
            return row
        own = {identity(face): face for face in faces}
        return Row(
            [tuple([own[identity(face)] for face in hand]) for hand in row.targets], row.weights, row.out_of
        )

    def _table(self, function: Callable[[Any], Any], view: View, is_score: bool) -> Lookup | None:
        def tabulate(function: Callable[[Any], Any]) -> Lookup:
            found = {
                identity(f): whole_score(function(f)) if is_score else function(f)
                for f in possible_faces(view)
            }
            return Lookup(found)

        table: Lookup | None = self._calls.tried(tabulate, function, (shape(view), is_score))
        return table

    def _passing(self, test: Callable[[Any], object], view: View, throws: Throws) -> list[Any]:
        faces = self._replay.once(
            self._calls.tried, lambda own: list(filter(own, possible_faces(view))), test, shape(view)
        )
        return list(filter(test, self._faces(view, throws))) if faces is None else faces

    def _pick(
        self, view: View, throws: Throws, sizes: tuple[int, ...], prefer: Callable[[Hand], Any], ask: str
    ) -> Hand:
        is_last = self._is_last()
        if type(view) is Throw and not view.left and self._knowledge.is_fresh(throws[0]):
            is_few = count_picks(view.die, sizes) <= 4 * count_hands(view.count, view.die)
            rank = partial(_ranked, view.die, sizes)
            if ranking := is_few and self._replay.once(self._calls.tried, rank, prefer, (view.die, sizes)):
                hands, keys = ranking
                self._replay.is_last = is_last = is_last and self._replay.is_alone
                answer = self._ask(Pick(view, keys), throws)
                if not is_last:
                    return hands[answer]  # type: ignore[no-any-return]
                picks = [hands[each] for each in answer.row.targets]
                return Fork(Pick(view, ()), Row(picks, answer.row.weights, answer.row.out_of))
        hand = self._faces(view, throws)
        picks = self._replay.once(self._picks, hand, sizes)
        return self._replay.aside(lambda: max(picks, key=prefer), is_away=True)  # type: ignore[no-any-return]

    def _picks(self, hand: Hand, sizes: tuple[int, ...]) -> list[Hand]:
        picks = parts(hand, sizes)
        self._calls.budget.spend(len(picks) * (1 + max(sizes) / 20) / 4, "Pick fewer dice, or from fewer.")
        return picks

    def _call(self, rule: Rule[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]) -> T:
        result: T = self._calls.call(rule, args, kwargs, self._is_last())
        return result

    def _combine(self, operator: Callable[[Any, Any], T], rule: Rule[..., Any], left: Any, right: Any) -> T:
        def find() -> Fork | None:
            first, second = (self._calls.results(rule, (each,)) for each in (left, right))
            if not (first and second):
                return None
            rows = (merged(row.targets, row.weights, row.out_of, row.error) for row in (first, second))
            ours, theirs = (dict(zip(row.targets, row.weights, strict=True)) for row in rows)
            found = self._calls.tried(
                lambda apply: pairwise(apply, ours, theirs, self._calls.budget), operator
            )
            out_of, error = first.out_of * second.out_of, first.error + second.error
            return (
                None if found is None else Fork(None, Row(list(found), list(found.values()), out_of, error))
            )

        is_last, fork = self._is_last(), self._replay.once(find)
        return self._answer(is_last, lambda: fork) if fork else super()._combine(operator, rule, left, right)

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
            row = self._calls.results(strike, (actor, target, *fixed), must_succeed=True)
            if (
                row
                and self._calls.world.by_identity
                and not _PLAIN.issuperset(map(type, (actor, *row.targets)))
            ):
                return None
            return row

        def find() -> Row | None:
            solve = partial(turns.solve, strikes, starts, count_to, names, self._calls.budget)
            return self._calls.tried(solve, stance)  # type: ignore[no-any-return]

        is_last, row = self._is_last(), self._replay.once(find)
        return row and self._answer(is_last, Fork, "the fight", row)  # type: ignore[no-any-return]


def _ranked(
    die: Die, sizes: tuple[int, ...], prefer: Callable[[Hand], Any]
) -> tuple[Sequence[Hand], tuple[Hand, ...]]:
    """Every pick, best first, by its faces and by their identities."""
    hands = sorted(every_pick(die, sizes), key=prefer, reverse=True)
    return hands, tuple(hands if die.keys == die.faces else [tuple(map(identity, hand)) for hand in hands])
