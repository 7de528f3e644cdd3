"""A reader changes a constant, and the book follows."""

import json
import re

import pytest
from playwright.sync_api import expect

from browser.waiting import until

GAME = """
from dataclasses import dataclass, replace
from typing import Annotated
from rollbook import Between, Dice, Sheet, Shown, data, rule

PARTIAL = 7
BOXES = 2
SHARES = 1
EACH = 12 // SHARES
HARM = "1d6"

@rule
def action(dice: Dice, bonus: int = 0, need: int = PARTIAL) -> bool:
    return dice.roll(2, 6).total() + bonus >= need

@rule
def shifted(dice: Dice) -> int:
    return dice.roll(1, 2).total() + PARTIAL

@rule
def exploding(dice: Dice) -> int:
    return dice.roll(1 if PARTIAL == 7 else 2, 6).total()

@rule
def lucky(dice: Dice) -> int:
    return 1 + (dice.roll(2, 6).total() >= PARTIAL)

@rule(aim="high")
def gamble(dice: Dice) -> int:
    red, blue = dice.roll(1, 2).total(), dice.roll(1, 2).total()
    return red + blue + 5 if dice.choose([1, 2]) == 1 else PARTIAL

@rule
def plain(dice: Dice) -> int:
    return dice.roll(1, 4).total()

@dataclass(frozen=True)
class Hero:
    name: str = "Ann"
    stress: Annotated[int, Between(0, BOXES), Shown.AS_BOXES] = 0

@rule
def make(dice: Dice, name: str = "Ann") -> Hero:
    return Hero(name)

@rule
def break_down(dice: Dice, hero: Hero) -> Hero:
    return replace(hero, stress=BOXES)

SHEET = Sheet("hero", Hero, moves=[make, break_down])

@rule
def coin(dice: Dice) -> int:
    return 1 + (dice.roll(1, 12).total() >= PARTIAL)

@dataclass(frozen=True)
class Ware:
    name: str
    cost: int
    bulk: int
    secret: str
    colour: str

    @property
    def price(self) -> int:
        return self.cost + PARTIAL

WARES = data("wares.csv", Ware)
"""
WARES = "Name,Cost,Bulk,Secret,Colour\nRope,1,4,xyzzy,brown\nRobe,5,2,xyzzy,red\nLamp,3,1,xyzzy,gold"
PAGES = {
    "index.md": """# Home

```house-rules
constants:
  PARTIAL: {label: Needed to succeed, values: 2..12}
  BOXES: 1..6
  SHARES: 0..3
  HARM: [1d6, 2d6]
```

You need [[value PARTIAL]], and get it [[chance action: result == yes]] of the time. A d4 gives [[mean plain]].

| Claim | Verdict |
| --- | --- |
| [Easy](#easy) | Holds |

## Easy: holds {#easy}

```claim
says: Most actions succeed.
rule: action
chance: result == yes
over: 50%
```

```odds
rule: action
rows: {bonus: 0..1}
chance: result == yes
```

```worked-example
rule: exploding
dice: 4
```
""",
    "roll.md": "# Roll\n\n```roller\nrule: action\nchance: result == yes\n```\n\n```roller\nrule: shifted\n```\n\n```roll-log\n```\n",
    "sheet.md": "# Sheet\n\n```sheet\nsheet: hero\n---\n[[field name]] has [[value BOXES]] boxes.\n```\n",
    "all.md": "# All\n\n```whole-book\n```\n",
    "text.md": "# Text\n\nOnly words.\n",
    "luck.md": "# Luck\n\n```random-table\nlucky | Luck\n1 | Bad\n2 | Good\n```\n\n```strategy\nrule: gamble\nrows: red\ncolumns: blue\n```\n",
    "market.md": """# Market

A rope is [[value wares.Rope.colour]].

```entries
from: WARES
show: [price, bulk]
```

```entries
from: WARES
as: blocks
show: [price]
```

```entries
from: WARES
only: Rope
show: [price]
```

```entries
from: wares.csv
where: price > 10 and bulk < 3
show: [cost]
publish: all
```

## Toss

```random-table
coin | Side
1 | Heads
2 | Tails
```

## Catch

| d2 | Fish |
| - | - |
| 1 | [[roll shifted]] eels |
| 2 | None |

```referee-screen
tables: [toss]
```
""",
}


@pytest.fixture(scope="module")
def url(regular):
    rules = {"game.py": GAME, "wares.csv": WARES}
    return regular.book(PAGES, rules, "markdown_extensions: [attr_list]\n", "roll/").url


def shared(page, widget, label):
    page.locator(widget).get_by_role("button", name="Share").click()
    return page.get_by_label(label).input_value()


def settle(page):
    expect(page.locator("[data-stale=waiting], .rb-odds[aria-busy]")).to_have_count(0)


def test_the_page_follows_says_what_changed_and_goes_back(page, url):
    page.goto(url)
    expect(page.locator("rollbook-house-rules")).to_have_attribute("data-phase", "ready")
    before = page.locator("article").inner_text()
    page.locator("[name=PARTIAL]").fill("9")
    expect(page.locator(".rb-live-number")).to_have_text(["9", "27.8%", "2.5"])
    settle(page)
    expect(page.locator(".rb-house")).to_contain_text("Needed to succeed 9 (book: 7)")
    expect(page.locator("td[data-book]")).to_have_text(["27.8%", "41.7%"])
    chance = page.locator(".rb-live-number").nth(1)
    chance.click()
    assert chance.evaluate("node => getComputedStyle(node, '::after').content") == '"book: 58.3%"'
    expect(page.locator(".rb-claim > b")).to_have_text("Fails")
    expect(page.locator("#easy[data-doubt^=By], td[data-doubt^=By]")).to_have_count(2)
    expect(page.locator(".rb-effects")).to_contain_text(re.compile("58.3% → 27.8%.*Most actions succeed"))
    # The example's one die no longer fits.
    expect(page.locator("[data-stale=failed]")).to_contain_text("This was not worked out under yours")

    page.locator("[name=PARTIAL]").fill("13")
    expect(page.locator(".rb-effects")).to_contain_text("takes a whole number from 2 to 12")
    expect(chance).to_have_text("27.8%")

    page.locator("[name=SHARES]").fill("0")
    expect(page.locator(".rb-effects")).to_contain_text("do not work with these house rules")
    expect(page.locator("[data-stale=failed]")).to_have_count(5)

    page.locator(".rb-house").get_by_role("button", name="Back to the book’s rules").click()
    expect(page.locator("[data-stale], [data-book], [data-housed], .rb-house")).to_have_count(0)
    assert page.locator("article").inner_text() == before


@pytest.mark.first_visit
def test_nothing_passes_for_current_while_python_cannot_load(page, url, problems):
    page.goto(f"{url}text/")
    page.evaluate("""localStorage['rollbook /tiny/ house rules'] = '{"PARTIAL": "9", "GONE": "1"}'""")
    page.context.route("**/python/wasm*", lambda route: route.abort())
    page.goto(url)
    expect(page.locator(".rb-house")).to_contain_text("could not load")
    expect(page.locator(".rb-house")).to_contain_text("no longer offers")
    expect(page.locator("[data-stale=waiting]")).to_have_count(5)
    expect(page.locator("#easy")).to_have_css("opacity", "0.35")
    problems.clear()


def test_rolls_links_and_the_log_carry_the_rules_and_a_link_asks_first(page, url, browser):
    page.goto(url)
    page.locator("[name=PARTIAL]").fill("12")
    page.get_by_role("link", name="Text").last.click()
    expect(page.locator("h1")).to_have_text("Text")
    expect(page.locator(".rb-house")).to_contain_text("House rules are on")
    page.get_by_role("link", name="Roll").last.click()
    expect(page.locator("[name=need]")).to_have_value("12")
    expect(page.locator(".rb-headline b[data-book='58.3%']")).to_have_text("2.8%")
    page.locator("#roller-shifted").get_by_role("button", name="Roll").click()
    result = page.locator("#roller-shifted .rb-result")
    expect(result).to_have_text(re.compile("1[34]"))
    expect(page.locator("rollbook-log tbody")).to_contain_text("house rules: Needed to succeed 12")
    link = shared(page, "#roller-shifted", "Link to this result")

    with browser.new_context(service_workers="block") as other:
        friend = other.new_page()
        friend.goto(link)
        expect(friend.locator(".rb-asking")).to_contain_text("Needed to succeed 12")
        expect(friend.locator("#roller-shifted")).to_have_attribute("data-phase", "ready")
        expect(friend.locator(".rb-result, .rb-on")).to_have_count(0)
        friend.get_by_role("button", name="Use those rules").click()
        expect(friend.locator("#roller-shifted .rb-result")).to_have_text(result.inner_text())

        friend.goto(link.replace("PARTIAL=12", "PARTIAL=99"))
        expect(friend.locator(".rb-asking")).to_contain_text("does not offer")
        expect(friend.get_by_role("button", name="Use those rules")).to_have_count(0)
        friend.goto(link.replace("&house.PARTIAL=12", ""))
        expect(friend.locator(".rb-asking")).to_contain_text("made under the book’s rules")
        friend.get_by_role("button", name="Keep my house rules").click()
        expect(friend.locator(".rb-asking")).to_have_count(0)
        expect(friend.locator(".rb-on")).to_contain_text("Needed to succeed 12")


def test_other_pages_and_tabs_follow_with_no_network(url, browser):
    with browser.new_context() as context:
        page, other = context.new_page(), context.new_page()
        page.goto(url)
        until(
            page,
            "async () => (await navigator.serviceWorker.getRegistration())?.active?.state == 'activated'",
        )
        context.set_offline(True)
        page.reload()
        other.goto(f"{url}luck/")
        page.locator("[name=PARTIAL]").fill("9")
        expect(other.locator(".rb-chance[data-book]")).to_have_text(["72.2%", "27.8%"])
        expect(other.locator(".rb-grid [data-book]")).to_have_text(["2 (9)", "2 (9)", "2 (9)", "1 or 2 (9)"])
        were = other.locator(".rb-strategy [data-book]").evaluate_all("all => all.map(td => td.dataset.book)")
        assert were == ["1 or 2 (7)", "1 (8)", "1 (8)", "1 (9)", "1 or 2", "7", *["1", "7"] * 3]
        other.get_by_role("button", name="Back to the book’s rules").click()
        expect(other.locator(".rb-chance:not([data-book])")).to_have_text(["41.7%", "58.3%"])
        expect(page.locator("[name=PARTIAL]")).to_have_value("7")


def test_entries_and_random_tables_follow_wherever_they_are_shown(page, url):
    page.goto(f"{url}market/")
    listed, blocks, picked, dear = page.locator("section:has(> rollbook-entries)").all()
    expect(dear.locator("tbody th")).to_have_text(["Robe"])
    listed.get_by_label("Filter").fill("ro")
    listed.get_by_role("button", name="Bulk").click()
    other = page.context.new_page()
    other.goto(url)
    other.locator("[name=PARTIAL]").fill("10")
    page.bring_to_front()
    expect(listed.locator("tr:visible td")).to_have_text(["15", "2", "11", "4"])
    expect(listed.locator("[data-book='8']")).to_have_text("11")
    expect(blocks.locator("dd[data-book]")).to_have_text(["11", "15", "13"])
    expect(page.locator(".rb-chance[data-book='50.0%']")).to_have_text(["75.0%", "25.0%"] * 2)
    settle(page)
    expect(page.locator("[data-stale]")).to_have_count(2)
    expect(page.locator(".rb-value")).to_have_text("brown")
    expect(picked).to_contain_text("This was not worked out under yours")
    expect(dear.locator("tbody th")).to_have_text(["Robe", "Lamp"])
    other.goto(f"{url}all/")
    expect(other.locator(".rb-chance[data-book='50.0%']")).to_have_text(["75.0%", "25.0%"] * 2)

    page.get_by_role("button", name="Back to the book’s rules").click()
    expect(page.locator("[data-stale], [data-book]")).to_have_count(0)
    expect(listed.locator("tr:visible td")).to_have_text(["12", "2", "8", "4"])


def test_a_sheet_follows_and_plays_on_a_copy(page, url):
    def saves():
        return page.evaluate("Object.entries(localStorage).filter(([key]) => key.includes(' character '))")

    def break_down():
        expect(page.locator("rollbook-sheet:not([aria-busy]) form[data-move='break-down']")).to_be_attached()
        page.locator("form[data-move='break-down']").evaluate("form => form.requestSubmit()")

    page.goto(f"{url}sheet/")
    page.locator("form[data-move=make] [type=submit]").click()
    expect(page.locator(".rb-head .rb-character")).to_have_text("Ann")
    (original,) = saves()
    other = page.context.new_page()
    other.goto(url)
    other.locator("[name=BOXES]").fill("5")
    expect(page.locator(".rb-on")).to_be_visible()
    expect(page.locator(".rb-blank .rb-box")).to_have_count(5)
    break_down()
    expect(page.locator("[data-characters] option:checked")).to_have_text("Ann (house rules)")
    expect(page.locator("rollbook-sheet")).to_contain_text("The original is unchanged")
    expect(page.locator(".rb-live-number[data-book='2']:visible")).to_have_text("5")
    (copy,) = [json.loads(text) for key, text in saves() if key != original[0]]
    assert (copy["character"]["stress"], copy["id"] != json.loads(original[1])["id"]) == (5, True)

    # The book's own rules have no room for that, so the copy waits, whole, for the house rules to come back.
    kept = saves()
    page.get_by_role("button", name="Back to the book’s rules").click()
    expect(page.locator("rollbook-sheet")).to_contain_text("at most 2")
    other.locator("[name=BOXES]").fill("5")
    expect(page.locator(".rb-head .rb-character")).to_have_text("Ann")
    expect(page.locator(".rb-live-number[data-book='2']:visible")).to_have_text("5")
    assert (original in kept, sorted(saves())) == (True, sorted(kept))


def test_a_reader_on_a_phone_makes_fights_deadlier_and_sends_that_on(browser, book_url):
    def hits(page):
        return (
            page.locator("figure", has_text="Average pistol hits")
            .locator("tr", has_text="StarPool")
            .locator("td")
            .first
        )

    phone = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "service_workers": "block"}
    with browser.new_context(**phone) as mine, browser.new_context(**phone) as theirs:
        page, friend = mine.new_page(), theirs.new_page()
        page.goto(f"{book_url}starcluster/house-rules/")
        before = hits(page).inner_text()
        more = page.locator("label:has([name=STARPOOL_PER_SUCCESS]) [data-step='1']")
        more.scroll_into_view_if_needed()
        box = more.bounding_box()
        for _ in range(10):  # The finger stays where it is.
            page.touchscreen.tap(box["x"] + 10, box["y"] + 10)
        expect(page.locator("[name=STARPOOL_PER_SUCCESS]")).to_have_value("20")
        settle(page)
        expect(hits(page)).to_have_attribute("data-book", before)
        assert float(hits(page).inner_text()) < float(before)
        expect(page.locator("#house-rules")).to_contain_text("never brings a target to half")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375

        friend.goto(shared(page, "#house-rules", "Link to these house rules"))
        expect(friend.locator(".rb-asking")).to_contain_text("StarPool success 20")
        expect(hits(friend)).to_have_text(before)
        friend.get_by_role("button", name="Use those rules").tap()
        expect(hits(friend)).to_have_text(hits(page).inner_text())
