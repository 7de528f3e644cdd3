"""A die: its faces, their weights, and what rerolling and exploding make of them."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from rollbook import limits
from rollbook.cache import Cache
from rollbook.errors import RollbookError, TooBig, clip
from rollbook.values import identity, is_number, label, order


class Die:
    """Distinct faces, lowest first. An open-ended die's weights add up to a little less than `out_of`."""

    __slots__ = ("_hash", "_key", "faces", "name", "out_of", "weights")

    def __init__(self, weighted: Iterable[tuple[Any, int]], name: str, out_of: int = 0) -> None:
        merged: dict[Any, int] = {}
        truths = set()
        for face, weight in weighted:
            merged[face] = merged.get(face, 0) + weight
            truths.add((face, type(face) is bool))
        if len(truths) > len(merged):
            raise RollbookError("A die cannot have both True and 1, or both False and 0, among its faces.")
        self.name = name
        self.faces = tuple(sorted(merged, key=order))
        self.weights = tuple(merged[face] for face in self.faces)
        self.out_of = out_of or sum(self.weights)
        self._key = identity(self.faces), self.weights, self.out_of
        self._hash = hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Die) and self._key == other._key

    def sides(self) -> Iterable[tuple[Any, int]]:
        return zip(self.faces, self.weights, strict=True)

    def only(self, faces: Iterable[Any]) -> "Die":
        kept = set(faces)
        return Die([side for side in self.sides() if side[0] in kept], self.name)


_DICE: Cache[Die] = Cache(100_000)


def as_die(spec: object) -> Die:
    """The die meant by a number of sides or a sequence of faces."""
    if type(spec) is int:
        if die := _DICE.get(spec):
            return die
        if spec < 1:
            raise RollbookError(f"A die needs at least one side, not {spec}.")
        _check_sides(spec)
        return _DICE.keep(spec, Die([(face, 1) for face in range(1, spec + 1)], f"d{spec}"), spec + 10)
    if not isinstance(spec, Sequence) or isinstance(spec, str):
        raise RollbookError(f"A die is a number of sides, a sequence of faces or a rule, not {spec!r}.")
    _check_sides(len(spec))
    key: Hashable = identity(tuple(spec))
    if die := _DICE.get(key):
        return die
    if not spec:
        raise RollbookError("A die needs at least one face.")
    name = clip(",".join(label(face) or "blank" for face in spec), 40)
    name = {"-1,0,1": "dF", "-1,-1,0,0,1,1": "dF"}.get(name, f"d[{name}]")
    return _DICE.keep(key, Die([(face, 1) for face in spec], name), len(spec) + 10)


def _check_sides(sides: int) -> None:
    if sides > limits.SIDES:
        raise TooBig(f"A die may have at most {limits.SIDES:,} sides, not {sides:,}. Use a smaller die.")


class Again(NamedTuple):
    """The faces on which a die is thrown again, in each of the four ways."""

    explode: frozenset[Any]
    compound: frozenset[Any]
    reroll: frozenset[Any]
    reroll_once: frozenset[Any]


def throw_again(die: Die, *conditions: Any) -> Again:
    """Read `dice.roll`'s options. Each is a face, several faces, or True for the obvious one."""
    hashable = tuple(tuple(c) if isinstance(c, list | set) else c for c in conditions)
    return _throw_again(die, *hashable)


@lru_cache(maxsize=256, typed=True)
def _throw_again(die: Die, *conditions: Any) -> Again:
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


@lru_cache(maxsize=64)
def after_rerolls(die: Die, again: Again) -> Die:
    if again.reroll:
        tail = die.out_of - sum(die.weights)
        kept = [side for side in die.sides() if side[0] not in again.reroll]
        return Die(kept, die.name, sum(weight for _, weight in kept) + tail)
    if again.reroll_once:
        second = sum(weight for face, weight in die.sides() if face in again.reroll_once)
        sides = [(f, w * (second + (0 if f in again.reroll_once else die.out_of))) for f, w in die.sides()]
        return Die(sides, die.name, die.out_of**2)
    return die


@lru_cache(maxsize=32)
def compounded(die: Die, faces: frozenset[Any], tail: float) -> Die:
    """The die whose `faces` add another throw to it, followed until under `tail` is left."""
    ended: dict[Any, int] = {}
    going: dict[Any, int] = {0: 1}
    out_of = 1
    work = 0
    while sum(going.values()) / out_of >= tail:
        work += len(going) * len(die.faces) + len(ended)
        if work > 4 * limits.BRANCHES:
            raise TooBig(f"This {die.name} compounds too often to follow. Let it compound on fewer faces.")
        out_of *= die.out_of
        ended = {total: weight * die.out_of for total, weight in ended.items()}
        before, going = going, {}
        for total, weight in before.items():
            for face, ways in die.sides():
                into = going if face in faces else ended
                into[total + face] = into.get(total + face, 0) + weight * ways
    return Die(ended.items(), die.name, out_of)
