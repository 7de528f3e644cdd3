"""Whole builds, and `mkdocs serve`."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest

MKDOCS = [sys.executable, "-m", "mkdocs"]
QUIET = os.environ | {"NO_MKDOCS_2_WARNING": "1", "SOURCE_DATE_EPOCH": "0"}


@pytest.fixture
def book(rollbook, tmp_path):
    rollbook("new", "mine")
    return tmp_path / "mine"


def build(book, *options):
    return subprocess.run([*MKDOCS, "build", *options], cwd=book, env=QUIET, capture_output=True, text=True)


def site(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_two_builds_are_identical_and_publish_nothing_private(book):
    (book / "rules/notes.txt").write_text("my secret plans")
    (book / "private.py").write_text("'my secret plans'")
    assert [build(book, "--strict", "-d", name).returncode for name in ("one", "two")] == [0, 0]
    one = site(book / "one")
    assert b"Roll two d6 and add your skill" in one["search/search_index.json"]
    assert b"Exactly" not in one["search/search_index.json"]
    assert b"Exactly" in one["index.html"]
    assert one == site(book / "two")
    assert not [name for name, content in one.items() if b"secret plans" in content or bytes(book) in content]


def test_a_wrong_fence_fails_even_a_quiet_build_with_its_true_line(book):
    (book / "docs/more.md").write_text("---\ntitle: More\n---\n\n# More\n\n```odds\nrule: acton\n```\n")
    done = build(book, "--quiet")
    assert done.returncode == 1
    assert "more.md, line 8: There is no rule 'acton'. Did you mean 'action'?" in done.stderr
    assert "Traceback" not in done.stderr


def test_an_import_that_the_browser_lacks_fails_the_build(book):
    game = book / "rules/game.py"
    game.write_text("import yaml\n" + game.read_text(encoding="utf-8"), encoding="utf-8")
    assert "rules/game.py, line 1: yaml is not available in the browser" in build(book).stderr


def test_an_existing_site_keeps_its_own_fences_and_its_rules_folder_is_not_copied(book):
    (book / "rules").rename(book / "docs/code")
    (book / "docs/code/notes.txt").write_text("private")
    (book / "mkdocs.yml").write_text(
        "site_name: Old\nplugins: [search, {rollbook: {rules: docs/code}}]\nmarkdown_extensions:\n  - footnotes\n"
        "  - pymdownx.superfences:\n      custom_fences:\n        - {name: claim, class: mine,"
        " format: !!python/name:pymdownx.superfences.fence_div_format ''}\n"
    )
    (book / "docs/old.md").write_text("A[^1]\n\n[^1]: B\n\n```claim\nnot ours\n```\n\n[[mean 2d6]]\n")
    assert build(book, "--strict").returncode == 0
    built = site(book / "site")
    assert re.search(rb'(?s)<div class="mine">not ours.*>7</span>.*class="footnote"', built["old/index.html"])
    assert not [name for name in built if name.startswith("code/")]


def test_serve_follows_a_saved_rule_or_template_and_outlives_a_broken_rule(book):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def page_with(text):
        for _ in range(900):
            with suppress(OSError), build_opener(ProxyHandler({})).open(f"http://{address}/") as response:
                if text in (page := response.read().decode()):
                    return page
            time.sleep(0.1)
        pytest.fail(f"The page never showed {text!r}")

    rules = book / "rules/game.py"
    (book / "rules").rename(book / "later")
    (book / "docs/.theme").mkdir()
    template = book / "docs/.theme/main.html"
    template.write_text('{% extends "base.html" %}{% block footer %}Old foot{% endblock %}')
    edit(book / "mkdocs.yml", "  name: material", "  name: material\n  custom_dir: docs/.theme")
    with subprocess.Popen([*MKDOCS, "serve", "-q", "-a", address], cwd=book, env=QUIET) as server:
        try:
            page_with("There is no rule")
            (book / "later").rename(book / "rules")
            edit(book / "docs/index.md", "Taking", "Take")
            first = page_with("72.2%</span>")  # 26 throws of 36 reach 6.
            edit(rules, "PARTIAL = 7", "PARTIAL = 8")
            second = page_with("58.3%</span>")
            edit(rules, "FULL = 10", "FULL = = 10")
            page_with("rules/game.py, line 8")
            edit(rules, "FULL = = 10", "FULL = 10")
            assert "Old foot" in page_with("58.3%</span>")
            edit(template, "Old", "New")
            page_with("New foot")
        finally:
            server.terminate()
    assert len({re.search(r"book\.\w+\.bin", page)[0] for page in (first, second)}) == 2
    assert "webmanifest" not in first
