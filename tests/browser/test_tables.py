"""Random tables and dice in prose, as a player meets them."""

import pytest
from playwright.sync_api import expect

WILDS = """# Wilds

| d6 + Luck | Meeting |
|---|---|
| 1-5 | **[[roll 2d4]] wolves** at the [[roll places]] |
| 6+ | Nothing |

## Names

| d2 | Start | End |
|---|---|---|
| 1 | Alder | ford |
| 2 | Crow | wick |
"""
TOWN = "# Town\n\n## Places\n\n| d2 | Place |\n|-|-|\n| 1 | [mill](#mill) |\n| 2 | ford |\n\n## Mill"
OLD = """# Words

| d4 | 1-2 | 3-4 |
|-|-|-|
| 1 | Ash | Bone |
| 2 | Cold | Dust |
| 3 | Echo | Fog |
| 4 | Gold | Hail |

```random-table
Gem | Chance
Red | 50%
Blue | 30%
Green | 20%
```

```roller
rule: d666
```
"""
LINKS = [
    ("table-words", "seed=2837811841&choices=&in.columns=together", "4: 1-2 Gold3-4 Hail"),
    ("table", "seed=2639652332&choices=&in.columns=together", "3: Gem GreenChance 20%"),
    ("roller-d666", "seed=900525355&choices=", "470"),
]
"""As dab7260 made and showed them."""
PROSE = "# Prose\n\n[Before](index.md) " + "Take 1d4+10. " * 300 + "[After](index.md)"
BEASTS = """# Beasts

```entries
from: beasts.csv
```

```roller
rule: delve
```

```dice-calculator
```

```roll-log
```
"""
RULES = {
    "beasts.csv": "Name,Home,Haunts,Habit,Damage\nWolf,Deepest forest,Under the moon,Hunts in packs,1d6+1\n"
    "Ogre,Highest passes,Under bridges,Sleeps all day,2d6+2",
    "game.py": """
from dataclasses import dataclass
from rollbook import Notation, data, rule

@dataclass(frozen=True)
class Beast:
    name: str
    home: str
    haunts: str
    habit: str
    damage: Notation

BEASTS = data("beasts.csv", Beast)

@rule
def delve(dice):
    for depth in range(4):
        dice.roll(1, 6).total()
        if dice.choose(["Stop", "Draw"]) == "Stop":
            break
    return depth
""",
}


@pytest.fixture(scope="module")
def url(regular):
    pages = {"index.md": WILDS, "north/town.md": TOWN, "prose.md": PROSE, "beasts.md": BEASTS, "old.md": OLD}
    return regular.book(pages, RULES, "extra: {rollbook: {dice_in_prose: true}}", "beasts/").url


def throw(table, faces):
    table.locator("summary").click()
    table.locator("[data-dice]").fill(faces)
    table.locator("[type=submit]").click()
    return table.locator(".rb-result")


def test_a_plain_table_rolls_through_to_another_pages_markup(page, url):
    page.goto(url)
    wilds, names = page.locator("#table-wilds"), page.locator("#table-names")
    result = throw(wilds, "3 4 1 1")
    expect(result).to_have_text("3: 5 wolves at the mill")
    expect(result.locator("strong")).to_have_text("5 wolves")
    expect(result.get_by_role("link")).to_have_attribute("href", url + "north/town/#mill")
    expect(wilds.locator("[aria-current]").first).to_contain_text("1-5")

    wilds.get_by_label("Luck").fill("2")
    expect(wilds.locator(".rb-chance")).to_have_text(["50.0%", "50.0%"])

    wilds.locator("[type=submit]").click()
    page.wait_for_function("JSON.stringify(localStorage).includes('Wilds (Luck +2)')")

    names.get_by_label("Columns").select_option("Each column")
    expect(throw(names, "2 1").locator("p")).to_have_text(["2: Start Crow", "1: End ford"])
    expect(names.locator("[aria-current]")).to_have_text(["1", "ford", "2", "Crow"])


def test_a_link_from_before_a_reading_changed_shows_the_roll_that_was_shared(page, url):
    for widget, fields, shown in reversed(LINKS):
        page.goto(f"{url}old/#rollbook=1&widget={widget}&{fields}")
        expect(page.locator(f"#{widget} .rb-result")).to_have_text(shown)
    words = page.locator("#table-words")
    expect(words).to_contain_text("The table now takes other dice")
    expect(throw(words, "2 3")).to_have_text("23: Dust")


def test_hundreds_of_dice_are_one_tab_stop(page, url):
    page.goto(url + "prose/")
    taps = page.locator("rollbook-tap[role=button]")
    expect(taps).to_have_count(300)
    page.get_by_role("link", name="Before").focus()
    for key in ("Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    result = taps.nth(1).locator("xpath=following-sibling::*[1]").locator(".rb-result")
    expect(result).to_contain_text("1")
    assert 11 <= int(result.inner_text()) <= 14
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="After")).to_be_focused()


def test_a_phone_and_a_keyboard_keep_the_dice_the_result_and_the_focus_in_reach(page, url):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(url + "beasts/")
    attack = page.locator("rollbook-tap[role=button]", has_text="2d6+2")
    expect(attack).to_be_in_viewport(ratio=1)
    page.get_by_label("Filter").fill("ogre")
    for _ in range(20):
        page.keyboard.press("Tab")
        if attack.evaluate("(tap) => tap === document.activeElement"):
            break
    page.keyboard.press("Enter")
    expect(page.locator("rollbook-tapped .rb-result")).to_be_in_viewport(ratio=1)
    expect(page.locator("rollbook-log tbody")).to_contain_text("Ogre: 2d6+2")

    roller = page.locator("rollbook-roller")
    roller.locator("[type=submit]").evaluate("(button) => (button.scrollIntoView(false), button.click())")
    expect(roller.locator(".rb-outcome > :first-child")).to_be_in_viewport(ratio=1)
    roller.get_by_role("button", name="Draw").focus()
    for count in (2, 3):
        page.keyboard.press("Enter")
        expect(roller.locator("[data-choice]")).to_have_count(count)
        expect(roller.get_by_role("button", name="Draw")).to_be_focused()

    calculator = page.locator("rollbook-calculator")
    calculator.get_by_role("button", name="Share").click()
    expect(calculator.locator(".rb-share")).to_be_visible()
    calculator.locator("textarea").fill("d8")
    expect(calculator.locator(".rb-share")).to_have_count(0)
