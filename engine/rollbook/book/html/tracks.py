"""The values on a sheet that a thumb can change: tracks, counters and tick boxes.

With no `path` each is only drawn.
"""

from math import cos, sin, tau
from typing import Any

from rollbook.book.form_values import as_text
from rollbook.book.html.markup import Html, join, tag, unseen
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import Input
from rollbook.core.language import say
from rollbook.core.showing import OutOf, Shown, Ticks, marked
from rollbook.core.values import shown

_MOST_BOXES = 60
"""A maximum that a player sets could be anything. Past this, a track or a clock is only its numbers."""
_BLANK_BOXES = 12


def _has_most(field: Input) -> bool:
    return marked(field.extras, OutOf) is not None


def is_clock(field: Input) -> bool:
    return Shown.AS_CLOCK in field.extras


def ticks_to_a_box(field: Input) -> int:
    """0 for a field that is not a track."""
    ticks = marked(field.extras, Ticks)
    return ticks.to_a_box if ticks else int(Shown.AS_BOXES in field.extras)


def box_count(field: Input) -> int:
    is_unknown = field.bounds.high is None and _has_most(field)
    return len(_boxes(field, 0)) if ticks_to_a_box(field) and not is_unknown else 0


def _boxes(field: Input, value: int) -> range:
    """The value at which each box starts. A track that goes below zero has a box for every value."""
    low, high = field.bounds.low, field.bounds.high
    if high is None:
        raise RollbookError(f"{field.name} is a track or a clock, so it needs an upper bound: Between(0, 4).")
    low = value if low is None else low
    return range(low, high + 1) if low < 0 else range(0, high, ticks_to_a_box(field) or 1)


def signed(number: int) -> str:
    return str(number).replace("-", "−")


def _tap(classes: str, path: str | None, title: str, name: str, *children: Any, **attributes: Any) -> Html:
    if not path:
        looks = {key: value for key, value in attributes.items() if key in ("data_filled", "data_n", "style")}
        return tag(f"i.{classes}", children, **looks)
    return tag(
        f"button.{classes}",
        children,
        type="button",
        data_action="set",
        data_path=path,
        data_of=title,
        aria_label=name,
        **attributes,
    )


def _steps(field: Input, value: int, path: str, title: str) -> tuple[Html, Html]:
    def step(by: int, name: str) -> Html:
        limit = field.bounds.high if by > 0 else field.bounds.low
        stops = limit is not None and (value - limit) * by >= 0
        return _tap(
            "rb-nudge", path, title, name, data_by=by, data_at_limit=stops, aria_disabled=stops and "true"
        )

    return step(-1, say("Lower {field}", field=title)), step(1, say("Raise {field}", field=title))


def number(field: Input, value: int, path: str | None, title: str) -> Html:
    """As its marks say: a track, a clock, or a counter with or without its maximum."""
    has_most = _has_most(field) and field.bounds.high is not None
    is_drawn = bool(ticks_to_a_box(field)) or is_clock(field)
    if is_drawn and _has_most(field):
        is_drawn = has_most and 0 < len(_boxes(field, value)) <= _MOST_BOXES
    if is_drawn and not is_clock(field):
        return _track(field, value, path, title)
    most = (has_most or is_drawn) and tag("small", " / ", field.bounds.high)
    less, more = _steps(field, value, path, title) if path else (None, None)
    said = join(signed(value), most)
    counter = tag("span.rb-counter", less, tag("span", said), more) if path or most else said
    if not is_drawn:
        return counter
    # For a thumb. Keyboards and screen readers have the counter.
    marks = {"data_by": 1, "data_at_limit": not field.bounds.holds(value + 1), "tabindex": -1}
    face = _tap("rb-face", path, title, title, _clock(len(_boxes(field, 0)), value), **marks)
    return tag("span.rb-timed", face, counter)


def blank(field: Input) -> Html:
    """For a pencil. If its length is not known yet, a track has spare boxes, and a clock is undivided."""
    has_most = _has_most(field)
    if is_clock(field):
        return _clock(1 if has_most else len(_boxes(field, 0)), 0)
    if ticks_to_a_box(field) and has_most and not 0 < box_count(field) <= _MOST_BOXES:
        return tag("span.rb-track", [tag("i.rb-box")] * _BLANK_BOXES)
    if ticks_to_a_box(field):
        return _track(field, None, None, "")
    return tag("span.rb-over-most", "/") if has_most else join(field.kind is bool and tag("i.rb-box"))


def _clock(parts: int, value: int) -> Html:
    def rim(part: int) -> str:
        return f"{10 * sin(tau * part / parts):.2f} {-10 * cos(tau * part / parts):.2f}"

    wedges = [
        tag("path", d=f"M0 0L{rim(n)}A10 10 0 0 1 {rim(n + 1)}Z", data_filled=n < value) for n in range(parts)
    ]
    face = wedges if parts > 1 else tag("circle", r=10, data_filled=value > 0)
    return tag("svg.rb-clock", face, viewBox="-11 -11 22 22", aria_hidden="true")


def tick_boxes(options: list[Any], held: frozenset[Any], path: str | None) -> Html:
    """A set, with a box for each thing that it may hold."""
    boxes = (
        tag("span", tick_box(each in held, path, shown(each), as_text(held ^ {each})), " ", shown(each))
        for each in options
    )
    return tag("span.rb-ticks", boxes)


def tick_box(value: bool, path: str | None, title: str, to: str | None = None) -> Html:
    to = as_text(not value) if to is None else to
    state = {"role": "checkbox", "aria_checked": str(value).lower(), "data_to": to}
    return _tap("rb-box.rb-tick", path, title, title, unseen(shown(value)), data_filled=value, **state)


def _track(field: Input, value: int | None, path: str | None, title: str) -> Html:
    """A tap on a box adds a tick, and one on the last full box empties it. With no value, it is blank."""
    starts = _boxes(field, value or 0)
    high = field.bounds.high or 0

    def box(to: int, **looks: Any) -> Html:
        name = say("Set {field} to {value}", field=title, value=signed(to))
        return _tap("rb-box", path, title, name, data_to=to, **looks)

    def numbered(number: int) -> Html:
        is_filled = value is not None and min(0, value) <= number <= max(0, value)
        return box(number, data_n=signed(number), data_filled=is_filled and bool(number or not value))

    def ticked(start: int) -> Html:
        size = min(starts.step, high - start)
        ticks = min(size, max(0, (value or 0) - start))
        emptied = max(start, field.bounds.low or 0)
        to = start + ticks + 1 if ticks < size else emptied if value == start + size else start + size
        return box(
            to, data_filled=ticks == size, style=f"--ticks:{ticks / size:.0%}" if ticks % size else None
        )

    is_scale = starts.start < 0
    boxes = tag("span.rb-track", map(numbered if is_scale else ticked, starts))
    if value is None:
        return boxes
    said = signed(value) if is_scale else say("{value} of {most}", value=value, most=high)
    if is_scale or starts.step == 1:
        return join(boxes, unseen(said))
    less, more = _steps(field, value, path, title) if path else (None, None)
    return join(boxes, tag("span.rb-counter", less, said, more))
