"""The task-resolution slot: what every plug-in takes, and what it gives."""

from dataclasses import asdict, dataclass
from typing import Annotated

from rollbook import Between, Dice, Ranked, RollbookError, Rule, Slot, rule

AVERAGE = 7

Score = Annotated[int, Between(1, 100)]
Rank = Annotated[int, Between(0, 100)]
Modifier = Annotated[int, Between(-1000, 1000)]
Shift = Annotated[int, Between(-100, 100)]
Karma = Annotated[int, Between(0, 100), "Karma", "Only for a plug-in that uses it."]


class Grade(Ranked):
    CRITICAL_FAILURE = "critical failure"
    FAILURE = "failure"
    SUCCESS = "success"
    CRITICAL_SUCCESS = "critical success"


SUCCESSES = (Grade.SUCCESS, Grade.CRITICAL_SUCCESS)


@dataclass(frozen=True)
class Outcome:
    grade: Grade
    quality: int = 0

    @property
    def succeeded(self) -> bool:
        return self.grade in SUCCESSES

    def __str__(self) -> str:
        return f"{self.grade}, quality {self.quality}" if self.succeeded else str(self.grade)


@dataclass(frozen=True)
class Counted(Outcome):
    """The outcome from a plug-in that counts successes."""

    successes: int = 0

    def __str__(self) -> str:
        counted = f" ({self.successes} success{'' if self.successes == 1 else 'es'})"
        return super().__str__() + (counted if self.succeeded else "")


@dataclass(frozen=True)
class Resolution:
    """A plug-in: its rule, and what it multiplies the physical sum by for Constitution."""

    roll: Rule[..., Outcome]
    multiplier: int


@dataclass(frozen=True)
class Rulings:
    """The other readings of the post. A plug-in is given those that it has an input for."""

    strictly_under: Annotated[bool, "Roll strictly under"] = False
    bonus_from_rank_one: Annotated[bool, "StarPerc: no attribute bonus at rank 0"] = False
    successes_past_twenty: Annotated[bool, "Star20: one more success for each point past 20"] = False


def check_shape(plug_in: Resolution) -> None:
    if not isinstance(plug_in.roll, Rule):
        raise RollbookError("its roll must be marked @rule.")
    if not isinstance(plug_in.multiplier, int) or plug_in.multiplier < 1:
        raise RollbookError("its multiplier must be a whole number, 1 or more.")
    plug_in.roll.read({"attribute": AVERAGE, "rank": 0, "modifier": 0, "shift": 0})


RESOLUTION = Slot("task resolution", Resolution, check_shape)
System = Annotated[str, RESOLUTION, "Plug-in"]


def steps(attribute: int) -> int:
    """One step for every two points above average."""
    return max(0, (attribute - AVERAGE) // 2)


@rule
def task(
    dice: Dice,
    system: System = "starpool",
    attribute: Score = AVERAGE,
    rank: Rank = 0,
    modifier: Modifier = 0,
    shift: Shift = 0,
    karma: Karma = 0,
    rulings: Rulings = Rulings(),
) -> Outcome:
    """One task, rolled as your plug-in says."""
    roll = RESOLUTION[system].roll
    further = {
        name: value for name, value in {"karma": karma, **asdict(rulings)}.items() if name in roll.inputs
    }
    return roll(dice, attribute=attribute, rank=rank, modifier=modifier, shift=shift, **further)
