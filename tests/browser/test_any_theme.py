"""A theme of the author's own, which knows nothing of ours, on a book whose pages are in `rules`."""

import pytest
from playwright.sync_api import expect

from browser.books import build
from rollbook_site.look.themes import with_assets

FILES = {
    "mkdocs.yml": 'site_name: A\ndocs_dir: rules\nplugins: [rollbook]\ntheme: {name: null, custom_dir: bare, color: "rgb(10, 20, 30)"}',
    "bare/main.html": '<!doctype html><link rel="icon" href="data:,"><title>A</title>{{ page.content }}',
    "rules/index.md": "# Sky\n\n| d2 | Sky |\n|-|-|\n| 1-2 | Fog |\n\n![Map](map.svg)",
    "rules/map.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "rules/secret.py": "PLOT = 1",
}


def test_widgets_work_and_pictures_are_published(page, serve, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    url = serve(tmp_path / "site")
    build(tmp_path, tmp_path / "site", url)
    assert [(tmp_path / "site" / name).exists() for name in ("map.svg", "secret.py")] == [True, False]
    page.goto(url)
    page.get_by_role("button", name="Roll").click()
    expect(page.locator(".rb-result")).to_contain_text("Fog")
    expect(page.locator(".rb-landed")).to_have_css("display", "flex")


@pytest.mark.parametrize("kind", ["", ' type="module"'])
def test_the_script_is_loaded_once_and_as_a_module(kind):
    own = f'<head><link href="../a/rollbook.css"></head><rollbook-tap><script src="../a/rollbook.js"{kind}></script>'
    page = with_assets(own, "../a/rollbook.js", "../a/rollbook.css")
    assert [page.count(part) for part in ("rollbook.js", "rollbook.css", 'type="module"')] == [1, 1, 1]
