"""The `house-rules` fence, which offers constants to the reader, and the requests made under them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

from rollbook.book.changeable import Constant
from rollbook.book.conditions import FOR_READER
from rollbook.book.form_values import as_text, title_of
from rollbook.book.html import forms
from rollbook.book.html.markup import button, table, tag, widget
from rollbook.book.library import Library, short_name
from rollbook.book.titles import constant_title
from rollbook.book.variants import Variant
from rollbook.book.widgets.axes import check_size, span
from rollbook.book.widgets.spec import Built, Spec, at
from rollbook.core.errors import RollbookError
from rollbook.core.inputs import Between, Input, InputError
from rollbook.core.language import say
from rollbook.core.rule import Rule
from rollbook.core.spelling import spelling


def _plain(value: Any) -> Any:
    """Dice are offered as their notation, and a list as a tuple."""
    if isinstance(value, Rule):
        return value.name
    return tuple(value) if isinstance(value, list | set) else value


def _offered(constant: Constant, given: Any) -> Input:
    """The constant as an input, with the values that the author allows."""
    field = constant.input().having(_plain(constant.value))
    numbers = span(given) if isinstance(given, str) else None
    if numbers and abs(numbers.step) == 1 and field.kind is int:
        field = replace(field, bounds=Between(*sorted([numbers[0], numbers[-1]])))
        is_among = field.default in numbers
    elif isinstance(given, str) and spelling(given) in ("all", ""):
        if field.kind is not bool and not field.options():
            raise RollbookError(f"Give the values that {constant.name} may take, such as 2..12 or [1, 2, 5].")
        is_among = True
    else:
        items = numbers or (given.split(",") if isinstance(given, str) else given)
        if not isinstance(items, list | range):
            raise RollbookError("Give a range, such as 2..12, or a list, such as [1, 2, 5].")
        check_size(len(items))
        values = tuple(
            _plain(constant.read(item.strip() if isinstance(item, str) else item)) for item in items
        )
        field, is_among = replace(field, extras=(values,)), field.default in values
    if not is_among:
        raise RollbookError(
            f"{constant.name} is {as_text(field.default)} in the rules, which this leaves out."
        )
    return field


def _offers(spec: Spec) -> dict[Constant, Input]:
    offers: dict[Constant, Input] = {}
    for name, given in spec.mapping("constants").items():
        with at("constants", name):
            keys = Spec(
                spec.library,
                given if isinstance(given, dict) else {"values": given},
                "values",
                "label",
                "hint",
            )
            if (constant := Constant.find(spec.library, name)) in offers:
                raise RollbookError(f"{constant.name} is offered twice.")
            words = {"label": keys.text("label", constant_title(name)), "hint": keys.text("hint", "")}
            offers[constant] = replace(_offered(constant, keys.data.get("values", "")), name=name, **words)  # type: ignore[arg-type]
    if not offers:
        raise RollbookError("Name the constants to offer, as in 'constants: {PARTIAL: 2..12}'.")
    return offers


def _full_name(constant: Constant) -> str:
    steps = (f'["{step}"]' for step in constant.path)
    return f"{short_name(constant.module)}.{constant.variable}{''.join(steps)}"


def build(library: Library, data: Any) -> Built:
    spec = Spec(library, data, "constants", "title")
    offers = _offers(spec)
    unchanged = {_full_name(constant): as_text(field.default) for constant, field in offers.items()}
    with at("constants"):
        Variant(library, {constant: as_text(field.default) for constant, field in offers.items()})
    controls = (
        tag("div", forms.control(field, field.name, field.default), data_constant=_full_name(constant))
        for constant, field in offers.items()
    )
    as_printed = ([field.label, title_of(field, field.default)] for field in offers.values())
    html = widget(
        spec.data,
        "house-rules",
        tag("p.rb-title", spec.text("title", say("House rules"))),
        tag("p.rb-summary", say("Change a rule, and the whole book follows. Only you will see it.")),
        tag("div.rb-paper", table([say("Rule"), say("In this book")], as_printed)),
        forms.form(
            tag("div.rb-fields", controls),
            tag(
                "div.rb-actions",
                button(say("Back to the book’s rules"), "reset"),
                button(say("Share"), "share"),
            ),
        ),
        forms.loader(),
        tag("div.rb-effects", role="status"),
        id="house-rules",
    )
    return Built(html, trials=[{"ask": "house.load", "house": unchanged}])


def offers(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    """What some fences offer, each with the names of the rules, sheets and variables that it can move."""
    from rollbook.book.reach import Reach  # The browser never needs it.

    reach, found = Reach(library), []
    for data in request["specs"]:
        for constant, field in _offers(Spec(library, data, "constants", "title")).items():
            options = [False, True] if field.kind is bool else field.options()
            offer = {
                "constant": _full_name(constant),
                "name": constant.name,
                "label": field.label,
                "book": as_text(field.default),
                "values": options and {as_text(each): title_of(field, each) for each in options},
                "bounds": None if options else [field.bounds.low, field.bounds.high],
            }
            found.append((offer, reach.names((constant.module, constant.variable))))
    return {"offers": found}


def load(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    """It asks nothing more than that the rules load."""
    return {}


@lru_cache(maxsize=1)
def _variant(library: Library, constants: tuple[tuple[str, str], ...]) -> Variant:
    return Variant(library, {Constant.find(library, name): text for name, text in constants})


@contextmanager
def in_force(book: Library, constants: Mapping[str, str]) -> Iterator[Library]:
    try:
        variant = _variant(book, tuple(constants.items()))
    except RollbookError as error:
        said = say("The book’s rules do not work with these house rules. Try other values.")
        raise InputError(str(error), said) from None
    token = FOR_READER.set(True)
    try:
        with variant.in_force() as library:
            yield library
    finally:
        FOR_READER.reset(token)
