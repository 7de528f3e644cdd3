"""The part of the bundle that every book shares, split by whether the first roll waits for it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rollbook_site.browser import pyodide
from rollbook_site.browser.archive import Files, fingerprint, read_folder, xz, zipped
from rollbook_site.browser.bytecode import compile_all, module_name, sources_of, top_level
from rollbook_site.browser.cache import cached

AS_MODULE = b"const module = {}, exports = {}, require = () => {};\n%b\nexport default module.exports;\n"


@dataclass(frozen=True)
class Runtime:
    key: str
    files: Files
    """What the browser downloads."""
    lock: dict[str, Any]
    """Pyodide's lock file, without the packages."""
    extras: dict[str, str]
    """Each module in `extras.xz`, with its file there."""
    modules: frozenset[str]
    """Every top-level name that a rule can import."""


def runtime() -> Runtime:
    icepool, engine = sources_of("icepool"), sources_of("rollbook")
    key = fingerprint(icepool, engine, read_folder(Path(__file__).parent))
    files = cached(f"runtime-{key}", lambda: assemble(*compile_all(icepool, engine)))
    facts = json.loads(files.pop("facts.json"))
    return Runtime(key, files, facts["lock"], facts["extras"], frozenset(facts["modules"]))


def assemble(libraries: Files, engine: Files) -> Files:
    stock = pyodide.distribution()
    loaded, built_in = survey(libraries, engine)
    core = {name: code for name, code in libraries.items() if module_name(name) in loaded}
    extras = {name: code for name, code in libraries.items() if name not in core}
    abi = json.loads(stock["pyodide-lock.json"])["info"]["abi_version"]
    facts = {
        "lock": {"info": {"abi_version": abi}, "packages": {}},
        "extras": {module_name(name): name for name in sorted(extras)},
        "modules": sorted({*map(top_level, libraries | engine), *built_in} - {"asyncio"}),
    }
    return {
        "loader.js": stock["pyodide.mjs"],
        "glue.js": stock["pyodide.asm.mjs"],
        "decoder.js": AS_MODULE % stock["xz-decompress.min.js"],
        "wasm.xz": compressed(stock["pyodide.asm.wasm"]),
        "stdlib.xz": compressed(zipped(core)),
        "engine.xz": compressed(zipped(engine)),
        "extras.xz": compressed(zipped(extras)),
        "facts.json": json.dumps(facts).encode(),
    }


def survey(libraries: Files, engine: Files) -> tuple[list[str], list[str]]:
    """The modules that starting the engine loads, and those built into the interpreter."""
    files = {
        "python_stdlib.zip": zipped(libraries | engine),
        "engine.json": json.dumps(sorted(map(module_name, engine))).encode(),
        "book.zip": book_archive({}, {}),
    }
    found = pyodide.run("survey.py", files)
    return json.loads(found["loaded.json"]), json.loads(found["built-in.json"])


def book_archive(rules: Files, extras: dict[str, str]) -> bytes:
    """What `rollbook_worker.start` takes."""
    contents = json.dumps({"rules": "rules" if rules else None, "extras": extras}).encode()
    return zipped({f"rules/{name}": source for name, source in rules.items()} | {"contents.json": contents})


def compressed(content: bytes) -> bytes:
    return cached(f"xz-{fingerprint(content)}", lambda: {"xz": xz(content)})["xz"]
