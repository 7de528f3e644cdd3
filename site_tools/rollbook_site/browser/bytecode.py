"""Compiles the Python that the browser runs: the libraries, which seldom change, and the engine."""

from importlib.util import find_spec
from pathlib import Path

from rollbook.book.library import GAMES
from rollbook_site.browser import pyodide
from rollbook_site.browser.archive import Files, fingerprint, read_folder, unzipped, zipped
from rollbook_site.browser.cache import cached
from rollbook_site.browser.source import module_name, without_comments

# Networks, terminals, processes, databases, documents and developers' tools: no rule has a use for them.
LEFT_OUT = """
    __hello__ __phello__ _pyrepl antigravity argparse asyncio bdb cProfile cmd compileall concurrent
    configparser ctypes doctest email ftplib http imaplib mailbox modulefinder multiprocessing optparse pdb
    pickletools plistlib poplib profile pstats pyclbr pydoc smtplib socketserver sqlite3 ssl tarfile trace
    unittest wave webbrowser wsgiref xml xmlrpc
"""
STOOD_IN_FOR = ("asyncio.pyc", "pyodide/webloop.pyc", "pyodide/_package_loader.pyc")
# What an East Asian encoding imports. `trimming.py` takes out their tables.
LEFT_OUT_CODECS = b"_multibytecodec"
# What pyodide-build's compiler imports.
COMPILER = ("pyodide_build", "packaging", "platformdirs", "rich")
# Code that holds no rule does without docstrings, asserts and the columns in a traceback.
SMALL = {"PYTHONOPTIMIZE": "2", "PYTHONNODEBUGRANGES": "1"}


def compile_all(engine: Files) -> tuple[Files, Files]:
    """The standard library's bytecode, and the engine's with the text of its rules."""
    from rollbook.exact.lowering.source import OUR_RULES  # Only when the engine has changed.

    stock = unzipped(pyodide.distribution()["python_stdlib.zip"])
    stdlib = {name: source for name, source in stock.items() if name.endswith(".py")}
    libraries = compiled(stdlib | guest("stand_in.py"), SMALL, {})
    quick_start = {"python_stdlib.zip": zipped(libraries)}
    # Odds are worked out from a rule's text, which must compile to the very code that runs.
    holders = (f"{GAMES}.", *OUR_RULES)
    rules = {
        name: without_comments(text) for name, text in engine.items() if module_name(name).startswith(holders)
    }
    others = {name: text for name, text in engine.items() if name not in rules} | guest("rollbook_worker.py")
    engine = rules | compiled(rules, {}, quick_start) | compiled(others, SMALL, quick_start)

    left_out = LEFT_OUT.split()
    libraries = {
        name: code
        for name, code in libraries.items()
        if top_level(name) not in left_out
        and not (top_level(name) == "encodings" and LEFT_OUT_CODECS in code)
    }
    libraries |= dict.fromkeys(STOOD_IN_FOR, libraries.pop("stand_in.pyc"))
    libraries["rollbook_worker.pyc"] = engine.pop("rollbook_worker.pyc")
    return libraries, engine


def compiled(sources: Files, env: dict[str, str], files: Files) -> Files:
    def run_compiler() -> Files:
        packages = list(dict.fromkeys(folder_of(name).parent for name in COMPILER))
        # With this set, bytecode records a hash of its source in place of the time. Zips start at 1980.
        timeless = env | {"SOURCE_DATE_EPOCH": "315532800"}
        made = pyodide.run("compile.py", files | {"sources.zip": zipped(sources)}, timeless, packages)
        return unzipped(made["bytecode.zip"])

    return cached(f"bytecode-{fingerprint(sources, repr(env), pyodide.VERSIONS)}", run_compiler)


def sources_of(package: str) -> Files:
    return {f"{package}/{name}": code for name, code in read_folder(folder_of(package), "*.py").items()}


def guest(name: str) -> Files:
    return {name: (pyodide.GUEST / name).read_bytes()}


def folder_of(package: str) -> Path:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).parent


def top_level(file: str) -> str:
    return module_name(file).partition(".")[0]
