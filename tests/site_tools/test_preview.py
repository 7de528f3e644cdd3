"""What one build of a preview keeps for the next, which must never show."""

import pytest
from jinja2 import DictLoader, Environment
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.structure.pages import Page

from rollbook_mkdocs.plugin import RollbookPlugin
from rollbook_mkdocs.templates import Templates
from rollbook_site.browser.archive import read_folder, write_folder

CONFIG = "site_name: Book\ntheme: material\nvalidation: {anchors: warn}\nmarkdown_extensions: [%s]\n"
BOOK = {
    "mkdocs.yml": CONFIG % "",
    "docs/index.md": "# Home\n\n## Part\n\n[Far](other.md#far) is [[mean hit]] -- or so.\n\n```roller\nrule: hit\n```\n",
    "docs/other.md": "# Other\n\n| d2 | Weather |\n| - | - |\n| 1 | Sun |\n| 2 | Rain |\n\n## Far\n",
    "docs/plain.md": '# Plain\n\n--8<-- "note.txt"\n',
    "note.txt": "Old note",
    "rules/game.py": "from rollbook import rule\n@rule\ndef hit(dice):\n    return dice.roll(1, 6).total()\n",
}


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Save some files, and give the site that the preview then builds, with the pages that it converted."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    plugin, render, converted = RollbookPlugin(), Page.render, []
    plugin.load_config({})
    plugin.on_startup(command="serve", dirty=False)
    monkeypatch.setattr(
        Page, "render", lambda page, *rest: (converted.append(page.file.name), render(page, *rest))
    )

    def rebuild(files):
        write_folder(tmp_path, {name: text.encode() for name, text in files.items()})
        converted.clear()
        config = load_config()
        config.plugins["rollbook"] = plugin
        build(config, serve_url="http://127.0.0.1/")
        return read_folder(tmp_path / "site"), sorted(converted)

    yield rebuild
    plugin.on_shutdown()


def test_a_page_is_converted_again_only_when_it_may_come_out_otherwise(save, tmp_path, caplog):
    first, _ = save(BOOK)
    assert save({}) == (first, [])
    site, converted = save({"docs/other.md": BOOK["docs/other.md"].replace("Far", "Near")})
    assert (converted, b"other/#near" in site["search/search_index.json"]) == (["other"], True)
    boosted = save({"docs/plain.md": "---\nsearch: {boost: 7}\n---\n" + BOOK["docs/plain.md"]})[0]
    assert b'"boost":7' in boosted["search/search_index.json"]
    assert "does not contain an anchor '#far'" in caplog.text
    assert b">3.5<" in first["index.html"]
    assert b">4.5<" in save({"rules/game.py": BOOK["rules/game.py"].replace("6", "8")})[0]["index.html"]
    assert b"&ndash; or so" in save({"mkdocs.yml": CONFIG % "smarty"})[0]["index.html"]

    (tmp_path / "docs/other.md").write_text("# Other")
    save({})
    (tmp_path / "docs/other.md").unlink()
    for _ in range(2):
        caplog.clear()
        assert b'href="other.md#far"' in save({})[0]["index.html"]
        assert "is not found among documentation files" in caplog.text


def test_nothing_is_kept_under_an_extension_that_reads_other_files(save):
    save(BOOK | {"mkdocs.yml": CONFIG % "pymdownx.snippets"})
    assert b"New note" in save({"note.txt": "New note"})[0]["plain/index.html"]


def test_a_template_is_compiled_again_for_another_filter():
    templates = Templates()
    for change, text in [(str.upper, "AB"), (str.lower, "ab")]:
        environment = Environment(loader=DictLoader({"page": "{{ 'Ab' | case }}"}), bytecode_cache=templates)
        environment.filters["case"] = change
        assert environment.get_template("page").render() == text
