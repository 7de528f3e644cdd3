"""Characters: nothing that a reader has stored is lost."""

import json

import pytest
from playwright.sync_api import expect

from browser import game
from browser.books import publish


def press(page, name):
    page.get_by_role("button", name=name, exact=name != "Undo").click()


def gold(page):
    return page.locator("[data-part=card] .rb-tiles dd")


def make(page, name):
    page.locator("[data-part=card] [name=name]").fill(name)
    press(page, "Make the character")
    expect(page.locator(".rb-character")).to_have_text(name)


def saves(page):
    return page.evaluate("Object.entries(localStorage).filter(([key]) => key.includes(' character ')).sort()")


def exported(page, button="Export"):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path()


@pytest.fixture
def sheet(page, game_url):
    page.goto(game_url + "sheet/")
    make(page, "Ash")
    return page


@pytest.fixture
def other_tab(sheet):
    tab = sheet.context.new_page()
    tab.goto(sheet.url)
    expect(gold(tab)).to_have_text("0")
    return tab


def test_characters_are_edited_kept_apart_exported_and_imported(sheet):
    name = '=HYPERLINK("x") <b>Zoë</b>'
    press(sheet, "Earn")
    press(sheet, "New")
    make(sheet, name)
    press(sheet, "Edit")
    press(sheet, "Add to Items")
    sheet.locator("[name='items.1.name']").fill("<Gem>")
    sheet.locator("[name=gold]").fill("-1")
    press(sheet, "Save")
    expect(sheet.get_by_role("status")).to_contain_text("Gold must be at least 0")
    sheet.locator("[name=gold]").fill("10")
    press(sheet, "Save")
    press(sheet, "Rope")
    expect(sheet.get_by_role("status")).to_have_text("Nobody wants it.")
    sheet.get_by_label("Your own dice").fill("4")
    press(sheet, "<Gem>")
    expect(gold(sheet)).to_have_text("14")
    press(sheet, "Undo")
    expect(gold(sheet)).to_have_text("10")

    file = exported(sheet)
    data = json.loads(file.read_text(encoding="utf-8"))
    assert (data["version"], data["character"]) == (
        1,
        {"name": name, "gold": 10, "items": [{"name": "Rope"}, {"name": "<Gem>"}]},
    )
    sheet.on("dialog", lambda dialog: dialog.accept())
    press(sheet, "Delete")
    expect(gold(sheet)).to_have_text("1")
    for content, says in [
        (b"{", "not a character file"),
        (b"\xe9", "not UTF-8"),
        (b"\xef\xbb\xbf" + file.read_bytes(), "is imported"),
    ]:
        sheet.locator("[type=file]").set_input_files(
            {"name": "a.json", "mimeType": "text/plain", "buffer": content}
        )
        expect(sheet.get_by_role("status")).to_contain_text(says)
    sheet.reload()
    expect(sheet.locator(".rb-character")).to_have_text(name)
    expect(sheet.locator("[data-characters] option")).to_have_text(["Ash", name])


def test_two_tabs_never_overwrite_each_other(sheet, other_tab):
    for tab in (sheet, other_tab):  # Both play at one moment, five times over.
        tab.evaluate(
            """at => setTimeout(() => {
            for (let n = 0; n < 5; n++) document.querySelector("[data-move=earn]").requestSubmit();
        }, at - Date.now())""",
            sheet.evaluate("(Math.floor(Date.now() / 1000) + 2) * 1000"),
        )
    for tab in (sheet, other_tab):
        expect(gold(tab)).to_have_text("10")

    press(sheet, "Edit")
    sheet.locator("[name=name]").fill("Ashley")
    press(other_tab, "Earn")
    expect(gold(other_tab)).to_have_text("11")
    press(sheet, "Save")
    expect(sheet.get_by_role("status")).to_contain_text("The sheet is edited")
    kept = [json.loads(text)["character"] for _, text in saves(sheet)]
    assert [(hero["name"], hero["gold"]) for hero in kept] == [("Ashley", 11)]


@pytest.mark.first_visit
def test_two_books_on_one_host_keep_their_own_characters(sheet, game_url):
    def same_book(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace("/second/", "/tiny/")))

    sheet.context.route("**/second/**", same_book)
    sheet.goto(game_url.replace("/tiny/", "/second/") + "sheet/")
    make(sheet, "Other")
    expect(sheet.locator("[data-characters] option")).to_have_text(["Other"])
    sheet.goto(game_url + "sheet/")
    expect(sheet.locator("[data-characters] option")).to_have_text(["Ash"])
    sheet.context.unroute_all(behavior="ignoreErrors")


@pytest.mark.first_visit
def test_a_book_that_names_its_storage_keeps_its_characters_wherever_it_moves(sheet, game_url, tmp_path):
    """Each edition is built with its setting, and served on the first one's host."""

    def move_to(path, setting):
        book = tmp_path / setting.strip("/")
        if not book.exists():
            pages = {"sheet.md": game.PAGES["sheet.md"]}
            publish(
                book, game_url, pages, {"game.py": game.RULES}, f"extra: {{rollbook: {{storage: {setting}}}}}"
            )

        def serve(route):
            file = book / "site" / route.request.url.split(path, 1)[1]
            route.fulfill(path=file / "index.html" if file.is_dir() else file)

        sheet.context.route(f"**{path}**", serve)
        sheet.goto(game_url.replace("/tiny/", path) + "sheet/")
        return sheet.locator("[data-characters] option")

    expect(move_to("/moved/", "/tiny")).to_have_text(["Ash"])
    expect(move_to("/other/", "my game")).to_have_text(["New…"])
    expect(move_to("/tiny/", "my game")).to_have_text(["Ash"])
    expect(move_to("/v2/", "my game")).to_have_text(["Ash"])
    expect(gold(sheet)).to_have_text("0")
    sheet.context.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize(
    ("old", "new", "says"), [('"gold"', '"mana"', "does not fit"), ("}", "", "is damaged")]
)
def test_a_save_that_cannot_be_opened_is_kept_and_offered(sheet, old, new, says):
    [[key, text]] = saves(sheet)
    damaged = text.replace(old, new)
    sheet.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, damaged])
    sheet.reload()
    expect(sheet.locator("[data-part=card]")).to_contain_text(says)
    assert exported(sheet, "Download the save").read_text() == damaged
    press(sheet, "New")
    make(sheet, "Next")
    assert saves(sheet)[0] == [key, damaged]


def test_full_storage_is_reported_and_the_character_can_still_be_exported(sheet):
    sheet.evaluate("""() => {
        for (let size = 1 << 22, n = 0; size; ) try { localStorage[n++] = "x".repeat(size); } catch { size >>= 1; }
    }""")
    press(sheet, "Earn")
    expect(sheet.get_by_role("status")).to_contain_text("storage is full")
    assert json.loads(exported(sheet).read_text())["character"]["gold"] == 1


@pytest.mark.first_visit
def test_a_saved_character_opens_without_moving_the_page(sheet):
    height = sheet.locator(".rb-body").bounding_box()["height"]
    sheet.context.route("**/worker.js", lambda route: None)
    sheet.reload(wait_until="domcontentloaded")
    expect(sheet.locator("[data-part=card]")).to_have_text("Opening your character…")
    assert sheet.locator(".rb-body").bounding_box()["height"] == pytest.approx(height, abs=1)
    sheet.context.unroute_all(behavior="ignoreErrors")


def test_a_version_1_log_entry_is_shown(page, game_url):
    page.goto(game_url + "log/")
    entry = {"version": 1, "time": 1798900000000, "about": "hits, pool 3", "dice": "5 2 6", "text": "2"}
    page.evaluate("text => localStorage['rollbook /tiny/ roll 1798900000000-1'] = text", json.dumps(entry))
    page.reload()
    expect(page.locator("tbody td:not(:first-child)")).to_have_text(["hits, pool 3", "5 2 6", "2"])


SHOP = """
from dataclasses import dataclass, replace
from typing import Annotated

from rollbook import Among, Dice, Sheet, rule


@dataclass(frozen=True)
class Buyer:
    name: str = "Ash"
    gold: int = 0
    items: tuple[str, ...] = ("Rope", "Gem")


@rule
def sell(
    dice: Dice, buyer: Buyer, item: Annotated[str, Among("items")], matches: int = 2, attributes: int = 3
) -> Buyer:
    kept = tuple(other for other in buyer.items if other != item)
    return replace(buyer, gold=buyer.gold + matches * attributes, items=kept)


@rule
def find(dice: Dice, buyer: Buyer) -> Buyer:
    return replace(buyer, items=("Map", *buyer.items))


BUYER = Sheet("buyer", Buyer, [sell, find])
"""


def test_a_list_follows_the_character_and_keeps_its_choice_whatever_the_inputs_are_called(page, make_book):
    _, url = make_book({"index.md": "```sheet\nsheet: buyer\n```"}, {"game.py": SHOP})
    page.goto(url)
    make(page, "Ash")
    items = page.locator("select[name=item]")
    items.select_option("Gem")
    page.locator("[data-move=find]").evaluate("form => form.requestSubmit()")
    expect(items.locator("option")).to_have_text(["Map", "Rope", "Gem"])
    press(page, "Sell")
    expect(items.locator("option")).to_have_text(["Map", "Rope"])
    expect(items).to_have_value("Map")
    expect(gold(page).first).to_have_text("6")
