"""The cache, and the files that every book shares."""

import lzma
import os
from concurrent.futures import ThreadPoolExecutor
from subprocess import CompletedProcess

import pytest

from rollbook.core.errors import RollbookError
from rollbook_site.browser import cache, pyodide
from rollbook_site.browser.archive import unzipped
from rollbook_site.browser.runtime import runtime


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLBOOK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_an_entry_is_made_once(empty_cache):
    assert cache.cached("key", lambda: {"a": b"first"}) == {"a": b"first"}
    assert cache.cached("key", lambda: {"a": b"second"}) == {"a": b"first"}


@pytest.mark.parametrize("damage", [lambda data: data[:40], lambda data: data.replace(b"first", b"fir5t")])
def test_a_damaged_entry_is_made_again(empty_cache, damage):
    cache.store("key", {"a": b"first"})
    [entry] = empty_cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.cached("key", lambda: {"a": b"second"}) == {"a": b"second"}


def test_a_full_cache_drops_what_was_used_longest_ago(empty_cache, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 2500)
    for age, key in enumerate(["used", "unused"]):
        cache.store(key, {"a": bytes(1000)})
        os.utime(empty_cache / f"{key}.entry", (age, age))
    cache.load("used")
    cache.store("new", {"a": bytes(1000)})
    assert sorted(path.stem for path in empty_cache.iterdir()) == ["new", "used"]


def test_builds_at_once_see_only_whole_entries(empty_cache):
    files = {"a": bytes(300_000)}

    def store_and_load(_):
        cache.store("key", files)
        return cache.load("key")

    with ThreadPoolExecutor(4) as builds:
        assert all(found == files for found in builds.map(store_and_load, range(40)))


def test_a_cache_that_cannot_be_written_says_how_to_move_it(empty_cache):
    empty_cache.write_text("a file, not a folder")
    with pytest.raises(RollbookError, match="ROLLBOOK_CACHE"):
        cache.store("key", {})


def test_a_failed_download_says_that_the_first_build_needs_a_network(empty_cache, monkeypatch):
    deno = pyodide.deno
    monkeypatch.setattr(
        pyodide, "deno", lambda folder, _, *packages: deno(folder, "run", "--cached-only", *packages)
    )
    with pytest.raises(RollbookError, match="first build needs a network"):
        runtime()


def test_a_download_that_differs_from_the_release_is_refused_and_not_kept(empty_cache, monkeypatch):
    def download(folder, *_):
        (folder / "pyodide.mjs").write_text("something else")
        return CompletedProcess([], 0)

    monkeypatch.setattr(pyodide, "deno", download)
    with pytest.raises(RollbookError, match=r"pyodide\.mjs is not the file"):
        runtime()
    assert not empty_cache.exists()


def test_a_deno_that_cannot_run_says_how_to_mend_it(tmp_path, monkeypatch):
    (tmp_path / "deno").write_text("not a program")
    monkeypatch.setattr(pyodide, "find_deno_bin", lambda: tmp_path / "deno")
    with pytest.raises(RollbookError, match=r"^Deno.*does not run here.*pip install"):
        pyodide.deno(tmp_path, "cache")


def test_deno_trusts_the_systems_certificates(tmp_path, monkeypatch):
    monkeypatch.delenv("DENO_TLS_CA_STORE", raising=False)
    done = pyodide.deno(tmp_path, "eval", "console.log(Deno.env.get('DENO_TLS_CA_STORE'))")
    assert "system" in done.stdout.strip().split(",")


def test_a_failure_in_pyodide_is_one_sentence():
    quick_start = {"python_stdlib.zip": lzma.decompress(runtime().files["stdlib.bin"])}
    with pytest.raises(RollbookError, match=r"\A[^\n]*ZeroDivisionError[^\n]*\Z"):
        pyodide.run("bad.py", quick_start | {"bad.py": b"1 / 0"})


def test_the_first_roll_waits_for_neither_the_exact_engine_nor_rare_modules():
    shared = runtime()
    first = unzipped(lzma.decompress(shared.files["stdlib.bin"]))
    assert "json/__init__.pyc" in first
    assert "fractions.pyc" in shared.engine
    assert {"statistics.pyc", "encodings/koi8_r.pyc"} <= set(shared.extras)
    assert {"difflib.pyc", "rollbook/notation/meaning.py"} <= set(shared.later)
    assert [file for file in shared.engine if "/exact/" in file or file.endswith(".py")] == []
    assert not {*shared.extras, *shared.later} & {*first, *shared.engine}


def test_the_engine_made_afresh_is_the_same_and_no_bytecode_names_a_folder(monkeypatch, optimised_deno):
    usual, load = runtime(), cache.load

    def unless_ours(key):
        files = load(key)
        is_ours = key.startswith("runtime-") or any(name.startswith("rollbook/") for name in files or ())
        return None if is_ours else files

    monkeypatch.setattr(cache, "load", unless_ours)
    assert runtime() == usual
    for content in (
        lzma.decompress(usual.files["stdlib.bin"]),
        *usual.engine.values(),
        *usual.later.values(),
    ):
        assert os.fsencode(pyodide.GUEST.parents[3]) not in content
