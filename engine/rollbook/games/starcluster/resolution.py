"""The five task-resolution plug-ins."""

from typing import Annotated

from rollbook import Dice, rule
from rollbook.games.starcluster.task import (
    AVERAGE,
    RESOLUTION,
    Counted,
    Grade,
    Karma,
    Modifier,
    Outcome,
    Rank,
    Resolution,
    Score,
    Shift,
    steps,
)
from rollbook.games.trek import trek

STAR20_SUCCESSES = {14: 1, 15: 1, 16: 2, 17: 2, 18: 3, 19: 4, 20: 5}
STAR20_CRITICAL_FAILURE, STAR20_CRITICAL_SUCCESS = 6, 24
TREK_DIFFICULTY = 10


def counted(successes: int, worth: int, modifier: int, grade: Grade = Grade.SUCCESS) -> Counted:
    """A failure has no quality, whatever the modifier, and no quality is below 0."""
    return (
        Counted(grade, max(0, worth * successes + modifier), successes)
        if successes
        else Counted(Grade.FAILURE)
    )


@rule
def starperc(
    dice: Dice,
    attribute: Score = AVERAGE,
    rank: Rank = 0,
    modifier: Modifier = 0,
    shift: Shift = 0,
    strictly_under: bool = False,
    bonus_from_rank_one: Annotated[bool, "No attribute bonus at rank 0"] = False,
) -> Outcome:
    """Roll d100 at or under a target set by rank. Quality is a second d100."""
    bonus = 0 if bonus_from_rank_one and rank == 0 else 5 * steps(attribute)
    target = min(100, max(0, (40 + 5 * rank if rank else attribute) + bonus + 10 * shift))
    if not dice.roll(1, 100).count(at_most=target - strictly_under):
        return Outcome(Grade.FAILURE)
    return Outcome(Grade.SUCCESS, max(0, dice.roll(1, 100).total() + modifier))


@rule
def starpool(
    dice: Dice,
    attribute: Score = AVERAGE,
    rank: Rank = 0,
    modifier: Modifier = 0,
    shift: Shift = 0,
    strictly_under: bool = False,
) -> Counted:
    """Roll rank + 1 d20. Each one at or under the attribute is a success."""
    highest = 20 if attribute >= 20 else attribute - strictly_under
    successes = dice.roll(max(1, rank + 1 + shift), 20).count(at_most=highest)
    return counted(successes, 10, modifier)


@rule
def star20(
    dice: Dice,
    attribute: Score = AVERAGE,
    rank: Rank = 0,
    modifier: Modifier = 0,
    shift: Shift = 0,
    successes_past_twenty: Annotated[bool, "One more success for each point past 20"] = False,
) -> Counted:
    """Roll 4d6 − 4, add the attribute's steps and the rank, and read the successes off the total."""
    total = dice.roll(4, 6).total() - 4 + steps(attribute) + rank + 2 * shift
    if total <= STAR20_CRITICAL_FAILURE:
        return Counted(Grade.CRITICAL_FAILURE)
    successes = STAR20_SUCCESSES.get(min(total, 20), 0) + (max(0, total - 20) if successes_past_twenty else 0)
    return counted(
        successes, 20, modifier, Grade.CRITICAL_SUCCESS if total >= STAR20_CRITICAL_SUCCESS else Grade.SUCCESS
    )


@rule
def starkarma(
    dice: Dice,
    attribute: Score = AVERAGE,
    rank: Rank = 0,
    modifier: Modifier = 0,
    shift: Shift = 0,
    karma: Karma = 0,
) -> Counted:
    """No dice. Effort is rank, steps and karma spent, and each point of it past 2 is a success."""
    effort = rank + steps(attribute) + shift + karma
    return counted(max(0, effort - 2), 10, modifier)


@rule
def trek_dice(
    dice: Dice, attribute: Score = AVERAGE, rank: Rank = 0, modifier: Modifier = 0, shift: Shift = 0
) -> Outcome:
    """The Trek to the Stars roll behind a StarCluster sheet: rank + 2 dice, against 10."""
    result = trek(dice, max(1, rank + 2 + shift), min(5, 2 + steps(attribute)), TREK_DIFFICULTY)
    grade = Grade(result.grade.value)
    if grade is Grade.FAILURE:
        return Outcome(grade)
    return Outcome(grade, max(0, (60 if grade is Grade.CRITICAL_SUCCESS else 30) + modifier))


RESOLUTION.add("starperc", Resolution(starperc, multiplier=10))
RESOLUTION.add("starpool", Resolution(starpool, multiplier=5))
RESOLUTION.add("star20", Resolution(star20, multiplier=8))
RESOLUTION.add("starkarma", Resolution(starkarma, multiplier=6))
RESOLUTION.add("trek-dice", Resolution(trek_dice, multiplier=8))
