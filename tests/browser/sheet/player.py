"""A book of three sheets, and a player who uses them on a phone."""

import json
import re
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

DOCS = Path(__file__).parents[3] / "docs"
STORED = json.loads((Path(__file__).parents[2] / "stored_by_c519b94.json").read_text("utf-8"))
"""What a browser held after playing a book built by that release, and the files and links that it gave."""
PHONE = {"width": 390, "height": 760}
BETWEEN_TAPS_MS = 550


def fence(page: str, name: str) -> str:
    return re.findall(rf"(?s)```{name}\n.*?```", (DOCS / page).read_text("utf-8"))[-1]


LINK = "\n\n[Look it up](index.md)\n"
PAGES = {
    "index.md": "# The rules\n",
    "trek.md": fence("trek/sheet.md", "sheet") + LINK,
    "starcluster.md": fence("starcluster/sheet.md", "sheet") + LINK,
    "ranger.md": "```sheet\nsheet: ranger\n```" + LINK,
    "fights.md": fence("starcluster/fights.md", "roller"),
    "roll.md": "```roller\nrule: trek\n```\n\n```roller\nrule: fight\nof: []\n```",
    "log.md": "```roll-log\n```",
}


class Player:
    def __init__(self, page: Page, url: str):
        page.set_viewport_size(PHONE)
        page.emulate_media(reduced_motion="reduce")
        page.goto(url)
        self.page = page
        self.sheet = page.locator("rollbook-sheet")
        self.status = self.sheet.get_by_role("status")
        self.name = self.sheet.locator(".rb-head .rb-character")
        self.characters = self.sheet.locator("[data-characters]")
        self.dice = self.sheet.locator("[data-dice]")
        self.picks = self.status.locator(".rb-pick")
        self.log = self.sheet.locator(".rb-log li")
        self._last = None

    def other_tab(self) -> "Player":
        return Player(self.page.context.new_page(), self.page.url)

    def button(self, name: str) -> Locator:
        """Undo's name goes on to say what it undoes."""
        return self.sheet.get_by_role("button", name=name, exact=name != "Undo")

    def control(self, name: str) -> Locator:
        return self.sheet.locator(f'[name="{name}"]')

    def value(self, label: str) -> Locator:
        return self.sheet.locator(f"[data-part=card] dt:text-is('{label}') + dd")

    def _aim(self, control: Locator) -> tuple[float, float]:
        """Where to tap. A player who means a second tap in one place leaves a moment before it."""
        self.page.bring_to_front()  # A tab behind another draws about once a second, and a click waits for frames.
        control.click(trial=True)
        box = control.bounding_box()
        place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        if self._last and all(abs(now - then) < 30 for now, then in zip(place, self._last, strict=True)):
            self.page.wait_for_timeout(BETWEEN_TAPS_MS)
        self._last = place
        return place

    def tap(self, control: Locator | str, says: str = "") -> None:
        control = self.button(control) if isinstance(control, str) else control
        self._aim(control)
        control.click()
        if says:
            expect(self.status).to_contain_text(says, ignore_case=True)

    def double_tap(self, control: Locator | str, gap_ms: int = 180) -> None:
        place = self._aim(self.button(control) if isinstance(control, str) else control)
        self.page.mouse.click(*place)
        self.page.wait_for_timeout(gap_ms)
        self.page.mouse.click(place[0] + 4, place[1] - 3)

    def form(self, move: str, **inputs: object) -> Locator:
        form = self.sheet.locator(f"form[data-move='{move}']")
        form.wait_for(state="attached")
        if not form.is_visible():
            self.tap(self.sheet.locator(f"details:has(> form[data-move={move}]) > summary"))
        for name, value in inputs.items():
            control = form.locator(f'[name="{name}"]')
            (control.select_option if control.locator("option").count() else control.fill)(str(value))
        return form

    def play(self, move: str, says: str, dice: str = "", **inputs: object) -> None:
        form = self.form(move, **inputs)
        if dice:
            self.dice.fill(dice)
        self.tap(form.locator("[type=submit]"), says)

    def make(self, name: str, **inputs: object) -> "Player":
        expect(self.button("Make the character")).to_be_visible()
        for key, value in {"name": name, **inputs}.items():
            self.control(key).fill(str(value))
        self.tap("Make the character")
        expect(self.name).to_have_text(name)
        return self

    def edit(self, **typed: object) -> None:
        self.tap("Edit")
        expect(self.button("Save")).to_be_visible()
        for name, value in typed.items():
            self.control(name).fill(str(value))

    def unfold(self, *titles: str) -> None:
        for title in titles:
            self.tap(self.sheet.locator("summary", has_text=title))

    def look_something_up(self) -> None:
        self.page.get_by_role("link", name="Look it up").click()
        expect(self.page.locator("h1")).to_have_text("The rules")
        self.page.go_back()

    def download(self, button: str = "Export") -> bytes:
        with self.page.expect_download() as download:
            self.tap(button)
        return download.value.path().read_bytes()

    def upload(self, content: bytes) -> None:
        file = {"name": "a.json", "mimeType": "text/plain", "buffer": content}
        self.sheet.locator("[type=file]").set_input_files(file)

    def link(self) -> str:
        self.tap("Share")
        return self.sheet.get_by_label("Link to a copy").input_value()

    def saved(self) -> list[dict]:
        entries = self.page.evaluate("Object.entries(localStorage).sort()")
        return [json.loads(text) for key, text in entries if " character " in key]
