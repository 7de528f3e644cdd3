"""What the widgets that reach the reader will ask of the browser."""

from typing import Any

from rollbook.book.figures import Figure
from rollbook.book.rule_files import PACKAGE
from rollbook.core.spelling import spelling
from rollbook_site.browser.trials import Check, Trial
from rollbook_site.fences.page import Page
from rollbook_site.privacy.widgets import Asking, Message, values_of


class Demands:
    def __init__(self) -> None:
        self.trials: list[Trial] = []
        self.uses: dict[str, str] = {}
        """Each module, with the reason."""
        self.tables: dict[str, tuple[str, dict[str, Any]]] = {}
        """By its key, each table's page and data."""
        self.hidden: list[str] = []
        """The pages with widgets that do not reach the reader."""
        self._fences: list[tuple[str, Message, Message]] = []

    def add(self, page: Page, output: str | None) -> None:
        """With no `output` to go by, every widget counts."""
        assert isinstance(page.ask, Asking)
        shown, hidden = (page.ask.asked, []) if output is None else page.ask.split(output)
        kept, gone = ([t for _, reply in each for t in reply.get("trials", ())] for each in (shown, hidden))
        self.hidden += [page.name] * bool(gone)
        self.trials += [(place, trial) for place, trial in page.trials if trial not in gone or trial in kept]
        self.tables |= {t["key"]: (page.name, t) for t in page.tables if output is None or t["key"] in output}
        for request, reply in shown:
            if uses := reply.get("uses"):
                own = reply["trials"]
                place = next((place for place, trial in page.trials if trial in own), page.name)
                self.uses = dict.fromkeys(uses if own else (), f"{place} uses it") | self.uses
                self._fences.append((place, request, reply))

    def checks(self) -> list[Check]:
        """The figures of the book's own rules that a reader can hold against a widget's.

        Printed estimates are left out, as they take long to make again.
        """
        rolled = {spelling(name) for _, trial in self.trials for name in values_of(trial, "rule")}
        return [
            (place, request, reply["figures"])
            for place, request, reply in self._fences
            if reply["figures"] and any(module.startswith(f"{PACKAGE}.") for module in reply["uses"])
            if rolled.issuperset(map(spelling, values_of(request, "rule")))
            if reply["trials"] or not any(Figure._make(each).rolls for each in reply["figures"])
        ]
