"""Trek to the Stars, played in the browser."""

from fractions import Fraction

import pytest
from playwright.sync_api import Locator, Page, expect

MOST_TABS = 120


class Player:
    """Plays the sheet with the keyboard alone."""

    def __init__(self, page: Page, url: str, tabs: bool = False):
        """With `tabs`, each control is reached by Tab the first time. That is slow, so otherwise it is jumped to."""
        self.tabs, self.reached = tabs, set()
        page.emulate_media(reduced_motion="reduce")
        page.goto(f"{url}trek/")
        self.page, self.keys = page, page.keyboard
        self.sheet = page.locator("rollbook-sheet")
        self.card = self.sheet.locator("[data-part=card]")
        self.outcome = self.sheet.get_by_role("status")
        self.fill("enlist", name="Ash")
        self.play("enlist", "Ash joins the crew.")

    def tab_to(self, control: Locator):
        if not self.tabs or str(control) in self.reached:
            control.evaluate("control => (control.focus(), control.select?.())")
            return
        self.reached.add(str(control))
        for _ in range(MOST_TABS):
            key = control.evaluate(
                """control => control === document.activeElement ? null
                    : control.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING
                    ? "Shift+Tab" : "Tab" """
            )
            if not key:
                return
            self.keys.press(key)
        pytest.fail(f"Tab never reaches {control}.")

    def press(self, control: Locator, key="Enter"):
        self.tab_to(control)
        expect(control).to_be_enabled()
        self.keys.press(key)

    def form(self, move):
        form = self.sheet.locator(f"form[data-move={move}]")
        form.wait_for(state="attached")
        if not form.is_visible():
            self.press(self.sheet.locator(f"details:has(> form[data-move={move}]) > summary"))
        return form

    def fill(self, move, **inputs):
        """Tab selects what a box holds, so typing replaces it."""
        for name, value in inputs.items():
            control = self.form(move).locator(f"[name={name}]")
            self.tab_to(control)
            if control.locator("option").count():
                self.choose(control, value)
            else:
                self.keys.type(" " if value is True else str(value))

    def choose(self, control: Locator, value):
        """An initial steps through a list at any pace, where a pause would cut a whole word in two."""
        for _ in range(control.locator("option").count()):
            self.keys.press(value[0])
            if control.input_value() == value:
                return
        pytest.fail(f"{value} is not in {control}.")

    def play(self, move, says, dice="", **inputs):
        if dice:
            self.tab_to(self.sheet.locator("[data-dice]"))
            self.keys.type(dice)
        self.fill(move, **inputs)
        self.press(self.form(move).locator("[type=submit]"))
        expect(self.outcome).to_contain_text(says)

    def tap(self, die, says):
        self.press(self.outcome.locator(".rb-pick").nth(die), "Space")
        expect(self.outcome).to_contain_text(says)

    def has(self, points, stress):
        expect(self.card.locator("dt:text-is('Character points') + dd")).to_have_text(str(points))
        expect(self.card.locator("dt:text-is('Stress') + dd")).to_have_text(f"{stress} of 4")

    def row(self, name, *cells):
        expect(self.card.locator(f"tr:has(> th:text-is('{name}')) > td:not(.rb-end)")).to_have_text(
            list(map(str, cells))
        )


def test_a_whole_scene_by_keyboard(page, sheets_url):
    ash = Player(page, sheets_url, tabs=True)
    ash.has(points=3, stress=0)

    # Two dice miss 9 in 26 throws of 36, and the best two of three miss it in 103 of 216.
    ash.fill("attempt", skill="Science", approach="social", difficulty=9)
    failures = ash.sheet.locator(".rb-preview tbody td:first-of-type")
    expect(failures).to_have_text(["72.2%", "47.7%", "72.2%", "100%"])

    ash.play("attempt", "critical success: total 9, gains 0 points", "1 4 5 6 2", extra_dice=3)
    ash.has(points=0, stress=0)
    ash.row("Science", 2, 3)
    ash.row("Social", 2, 3)
    ash.tap(1, "You have chosen 1")
    ash.tap(0, "failure: total 6, gains 2 points")

    ash.play("take-stress", "bought off")
    ash.has(points=1, stress=1)
    ash.play("take-hit", "Stress is 3 of 4", critical=True)
    ash.play("take-hit", "Name the trouble", critical=True)
    ash.has(points=1, stress=3)
    ash.play("take-hit", "Fallout: Burns", trouble="Burns")
    ash.has(points=1, stress=4)
    expect(ash.card).to_contain_text("Burns")

    ash.play("attempt", "Let it Ride: the Science roll stands", skill="Science")
    expect(ash.card).to_contain_text("No new roll until the situation changes: Science")
    # Piloting 4 and 4 stress roll eight dice in the specialised approach, and the fallout keeps only one.
    ash.play(
        "attempt", "failure: total 1", "1 2 2 2 3 3 3 4", skill="Piloting", approach="mental", difficulty=6
    )
    ash.play("reroll", "critical success: total 6", "6 2 2 2 3 3 3 4")
    ash.row("Old instincts", "Piloting", "yes")
    expect(ash.sheet.locator("form[data-move=reroll]")).to_have_count(0)
    ash.play("accept", "The critical success stands")
    ash.has(points=1, stress=4)

    ash.play("hit-key", "Burns pays 3 points", key="Burns", dearly=True)
    ash.has(points=4, stress=4)
    ash.play("new-scene", "Scene 2 begins")
    expect(ash.card).not_to_contain_text("Let it Ride")

    log = ash.sheet.locator(".rb-log li")
    expect(log).to_have_count(10)
    expect(log.nth(8)).to_contain_text("Science against 9, failure: total 6")
    ash.press(ash.sheet.get_by_role("button", name="Undo"))
    expect(log).to_have_count(9)
    expect(ash.card).to_contain_text("Let it Ride")


def test_spending_after_the_roll(page, sheets_url):
    ash = Player(page, sheets_url)
    ash.press(ash.sheet.get_by_text("Game settings"))
    ash.press(ash.sheet.locator("[name=spend_after]"), "Space")
    ash.play("attempt", "failure: total 5", "2 3", skill="Science", difficulty=9)
    ash.play("spend-point", "failure: total 7", "4")
    ash.has(points=2, stress=0)
    ash.play("spend-point", "critical success: total 9", spend="keep one more")
    ash.play("accept", "The critical success stands")
    ash.has(points=1, stress=0)
    ash.row("Science", 2, 2)


def test_the_roller_follows_the_dice_that_are_tapped_and_gives_a_large_pools_odds(page, sheets_url):
    page.goto(f"{sheets_url}trek-roll/")
    roller = page.locator("#roller-trek")
    outcome = roller.get_by_role("status")
    roller.locator("[data-dice]").fill("1 3 4 5")
    roller.get_by_role("button", name="Roll").click()
    expect(outcome).to_contain_text("Critical success: total 7, gains 0 points")
    for drop, take, result in [
        (1, 3, "Success: total 9, gains 0 points"),
        (2, 0, "Failure: total 6, gains 2 points"),
    ]:
        outcome.locator(".rb-pick").nth(drop).click()
        expect(outcome).to_contain_text("You have chosen 1")
        outcome.locator(".rb-pick").nth(take).click()
        expect(outcome).to_contain_text(result)

    # Twelve dice keeping five, against a count of every throw.
    for name, value in {"difficulty": "24", "approach": "5", "skill": "12"}.items():
        roller.locator(f"[name={name}]").fill(value)
    counted = [Fraction(489958009, 2176782336), Fraction(1317745, 241864704), Fraction(837482311, 1088391168)]
    shown = roller.locator("figure[data-field=grade] td[data-only=exactly]")
    expect(shown).to_have_text([f"{float(chance):.2%}" for chance in counted])


def test_a_refused_move_leaves_the_waiting_roll_to_be_picked_from(page, sheets_url):
    page.goto(sheets_url + "trek/")
    page.get_by_role("button", name="Make the character").click()
    page.locator("[name=difficulty]").fill("9")
    page.locator("[data-dice]").fill("1 3 4 6")
    page.get_by_role("button", name="Roll", exact=True).click()
    status = page.get_by_role("status")
    expect(status).to_contain_text("total 9")
    expect(page.locator("[name=difficulty]")).to_have_value("9")
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(status).to_contain_text("is waiting")
    for die in (1, 2):
        status.locator(".rb-pick").nth(die).click()
        expect(status).to_contain_text("You have chosen 1" if die == 1 else "total 10")


def test_typing_over_a_selected_number_outlasts_a_redrawn_sheet(page, sheets_url):
    ash = Player(page, sheets_url)
    ash.tab_to(ash.form("attempt").locator("[name=difficulty]"))
    # A move ends with the caret in another's form, as it does when Python is slower than the player.
    ash.sheet.locator("form[data-move=new-scene]").evaluate("form => form.requestSubmit()")
    expect(ash.outcome).to_contain_text("Scene 2 begins")
    ash.keys.type("12")
    expect(ash.sheet.locator("[name=difficulty]")).to_have_value("12")


def test_a_press_that_spans_a_redrawn_sheet_counts(page, sheets_url):
    ash = Player(page, sheets_url)
    ash.tab_to(ash.form("attempt").locator("[type=submit]"))
    ash.keys.down("Space")
    ash.sheet.locator("form[data-move=new-scene]").evaluate("form => form.requestSubmit()")
    expect(ash.outcome).to_contain_text("Scene 2 begins")
    ash.keys.up("Space")
    expect(ash.outcome).to_contain_text("total")


def test_what_is_typed_for_the_next_move_is_not_cleared_by_the_last(page, sheets_url):
    ash = Player(page, sheets_url)
    ash.form("attempt").evaluate("""form => {
        form.extra_dice.value = 1;
        form.requestSubmit();
        form.extra_dice.value = 2;
    }""")
    expect(ash.outcome).to_contain_text("total")
    expect(ash.form("attempt").locator("[name=extra_dice]")).to_have_value("2")
