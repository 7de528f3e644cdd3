"""Write a tabletop rule once, as a plain function; roll it, and get its exact odds."""

from rollbook.dice import Dice, Done, Ending
from rollbook.errors import Refused, RollbookError
from rollbook.inputs import Between
from rollbook.notation import notation
from rollbook.odds import Odds
from rollbook.roll import Roll
from rollbook.rule import Rule, rule
from rollbook.sheet import Among, FromSheet, Gauge, Move, Sheet, Shown
from rollbook.slot import Slot
from rollbook.thrown import SeededDice, TypedDice
from rollbook.values import Ranked

__all__ = [
    "Among",
    "Between",
    "Dice",
    "Done",
    "Ending",
    "FromSheet",
    "Gauge",
    "Move",
    "Odds",
    "Ranked",
    "Refused",
    "Roll",
    "RollbookError",
    "Rule",
    "SeededDice",
    "Sheet",
    "Shown",
    "Slot",
    "TypedDice",
    "notation",
    "rule",
]
