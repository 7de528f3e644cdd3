"""A random table's controls, chances and rolls. The page draws the table itself."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rollbook.book.example_dice import example_dice
from rollbook.book.figures import Figure, chance_figure, sentence
from rollbook.book.form_values import read
from rollbook.book.html.markup import Html, join, note, tag, widget
from rollbook.book.html.random_table import bar, landed
from rollbook.book.library import Library
from rollbook.book.widgets import taps
from rollbook.book.widgets.spec import Built, KeyedError, Spec, at
from rollbook.book.widgets.throw import throw
from rollbook.core.inputs import Input
from rollbook.core.language import say
from rollbook.tables import obsidian
from rollbook.tables.calls import Way, inputs_of, way_of
from rollbook.tables.landing import Hit, hits
from rollbook.tables.table import SEPARATE, Grid, Left, Place, Table, totals

if TYPE_CHECKING:
    from rollbook.tables.layouts import Part


@dataclass
class BuiltTable(taps.Warned):
    """With no `tables`, the grid is left as it is. Each has the `places` in the grid of each row's cells.

    `cells` are a place, the name by which a roll marks it, and markup to put at its end. `taps` is the markup
    for each mark in a cell.
    """

    tables: list[dict[str, Any]] = field(default_factory=list)
    places: list[list[list[list[Place]]]] = field(default_factory=list)
    cells: list[tuple[Place, str, str]] = field(default_factory=list)
    taps: dict[str, str] = field(default_factory=dict)


def _inputs(table: Table) -> dict[str, Input]:
    """Those that a reader is offered."""
    offered = {
        "die": True,
        "modifier": table.modifier is not None,
        "columns": any(table.headings) or table.columns == SEPARATE,
    }
    return {name: each for name, each in inputs_of(table).items() if offered.get(name)}


def _former_inputs(table: Table) -> dict[str, Input]:
    """Those that only an old link has."""
    former = _inputs(Table.from_data(table.former)) if table.former else {}
    return {name: each for name, each in former.items() if name not in _inputs(table)}


def _way(library: Library, table: Table, request: Mapping[str, Any]) -> Way:
    spare = _former_inputs(table)
    typed = {name: text for name, text in request.get("inputs", {}).items() if name not in spare}
    return way_of(library.tables, table, tuple(read(_inputs(table), typed).items()))


def _chances(table: Table, way: Way) -> list[Figure]:
    odds = totals(way.die)
    weights = [0] * len(table.rows)
    for total, weight in zip(odds.results, odds.weights, strict=True):
        weights[table.row_of(total + way.modifier)] += weight
    figures = {weight: chance_figure(odds, weight) for weight in set(weights)}
    return [figures[weight] for weight in weights]


def build(library: Library, data: Any) -> Built:
    grid = Grid(**data)
    readings = library.tables.read(grid)
    built = BuiltTable("")
    if isinstance(readings, Left):
        if "off" not in grid.keys and (grid.fenced or grid.keys):
            raise KeyedError(str(readings), ("rows", str(readings.row)))
        return built
    widgets = []
    for number, (table, part, _) in enumerate(readings):
        even = _add(library, built, table, part)
        spec = Spec(library, {"table": table.key, "part": number}, "table", "part")
        built.trials.append(taps.trial(library, library.tables.die(table.dice[0]), "table.roll", spec.data))
        example = example_dice(hits, {"table": table, "way": way_of(library.tables, table)})
        about = _about(library, table, even, len(readings) > 1)
        spare = (tag("input", type="hidden", name=name, value="") for name in _former_inputs(table))
        controls = bar(table.title, join(about, spare), _inputs(table).values(), example, not grid.fenced)
        # Links name a widget by its id and its number, which one kind of table must not shift for another.
        kind = "grid" if grid.is_html else "list" if table.is_list else "table"
        widgets.append(
            widget(spec.data, "table", controls, id="table" if grid.fenced else f"{kind}-{table.name}")
        )
    caption = "title" in grid.keys and tag("p.rb-caption", grid.keys["title"])
    built.html = tag("div.rb-random", caption, widgets)
    return built


def _add(library: Library, built: BuiltTable, table: Table, part: "Part") -> str:
    """Note a table's cells. Where every row always has the same chance, give that, to be said once."""
    chances = _chances(table, way_of(library.tables, table))
    is_notation = library.read_aloud(library.tables.die(table.dice[0]))  # House rules may move a rule.
    is_fixed = len(table.dice) == 1 and table.modifier is None and is_notation
    is_even = is_fixed and len({chance.value for chance in chances}) == 1
    has_own_keys = not part.is_list and len(part.over) == len(part.entries[0].keys)
    for number, (row, entry, chance) in enumerate(zip(table.rows, part.entries, chances, strict=True)):
        name = f"{len(built.tables)}.{number}"
        small = "" if is_even else tag("small.rb-chance", chance.text, data_of=name)
        built.cells.append(((entry.keys[-1] if has_own_keys else entry.results[0]).place, name, small))
        for column, cell in enumerate(entry.results):
            built.cells += [(place, f"{name}.{column}", "") for place in cell.places]
        built.figures.append(chance.at(table.title, f"= {'; '.join(filter(None, map(''.join, row.cells)))}"))
        for mark in row.marks():
            with at("rows", str(entry.row)):
                tap = taps.built(library, mark, table)
            built.taps[mark] = tap.html
            built.trials += tap.trials
            built.warnings += [(("rows", str(entry.row)), text) for _, text in tap.warnings]
    built.tables.append(table.as_data())
    built.places.append([[cell.places for cell in entry.results] for entry in part.entries])
    return chances[0].text if is_even else ""


def _spelt(dice: str) -> str:
    """Dice that are read as digits, as books write them."""
    dice = re.sub(r"^d(\d+)\*10+\+d(\d+)$", r"d\1, d\2", dice.replace("d6*100+d6*10+d6", "d666"))
    return dice.replace("*", "×")


def _about(library: Library, table: Table, even: str, is_titled: bool) -> Html:
    dice = _spelt(table.dice[0]) if len(table.dice) == 1 else ""
    return tag(
        "span.rb-note",
        is_titled and tag("b", table.title, " "),
        say("{dice}, {chance} each", dice=dice, chance=even) if even else dice,
        title=library.read_aloud(library.tables.die(table.dice[0])) or None,
    )


def roll(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    table = library.tables.by_key(request["spec"]["table"])
    is_old = request.get("reading") == 1
    former = Table.from_data(table.former) if is_old and table.former else None
    table = former or table
    way = _way(library, table, request)
    outcome = throw(hits, {"table": table, "way": way}, request)
    if outcome.need:
        return outcome.reply()
    totals = ", ".join(table.as_thrown(hit.total) for hit in outcome.result)
    texts = [said.text for hit in outcome.result for _, said in hit.cells if said.text]
    rows = [(f"{request['spec']['part']}.{hit.row}", hit.cells) for hit in outcome.result if not former]
    names = [name for row, cells in rows for name in (row, *(f"{row}.{column}" for column, _ in cells))]
    verdict = landed(table, outcome.result, request.get("root", ""))
    verdict = join(verdict, is_old and _since(table, outcome.result, bool(former)))
    reply = outcome.reply(f"{totals}: {sentence('; '.join(texts)) or say('Nothing')}", verdict=verdict)
    return reply | {"about": taps.logged(table, way), "marks": {"cells": " ".join(names)}}


def _since(table: Table, thrown: tuple[Hit, ...], is_former: bool) -> Html:
    """What has changed since a link was made under the first reading, which followed no link by its page."""
    if any(obsidian.is_span(mark) and "^" in mark for hit in thrown for mark in table.rows[hit.row].marks()):
        return note(
            say("This link is from an older edition. Its row is right, but what that rolls may differ.")
        )
    return join(is_former and note(say("This is the roll that was shared. The table now takes other dice.")))


def chances(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    table = library.tables.by_key(request["spec"]["table"])
    return {"chances": [each.text for each in _chances(table, _way(library, table, request))]}
