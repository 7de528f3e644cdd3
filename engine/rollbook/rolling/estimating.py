"""Estimating a rule's odds by rolling it many times.

The seed comes from what is asked, and the number of rolls from counted work, so every machine agrees.
"""

import inspect
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from typing import Any

from rollbook.core import limits, progress
from rollbook.core.die import NamedDie, as_die
from rollbook.core.errors import REPEATABLE, Place, RollbookError, explain
from rollbook.core.estimate import Estimate
from rollbook.core.hands import Hand
from rollbook.core.language import say
from rollbook.core.questions import Question
from rollbook.core.remembering import remembering
from rollbook.core.roll import Roll, Throws
from rollbook.core.rule import Rule
from rollbook.core.values import as_result, identity, label
from rollbook.rolling.happenings import Landed
from rollbook.rolling.seeded import SeededDice

ROLLS = 10_000
"""Enough for a margin within one point."""

FEWEST_ROLLS = 400
"""Enough for a margin within five points, however much work each roll is."""

WORK = 10_000_000
"""No more than `FEWEST_ROLLS` are made past this. A die in a plain throw counts 1, and all else `_STEP`."""

_STEP = 6
_REPEATED = 20
"""So many of the rolls are made again at the end, to catch a rule that remembers earlier ones."""


class _Unwatched(SeededDice):
    """One stream of dice for roll after roll. No one looks at them, so plain throws are not recorded."""

    work = 0
    _plain = 0
    _visits = 30

    def start_again(self) -> None:
        self.work += self._plain + _STEP * (self._draws - self._plain)
        self._draws = self._plain = 0
        self.events.clear()

    def roll(self, count: int, die: Any, **options: Any) -> Roll:
        die = die.faces if isinstance(die, NamedDie) else die
        is_plain = type(count) is int and 0 < count <= min(limits.DICE, limits.DRAWS - self._draws)
        if not is_plain or options.keys() - {"name"} or isinstance(die, Rule):
            return super().roll(count, die, **options)
        self._draws += count
        self._plain += count
        self.work += _STEP
        die = as_die(die)
        return self._place(list(map(Landed, self._random.choices(die.physical, k=count))), die)

    def _ask(self, question: Question, throws: Throws, quietly: bool = False) -> Any:
        return question.answer(throws)[0]

    def pick(
        self, roll: Roll, keep: int | range, *, prefer: Callable[[Hand], Any] = sum, **options: Any
    ) -> Hand:
        def weigh(hand: Hand) -> Any:
            self.work += _STEP
            return prefer(hand)

        return super().pick(roll, keep, prefer=weigh, **options)


def _results(
    rule: Rule[..., Any], inputs: dict[str, Any], dice: _Unwatched
) -> Iterator[tuple[Hashable, Any]]:
    """Roll after roll, each with its result's identity."""
    while True:
        result = as_result(rule(dice, **inputs))
        if dice.stopped:  # The rule caught what was meant to stop it.
            raise dice.stopped
        dice.start_again()
        progress.report(say("Estimating the odds"))
        yield identity(result), result


def _rolled(rule: Rule[..., Any], inputs: dict[str, Any], seed: int, rolls: int | None) -> Estimate[Any]:
    dice = _Unwatched(seed)
    keys: list[Hashable] = []
    results: dict[Hashable, Any] = {}
    for key, result in islice(_results(rule, inputs, dice), rolls or ROLLS):
        keys.append(key)
        results[key] = result
        if not rolls and len(keys) >= FEWEST_ROLLS and len(keys) % 100 == 0 and dice.work > WORK:
            break
    again = _results(rule, inputs, _Unwatched(seed))
    if any(key != repeated for key, (repeated, _) in zip(keys[:_REPEATED], again, strict=False)):
        code = inspect.unwrap(rule.function).__code__
        place = Place(code.co_filename, rule.function.__module__, code.co_firstlineno)
        raise explain(RollbookError(f"The same dice gave two results. {REPEATABLE}"), place=place)
    return Estimate(list(results.values()), list(Counter(keys).values()))


def estimate(rule: Rule[..., Any], inputs: dict[str, Any], rolls: int | None = None) -> Estimate[Any]:
    """`inputs` have been read already. Any choice takes its default, as in exact odds."""
    if rolls is not None and (type(rolls) is not int or rolls < 1):
        raise RollbookError(f"An estimate takes a whole number of rolls, 1 or more, not {rolls!r}.")
    asked = f"{rule.name}({', '.join(f'{name}={label(value)}' for name, value in inputs.items())})"
    try:
        with remembering():
            return _rolled(rule, inputs, int.from_bytes(asked.encode()), rolls)
    except (Exception, SystemExit) as error:
        raise explain(error, f"Inputs: {asked}") from None
