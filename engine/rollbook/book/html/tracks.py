"""The values on a sheet that a thumb can change: tracks, counters and tick boxes.

With no `path` each is only drawn.
"""

from typing import Any

from rollbook.book.html.markup import Html, join, tag, unseen
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import Input
from rollbook.core.language import say
from rollbook.core.showing import Shown, Ticks
from rollbook.core.values import shown


def ticks_to_a_box(field: Input) -> int:
    """0 for a field that is not a track."""
    marked = (extra.to_a_box for extra in field.extras if isinstance(extra, Ticks))
    return next(marked, int(Shown.AS_BOXES in field.extras))


def box_count(field: Input) -> int:
    return len(_boxes(field, 0))


def _boxes(field: Input, value: int) -> range:
    """The value at which each box starts. A track that goes below zero has a box for every value."""
    low, high = field.bounds.low, field.bounds.high
    if high is None:
        raise RollbookError(f"{field.name} is shown as boxes, so it needs an upper bound: Between(0, 4).")
    low = value if low is None else low
    return range(low, high + 1) if low < 0 else range(0, high, ticks_to_a_box(field))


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
        stops = not field.bounds.holds(value + by)
        return _tap(
            "rb-nudge", path, title, name, data_by=by, data_at_limit=stops, aria_disabled=stops and "true"
        )

    return step(-1, say("Lower {field}", field=title)), step(1, say("Raise {field}", field=title))


def counter(field: Input, value: int, path: str | None, title: str) -> Html:
    if not path:
        return join(signed(value))
    less, more = _steps(field, value, path, title)
    return tag("span.rb-counter", less, signed(value), more)


def tick_box(value: bool, path: str | None, title: str) -> Html:
    state = {"role": "checkbox", "aria_checked": str(value).lower(), "data_to": "no" if value else "yes"}
    return _tap("rb-box.rb-tick", path, title, title, unseen(shown(value)), data_filled=value, **state)


def track(field: Input, value: int | None, path: str | None, title: str) -> Html:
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
