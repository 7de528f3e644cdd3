"""Dice that show faces. Where the faces come from is left to a subclass."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn, TypeVar

from rollbook.core import limits
from rollbook.core.aims import Advice, Adviser
from rollbook.core.deck import Deck
from rollbook.core.dice import Dice, Offer
from rollbook.core.die import Again, Die, as_die, from_odds, held, throw_again
from rollbook.core.errors import TooBig, Unending
from rollbook.core.hands import Hand, parts
from rollbook.core.language import say
from rollbook.core.loops import WATCHED, NeverEnds, Step, alternate
from rollbook.core.questions import Question
from rollbook.core.remembering import SHELF, remembering
from rollbook.core.roll import Roll, Throws
from rollbook.core.rule import Rule
from rollbook.core.values import NotPlain, as_result, identity, in_order, shown
from rollbook.core.views import Throw, View
from rollbook.rolling.happenings import BadAnswer, Choice, Event, Landed, NeedChoice, Rolled

T = TypeVar("T")
_ONCE = Again(frozenset(), frozenset(), frozenset(), frozenset())


class _Names(NamedTuple):
    roll: str = ""
    die: str = ""


_NAMELESS = _Names()


class Thrown(Dice):
    """Dice with faces. `events` records each throw, choice and note, in order.

    `choices` answers the player's choices in turn, each with a list of indexes. Later ones take their
    default; if `asking`, the rule pauses before it throws more dice on such a default.
    """

    _visits = 3
    """How often a loop comes to one state before it is asked whether it can still end."""
    _needs_best = False
    """Whether to raise where best play is past the limits. If not, choices go on without advice."""

    def __init__(self, choices: Iterable[Sequence[int]] = (), asking: bool = False) -> None:
        self.events: list[Event] = []
        self.asked: list[tuple[Question, Throws]] | None = None
        """Make it a list, and each question is recorded there."""
        self._names = _NAMELESS
        self.stopped: BaseException | None = None
        self._choices = iter(choices)
        self._asking = asking
        self._undecided = False
        self._turns = 0
        self._draws = 0
        self._adviser: Adviser | None = None
        self._has_aim = False

    @abstractmethod
    def _face(self, die: Die, wanted: int) -> Any:
        """The next face. `wanted` is how many of this die the rule is known to need."""

    @abstractmethod
    def _card(self, cards: Die, left: Sequence[int], wanted: int) -> int:
        """The place of the next card among the faces. `left` counts each of them."""

    def _stop(self, reason: BaseException) -> NoReturn:
        self.stopped = self.stopped or reason
        raise reason

    def _spend(self) -> None:
        self._draws += 1
        if self._draws > limits.DRAWS:
            self._stop(
                Unending(f"One roll may take {limits.DRAWS:,} dice and steps. This one may never end.")
            )

    def note(self, text: str) -> None:
        self.events.append(str(text))

    def _name_next(self, roll: str, die: str = "") -> None:
        self._names = _Names(str(roll), die)

    def last_throw(self) -> Rolled:
        return next(event for event in reversed(self.events) if isinstance(event, Rolled))

    def _throw(self, count: int, die: Any, again: tuple[Any, ...] | None) -> Roll:
        names, self._names = self._names, _NAMELESS
        if self._undecided and self._asking and count:
            self._stop(NeedChoice())
        if not count:
            self._spend()
        if isinstance(die, Rule):
            adviser, self._adviser = self._adviser, None  # It is told only the results.
            try:
                roll = self._throw_rule(count, die, again, names)
            finally:
                self._adviser = adviser
            return self._seen(roll)
        die = as_die(die)
        throw = Rolled(names.die or die.name, count, [], names.roll, die)
        self.events += [throw] if count else []
        self._fill(
            throw, throw_again(die, *again) if again else _ONCE, lambda wanted: self._face(die, wanted)
        )
        return self._seen(self._place([landed for landed in throw.dice if not landed.rerolled], die))

    def _seen(self, roll: Roll) -> Roll:
        if self._adviser:
            self._adviser.saw(in_order(landed.face for landed in roll._throws[0]))
        return roll

    def _throw_rule(
        self, count: int, rule: Rule[..., Any], again: tuple[Any, ...] | None, names: _Names
    ) -> Roll:
        """Each result is recorded after the dice that made it. Those that are thrown again go together."""
        name = names.die or rule.name
        if again:
            die = from_odds(rule.odds(), rule.name)
            throw = Rolled(name, count, [], names.roll, since=len(self.events))
            self._fill(throw, throw_again(die, *again), lambda _: as_result(rule(self)))
            self.events += [throw] if count else []
            return self._place([landed for landed in throw.dice if not landed.rerolled], die)
        results = []
        for _ in range(count):
            since = len(self.events)
            results.append(Landed(as_result(rule(self))))
            self.events.append(Rolled(name, 1, results[-1:], names.roll, since=since))
        return self._place(results, Die([(result.face, 1) for result in results], rule.name))

    def _fill(self, throw: Rolled, again: Again, face: Callable[[int], Any]) -> None:
        """Throw as a player does: all the dice, then all that must be thrown again, and so on."""
        waiting: list[tuple[Landed | None, bool]] = [(None, False)] * throw.count
        for done, (onto, second) in enumerate(waiting):
            self._spend()
            landed = Landed(face(len(waiting) - done))
            if landed.face in again.reroll or (landed.face in again.reroll_once and not second):
                landed.rerolled = True
                throw.dice.append(landed)
                waiting.append((onto, True))
                continue
            if landed.face in again.explode or landed.face in again.compound:
                landed.exploded = True
                waiting.append(((onto or landed) if again.compound else None, False))
            if onto:
                onto.parts = (*(onto.parts or [onto.face]), landed.face)
                onto.face += landed.face
            else:
                throw.dice.append(landed)

    def shuffle(self, cards: Iterable[Any] | Mapping[Any, int], *, name: str = "") -> Deck:
        deck = super().shuffle(cards)
        deck._name = str(name)
        return deck

    def _draw(self, deck: Deck, count: int) -> Roll:
        names, self._names = self._names, _NAMELESS
        if self._undecided and self._asking and count:
            self._stop(NeedChoice())
        cards, left = deck._cards, list(deck._left)
        drawn = Rolled(deck._name, count, [], names.roll, cards, is_drawn=True)
        self.events += [drawn] if count else []
        for done in range(count):
            self._spend()
            left[at := self._card(cards, left, count - done)] -= 1
            drawn.dice.append(Landed(cards.faces[at]))
        deck._left = tuple(left)
        return self._seen(self._place(drawn.dice, cards))

    def _place(self, dice: list[Landed], die: Die) -> Roll:
        return Roll(self, Throw(0, len(dice), die), (dice,))

    def _hold(self, count: int, face: Any) -> Roll:
        return self._place([Landed(face) for _ in range(count)], held(face))

    def _passing(self, test: Callable[[Any], object], view: View, throws: Throws) -> list[Any]:
        return [landed.face for landed in view.dice(throws) if test(landed.face)]

    def _ask(self, question: Question, throws: Throws, quietly: bool = False) -> Any:
        answer, counted = question.answer(throws)
        for landed in [] if quietly else counted:
            landed.counted = True
        if self.asked is not None and not quietly:
            self.asked.append((question, throws))
        return answer

    def _advised(self, offer: Offer) -> tuple[int, Advice | None]:
        """The option that is taken unless the player says otherwise."""
        if self._adviser and offer.options[1:]:
            try:
                advice = self._adviser.advice()
                return advice.best, advice
            except TooBig as error:
                if self._needs_best:
                    self._stop(error)
                self._adviser = None
        return offer.preferred(), None

    def _decide(self, choice: Choice) -> list[int]:
        ask, size = choice.ask, len(choice.offered)
        if choice.sizes in ((0,), (size,)):
            return choice.best
        given = next(self._choices, None)
        choice.taken = choice.best if given is None else sorted(set(given))
        if not set(choice.taken) <= set(range(size)):
            self._stop(BadAnswer(say("{ask}: there are only {count} to choose from.", ask=ask, count=size)))
        self.events.append(choice)
        self._undecided |= given is None
        if len(choice.taken) not in choice.sizes:
            self._stop(NeedChoice())
        return choice.taken

    def _pick(self, view: View, throws: Throws, sizes: tuple[int, ...], offer: Offer) -> Hand:
        inside = Counter(view.dice(throws))
        dice = []
        for landed in (landed for throw in view.throws() for landed in throws[throw.slot]):  # As they fell.
            inside[landed] -= 1
            dice += [landed] if inside[landed] >= 0 else []
        hands = parts(in_order(landed.face for landed in dice), sizes)
        place, advice = self._advised(offer._replace(options=hands))
        left = Counter(map(identity, hands[place]))
        best = []
        for index, landed in enumerate(dice):
            left[identity(landed.face)] -= 1
            best += [index] if left[identity(landed.face)] >= 0 else []
        is_preferred = bool(advice) or not (offer.is_default or self._has_aim)
        taken = self._decide(
            Choice(offer.ask or say("Dice to keep"), dice, sizes, best, [], True, is_preferred, advice)
        )
        for index in taken:
            dice[index].counted = True
        hand = in_order(dice[index].face for index in taken)
        if advice and self._adviser:
            self._adviser.took(list(map(identity, hands)).index(identity(hand)))
        return hand

    def _choose(self, offer: Offer) -> int:
        best, advice = self._advised(offer)
        labels, is_preferred = (
            list(map(shown, offer.options)),
            bool(advice) or not (offer.is_default or self._has_aim),
        )
        [taken] = self._decide(
            Choice(offer.ask or say("Choose"), labels, (1,), [best], [], False, is_preferred, advice)
        )
        if advice and self._adviser:
            self._adviser.took(taken)
        return taken

    def _announce(self, side: int, names: tuple[str, str] | None) -> None:
        self._turns += 1
        name = (names or (say("the first"), say("the second")))[side]
        self.note(say("Round {number}: {name} acts.", number=(self._turns + 1) // 2, name=name))

    def _call(self, rule: Rule[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]) -> T:
        if rule in WATCHED:
            return self._loop(rule, *args)
        if SHELF.get() is None:
            with remembering():
                return Thrown._call(self, rule, args, kwargs)
        if not rule.aim or self._has_aim:
            return rule.function(self, *args, **kwargs)
        self._adviser, self._has_aim = rule._adviser(args, kwargs), True
        try:
            return rule.function(self, *args, **kwargs)
        finally:
            self._adviser, self._has_aim = None, False

    def _loop(self, loop: Rule[..., T], step: Step, start: Any, fixed: tuple[Any, ...], *rest: Any) -> T:
        """Run one of the engine's loops, and stop it if it comes to where it could never end."""
        visits: Counter[Hashable] = Counter()
        steps = checked_at = 0

        def watched(dice: Dice, state: Any, *fixed: Any) -> Any:
            nonlocal steps, checked_at
            try:
                key = identity(state)
            except NotPlain:
                key = None
            self._draws += len(key) // 200 if type(key) is tuple else 0  # A state may grow without end.
            visits[key] += 1
            steps += 1
            is_circling = visits[key] >= (self._visits if steps < limits.DRAWS / 10 else Thrown._visits)
            if is_circling and steps > checked_at + min(checked_at, 500):  # A look ahead takes a while.
                checked_at = steps
                if not loop._can_end(step, state, fixed, *rest):
                    raise NeverEnds
            self._spend()
            return step(dice, state, *fixed)

        turns = self._turns
        if loop is alternate:
            self._turns = 0
        try:
            return loop.function(self, watched, start, fixed, *rest)
        finally:
            self._turns = turns
