"""A sheet does what the player meant: once, on what they saw, and with all that they typed."""

import pytest
from playwright.sync_api import expect

from browser.sheet.player import Player

DEAF_TO_OTHER_TABS = "addEventListener('storage', (event) => event.stopImmediatePropagation())"


def test_enter_twice_makes_one_move(ada):
    for gap, left in ((120, 120), (450, 100)):
        ada.double_enter(ada.form("take-damage", damage=20).locator("[name=karma]"), gap)
        expect(ada.value("Constitution")).to_have_text(f"{left} of 140")
    ada.double_enter(ada.form("take-damage", damage=15).locator("[name=damage]"))
    expect(ada.value("Constitution")).to_have_text("85 of 140")
    ada.double_enter(ada.form("heal").locator("[name=constitution]"), 300)
    expect(ada.value("Constitution")).to_have_text("95 of 140")
    ada.double_enter(ada.form("end-adventure").locator("[type=submit]"), 450)
    expect(ada.value("Training points")).to_have_text("3")
    ada.double_enter(ada.button("Undo"), 250)
    ada.double_enter(ada.button("Use a skill…"))  # It gives a skill the focus.
    expect(ada.log).to_have_count(5)


def test_enter_goes_to_the_next_field_and_a_new_character_can_be_undone(page, sheets_url):
    ada = Player(page, sheets_url + "starcluster/")
    expect(ada.control("name")).to_have_value("")
    expect(ada.control("name")).to_have_attribute("placeholder", "New character")
    ada.control("name").press_sequentially("Ada\n9\n5\n")
    expect(ada.control("attributes.agility")).to_be_focused()
    ada.settle()
    assert not ada.saved()
    ada.control("ranks.tech").press("Enter")
    ada.tap("Undo", "Undone")
    assert not ada.saved()
    expect(ada.control("attributes.coordination")).to_have_value("5")

    ada.make("Ada").edit()
    ada.tap("Add to Weapons")
    page.keyboard.type("Rifle\n")
    expect(ada.control("character.weapons.2.skill")).to_be_focused()
    ada.control("beside.karma_spent").press("Enter")
    expect(ada.control("beside.points")).to_be_focused()


def test_a_double_tap_on_a_die_plays_nothing_that_slides_under_it(ada):
    ada.control("system").select_option("trek-dice")
    ada.play("take-damage", "is at half", "6 5 1", damage=120)
    ada.tap(ada.picks.nth(1), "chosen 1")
    ada.double_tap(ada.picks.nth(2), 300)
    expect(ada.value("Wound state")).to_contain_text("stunned")
    expect(ada.log).to_have_count(2)


def test_a_track_counts_every_tap(wren):
    wren.double_tap("Set Find the ford, Progress to 1", 0)
    assert wren.saved()[0]["character"]["vows"][0]["progress"] == 2


def test_an_edit_leaves_the_true_roll_on_the_table(ann):
    ann.play("attempt", "total 9", "1 3 4 6", difficulty=9)
    ann.edit(name="Annie")
    ann.page.reload()
    ann.tap("Save", "edited")
    ann.tap(ann.picks.nth(1), "chosen 1")
    ann.tap(ann.picks.nth(0), "failure: total 7")
    expect(ann.name).to_have_text("Annie")

    ann.edit(name="Anna")
    other = ann.other_tab()
    other.tap("Accept the result", "stands")
    other.play("attempt", "total 4", "2 2", skill="Science")
    ann.tap("Save", "Science against 6, failure: total 4")
    expect(ann.picks).to_have_count(0)  # Both dice are kept.


def test_a_tab_that_has_not_heard_of_a_change_redraws_and_does_nothing(page, sheets_url):
    page.add_init_script(DEAF_TO_OTHER_TABS)
    ann = Player(page, sheets_url + "trek/").make("Ann")
    ann.play("attempt", "total 9", "1 3 4 6", difficulty=9)
    other = ann.other_tab()
    other.play("reroll", "total 2", "1 1 1 1")
    ann.tap("Accept the result", "changed in another tab. Nothing was done")
    expect(ann.status).to_contain_text("total 2")
    other.play("hit-key", "pays 1 point")
    ann.tap("Undo", "Nothing was done")
    expect(ann.log).to_have_count(4)


def test_a_roll_that_is_short_of_dice_is_finished_first_and_keeps_those_that_it_took(ada):
    ada.play("take-damage", "needs 1 more", "3", damage=75)
    ada.tap("Firearms", "Finish this roll first")
    ada.page.reload()
    ada.dice.fill("4")
    ada.tap("Go on", "loses 75")

    ada.control("system").select_option("starperc")
    ada.dice.fill("42")
    ada.tap("Firearms", "needs 1 more d100")
    expect(ada.dice).to_have_value("")
    ada.dice.fill("63")
    ada.dice.press("Enter")
    expect(ada.status).to_contain_text("success, quality 63")


def test_dice_that_were_typed_for_one_roll_are_not_used_for_another(ann):
    ann.play("attempt", "total", "1 3 4 6")
    ann.tap(ann.status.locator("[aria-pressed=true]").first, "chosen 1")
    ann.dice.fill("5 5 5 5")
    other = ann.other_tab()
    other.tap(other.status.locator("[aria-pressed=false]").first, "total")
    other.tap("Accept the result", "stands")
    expect(ann.picks).to_have_count(0)
    expect(ann.dice).to_have_value("")


def test_a_shift_is_in_view_and_goes_to_the_next_tap_alone(ada):
    ada.form("use-skill", shift=2)
    expect(ada.sheet.locator(".rb-dock")).to_contain_text("Your next tap uses: Shift 2")
    ada.tap("Pistol", "Firearms+3")
    expect(ada.status.locator(".rb-die")).to_have_count(6)
    expect(ada.sheet.locator(".rb-riders")).to_be_hidden()
    ada.tap("Firearms")
    expect(ada.status.locator(".rb-die")).to_have_count(4)


def test_a_rolled_characters_skills_outlast_a_reload_and_an_edit(page, sheets_url):
    bo = Player(page, sheets_url + "starcluster/")
    bo.unfold("Game settings")
    bo.control("generation").select_option("rolled")
    bo.play("roll-attributes", "STR", name="Bo")
    bo.form("choose-skills", **{"ranks.firearms": 4, "ranks.pilot": 1})
    page.reload()
    bo.edit()
    bo.tap("Add to Skills")
    page.keyboard.type("Cook")
    bo.tap("Save", "edited")
    bo.play("choose-skills", "Bo is ready")
    ranks = {skill["name"]: skill["rank"] for skill in bo.saved()[0]["character"]["character"]["skills"]}
    assert (ranks["Firearms"], ranks["Cook"], len(ranks)) == (4, 0, 10)


def test_a_moves_form_is_kept_and_its_odds_follow_it(ann):
    """Two dice miss 9 in 26 throws of 36, and the best two of three miss it in 103 of 216."""
    failure = ann.sheet.locator(".rb-preview tbody td").first
    ann.form("attempt", skill="Science", difficulty=9, extra_dice=1)
    ann.look_something_up()
    ann.page.reload()
    expect(failure).to_have_text("47.7%")
    ann.play("attempt", "Science against 9")
    expect(ann.control("extra_dice")).to_have_value("0")
    expect(failure).to_have_text("72.2%")


@pytest.mark.parametrize(("width", "height"), [(360, 640), (375, 553)])
def test_a_small_phone_shows_every_answer_and_some_of_the_sheet(ann, width, height):
    ann.page.set_viewport_size({"width": width, "height": height})
    ann.play("attempt", "failure", "1 1 2 2")
    for name in ("Accept the result", "Reroll with a Secret", "Take stress instead"):
        expect(ann.button(name)).to_be_in_viewport(ratio=1)
    expect(ann.picks.last).to_be_in_viewport(ratio=1)
    ann.sheet.get_by_text("Leave no one behind").last.evaluate("row => row.scrollIntoView()")
    expect(ann.name).not_to_be_in_viewport()
    assert ann.sheet.locator(".rb-dock").bounding_box()["height"] < 0.6 * height
    cut = "nodes => nodes.filter((node) => node.scrollWidth > node.clientWidth + 1).map((node) => node.textContent)"
    assert not ann.sheet.locator(".rb-bar-of-play :is(button, small, .rb-label)").evaluate_all(cut)


def test_a_pick_that_more_dice_wait_on_outlasts_a_reload(wren):
    wren.play("forage", "Make your choice", "1 4")
    wren.tap(wren.picks.first)
    wren.settle()
    wren.page.reload()
    expect(wren.picks.first).to_have_attribute("aria-pressed", "true")
    wren.tap(wren.status.get_by_role("button", name="Go on"), "needs 1 more")
    wren.dice.fill("2")
    wren.dice.press("Enter")
    expect(wren.value("Supply")).to_have_text("3")
