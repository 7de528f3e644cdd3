"""Odds that take long: an estimate comes at once, a roll does not wait, and the reader ends with figures."""

import pytest
from playwright.sync_api import expect

from browser.waiting import SNAPSHOT_IS_SAVED, until
from rollbook.core.errors import DISAGREEMENT

RULES = """\
from rollbook import rule
from rollbook.core import progress

@rule
def volley(dice, shots: int = 1, effort: int = 0, weight: int = 0):
    for _ in range(weight):
        progress.report("Rolling")
    if "Unseen" in type(dice).__name__:  # Only working out exact odds is slow.
        for _ in range(effort):
            progress.report("Counting")
    return dice.roll(shots, 6).count(at_least=6)

@rule
def two_faced(dice, side: int = 1):
    return dice.roll(1, 2).total() + 2 * (side > 1 and "Unseen" in type(dice).__name__)

@rule(aim="high")
def aimed(dice, shots: int = 1, effort: int = 0):
    return volley(dice, shots, effort)
"""
FENCE = "```roller\nrule: volley\nchance: result == 0\n{}```\n"
PAGES = {"index.md": FENCE.format(""), "exact.md": FENCE.format("exact: yes\n")}
PAGES |= {
    "aim.md": FENCE.format("").replace("volley", "aimed"),
    "fault.md": "```roller\nrule: two-faced\n```",
}
FOR_EVER = str(10**12)
HEADLINES = """() => {
  window.headlines = [];
  const odds = document.querySelector(".rb-odds");
  new MutationObserver(() => headlines.push(odds.querySelector(".rb-headline").textContent))
    .observe(odds, { childList: true, characterData: true, subtree: true });
}"""


@pytest.fixture(scope="module")
def book(regular):
    return regular.book(PAGES, {"game.py": RULES}).url


def start(page, url, effort):
    page.goto(url)
    until(page, SNAPSHOT_IS_SAVED)
    page.evaluate(HEADLINES)
    page.locator("[name=effort]").fill(effort)
    page.locator("[name=shots]").fill("2")
    return page.locator(".rb-headline"), page.locator(".rb-odds")


def test_an_estimate_is_marked_and_then_replaced_by_exact_odds(page, book):
    headline, odds = start(page, book, "300000")
    expect(headline).to_have_text("Chance of 0: 69.4%")  # 25 in 36.
    expect(odds).not_to_have_attribute("aria-busy", "true")
    assert any("≈" in text and "rolls" in text for text in page.evaluate("headlines"))
    assert "Estimated" not in odds.inner_text()


@pytest.mark.first_visit
def test_a_roll_does_not_wait_and_odds_that_run_out_of_time_end_as_a_full_estimate(page, book):
    page.clock.install()
    headline, odds = start(page, book, FOR_EVER)
    expect(odds).to_have_attribute("data-rough", "")
    expect(page.locator("[data-loader]")).to_have_text("Counting")
    workers = page.workers
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.locator(".rb-result")).to_be_visible()
    assert workers[0] in page.workers
    page.clock.fast_forward(60_000)
    expect(headline).to_contain_text("from 10,000 rolls")
    expect(odds).not_to_have_attribute("aria-busy", "true")


@pytest.mark.parametrize("path", ["exact", "aim"])
def test_odds_that_must_be_exact_show_no_estimate_first(page, book, path):
    headline, _ = start(page, f"{book}{path}/", "300000")
    expect(headline).to_have_text("Chance of 0: 69.4%")
    assert not any("≈" in text for text in page.evaluate("headlines"))


def test_a_rule_that_is_too_heavy_to_hurry_still_shows_an_estimate_first(page, book):
    page.goto(book)
    until(page, SNAPSHOT_IS_SAVED)
    page.evaluate(f"document.querySelector('[name=effort]').value = {FOR_EVER}")
    page.locator("[name=weight]").fill("10000")
    expect(page.locator(".rb-headline")).to_contain_text("≈")


def test_the_odds_come_all_the_same_where_no_second_worker_starts(page, book):
    page.goto(book)
    until(page, SNAPSHOT_IS_SAVED)
    page.evaluate(
        """() => window.Worker = class { terminate() {} set onerror(call) { setTimeout(call, 0, {}) } }"""
    )
    page.locator("[name=effort]").fill("300000")
    page.locator("[name=shots]").fill("2")
    expect(page.locator(".rb-headline")).to_have_text("Chance of 0: 69.4%")


def test_a_fault_that_the_check_finds_is_told_in_the_console_alone(page, book):
    page.goto(f"{book}fault/")
    with page.expect_console_message(lambda message: DISAGREEMENT in message.text, timeout=60_000):
        page.locator("[name=side]").fill("2")
    expect(page.locator(".rb-odds")).to_contain_text("Estimated from 10,000 rolls")
    assert "check" not in page.locator("rollbook-roller").inner_text()
