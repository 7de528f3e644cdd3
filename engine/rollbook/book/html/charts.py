"""Charts. They are laid out by CSS in shares of their box, so their text keeps its size on any screen."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rollbook.book.html.markup import Html, tag
from rollbook.core.language import percentage, say

_STYLES = 8
_MARKED_POINTS = 24
_LABELS = 7


class Series(NamedTuple):
    """Points as (x from 0 to 1, value). A value of None breaks the line."""

    name: str
    points: Sequence[tuple[float, float | None]]


def ceiling(top: float) -> float:
    """A round number at or just above `top`, whose half is round too."""
    if top <= 0:
        return 1
    unit = 10.0 ** math.floor(math.log10(top))
    return next(
        step * unit for step in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10) if step * unit >= top * (1 - 1e-9)
    )


def ticks(labels: Sequence[tuple[float, str]]) -> Html:
    every = math.ceil(len(labels) / (_LABELS if max(len(text) for _, text in labels) > 2 else 2 * _LABELS))
    return tag("div.rb-x", (tag("span", text, style=f"left:{x:.2%}") for x, text in labels[::every]))


def scale(top: float, bottom: float, write: Callable[[float], str], view: str | None = None) -> Html:
    return tag("div.rb-y", (tag("span", write(y)) for y in (top, (top + bottom) / 2, bottom)), data_only=view)


def share(chance: float) -> str:
    return percentage(f"{100 * chance:.3g}")


def _shade(index: int, count: int) -> str:
    """Results are shades of one colour, since a red or a green would say which of them is good."""
    return f"--shade:{index / max(count - 1, 1):.2f}"


def legend(names: Sequence[str], kind: str) -> Html:
    keys = (
        tag(
            "li",
            tag(f"span.rb-key.rb-{kind}.rb-s{i % _STYLES}", _sample(kind), style=_shade(i, len(names))),
            name,
        )
        for i, name in enumerate(names)
    )
    return tag("ul.rb-legend", keys, aria_hidden="true")


def _sample(kind: str) -> list[Html]:
    line = tag("svg", tag("path", d="M0 50H100"), viewBox="0 0 100 100", preserveAspectRatio="none")
    return [line, tag("i", style="left:50%;top:50%")] if kind == "line" else []


def lines(
    series: Sequence[Series],
    labels: Sequence[tuple[float, str]],
    write: Callable[[float], str],
    title: str,
    view: str | None = None,
) -> Html:
    values = [y for each in series for _, y in each.points if y is not None]
    top = ceiling(max(values, default=1))
    bottom = -ceiling(-min(values)) if min(values, default=0) < 0 else 0
    top, bottom = (max(top, -bottom), -max(top, -bottom)) if bottom else (top, 0)  # So the middle line is 0.
    drawn = []
    for index, each in enumerate(series):
        path, marks, pen = "", [], "M"
        for x, value in each.points:
            if value is not None:
                y = (top - value) / (top - bottom)
                path += f"{pen}{100 * x:.2f} {100 * y:.2f}"
                marks.append(tag("i", style=f"left:{x:.2%};top:{y:.2%}"))
            pen = "M" if value is None else "L"
        line = tag("svg", tag("path", d=path), viewBox="0 0 100 100", preserveAspectRatio="none")
        drawn.append(
            tag(
                f"div.rb-line.rb-s{index % _STYLES}",
                line,
                marks[:: math.ceil(len(marks) / _MARKED_POINTS) or 1],
            )
        )
    plot = scale(top, bottom, write), tag("div.rb-plot", drawn), ticks(labels)
    return tag(
        "div.rb-chart",
        plot,
        role="img",
        aria_label=say("Line chart: {title}. Its table follows.", title=title),
        data_only=view,
    )


def stack(shares: Sequence[float]) -> Html:
    """One bar, divided among a row's results."""
    parts = (
        tag(f"i.rb-fill.rb-s{i % _STYLES}", style=f"width:{s:.2%};{_shade(i, len(shares))}")
        for i, s in enumerate(shares)
        if s
    )
    return tag("div.rb-stack", parts, aria_hidden="true")
