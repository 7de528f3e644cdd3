"""The StarCluster chapter's own pages, as a player uses them."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

CHAPTER = Path(__file__).parents[2] / "docs/starcluster"


@pytest.fixture(scope="module")
def url(regular):
    names = ("index.md", "sheet.md", "tasks.md", "fights.md")
    return regular.book({name: (CHAPTER / name).read_text("utf-8") for name in names}, {}, first="sheet/").url


def make_ada(page, url):
    """Her physical sum is 32, and she shoots with COOR 11 and rank 3."""
    page.goto(url + "sheet/")
    sheet = page.locator("rollbook-sheet")
    form = sheet.locator("[data-move=create]")
    for name, value in {"name": "Ada", "attributes.coordination": "11", "attributes.charisma": "3"}.items():
        form.locator(f'[name="{name}"]').fill(value)
    form.get_by_role("button", name="Make the character").click()
    expect(sheet.locator(".rb-status")).to_contain_text("160 of 160")
    return sheet


def wound(sheet, damage):
    sheet.locator("summary", has_text="Take damage").click()
    sheet.locator("[data-move=take-damage] [name=damage]").fill(str(damage))
    sheet.get_by_role("button", name="Take damage").click()
    expect(sheet.get_by_role("status")).to_contain_text(f"Ada loses {damage}")


def saved(page):
    return page.evaluate("Object.entries(localStorage).filter(([key]) => key.includes('character '))")


def test_a_wounded_character_outlasts_every_plug_in_and_a_reload(page, url):
    sheet = make_ada(page, url)
    status = sheet.locator(".rb-status")
    sheet.locator("[data-dice]").fill("11 12 1 2")
    sheet.get_by_role("button", name="Firearms").click()
    expect(sheet.get_by_role("status")).to_contain_text("Firearms+3 under StarPool: success, quality 30")
    wound(sheet, 40)
    expect(status).to_contain_text("hurt, one shift harder")
    before = saved(page)
    assert len(before) == 1

    multipliers = {"starperc": 10, "star20": 8, "starpool": 5, "trek-dice": 8, "starkarma": 6}
    for system, multiplier in multipliers.items():
        sheet.locator("[name=system]").select_option(system)
        expect(status).to_contain_text(f"{24 * multiplier} of {32 * multiplier}")
        expect(status).to_contain_text("hurt, one shift harder")
    card = sheet.locator("[data-part=card]").text_content()

    page.reload()
    expect(sheet.locator("[data-part=card]")).to_have_text(card)
    assert saved(page) == before
    sheet.get_by_role("button", name="Pistol").click()
    expect(sheet.get_by_role("status")).to_contain_text("Firearms+3 under StarKarma: success, quality 35")


def test_the_plug_in_is_remembered_across_pages(page, url):
    page.goto(url)
    page.locator(".rb-switcher select").select_option("star20")
    page.goto(url + "tasks/")
    expect(page.locator(".rb-switched figcaption:visible")).to_have_text("Chance of success (Star20)")
    roller = page.locator("rollbook-roller")
    roller.locator("[data-dice]").fill("4 4 5 5")
    roller.get_by_role("button", name="Roll", exact=True).click()
    expect(roller.get_by_role("status")).to_contain_text("quality 60 (3 successes)")


@pytest.mark.long_odds
def test_a_long_fight_goes_ahead_of_the_odds_above_it_and_says_who_wins_first(page, url):
    page.goto(url + "fights/")
    page.wait_for_selector("[data-phase=ready]", state="attached")
    fight = page.locator("#roller-fight")
    fight.evaluate("""(fight) => {
      const [line, duel] = [fight.querySelector("[data-loader]"), document.querySelector("#roller-duel .rb-odds")];
      window.said = [];
      new MutationObserver(() => said.push([line.textContent, duel.ariaBusy])).observe(line, { childList: true });
      for (const box of fight.querySelectorAll("[name$=physical]")) box.value = 44;
      fight.scrollIntoView();
    }""")
    fight.locator("[name=system]").select_option("starperc")
    page.wait_for_function("said.some(([text]) => text.startsWith('Who wins'))", timeout=90_000)
    text, duel_is_waiting = next(each for each in page.evaluate("said") if each[0].startswith("Who wins"))
    assert duel_is_waiting
    expect(fight.locator(".rb-odds")).not_to_have_attribute("aria-busy", "true")
    first = fight.locator("[data-field=winner] td[data-v]").first
    assert f"the first {float(first.inner_text().rstrip('%')):.1f}%" in text
