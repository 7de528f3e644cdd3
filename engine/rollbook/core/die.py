"""A die: its faces, their weights, and those on which it is thrown again."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from rollbook.core import limits
from rollbook.core.cache import COUNTED, counted
from rollbook.core.errors import RollbookError, TooBig, clip
from rollbook.core.odds import Odds
from rollbook.core.values import Token, as_declared, identity, in_order, is_number, label


class Die(Token):
    """Distinct faces, lowest first. An open-ended die's weights add up to a little less than `out_of`.

    Faces that are equal but can be told apart, as 1 and 1.0 can, stay apart. `keys` has their identities.
    """

    def __init__(
        self, weighted: Iterable[tuple[Any, int]], name: str, out_of: int = 0, error: float = 0
    ) -> None:
        faces: dict[Hashable, Any] = {}
        merged: dict[Hashable, int] = {}
        for face, weight in weighted:
            faces[key := identity(face)] = face
            merged[key] = merged.get(key, 0) + weight
        self.name = name
        self.faces = in_order(faces.values())
        self.keys = tuple(map(identity, self.faces))
        self.weights = tuple(map(merged.__getitem__, self.keys))
        self.followed = sum(self.weights)
        self.out_of = out_of or self.followed
        self.error = error
        self._key = self.keys, self.weights, self.out_of, error, name
        self._hash = hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Die) and self._key == other._key

    def sides(self) -> Iterable[tuple[Any, int]]:
        return zip(self.faces, self.weights, strict=True)

    def only(self, test: Callable[[Any], object]) -> "Die":
        return Die([side for side in self.sides() if test(side[0])], self.name)

    @cached_property
    def physical(self) -> tuple[Any, ...]:
        """A face for each side, in the order that a seed picks them."""
        sides = sorted(self.sides(), key=lambda side: as_declared(side[0]))
        return tuple(face for face, weight in sides for _ in range(weight))


@dataclass(frozen=True)
class NamedDie:
    """A die that readers know by name: `NamedDie("Stress", 6)`. `faces` is whatever `dice.roll` takes."""

    name: str
    faces: Any

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise RollbookError('A die\'s name comes first, as in NamedDie("Stress", 6).')
        if isinstance(self.faces, list):
            object.__setattr__(self, "faces", tuple(self.faces))


def as_die(spec: object) -> Die:
    """The die meant by a number of sides or a sequence of faces."""
    # A rule throws the very same faces again and again. They are kept too, so their ids are not reused.
    key = spec if type(spec) is int else (list, *map(id, spec)) if type(spec) is list else (id(spec),)
    known: tuple[Die, object] | None = COUNTED.get(key)
    if known:
        return known[0]
    if isinstance(spec, Die):
        return spec
    if isinstance(spec, str | bool) or not isinstance(spec, int | Sequence):
        raise RollbookError(f"A die is a number of sides, a sequence of faces or a rule, not {spec!r}.")
    sides = spec if isinstance(spec, int) else len(spec)
    if sides < 1:
        raise RollbookError(f"A die needs at least one side, not {sides}.")
    if sides > limits.SIDES:
        raise TooBig(f"A die may have at most {limits.SIDES:,} sides, not {sides:,}. Use a smaller die.")
    if isinstance(spec, int):
        die = Die([(face, 1) for face in range(1, spec + 1)], f"d{spec}")
        COUNTED.keep(spec, (die, spec), sides + 10)
        return die
    name = clip(",".join(label(face) or "blank" for face in spec[:40]), 40)
    name = {"-1,0,1": "dF", "-1,-1,0,0,1,1": "dF"}.get(name, f"d[{name}]")
    die = Die([(face, 1) for face in spec], name)
    if type(spec) in (tuple, list):
        COUNTED.keep(key, (die, tuple(spec)), sides + 10)
    return die


def held(face: Any) -> Die:
    """A die that stays as it is."""
    return _number_held(face) if type(face) is int else as_die([face])


@lru_cache(maxsize=256)
def _number_held(face: int) -> Die:
    return as_die([face])


def from_odds(odds: Odds[Any], name: str) -> Die:
    return Die(zip(odds.results, odds.weights, strict=True), name, odds.out_of)


class Again(NamedTuple):
    """The faces on which a die is thrown again, in each of the four ways."""

    explode: frozenset[Any]
    compound: frozenset[Any]
    reroll: frozenset[Any]
    reroll_once: frozenset[Any]


def throw_again(die: Die, *conditions: Any) -> Again:
    """Read `dice.roll`'s options. Each is a face, several faces, or True for the obvious one."""
    hashable = tuple(tuple(c) if isinstance(c, list | set) else c for c in conditions)
    return _throw_again(die, hashable, tuple(map(type, hashable)))


@counted(lambda again: sum(map(len, again)))
def _throw_again(die: Die, conditions: tuple[Any, ...], _: Hashable) -> Again:
    def matching(condition: Any, obvious: Any) -> frozenset[Any]:
        if condition is None or condition is False:
            return frozenset()
        if condition is True:
            return frozenset([obvious])
        if condition in die.faces:
            return frozenset([condition])
        if isinstance(condition, tuple | range | frozenset):
            return frozenset(face for face in die.faces if face in condition)
        raise RollbookError(f"A {die.name} has no face {condition!r} to explode or reroll on.")

    highest, lowest = die.faces[-1], die.faces[0]
    again = Again(*map(matching, conditions, (highest, highest, lowest, lowest)))
    if (again.explode and again.compound) or (again.reroll and again.reroll_once):
        raise RollbookError("Use one of explode and compound, and one of reroll and reroll_once, not both.")
    if len(again.explode | again.compound | again.reroll) == len(die.faces):
        raise RollbookError(f"This {die.name} is thrown again on every face, so it never ends.")
    if again.compound and not all(map(is_number, die.faces)):
        raise RollbookError("Only a die of numbers can compound.")
    return again
