"""Trek to the Stars, after "Trek to the Stars: Mechanical Interlude" (Walking in Shadows, 22 June 2015)."""

from rollbook.games.trek.character import Approach, Approaches, Character, Key, Options, Secret, Skill
from rollbook.games.trek.playing import SHEET
from rollbook.games.trek.points import Spend, trek_rolls_to_come, trek_spend_after, trek_with_point
from rollbook.games.trek.roll import Grade, Result, trek

__all__ = [
    "SHEET",
    "Approach",
    "Approaches",
    "Character",
    "Grade",
    "Key",
    "Options",
    "Result",
    "Secret",
    "Skill",
    "Spend",
    "trek",
    "trek_rolls_to_come",
    "trek_spend_after",
    "trek_with_point",
]
