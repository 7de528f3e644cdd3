"""The part of the bundle that every book shares, split by whether the first roll waits for it."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rollbook.book.library import GAMES
from rollbook_site.browser import pyodide
from rollbook_site.browser.archive import Files, fingerprint, packed, read_folder, unzipped, xz, zipped
from rollbook_site.browser.bytecode import compile_all, sources_of, top_level
from rollbook_site.browser.cache import cached
from rollbook_site.browser.needs import unit_of
from rollbook_site.browser.source import imports, module_name

AS_MODULE = b"const module = {}, exports = {}, require = () => {};\n%b\nexport default module.exports;\n"


@dataclass(frozen=True)
class Runtime:
    files: Files
    """What the browser downloads for any book."""
    engine: Files
    """The bytecode that a roll needs, less that which starts Python, so that it can come while that runs."""
    later: Files
    """What only odds and errors need: the rest of the engine, its rules' text, and what those import."""
    games: Files
    """Our games' bytecode and text."""
    extras: list[str]
    """The rest of the standard library, which is in `extras.bin`."""
    lock: dict[str, Any]
    """Pyodide's lock file, without the packages."""
    modules: frozenset[str]
    """Every top-level name that a rule can import."""


def runtime() -> Runtime:
    engine = sources_of("rollbook")
    key = fingerprint(engine, read_folder(Path(__file__).parent))
    files = cached(f"runtime-{key}", lambda: assemble(engine))
    facts = json.loads(files.pop("facts.json"))
    first, later, games = (unzipped(files.pop(f"{name}.zip")) for name in ("engine", "later", "games"))
    return Runtime(files, first, later, games, facts["extras"], facts["lock"], frozenset(facts["modules"]))


def assemble(sources: Files) -> Files:
    stock = pyodide.distribution()
    libraries, engine = compile_all(sources)
    for_start, for_rolls, for_all, built_in = survey(libraries | engine, sources)
    games = {file: engine.pop(file) for file in list(engine) if unit_of(file).startswith(f"{GAMES}.")}
    core = {file: code for file, code in libraries.items() if is_code_of(file, for_start)}
    rest = {file: code for file, code in (libraries | engine).items() if file not in core}
    first = {file: rest.pop(file) for file in list(rest) if is_code_of(file, for_rolls)}
    later = {file: code for file, code in rest.items() if file in engine or is_code_of(file, for_all)}
    extras = {file: code for file, code in rest.items() if file not in later}
    public = [name for name in built_in if not name.startswith("_")]
    abi = json.loads(stock["pyodide-lock.json"])["info"]["abi_version"]
    facts = {
        "lock": {"info": {"abi_version": abi}, "packages": {}},
        "extras": sorted(extras),
        "modules": sorted({*map(top_level, libraries | engine), *public} - {"asyncio"}),
    }
    return {
        "loader.js": stock["pyodide.mjs"],
        "glue.js": stock["pyodide.asm.mjs"],
        "decoder.js": AS_MODULE % stock["xz-decompress.min.js"],
        "wasm.bin": compressed(stock["pyodide.asm.wasm"]),
        "stdlib.bin": compressed(zipped(core)),
        "extras.bin": compressed(packed(extras)),
        "engine.zip": zipped(first),
        "later.zip": zipped(later),
        "games.zip": zipped(games),
        "facts.json": json.dumps(facts).encode(),
    }


def survey(bytecode: Files, sources: Files) -> list[set[str]]:
    """The modules loaded to start, those to roll, all that the engine can load, and those built in."""
    engine = sorted(map(module_name, sources))
    rolling = [module for module in engine if not module.startswith("rollbook.exact")]
    imported = sorted({name for file, text in sources.items() for _, name in imports(file, text)})
    files = {
        "python_stdlib.zip": zipped(bytecode),
        "groups.json": json.dumps([["rollbook_worker"], rolling, engine + imported]).encode(),
    }
    return list(map(set, json.loads(pyodide.run("survey.py", files)["found.json"])))


def is_code_of(file: str, modules: Collection[str]) -> bool:
    return file.endswith(".pyc") and module_name(file) in modules


def compressed(content: bytes) -> bytes:
    return cached(f"xz-{fingerprint(content)}", lambda: {"xz": xz(content)})["xz"]
