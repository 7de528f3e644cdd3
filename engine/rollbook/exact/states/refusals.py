"""Telling an author why the work was stopped, and what multiplies the states."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from rollbook.core.deck import Deck
from rollbook.core.errors import Place, RollbookError, TooBig, Unending, called, explain, is_authors
from rollbook.core.roll import Roll
from rollbook.core.values import identity
from rollbook.exact.asking.facts import found_in
from rollbook.exact.signals import Stopped
from rollbook.exact.states.parts import thaw
from rollbook.exact.states.points import Call, Key, Suspension
from rollbook.exact.states.variables import UNNAMED, leaves, variables

_MANY = 200
"""With fewer states than this, it is not they that are too much."""

_SAMPLE, _LONG = 2_000, 1_000
_KEEP_LESS = "Keep less from one roll to the next, or repeat fewer times."
_ASK_THE_ROLL = (
    "Keep less of the list: throw the dice together and ask the roll, as in "
    "dice.roll(20, 6).count(at_least=3), or keep a running total."
)


def inputs(key: Key) -> str:
    callee, args, kwargs = Call.of(thaw(key.call, []), key.keywords)
    return (
        called(callee, args, kwargs) if is_authors(getattr(callee, "__module__", None) or "rollbook") else ""
    )


def refusal(stopped: Stopped, start: Place) -> RollbookError:
    """`start` is the rule's own line, for when no other is to blame."""
    reason, place = stopped.reason, stopped.place
    points = max(stopped.graphs, key=len, default=[])
    if isinstance(reason, TooBig) and not isinstance(reason, Unending) and not reason.explained and points:
        [(site, _)] = Counter(each.site for each in points).most_common(1)
        there = [each for each in points if each.site is site]
        if blame := _long_text(there[-1]) or (len(points) > _MANY and _blame(there)):
            place = site.place if is_authors(site.place.module) else place
            reason = TooBig(f"{str(reason).partition('. ')[0].rstrip('.')}. {blame}")
    return explain(reason, stopped.inputs, place=place or start)


def _said(path: str) -> str:
    return UNNAMED if path.startswith(UNNAMED) else f"`{path}`"


def _long_text(point: Suspension) -> str:
    held = (each for name, value in variables(point).items() for each in leaves(name, value))
    size, path = max(((len(value), path) for path, value in held if type(value) is str), default=(0, ""))
    advice = "Say it with dice.note as it happens, and do not keep it."
    return (
        f"Each state here holds {size:,} characters of text, in {_said(path)}. {advice}"
        if size > _LONG
        else ""
    )


def _blame(points: list[Suspension]) -> str:
    """A list of plain values counts as a whole, and an object by its fields, under the first of its names."""
    values: dict[str, list[Hashable]] = {}
    lists = set()
    for point in (sample := points[:: 1 + len(points) // _SAMPLE]):
        for name, value in variables(point).items():
            parts: dict[str, Any] = dict(leaves(name, value))
            if isinstance(value, Deck):
                parts = {name: value._left}
            elif isinstance(value, Roll):
                parts = {
                    name: tuple(
                        [found_in(*each)[0].facts if type(each) is tuple else each for each in value._throws]
                    )
                }
            elif isinstance(value, list | tuple) and all(
                path.count("[") <= 1 and "." not in path for path in parts
            ):
                parts = {name: tuple(parts.values())}
                lists.add(name)
            for path, part in parts.items():
                values.setdefault(path, []).append(identity(part))
    firsts = {tuple(values[path]): path for path in sorted(values, key=len, reverse=True)}
    counts = Counter({path: len(set(column)) for column, path in firsts.items()})
    most = [(path, count) for path, count in counts.most_common() if count > 1]
    least = "at least " * (len(sample) < len(points))
    said = ", ".join(f"{_said(path)} has {least}{count:,} values" for path, count in most[:4])
    said += f", and {len(most) - 4} more vary" if most[4:] else ""
    advice = _ASK_THE_ROLL if most and most[0][0] in lists else _KEEP_LESS
    return (
        f"So far this line is reached in {len(points):,} different states{': ' * bool(said)}{said}. {advice}"
    )
