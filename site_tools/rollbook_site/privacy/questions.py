"""What a build asks of the loaded rules before it publishes them. This runs in the child process."""

import ast
import gc
import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, get_type_hints

from rollbook import RollbookError, SeededDice
from rollbook.book.aiming import Aimless
from rollbook.book.library import PACKAGE, Library
from rollbook.book.widgets.entries import fields_used
from rollbook.core.entries import letters
from rollbook.core.errors import explain
from rollbook.core.inputs import REQUIRED, Input, inputs_of
from rollbook.core.rule import Rule
from rollbook.core.sheet import Sheet
from rollbook.entries import publishing
from rollbook.entries.headings import name_field
from rollbook.tables.calls import call_of
from rollbook_site.privacy import fields, scopes
from rollbook_site.privacy.widgets import values_of

Trials = Sequence[tuple[str, dict[str, Any]]]
_SAMPLES = 20


def answer(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    try:
        if request["ask"] == "privacy.menus":
            return {"modules": _menus(library, request["trials"])}
        if request["ask"] == "privacy.tables":
            return _check_marks(library, request["keys"])
        return _published(library, request["modules"], request["trials"])
    except Exception as error:
        return {"error": str(error if isinstance(error, RollbookError) else explain(error))}


def _check_marks(library: Library, keys: list[str]) -> dict[str, Any]:
    """A published table may roll only on others that are published."""
    for table in map(library.tables.by_key, keys):
        for mark in (mark for row in table.rows for mark in row.marks()):
            if (other := call_of(library.tables, mark, table).table) and other.key not in keys:
                hidden = f"{other.title!r}, which {other.page} hides"
                raise RollbookError(f"{table.page}: the table {table.title!r} rolls on {hidden}.")
    return {}


def _used(library: Library, trials: Trials) -> dict[Any, str]:
    """The rules and sheets that the widgets name, each with the first place that does."""
    found: dict[Any, str] = {}
    for place, trial in trials:
        for name in values_of(trial, "rule"):
            with suppress(RollbookError):
                found.setdefault(library.find_rule(name), place)
        for name in values_of(trial, "sheet"):
            found.setdefault(sheet := library.find_sheet(name), place)
            found = dict.fromkeys((move.rule for move in sheet.moves.values()), place) | found
        if trial["ask"] == "tap" and (rule := call_of(library.tables, trial["spec"]["text"], None).rule):
            found.setdefault(rule, place)
    return found


def _inputs(used: Rule[..., Any] | Sheet) -> list[Input]:
    if isinstance(used, Rule):
        return list(used.inputs.values())
    return [Input("", kind) for kind in (used.character, used.settings) if kind]


def _menus(library: Library, trials: Trials) -> dict[str, str]:
    """Each module that reads entries which a widget's input offers, with the reason."""
    found: dict[str, str] = {}
    for used, place in _used(library, trials).items() if publishing.offers() else ():
        open_ended = (each for each in _inputs(used) if not any(isinstance(e, tuple) for e in each.extras))
        offered = tuple({kind for each in open_ended for kind in fields.records_in(each.kind, set())})
        for (file, kind), offer in publishing.offers().items():
            for module in offer.modules if issubclass(kind, offered) else ():
                found.setdefault(module, f"{place} has an input that offers each {kind.__name__} in {file}")
    return found


def _published(library: Library, modules: list[str], trials: Trials) -> dict[str, Any]:
    """The text of the data `files`, why each of their `fields` is there, and the `summaries` to keep."""
    used = _used(library, trials)
    shown_at = {each.summary: place for each, place in used.items() if isinstance(each, Rule)}
    lines: dict[str, dict[int, str]] = {name: {} for name in modules}
    for rule in [each for each in gc.get_objects() if Rule in type(each).__mro__]:
        function = inspect.unwrap(rule.function)
        own = lines.get(function.__globals__.get("__name__"), {})
        own[function.__code__.co_firstlineno] = shown_at.get(rule.summary, "")
    offers = {key: each for key, each in publishing.offers().items() if not each.modules.isdisjoint(modules)}
    loaded = [sys.modules[name] for name in modules if offers and name in sys.modules]
    code = [
        pair
        for module in loaded
        if module.__name__.startswith(f"{PACKAGE}.") and getattr(module, "__file__", None)
        for pair in scopes.walk(ast.parse(_text(module)), module, lines[module.__name__])
    ]
    shown = _shown(used) if offers else {}
    needed = {kind: _needed(library, kind, code, shown, trials) for _, kind in offers}
    by_hand = {
        kind
        for kind in needed
        if any(isinstance(n, ast.Call) and fields.is_kind(scope.constant(n.func), kind) for n, scope in code)
    }
    return {
        "files": publishing.published(offers, needed, by_hand),
        "fields": [(file, sorted(each.modules), needed[kind]) for (file, kind), each in offers.items()],
        "summaries": {name: list(found.items()) for name, found in lines.items()},
    }


def _text(module: Any) -> bytes:
    with open(module.__file__, "rb") as file:
        return file.read()


def _needed(
    library: Library, kind: type, code: fields.Code, shown: dict[type, str], trials: Trials
) -> dict[str, str]:
    names = list(inputs_of(kind))
    if issubclass(kind, tuple):
        return dict.fromkeys(names, "a NamedTuple can be read by position")
    if place := next((place for each, place in shown.items() if issubclass(kind, each)), None):
        return dict.fromkeys(names, f"{place} shows or stores a whole {kind.__name__}")
    entries = [entry for (_, of), each in publishing.offers().items() if of is kind for entry in each.entries]
    found = fields.read_by(code, kind, entries)
    # A rule may give an entry too seldom for a sample to show it.
    explained = {name for each in shown for name in inputs_of(each)}
    for place, trial in trials:
        measured = _phrases(" ".join(values_of(trial, "of", "chance", "mean", "median", "given")))
        found |= {n: f"{place} measures it" for n in names if letters(n) in measured and n not in explained}
        if trial["ask"] == "fence.entries":  # House rules have it drawn again.
            listed, used = fields_used(library, trial["spec"])
            found |= {n: f"{place} lists it" for n in names if n in used and issubclass(kind, listed)}
    return found | {name_field(kind): "it names each entry"}


def _phrases(text: str) -> set[str]:
    """Each run of up to four words. A fence may write `hit_points` as `Hit points`."""
    words = re.findall(r"[^\W_]+", text)
    return {letters("".join(words[at : at + size])) for at in range(len(words)) for size in range(1, 5)}


def _shown(places: dict[Any, str]) -> dict[type, str]:
    """The records in characters and in results, each with a place that has one."""
    found: dict[type, str] = {}
    for used, place in places.items():
        for kind in _results(used) if isinstance(used, Rule) else (each.kind for each in _inputs(used)):
            with suppress(RollbookError):  # A result need not be fit to be an input.
                found = dict.fromkeys(fields.records_in(kind, set()), place) | found
    return found


@cache
def _results(rule: Rule[..., Any]) -> list[Any]:
    """What a rule says that it gives, and what it gives when rolled. A changed rule means a new process."""
    found = []
    with suppress(Exception):
        found.append(get_type_hints(rule.function).get("return"))
    with suppress(Exception):  # It may need other inputs, or refuse these dice.
        lacking = {
            n: (each.options() or [1])[0] for n, each in rule.inputs.items() if each.default is REQUIRED
        }
        for seed in range(_SAMPLES):
            dice = Aimless(seed) if rule.aim else SeededDice(seed)
            found += dict.fromkeys(_types_in(rule(dice, **lacking)))
    return found


def _types_in(value: Any) -> Iterator[type]:
    yield type(value)
    is_record = hasattr(value, "__dataclass_fields__")
    parts = [getattr(value, name) for name in value.__dataclass_fields__] if is_record else value
    for part in parts if isinstance(parts, tuple | list | frozenset) else ():
        yield from _types_in(part)
