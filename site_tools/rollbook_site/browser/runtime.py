"""The part of the bundle that every book shares: Pyodide, and bytecode for the engine and its imports."""

import json
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rollbook_site.browser import pyodide
from rollbook_site.browser.archive import Files, fingerprint, read_folder, unzipped, xz, zipped
from rollbook_site.browser.cache import cached

# Networks, terminals, processes, databases, documents and developers' tools: no rule has a use for them.
LEFT_OUT = {
    *(
        "__hello__",
        "__phello__",
        "_pyrepl",
        "antigravity",
        "argparse",
        "bdb",
        "cProfile",
        "cmd",
        "compileall",
    ),
    *("configparser", "ctypes", "doctest", "email", "ftplib", "http", "imaplib", "mailbox", "modulefinder"),
    *("multiprocessing", "optparse", "pdb", "pickletools", "plistlib", "poplib", "profile", "pstats"),
    *("pyclbr", "pydoc", "smtplib", "socketserver", "sqlite3", "tarfile", "trace", "unittest", "wave"),
    *("webbrowser", "wsgiref", "xml", "xmlrpc"),
}
# What pyodide-build's compiler imports.
COMPILER = ("pyodide_build", "packaging", "platformdirs", "rich")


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
    """Every top-level name that can be imported."""


def runtime() -> Runtime:
    engine, icepool = sources("rollbook"), sources("icepool")
    engine["rollbook_worker.py"] = (pyodide.GUEST / "rollbook_worker.py").read_bytes()
    key = fingerprint(
        engine, icepool, read_folder(pyodide.GUEST), pyodide.VERSIONS, Path(__file__).read_bytes()
    )
    files = cached(f"runtime-{key}", lambda: assemble(engine, icepool))
    facts = json.loads(files.pop("facts.json"))
    return Runtime(key, files, facts["lock"], facts["extras"], frozenset(facts["modules"]))


def assemble(engine_sources: Files, icepool_sources: Files) -> Files:
    stock = pyodide.distribution()
    stdlib = {
        name: code for name, code in unzipped(stock["python_stdlib.zip"]).items() if name.endswith(".py")
    }
    libraries = bytecode(stdlib | icepool_sources, {"PYTHONOPTIMIZE": "2"}, {})
    # The engine keeps its docstrings, since it shows those of the bundled rules.
    engine = bytecode(engine_sources, {}, {"python_stdlib.zip": zipped(libraries)})
    libraries = {name: code for name, code in libraries.items() if top_level(name) not in LEFT_OUT}

    found = survey(libraries, engine)
    loaded = set(json.loads(found["loaded.json"]))
    core = {name: code for name, code in libraries.items() if module_name(name) in loaded}
    extras = {name: code for name, code in libraries.items() if name not in core}
    facts = {
        "lock": {
            "info": {"abi_version": json.loads(stock["pyodide-lock.json"])["info"]["abi_version"]},
            "packages": {},
        },
        "extras": {module_name(name): name for name in sorted(extras)},
        "modules": sorted({*map(top_level, libraries | engine), *json.loads(found["built-in.json"])}),
    }
    return {
        "loader.js": stock["pyodide.mjs"],
        "glue.js": stock["pyodide.asm.mjs"],
        "decoder.js": as_module(stock["xz-decompress.min.js"]),
        "wasm.xz": compressed(stock["pyodide.asm.wasm"]),
        "stdlib.xz": compressed(zipped(core)),
        "engine.xz": compressed(zipped(engine)),
        "extras.xz": compressed(zipped(extras)),
        "facts.json": json.dumps(facts).encode(),
    }


def bytecode(sources: Files, env: dict[str, str], files: Files) -> Files:
    def compile_sources() -> Files:
        packages = list(dict.fromkeys(folder_of(name).parent for name in COMPILER))
        # With this set, bytecode records a hash of its source in place of the time. Zips start at 1980.
        timeless = env | {"SOURCE_DATE_EPOCH": "315532800"}
        made = pyodide.run("compile.py", files | {"sources.zip": zipped(sources)}, timeless, packages)
        return unzipped(made["bytecode.zip"])

    return cached(f"bytecode-{fingerprint(sources, repr(env), pyodide.VERSIONS)}", compile_sources)


def survey(libraries: Files, engine: Files) -> Files:
    files = {
        "python_stdlib.zip": zipped(libraries | engine),
        "engine.json": json.dumps(sorted(map(module_name, engine))).encode(),
        "book.zip": book_archive({}, {}),
    }
    return pyodide.run("survey.py", files)


def book_archive(rules: Files, extras: dict[str, str]) -> bytes:
    """What `rollbook_worker.start` takes."""
    contents = json.dumps({"rules": "rules" if rules else None, "extras": extras}).encode()
    return zipped({f"rules/{name}": source for name, source in rules.items()} | {"contents.json": contents})


def compressed(content: bytes) -> bytes:
    return cached(f"xz-{fingerprint(content)}", lambda: {"xz": xz(content)})["xz"]


def as_module(common_js: bytes) -> bytes:
    return (
        b"const module = {}, exports = {}, require = () => {};\n%b\nexport default module.exports;\n"
        % common_js
    )


def sources(package: str) -> Files:
    return {f"{package}/{name}": code for name, code in read_folder(folder_of(package), "*.py").items()}


def folder_of(package: str) -> Path:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).parent


def module_name(file: str) -> str:
    return file.removesuffix(".pyc").removesuffix("/__init__").replace("/", ".")


def top_level(file: str) -> str:
    return module_name(file).partition(".")[0]
