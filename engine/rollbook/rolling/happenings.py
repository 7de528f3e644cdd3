"""What happens while a rule is rolled: dice land, the player chooses, and the rule may have to wait."""

from dataclasses import dataclass, field
from typing import Any

from rollbook.core.aims import Advice
from rollbook.core.die import Die


@dataclass(eq=False)
class Landed:
    """One die on the table. `parts` are the throws that a compounded face adds up."""

    face: Any
    counted: bool = False
    deciding: bool = False
    """Whether it settled something without counting, as a miss does. See `mark_deciding`."""
    rerolled: bool = False
    exploded: bool = False
    parts: tuple[Any, ...] = ()

    @property
    def state(self) -> str:
        if self.rerolled:
            return "rerolled"
        return "counted" if self.counted else "deciding" if self.deciding else "not counted"


@dataclass
class Rolled:
    """One `dice.roll` or `deck.draw`. `name` is the die's, and `title` is the roll's own."""

    name: str
    count: int
    dice: list[Landed] = field(default_factory=list)
    title: str = ""
    die: Die | None = None
    is_drawn: bool = False
    """Whether these are cards or tokens. Then `name` is their deck's, if it has one."""
    since: int = -1
    """For the result of a rule that was thrown as a die: the index of the first event that led to it."""

    @property
    def is_result(self) -> bool:
        return self.since >= 0


@dataclass
class Choice:
    """A player's choice. `offered` holds dice for a pick, and labels otherwise; the rest index into it."""

    ask: str
    offered: list[Any]
    sizes: tuple[int, ...]
    best: list[int]
    taken: list[int]
    is_pick: bool
    is_preferred: bool = True
    """Whether anything says that `best` is. If not, it is only the first."""
    advice: Advice | None = None
    """Under an aim, what each option is worth. Those of a pick are hands."""
    after: int = 0
    """With typed dice, how many of their words had been read."""


Event = Rolled | Choice | str
"""A note is text."""


class Pause(BaseException):
    """The rule cannot go on without the player. No `except Exception` in a rule can swallow it."""


class NeedDice(Pause):
    def __init__(self, count: int, die: Die) -> None:
        self.count = count
        self.die = die


class NeedChoice(Pause):
    """The last choice needs an answer: more dice depend on it, or it has the wrong number of dice."""


class BadAnswer(Pause):
    """A typed face or a choice is not possible."""
