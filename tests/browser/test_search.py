"""Finding a section on a phone."""

from functools import partial

import pytest
from playwright.sync_api import expect

FILLER = "\n\nMore words." * 100
PAGES = {
    "index.md": f"# Home{FILLER}\n\n## Resting{FILLER}",
    "wounds.md": f"# Wounds{FILLER}\n\n## Bleeding{FILLER}\n\n## Healing{FILLER[:400]}",
}


@pytest.fixture
def phone(browser):
    """Only a mobile browser widens its viewport to take in whatever overflows the page."""
    size = {"width": 390, "height": 800}
    with browser.new_context(viewport=size, is_mobile=True, service_workers="block") as context:
        yield context.new_page()


def test_each_of_several_searches_in_a_row_lands_just_under_the_top_bar(phone, make_book):
    _, url = make_book(PAGES, {})
    page = phone
    page.goto(url)

    def hold_back(milliseconds, route, *_):
        page.wait_for_timeout(milliseconds)
        route.continue_()

    searches = [
        ("Resting", 0),
        ("Bleeding", 0),
        ("Healing", 0),
        ("Healing", 0),
        ("Wounds", 0),
        ("Resting", 0),
    ]
    for number, (word, delay_ms) in enumerate([*searches, ("Healing", 1000)]):
        page.route("**/wounds/**", partial(hold_back, delay_ms))
        page.evaluate("scrollBy(0, 900)")
        page.locator(".md-header__button[for=__search]").click()
        page.locator(".md-search__input").fill("")
        page.locator(".md-search__input").press_sequentially(word)
        if number % 3 != 2:  # A quick reader chooses before the page is pinned.
            expect(page.locator("body[data-md-scrolllock]")).to_be_attached()
        page.locator(".md-search-result__link", has_text=word).last.click()
        heading = page.locator(".md-content").get_by_role("heading", name=word)
        expect(heading).to_be_attached()
        page.wait_for_timeout(600)  # Material's own timers must all have run.
        assert 48 <= heading.bounding_box()["y"] < 160, (number, word)
