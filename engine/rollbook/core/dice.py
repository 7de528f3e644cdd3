"""`Dice`: all that a rule can do with chance and with the player. The interpreters are its subclasses."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeVar

from rollbook.core import limits
from rollbook.core.deck import Deck, as_cards
from rollbook.core.die import NamedDie
from rollbook.core.errors import RollbookError, TooBig
from rollbook.core.hands import Hand
from rollbook.core.loops import Ending, Loops, Step
from rollbook.core.odds import Assumption
from rollbook.core.questions import Question
from rollbook.core.roll import Roll, Throws, how_many
from rollbook.core.rule import Rule
from rollbook.core.values import in_order, shown
from rollbook.core.views import View

T = TypeVar("T")


class Offer(NamedTuple):
    """A choice, or a pick among hands. A rival wants the opposite of the aim."""

    options: Sequence[Any]
    prefer: Callable[[Any], Any] | None
    ask: str
    is_rivals: bool
    is_default: bool
    """Whether the author has not said what is preferred."""

    def assumption(self) -> Assumption:
        return Assumption(self.ask, "" if self.prefer else shown(self.options[0]))

    def ranked(self) -> list[int]:
        """The options' places, from the one that is preferred. Ties keep their order."""
        scores = list(map(self.prefer, self.options)) if self.prefer else [0] * len(self.options)
        return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)

    def preferred(self) -> int:
        scores = list(map(self.prefer, self.options)) if self.prefer else [0]
        return max(range(len(scores)), key=scores.__getitem__)


class Dice(Loops, ABC):
    """The first argument of every rule."""

    def roll(
        self,
        count: int,
        die: int | Sequence[Any] | Rule[..., Any] | NamedDie,
        *,
        name: str = "",
        explode: Any = None,
        compound: Any = None,
        reroll: Any = None,
        reroll_once: Any = None,
    ) -> Roll:
        """Throw `count` dice. A die is a number of sides, a sequence of faces, or a rule.

        Each option names a face or several. `explode` adds another die to the roll, and `compound` adds
        another throw to the same die. `reroll` throws the die until it shows something else, and
        `reroll_once` keeps the second throw. `name` is shown beside the dice, and has no effect on the odds.
        """
        if type(count) is not int or not 0 <= count <= limits.DICE:
            count = how_many(count, "roll")
            if count > limits.DICE:
                raise TooBig(f"A roll may have at most {limits.DICE:,} dice, not {count:,}. Roll fewer.")
        if isinstance(die, NamedDie):
            self._name_next(name, die.name)
            die = die.faces
        elif name:
            self._name_next(name)
        if callable(die) and not isinstance(die, Rule):
            raise RollbookError("A function can be a die only if it is marked @rule.")
        if explode is None and compound is None and reroll is None and reroll_once is None:
            return self._throw(count, die, None)
        return self._throw(count, die, (explode, compound, reroll, reroll_once))

    def shuffle(self, cards: Iterable[Any] | Mapping[Any, int], *, name: str = "") -> Deck:
        """A deck to draw from. `cards` lists them, or is a dict of how many there are of each.

        `name` is shown beside what is drawn, and has no effect on the odds.
        """
        return Deck(self, as_cards(cards))

    def pick(
        self,
        roll: Roll,
        keep: int | range,
        *,
        prefer: Callable[[Hand], Any] | None = None,
        ask: str = "",
        rival: bool = False,
    ) -> Hand:
        """The player picks `keep` dice from a roll, or any number in a range, and this gives their faces.

        Odds assume the pick that `prefer` scores highest, or the highest sum. Ties go to fewer dice, then to
        higher ones. Under an aim that decides only ties, and a `rival` picks for the opposite of the aim.
        """
        there = roll._size()
        if isinstance(keep, range):
            sizes = tuple([size for size in range(there + 1) if size in keep]) or (there if keep else 0,)
        else:
            sizes = (min(there, how_many(keep, "keep")),)
        return self._pick(
            roll._view, roll._throws, sizes, Offer((), prefer or sum, ask, bool(rival), is_default=not prefer)
        )

    def choose(
        self,
        options: Iterable[T],
        *,
        prefer: Callable[[T], Any] | None = None,
        ask: str = "",
        rival: bool = False,
    ) -> T:
        """The player takes one of `options`. Odds assume the one `prefer` scores highest, or the first.

        Under an aim that decides only ties, and a `rival` chooses for the opposite of the aim.
        """
        # A set's own order differs between the host and the browser.
        offered = in_order(options) if isinstance(options, set | frozenset) else tuple(options)
        if not offered:
            raise RollbookError("There is nothing to choose from.")
        return offered[self._choose(Offer(offered, prefer, ask, bool(rival), not prefer))]

    def note(self, text: str) -> None:
        """Say something beside the dice when the rule is rolled. It has no effect on the odds."""
        str(text)

    def __deepcopy__(self, _: object) -> Self:
        """A copy of something that holds the dice goes on with the same dice."""
        return self

    def _name_next(self, roll: str, die: str = "") -> None:
        """What the next throw is called. Dice that work out odds never keep it."""

    def _announce(self, side: int, names: tuple[str, str] | None) -> None:
        """A turn of `take_turns` begins."""

    def _cast(self, die: Any) -> Any:
        """The die in whatever form suits throwing it many times."""
        return die

    def _take_turns(
        self,
        strike: Step,
        starts: tuple[Any, Any],
        fixed: tuple[Any, ...],
        stance: Step,
        count_to: int,
        names: Any,
    ) -> Ending | None:
        """The ending, if the interpreter can find it without taking the turns one by one."""
        return None

    def _combine(self, operator: Callable[[Any, Any], T], rule: Rule[..., Any], left: Any, right: Any) -> T:
        """An operator on two calls of a rule. The exact interpreter needs no run for each pair."""
        return operator(rule(self, left), rule(self, right))

    @abstractmethod
    def _throw(self, count: int, die: Any, again: tuple[Any, ...] | None) -> Roll: ...

    @abstractmethod
    def _draw(self, deck: Deck, count: int) -> Roll: ...

    @abstractmethod
    def _hold(self, count: int, face: Any) -> Roll: ...

    @abstractmethod
    def _ask(self, question: Question, throws: Throws, quietly: bool = False) -> Any: ...

    @abstractmethod
    def _passing(self, test: Callable[[Any], object], view: View, throws: Throws) -> list[Any]:
        """The faces that pass a test, of those that a view may show."""

    @abstractmethod
    def _pick(self, view: View, throws: Throws, sizes: tuple[int, ...], offer: Offer) -> Hand: ...

    @abstractmethod
    def _choose(self, offer: Offer) -> int: ...

    @abstractmethod
    def _call(self, rule: Rule[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]) -> T: ...
