"""Which dice decided a roll without counting: those that cancelled others, and those that missed."""

from collections.abc import Iterable, Iterator, Sequence

from rollbook.core.questions import Question, views_of
from rollbook.core.roll import Throws
from rollbook.core.values import is_number
from rollbook.core.views import Both, Cancel, Match, Only, Ranks, View
from rollbook.rolling.happenings import Landed


def mark_deciding(asked: Sequence[tuple[Question, Throws]]) -> None:
    """Call it once the rule has ended, as a later question may count a die that an earlier one did not."""
    for question, throws in asked:
        for view in views_of(question):
            for die in _cancelling(view, throws):
                die.deciding = True
    for question, throws in asked:
        if len(views_of(question)) == 1:  # Of two sides, a die with no opposite was never looked at.
            looked_at, match = _looked_at(question.view, throws)
            if not any(die.counted or die.deciding for die in looked_at):
                for die in _nearest(looked_at, match):
                    die.deciding = True


def _cancelling(view: View, throws: Throws) -> Iterator[Landed]:
    if isinstance(view, Only | Ranks):
        yield from _cancelling(view.inner, throws)
    elif isinstance(view, Both | Cancel):
        yield from _cancelling(view.left, throws)
        yield from _cancelling(view.right, throws)
    if isinstance(view, Cancel):
        spare = set(Cancel(view.right, view.left).dice(throws))
        yield from (die for die in view.right.dice(throws) if die not in spare)


def _looked_at(view: View, throws: Throws) -> tuple[list[Landed], Match | None]:
    """The dice of a view or, if it let none through, those that it turned away, and by what test."""
    dice, match = view.dice(throws), None
    while not dice and isinstance(view, Only | Ranks):
        match = view.match if isinstance(view, Only) else None
        view = view.inner
        dice = view.dice(throws)
    return dice, match


def _nearest(dice: list[Landed], match: Match | None) -> Iterable[Landed]:
    """The die that came nearest to passing a test. Where nearness means nothing, they all decided."""
    if not match or not match.wanted or match.keys:
        return dice
    goals = match.faces or [bound for bound in (match.at_least, match.at_most) if bound is not None]
    if not dice or not goals or not all(map(is_number, [*goals, *(die.face for die in dice)])):
        return dice
    return [min(dice, key=lambda die: min(abs(die.face - goal) for goal in goals))]
