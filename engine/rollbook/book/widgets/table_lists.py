"""A book's tables, listed for `rollbook tables` and for the build."""

from typing import Any

from rollbook.book.library import Library
from rollbook.book.widgets import taps
from rollbook.core.errors import RollbookError
from rollbook.tables.recognising import Reading
from rollbook.tables.table import Grid, Left, Table


def _fault(library: Library, table: Table) -> str:
    try:
        built = [taps.built(library, mark, table) for row in table.rows for mark in row.marks()]
    except RollbookError as error:
        return str(error)
    return " ".join(dict.fromkeys(text for each in built for _, text in each.warnings))


def _account(library: Library, reading: Reading) -> dict[str, Any]:
    table, part, inferred = reading
    found = {
        "row": part.row,
        "inferred": inferred,
        "full_name": library.tables.full_name(table),
        "fault": _fault(library, table),
    }
    return table.as_data() | found


def accounts(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    """For each of the book's grids, its `tables` or why it was `left`."""
    return {
        "grids": [
            {"left": str(found)}
            if isinstance(found, Left)
            else {"tables": [_account(library, each) for each in found]}
            for _, found in library.tables.readings
        ]
    }


def named(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    """The tables in these grids, under their names."""
    found = (library.tables.read(Grid(**grid)) for grid in request["grids"])
    return {"tables": [each.table.as_data() for some in found if isinstance(some, list) for each in some]}
