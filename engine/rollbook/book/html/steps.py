"""What lies on the table after a roll: the dice, the choices and the notes."""

from collections.abc import Iterator, Sequence

from rollbook.book.html import advice
from rollbook.book.html.dice import drawn
from rollbook.book.html.markup import Html, join, tag, unseen
from rollbook.book.steps import caption, in_short, sizes_of, steps, tallies
from rollbook.book.worths import Scale
from rollbook.core.language import numeral, say, say_count
from rollbook.rolling.happenings import Choice, Event, Landed, Rolled

_MOST_DICE = 1_200
_MOST_UNSCROLLED = 8
_MOST_TALLIES = 20


def table_top(events: Sequence[Event], live: bool, notes: bool, paused: bool, scale: Scale) -> Html:
    """`live` is whether choices can be changed, and `paused` whether more dice wait on the last."""
    lines = list(_lines(events, live, notes, paused, scale))
    each_step = tag("ol.rb-events", lines) if lines else join()
    has_choice = any(isinstance(event, Choice) for event in events)  # It must not be scrolled out of sight.
    if len(lines) > _MOST_UNSCROLLED and not has_choice:
        each_step = tag(
            "div.rb-scroll.rb-long", each_step, tabindex=0, role="group", aria_label=say("Each step")
        )
    if not (rows := in_short(events)):
        return each_step
    said = (_note(event) for event in events if notes and isinstance(event, str))
    return join(
        tag("ul.rb-events.rb-short", map(_row, rows), said),
        tag("details.rb-fold", tag("summary", say("The whole roll")), each_step),
    )


def _note(text: str) -> Html:
    return tag("li.rb-said", text)


def _name(text: str) -> Html:
    return tag("span.rb-name", text, unseen(": "))


def _row(row: Rolled) -> Html:
    counted = sum(die.counted for die in row.dice)
    groups = tallies(row.dice)
    tally = say_count("{count} counted", "{count} counted", counted)
    dice = (
        tag("span.rb-tally", drawn(die, row), count > 1 and f"×{numeral(f'{count:,}')}")
        for die, count in (groups if len(groups) <= _MOST_TALLIES else [])
    )
    heading = tag(
        "span.rb-name", caption(row), counted < len(row.dice) and [" · ", tag("b", tally)], unseen(": ")
    )
    return tag("li", heading, tag("div.rb-dice", dice))


def _lines(events: Sequence[Event], live: bool, notes: bool, paused: bool, scale: Scale) -> Iterator[Html]:
    """Dice that are offered in a pick are drawn only there. A choice is final once more dice land."""
    throws = [event for event in events if isinstance(event, Rolled)]
    thrown = {die: throw for throw in throws for die in throw.dice}
    choices = [event for event in events if isinstance(event, Choice)]
    offered = {die for choice in choices if choice.is_pick for die in choice.offered}
    loose = [die for die in thrown if die not in offered]
    wanted, unshown = set(loose[:_MOST_DICE]), len(loose[_MOST_DICE:])
    landed = [at for at, e in enumerate(events) if isinstance(e, Rolled) and e.dice and not e.is_result]
    final = sum(isinstance(event, Choice) for event in events[: max(landed, default=0)])
    earlier: list[list[int]] = []
    left = len(wanted)
    for step in steps(events):
        if isinstance(step, Choice):
            is_waiting = paused and step is choices[-1]
            is_live = live and len(earlier) >= final
            yield tag("li", _choice(step, earlier[:], thrown, is_live, is_waiting, scale))
            earlier.append(step.taken)
        elif isinstance(step, str):
            yield from [_note(step)] if notes and (left or not unshown) else []
        elif count := sum(die in wanted for throw in step for die in throw.dice):
            left -= count
            yield tag("li", _throws(step, wanted))
    if unshown:
        yield _note(say_count("…and {count} more die.", "…and {count} more dice.", unshown))


def _throws(line: list[Rolled], wanted: set[Landed]) -> Iterator[Html]:
    """A result's name heads its line. Single dice of one name share it."""
    before = caption(line[-1]) if line[-1].is_result else ""
    if before:
        yield _name(before)
    for throw in line:
        name = "" if throw.is_result else caption(throw)
        is_repeat = name == before and (throw.count == 1 or throw is line[0])
        if dice := [drawn(die, throw) for die in throw.dice if die in wanted]:
            lead = "=" if throw.is_result else not is_repeat and _name(name)
            yield tag("div.rb-dice.rb-more" if is_repeat else "div.rb-dice", lead, dice)
            before = name


def _choice(
    choice: Choice,
    earlier: list[list[int]],
    thrown: dict[Landed, Rolled],
    live: bool,
    paused: bool,
    scale: Scale,
) -> Html:
    options = []
    for index, offered in enumerate(choice.offered):
        taken, face = index in choice.taken, offered
        if choice.is_pick:  # A held die is drawn like the last one thrown.
            throw = thrown.get(offered) or next(reversed(thrown.values()), Rolled("", 1))
            face = drawn(offered, throw, "counted" if taken else "not counted")
        if live:
            selector = "button.rb-pick" if choice.is_pick else "button.rb-button"
            best = advice.marks(choice, index, scale)
            marks = {"data_key": f"choice-{len(earlier)}-{index}", "aria_pressed": str(taken).lower()}
            options.append(
                tag(selector, face, best, type="button", data_action="choose", value=index, **marks)
            )
        elif choice.is_pick or taken:
            options.append(face)
    if paused and choice.is_pick:
        options.append(
            tag(
                "button.rb-button.rb-main",
                say("Go on"),
                type="button",
                data_action="choose",
                data_key="go-on",
            )
        )
    ask = choice.ask
    if choice.is_pick and live:
        ask = say("{ask}: {count}. Tap to change.", ask=ask, count=sizes_of(choice))
    elif choice.is_pick:
        ask = say("{ask}: {count}", ask=ask, count=sizes_of(choice))
    return tag(
        "div.rb-choice",
        tag("span.rb-ask", ask),
        tag("div.rb-dice", options),
        live and advice.explained(choice, scale),
        role="group",
        aria_label=choice.ask,
        data_choice="several" if choice.is_pick and choice.sizes != (1,) else "one",
        data_earlier=earlier,
        data_after=choice.after or None,
    )
