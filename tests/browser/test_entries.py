"""A spreadsheet's entries in a reader's hands."""

import lzma
import re

from playwright.sync_api import expect

BEASTS = """\
Name;HP;Damage;Size;Lore;Notes
Wolf;6;1d6;small;Howls;NOTE
Ogre;14;2d6+1;big;LORE;
Élan;;1d4+6;medium;Swift;
Rat;10;1d3;small;Gnaws;
"""
RULES = """
from dataclasses import dataclass

from rollbook import Dice, Notation, Ranked, data, rule


class Size(Ranked):
    SMALL = "small"
    MEDIUM = "medium"
    BIG = "big"


@dataclass(frozen=True)
class Beast:
    name: str
    hp: int | None
    damage: Notation
    size: Size
    lore: str


BEASTS = data("beasts.csv", Beast)


@rule
def bite(dice: Dice, beast: Beast = BEASTS[0]) -> int:
    if beast.size is Size.BIG:
        return beast.damage(dice) * 10
    return beast.damage(dice)
"""
BOSSES = "from game import Beast\nfrom rollbook import data\n\nBOSSES = data('bosses.yaml', Beast)\n"
PAGE = """\
# Beasts

```entries
from: beasts.csv
show: [hp, damage, size]
```

```roller
rule: bite
```

[[value game.LONG]]
"""
LONG = "LONG = {f'key {n}': n for n in range(100)}\n"


def test_entries_sort_filter_and_roll_on_a_phone_and_their_secrets_stay_behind(page, make_book):
    files = {"game.py": RULES + LONG, "beasts.csv": BEASTS, "bosses.py": BOSSES}
    files["bosses.yaml"] = "Dragon: {damage: 1d100, size: big, lore: LORE}  # NOTE"
    book, url = make_book({"index.md": PAGE}, files)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(url)
    table = page.locator("rollbook-entries")
    names = table.locator("tbody th:visible")
    for heading, order in [
        ("HP", ["Wolf", "Rat", "Ogre", "Élan"]),
        ("HP", ["Ogre", "Rat", "Wolf", "Élan"]),
        ("HP", ["Wolf", "Ogre", "Élan", "Rat"]),
        ("Name", ["Élan", "Ogre", "Rat", "Wolf"]),
        ("Size", ["Wolf", "Rat", "Élan", "Ogre"]),
        ("Damage", ["Rat", "Wolf", "Ogre", "Élan"]),
    ]:
        table.get_by_role("button", name=heading).click()
        expect(names).to_have_text(order)
    table.get_by_role("searchbox").fill("MEDIUM elan")
    expect(names).to_have_text(["Élan"])
    expect(table.locator(".rb-finder")).to_have_text("1 of 4")
    dice = table.locator("tr:visible rollbook-tap")
    dice.click()
    expect(table.locator("tbody tr:visible")).to_contain_text(re.compile(r"1d4\+6\D*([789]|10)"))

    roller = page.locator("rollbook-roller")
    roller.locator("[name=beast]").select_option("Dragon")
    roller.locator("[data-dice]").fill("42")
    roller.get_by_role("button", name="Roll", exact=True).click()
    expect(roller.locator(".rb-result")).to_have_text("420")

    assert page.evaluate("document.documentElement.scrollWidth") == 390

    published = [lzma.decompress(path.read_bytes()) for path in book.glob("site/**/book.*.bin")]
    published += [path.read_bytes() for path in book.glob("site/**/*.html")]
    assert b"1d100" in published[0]
    assert not [content for content in published if b"LORE" in content or b"NOTE" in content]
    assert not [*book.glob("site/**/*.csv"), *book.glob("site/**/*.yaml")]
