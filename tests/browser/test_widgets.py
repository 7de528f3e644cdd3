"""Rollers, tables, charts and links."""

import csv
import io

import pytest
from playwright.sync_api import expect


def roll(widget, dice=""):
    widget.get_by_label("Or your own dice").fill(dice)
    widget.get_by_role("button", name="Roll").click()
    return widget.locator("[role=status]")


def downloaded_rows(page, button):
    with page.expect_download() as download:
        button.click()
    return list(csv.reader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))


def test_a_roller_judges_real_dice_and_marks_them_on_its_odds(page, game_url):
    page.goto(game_url)
    roller = page.locator("#roller-hits")
    roller.locator("[name=pool]").fill("3")
    status = roll(roller, "5, 2 6")
    expect(status.locator(".rb-result")).to_have_text("2")
    expect(status.locator("[data-state=counted]")).to_have_count(2)
    expect(roller.locator("tr[aria-current]")).to_contain_text("22.22%")  # 3 × (1/3)² × 2/3
    roller.get_by_role("button", name="At least").click()
    expect(roller.locator("tr[aria-current] td:visible").first).to_have_text("25.93%")  # 7/27
    roller.locator("[data-step='1']").first.click()
    expect(roller.locator("tr[data-value='4'] td:visible").first).to_have_text("1.23%")
    expect(roller.get_by_role("button", name="At least")).to_have_attribute("aria-pressed", "true")
    expect(roller.locator("[aria-current]")).to_have_count(0)

    for dice, says in [("5", "needs 3 more d6"), ("1 2 3 4 5", "uses 4d6, but 5"), ("7", "shows 1 to 6")]:
        expect(roll(roller, dice)).to_contain_text(says)
    roller.locator("[name=pool]").fill("51")
    expect(roller.locator(".rb-odds")).to_contain_text("Pool must be at most 50")


def test_a_tapped_cell_loads_the_roller_and_arrows_move_among_cells(page, game_url):
    page.goto(game_url)
    page.locator("[name=bonus]").fill("7")
    page.locator(".rb-cell").first.focus()
    for key in ["ArrowDown"] * 2 + ["ArrowRight"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("[name=pool]")).to_have_value("3")
    expect(page.locator("[name=bonus]")).to_have_value("0")
    expect(page.get_by_role("button", name="Roll", exact=True)).to_be_focused()
    expect(page.locator("#roller-hits tr[data-value='3']")).to_contain_text("3.70%")
    expect(page.locator(".rb-tapped b")).to_have_text("70.4%")  # 19/27, as in the cell
    expect(page.locator(".rb-tapped")).to_be_in_viewport()


def test_rolls_and_views_last_through_back_but_not_a_fresh_visit(page, game_url):
    page.goto(game_url + "more/")
    calculator = page.locator("#calculator")
    at_least = calculator.get_by_role("button", name="At least")
    calculator.locator("textarea").fill("d4\nd8\n4d6kh3")
    calculator.get_by_role("button", name="Compare").click()
    expect(calculator.locator(".rb-readings li")).to_have_count(3)
    at_least.click()
    calculator.get_by_role("button", name="Share").click()
    link = calculator.get_by_label("Link to these inputs").input_value()

    def come_by(step):
        page.get_by_role("link", name="Home").click()
        expect(page.locator("#roller-hits")).to_be_visible()
        step()
        return calculator.locator(".rb-readings li")

    for step in (page.go_back, lambda: page.goto(link)):
        expect(come_by(step)).to_have_count(3)
        expect(at_least).to_have_attribute("aria-pressed", "true")
    expect(come_by(page.get_by_role("link", name="rest").click)).to_have_count(2)


@pytest.mark.first_visit
def test_the_log_holds_only_results_that_stand_under_the_rollers_title(page, game_url, problems):
    page.context.route("**/rollbook/python/*", lambda route: route.abort())
    page.goto(game_url + "more/")
    gamble, shout = page.locator("#roller-gamble"), page.locator("#roller-shout")
    shout.locator("[name=word]").fill("hey")
    for _ in range(5):
        status = roll(shout, "1")
    page.context.unroute("**/rollbook/python/*")
    shout.get_by_role("button", name="Try again").click()
    expect(status.locator(".rb-result")).to_have_text("Hey")
    roll(gamble, "2").get_by_role("button", name="twist").click()
    expect(gamble).to_contain_text("needs 1 more d6")
    expect(roll(gamble, "2 5").locator(".rb-result")).to_have_text("5")
    page.goto(game_url + "log/")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["Gamble", "Shout (Word hey)"])
    expect(page.locator("tbody td:last-child")).to_have_text(["5", "hey"])
    problems.clear()


def test_a_table_downloads_at_full_precision(page, game_url):
    page.goto(game_url)
    rows = downloaded_rows(page, page.get_by_role("button", name="CSV").first)
    assert rows[0][:6] == ["Pool", "-4", "-3", "-2", "-1", "0"]
    assert (len(rows), rows[2][0], float(rows[2][5])) == (46, "2", pytest.approx(5 / 9, abs=1e-11))


def test_markup_and_formulas_stay_text_in_the_page_the_log_and_csv(page, game_url):
    page.goto(game_url + "more/")
    roller = page.locator("#roller-shout")
    expect(roller.locator("tbody th")).to_have_text(["<b>hit</b> & run", "=1+1"])
    expect(roll(roller, "1").locator(".rb-result")).to_have_text("<b>hit</b> & run")
    assert [row[0] for row in downloaded_rows(page, roller.get_by_role("button", name="CSV"))][1:] == [
        "<b>hit</b> & run",
        "'=1+1",
    ]
    expect(roll(page.locator("#table"), "4").locator(".rb-result")).to_contain_text("<i>Sun</i>")
    expect(page.locator("#table [aria-current]").first).to_contain_text("3-6")
    roller.locator("[name=word]").fill("boom")
    expect(roll(roller)).to_contain_text("The book's rule does not work for this.")
    page.goto(game_url + "log/")
    expect(page.locator("tbody td:last-child")).to_have_text(["4: <i>Sun</i>", "<b>hit</b> & run"])


def test_a_choice_is_made_before_the_dice_that_follow_it(page, game_url):
    page.goto(game_url + "more/")
    status = roll(page.locator("#roller-press"), "2 6 3 4")
    expect(status).to_contain_text("Make your choice")
    expect(status.locator(".rb-die")).to_have_count(3)
    status.locator(".rb-pick").last.click()  # One of one, so the pick moves.
    status.get_by_role("button", name="Go on").click()
    expect(status.locator(".rb-result")).to_have_text("7")

    gamble = page.locator("#roller-gamble")
    status = roll(gamble, "2")
    expect(status.locator(".rb-result")).to_have_text("2")
    status.get_by_role("button", name="twist").click()
    expect(status).to_contain_text("needs 1 more d6")
    expect(gamble.get_by_label("Or your own dice")).to_have_value("2 ")
    expect(roll(gamble, "2 55")).to_contain_text("not '55'")  # A slip loses no choice.
    expect(roll(gamble, "2, 5").locator(".rb-result")).to_have_text("5")
    expect(roll(gamble, "3 4")).to_contain_text("Make your choice")
    status.get_by_role("button", name="twist").click()
    expect(status.locator(".rb-result")).to_have_text("4")


def test_dice_in_a_sentence_roll_once_for_each_click_after_going_back_and_forth(page, game_url):
    page.goto(game_url + "more/")
    for _ in range(2):
        page.get_by_role("link", name="Home").click()
        page.get_by_role("button", name="2d1+1").click()
        expect(page.locator("rollbook-dice .rb-result")).to_have_text("3")
        page.go_back()
        expect(page.locator("#roller-shout")).to_be_visible()
    page.goto(game_url + "log/")
    expect(page.locator("tbody tr")).to_have_count(2)


def test_the_calculator_and_the_comparison_follow_their_inputs(page, game_url):
    page.goto(game_url + "more/")
    calculator = page.locator("#calculator")
    for text, says in [("4d6kh3\n\nd%", "12.24"), ("2d6\n5d10x10", "Line 2:")]:
        calculator.locator("textarea").fill(text)
        calculator.get_by_role("button", name="Compare").click()
        expect(calculator.locator(".rb-odds")).to_contain_text(says)
    page.locator("#comparison [name=pool]").fill("3")
    expect(page.locator("#comparison td[data-v]")).to_have_text("70.4%")  # 19/27


def test_a_fence_in_a_tab_or_a_fold_has_its_size_when_shown(page, game_url):
    page.goto(game_url + "more/")
    for opener, chart in [("Second", ".tabbed-block .rb-plot"), ("Folded", "details.note .rb-plot")]:
        expect(page.locator(chart)).to_be_hidden()
        page.get_by_text(opener, exact=True).click()
        box = page.locator(chart).bounding_box()
        assert box["width"] > 300
        assert box["height"] > 100


def test_a_link_shows_another_reader_the_same_inputs_and_roll(page, browser, game_url):
    page.goto(game_url)
    roller = page.locator("#roller-hits")
    roller.locator("[name=pool]").fill("12")
    status = roll(roller)
    expect(status.locator(".rb-die")).to_have_count(12)
    roller.get_by_role("button", name="Share").click()
    with browser.new_context(service_workers="block") as context:
        other = context.new_page()
        other.goto(roller.get_by_label("Link to this result").input_value())
        expect(other.locator("[name=pool]")).to_have_value("12")
        expect(other.locator("#roller-hits [role=status]")).to_have_text(status.text_content())
        expect(other.locator("#roller-hits")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("link", "says"),
    [
        # As version 1 wrote it. Every later release must open it.
        ("widget=roller-press&dice=2+6+3+4&choices=2", "7"),
        (
            "widget=roller-shout&dice=1&in.word=%3Cimg+src%3Dx+onerror%3Dalert(1)%3E",
            "<img src=x onerror=alert(1)>",
        ),
        ("widget=roller-shout&dice=1&in.gone=1", "no longer takes: gone"),
        ("widget=roller-press&seed=alert(1)", "damaged"),
        ("widget=roller-3d6&dice=1+2+3", "6"),
    ],
)
def test_a_link_is_only_data(page, game_url, link, says):
    page.goto(f"{game_url}more/#rollbook=1&{link}")
    verdict = page.locator("[role=status] > :is(.rb-result, .rb-error)")
    expect(verdict).to_contain_text(says)
    expect(verdict).to_be_visible()


@pytest.mark.first_visit
def test_a_click_while_python_loads_is_honoured_and_nothing_jumps(page, game_url):
    held = []
    page.context.route("**/rollbook/python/*", lambda route: held.append(route))
    page.goto(game_url)
    roller = page.locator("#roller-hits")
    status = roll(roller, "5 5")
    expect(roller.locator("[data-loader]")).to_contain_text("Loading")
    before = roller.bounding_box()["height"], page.evaluate("document.body.scrollHeight")
    page.context.unroute("**/rollbook/python/*")
    expect(status.locator(".rb-result")).to_have_text("2")
    assert (roller.bounding_box()["height"], page.evaluate("document.body.scrollHeight")) == before


@pytest.mark.first_visit
def test_a_click_before_the_widgets_script_arrives_is_honoured(page, game_url):
    page.context.route("**/rollbook.js", lambda route: None)
    page.goto(game_url, wait_until="commit")
    status = roll(page.locator("#roller-hits"), "5 6")
    page.context.unroute("**/rollbook.js")
    expect(status.locator(".rb-result")).to_have_text("2")


@pytest.mark.first_visit
def test_a_failed_load_offers_a_retry(page, game_url, problems):
    page.context.route("**/rollbook/python/*", lambda route: route.abort())
    page.goto(game_url)
    status = roll(page.locator("#roller-hits"), "5 1")
    retry = page.get_by_role("button", name="Try again")
    expect(retry).to_be_visible()
    page.context.unroute("**/rollbook/python/*")
    retry.click()
    expect(status.locator(".rb-result")).to_have_text("1")
    problems.clear()


def test_the_book_reads_with_no_javascript(browser, game_url):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(game_url)
        expect(page.locator("#roller-hits tr[data-value='2']")).to_contain_text("11.11%")
        expect(page.locator(".rb-grid")).to_be_visible()


def test_a_wide_table_scrolls_with_its_headers_held(page, game_url):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(game_url)
    scroller = page.get_by_role("group", name="Any hit")
    scroller.evaluate("box => box.scrollTo(200, 200)")
    box = scroller.bounding_box()
    assert scroller.evaluate("box => [box.scrollLeft, box.scrollTop]") == [200, 200]
    assert scroller.locator("tbody th").last.bounding_box()["x"] == pytest.approx(box["x"], abs=1)
    assert scroller.locator("thead").bounding_box()["y"] == pytest.approx(box["y"], abs=1)


@pytest.mark.parametrize(("motion", "animation"), [("reduce", "none"), ("no-preference", "rb-tumble")])
def test_reduced_motion_is_respected(page, game_url, motion, animation):
    page.emulate_media(reduced_motion=motion)
    page.goto(game_url)
    expect(roll(page.locator("#roller-hits")).locator(".rb-die").first).to_have_css(
        "animation-name", animation
    )
