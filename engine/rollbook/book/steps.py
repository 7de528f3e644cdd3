"""The course of a roll, arranged for a reader: step by step, and in short when that would be long."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rollbook.book.figures import sentence
from rollbook.core.language import say, say_count
from rollbook.core.values import identity, order
from rollbook.rolling.faces import face_text
from rollbook.rolling.happenings import Choice, Event, Landed, Rolled

Step = list[Rolled] | Choice | str
"""Throws that share a line, a choice, or a note."""

MANY_DICE = 30
MANY_STEPS = 8
_MOST_NOTES = 4
_MOST_ROWS = 12


def steps(events: Sequence[Event]) -> list[Step]:
    """A rule that is thrown as a die has a line of its own, which ends with its result."""
    starts = _outermost(events)
    ends = set(starts.values())
    found: list[Step] = []
    is_open = False
    for at, event in enumerate(events):
        if not isinstance(event, Rolled):
            found.append(event)
        elif is_open and at not in starts and isinstance(found[-1], list):
            found[-1].append(event)
        else:
            found.append([event])
        is_open = at not in ends
    return found


def _outermost(events: Sequence[Event]) -> dict[int, int]:
    """Where each rule that was thrown as a die begins, and where it ends, unless it is inside another."""
    spans: dict[int, int] = {}
    earliest = len(events)
    for at, event in reversed(list(enumerate(events))):
        if isinstance(event, Rolled) and event.is_result and at < earliest:
            spans[earliest := event.since] = at
    return spans


def in_short(events: Sequence[Event]) -> list[Rolled]:
    """Like throws put together, if the steps are many and no choice or story runs through them."""
    throws = [event for event in events if isinstance(event, Rolled)]
    is_long = sum(len(t.dice) for t in throws) > MANY_DICE or len(steps(events)) > MANY_STEPS
    if not is_long or len(events) - len(throws) > _MOST_NOTES or any(type(e) is Choice for e in events):
        return []
    # With no names to go by, a rule's first throw goes with its other first throws, and so on.
    turns = {
        at: at - start
        for start, end in _outermost(events).items()
        for at in range(start, end if end - start <= MANY_STEPS // 2 else start)
    }
    rows: dict[object, Rolled] = {}
    for at, throw in enumerate(events):
        if isinstance(throw, Rolled):
            key = throw.title or turns.get(at), throw.name
            row = rows.setdefault(key, replace(throw, count=0, dice=[]))
            row.count += throw.count
            row.dice += throw.dice
    return sorted(rows.values(), key=lambda row: row.is_result) if len(rows) <= _MOST_ROWS else []


def tallies(dice: Sequence[Landed]) -> list[tuple[Landed, int]]:
    """One die of each face and state, lowest first, with how many there are like it."""
    alike: dict[object, list[Landed]] = {}
    for die in sorted(dice, key=lambda die: order(die.face)):
        alike.setdefault((identity(die.face), die.counted, die.rerolled), []).append(die)
    return [(max(same, key=lambda die: die.deciding), len(same)) for same in alike.values()]


def how_many(throw: Rolled, count: int) -> str:
    """Such as `3d6` or `2 × Proficiency`. A die with neither a name nor a usual shape is just a die."""
    if throw.is_drawn:
        return say_count("{count} drawn", "{count} drawn", count)
    if throw.name.startswith("d["):
        return say_count("{count} die", "{count} dice", count)
    if throw.die and throw.name == throw.die.name:
        return f"{count}{throw.name}"
    is_a_rules = throw.is_result and re.fullmatch(r"[-a-z]+", throw.name)
    name = sentence(throw.name.replace("-", " ").strip()) if is_a_rules else throw.name
    return f"{count} × {name}"


def caption(throw: Rolled) -> str:
    if throw.is_drawn:
        return throw.title or throw.name or say("Drawn")
    dice = how_many(throw, throw.count).removeprefix("1 × ")
    if throw.title and throw.count == 1 and (throw.is_result or throw.name.startswith("d[")):
        return throw.title
    return f"{throw.title} ({dice})" if throw.title else dice


def sizes_of(choice: Choice) -> str:
    fewest, most = choice.sizes[0], choice.sizes[-1]
    return str(most) if fewest == most else say("{low} to {high}", low=fewest, high=most)


def as_lines(events: Sequence[Event]) -> list[str]:
    """For the command line. A die that made no difference is in brackets."""
    lines = []
    for event in events:
        if isinstance(event, Rolled):
            faces = (
                face_text(d.face) if d.counted or d.deciding else f"({face_text(d.face)})" for d in event.dice
            )
            lines.append(f"{caption(event)}: {' '.join(faces)}")
        elif isinstance(event, Choice):
            taken = (event.offered[index] for index in event.taken)
            text = " ".join(face_text(each.face) if event.is_pick else each for each in taken)
            lines.append(
                f"{event.ask}: {text if event.is_preferred else say('{taken} (by default)', taken=text)}"
            )
        else:
            lines.append(event)
    return lines
