"""Real dice and cards, whose faces are typed in."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rollbook.core.die import Again, Die
from rollbook.core.errors import clip
from rollbook.core.language import say
from rollbook.core.values import label
from rollbook.rolling.faces import face_text, meant, shows
from rollbook.rolling.happenings import BadAnswer, Choice, NeedDice, Rolled
from rollbook.rolling.thrown import Thrown

_MOST_WORDS = 8
"""In the name of one face."""


def _throws(typed: Any, die: Die, again: Again) -> list[int]:
    """The throws of one die that was typed whole. A total will do if only the top face compounds."""
    if not re.fullmatch(r"\d{1,4}(\+\d{1,4})*", str(typed)):
        return []
    *earlier, last = throws = list(map(int, str(typed).split("+")))
    top = die.faces[-1]
    if not earlier and again.compound == {top} and type(top) is int and last > top > 0:
        *earlier, last = throws = [top] * ((last - 1) // top) + [(last - 1) % top + 1]
    return throws if earlier and set(earlier) <= again.compound and last in die.faces else []


class TypedDice(Thrown):
    """Faces from real dice, in the order the rule throws them: a list, or text such as "3, 18 7".

    `faces` holds them a word at a time, and `used` counts the words that have been read.
    """

    def __init__(
        self, faces: str | Iterable[Any], choices: Iterable[Sequence[int]] = (), asking: bool = False
    ) -> None:
        super().__init__(choices, asking)
        self.faces = re.findall(r"[^\s,;]+", faces) if isinstance(faces, str) else list(faces)
        self.used = 0
        self.read = 0
        """How many faces the used words made."""
        self.open: list[int] = []
        """Of the dice that compound, the numbers of those whose next throw is yet to be typed."""

    def _decide(self, choice: Choice) -> list[int]:
        choice.after = self.used
        return super()._decide(choice)

    def _fill(self, throw: Rolled, again: Again, face: Callable[[int], Any]) -> None:
        """A die that compounds may be typed whole, as 17 or 10+7. If not, its next throw comes last."""
        if not again.compound or again.reroll or again.reroll_once or not throw.die:
            return super()._fill(throw, again, face)
        die = throw.die
        waiting: deque[tuple[int, list[Any]]] = deque((self.read + n + 1, []) for n in range(throw.count))
        thrown = 0

        def next_face(wanted: int) -> Any:
            nonlocal thrown
            thrown += 1
            self.open = (
                [n for n, known in list(waiting)[max(throw.count - thrown + 1, 0) :] if not known]
                if self.used == len(self.faces)
                else []
            )
            number, known = waiting.popleft()
            if (
                not known
                and self.used < len(self.faces)
                and (known := _throws(self.faces[self.used], die, again))
            ):
                self.used, self.read = self.used + 1, self.read + 1
            shown = known.pop(0) if known else face(wanted - sum(bool(rest) for _, rest in waiting))
            if shown in again.compound:
                waiting.append((number, known))
            return shown

        super()._fill(throw, again, next_face)
        self.open = []
        return None

    def _face(self, die: Die, wanted: int) -> Any:
        if self.used == len(self.faces):
            self._stop(NeedDice(wanted, die))
        return die.faces[self._next(die)[0]]

    def _card(self, cards: Die, left: Sequence[int], wanted: int) -> int:
        if self.used == len(self.faces):
            rest = Die([side for side in zip(cards.faces, left, strict=True) if side[1]], cards.name)
            self._stop(NeedDice(wanted, rest))
        places = self._next(cards)
        if not any(left[place] for place in places):
            card = face_text(cards.faces[places[0]])
            self._stop(BadAnswer(say("There is no {card} left to draw.", card=card)))
        return next(place for place in places if left[place])

    def _next(self, die: Die) -> list[int]:
        """Read as many words as name one face. Words that are each a face stay apart."""
        self.read += 1
        ahead = self.faces[self.used : self.used + _MOST_WORDS]
        is_wordy = type(die.faces[-1]) is not int and all(type(word) is str for word in ahead)
        for length in range(len(ahead) if is_wordy else 1, 0, -1):
            places = meant(" ".join(ahead[:length]) if length > 1 else ahead[0], die)
            if places and (length == 1 or not all(meant(word, die) for word in ahead[:length])):
                self.used += length
                return places
        return self._stop(BadAnswer(self._complaint(die, repr(clip(label(ahead[0]))))))

    def _complaint(self, die: Die, typed: str) -> str:
        throw = self.last_throw()
        values = {"number": self.read, "die": throw.name, "faces": shows(die), "typed": typed}
        if throw.is_drawn:
            return say("{typed} cannot be drawn here. Type one of: {faces}.", **values)
        if throw.name.startswith("d["):
            return say("Die {number} can show {faces}, not {typed}.", **values)
        if throw.name != die.name:
            return say("Die {number} ({die}) can show {faces}, not {typed}.", **values)
        return say("Die {number} is a {die}, which shows {faces}, not {typed}.", **values)
