"""What earlier tries at a rule's odds have shown, for the next to allow for."""

from dataclasses import dataclass, field

from rollbook.core.die import Die
from rollbook.exact.reductions import NAMES
from rollbook.exact.signals import Shortcut

SWITCHED_OFF: set[str] = set()
"""Names of reductions that no rule gets. It is for testing each with and without the others."""


@dataclass
class Lessons:
    """`finer` is how much further than asked tails must be followed. Unless it `lowers`, all is replayed."""

    without: frozenset[Shortcut] = field(default_factory=lambda: frozenset(map(Shortcut, SWITCHED_OFF)))
    lowers: bool = True
    by_identity: bool = False
    finer: float = 1
    kinds: dict[Die, tuple[int, ...]] = field(default_factory=dict)

    def allows(self, name: str) -> bool:
        return Shortcut(name) not in self.without


def with_less_trust() -> list[Lessons]:
    """With no reductions, and then with nothing but the author's own function."""
    return [Lessons(frozenset(map(Shortcut, NAMES))), Lessons(lowers=False)]
