"""Running a rule with a request's dice: a result, "I need these dice" or "I need this choice"."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations, islice
from typing import Any, Self

from rollbook.book.steps import as_lines, how_many, sizes_of
from rollbook.book.worths import Scale
from rollbook.core import limits
from rollbook.core.errors import RollbookError, clip, explain
from rollbook.core.language import listed, numeral, say, say_count
from rollbook.core.rule import Rule
from rollbook.core.values import as_result, identity, label
from rollbook.rolling.deciding import mark_deciding
from rollbook.rolling.faces import face_text, shows
from rollbook.rolling.happenings import (
    BadAnswer,
    Choice,
    NeedChoice,
    NeedDice,
    Pause,
    Rolled,
)
from rollbook.rolling.seeded import SeededDice
from rollbook.rolling.thrown import Thrown
from rollbook.rolling.typed import TypedDice

MOST_TYPED = 10 * limits.DRAWS
_MOST_WAYS = 200


@dataclass
class Outcome:
    """`need` is empty once there is a result, and otherwise says what the player must give."""

    dice: Thrown
    result: Any = None
    need: str = ""
    paused: bool = False
    """Whether more dice wait on the last choice."""
    is_slip: bool = False
    """Whether what is needed is to mend a typed face. The choices so far still stand."""
    scale: Scale = field(default_factory=Scale)

    @classmethod
    def of(
        cls, rule: Rule[..., Any], inputs: Mapping[str, Any], request: Mapping[str, Any], asking: bool = True
    ) -> Self:
        """`request` has `dice` as typed or else a `seed`, and may have `choices`."""
        dice = _dice_for(request, asking)
        dice.asked = []
        outcome = cls(dice)
        try:
            outcome.result = as_result(rule(dice, **inputs))
            identity(outcome.result)  # Refuse what odds would.
        except Pause:
            pass
        except (Exception, SystemExit) as error:
            if not isinstance(dice.stopped, Pause):
                given = ", ".join(f"{name}={label(value)}" for name, value in inputs.items())
                faces = " ".join(outcome.faces()[-40:]) or "none yet"
                raise explain(error, f"Inputs: {rule.name}({given})", f"Dice: {faces}") from None
        # A sheet has one box of dice for every move, and some throw none.
        is_typed = isinstance(dice, TypedDice) and (dice.used or "move" not in request)
        if isinstance(dice, TypedDice) and is_typed and not dice.stopped and dice.faces[dice.used :]:
            may_go_on = asking and _may_use_more(rule, inputs, request, len(outcome.faces()))
            dice.stopped = NeedChoice() if may_go_on else BadAnswer(_spare(dice))
        if dice.stopped:
            outcome._wait(dice.stopped, is_under_way=bool(request.get("choices")))
        if rule.aim and _choices(dice):
            outcome.scale = Scale.of(rule, inputs)
        mark_deciding(dice.asked)
        return outcome

    def notes(self) -> list[str]:
        return [event for event in self.dice.events if isinstance(event, str)]

    def faces(self) -> list[str]:
        return [face_text(die.face) for throw in _throws(self.dice) for die in throw.dice]

    def lines(self) -> list[str]:
        return as_lines(self.dice.events)

    def _wait(self, stop: BaseException, is_under_way: bool) -> None:
        if isinstance(stop, NeedDice) and isinstance(self.dice, TypedDice):
            self.need = _more_dice(stop, self.dice)
        elif isinstance(stop, BadAnswer):
            if not (is_under_way and isinstance(self.dice, TypedDice) and _choices(self.dice)):
                raise RollbookError(str(stop))
            self.need, self.is_slip = str(stop), True
        elif isinstance(stop, Pause):
            choice = _choices(self.dice)[-1]
            self.paused = len(choice.taken) in choice.sizes
            self.need = (
                say("Make your choice to go on.")
                if self.paused
                else say(
                    "Choose {wanted}. You have chosen {count}.",
                    wanted=sizes_of(choice),
                    count=len(choice.taken),
                )
            )
        else:
            raise stop


def _throws(dice: Thrown) -> list[Rolled]:
    return [event for event in dice.events if isinstance(event, Rolled) and not event.is_result]


def _choices(dice: Thrown) -> list[Choice]:
    return [event for event in dice.events if isinstance(event, Choice)]


def _may_use_more(
    rule: Rule[..., Any], inputs: Mapping[str, Any], request: Mapping[str, Any], thrown: int
) -> bool:
    """Whether more dice might be thrown, if the choices that the reader has yet to make went another way."""
    ways = [request.get("choices") or []]
    for made in islice(ways, _MOST_WAYS):
        dice = _dice_for({**request, "choices": made}, asking=True)
        with suppress(Pause, Exception):
            rule(dice, **inputs)
        if dice.stopped or sum(len(throw.dice) for throw in _throws(dice)) > thrown:
            return True
        for choice in _choices(dice)[len(made) :][:1]:
            answers = (
                each for size in choice.sizes for each in combinations(range(len(choice.offered)), size)
            )
            ways += [[*made, list(each)] for each in islice(answers, _MOST_WAYS)]
    return len(ways) > _MOST_WAYS


def _dice_for(request: Mapping[str, Any], asking: bool) -> Thrown:
    typed, seed, choices = request.get("dice"), request.get("seed"), request.get("choices") or []
    well_formed = isinstance(choices, list) and all(
        isinstance(choice, list) and all(type(index) is int for index in choice) for choice in choices
    )
    if not well_formed or not isinstance(seed, int | None) or not isinstance(typed, str | None):
        raise RollbookError(say("This link is damaged."))
    if typed and len(typed) > MOST_TYPED:
        most = numeral(f"{MOST_TYPED:,}")
        raise RollbookError(say("Typed dice may be at most {most} characters long.", most=most))
    kind: Any = SeededDice if typed is None else TypedDice
    kind = _as_first_read(kind) if request.get("reading") == 1 else kind
    dice: Thrown = kind(seed if typed is None else typed, choices, asking)
    return dice


def _as_first_read(kind: type[Thrown]) -> type[Thrown]:
    """The dice for a link that was shared under the first reading of notation, where d666 has 666 sides."""
    from rollbook.notation.meaning import d666

    def roll(self: Thrown, count: int, die: Any, **options: Any) -> Any:
        return kind.roll(self, count, 666 if die is d666 else die, **options)

    return type(kind.__name__, (kind,), {"roll": roll})


def _more_dice(need: NeedDice, dice: TypedDice) -> str:
    throw, faces = dice.last_throw(), shows(need.die)
    if throw.is_drawn:
        return say_count(
            "Draw {count} more, and type it too. You could draw: {faces}.",
            "Draw {count} more, and type them too. You could draw: {faces}.",
            need.count,
            faces=faces,
        )
    if not dice.read:
        return say("This roll needs {dice} ({faces}).", dice=how_many(throw, need.count), faces=faces)
    more = say("{count} more {die}", count=need.count, die=throw.name)
    if throw.name.startswith("d["):
        more = say_count("{count} more die", "{count} more dice", need.count)
    needed = say(
        "This roll needs {dice} ({faces}) after the {count} typed.", dice=more, faces=faces, count=dice.read
    )
    if not dice.open:
        return needed
    top = need.die.faces[-1]
    which = say_count(
        "The last is to add to die {numbers}. Or type that die whole, as in {example}.",
        "The last are to add to dice {numbers}. Or type each die whole, as in {example}.",
        len(dice.open),
        numbers=listed(map(str, dice.open)),
        example=f"{top}+{need.die.faces[len(need.die.faces) // 2 - 1]}",
    )
    return f"{needed} {which}"


def _spare(dice: TypedDice) -> str:
    spare = dice.faces[dice.used :]
    if any(throw.is_drawn for throw in _throws(dice)):
        return say("This was settled before {rest}, so leave that out.", rest=repr(clip(" ".join(spare))))
    thrown = [how_many(throw, len(throw.dice)) for throw in _throws(dice)]
    uses = listed(thrown) if 0 < len(thrown) < 5 else say_count("{count} die", "{count} dice", dice.read)
    typed = dice.read + len(spare)
    return say("Too many dice: this roll uses {dice}, but {typed} were typed.", dice=uses, typed=typed)
