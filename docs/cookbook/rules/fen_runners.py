from dataclasses import dataclass, replace
from typing import Annotated, Literal

from rollbook import Among, Between, Dice, Move, Sheet, Shown, data, rule


@dataclass(frozen=True)
class Knack:
    name: str
    bonus: Annotated[int, Shown.FIXED] = 1
    use: Annotated[str, Shown.AS_MARKDOWN] = ""


@dataclass(frozen=True)
class Kit:
    name: str
    bulk: Annotated[int, Between(1, 2)] = 1
    wear: Annotated[int, Between(0, 3), Shown.AS_BOXES] = 0


@dataclass(frozen=True)
class Job:
    name: str = ""
    done: Annotated[int, Between(0), Shown.AS_CLOCK, Shown.out_of("length")] = 0
    length: Annotated[int, Between(2, 12)] = 6


KNACKS, KIT = data("knacks.csv", Knack), data("kit.csv", Kit)


@dataclass(frozen=True)
class Runner:
    name: str = "New runner"
    grit: Annotated[int, Between(0), Shown.out_of("most_grit")] = 6
    most_grit: Annotated[int, Between(1, 12)] = 6
    coins: Annotated[int, Between(0)] = 3
    troubles: frozenset[Literal["Soaked", "Feverish", "Wanted"]] = frozenset()
    knacks: tuple[Knack, ...] = ()
    hands: Annotated[
        tuple[Kit, ...], Shown.in_slots(["Left", "Right"], size="bulk")
    ] = ()
    punt: Annotated[tuple[Kit, ...], Shown.in_slots(5, size="bulk")] = ()
    jobs: tuple[Job, ...] = ()
    notes: Annotated[str, Shown.AS_MARKDOWN] = ""


@rule
def new_runner(dice: Dice, name: str = "New runner") -> Runner:
    """Roll for grit, a knack and some kit."""
    grit = dice.roll(1, 4).total() + 4
    knack, kit = (
        KNACKS[dice.roll(1, len(KNACKS)).total() - 1],
        KIT[dice.roll(1, len(KIT)).total() - 1],
    )
    return Runner(name, grit, grit, knacks=(knack,), hands=(kit,))


@rule
def risk(
    dice: Dice, runner: Runner, knack: Annotated[Knack, Among("knacks")]
) -> Runner:
    """Roll 2d6 plus the knack, less one for each trouble. You need 8."""
    total = dice.roll(2, 6).total() + knack.bonus - len(runner.troubles)
    verdict = "it works" if total >= 8 else "it goes wrong"
    dice.note(f"{knack.name} makes {total}: {verdict}.")
    return (
        runner if total >= 8 else replace(runner, grit=max(0, runner.grit - 2))
    )


@rule
def work(
    dice: Dice,
    runner: Runner,
    job: Annotated[Job, Among("jobs", when=lambda job: job.done < job.length)],
) -> Runner:
    """Spend a night on a job, and fill 1d3 of its clock."""
    after = replace(
        job, done=min(job.length, job.done + dice.roll(1, 3).total())
    )
    return replace(
        runner,
        jobs=tuple(after if each is job else each for each in runner.jobs),
    )


@rule
def lie_low(dice: Dice, runner: Runner) -> Runner:
    return replace(runner, grit=runner.most_grit, troubles=frozenset())


SHEET = Sheet(
    "fen-runner",
    Runner,
    [new_runner, Move(risk, tap=True), Move(work, tap=True), lie_low],
)

MAUD = Runner(
    "Maud Sedge",
    grit=7,
    most_grit=7,
    knacks=(KNACKS[0], KNACKS[1]),
    hands=(KIT[5],),
    punt=(KIT[4], KIT[1]),
    jobs=(Job("Run the brandy to Ely", 2), Job("Bribe the tollman", 0, 4)),
    notes="Owes the miller **nine coins**.",
)
