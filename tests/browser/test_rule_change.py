from playwright.sync_api import expect

from browser import game
from browser.books import publish


def test_changing_a_constant_changes_the_prose_the_table_and_the_roller(page, make_book):
    book, url = make_book({"index.md": game.PAGES["index.md"]}, {"game.py": game.RULES})
    for target, one_die, hits in [(5, "33.3%", "1"), (4, "50.0%", "2")]:
        if target != 5:
            publish(book, url, {}, {"game.py": game.RULES.replace("TARGET = 5", f"TARGET = {target}")})
        page.goto(f"{url}?edition={target}")
        expect(page.locator(".rb-live-number")).to_have_text(str(target))
        expect(page.locator(".rb-grid td[data-v]").nth(4)).to_have_text(one_die)
        page.get_by_label("Or your own dice").fill("4 5")
        page.get_by_role("button", name="Roll", exact=True).click()
        expect(page.locator("#roller-hits .rb-result")).to_have_text(hits)
