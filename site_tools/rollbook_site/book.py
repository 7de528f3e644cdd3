"""A book across its builds: its rules, its pages and what it publishes. The hooks only call this."""

import html
import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from rollbook.book.html.tappable import TRIAL
from rollbook.book.library import GAMES
from rollbook.book.rule_files import rule_files
from rollbook.core import language
from rollbook.core.cache import Cache
from rollbook.core.errors import RollbookError
from rollbook.entries.files import SUFFIXES
from rollbook_site import browser, screens
from rollbook_site.browser.archive import write_folder
from rollbook_site.contents import contents, fence_requests
from rollbook_site.fences.page import Page
from rollbook_site.house import House, first_requests
from rollbook_site.kept import ENGINE as ENGINE
from rollbook_site.kept import Kept, version_of
from rollbook_site.look import themes
from rollbook_site.privacy.account import Item
from rollbook_site.privacy.demands import Demands
from rollbook_site.privacy.widgets import Asking
from rollbook_site.rules import Rules
from rollbook_site.whole_book import Chapter

_REPLY_BYTES = 100_000_000
_IDENTITY = ("page", "name", "anchor", "dice")
_NEEDS_PYTHON = re.compile(r"<rollbook-(?!log|entries)")


def is_of_the_rules(file: Path, rules: Path, docs: Path) -> bool:
    """Where the pages are in the rules folder, as with `docs_dir: rules`, only code and its data count."""
    if not docs.resolve().is_relative_to(rules):
        return file.resolve().is_relative_to(rules)
    is_data = file.suffix.lower() in SUFFIXES and bool(rule_files(rules))
    return file.resolve().is_relative_to(rules) and (is_data or file.suffix in (".py", ".pyc"))


class Book:
    """While `serving`, a fault is shown in the page and passed to `warn`, so that the server lives on."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self.serving = self.printing = self.rolls_when_locked = False
        self.storage = ""
        self.account: list[Item] = []
        self.remarks: list[str] = []
        self._warn = warn
        self._rules = Rules(None)
        self._house = House()
        self._version = ""
        self._replies: Cache[dict[str, Any]] = Cache(_REPLY_BYTES)
        self._kept = Kept()
        self._doubts: list[str] = []
        """What the check on exact odds has found wrong with Rollbook."""
        self._pages: list[Page] = []
        self._tables: list[dict[str, Any]] = []
        self._copies: list[screens.Copy] = []
        self._faults: list[str] = []
        self._published: browser.Published | None = None
        self._loaded = self._halted = False
        self.is_fresh = False
        """Whether this build has new rules, so that nothing of the last one holds."""

    def open(self, folder: Path | None) -> None:
        """Start a build. The last one's process and replies are kept if nothing that it read has changed."""
        version, self.is_fresh = version_of(folder), False
        if (version, folder) != (self._version, self._rules.folder) or not self.serving:
            self._version = version
            self._restart(folder)

    def _restart(self, folder: Path | None) -> None:
        self._rules.close()
        self._doubts = []
        self._rules = Rules(
            folder, language=language.chosen(), pages=lambda: self._contents, warn=self._doubts.append
        )
        self._replies, self._kept, self.is_fresh = Cache(_REPLY_BYTES), Kept(), True
        self._rules.start()

    def begin(self, sources: Mapping[str, str], plain_tables: bool, fences: Collection[str] = ()) -> bool:
        """Go on, now that the pages are known. Their tables are rules too.

        Say whether the rules have been set to work on the `fences`, which leaves the caller time to spare.
        """
        self._contents = contents(sources, plain_tables)
        self._neighbours = {PurePosixPath(name).stem for name in sources}
        if not self.is_fresh and self._tables != self._read_tables():
            self._restart(self._rules.folder)
        self._pages, self._copies, self._faults, self._published = [], [], [], None
        error = self._rules.load()
        self._loaded, self._halted = not error, False
        self._tables = self._read_tables()
        if error:
            self._fail(error)
        ahead = []
        if self.is_fresh:
            self._kept = Kept(partial(self._basis, self._contents["grids"], self._tables))
            likely = [*first_requests(sources.values()), *fence_requests(sources.values(), fences)]
            self._rules.foresee(ahead := [request for request in likely if request not in self._kept])
        house = House(sources.values(), self._ask)
        if self.is_fresh or not house.is_like(self._house):
            self._house, self.is_fresh = house, True
        return bool(ahead)

    def _read_tables(self) -> list[dict[str, Any]]:
        grids = self._contents["grids"]
        return list(self._ask({"ask": "tables.named", "grids": grids}).get("tables", []) if grids else [])

    def _basis(self, grids: list[dict[str, Any]], tables: list[dict[str, Any]]) -> object:
        """A link may come to mean a grid that does not roll, and those in HTML are numbered last."""
        if self._doubts or self._rules.has_been_stopped or version_of(self._rules.folder) != self._version:
            return None
        loaded = self._rules.ask({"ask": "basis"})
        tagged = [(each["page"], each["anchor"]) for each in grids if each["anchor"]]
        in_html = [(each["page"], each["rows"]) for each in grids if each["is_html"]]
        return None if "error" in loaded else [self._version, loaded, tables, tagged, in_html]

    def _fail(self, message: str) -> None:
        if not self.serving:
            raise RollbookError(message)
        self._faults.append(message)
        self._warn(message)

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        key = json.dumps(request)
        if self._halted:
            return {"html": "", "figures": [], "trials": []}
        if not (reply := self._replies.get(key) or self._kept.get(request)):
            reply = self._rules.ask(request)
            # The rules come to know a table that a page only includes by being asked for it.
            if all(map(self._is_named, reply.get("tables", ()))):
                self._kept.add(request, reply)
        # The build has failed, and should not wait as long again for each fence that uses the same rule.
        self._halted = "ended" in reply and not self.serving
        return self._replies.keep(key, reply, len(key) + len(reply.get("html", "")) * 2)

    def _is_named(self, table: dict[str, Any]) -> bool:
        return any(table["key"] == each["key"] for each in self._tables)

    def page(self, name: str, source: str, url: str) -> Page:
        self._pages.append(
            Page(
                name,
                source,
                Asking(self._house.following(self._ask, url)),
                url,
                self._neighbours,
                self._linked(name),
            )
        )
        return self._pages[-1]

    def scrap(self, name: str, source: str) -> Page:
        """A page whose faults and needs have been noted already."""
        return Page(
            name,
            source,
            self._house.following(self._ask),
            neighbours=self._neighbours,
            linked=self._linked(name),
        )

    def _linked(self, page: str) -> set[str]:
        grids = self._contents["grids"]
        return {grid["anchor"].lower() for grid in grids if grid["page"] == page and grid["linked"]}

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys([*self._doubts, *(each for page in self._pages for each in page.warnings)]))

    @property
    def estimates(self) -> list[str]:
        """Where exact odds were tried for in vain, and why."""
        return list(dict.fromkeys(remark for page in self._pages for remark in page.remarks))

    def gathered(self, chapter: Chapter, chapters: Sequence[Chapter]) -> str:
        """A page's content, with the tables that its referee's screens show."""
        page = next(page for page in self._pages if page.name == chapter.file)
        keys = {key: table["key"] for key, table in self._as_shown().items()}
        try:
            content, copies = screens.gather(chapter, chapters, page.source, keys)
        except RollbookError as error:
            self._fail(str(error))
            return chapter.content
        self._copies += copies
        return content

    def _as_shown(self) -> dict[str, dict[str, Any]]:
        """Each table of a page's file, by its key, as the page shows it. A plugin may reword a cell."""
        shown = {table["key"]: table for page in self._pages for table in page.tables}
        found = {table["key"]: shown.pop(table["key"]) for table in self._tables if table["key"] in shown}
        for table in (table for table in self._tables if table["key"] not in found):
            alike = (key for key, each in shown.items() if all(each[k] == table[k] for k in _IDENTITY))
            if key := next(alike, None):
                found[table["key"]] = shown.pop(key)
        return found

    def _published_tables(self, tables: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        """Only those that a page shows. One that came from another file has no name."""
        shown, twins = {table["key"]: table for table in tables}, self._as_shown()
        named = [
            table | {"key": twin["key"], "rows": twin["rows"]}
            for table in self._tables
            if (twin := twins.get(table["key"])) and twin["key"] in shown
        ]
        known = {table["key"] for table in named}
        return named + [table | {"name": ""} for key, table in shown.items() if key not in known]

    def check(self) -> None:
        """Report the faults of every page, now that all are converted."""
        self._kept.save()
        if errors := "\n".join(error for page in self._pages for error in page.errors if self._loaded):
            if not self.serving:
                raise RollbookError(errors)
            self._warn(errors)

    def publish(self, outputs: Mapping[str, str]) -> None:
        """Bundle what the widgets need. `outputs` has each page as its readers get it, by its name."""
        self.account, self.remarks = [], []
        if leaks := "\n".join(screens.leaks(self._copies, outputs)):
            self._fail(leaks)
        if not any(page.trials for page in self._pages) or not self._loaded or self.printing:
            return
        wanted = Demands()
        for page in self._pages:
            wanted.add(page, None if self.rolls_when_locked else outputs.get(page.name, ""))
        if wanted.hidden:
            self.remarks.append(
                f"Another plugin hides widgets in {', '.join(wanted.hidden)}. What only they need is not "
                "published, so they cannot roll. To publish it, set roll_when_locked: true."
            )
        games = sorted(name.removeprefix(f"{GAMES}.") for name in wanted.uses if name.startswith(GAMES))
        tables = self._published_tables([table for _, table in wanted.tables.values()])
        try:
            asking = {"ask": "privacy.tables", "keys": list(wanted.tables)}
            if wanted.hidden and (fault := self._rules.ask(asking).get("error")):
                raise RollbookError(fault)
            if not self.rolls_when_locked:
                self._house.check(outputs.values())
            self._published = browser.publish(
                self._rules.folder,
                wanted.trials or [("", TRIAL)],
                {"games": games, "tables": tables},
                wanted.uses,
                self._rules.ask,
                [] if self.serving else wanted.checks(),
            )
        except RollbookError as error:
            self._fail(" ".join([str(error), *self.remarks]))
            return
        self.remarks += self._house.remarks()
        self.account = self._published.account + [
            Item("table", table["name"] or table["title"], f"{wanted.tables[table['key']][0]} shows it")
            for table in tables
        ]

    def finish_page(self, output: str, base: str, scripts: browser.Scripts) -> str:
        folder = f"{(base or '.').rstrip('/')}/{scripts.folder}"
        output = themes.with_assets(output, f"{folder}/rollbook.js", f"{folder}/rollbook.css")
        if self._published:
            widgets = bool(_NEEDS_PYTHON.search(output))
            head = browser.head(self._published, scripts, base, widgets, not self.serving)
            output = re.sub(
                r"(?i)<head\b[^>]*>", lambda found: found[0] + head + self._house.head(), output, count=1
            )
        if self.storage:
            name = f'<meta name="rollbook-storage" content="{html.escape(self.storage)}">'
            output = re.sub(r"(?=</head>)", lambda _: name, output, count=1)
        banner = "".join(f'<p class="rb-error">{html.escape(fault)}</p>' for fault in self._faults)
        return re.sub(r"(?=<h1\b)", lambda _: banner, output, count=1) if banner else output

    def write(self, site: Path) -> None:
        if self._published:
            write_folder(site, self._published.files)

    def write_offline(self, site: Path, name: str, url: str) -> None:
        if self._published and not self.serving:
            browser.write_offline(site, name, url)

    def close(self) -> None:
        self._rules.close()
