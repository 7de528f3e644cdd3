"""Long random runs in two tabs. After each step the save is what the meant moves give in plain Python, and the
screen is what a fresh sheet draws from that save and the tab's drafts."""

import os
import random
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from rollbook import Refused, TypedDice
from rollbook.core.values import to_data
from rollbook.games.trek import growth, scene
from rollbook.games.trek.character import Approach, Options

RUNS = int(os.environ.get("ROLLBOOK_FUZZ", "1"))
STEPS = 30 if RUNS == 1 else 45

SCREEN = """() => {
  const live = document.querySelector(".rb-live"), controls = live.querySelectorAll("input, select, button");
  return [live.innerText, ...[...controls].map((c) => [c.name, c.value, c.checked, c.hidden, c.ariaPressed].join())];
}"""
FRESH = """([served, drafts]) => {
  sessionStorage.clear();
  Object.assign(sessionStorage, drafts);
  document.querySelector("article").insertAdjacentHTML("beforeend", served);
}"""


class Run:
    """`past` has the character after each change that stands, with how to pick again if that was a roll."""

    def __init__(self, ann, seed):
        self.random = random.Random(seed)
        self.player, self.other, self.witness = ann, ann.other_tab(), ann.other_tab()
        page = ann.page.request.get(ann.page.url).text()
        self.served = page[page.index("<rollbook-sheet") : page.index("</rollbook-sheet>")]
        self.past = [(growth.enlist(TypedDice([]), name="Ann"), None)]
        self.files = []

    @property
    def now(self):
        return self.past[-1][0]

    def press(self, button):
        """In any of the ways that mean it once."""
        gap = self.random.randrange(60, 450)
        way = self.random.choice([self.player.double_tap, self.player.double_enter, None])
        way(button, gap) if way else self.player.tap(button)

    def move(self, name, rule, *given, **inputs):
        self.press(self.player.form(name, **inputs).locator("[type=submit]"))
        try:
            self.past.append((rule(TypedDice([]), self.now, *given, **inputs), None))
        except Refused as refusal:
            expect(self.player.status).to_contain_text(str(refusal))

    def roll(self):
        if self.now.pending:
            self.move("accept", scene.accept)
        elif self.now.standing:
            self.move("new-scene", growth.new_scene)
        else:
            self.attempt()

    def attempt(self):
        before, difficulty = self.now, self.random.randint(4, 10)
        faces = [str(self.random.randint(1, 6)) for _ in range(4 + before.stress)]
        first = self.random.choice([len(faces), self.random.randint(1, len(faces))])

        def rolled(*choices):
            dice = TypedDice(faces, choices)
            return scene.attempt(dice, before, Options(), "Piloting", Approach.MENTAL, difficulty)

        self.player.dice.fill(" ".join(faces[:first]))
        self.press(self.player.form("attempt", difficulty=difficulty).locator("[type=submit]"))
        if first < len(faces):
            self.check()
            self.random.choice([self.reload, self.change_tab])()
            self.player.dice.fill(" ".join(faces[first:]))
            self.press("Go on")
        self.past.append((rolled(), rolled))

    def pick(self):
        if not (rolled := self.past[-1][1]):
            self.roll()
            return
        pressed = self.player.picks.evaluate_all("dice => dice.map((die) => die.ariaPressed === 'true')")
        drop, keep = self.random.sample([at for at, is_kept in enumerate(pressed) if is_kept], 2)
        take = self.random.choice([at for at, is_kept in enumerate(pressed) if not is_kept])
        self.press(self.player.picks.nth(drop))
        self.check()
        self.press(self.player.picks.nth(take))
        self.past[-1] = (rolled([keep, take]), rolled)

    def hit(self):
        self.move("take-hit", scene.take_hit)

    def key(self):
        self.move("hit-key", growth.hit_key, self.now.keys[0].name)

    def count(self):
        self.player.double_tap("Raise Character points", self.random.randrange(300))
        for _ in range(2):
            self.past.append((replace(self.now, points=self.now.points + 1), None))

    def edit(self):
        name = f"Ann {self.random.randrange(1000)}"
        self.press("Edit")
        self.player.control("name").fill(name)
        self.random.choice([self.reload, self.back, self.check])()
        self.press("Save")
        self.past.append((replace(self.now, name=name), None))

    def undo(self):
        if len(self.past) > 1:
            self.press("Undo")
            self.past.pop()

    def reload(self):
        self.player.page.reload()

    def back(self):
        self.player.look_something_up()

    def change_tab(self):
        self.player, self.other = self.other, self.player

    def copy(self):
        self.files.append((self.player.download(self.random.choice(["Export", "Back up"])), self.now))
        file, character = self.random.choice(self.files)
        self.player.upload(file)
        if character != self.now:
            self.check()
            self.press(answer := self.random.choice(["Update", "Keep mine"]))
            self.past += [(character, None)] * (answer == "Update")

    def check(self):
        player, witness = self.player, self.witness
        player.page.bring_to_front()
        player.settle()
        assert [file["character"] for file in player.saved()] == [to_data(self.now)]
        seen, drafts = player.page.evaluate(SCREEN), player.page.evaluate("({...sessionStorage})")
        witness.page.bring_to_front()
        witness.page.evaluate("document.querySelector('rollbook-sheet')?.remove()")
        witness.page.evaluate(FRESH, [self.served, drafts])
        witness.settle()
        assert witness.page.evaluate(SCREEN) == seen
        witness.sheet.evaluate("sheet => sheet.remove()")


@pytest.mark.parametrize("seed", range(RUNS))
def test_a_random_run(ann, seed):
    run = Run(ann, seed)
    steps = [
        run.roll,
        run.roll,
        run.pick,
        run.pick,
        run.hit,
        run.key,
        run.count,
        run.edit,
        run.undo,
        run.undo,
    ]
    steps += [run.reload, run.back, run.change_tab, run.copy, run.copy]
    for step in run.random.sample(steps * (STEPS // len(steps)), STEPS):
        print(step.__name__)
        step()
        run.check()
