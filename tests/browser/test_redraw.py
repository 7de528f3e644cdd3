"""A part that is patched in place ends as if it had been drawn afresh."""

import random

from rollbook_site.browser import scripts

DIFFERENCES = """async ([url, drawings]) => {
  const { redraw } = (await import(url)).modules["page/redraw.js"];
  const [patched, fresh] = [0, 1].map(() => document.createElement("div"));
  return drawings.filter((html) => {
    redraw(patched, fresh.innerHTML = html);
    return !patched.isEqualNode(fresh);
  });
}"""


def drawing(chance, depth=3):
    def node():
        if not depth or chance.random() < 0.3:
            return chance.choice(
                ["1", "&lt;b&gt;", '<svg viewBox="0 0 1 1"></svg>', '<svg viewBox="0 0 2 2"></svg>']
            )
        name = chance.choice(["div", "span"])
        marks = "".join(
            f' {mark}="{chance.randrange(2)}"' for mark in ("data-key", "class") if chance.randrange(2)
        )
        return f"<{name}{marks}>{drawing(chance, depth - 1)}</{name}>"

    return "".join(node() for _ in range(chance.randrange(5)))


def test_nothing_of_an_earlier_drawing_is_left(page, game_url):
    chance = random.Random(1)
    drawings = [drawing(chance) for _ in range(500)]
    page.goto(game_url + "log/")
    assert page.evaluate(DIFFERENCES, [f"{game_url}{scripts().folder}/rollbook.js", drawings]) == []
