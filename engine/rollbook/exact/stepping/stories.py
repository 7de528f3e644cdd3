"""Telling an author the inputs and dice that lead to an error, or what multiplies the states."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from rollbook.core.errors import Place, RollbookError, TooBig, Unending, clip, explain, is_authors
from rollbook.core.questions import Question, throws_of
from rollbook.core.values import label
from rollbook.exact.compiling.syntax import MARK
from rollbook.exact.solving.graph import State
from rollbook.exact.stepping.replay import Heard, Stopped
from rollbook.exact.stepping.states import PLACE, States, Summary
from rollbook.exact.stepping.thawing import Frozen, thaw

_MANY = 200
"""With fewer states than this, it is not they that are too much."""


def reachable(start: Any) -> dict[Any, State | None]:
    """Each state or end that has been found from here, nearest first, with the state before it."""
    before: dict[Any, State | None] = {start: None}
    waiting = [start]
    for state in waiting:
        for target in state.row.targets if type(state) is State and state.row else ():
            if target not in before:
                before[target] = state
                waiting.append(target)
    return before


def _states(start: Any) -> Iterator[State]:
    return (each for each in reachable(start) if type(each) is State and type(each.key) is tuple)


def outers(start: Any) -> list[Any]:
    return [thaw(each.key, [])[-1] for each in _states(start)]


def last_place(start: Any) -> Place | None:
    places = [each.key[0].value.place for each in _states(start)]
    return next((each for each in reversed(places) if is_authors(each.module)), None)


def _name(callee: Any) -> str:
    return str(getattr(callee, "name", None) or getattr(callee, "__name__", "a call"))


def inputs(call: Frozen, keywords: tuple[str, ...]) -> str:
    _, callee, *args = thaw(call, [])
    if not is_authors(getattr(callee, "__module__", None) or "rollbook"):
        return ""
    names = [""] * (len(args) - len(keywords)) + [f"{each}=" for each in keywords]
    given = [
        name + _shown(each) for name, each in zip(names, args, strict=True) if not hasattr(each, "_throw")
    ]
    return f"Inputs: {getattr(callee, '__name__', 'step')}({clip(', '.join(given), 400)})"


def _shown(value: object, write: Callable[[Any], str] = repr) -> str:
    try:
        return write(value)
    except RollbookError:
        return "a roll"


def _heard(states: States, called: Summary, end: Frozen) -> Heard:
    before, steps = reachable(called.start), []
    target: Any = end
    while state := before.get(target):
        steps.append((state, target))
        target = state
    heard: Heard = []
    for state, target in reversed(steps[:12]):
        if callable(state.key):
            heard += state.key(target)
            continue
        inner, ways, _ = states.ways(state)
        at = next((at for at, way in enumerate(ways) if way[0] == target), None)
        if inner and at is not None:
            own = inner.ends.targets[at]
            heard += [(inner, own)] if inner.is_compiled else _heard(states, inner, own)
    return heard


def told(states: States, called: Summary, end: Frozen) -> RollbookError:
    """The error that a call ends with, as it came about in the innermost function that it left."""
    error: Any = thaw(end, [])[2]
    circumstances: list[str] = []
    while True:
        heard = _heard(states, called, end)
        if given := inputs(called.call, called.keywords):
            words = [text for asked, answer in heard if (text := _words(asked, answer))]
            circumstances = [
                given,
                f"Dice: {'…; ' * (len(words) > 8)}{'; '.join(words[-8:])}" if words else "",
            ]
        if not heard or type(heard[-1][0]) is not Summary or not heard[-1][1][0]:
            return explain(error, *circumstances, place=vars(error).get(PLACE))
        called, end = heard[-1]
        if vars(thaw(end, [])[2]).get(PLACE) not in (None, vars(error).get(PLACE)):  # It was caught.
            return explain(error, *circumstances, place=vars(error).get(PLACE))


def _words(asked: Any, answer: Any) -> str:
    if isinstance(asked, Question):
        dice = " + ".join(f"{throw.count}{throw.die.name}" for throw in throws_of(asked))
        return f"{dice} {asked.kind} {clip(label(answer))}"
    if type(asked) is Summary:
        mark, _, result = thaw(answer, [])
        gave = "an error" if mark else clip(_shown(result, label))
        return f"{_name(thaw(asked.call[:2], [])[1])} gave {gave}"
    return f"{asked} gave {clip(label(answer))}" if asked else ""


def ended(stopped: Stopped) -> RollbookError:
    """Why the work was stopped."""
    reason, place = stopped.reason, stopped.place
    graph = max(stopped.graphs, key=len, default=[])
    sites = Counter(each.key[0].value for each in graph if type(each.key) is tuple)
    if (
        isinstance(reason, TooBig)
        and not isinstance(reason, Unending)
        and not reason.explained
        and len(graph) > _MANY
    ):
        site = max(sites, key=sites.__getitem__)
        rows = [
            site.parts(each.key)[1] for each in graph if type(each.key) is tuple and each.key[0].value is site
        ]
        counts = {
            name: len(set(column))
            for name, column in zip(site.variables, zip(*rows, strict=True), strict=True)
        }
        place = site.place if is_authors(site.place.module) else place
        reason = TooBig(f"{str(reason).partition('. ')[0].rstrip('.')}. {_blame(counts, len(rows))}")
    return explain(reason, stopped.inputs, place=place)


def _blame(counts: dict[str, int], states: int) -> str:
    ranked = sorted((name for name in counts if counts[name] > 1), key=counts.__getitem__, reverse=True)
    most = [name for name in ranked[:3] if name is ranked[0] or not name.startswith(MARK)]
    names = [f"`{own}`" if (own := name.partition(MARK)[0]) else "what is being built" for name in most]
    parts = ", ".join(f"{said} has {counts[name]:,} values" for said, name in zip(names, most, strict=True))
    advice = "Keep less from one roll to the next, such as a total in place of a list, or repeat fewer times."
    return f"This line is reached in {states:,} different states{': ' if parts else ''}{parts}. {advice}"
