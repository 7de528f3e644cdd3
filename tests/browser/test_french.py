"""A new book, in French, on a phone."""

import re
import subprocess
import sys

from playwright.sync_api import expect

from browser import french
from browser.books import build
from rollbook_site.browser.archive import write_folder
from rollbook_site.language import catalogue, catalogues

ALL_TEXT = """() => [...document.querySelectorAll("article, article *")].flatMap((node) => [
  ...[...node.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE).map((child) => child.data),
  ...["aria-label", "title", "placeholder"].map((name) => node.getAttribute(name)),
]).join(" ")"""


def words(*texts):
    return set(re.findall(r"\b[^\W\d_]{2,}\b", re.sub(r"\{\w+\}", "", " ".join(texts)).lower()))


def test_every_word_and_number_is_french(page, serve, tmp_path):
    subprocess.run([sys.executable, "-m", "rollbook_site", "new", "."], cwd=tmp_path, check=True)
    config = (tmp_path / "mkdocs.yml").read_text(encoding="utf-8").replace("language: en", "language: fr")
    own = {"rules/game.py": french.RULES, "rules/bêtes.csv": french.BEASTS, "docs/index.md": french.PAGE}
    (tmp_path / "locales").mkdir()
    changed = {"mkdocs.yml": config, "locales/fr.po": 'msgid "Roll"\nmsgstr "Jeter"'}
    for name, text in (own | changed).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    url = serve(tmp_path / "site")
    build(tmp_path, tmp_path / "site", url)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(url)

    roller = page.locator("rollbook-roller").first
    expect(roller.locator(".rb-headline")).to_contain_text("62,5 %")  # 4 or more on a d8.
    roller.get_by_label("Talent").first.fill("3")
    expect(roller.locator(".rb-headline")).to_contain_text("87,5 %")  # From the browser's Python: 2 or more.
    roller.get_by_label("Ou vos propres dés").fill("8")
    roller.get_by_role("button", name="Jeter").click()
    expect(roller.locator(".rb-outcome")).to_contain_text(re.compile("5,5.*oui"))
    table = page.locator("rollbook-table")
    expect(table.locator("tbody tr").first).to_contain_text("16,7 %")  # "4 ou moins" is 6 in 36.
    table.get_by_text("Jeter").click()
    expect(table.locator(".rb-outcome")).to_contain_text("Ciel")
    page.get_by_role("button", name="Créer le personnage").click()
    page.locator("form[data-move=oser] .rb-main").click()
    expect(page.locator("rollbook-log tbody tr")).to_have_count(3)

    text = page.evaluate(ALL_TEXT).replace("bêtes.Loup.poids", "")
    english = words(
        *(form for message in catalogues.template().values() for form in catalogues.forms(message.id))
    )
    ours = words(*(form for forms in catalogue(tmp_path, "fr")["messages"].values() for form in forms))
    assert words(text) - ours - (words(*own.values()) - english) == set()
    assert not re.findall(r"\d\.\d|\d%", text)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_an_old_link_to_a_german_book_reads_its_numbers_as_it_did_and_a_new_one_asks(page, serve, tmp_path):
    files = {
        "mkdocs.yml": "site_name: Buch\ntheme: {name: material, language: de, font: false}\nplugins: [rollbook]",
        "docs/index.md": "```roller\nrule: kauf\nof: []\n```",
        "rules/game.py": """from rollbook import rule
@rule
def kauf(dice, preis: float = 1, satz: float = 1.125, frei=None, wort: str = "a", zahl: int = 0):
    return f"{preis} {satz} {frei} {wort} {zahl}"
""",
    }
    write_folder(tmp_path, {name: text.encode() for name, text in files.items()})
    build(tmp_path, tmp_path / "site", url := serve(tmp_path / "site"))
    typed = "".join(f"&in.{name}=1.125" for name in ("preis", "satz", "frei", "wort", "zahl"))
    page.goto(f"{url}#rollbook=1&widget=roller-kauf&seed=1&choices=&reading=2{typed}")
    expect(page.locator(".rb-result")).to_have_text("1125.0 1.125 9/8 1.125 1125")

    page.locator("[name=preis]").fill("2.000")
    page.locator("[data-action=share]").click()
    page.goto(page.locator(".rb-share input").first.input_value())
    page.reload()
    expect(page.locator(".rb-odds .rb-error")).to_contain_text("2000")
