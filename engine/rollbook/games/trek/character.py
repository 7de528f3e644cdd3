"""What is written on a Trek to the Stars sheet."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeVar

from rollbook import Between, Ranked, Refused, Shown
from rollbook.games.trek.roll import Difficulty, Rating, Result

BEST_APPROACH = 5
STRESS_BOXES = 4

Count = Annotated[int, Between(0)]


class Approach(Ranked):
    PHYSICAL = "physical"
    MENTAL = "mental"
    SOCIAL = "social"


@dataclass(frozen=True)
class Options:
    spend_after: Annotated[bool, "Spend points after seeing the roll"] = False


@dataclass(frozen=True)
class Skill:
    name: str = "New skill"
    rating: Rating = 1
    experience: Count = 0


@dataclass(frozen=True)
class Way:
    """One approach."""

    rating: Annotated[int, Between(1, BEST_APPROACH)] = 2
    experience: Count = 0


@dataclass(frozen=True)
class Approaches:
    physical: Way = Way(1)
    mental: Way = Way(2)
    social: Way = Way(2)

    def of(self, approach: Approach) -> Way:
        way: Way = getattr(self, approach.value)
        return way

    def having(self, approach: Approach, way: Way) -> "Approaches":
        return replace(self, **{approach.value: way})


@dataclass(frozen=True)
class Key:
    name: str = "New Key"


@dataclass(frozen=True)
class Secret:
    name: str = "New Secret"
    skill: Annotated[str, "Rerolls"] = ""
    used: Annotated[bool, "Used this scene"] = False


@dataclass(frozen=True)
class Attempt:
    """A roll that has been made: what was asked, and what came of it."""

    skill: str
    approach: Approach
    difficulty: Difficulty
    result: Result
    extra_dice: Rating = 0
    keep_more: Rating = 0
    keep_fewer: Rating = 0
    rerolled: bool = False


@dataclass(frozen=True)
class Standing:
    """A skill's roll that stands, under Let it Ride."""

    skill: str
    outcome: str


@dataclass(frozen=True)
class Character:
    name: str = "New character"
    specialised: Annotated[Approach, "Specialised approach"] = Approach.MENTAL
    points: Annotated[Count, "Character points"] = 0
    stress: Annotated[int, Between(0, STRESS_BOXES), Shown.AS_BOXES] = 0
    approaches: Approaches = Approaches()
    skills: tuple[Skill, ...] = ()
    keys: tuple[Key, ...] = ()
    secrets: tuple[Secret, ...] = ()
    fallout: tuple[Key, ...] = ()
    scene: Annotated[int, Between(1), Shown.WHEN_EDITING] = 1
    standing: Annotated[tuple[Standing, ...], Shown.NEVER] = ()
    pending: Annotated[Attempt | None, Shown.NEVER] = None

    def __post_init__(self) -> None:
        for what, items in (("skills", self.skills), ("Keys or fallouts", self.drives)):
            names = [item.name.strip().casefold() for item in items]
            if "" in names or len(set(names)) < len(names):
                raise Refused(f"Each of the {what} needs a name of its own.")

    @property
    def drives(self) -> tuple[Key, ...]:
        """A fallout acts as a Key."""
        return self.keys + self.fallout


Named = TypeVar("Named", Skill, Key, Secret)


def named(items: Iterable[Named], name: str, what: str) -> Named:
    for item in items:
        if item.name.casefold() == name.strip().casefold():
            return item
    raise Refused(f"There is no {what} called {name!r} on this sheet.")


def changed(items: tuple[Named, ...], item: Named, **changes: Any) -> tuple[Named, ...]:
    return tuple(replace(item, **changes) if each is item else each for each in items)
