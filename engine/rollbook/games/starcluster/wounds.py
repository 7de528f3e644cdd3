"""Constitution, and what losing it does."""

from fractions import Fraction

from rollbook import Dice, Ranked, rule
from rollbook.games.starcluster.task import RESOLUTION, Rulings, task


class Wound(Ranked):
    UNHURT = "unhurt"
    HURT = "hurt"
    DOWN = "at half"
    UNCONSCIOUS = "unconscious"
    DEAD = "dead"


WOUNDS = tuple(Wound)


def constitution(system: str, physical: int) -> int:
    return physical * RESOLUTION[system].multiplier


def wound(lost: int | Fraction, full: int = 1) -> Wound:
    """One state worse for each whole quarter lost. The thresholds are inclusive, and nothing is rounded."""
    return WOUNDS[min(4, 4 * lost // full)]


def penalty(state: Wound) -> int:
    """Any wound makes every task one shift harder."""
    return 0 if state is Wound.UNHURT else -1


@rule
def stays_up(dice: Dice, system: str, endurance: int, overdo: int, rulings: Rulings) -> bool:
    """The Overdo check: a task on END with the Overdo rank, and no penalty."""
    return task(dice, system, endurance, overdo, rulings=rulings).succeeded
