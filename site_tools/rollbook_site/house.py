"""A book's house rules at build time: what is offered, and which fences must carry their requests."""

import html
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rollbook.book.html.markup import Html, tag
from rollbook.core.entries import letters
from rollbook.core.errors import RollbookError
from rollbook_site.contents import fence_requests

Message = dict[str, Any]
_FENCE = "fence.house-rules"
_FOLLOWING = {
    "odds",
    "strategy",
    "claim",
    "worked-example",
    "comparison",
    "roller",
    "sheet",
    "entries",
    "random-table",
}


def offering(sources: Iterable[str]) -> list[Any]:
    """The keys of each `house-rules` fence."""
    likely = (source for source in sources if "house-rules" in source)
    return [request["spec"] for request in fence_requests(likely, [_FENCE.removeprefix("fence.")])]


def _names(spec: Any, key: str = "") -> Iterator[str]:
    """Whatever in a fence could name a rule, a table, a sheet or a constant."""
    if isinstance(spec, dict):
        yield from (name for inner, part in spec.items() for name in _names(part, inner.lower()))
    elif isinstance(spec, list):
        yield from (name for part in spec for name in _names(part, key))
    elif key in ("rule", "name", "sheet", "from", "dice"):
        yield from (
            part.strip() for part in re.split(r"[,.\[]" if key in ("name", "from") else ",", str(spec))
        )


def first_requests(sources: Iterable[str]) -> list[Message]:
    """What a `House` will ask."""
    specs = offering(sources)
    return [
        *({"ask": _FENCE, "spec": spec} for spec in specs),
        {"ask": "house.offers", "specs": specs},
    ] * bool(specs)


class House:
    """With no offers it changes nothing."""

    def __init__(self, sources: Iterable[str] = (), ask: Callable[[Message], Message] = dict) -> None:
        # A fence that is wrong offers nothing, and is reported on its own page.
        self._specs = [
            spec for spec in offering(sources) if "error" not in ask({"ask": _FENCE, "spec": spec})
        ]
        found = ask({"ask": "house.offers", "specs": self._specs}) if self._specs else {}
        self._fault = found.get("error")
        self._offers: dict[str, Message] = {}
        self._reach: dict[str, set[tuple[str, ...]]] = {}
        for offer, names in found.get("offers", ()):
            first = self._offers.setdefault(offer["constant"], offer)
            self._reach[offer["constant"]] = set(map(tuple, names))
            if (first["values"], first["bounds"]) != (offer["values"], offer["bounds"]):
                self._fault = f"Two fences offer {offer['name']} with different values. Make them alike."
        self._pages: dict[str, str] = {}
        self._moved: set[str] = set()
        self._held: set[str] = set()
        """Entries that cannot be picked again without publishing those that the author left out."""

    def is_like(self, other: "House") -> bool:
        """If not, any page may come out differently."""
        return (self._specs, self._offers, self._reach) == (other._specs, other._offers, other._reach)

    def head(self) -> str:
        """What each page needs in order to check, name and undo the reader's changes."""
        uses = Counter(offer["name"] for offer in self._offers.values())
        offers = [
            {key: value for key, value in offer.items() if value}
            | {
                "name": constant if uses[offer["name"]] > 1 else offer["name"],
                "page": self._pages.get(constant),
            }
            for constant, offer in self._offers.items()
        ]
        text = html.escape(json.dumps(offers, separators=(",", ":")), quote=False).replace("'", "&#39;")
        return f"<meta name=\"rollbook-house\" content='{text}'>" if offers else ""

    def check(self, outputs: Iterable[str]) -> None:
        """An offer on a locked page would be named on all the others."""
        if sum(output.count("<rollbook-house-rules") for output in outputs) < len(self._specs):
            raise RollbookError(
                "Another plugin hides a house-rules fence, but every page must name what it offers. "
                "Move it to an open page, or set roll_when_locked: true."
            )

    def remarks(self) -> list[str]:
        names = ", ".join(sorted(self._moved - {offer["name"] for offer in self._offers.values()}))
        held = ", ".join(sorted(self._held))
        return [f"House rules can move these, so they are published: {names}."] * bool(names) + [
            f"Under house rules, a list of only some of {held} is faded. To have it follow, add "
            "'publish: all' to its fence. That publishes the entries that it leaves out."
        ] * bool(held)

    def following(
        self, ask: Callable[[Message], Message], url: str | None = None
    ) -> Callable[[Message], Message]:
        """A page's way to ask, under which a fence that can move says so in its HTML."""

        def stamped(request: Message) -> Message:
            reply = ask(request)
            if "error" in reply or not reply.get("html"):
                return reply
            return (
                self._offered(request, reply, url)
                if request["ask"] == _FENCE
                else self._stamped(request, reply)
            )

        return stamped

    def _offered(self, request: Message, reply: Message, url: str | None) -> Message:
        if request["spec"] not in self._specs:
            return {"error": "Write ```house-rules in a page's own file, and not in one that it includes."}
        if url is not None:
            self._pages = dict.fromkeys(reply["trials"][0]["house"], url) | self._pages
        return {"error": self._fault} if self._fault else reply

    def _stamped(self, request: Message, reply: Message) -> Message:
        group, _, kind = request["ask"].partition(".")
        is_number = group == "mark" and kind != "roll"
        if not self._offers or not (is_number or kind in _FOLLOWING):
            return reply
        spec = request["spec"]
        names = set(
            _names([{"dice": each["dice"]} for each in reply["tables"]] if "tables" in reply else spec)
        )
        places = {(home, letters(name)): name for home in ("", *reply["uses"]) for name in names}
        moved = [places.keys() & reach for reach in self._reach.values()]
        if not any(moved):
            return reply
        stamp = {
            "data_house": request["ask"],
            "data_by": f"{sum(bool(m) << n for n, m in enumerate(moved)):x}",
        }
        if kind == "random-table":  # It has no section round it to hold a stamp.
            stamp["data_spec"] = json.dumps([table["key"] for table in reply["tables"]])
            opening, _, rest = reply["html"].partition(">")
            return reply | {"html": f"{opening}>{tag('span', hidden=True, **stamp)}{rest}"}
        keys = {letters(key): letters(str(value)) for key, value in spec.items()}
        if kind == "entries" and keys.keys() & {"only", "where"} and keys.get("publish") != "all":
            self._held.add(str(next(value for key, value in spec.items() if letters(key) == "from")))
            return reply | {"html": reply["html"] + tag("span", hidden=True, **stamp)}
        self._moved.update(places[place] for each in moved for place in each)
        stamp["data_spec"] = json.dumps(spec, separators=(",", ":"))
        drawn = (
            tag("span", Html(reply["html"]), **stamp)
            if is_number
            else reply["html"] + tag("span", hidden=True, **stamp)
        )
        trial = request if kind == "entries" else {"ask": "house.load", "spec": spec}
        return reply | {"html": drawn, "trials": reply["trials"] or [trial]}
