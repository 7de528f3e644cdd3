"""A character is one character, in one game, wherever it has been and whichever release stored it."""

import json
import re

from playwright.sync_api import expect

from browser.sheet.player import STORED, STORED_WITH_STEPS, Player


def question(player):
    return player.sheet.locator(".rb-question")


def forget(player):
    """As on another device, or once Safari has cleared the site."""
    player.page.evaluate("localStorage.clear(), sessionStorage.clear()")
    player.page.reload()


def test_another_copy_is_offered_as_an_update_and_the_newer_is_named(ann):
    older, link = ann.download(), ann.link()
    ann.play("take-hit", "Stress is 1")
    ann.edit(name="Annie")
    ann.tap("Save", "edited")
    newer = ann.download()
    ann.page.goto(link)
    expect(question(ann)).to_contain_text("yours is newer")
    ann.tap("Keep mine")

    forget(ann)
    ann.upload(older)
    expect(ann.status).to_contain_text("Ann is imported")
    ann.upload(newer)
    expect(question(ann)).to_contain_text("This copy is newer")
    ann.tap("Update", "is updated")
    expect(ann.value("Stress")).to_have_text("1 of 4")
    ann.upload(newer)
    expect(ann.status).to_contain_text("nothing to update")
    expect(ann.characters.locator("option")).to_have_text(["Annie"])
    ann.tap("Undo", "Undone")
    expect(ann.log).to_have_count(1)
    ann.upload(newer)
    ann.tap("Keep both", "imported")
    expect(ann.characters.locator("option")).to_have_text(["Ann", "Annie"])


def test_an_edit_and_another_tabs_move_are_both_kept_and_a_rename_is_followed(ann):
    other = ann.other_tab()
    ann.edit(**{"keys.0.name": "Keep the peace", "skills.0.name": "Flying"})
    other.play("take-hit", "Stress is 1")
    other.play("attempt", "total", "1 2 3 4 5")
    ann.tap("Save", "Piloting is now Flying")
    [character] = [file["character"] for file in ann.saved()]
    assert (character["stress"], character["keys"]) == (1, [{"name": "Keep the peace"}])
    expect(other.value("Waiting")).to_contain_text("Flying against 6")
    other.play("reroll", "Old instincts rerolls Flying")


def test_a_mistake_is_told_plainly_beside_its_field(page, sheets_url):
    def beside(name):
        return page.locator(f'label:has([name="{name}"]) .rb-fault')

    ann = Player(page, sheets_url + "trek/")
    ann.play("enlist", "cannot be left blank", name=" ")
    expect(beside("name")).to_have_text("Name cannot be left blank.")
    ann.make("Ann").edit(**{"approaches.social.rating": 9})
    ann.tap("Save")
    expect(beside("approaches.social.rating")).to_have_text("Rating must be at most 5, not 9.")
    expect(beside("approaches.social.rating")).to_be_in_viewport()

    ada = Player(page, sheets_url + "starcluster/")
    ada.unfold("Game settings")
    ada.control("capped").uncheck()
    ada.make("Ada", **{"attributes.strength": 17, "attributes.charisma": 2, "attributes.extra": 2})
    ada.control("capped").check()
    expect(page.locator(".rb-tiles:has([data-wrong]) + .rb-fault")).to_contain_text("STR is 17")
    expect(ada.value("Constitution")).to_have_text("190 of 190")
    ada.edit()
    expect(beside("character.attributes.strength")).to_contain_text("no attribute is above 15")


def test_a_link_or_a_file_from_another_game_asks_before_it_changes_a_setting(page, sheets_url):
    ada = Player(page, sheets_url + "starcluster/")
    page.goto(sheets_url + STORED["links"]["starcluster"])
    expect(question(ada).locator("p")).to_have_count(4)
    expect(question(ada)).to_contain_text("Roll strictly under: theirs is yes, and yours is no.")
    page.reload()
    expect(question(ada)).to_have_count(1)
    expect(ada.control("system")).to_have_value("starpool")
    ada.tap("Use their settings")
    page.reload()
    expect(ada.value("Constitution")).to_have_text("126 of 256")

    ann = Player(page, sheets_url + "trek/").make("Ann")
    ann.unfold("Game settings")
    ann.control("spend_after").check()
    file = ann.download()
    forget(ann)
    ann.upload(file)
    expect(question(ann)).to_contain_text("Spend points after seeing the roll: theirs is yes")
    ann.tap("Keep my settings")
    expect(ann.control("spend_after")).not_to_be_checked()


def test_the_fight_calculator_follows_the_sheet(page, sheets_url):
    ana = Player(page, sheets_url + "starcluster/").make(
        "Ana", **{"attributes.agility": 9, "attributes.extra": 5}
    )
    ana.unfold("Game settings", "Rulings")
    ana.control("rulings.strictly_under").check()
    other = page.context.new_page()
    other.goto(sheets_url + "fights/")
    fight = other.locator("#roller-fight")

    def first(name):
        return fight.locator(f'[name="first.{name}"]')

    expect(fight.locator("[name='rulings.strictly_under']")).to_be_checked()
    fight.locator("[data-input=first]").select_option(label="Ana")
    expect(first("physical")).to_have_value("30")
    ana.play("take-damage", "stunned", "20 20", damage=75)
    expect(first("damage")).to_have_value("1/2")
    ana.edit()
    for row in (0, 1):
        ana.tap(ana.sheet.locator(f"[data-row='character.weapons.{row}'] > button"))
    ana.tap("Save", "edited")
    for name, value in {"attribute": "9", "rank": "1", "modifier": "-5"}.items():
        expect(first(name)).to_have_value(value)
    expect(fight.locator("[data-field=winner]")).to_contain_text("Ana")
    fight.get_by_role("button", name="Roll", exact=True).click()
    expect(fight.get_by_role("status")).to_contain_text("Ana is stunned, and loses an action.")

    first("rank").fill("4")
    expect(fight.locator("[data-input=first]")).to_have_value("")
    expect(first("name")).to_have_value("")
    ana.control("rulings.strictly_under").uncheck()
    expect(fight.locator("[name='rulings.strictly_under']")).not_to_be_checked()


PERSIST = """
window.asked = 0;
navigator.storage.persist = async () => (window.asked++, %s);
navigator.storage.persisted = async () => false;
"""


def test_a_backup_is_on_offer_even_once_storage_is_promised(page, sheets_url):
    page.add_init_script(PERSIST % "true")
    wren = Player(page, sheets_url + "ranger/")
    expect(wren.button("Restore a backup")).to_be_visible()
    assert page.evaluate("asked") == 0
    wren.make("Wren").tap("Raise Supply", "2 → 3")
    assert page.evaluate("asked") == 1
    expect(wren.sheet.locator(".rb-at-risk")).to_be_hidden()
    assert json.loads(wren.download("Back up")) == json.loads(wren.download("Back up"))


def test_everything_is_backed_up_in_one_tap_and_restored_to_an_empty_sheet(page, sheets_url):
    page.add_init_script(PERSIST % "false")
    Player(page, sheets_url + "trek/").make("Ann").play("attempt", "total")
    wren = Player(page, sheets_url + "ranger/").make("Wren")
    older = wren.download("Back up")
    expect(wren.sheet.locator(".rb-at-risk")).to_be_hidden()
    wren.tap("Raise Supply", "2 → 3")
    expect(wren.sheet.locator(".rb-at-risk")).to_be_visible()
    newer, before = wren.download("Back up"), wren.saved()

    forget(wren)
    with page.expect_file_chooser() as chooser:
        wren.tap("Restore a backup")
    chooser.value.set_files({"name": "backup.json", "mimeType": "text/plain", "buffer": older})
    expect(wren.status).to_contain_text("2 characters are restored")
    expect(wren.sheet.locator(".rb-at-risk")).to_be_hidden()
    wren.upload(newer)
    wren.tap("Update", "Wren is updated")
    wren.upload(newer)
    expect(wren.status).to_contain_text("every character in this backup")
    assert [(f["character"], f["log"]) for f in wren.saved()] == [(f["character"], f["log"]) for f in before]
    page.goto(sheets_url + "log/")
    expect(page.locator("tbody tr")).to_contain_text(["Piloting against 6"])


def test_what_c519b94_stored_opens_whole(page, sheets_url):
    page.goto(sheets_url)
    page.evaluate("items => Object.assign(localStorage, items)", STORED["storage"])
    ada = Player(page, sheets_url + "starcluster/")
    expect(ada.value("Constitution")).to_have_text("126 of 256")
    expect(ada.value("Marks")).to_have_text("Overdo 1, Pilot 1")
    zoe = Player(page, sheets_url + "trek/")
    expect(zoe.characters.locator("option")).to_have_text(["Unnamed", "Zoë “Ace” O'Neil"])
    expect(zoe.value("Waiting")).to_contain_text("Piloting against 9")
    old = json.loads(STORED["exports"]["trek"])
    assert json.loads(zoe.download()).items() >= old.items()
    assert (
        page.evaluate("keys => keys.map((key) => localStorage[key])", list(STORED["storage"])[:3])
        == list(STORED["storage"].values())[:3]
    )

    zoe.tap("Accept the result", "stands")
    zoe.upload(STORED["exports"]["trek"].encode())
    expect(question(zoe)).to_contain_text("yours is newer")
    zoe.tap("Keep mine")
    zoe.tap("Undo", "Undone")
    page.goto(sheets_url)
    page.goto(sheets_url + STORED["links"]["trek"])
    expect(zoe.status).to_contain_text("this copy is the same")
    zoe.characters.select_option(label="Unnamed")
    zoe.settle()
    zoe.play("hit-key", "pays 1 point")

    page.goto(sheets_url + "log/")
    for key, text in STORED["storage"].items():
        if " roll " in key:
            expect(page.locator("tbody")).to_contain_text(json.loads(text)["text"])
    for name, roll in STORED["rolls"].items():
        page.goto(sheets_url)
        page.goto(sheets_url + roll["link"])
        outcome = page.locator(f"#roller-{name}").get_by_role("status")
        expect(outcome).to_contain_text(roll["result"])
        faces = outcome.locator(".rb-die").evaluate_all(
            "dice => dice.map((die) => die.dataset.face).join(' ')"
        )
        assert faces == roll["faces"]


def test_what_dab7260_stored_opens_whole_with_its_waiting_rolls(page, sheets_url):
    items = STORED_WITH_STEPS["storage"]
    page.goto(sheets_url)
    page.evaluate("items => Object.assign(localStorage, items)", items)
    zoe = Player(page, sheets_url + "trek/")
    expect(zoe.picks).to_have_count(5)
    assert zoe.saved() == [json.loads(text) for key, text in items.items() if " character " in key]
    for arrive in (
        lambda: zoe.upload(STORED_WITH_STEPS["exports"]["trek"].encode()),
        lambda: page.goto(sheets_url + STORED_WITH_STEPS["links"]["trek"]),
    ):
        arrive()
        expect(zoe.status).to_contain_text("this copy is the same")
    zoe.tap(zoe.picks.nth(1), "chosen 1")
    zoe.tap(zoe.picks.nth(0), "failure: total 7")
    expect(zoe.value("Character points")).to_have_text("4")
    for undone in ("pays 1 point", "Piloting against 9", "Stress is 1"):
        zoe.tap("Undo")
        expect(zoe.status).to_contain_text(re.compile(f"Undone: .*{undone}"))
    expect(zoe.button("Undo")).to_be_hidden()

    ada = Player(page, sheets_url + "starcluster/")
    ada.play("choose-skills", "Bo is ready")
    ada.characters.select_option(label="Ada")
    expect(ada.value("Constitution")).to_have_text("104 of 224")
    expect(ada.picks).to_have_count(3)
    wren = Player(page, sheets_url + "ranger/")
    wren.tap(wren.picks.nth(0), "keeps 2")
    expect(wren.value("Supply")).to_have_text("3")

    forget(wren)
    wren.upload(STORED_WITH_STEPS["backup"].encode())
    expect(wren.status).to_contain_text("4 characters are restored")
    held = page.evaluate("({...localStorage})")
    for key, text in json.loads(STORED_WITH_STEPS["backup"])["items"].items():
        assert held[f"rollbook /tiny/ {key}"] == text
    wren.tap("Settle", "Momentum: 0 → 2")


FILL = """() => {
    for (let size = 1 << 22, n = 0; size; ) try { localStorage[n++] = "x".repeat(size); } catch { size >>= 1; }
}"""


def test_nothing_claims_success_when_storage_is_full(ann):
    ann.play("take-hit", "Stress is 1")
    newer, backup = ann.download(), ann.download("Back up")
    ann.tap("Undo", "Undone")
    ann.page.evaluate(FILL)
    for file in (newer, backup):
        ann.upload(file)
        ann.tap("Update", "storage is full")
        expect(ann.status).not_to_contain_text("updated")
        expect(ann.value("Stress")).to_have_text("0 of 4")

    forget(ann)
    ann.page.evaluate(FILL)
    ann.upload(backup)
    expect(ann.status).to_contain_text("Keep the backup")
    expect(ann.status).not_to_contain_text("restored")
    ann.upload(newer)
    expect(ann.status).to_contain_text("Export the character to keep it")
    expect(ann.status).not_to_contain_text("imported")


def test_a_backup_or_a_namesake_replaces_nobody_unasked(ann):
    ann.play("hit-key", "pays 1 point")
    backup = ann.download("Back up")
    ann.tap("Undo", "Undone")
    ann.play("take-hit", "Stress is 1")
    ann.play("take-hit", "Stress is 2")
    before, later = ann.saved(), json.loads(backup)
    for key, text in later["items"].items():  # As from a device that was played on afterwards.
        later["items"][key] = json.dumps(json.loads(text) | {"saved": before[0]["saved"] + 9000})
    ann.upload(json.dumps(later).encode())
    expect(question(ann)).to_contain_text("Yours may have changes that this copy lacks")
    expect(question(ann).locator(".rb-main")).to_have_text("Keep both")
    ann.tap("Keep mine")
    expect(question(ann)).to_have_count(0)
    assert ann.saved() == before

    [theirs] = map(json.loads, later["items"].values())
    ann.upload(json.dumps(theirs | {"id": "someone else's"}).encode())
    expect(ann.characters.locator("option")).to_have_text(["Ann", "Ann (2)"])
    assert ann.saved()[0] == before[0]


def test_a_waiting_roll_goes_with_an_export_a_link_and_a_backup(ann):
    ann.play("attempt", "total 9", "1 3 4 6", difficulty=9)
    ann.play("hit-key", "pays 1 point")
    file, backup, link = ann.download(), ann.download("Back up"), ann.link()
    for arrive in (lambda: ann.upload(file), lambda: ann.upload(backup), lambda: ann.page.goto(link)):
        forget(ann)
        arrive()
        ann.tap(ann.picks.nth(1), "chosen 1")
        ann.tap(ann.picks.nth(0), "failure: total 7")
        expect(ann.value("Character points")).to_have_text("4")
    ann.tap("Accept the result", "gains 2 points")
    ann.upload(file)
    ann.tap("Update", "total 9")
    ann.tap("Undo", "Undone: Update")
    expect(ann.value("Character points")).to_have_text("6")

    for junk in ({"steps": [{"rolled": True, "change": {}}]}, {"steps": "x", "roll": 3}, {"steps": [None]}):
        ann.upload(json.dumps(json.loads(file) | junk | {"id": str(junk)}).encode())
        ann.tap("Accept the result", "stands")


def test_a_sheet_in_another_sites_frame_says_so_and_offers_its_own_tab(browser, sheets_url, serve, tmp_path):
    (tmp_path / "index.html").write_text(f'<iframe src="{sheets_url}ranger/" width=380 height=700></iframe>')
    with browser.new_context(service_workers="block") as context:
        page = context.new_page()
        page.goto(serve(tmp_path).replace("127.0.0.1", "localhost"))
        framed = page.frame_locator("iframe")
        expect(framed.get_by_text("Safari forgets")).to_be_in_viewport()
        framed.get_by_role("button", name="Make the character").click()
        expect(framed.locator(".rb-head")).to_contain_text("Wren")
        with context.expect_page() as opened:
            framed.get_by_role("link", name="Play in a tab of its own").click()
        expect(opened.value.locator(".rb-head")).to_contain_text("Wren")
        expect(opened.value.get_by_text("Safari forgets")).to_be_hidden()
