"""All that we take for granted of Pyodide's insides. After an upgrade, each failure names what to mend."""

import json
import re

import pytest

from rollbook_site.browser import bytecode, encodings, pyodide, trimming, wasm
from rollbook_site.browser.archive import unzipped
from rollbook_site.browser.assets import SOURCE
from rollbook_site.browser.runtime import runtime

LOADER, GLUE, MODULE = "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"


@pytest.fixture(scope="module")
def stock():
    return pyodide.stock()


@pytest.mark.parametrize(
    ("file", "name", "user"),
    [
        (GLUE, "_makeSnapshot", "boot.js"),
        (LOADER, "_loadSnapshot", "boot.js"),
        (LOADER, "createPyodideModule", "boot.js"),
        (LOADER, "instantiateStreaming", "boot.js"),
        (LOADER, "lockFileContents", "worker.js"),
        (LOADER, "jsglobals", "worker.js"),
        (GLUE, "makeMemorySnapshot", "worker.js"),
        (GLUE, "_module", "worker.js"),
        (GLUE, "HEAP8", "worker.js"),
        ("xz-decompress.min.js", "XzReadableStream", "downloads.js"),
    ],
)
def test_a_name_that_the_worker_uses(stock, file, name, user):
    assert name in (SOURCE / "python" / user).read_text(encoding="utf-8"), (
        "We no longer use it. Drop its row."
    )
    is_there = bool(re.search(rf"\b{name}\b", stock[file].decode()))
    assert is_there, f"{file} has no {name}. Mend assets/python/{user}."


def test_the_lock_file_gives_an_abi(stock):
    assert "abi_version" in json.loads(stock["pyodide-lock.json"])["info"], "Mend assemble() in runtime.py."


@pytest.mark.parametrize("file", bytecode.STOOD_IN_FOR)
def test_a_module_that_we_stand_in_for(stock, file):
    stem, files = file.removesuffix(".pyc"), unzipped(stock["python_stdlib.zip"])
    assert {f"{stem}.py", f"{stem}/__init__.py"} & files.keys(), "Mend STOOD_IN_FOR and guest/stand_in.py."


def test_the_glue_binds_its_exports_in_one_place(stock):
    assert len(trimming.BINDINGS.findall(stock[GLUE].decode())) == 1, "Mend BINDINGS in trimming.py."


def test_few_functions_have_their_address_imported():
    imports = wasm.sections(pyodide.distribution()[MODULE])[wasm.IMPORTS]
    names = {name for name, kind in wasm.imports(imports) if kind == wasm.GLOBAL}
    assert 0 < len(names) < 40, "Mend GRAPHICS in trimming.py."


def test_the_wasm_is_laid_out_as_we_read_it(stock):
    """A failure here is for wasm.py, which knows only as much of the format as Pyodide has needed."""
    parts = wasm.sections(stock[MODULE])
    assert wasm.joined(parts) == stock[MODULE]
    assert wasm.vector([wasm.segment(*each) for each in wasm.segments(parts[wasm.DATA])]) == parts[wasm.DATA]
    assert wasm.table(parts[wasm.ELEMENTS])
    assert dict(wasm.imports(parts[wasm.IMPORTS]))


@pytest.mark.parametrize(("finder", "least"), [("of_python", 500_000), ("of_iconv", 100_000)])
def test_the_tables_of_encodings_are_found(stock, monkeypatch, finder, least):
    found, find = [], getattr(encodings, finder)
    monkeypatch.setattr(encodings, finder, lambda *given: found.extend(find(*given)) or [])
    pyodide.trimmed()
    assert least < sum(map(len, found)) < 1.5 * least, f"Mend {finder} in encodings.py."


EXERCISE = b"""
import decimal, hashlib, importlib, json, math, sys, unicodedata, zlib

found = []
for name in sorted(sys.builtin_module_names):
    if not name.startswith(("_codecs_", "_test", "_xx")):
        found.append(sorted(dir(importlib.import_module(name))))
for point in range(0, 0x30000, 7):
    mark = chr(point)
    found.append([unicodedata.name(mark, ""), unicodedata.normalize("NFKC", mark), mark.casefold(), mark.isalpha()])
found += [str(decimal.Decimal(2).ln()), math.gamma(4.5), math.erf(0.3), 1e-7, zlib.crc32(b"dice"), 3**999]
open("out/digest", "w").write(hashlib.sha256(json.dumps(found).encode()).hexdigest())
"""


def test_trimming_the_wasm_changes_nothing_that_python_works_out(optimised_deno):
    script = {"exercise.py": EXERCISE}
    assert pyodide.run("exercise.py", script) == pyodide.run("exercise.py", script | pyodide.stock())


def test_the_download_has_not_grown():
    size = len(runtime().files["wasm.bin"])
    assert size < 2_300_000, "See what trimming.py now misses, or raise this and the speed page's figures."
