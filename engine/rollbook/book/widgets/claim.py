"""The `claim` fence: something that the book says about its odds, checked on every build."""

import math
import re
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from rollbook.book.conditions import FOR_READER
from rollbook.book.figures import Figure, assumed, estimated, one_in, sentence
from rollbook.book.html.markup import note, tag
from rollbook.book.library import Library
from rollbook.book.measure import Measure
from rollbook.book.titles import titled
from rollbook.book.widgets.axes import axis
from rollbook.book.widgets.spec import Built, Spec, at
from rollbook.book.widgets.sweep import FIGURE_KEYS, MEASURES, Sweep, sweep
from rollbook.core.errors import RollbookError
from rollbook.core.language import later, listed, plain_number, say
from rollbook.core.numerals import number
from rollbook.core.spelling import spelling
from rollbook.core.values import label, words

_BOUNDS = {
    "over": (later("over {bound}"), later("not over {bound}")),
    "at_least": (later("at least {bound}"), later("not at least {bound}")),
    "equals": (later("equal to {bound}"), later("not equal to {bound}")),
    "at_most": (later("at most {bound}"), later("not at most {bound}")),
    "under": (later("under {bound}"), later("not under {bound}")),
}
"""Each test, in the words for passing it and for failing it."""


class Test(NamedTuple):
    """One cell's figure, held against one bound. `leeway` is half of the last decimal that was typed."""

    key: str
    about: str
    figure: Figure
    bound: Figure
    leeway: Any = 0
    against: Sweep | None = None

    @property
    def gap(self) -> Any:
        return math.inf if self._is_unsettled else abs(self.figure.value - self.bound.value)

    @property
    def _is_unsettled(self) -> bool:
        return self.figure.value is None or self.bound.value is None

    def _throughout(self, low: Any, high: Any) -> bool | None:
        """The verdict on every difference from `low` to `high`, or None if they do not agree."""
        if self.key == "equals":
            if low == high == 0 or -self.leeway <= low <= high < self.leeway:
                return True
            return False if high < -self.leeway or (low >= self.leeway and low > 0) else None
        verdicts = {
            {"over": each > 0, "at_least": each >= 0, "at_most": each <= 0, "under": each < 0}[self.key]
            for each in (low, high)
        }
        return verdicts.pop() if len(verdicts) == 1 else None

    @property
    def _differences(self) -> tuple[Fraction, Fraction]:
        figure, bound = self.figure, self.bound
        return Fraction(figure.low) - Fraction(bound.high), Fraction(figure.high) - Fraction(bound.low)

    @property
    def verdict(self) -> bool | None:
        """None where it cannot be told. Where only a tail or rounding stands between them, they are equal."""
        if self._is_unsettled:
            return None
        verdict = self._throughout(*self._differences)
        if verdict is not None or self.figure.rolls or self.bound.rolls:
            return verdict
        sides = self.figure, self.bound
        claims_certainty = any(f.kind == "chance" and f.low == f.high and f.value in (0, 1) for f in sides)
        if self.leeway:  # On a half, which rounds up.
            return bool(self._differences[1] < self.leeway)
        return not claims_certainty and self.key not in ("over", "under")

    def relation(self) -> str:
        passed, failed = _BOUNDS[self.key]
        bound = self.bound.with_margin
        if self.verdict is None:
            return say("too close to {bound} to tell", bound=bound)
        text = say(passed if self.verdict else failed, bound=bound)
        low, high = self._differences
        if self._throughout(low, high) is not None:
            return text
        if not self.verdict:
            return say("not surely {relation}", relation=say(passed, bound=bound))
        if self.figure.kind == "chance":
            return say("{relation}, to within 1 in {n}", relation=text, n=one_in(high - low))
        nearness = Fraction(10) ** max(-9, math.ceil(math.log10(high - low)))
        return say("{relation}, to within {amount}", relation=text, amount=number(nearness))


def _finding(tests: list[Test]) -> str:
    """One figure against one bound or several."""
    figure = tests[0].figure
    if figure.value is None:
        return say("it does not settle")
    if any(test.bound.value is None for test in tests):
        return say("{figure}, against a mean that does not settle", figure=figure.with_margin)
    relations = listed(test.relation() for test in tests)
    return say("{figure}, which is {relations}", figure=figure.with_margin, relations=relations)


def _other_figures(spec: Spec, given: Any, count: int) -> tuple[list[Figure], Sweep]:
    """The claim's own figures, with some keys changed."""
    changes = Spec(spec.library, given, *FIGURE_KEYS)
    remeasured = any(kind in changes for kind in MEASURES)
    kept = {k: v for k, v in spec.data.items() if k in FIGURE_KEYS and not (remeasured and k in MEASURES)}
    moved = {
        spelling(name)
        for side in ("rows", "columns")
        if side in changes
        for name in axis(Spec(spec.library, kept | changes.data, *FIGURE_KEYS), side).settings[0]
    }
    inputs = {k: v for k, v in spec.mapping("with").items() if spelling(k) not in moved}
    other = Spec(
        spec.library, kept | changes.data | {"with": {} if "rule" in changes else inputs}, *FIGURE_KEYS
    )
    figures = (swept := sweep(other, over=changes.mapping("with"))).figures(2)
    if len(figures) not in (1, count):
        raise RollbookError(f"This has {len(figures)} cells, and the claim has {count}.")
    return figures * (count // len(figures)), swept


def _typed_bound(text: str, measure: Measure) -> tuple[Figure, Any]:
    """A number or a percentage, and half of its last decimal if it has any."""
    value, decimals = measure.read(text), re.search(r"\.(\d+)", plain_number(text.removesuffix("%")))
    hundredths = measure.is_share and text.endswith("%")
    leeway = Fraction(1, 2 * 10 ** (len(decimals[1]) + 2 * hundredths)) if decimals else 0
    return Figure("chance" if measure.is_share else "number", text, value, value, value), leeway


def _tests(spec: Spec, key: str, measure: Measure, cells: list[tuple[str, Figure]]) -> list[Test]:
    if isinstance(spec.data[key], dict):
        (bounds, against), leeway = _other_figures(spec, spec.data[key], len(cells)), 0
    else:
        bound, leeway = _typed_bound(spec.text(key), measure)
        bounds, against = [bound] * len(cells), None
    leeway = leeway if key == "equals" else 0
    tests = [Test(key, *cell, bound, leeway, against) for cell, bound in zip(cells, bounds, strict=True)]
    if any("word" in (test.figure.kind, test.bound.kind) for test in tests):
        raise RollbookError(f"The {measure} is not always a number, so it cannot be compared.")
    return tests


def _telling(tests: list[Test]) -> Test:
    """The worst failure, or else what cannot be told, or else the closest pass. A tie says least."""
    for verdict in (False, None):
        if found := [test for test in tests if test.verdict is verdict]:
            return max(found, key=lambda test: test.gap)
    return min(tests, key=lambda test: (test.gap < 1e-9, test.gap))


def _account(measure: Measure, tests: list[Test], cases: int) -> str:
    finding = _finding(tests)
    if cases == 1:
        return say("{measure}: {finding}.", measure=sentence(str(measure)), finding=finding)
    said = {"measure": sentence(str(measure)), "cases": cases, "finding": finding}
    if all(test.verdict for test in tests):
        return say("{measure}, at its closest of {cases} cases: {finding}.", **said)
    return say("{measure}, at its worst of {cases} cases: {finding}.", **said)


def _refusal(says: str, measure: Measure, test: Test) -> RollbookError:
    verdicts = {True: "is marked as false, but it holds", False: "is false", None: "cannot be shown to hold"}
    found = f"the {measure} ({test.about}): {_finding([test])}. {estimated([test.figure, test.bound])}"
    return RollbookError(f"The claim {says!r} {verdicts[test.verdict]}. See {found}".strip())


def build(library: Library, data: Any) -> Built:
    spec = Spec(library, data, "says", *FIGURE_KEYS, *_BOUNDS, "holds")
    says, expected = spec.text("says"), spec.read("holds", bool, True)
    swept = sweep(spec)
    measure = swept.measure
    cells = [(point.about, figure) for point, figure in zip(swept.points, swept.figures(2), strict=True)]
    tests: dict[str, list[Test]] = {}
    for key in filter(spec.__contains__, _BOUNDS):
        with at(key):
            tests[key] = _tests(spec, key, measure, cells)
    if not tests:
        raise RollbookError(f"A claim needs one of: {', '.join(_BOUNDS)}.")
    telling = list(map(_telling, tests.values()))
    worst = _telling(telling)
    if bool(worst.verdict) != expected and not FOR_READER.get():
        with at("holds" if worst.verdict else worst.key):
            raise _refusal(says, measure, worst)
    accounts = [_account(measure, list(same), len(cells)) for _, same in groupby(telling, lambda t: t.about)]
    source = estimated(figure for test in telling for figure in (test.figure, test.bound))
    sweeps = [swept, *(test.against for test in telling if test.against is not None)]
    play = dict.fromkeys(text for each in sweeps for text in (each.best_play, assumed(*each.every_odds)))
    badge = {True: say("Holds"), False: say("Fails"), None: say("Unproven")}[worst.verdict]
    html = tag(
        "div.rb-claim",
        tag("b", badge),
        " ",
        tag("div", tag("p", says), " ", note(" ".join(filter(None, [*accounts, *play, source])))),
        data_holds=label(bool(worst.verdict)),
    )
    figures = [figure.at(f"Claim: {says}", titled(about, measure)) for about, figure in cells]
    compared = (test for key in tests if isinstance(spec.data[key], dict) for test in tests[key])
    figures += [test.bound.at(f"Claim: {says}", f"{test.about}: {words(test.key)}") for test in compared]
    return Built(html, figures)
