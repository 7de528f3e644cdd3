"""The check that any plug-in, ours or an author's, can be run through."""

from dataclasses import astuple
from itertools import product
from operator import attrgetter

from rollbook import Refused, RollbookError, SeededDice
from rollbook.games.starcluster import generation
from rollbook.games.starcluster.advancement import Advancement, Progress
from rollbook.games.starcluster.character import Attributes
from rollbook.games.starcluster.generation import Generation
from rollbook.games.starcluster.task import Grade, Outcome, Resolution, check_shape

SLACK = 2e-9
"""An open-ended roll leaves a sliver of its odds unfollowed."""

succeeded = attrgetter("succeeded")


def check_plug_in(plug_in: Resolution | Generation | Advancement) -> None:
    """Raise `RollbookError`, with the inputs that show it, if a plug-in breaks a promise of its slot."""
    if isinstance(plug_in, Resolution):
        check_resolution(plug_in)
    elif isinstance(plug_in, Generation):
        check_generation(plug_in)
    elif isinstance(plug_in, Advancement):
        check_advancement(plug_in)
    else:
        raise RollbookError(f"A plug-in is a Resolution, a Generation or an Advancement, not {plug_in!r}.")


def require(holds: bool, promise: str, inputs: object) -> None:
    if not holds:
        raise RollbookError(f"This plug-in does not conform: {promise}. It fails with {inputs}.")


def check_resolution(plug_in: Resolution) -> None:
    check_shape(plug_in)
    for attribute, rank, modifier in product((1, 7, 15, 21), (0, 1, 6), (-200, 0, 15)):
        inputs = {"attribute": attribute, "rank": rank, "modifier": modifier}
        chances = []
        for shift in (-1, 0, 1):
            odds, where = plug_in.roll.odds(**inputs, shift=shift), inputs | {"shift": shift}
            for outcome in odds:
                require(isinstance(outcome, Outcome), "it must give an Outcome", where)
                require(isinstance(outcome.grade, Grade), "its grade must be a Grade", where)
                require(type(outcome.quality) is int, "quality must be a whole number", where)
                require(outcome.quality >= 0, "quality is never below 0", where)
                require(outcome.succeeded or outcome.quality == 0, "a failure has quality 0", where)
            chances.append(odds.chance(succeeded))
        harder, plain, easier = chances
        require(
            harder - plain <= SLACK and plain - easier <= SLACK, "a higher shift must not be harder", inputs
        )
        unarmed = plug_in.roll.odds(**inputs | {"modifier": 0}, shift=0).chance(succeeded)
        require(abs(float(unarmed - plain)) <= SLACK, "the modifier must change only the quality", inputs)


def check_generation(plug_in: Generation) -> None:
    generation.check_shape(plug_in)
    room = plug_in.highest_rank * len(generation.SKILLS)
    require(0 <= plug_in.ranks <= room, "its ranks must fit on the skills", f"{plug_in.ranks} ranks")
    for seed in range(50):
        made = plug_in.attributes(SeededDice(seed), wanted=Attributes())
        require(isinstance(made, Attributes), "it must give Attributes", f"seed {seed}")
        require(min(astuple(made)) >= 1, "no attribute is below 1", f"seed {seed}")


def check_advancement(plug_in: Advancement) -> None:
    for rank, marks, points, grade in product(range(5), range(3), (0, 10), Grade):
        before = Progress(rank, marks, points)
        results = [plug_in.after_task(before, Outcome(grade))]
        try:
            results.append(plug_in.train(before))
        except Refused as refusal:
            require(bool(str(refusal)), "a refusal must give its reason", before)
        for after in results:
            require(isinstance(after, Progress), "it must give a Progress", before)
            require(after.rank >= rank, "a rank never falls", before)
            require(after.marks >= 0 and after.points >= 0, "marks and points are never below 0", before)
