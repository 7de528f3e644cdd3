"""Bundles what a book's widgets need with the runtime, in parts that are named by their content."""

import json
import lzma
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from rollbook.book.rule_files import PACKAGE, rule_files
from rollbook.core import language
from rollbook.core.errors import RollbookError
from rollbook_site.browser.archive import Files, fingerprint, packed, read_folder, stamp, unpacked, xz
from rollbook_site.browser.assets import ASSETS
from rollbook_site.browser.needs import needed, unit_of
from rollbook_site.browser.runtime import Runtime, compressed, is_code_of, runtime
from rollbook_site.browser.source import imports, without_comments, without_docstrings
from rollbook_site.browser.trials import Trial, try_out

FIRST_ROLL = ("wasm.bin", "stdlib.bin", "engine.bin", "book.bin")
"""These are packed with xz, an ending that some hosts refuse."""


@dataclass(frozen=True)
class Published:
    files: Files
    """The content for each path under the site's root."""
    config: dict[str, Any]
    """What `python.js` needs. It names files by their content, so it ties a page to its own rules."""


def publish(
    rules: Path | None,
    trials: Sequence[Trial],
    given: Mapping[str, Any] = {},
    uses: Collection[str] | None = None,
    ask: Callable[[dict[str, Any]], dict[str, Any]] | None = None,
) -> Published:
    """Bundle a book's rules.

    `given` is plain data, which `library.load` gets as keywords. `uses` names the modules in which the
    widgets look up rules and sheets. `ask` sends a request to the rules on the host.
    """
    shared = runtime()
    own = {f"{PACKAGE}/{name}": (rules / name).read_bytes() for name in rule_files(rules)} if rules else {}
    loading = {"given": given, "language": language.chosen()}
    sources = own | {file: text for file, text in shared.games.items() if file.endswith(".py")}
    units = needed(sources, uses, loading | {"folder": rules and str(rules)})
    own = without_notes({file: text for file, text in own.items() if unit_of(file) in units})
    check_imports(own, shared.modules)
    if ask:
        own |= data_files(
            ask({"ask": "entries.published", "trials": [t for _, t in trials], "modules": sorted(units)})
        )
    games = {file: content for file, content in shared.games.items() if unit_of(file) in units}

    parts = parts_of(shared, games, own, loading, trials)
    files = {f"{ASSETS}/licences/{name}": text for name, text in licences().items()}
    paths = {}
    for name, content in sorted(parts.items()):
        role, suffix = name.split(".")
        paths[role] = f"python/{role}.{stamp(content)}.{suffix}"
        files[f"{ASSETS}/{paths[role]}"] = content
    size = sum(len(parts[name]) for name in FIRST_ROLL)
    config = {"edition": fingerprint(*paths.values()), "files": paths, "size": size, "lock": shared.lock}
    return Published(files, config)


def parts_of(
    shared: Runtime, games: Files, own: Files, loading: Mapping[str, Any], trials: Sequence[Trial]
) -> Files:
    engine = shared.engine | {file: code for file, code in games.items() if file.endswith(".pyc")}
    later = shared.later | {file: text for file, text in games.items() if file not in engine}
    contents = {**loading, "parts": {"extras": shared.extras, "later": sorted(later)}}
    book = own | {"contents.json": json.dumps(contents).encode()}
    parts = shared.files | {"book.bin": xz(packed(book)), "later.bin": compressed(packed(later))}
    # The pages' tables are plain data that the host has checked. One that rolls a rule is in its own trial.
    code = json.dumps(contents | {"given": {**loading["given"], "tables": None}})
    loaded = try_out(parts, engine, trials, fingerprint(shared.files, engine, later, own, code))
    # Whatever the rules import as they load, the first roll has to wait for.
    if wanted := [file for file in (*shared.extras, *later) if is_code_of(file, loaded)]:
        rare = unpacked(lzma.decompress(shared.files["extras.bin"])) | later
        engine |= {file: rare[file] for file in wanted}
    return parts | {"engine.bin": compressed(packed(engine))}


def data_files(reply: Mapping[str, Any]) -> Files:
    if "error" in reply:
        raise RollbookError(reply["error"])
    return {f"{PACKAGE}/{name}": text.encode() for name, text in reply["files"].items()}


def without_notes(sources: Files) -> Files:
    """Docstrings stay if the rules read them."""
    sources = {file: without_comments(text) for file, text in sources.items()}
    if any(b"__doc__" in text or b"getdoc" in text for text in sources.values()):
        return sources
    return {file: without_docstrings(text) for file, text in sources.items()}


def check_imports(sources: Files, modules: frozenset[str]) -> None:
    """Refuse an import that the browser cannot satisfy, even on a path that no trial takes."""
    known = modules | {PACKAGE, *(file.split("/")[1].removesuffix(".py") for file in sources)}
    for file, source in sources.items():
        for line, module in imports(file, source):
            if module.partition(".")[0] not in known:
                raise RollbookError(
                    f"{file}, line {line}: {module} is not available in the browser. A rule can import "
                    "rollbook, the book's other rule files, and the parts of the standard library that "
                    "need no network, terminal or database."
                )


@cache
def licences() -> Files:
    ours = b"".join(
        file.read_binary() for file in distribution("rollbook").files or [] if "licenses" in file.parts
    )
    return read_folder(Path(__file__).with_name("licences")) | {"rollbook.txt": ours}
