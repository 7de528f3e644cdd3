"""A sheet in play on a phone: a move happens only when it is meant, and nothing is lost by looking something up."""

from playwright.sync_api import expect

from browser.sheet.player import Player


def test_the_state_stays_in_view_and_a_roll_is_two_taps_away(ann):
    ann.sheet.locator(".rb-history").scroll_into_view_if_needed()
    ann.sheet.get_by_text("Old instincts").scroll_into_view_if_needed()
    for label in ("Stress", "Character points"):
        expect(ann.value(label)).to_be_in_viewport(ratio=1)
    for name in ("Roll…", "Roll"):
        expect(ann.button(name)).to_be_in_viewport(ratio=1)
        expect(ann.button(name)).to_be_enabled()
        box = ann.button(name).bounding_box()
        ann.page.mouse.click(box["x"] + 20, box["y"] + 20)  # With no scrolling, and nothing in the way.
    expect(ann.picks).to_have_count(4)
    expect(ann.button("Accept the result")).to_be_in_viewport(ratio=1)


def test_an_authors_tracks_counters_and_tick_boxes_are_tapped_and_undone(wren):
    wren.tap("Set Harm to 3", "Harm: 0 → 3")
    wren.tap("Set Momentum to −3", "Momentum: 0 → −3")
    expect(wren.value("Momentum").locator("[data-filled]")).to_have_count(3)
    wren.double_tap("Raise Supply")
    expect(wren.value("Supply")).to_have_text("4")
    wren.tap("Set Find the ford, Progress to 5", "Progress: 0 → 5")
    wren.tap(wren.sheet.get_by_role("checkbox", name="Shaken"), "Shaken: no → yes")
    [ranger] = [file["character"] for file in wren.saved()]
    assert [ranger[name] for name in ("harm", "momentum", "supply", "shaken")] == [3, -3, 4, True]
    assert ranger["vows"][0]["progress"] == 5
    wren.tap("Undo", "Undone: Shaken: no → yes")
    expect(wren.sheet.get_by_role("checkbox", name="Shaken")).not_to_be_checked()

    notes = "A long tale.\n" * 400
    wren.edit(notes=notes)
    wren.tap("Save", "edited")
    assert wren.value("Notes").text_content() == notes
    expect(wren.sheet.locator("[data-part=card] .rb-section")).to_have_text(["Spirit", "Story"])


def test_points_left_are_shown_and_rolled_attributes_come_before_skills(page, sheets_url):
    player = Player(page, sheets_url + "starcluster/")
    player.control("attributes.strength").fill("4")
    player.control("ranks.tech").fill("2")
    expect(player.sheet.locator(".rb-preview dd")).to_have_text(["3 left of 49", "2 too many"])
    expect(player.sheet.locator(".rb-preview")).to_be_in_viewport(ratio=1)
    player.unfold("Game settings")
    player.control("generation").select_option("rolled")
    expect(player.control("ranks.tech")).to_have_count(0)
    player.play("roll-attributes", "STR 2, COOR 12", "1 1 6 6 1 2 2 2 2 3 3 3 5 6", name="Bo")
    player.play("choose-skills", "Bo is ready", **{"ranks.firearms": 4, "ranks.pilot": 1})
    expect(player.sheet.locator("tr", has=page.get_by_role("button", name="Firearms"))).to_contain_text(
        "COOR4"
    )


def test_enter_in_the_dice_box_asks_what_the_dice_are_for(ada):
    ada.play("take-damage", "loses 20", damage=20)
    ada.dice.press_sequentially("3 9 12 4")
    ada.dice.press("Enter")
    expect(ada.status).to_contain_text("What are these dice for?")
    ada.tap("Firearms", "quality 20")
    expect(ada.value("Constitution")).to_have_text("120 of 140")
    expect(ada.value("Constitution")).to_be_in_viewport()


def test_a_double_tap_makes_one_move(page, sheets_url):
    ann = Player(page, sheets_url + "trek/")
    ann.double_tap("Make the character")  # Before Python has loaded.
    expect(ann.log).to_have_count(1)
    for count, move in enumerate(("take-hit", "hit-key", "attempt", "reroll", "accept"), 2):
        ann.double_tap(ann.form(move).locator("[type=submit]"), gap_ms=60 * count)
        expect(ann.log).to_have_count(count)
    ann.double_tap("Undo")
    ann.edit()  # It waits its turn, behind any move that a second tap has made.
    [file] = ann.saved()
    assert (len(file["log"]), file["character"]["stress"], file["character"]["points"]) == (5, 1, 4)

    ada = Player(page, sheets_url + "starcluster/").make("Ada")
    ada.double_tap(ada.form("take-damage").locator("[type=submit]"))
    expect(ada.log).to_have_count(2)
    heal = ada.form("heal").locator("[type=submit]")
    heal.click(trial=True)  # It has just appeared.
    heal.evaluate("button => (button.click(), button.click())")  # Or a key.
    ada.tap("Firearms", "Firearms+3")
    expect(ada.value("Constitution")).to_have_text("125 of 140")


def test_a_roll_keeps_the_settings_that_it_was_made_under(ada):
    """120 is over half of the 224 that Trek dice give, and over three quarters of StarPool's 140."""
    ada.control("system").select_option("trek-dice")
    expect(ada.value("Constitution")).to_have_text("224 of 224")
    ada.play("take-damage", "is at half", "6 5 1", damage=120)
    ada.control("system").select_option("starpool")
    expect(ada.value("Constitution")).to_have_text("65 of 140")
    ada.tap(ada.picks.nth(1), "chosen 1")
    ada.tap(ada.picks.nth(2), "stunned")
    expect(ada.value("Wound state")).to_have_text("at half, one shift harder, stunned")
    expect(ada.value("Constitution")).to_have_text("65 of 140")


def test_each_character_has_a_fresh_form_and_each_tab_its_own_character(ann):
    other = ann.other_tab()
    other.tap("New")
    other.make("Bob")
    ann.page.reload()
    expect(ann.name).to_have_text("Ann")
    ann.form("attempt", extra_dice=2)
    ann.dice.fill("6 6")
    ann.characters.select_option(label="Bob")
    expect(ann.name).to_have_text("Bob")
    expect(ann.control("extra_dice")).to_have_value("0")
    expect(ann.dice).to_have_value("")


def test_a_reroll_that_is_short_of_dice_takes_the_rest(ann):
    ann.play("attempt", "total", "1 1 1 1")
    ann.play("reroll", "needs 2 more", "3 3")
    ann.play("reroll", "Old instincts rerolls", "5 6")
    ann.tap("Undo", "Undone")
    ann.play("reroll", "needs 1 more", "3 3 5")
    ann.dice.fill("3 3 5 6")
    ann.dice.press("Enter")
    expect(ann.status).to_contain_text("Old instincts rerolls")
    ann.tap("Accept the result", "stands")


def test_an_authors_rolls_outlast_a_reload_whether_saved_or_half_made(wren):
    wren.dice.fill("2 6 3")
    wren.tap("Track", "keeps 6")
    wren.tap("Raise Supply", "Supply: 2 → 3")
    wren.page.reload()
    wren.tap(wren.picks.nth(0), "keeps 2")
    wren.tap("Settle", "Momentum: 0 → −2")
    expect(wren.value("Supply")).to_have_text("3")

    wren.play("press-on", "Now")
    thrown = wren.status.locator(".rb-die").get_attribute("data-face")
    wren.page.reload()
    wren.tap("Raise Supply", "Finish this roll first")
    wren.tap(wren.status.get_by_role("button", name="go further"), "Press on.")
    expect(wren.status.locator(".rb-die").first).to_have_attribute("data-face", thrown)


def test_a_dead_character_has_only_edit_and_an_undo_that_outlasts_a_link(ada):
    ada.play("take-damage", "is dead", damage=500)
    ada.look_something_up()
    expect(ada.value("Wound state")).to_have_text("dead")
    expect(ada.sheet.locator("form[data-move], [data-action=tap], [data-action=set]")).to_have_count(0)
    expect(ada.button("Edit")).to_be_visible()
    expect(ada.button("Undo")).to_contain_text("Take damage")
    ada.tap("Undo", "Undone: Ada loses 500")
    ada.play("take-damage", "loses 50", damage=50)
    ada.play("rest-a-day", "regains 35")
    expect(ada.value("Constitution")).to_have_text("125 of 140")


def test_a_draft_is_kept(ann):
    ann.edit(name="Annie")
    ann.tap(ann.sheet.locator("[data-row='skills.7'] > button"))
    ann.tap("Add to Keys")
    ann.page.keyboard.type("Keep the peace")
    ann.tap("New")
    ann.control("key").fill("Half a thought")
    ann.look_something_up()
    expect(ann.control("key")).to_have_value("Half a thought")
    ann.characters.select_option(label="Ann")
    expect(ann.control("keys.1.name")).to_have_value("Keep the peace")
    ann.page.reload()
    ann.tap("Save", "edited")
    [character] = [file["character"] for file in ann.saved()]
    assert (character["name"], character["keys"][1], len(character["skills"])) == (
        "Annie",
        {"name": "Keep the peace"},
        7,
    )


def test_a_laid_out_sheet_is_played_without_the_editor_and_prints_filled_in(page, sheets_url):
    maud = Player(page, sheets_url + "fen/")
    maud.tap("Maud Sedge", "is made")
    maud.unfold("Add to Knacks")
    maud.sheet.get_by_label("Search Knacks").fill("TINK")
    maud.tap(maud.form("+knacks").locator("[type=submit]"), "Tinker is added to Knacks")
    maud.dice.fill("3 3")
    maud.tap("Tinker", "Tinker makes 8")
    for item, action, says in [
        ("Dark lantern", "Move to Hands", "not enough room in Hands"),
        ("Punt pole", "Move to Punt", "Punt pole is moved to Punt"),
        ("Keg of brandy", "Remove", "Keg of brandy is removed"),
    ]:
        maud.sheet.get_by_label(f"More for {item}").press("Enter")
        maud.tap(action, says)
    expect(maud.sheet.locator(".rb-menu[open]")).to_have_count(0)
    maud.tap("Undo", "Undone")
    [file] = maud.saved()
    assert [kit["name"] for kit in file["character"]["punt"]] == [
        "Keg of brandy",
        "Dark lantern",
        "Punt pole",
    ]
    assert list(file["entries"]) == [f"{name}.{at}" for name in ("knacks", "punt") for at in range(3)]

    page.emulate_media(media="print")
    expect(maud.sheet.locator("[data-field=knacks]:visible")).to_contain_text("Tinker")
    expect(maud.sheet.locator(":is(.rb-blank, .rb-dock, .rb-nudge, form, summary):visible")).to_have_count(0)


def test_a_rolled_character_is_kept_and_opens_on_its_sheet(page, sheets_url):
    page.goto(sheets_url + "runners/")
    page.get_by_label("Name").fill("Hob")
    page.get_by_role("button", name="Roll", exact=True).click()
    page.get_by_role("button", name="Keep this character").click()
    expect(page.get_by_role("button", name="Hob is kept")).to_be_disabled()
    expect(Player(page, sheets_url + "fen/").name).to_have_text("Hob")
