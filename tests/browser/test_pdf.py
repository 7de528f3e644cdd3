"""`rollbook pdf`, with the machine's own browser. The PDF is judged by the text on its pages."""

import os
import re
import subprocess
import sys

import pytest
from pypdf import PdfReader

from browser import chromium

CONFIG = """\
site_name: L'Épée "noire" <1>
site_author: Une autrice
site_url: https://example.org/epee/
theme: {name: material, font: false, colour: navy, language: fr}
plugins: [rollbook]
markdown_extensions:
  - footnotes
  - toc: {permalink: true, slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}}
nav:
  - index.md
  - Règles: [jets.md, courbes.md]
  - Bestiaire: [loup.md, ours.md]
  - notes.md
  - mj/secrets.md
  - verrou.md
"""
RULES = """\
from rollbook import Dice, rule

@rule
def pool(dice: Dice, size: int = 2, sides: int = 6) -> int:
    return dice.roll(size, sides).total()
"""
FILLER = "Les dés roulent sur la table, et chacun retient son souffle en attendant le résultat.\n\n"
CHART = "```odds\ntitle: Courbe{0}\nrule: pool\nrows: {{size: 1..4}}\ncolumns: {{sides: [{1}, 4]}}\nmean: result\nchart: lines\n```\n\n"
PAGES = {
    "index.md": "# Accueil\n\nVoir [les dégâts](jets.md#dégâts), [mes notes](notes.md) et [la carte](carte.svg).\n"
    + "\n| Dé | Prénom |\n| - | - |\n"
    + "| 1 | Bea |\n" * 21,
    "jets.md": (
        f"# Jets\n\n{FILLER * 25}## Dégâts\n\n"
        "```roller\ntitle: AvecChances\nrule: pool\n```\n\n```roller\ntitle: SansChances\nrule: pool\nof: []\n```\n\n"
        f"|{''.join(f' Colonne{n} |' for n in range(14))}\n|{' --- |' * 14}\n|{' x |' * 14}\n\n"
        "### Détail\n\nFin.\n"
    ),
    "courbes.md": "# Courbes\n\n| d66 | Nom |\n| - | - |\n"
    + "| 1 | Anne |\n" * 66
    + "\n"
    + "".join(FILLER * 3 * n + CHART.format(n, 71 + n) for n in range(5)),
    "loup.md": "# Loup\n\nIl mord.\n",
    "ours.md": "Il grogne.\n",
    "notes.md": "# Notes\n\nSecretDuMeneur\n",
    "mj/secrets.md": "# Secrets\n\nSecretDuMeneur\n",
    "verrou.md": '# Verrou\n\n<input type="password">\n',
    "tout.md": "```whole-book\nexcept: [mj, ancien/*]\n```\n",
    "brouillon.md": "# Brouillon\n",
    "carte.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><text y="5" font-size="1">Carte</text></svg>',
}


def write_book(folder, pages):
    files = {"mkdocs.yml": CONFIG, "rules/game.py": RULES} | {f"docs/{n}": text for n, text in pages.items()}
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def rollbook_pdf(browser):
    def run(folder, *words, **env):
        command = [sys.executable, "-m", "rollbook_site", "pdf", *words]
        env = os.environ | {"ROLLBOOK_BROWSER": chromium.find(browser.browser_type)} | env
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")

    return run


@pytest.fixture(scope="module")
def printed(tmp_path_factory, rollbook_pdf):
    folder = write_book(tmp_path_factory.mktemp("pdf"), PAGES)
    done = rollbook_pdf(folder, "out/book.pdf", "--paper", "A5", "--except", "notes.md")
    assert done.returncode == 0, done.stderr
    return folder / "out/book.pdf", done.stdout


@pytest.fixture(scope="module")
def pdf(printed):
    return PdfReader(printed[0])


@pytest.fixture(scope="module")
def texts(pdf):
    """By page number."""
    return {number: page.extract_text() for number, page in enumerate(pdf.pages, 1)}


def pages_with(texts, words):
    return [number for number, text in texts.items() if number > 2 and words in text]


def test_it_writes_one_file_and_names_what_it_left_out(printed, pdf, texts):
    file, said = printed
    assert list(file.parent.iterdir()) == [file]
    assert f"{len(pdf.pages)} pages of A5" in said
    assert "--also: mj/secrets.md\n" in said
    assert "locks them: verrou.md\n" in said
    assert "matches no page with: ancien/*\n" in said
    assert said.rstrip().endswith(": brouillon.md")
    assert not pages_with(texts, "SecretDuMeneur")
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in pdf.pages} == {(420, 595)}


def test_the_cover_has_the_title_and_the_author(pdf, texts):
    assert "".join(texts[1].split()) == """L'Épée"noire"<1>UNEAUTRICE"""
    assert (pdf.metadata.title, pdf.metadata.author) == ("""L'Épée "noire" <1>""", "Une autrice")


def test_the_contents_give_the_page_that_each_heading_is_on(texts):
    listed = {title: int(number) for title, number in re.findall(r"(?m)^(\w+) +(\d+)$", texts[2])}
    assert "Sommaire" in texts[2]
    assert list(listed) == ["Accueil", "Règles", "Jets", "Dégâts", "Courbes", "Bestiaire", "Loup", "Ours"]
    assert listed["Jets"] < listed["Dégâts"]
    for title, number in listed.items():
        assert number == pages_with(texts, title)[0], title


def test_every_page_has_its_number_and_its_chapters_head(texts):
    first, after = pages_with(texts, "Jets")[0], pages_with(texts, "Courbes")[0]
    assert pages_with(texts, "Jets") == list(range(first, after))
    assert pages_with(texts, "Règles") == list(range(first, len(texts)))
    assert pages_with(texts, "Il mord") == pages_with(texts, "Il grogne") == pages_with(texts, "Bestiaire")
    assert all(str(number) in text.splitlines() for number, text in texts.items() if number > 1)


def test_the_bookmarks_follow_the_navigation(pdf, texts):
    def titles(items):
        return [titles(item) if isinstance(item, list) else item.title for item in items]

    rules = ["Jets", ["Dégâts", ["Détail"]], "Courbes"]
    assert titles(pdf.outline) == ["Sommaire", "Accueil", "Règles", rules, "Bestiaire", ["Loup", "Ours"]]
    assert [pdf.get_destination_page_number(pdf.outline[3][1][0]) + 1] == pages_with(texts, "Dégâts")


def test_links_lead_within_the_book_or_to_the_published_one(printed, pdf, texts):
    inner, *outer = (note.get_object() for note in pdf.pages[2]["/Annots"])
    place = pdf.named_destinations[inner["/Dest"]]
    assert [pdf.get_destination_page_number(place) + 1] == pages_with(texts, "Dégâts")
    assert {note["/A"]["/URI"] for note in outer} == {
        "https://example.org/epee/notes/",
        "https://example.org/epee/carte.svg",
    }
    assert b"127.0.0.1" not in printed[0].read_bytes()


def test_a_roller_prints_its_odds_or_nothing(texts):
    assert pages_with(texts, "AvecChances") == pages_with(texts, "16,67")  # A 7 on 2d6.
    assert not pages_with(texts, "SansChances") + pages_with(texts, "Lancer")


def test_a_chart_keeps_its_title_and_legend_wherever_it_falls(texts):
    for n in range(5):
        [page] = pages_with(texts, f"Courbe{n}")
        assert re.search(rf"Courbe{n}(.|\n)*\b{71 + n}\b", texts[page])


def test_a_long_narrow_table_is_set_in_columns(texts):
    [page] = pages_with(texts, "Anne")
    assert (texts[page].count("Anne"), texts[page].count("Nom")) == (66, 3)
    [page] = pages_with(texts, "Bea")  # The browser would not repeat the headings of columns so short.
    assert (texts[page].count("Bea"), texts[page].count("Prénom")) == (21, 3)


def test_a_wide_table_shrinks_and_the_text_does_not(pdf, texts):
    [number] = pages_with(texts, "Colonne13")
    seen = {}

    def note(text, outer, inner, _, size):
        seen[text.strip()] = size * inner[0] * outer[0], inner[4] * outer[0] + outer[4]

    pdf.pages[number - 1].extract_text(visitor_text=note)
    assert seen["Fin."][0] == pytest.approx(9, abs=0.1)
    assert max(x for _, x in seen.values()) < 380


SHEET = """\
from dataclasses import dataclass
from rollbook import Sheet

@dataclass(frozen=True)
class Hero:
    name: str = ""

SHEET, READY = Sheet("hero", Hero, []), Hero("Perrine")
"""


def test_no_empty_page_follows_the_last_pregenerated_character(tmp_path, rollbook_pdf):
    write_book(tmp_path, {"index.md": "# Fiche\n\n```sheet\nsheet: hero\npregenerated: game.READY\n```\n"})
    (tmp_path / "mkdocs.yml").write_text(CONFIG.partition("nav:")[0], encoding="utf-8")
    (tmp_path / "rules/game.py").write_text(SHEET)
    done = rollbook_pdf(tmp_path, "book.pdf")
    assert done.returncode == 0, done.stderr
    assert "Perrine" in PdfReader(tmp_path / "book.pdf").pages[-1].extract_text()


TABLES = """\
# Tables

## Lairs

| d4 | Lair |
| - | - |
| 1-3 | Near [[roll lieux times=2: somewhere]] |
| 4 | [[roll 2d4: some]] wolves |

## Lieux

| d2 | Lieu | Temps |
| - | - | - |
| 1 | Moulin | Pluie |
| 2 | Un long chemin de halage sous les saules | Vent |

```roller
rule: lieux
```

| N | Texte |
| - | - |
| 81-100 | Les dés roulent sur la table, et chacun retient son souffle en attendant. |
"""


@pytest.fixture(scope="module")
def in_columns(tmp_path_factory, rollbook_pdf):
    """For each page, where each piece of text starts across it, in points."""
    titled = "".join(
        f"{FILLER * n}## Titre{n}\n\nLancez.\n\n| A | B |\n| - | - |\n" + f"| Ligne{n} | x |\n" * 30 + "\n"
        for n in range(1, 9)
    )
    pages = PAGES | {
        "index.md": TABLES,
        "loup.md": f"# Loup\n\n{titled}",
        "ours.md": f"# Ours\n\n{FILLER * 43}",
    }
    folder = write_book(tmp_path_factory.mktemp("columns"), pages)
    done = rollbook_pdf(folder, "book.pdf", "--columns", "2", "--also", "mj/*", "--except", "notes.md")
    assert done.returncode == 0, done.stderr
    found = []
    for page in PdfReader(folder / "book.pdf").pages[2:]:
        found.append([])
        page.extract_text(
            visitor_text=lambda text, outer, inner, *_: (
                text.strip() and found[-1].append((text.strip(), inner[4] * outer[0] + outer[4]))
            )
        )
    return found


def columns_with(pages, words):
    """Each is a page's index, and whether it is the right-hand column."""
    return [(at, x > 595 / 2) for at, page in enumerate(pages) for text, x in page if words in text]


def test_text_takes_two_columns_and_a_wide_table_takes_both(in_columns):
    [(page, _)] = columns_with(in_columns, "Dégâts")
    assert {(page, False), (page, True)} <= set(columns_with(in_columns, "Les dés"))
    first, last = (columns_with(in_columns, name)[0] for name in ("Colonne0", "Colonne13"))
    assert (first, last) == ((first[0], False), (first[0], True))


def test_a_dies_numbers_leave_the_column_to_the_text(in_columns):
    assert columns_with(in_columns, "Un long chemin de halage sous les saules")
    assert columns_with(in_columns, "81-100")


def test_a_heading_stays_with_its_table_wherever_it_falls(in_columns):
    for n in range(1, 9):
        assert columns_with(in_columns, f"Ligne{n}")[:3] == columns_with(in_columns, f"Titre{n}") * 3


def test_a_chapter_that_is_a_few_lines_too_long_is_closed_up(in_columns):
    assert len({page for page, _ in columns_with(in_columns, "Ours")}) == 1


def test_a_page_that_the_fence_leaves_out_is_printed_when_asked_for(in_columns):
    assert len(columns_with(in_columns, "SecretDuMeneur")) == 1


def test_paper_says_what_to_roll_and_not_how_the_form_was_set(in_columns):
    text = "".join(text for text, _ in in_columns[0]).replace(" ", "")
    assert "somewhere[lancez2foissurLieux]" in text
    assert "some[lancez2d4]wolves" in text
    assert "Moulin" in text
    assert "together" not in text


@pytest.mark.parametrize(
    ("words", "env", "says"),
    [
        (["mkdocs.yml"], {}, "Name the PDF to write"),
        (["old.pdf", "--cover", "art.png"], {}, "'art.png' is not"),
        (["old.pdf"], {"ROLLBOOK_BROWSER": "nowhere"}, "there is no such program"),
        (["old.pdf"], {}, "index.md, line 4"),
    ],
)
def test_a_failure_gives_its_cause_and_keeps_the_last_pdf(tmp_path, rollbook_pdf, words, env, says):
    write_book(tmp_path, {"index.md": "# A\n\n```roller\nrule: poo\n```\n"})
    (tmp_path / "old.pdf").write_text("old")
    done = rollbook_pdf(tmp_path, *words, **env)
    assert (done.returncode, says in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr
    assert (tmp_path / "old.pdf").read_text() == "old"
    assert sorted(os.listdir(tmp_path)) == ["docs", "mkdocs.yml", "old.pdf", "rules"]
