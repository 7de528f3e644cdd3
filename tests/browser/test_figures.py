"""Tables of odds on a phone and in a spreadsheet, exact and estimated."""

import csv
import io

import pytest
from playwright.sync_api import expect


def finished(widget):
    """Slow odds show a rough estimate first."""
    expect(widget.locator(".rb-odds")).not_to_have_attribute("aria-busy", "true")
    return widget


@pytest.fixture
def calculator(page, game_url):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(game_url + "more/")

    def compare(*rolls):
        widget = page.locator("rollbook-calculator")
        widget.locator("textarea").fill("\n".join(rolls))
        widget.get_by_role("button", name="Compare").click()
        expect(widget.locator(".rb-legend li")).to_have_text(list(rolls))
        return finished(widget)

    return compare


def spreadsheet(widget):
    with widget.page.expect_download() as download:
        widget.get_by_role("button", name="CSV").click()
    return list(csv.reader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))


def test_a_short_table_is_shown_whole_and_a_long_one_is_marked_and_saved_whole(calculator):
    hidden = "box => [box.scrollHeight - box.clientHeight, getComputedStyle(box, '::after').position]"
    widget = calculator("d20")
    widget.locator("summary").click()
    assert widget.locator("details .rb-scroll").evaluate(hidden) == [0, "static"]
    calculator("1d100", "20d100")
    assert widget.locator("details .rb-scroll").evaluate(hidden)[1] == "sticky"
    rows = spreadsheet(widget)
    assert [row[0] for row in rows] == ["Result", *map(str, range(1, 2_001))]
    assert (rows[100][1:4], float(rows[2_000][4])) == (["0.01", "0.01", "1"], pytest.approx(1e-40, abs=0))


def test_the_browser_estimates_and_saves_the_margins(page, make_book):
    rule = "from rollbook import rule\n@rule\ndef vast(dice, sides=2):\n    return str(dice.roll(7, 100).faces()) and dice.roll(1, sides).total()\n"
    _, url = make_book({"index.md": "```roller\nrule: vast\n```"}, {"game.py": rule})
    page.goto(url)
    roller = page.locator("rollbook-roller")
    served = roller.locator("td[data-v]").first.get_attribute("data-v")
    roller.locator("[name=sides]").fill("4")
    expect(roller.locator("tbody tr")).to_have_count(4)
    expect(roller).to_contain_text("Estimated from 10,000 rolls")
    heading, first, *_ = spreadsheet(finished(roller))
    assert heading[:3] == ["Result", "Exactly", "95% margin"]
    assert abs(float(first[1]) - 0.25) < 2 * float(first[2]) < 0.02
    roller.locator("[name=sides]").fill("2")
    expect(roller.locator("tbody tr")).to_have_count(2)
    assert finished(roller).locator("td[data-v]").first.get_attribute("data-v") == served
