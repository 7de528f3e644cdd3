"""How to make a copy of one of Python's iterators, or a view of a dict, that has got as far."""

import gc
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

_OF_A_DICT = (dict.keys, dict.values, dict.items)
_VIEWS: dict[type, Any] = {type(view({})): view for view in _OF_A_DICT}
_WALKS: dict[type, Any] = {type(iter(view({}))): view for view in _OF_A_DICT}
_OVER_CONSTANTS = [type(iter(each)) for each in ((), "", "é", range(0), set[int]())]
_OVER_OTHERS: list[Any] = [type(iter([])), type(reversed([])), reversed, enumerate, zip, map, filter]


class Recipe(NamedTuple):
    """The copy is `make(*details, *values)`, with copies of the values."""

    values: Sequence[Any]
    make: Callable[..., Any]
    details: tuple[Any, ...] = ()


def _counting(numbers: Any) -> Recipe | None:
    """Only its text says how far it has got."""
    try:
        return Recipe(list(map(int, repr(numbers)[6:-1].split(","))), count)
    except ValueError:
        return None


def _over_constants(items: Any) -> Recipe:
    """What it goes over cannot change, so what has passed is forgotten."""
    _, (source, *_), *place = items.__reduce__()
    start = (place[0] or 0) if place else 0
    return Recipe([tuple(source) if type(source) is list else source[start:]], iter)


def _over_others(items: Any) -> Recipe | None:
    maker, args, *place = items.__reduce__()
    if maker in (iter, reversed):
        if type(args[0]) not in (list, tuple, range, str):
            return None
        if place and place[0] > len(args[0]) - (maker is reversed):
            return None  # Its list has shrunk, and a copy cannot be put past the end.
    return Recipe(args, _placed, (maker, tuple(place)))


def _placed(maker: Any, place: tuple[Any, ...], *args: Any) -> Any:
    items = maker(*args)
    for each in place:
        items.__setstate__(each)
    return items


def _over_a_dict(items: Any) -> Recipe | None:
    if not (sources := [each for each in gc.get_referents(items) if isinstance(each, dict)]):
        return Recipe([()], iter)
    if type(items) in _VIEWS:
        return Recipe(sources[:1], _VIEWS[type(items)])
    try:
        left = len(items.__reduce__()[1][0])
    except RuntimeError:  # The dict has changed its size.
        return None
    return Recipe([sources[0], left], _walked, (_WALKS[type(items)],))


def _walked(view: Any, source: dict[Any, Any], left: int) -> Iterator[Any]:
    items: Iterator[Any] = iter(view(source))
    deque(islice(items, len(source) - left), 0)
    return items


RECIPES: dict[type, Callable[[Any], Recipe | None]] = {
    count: _counting,
    **dict.fromkeys(_OVER_CONSTANTS, _over_constants),
    **dict.fromkeys(_OVER_OTHERS, _over_others),
    **dict.fromkeys([*_VIEWS, *_WALKS], _over_a_dict),
}
"""Each gives None for one that cannot be copied."""
