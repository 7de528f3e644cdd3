"""A book of sheets, and a player who uses them on a phone."""

import json
import re
import time
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

DOCS = Path(__file__).parents[3] / "docs"
STORED = json.loads((Path(__file__).parents[2] / "stored_by_c519b94.json").read_text("utf-8"))
"""What a browser held after playing a book built by that release, and the files and links that it gave."""
STORED_WITH_STEPS = json.loads((Path(__file__).parents[2] / "stored_by_dab7260.json").read_text("utf-8"))
PHONE = {"width": 390, "height": 760}
SETTLED = "document.querySelector('rollbook-sheet:defined:not([aria-busy], :has([aria-busy]))')"


def fence(page: str, name: str) -> str:
    return re.findall(rf"(?s)```{name}\n.*?```", (DOCS / page).read_text("utf-8"))[-1]


LINK = "\n\n[Look it up](index.md)\n"
PAGES = {
    "index.md": "# The rules\n",
    "trek.md": fence("trek/sheet.md", "sheet") + LINK,
    "trek-roll.md": fence("trek/roll.md", "roller"),
    "starcluster.md": fence("starcluster/sheet.md", "sheet") + LINK,
    "ranger.md": "```sheet\nsheet: ranger\n```" + LINK,
    "fen.md": fence("cookbook/sheet.md", "sheet"),
    "runners.md": fence("cookbook/sheet.md", "roller"),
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

    def other_tab(self) -> "Player":
        return Player(self.page.context.new_page(), self.page.url)

    def button(self, name: str) -> Locator:
        """Undo's name goes on to say what it undoes."""
        return self.sheet.get_by_role("button", name=name, exact=name != "Undo")

    def control(self, name: str) -> Locator:
        return self.sheet.locator(f'[name="{name}"]')

    def value(self, label: str) -> Locator:
        return self.sheet.locator(f"[data-part=card] dt:text-is('{label}') + dd")

    def settle(self) -> None:
        """Until all that was asked is on show."""
        self.page.wait_for_function(SETTLED, polling=20)

    def _aim(self, control: Locator | str) -> Locator:
        control = self.button(control) if isinstance(control, str) else control
        self.page.bring_to_front()  # A tab behind another draws about once a second, and a click waits for frames.
        return control

    def tap(self, control: Locator | str, says: str = "") -> None:
        """A deaf button says so, and Playwright waits for it."""
        self._aim(control).click()
        if says:
            expect(self.status).to_contain_text(says, ignore_case=True)

    def double_tap(self, control: Locator | str, gap_ms: int = 180) -> None:
        (control := self._aim(control)).click(trial=True)
        box = control.bounding_box()
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        press = {"button": "left", "clickCount": 1, **place}
        self._twice("Mouse", [{"type": "mousePressed", **press}, {"type": "mouseReleased", **press}], gap_ms)

    def double_enter(self, control: Locator, gap_ms: int = 180) -> None:
        (control := self._aim(control)).click(trial=True)
        control.focus()
        key = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13}
        self._twice("Key", [{"type": "keyDown", "text": "\r", **key}, {"type": "keyUp", **key}], gap_ms)

    def _twice(self, device: str, events: list[dict], gap_ms: int) -> None:
        """Each event carries its own time, so the gap is the same on a busy machine."""
        session, start = self.page.context.new_cdp_session(self.page), time.time()
        for moment in (start, start + gap_ms / 1000):
            self.page.wait_for_timeout(max(0, moment - time.time()) * 1000)
            for event in events:
                session.send(f"Input.dispatch{device}Event", event | {"timestamp": moment})
        session.detach()
        self.settle()

    def form(self, move: str, **inputs: object) -> Locator:
        form = self.sheet.locator(f"form[data-move='{move}']")
        form.wait_for(state="attached")
        if not form.is_visible():
            self.sheet.locator(f"details:has(> form[data-move='{move}']) > summary").press("Enter")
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
            self.sheet.locator("summary", has_text=title).press("Enter")

    def look_something_up(self) -> None:
        self.page.get_by_role("link", name="Look it up").click()
        expect(self.page.locator("h1")).to_have_text("The rules")
        self.page.go_back()
        expect(self.sheet).to_be_visible()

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
