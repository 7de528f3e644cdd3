from playwright.sync_api import expect

from browser import game


def test_changing_a_constant_changes_the_prose_the_table_and_the_roller(page, game_url, make_book):
    rules = {"game.py": game.RULES.replace("TARGET = 5", "TARGET = 4")}
    _, changed = make_book({"index.md": game.PAGES["index.md"]}, rules)
    for url, target, one_die, hits in [(game_url, "5", "33.3%", "1"), (changed, "4", "50.0%", "2")]:
        page.goto(url)
        expect(page.locator(".rb-live-number")).to_have_text(target)
        expect(page.locator(".rb-grid td[data-v]").nth(4)).to_have_text(one_die)
        page.get_by_label("Or your own dice").fill("4 5")
        page.get_by_role("button", name="Roll", exact=True).click()
        expect(page.locator("#roller-hits .rb-result")).to_have_text(hits)
