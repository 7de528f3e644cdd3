"""What the reader's first worker goes on with, once its usual time is up."""

import pytest

from rollbook import rule
from rollbook.book import hurrying
from rollbook.book.library import Library
from rollbook.book.requests import answer
from rollbook.book.widgets import roller_odds
from rollbook.core import progress


@pytest.mark.parametrize(
    ("keys", "more_seconds", "is_whole"),
    [({"aim": "high"}, 1000, True), ({"aim": "high"}, 0, False), ({}, 1000, False)],
)
def test_only_best_play_is_given_longer(monkeypatch, keys, more_seconds, is_whole):
    @rule
    def again(dice, sides: int = 6):
        progress.report("Playing")
        first = dice.roll(1, sides).total()
        return dice.roll(1, sides).total() if dice.choose([False, True]) else first

    monkeypatch.setattr(hurrying, "TRY_SECONDS", -1)
    monkeypatch.setattr(roller_odds, "BEST_PLAY_SECONDS", more_seconds)
    library = Library(games=())
    library.rules["again"] = again
    request = {"ask": "roller.odds", "spec": {"rule": "again", **keys}, "inputs": {}, "pace": "again"}
    reply = answer(library, request)
    # Throwing again on 1 to 3 gives (3 × 3.5 + 4 + 5 + 6) / 6.
    assert ("4.25" in reply.get("html", ""), "unfinished" in reply) == (is_whole, not is_whole)
