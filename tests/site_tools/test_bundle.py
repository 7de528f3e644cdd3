"""What a build publishes for the browser, and what it refuses."""

import json
import lzma
import re
import struct

import pytest

from rollbook.core.errors import RollbookError
from rollbook_site.browser import head, publish, pyodide, scripts, write_offline
from rollbook_site.browser.archive import read_folder, unpacked, write_folder

RULE = """\
from rollbook import Dice, rule

@rule
def luck(dice: Dice) -> int:
    {body}
"""
ROLL = {"ask": "roll", "rule": "luck", "inputs": {}, "seed": 1}


@pytest.fixture
def rules(tmp_path):
    def write(body="return dice.roll(1, 6).total()"):
        write_folder(tmp_path / "rules", {"game.py": RULE.format(body=body).encode()})
        return tmp_path / "rules"

    return write


def test_only_rule_files_are_published(rules):
    write_folder(rules(), {"notes.txt": b"secret", ".draft.py": b"secret", "more/tables.py": b""})
    published = publish(rules(), [])
    book = unpacked(lzma.decompress(published.files[f"assets/rollbook/{published.config['files']['book']}"]))
    assert sorted(book) == ["contents.json", "rules/game.py", "rules/more/tables.py"]


def test_a_changed_rule_renames_only_the_book_and_the_edition(rules):
    before, after = (publish(rules(f"return {number}"), []).config for number in (1, 2))
    assert before["edition"] != after["edition"]
    assert [role for role, path in after["files"].items() if before["files"][role] != path] == ["book"]


def test_an_unchanged_build_is_identical_and_runs_nothing(rules, monkeypatch):
    first = publish(rules(), [("index.md", ROLL)])
    monkeypatch.delattr(pyodide, "deno")
    assert publish(rules(), [("index.md", ROLL)]) == first


def test_a_changed_table_is_published_with_no_new_trial(rules, monkeypatch):
    first = publish(rules(), [("index.md", ROLL)])
    monkeypatch.delattr(pyodide, "deno")
    second = publish(rules(), [("index.md", ROLL)], {"tables": []})
    assert second.config["edition"] != first.config["edition"]


def test_every_licence_is_published():
    files = publish(None, []).files
    listed = re.findall(r"([\w-]+)\.txt", files["assets/rollbook/licences/README.txt"].decode())
    assert {"pyodide", "python", "rollbook", "zstd", "libffi", "expat", "mpdecimal", "emscripten"} < set(
        listed
    )
    for name in listed:
        assert len(files[f"assets/rollbook/licences/{name}.txt"]) > 1000


@pytest.mark.parametrize(
    "line", ["import numpy", "from yaml import load", "import sqlite3", "import asyncio"]
)
def test_an_import_that_the_browser_lacks_names_its_line(rules, line):
    with pytest.raises(RollbookError, match=rf"rules/game\.py, line 5: {line.split()[1]} is not available"):
        publish(rules(line), [])


def test_a_rule_can_import_its_neighbours_and_rare_modules(rules):
    folder = rules("import statistics, helper, rules.helper; return len('a'.encode('koi8-r'))")
    (folder / "helper.py").write_text("import graphlib")
    publish(folder, [("index.md", ROLL)])


SOURCE_OF_RULES = """\
import inspect, linecache
from rollbook import notation
from rollbook.games.starcluster import resolution

def codes(code):
    return [code, *(each for inner in code.co_consts if inspect.iscode(inner) for each in codes(inner))]

def own(dice):  # A comment, which must not move the code.
    return "é#", 1  # Nor this.

def check():
    for function in (own, notation("2d6").function, inspect.unwrap(resolution.starpool)):
        code = function.__code__
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
        assert code in codes(compile(text, "", "exec")), function
        assert f"def {code.co_name}(" in inspect.getsource(function), function
    return 1
"""


def test_the_browser_finds_the_text_that_each_rule_was_compiled_from(rules):
    folder = rules("import sources; return sources.check()")
    (folder / "sources.py").write_text(SOURCE_OF_RULES, encoding="utf-8")
    publish(folder, [("index.md", ROLL)])


def test_a_restored_worker_works_out_some_odds_unless_that_would_take_a_download(rules):
    body = """import json, rollbook_worker as worker
    worker.restore()
    assert not worker.warm_a_little()
    worker.PARTS.read("rollbook/exact/__init__.pyc")
    worker.restore()
    *_, reply = worker.WARMING[0]
    assert "statistics.pyc" not in worker.PARTS.files
    return len(json.loads(reply)["html"])"""
    publish(rules(body), [("index.md", ROLL)], {"games": []})


def test_a_failed_trial_names_its_place(rules):
    trials = [("a.md, line 1", {"ask": "list"}), ("b.md, line 7", ROLL)]
    with pytest.raises(RollbookError, match=r"^b\.md, line 7: .*game\.py, line 5: ZeroDivisionError"):
        publish(rules("return 1 // 0"), trials)


def test_a_missing_submodule_fails_its_trial(rules):
    with pytest.raises(RollbookError, match=r"^index\.md: .*json\.missing"):
        publish(rules("import json.missing"), [("index.md", ROLL)])


@pytest.mark.parametrize(
    ("base", "root"), [("", "./"), (".", "./"), ("../..", "../../"), ("../../", "../../"), ("/", "/")]
)
def test_the_head_leads_to_the_root(base, root):
    html = head(publish(None, []), scripts(), base, widgets=True, offline=True)
    assert f'Worker("{root}{scripts().folder}/python/worker.js"' in html
    assert f'href="{root}manifest.webmanifest"' in html


def test_a_preview_page_with_no_widget_gets_only_the_config():
    assert set(
        re.findall(r"<(\w+)", head(publish(None, []), scripts(), "", widgets=False, offline=False))
    ) == {"meta"}


def test_the_service_worker_changes_with_any_page_and_only_then(tmp_path):
    def script_for(text):
        write_folder(tmp_path, {"index.html": text, ".nojekyll": b"", "theme.js.map": b""})
        write_offline(tmp_path, "Book")
        return (tmp_path / "service-worker.js").read_text()

    assert script_for(b"one") == script_for(b"one") != script_for(b"two")
    assert not re.search(r"nojekyll|theme\.js", script_for(b"one"))


def test_the_manifest_names_the_book_and_its_icons(tmp_path):
    write_offline(tmp_path, 'The "Book"')
    site = read_folder(tmp_path)
    manifest = json.loads(site["manifest.webmanifest"])
    assert manifest["name"] == 'The "Book"'
    [icon] = manifest["icons"]
    assert struct.unpack_from(">II", site[icon["src"]], 16) == (512, 512)


def test_a_books_own_icon_stays_and_a_large_download_is_not_copied(tmp_path):
    files = {"index.html": b"<a href=book.pdf></a><a href=map.pdf></a>", "map.pdf": b""}
    write_folder(tmp_path, files | {"assets/rollbook/icon.png": b"mine", "book.pdf": bytes(10_000_001)})
    write_offline(tmp_path, "Book")
    site = read_folder(tmp_path)
    assert site["assets/rollbook/icon.png"] == b"mine"
    assert re.findall(rb"\w+\.pdf", site["service-worker.js"]) == [b"map.pdf"]


def test_only_what_links_lead_to_is_copied_for_offline_use(tmp_path):
    linked = {
        "index.html": """<a href="a/#top">secret.pdf</a> <img srcset="1.png 1x, 2.png 2x" alt="secret.png">
            <a href='https://example.com/game/b.html?x=1'></a> <a href="https://example.org/game/secret.pdf">
            <!-- <a href="secret.pdf"> --> <code>&lt;a href="secret.pdf"&gt; url(secret.png)</code>""",
        "a/index.html": '<a href="../%C3%A9p%C3%A9e%20&amp;%20co.pdf"><p style="background: url(/game/3.png)">',
        "b.html": "<style>p { background: url('4.png') }</style><video poster=5.png>",
        "css/own.css": 'p { src: url("../font.woff2") }',
        "js/own.js": 'fetch("data/names.json")',
        "search/search_index.json": '{"docs": [{"location": "found/#a", "text": "secret.pdf"}]}',
        "sitemap.xml": "<loc>https://example.com/game/gm/</loc>",
    }
    linked |= dict.fromkeys(["épée & co.pdf", "font.woff2", "data/names.json", "found/index.html"], "")
    linked |= {f"{number}.png": "" for number in range(1, 6)}
    unlinked = {
        "secret.pdf": "",
        "secret.png": "",
        "a/1.png": "",
        "gm/index.html": '<a href="../secret.pdf">',
    }
    write_folder(tmp_path, {name: text.encode() for name, text in (linked | unlinked).items()})
    write_offline(tmp_path, "Book", "https://example.com/game/")
    paths = json.loads(re.search(r'"paths": (\[.*?\])', (tmp_path / "service-worker.js").read_text())[1])
    assert set(paths) == {*linked, "manifest.webmanifest", "assets/rollbook/icon.png"}
