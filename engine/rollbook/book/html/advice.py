"""What a roller says about a choice that has an aim: the best option, and what each is worth."""

from rollbook.book.html.markup import Html, join, note, scroller, table, tag
from rollbook.book.worths import Scale
from rollbook.core.aims import Advice
from rollbook.core.language import say
from rollbook.core.values import shown
from rollbook.rolling.happenings import Choice

_MOST_HANDS = 32


def marks(choice: Choice, index: int, scale: Scale) -> Html:
    """Beside one option, or one die of a pick. Nothing proves that what `prefer` takes is the best."""
    advice = None if choice.is_pick else choice.advice
    is_marked = index in advice.tied if advice else choice.is_preferred and index in choice.best
    return join(
        advice and [" ", tag("small.rb-worth", scale.text(advice.worths[index]))],
        is_marked and [advice and " ", tag("small", say("best") if choice.advice else say("suggested"))],
    )


def explained(choice: Choice, scale: Scale) -> Html:
    if not (advice := choice.advice):
        has_others = (
            not choice.is_pick or choice.sizes[1:] or len({shown(d.face) for d in choice.offered}) > 1
        )
        return note(say("Best play is too much to work out here.") if scale.has_aim and has_others else "")
    whose = say("This is the rival's choice, and the rival wants the opposite.") if advice.is_rivals else ""
    if choice.is_pick:
        return join(note(f"{scale.key} {whose}".strip()), _hands(advice, scale))
    said = say("Each figure is what that option is worth, with best play after it."), scale.key, whose
    return note(" ".join(filter(None, said)))


def _hands(advice: Advice, scale: Scale) -> Html:
    known = {at: worth for at, worth in enumerate(advice.worths) if worth and at not in advice.tied}
    is_ascending = advice.is_rivals != scale.is_low
    places = [*advice.tied, *sorted(known, key=known.__getitem__, reverse=not is_ascending)]
    rows = (
        [
            join(shown(advice.options[at]), at in advice.tied and [" ", tag("small", say("best"))]),
            scale.text(advice.worths[at]),
        ]
        for at in places[:_MOST_HANDS]
    )
    heading = say("The best pick is worth {worth}", worth=scale.text(advice.worths[advice.best]))
    listing = scroller(table([say("Dice"), say("Worth")], rows), heading)
    return tag("details.rb-fold", tag("summary", heading), listing)
