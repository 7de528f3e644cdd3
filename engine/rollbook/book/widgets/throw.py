"""A roll as a widget shows it: the verdict, over the dice."""

from typing import Any

from rollbook.book.figures import sentence
from rollbook.book.html.markup import Html, join, tag
from rollbook.book.html.result import result
from rollbook.book.html.steps import table_top
from rollbook.book.outcome import Outcome
from rollbook.core.values import shown
from rollbook.rolling.happenings import NeedChoice


class Drawn(Outcome):
    def html(self, verdict: Html | None = None, live: bool = True, notes: bool = True) -> Html:
        """`verdict` stands in place of the rule's own result."""
        need = "p.rb-need.rb-error" if self.is_slip else "p.rb-need"
        verdict = tag(need, self.need) if self.need else verdict or result(self.result)
        return join(verdict, table_top(self.dice.events, live, notes, self.paused, self.scale))

    def reply(
        self, text: str | None = None, notes: bool = True, verdict: Html | None = None
    ) -> dict[str, Any]:
        """`text` stands for the result in the log and, if there is no `verdict`, on the page."""
        if text is not None:
            verdict = verdict or tag("p.rb-result", sentence(text))
        return {
            "html": self.html(verdict, notes=notes),
            "done": not self.need,
            "text": shown(self.result) if text is None else text,
            "faces": self.faces(),
            "choosing": isinstance(self.dice.stopped, NeedChoice),
        }


throw = Drawn.of
