"""The `entries` fence."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from rollbook.book.conditions import Condition
from rollbook.book.constants import attribute_named, find_value, one_named, title_of
from rollbook.book.html.entries import as_blocks, as_table, finder, rank
from rollbook.book.html.markup import tag
from rollbook.book.joining import Test, comparisons, parse_test
from rollbook.book.library import Library
from rollbook.book.widgets.spec import Built, Spec, at
from rollbook.core.errors import RollbookError, clip
from rollbook.core.language import say
from rollbook.core.odds import Odds
from rollbook.core.spelling import spelt
from rollbook.core.values import field_names, label, order
from rollbook.entries.headings import name_field

_KEYS = ("from", "as", "show", "only", "where", "sort", "title", "publish")
_FEW_BLOCKS = 6
"""So many stat blocks are taken in at a glance, and need no filter."""


def _names(kind: type, spec: Spec) -> list[str]:
    shown = spec.texts("show")
    with at("show"):
        return [attribute_named(kind, name) for name in shown or field_names(kind) or ()]


def fields_used(library: Library, data: Any) -> tuple[type, list[str]]:
    """The class of a fence's entries, and what it shows of them, picks them by or sorts them by."""
    spec = Spec(library, data, *_KEYS)
    kind = type(_entries(spec)[0])
    conditions = [each for test in _tests(spec) for each in comparisons(test)]
    named = [*spec.texts("sort"), *(each.field.partition(".")[0] for each in conditions)]
    compared = [each.value for each in conditions if each.value in (field_names(kind) or ())]
    return kind, _names(kind, spec) + compared + [attribute_named(kind, name) for name in named]


def build(library: Library, data: Any) -> Built:
    spec = Spec(library, data, *_KEYS)
    form = spec.one_of("as", "table", "blocks", "cards", "block", "stat_blocks", "stat_block")
    is_table = form == "table"
    spec.one_of("publish", "listed", "all")  # It is for house rules, which the build sees to.
    title = spec.text("title", "")
    entries = _entries(spec)
    kind = type(entries[0])
    names = [name for name in dict.fromkeys(_names(kind, spec)) if name != name_field(kind)]
    entries = _sorted(_chosen(entries, spec), spec)
    has_finder = len(entries) > (1 if is_table else _FEW_BLOCKS)
    head = [title and tag("p.rb-title", title), has_finder and finder()]
    return Built(
        tag(
            "rollbook-entries",
            any(head) and tag("div.rb-entries-head", head),
            as_table(entries, [name_field(kind), *names], title or say("Entries"))
            if is_table
            else as_blocks(entries, names, are_cards=form == "cards"),
        )
    )


def _entries(spec: Spec) -> list[Any]:
    source = spec.text("from")
    with at("from"):
        found = find_value(spec.library, source)
        found = list(found.values()) if isinstance(found, Mapping) else found
        entries = list(found) if type(found) in (tuple, list) else [found]
        if not entries:
            raise RollbookError(f"{source} has no entries.")
        if not field_names(kind := type(entries[0])) or not all(isinstance(each, kind) for each in entries):
            raise RollbookError(f"{source} does not hold entries. Name a file that data() reads.")
    return entries


def _chosen(entries: list[Any], spec: Spec) -> list[Any]:
    named = [(title_of(entry), entry) for entry in entries]
    only = spec.data.get("only")
    wanted = [only] if isinstance(only, str) and only in dict(named) else spec.texts("only")
    with at("only"):
        chosen = [one_named(named, name, "entry") for name in wanted] or entries
    with at("where"):
        for test in _tests(spec):
            chosen = _passing(test, chosen)
    return chosen


def _tests(spec: Spec) -> list[Test]:
    texts = [spec.text("where")] if isinstance(spec.data.get("where"), str) else spec.texts("where")
    return list(map(parse_test, texts))


def _passing(test: Test, entries: list[Any]) -> list[Any]:
    seen: list[Any] = []

    def test_of(condition: Condition) -> Callable[[Any], bool]:
        """A field that holds several values passes if any of them does. For `!=`, all of them must."""
        if "." in condition.field.strip("."):
            return condition.test(_evenly(entries))
        name = attribute_named(type(entries[0]), condition.field)

        def held(entry: Any) -> list[Any]:
            cell = getattr(entry, name)
            items = cell if type(cell) in (tuple, frozenset) else [cell]
            return [title_of(each) if field_names(type(each)) else each for each in items]

        values = list({each: None for entry in entries for each in held(entry)}) or [None]
        seen.extend(values)
        if condition.value in (field_names(type(entries[0])) or ()) and not spelt(
            condition.value, map(label, values)
        ):
            return replace(condition, field=name).test(_evenly(entries))
        passes = replace(condition, field="result").test(_evenly(values))
        enough = all if condition.sign == "≠" else any
        return lambda entry: enough(map(passes, held(entry)))

    if not (passing := list(filter(test.fold(test_of), entries))):
        raise RollbookError(
            f"No entry has {test.typed}. They have: {clip(', '.join(map(label, seen)), 200)}."
        )
    return passing


def _evenly(values: list[Any]) -> Odds[Any]:
    return Odds(values, [1] * len(values), len(values))


def _sorted(entries: list[Any], spec: Spec) -> list[Any]:
    """By each key in turn. A minus sign puts the highest first, and empty cells are always last."""
    keys = spec.texts("sort")
    for key in reversed(keys):
        with at("sort"):
            name = attribute_named(type(entries[0]), key)
        pairs = [(getattr(entry, name), entry) for entry in entries]
        filled = [pair for pair in pairs if pair[0] not in (None, "")]
        filled.sort(key=lambda pair: _place(pair[0]), reverse=key.startswith(("-", "−")))
        entries = [entry for _, entry in filled] + [entry for value, entry in pairs if value in (None, "")]
    return entries


def _place(value: Any) -> tuple[Any, ...]:
    number = rank(value)
    return order(number if number is not None else value.casefold() if isinstance(value, str) else value)
