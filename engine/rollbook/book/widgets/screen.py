"""The `referee-screen` fence. It marks where the site tools are to put tables from other pages."""

import json
from typing import Any

from rollbook.book.html.markup import tag
from rollbook.book.library import Library
from rollbook.book.widgets.spec import Built, Spec, at
from rollbook.core.errors import RollbookError


def build(library: Library, data: Any) -> Built:
    """A name that is no random table's is left for the site tools, as it may be a heading over another."""
    names = Spec(library, data, "tables").texts("tables")
    if not names:
        raise RollbookError("Name the tables to show, as in 'tables: [weather, travel/tolls]'.")
    wanted = []
    for number, name in enumerate(names):
        with at("tables", str(number)):
            table = library.tables.find(name)
        wanted.append(
            {"name": name} | ({"page": table.page, "key": table.key, "title": table.title} if table else {})
        )
    return Built(tag("div", data_screen=json.dumps(wanted)))
