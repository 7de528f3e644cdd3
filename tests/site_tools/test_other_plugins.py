"""Whole builds beside search, a blog and mkdocs-static-i18n, with the settings for tables."""

import json
import lzma
import os
import re
import subprocess
import sys

import pytest

from rollbook_site.browser.archive import read_folder

TABLE = "## {name}\n\n| d2 | A |\n|-|-|\n| 1 | {text} |\n| 2 | two |\n"


def build(folder, settings, pages, strict=True):
    files = {f"docs/{name}": text for name, text in pages.items()}
    for name, text in (files | {"mkdocs.yml": f"site_name: Book\ntheme: material\n{settings}"}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "mkdocs", "build", *["--strict"] * strict]
    quiet = os.environ | {"NO_MKDOCS_2_WARNING": "1"}
    done = subprocess.run(command, cwd=folder, env=quiet, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return lambda name: (folder / "site" / name).read_text(encoding="utf-8")


def test_a_blogs_excerpts_and_search_show_a_book_and_no_draft_is_published(tmp_path):
    post = "---\ndate: 2026-01-01\n---\n\n# News\n\nIt averages [[mean d6]].\n\n"
    pages = {
        "index.md": "# Home\n\n[[roll gossip]]\n\n<!-- rollbook: off -->\n"
        + TABLE.format(name="Off", text="a")[8:],
        "print.md": "---\ntitle: Print the book\n---\n\n# Cover\n\n```whole-book\n```",
        "draft.md": TABLE.format(name="Gossip", text="the butler did it"),
        "blog/posts/news.md": post + TABLE.format(name="Gossip", text="pizza") + "\n<!-- more -->\n\nMore.",
    }
    read = build(tmp_path, "plugins: [search, blog, rollbook]\ndraft_docs: draft.md", pages)
    excerpt = read("blog/index.html")
    spec = re.search(r"<rollbook-table data-spec=\S* \S*", read("blog/2026/01/01/news/index.html"))[0]
    assert (">3.5<" in excerpt, "[[mean" in excerpt, spec in excerpt) == (True, False, True)
    assert "<rollbook-table" not in read("index.html")
    found = json.loads(read("search/search_index.json"))["docs"]
    assert [each["location"] for each in found if "pizza" in each["text"]] == ["blog/2026/01/01/news/#gossip"]
    assert "Print the book" in [each["title"] for each in found]
    (bundle,) = (lzma.decompress(path.read_bytes()) for path in tmp_path.glob("site/**/book.*.bin"))
    assert (b"pizza" in bundle, b"butler" in bundle) == (True, False)


def test_each_language_of_a_translated_book_has_its_own_tables_and_words(tmp_path):
    languages = "[{locale: en, name: English, default: true}, {locale: fr, name: Français}]"
    pages = {
        "index.md": TABLE.format(name="Loot", text="gold") + "\n[[roll loot]]",
        "index.fr.md": TABLE.format(name="Loot", text="or") + "\n[[roll loot]] [[mean d6]]",
    }
    read = build(tmp_path, f"plugins: [rollbook, i18n: {{languages: {languages}}}]", pages)
    assert ">3,5<" in read("fr/index.html")
    for name in ("index.html", "fr/index.html"):
        config = json.loads(re.search("name=\"rollbook\" content='(.*?)'", read(name))[1])
        assert (read(name).count('rollbook.js"'), read(name).count("<rollbook-table")) == (1, 1)
        assert (tmp_path / "site/assets/rollbook" / config["files"]["book"]).is_file()
        assert (tmp_path / "site" / config["scripts"] / "rollbook.js").is_file()


def test_a_book_can_switch_plain_tables_off_and_one_back_on(tmp_path):
    table = TABLE.format(name="A", text="a")
    pages = {"index.md": table, "on.md": table.replace("\n\n", "\n\n<!-- rollbook: on -->\n")}
    read = build(tmp_path, "plugins: [rollbook: {tables: false}]", pages)
    assert ["<rollbook-table" in read(name) for name in ("index.html", "on/index.html")] == [False, True]


HOOK = """
def on_page_context(context, page, **_):
    page.content = page.content.replace("xyzzy word", "a gap")
    if page.meta.get("lock") == "early":
        page.content = "<p>Locked.</p>"

def on_post_page(output, page, **_):
    return "<p>Locked.</p>" if page.meta.get("lock") == "late" else output
"""


def test_what_another_plugin_locks_or_cuts_out_is_nowhere_in_the_site(tmp_path):
    secret = "# Notes\n\nThe xyzzy did it.\n\n[[roll plot]]\n\n"
    pages = {
        "index.md": "# Home\n\nA xyzzy word. [[roll d6]]\n\n" + TABLE.format(name="Loot", text="pizza"),
        "a.md": "# Print\n\n```whole-book\n```",
        "gm.md": "---\npassword: hunter2\n---\n" + secret + TABLE.format(name="Twist", text="xyzzy"),
        "injected.md": "---\npassword: hunter2\ninject_id: all\n---\n"
        + f'<div id="all" markdown>\n{secret}{TABLE.format(name="Turn", text="xyzzy!")}</div>',
        "early.md": "---\nlock: early\n---\n" + secret,
        "late.md": "---\nlock: late\n---\n" + secret,
        "../rules/plot.py": "from rollbook import rule\n@rule\ndef plot(dice):\n    return 'xyzzy'",
        "../hook.py": HOOK,
    }
    (tmp_path / "docs").mkdir()
    read = build(
        tmp_path,
        "plugins: [rollbook, search, encryptcontent]\nhooks: [hook.py]\nmarkdown_extensions: [md_in_html]",
        pages,
        strict=False,
    )
    site = {
        name: lzma.decompress(content) if "/book." in name else content
        for name, content in read_folder(tmp_path / "site").items()
    }
    assert [name for name, content in site.items() if b"xyzzy" in content] == []
    assert "pizza" in read("search/search_index.json")
    assert ("<rollbook-dice" in read("index.html"), "a gap" in read("a/index.html")) == (True, True)
    assert [b"pizza" in content for name, content in site.items() if "/book." in name] == [True]


def test_an_open_table_rolls_on_a_locked_one_only_if_the_book_says_so(tmp_path):
    pages = {
        "index.md": TABLE.format(name="Loot", text="[[roll twist]]"),
        "gm.md": "---\npassword: hunter2\n---\n" + TABLE.format(name="Twist", text="xyzzy"),
    }
    with pytest.raises(AssertionError, match=r"the table 'Loot' rolls on 'Twist', which gm\S* hides"):
        build(tmp_path, "plugins: [search, encryptcontent, rollbook]", pages, strict=False)
    build(
        tmp_path, "plugins: [search, encryptcontent, rollbook: {roll_when_locked: true}]", pages, strict=False
    )
    assert b"xyzzy" in lzma.decompress(next(tmp_path.glob("site/**/book.*.bin")).read_bytes())


def test_only_a_locked_screen_shows_a_locked_table(tmp_path):
    lock, screen = "---\npassword: hunter2\n---\n", "# Screen\n\n```referee-screen\ntables: [clues]\n```"
    pages = {"gm.md": f"{lock}# Clues\n\n| Who |\n| - |\n| The xyzzy |", "index.md": screen}
    settings = "plugins: [search, encryptcontent, rollbook]"
    with pytest.raises(AssertionError, match=r"index.md, line 4: .* 'Clues', which gm.md hides"):
        build(tmp_path, settings, pages, strict=False)
    build(tmp_path, settings, pages | {"index.md": lock + screen}, strict=False)
    assert not any(b"xyzzy" in content for content in read_folder(tmp_path / "site").values())


def test_a_table_keeps_its_name_when_a_plugin_rewords_a_cell(tmp_path):
    pages = {
        "index.md": "[[roll wares]]\n\n```referee-screen\ntables: [wares]\n```",
        "market.md": "# Market\n\n| d2 | Wares |\n| - | - |\n| 1 | Silk |\n| 2 | Salt |",
        "../hook.py": "def on_page_markdown(markdown, **_):\n    return markdown.replace('Salt', 'Sugar')",
    }
    (tmp_path / "docs").mkdir()
    read = build(tmp_path, "plugins: [rollbook]\nhooks: [hook.py]", pages)
    assert "Sugar" in read("index.html")
