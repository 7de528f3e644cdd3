"""A book's tables by name. They are read when one is first asked for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from rollbook.core.errors import RollbookError, unknown
from rollbook.core.language import say
from rollbook.core.rule import Rule
from rollbook.core.values import Token
from rollbook.notation import notation
from rollbook.tables import obsidian
from rollbook.tables.table import Grid, Left, Table
from rollbook.tables.vocabulary import folded

if TYPE_CHECKING:
    from rollbook.tables.recognising import Reading


@dataclass(eq=False)
class Index(Token):
    """The host gives `grids`, and the browser the tables that were `published`.

    `find_rule` finds whatever a mark may name, and `find_die` a Python rule that a heading may.
    """

    grids: Callable[[], Sequence[dict[str, Any]]]
    published: Sequence[dict[str, Any]]
    find_rule: Callable[[str], Rule[..., Any]]
    find_die: Callable[[str], Rule[..., Any] | None]
    _read: "dict[str, list[Reading] | Left]" = field(default_factory=dict, init=False)

    @cached_property
    def readings(self) -> "list[tuple[Grid, list[Reading] | Left]]":
        return [(grid, self.read(grid)) for grid in (Grid(**data) for data in self.grids())]

    def read(self, grid: Grid) -> "list[Reading] | Left":
        from rollbook.tables.recognising import read  # The browser never needs it.

        if (key := repr(grid)) not in self._read:
            try:
                self._read[key] = read(grid, self.find_die)
            except Left as why:
                self._read[key] = why
        return self._read[key]

    @cached_property
    def tables(self) -> list[Table]:
        """Those in HTML come last, so they are numbered after any pipe tables of the same name."""
        readings = sorted(self.readings, key=lambda pair: pair[0].is_html)
        read = [each.table for _, found in readings if isinstance(found, list) for each in found]
        return [*map(Table.from_data, self.published), *read]

    def by_key(self, key: str) -> Table:
        """A page may hold tables that its file does not, such as those that it includes."""
        read = (each.table for found in self._read.values() if isinstance(found, list) for each in found)
        if found := next((table for table in chain(self.tables, read) if table.key == key), None):
            return found
        raise RollbookError(say("This table is kept private, so the page cannot roll it. Use your own dice."))

    @cached_property
    def names(self) -> dict[str, list[Table]]:
        """A table's own name comes before another's alias. Either may follow any end of its page's path."""
        own: dict[str, list[Table]] = {}
        others: dict[str, list[Table]] = {}
        for table in self.tables:
            for name in [table.name] if table.name else []:
                for full in names_under(table.page, name):
                    own.setdefault(full, []).append(table)
                place = len(own[names_under(table.page, name)[0]])
                for alias in dict.fromkeys([*table.aliases, f"{name}-{place}"]):
                    for full in names_under(table.page, alias):
                        others.setdefault(full, []).append(table)
        return others | own

    def die(self, text: str) -> Rule[..., int]:
        return self.find_die(text) or notation(text)

    def full_name(self, table: Table) -> str:
        """The shortest name that fits this table alone."""
        pages = table.page.removesuffix(".md").split("/")
        alike = [each for each in self.tables if (each.page, each.name) == (table.page, table.name)]
        name = f"{table.name}-{alike.index(table) + 1}" if len(alike) > 1 else table.name
        paths = ["/".join([*pages[start:], name]) for start in range(len(pages), -1, -1)]
        return next((path for path in paths if self.names.get(spelt(path)) == [table]), f"/{paths[-1]}")

    def find(self, name: str) -> Table | None:
        found = self.names.get(spelt(name), [])
        if len(found) > 1:
            choices = ", ".join(f"{self.full_name(table)!r} ({table.page})" for table in found)
            raise RollbookError(
                f"The name {name!r} fits {len(found)} tables. Choose one by writing: {choices}."
            )
        return found[0] if found else None

    def follow(self, link: obsidian.Link, home: str) -> Table:
        """The table that a link on the page `home` names."""
        tagged = [table for table in self.tables if table.anchor.lower() == link.block.lower()]
        left = {
            grid.page: why
            for grid, why in self.readings
            if isinstance(why, Left) and grid.anchor.lower() == link.block.lower()
        }
        page = obsidian.page_meant(link, home, {table.page for table in tagged} | left.keys())
        found = [table for table in tagged if table.page == page]
        if len(found) == 1:
            return found[0]
        if found:
            raise RollbookError(f"In {page}, ^{link.block} is on {len(found)} tables.")
        if page:
            raise RollbookError(f"Its table, in {page}, does not roll. {left[page]}")
        known = (table for table in self.tables if table.anchor)
        near = (f"^{table.anchor}" for table in known if obsidian.page_meant(link, home, [table.page]))
        from difflib import get_close_matches

        offers = get_close_matches(f"^{link.block}", list(near), n=1)
        raise unknown(f"table or list in {link.page or home} with the tag", f"^{link.block}", offers)

    def why_not(self, name: str) -> RollbookError | None:
        """Why the table of this name does not roll, if there is one."""
        for grid, found in self.readings:
            if isinstance(found, Left) and spelt(name) == spelt(
                grid.keys.get("title") or "".join(grid.headings[:1])
            ):
                return RollbookError(f"The table {name!r} in {grid.page} does not roll. {found}")
        return None

    def listing(self) -> list[str]:
        return list(dict.fromkeys(table.name for table in self.tables if table.name))

    def get(self, name: str) -> Table:
        if table := self.find(name):
            return table
        raise self.why_not(name) or unknown("table", name, self.listing())


def spelt(name: str) -> str:
    return "/".join(
        "".join(re.findall(r"[^\W_]+", part)) for part in folded(name).replace(".md/", "/").split("/")
    )


def names_under(page: str, name: str) -> list[str]:
    """The longest first. It starts with a slash, to tell `places.md` from `north/places.md`."""
    path = ["", *spelt(f"{page}/{name}").split("/")]
    return ["/".join(path[start:]) for start in range(len(path))]
