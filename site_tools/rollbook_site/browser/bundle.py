"""Bundles what a book's widgets need with the runtime, in parts that are named by their content."""

import json
import lzma
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from rollbook.book.rule_files import PACKAGE, rule_files
from rollbook.core import language
from rollbook.core.errors import RollbookError
from rollbook_site.browser import playground
from rollbook_site.browser.archive import Files, fingerprint, packed, read_folder, stamp, unpacked, xz
from rollbook_site.browser.assets import ASSETS
from rollbook_site.browser.needs import needed, title_of, unit_of
from rollbook_site.browser.runtime import Runtime, compressed, is_code_of, runtime
from rollbook_site.browser.source import (
    docstrings,
    imports,
    line_reading,
    without_comments,
    without_docstrings,
)
from rollbook_site.browser.trials import Check, Trial, try_out
from rollbook_site.privacy.account import Item

FIRST_ROLL = ("wasm.bin", "stdlib.bin", "engine.bin", "book.bin")
"""These are packed with xz, an ending that some hosts refuse."""


@dataclass(frozen=True)
class Published:
    files: Files
    """The content for each path under the site's root."""
    config: dict[str, Any]
    """What `python.js` needs. It names files by their content, so it ties a page to its own rules."""
    account: list[Item]


def publish(
    rules: Path | None,
    trials: Sequence[Trial],
    given: Mapping[str, Any] = {},
    uses: Mapping[str, str] | None = None,
    ask: Callable[[dict[str, Any]], dict[str, Any]] | None = None,
    checks: Sequence[Check] = (),
) -> Published:
    """Bundle a book's rules.

    `given` is plain data, which `Library` gets as keywords. `uses` names the modules in which the
    widgets look up rules and sheets, each with its reason. `ask` sends a request to the rules on the host.
    """
    shared = runtime()
    own = {f"{PACKAGE}/{name}": (rules / name).read_bytes() for name in rule_files(rules)} if rules else {}
    loading = {"given": given, "language": language.chosen()}
    sources = own | {file: text for file, text in shared.games.items() if file.endswith(".py")}

    def answer(question: str, **more: Any) -> dict[str, Any]:
        reply = ask({"ask": f"privacy.{question}", "trials": trials, **more}) if ask and own else {}
        if "error" in reply:
            raise RollbookError(reply["error"])
        return reply

    uses = uses and {**answer("menus").get("modules", {}), **uses}
    units = needed(sources, uses, loading | {"folder": rules and str(rules)})
    own = {file: without_comments(text) for file, text in own.items() if unit_of(file) in units}
    check_imports(own, shared.modules)
    found = answer("published", modules=sorted(units))
    own, kept = without_notes(own, found.get("summaries", {}))
    account = [*account_of(own, units, found.get("fields", [])), *kept]
    own |= {f"{PACKAGE}/{name}": text.encode() for name, text in found.get("files", {}).items()}
    games = {file: content for file, content in shared.games.items() if unit_of(file) in units}

    parts = parts_of(shared, games, own, loading, trials, checks)
    files = {f"{ASSETS}/licences/{name}": text for name, text in licences().items()}
    paths = {}
    for name, content in sorted(parts.items()):
        role, suffix = name.split(".")
        paths[role] = f"python/{role}.{stamp(content)}.{suffix}"
        files[f"{ASSETS}/{paths[role]}"] = content
    size = sum(len(parts[name]) for name in FIRST_ROLL)
    config = {"edition": fingerprint(*paths.values()), "files": paths, "size": size, "lock": shared.lock}
    if any(request["ask"] == "playground" for _, request in trials):
        config["playground"], more = playground.files()
        files |= {f"{ASSETS}/{path}": content for path, content in more.items()}
    return Published(files, config, account)


def parts_of(
    shared: Runtime,
    games: Files,
    own: Files,
    loading: Mapping[str, Any],
    trials: Sequence[Trial],
    checks: Sequence[Check],
) -> Files:
    engine = shared.engine | {file: code for file, code in games.items() if file.endswith(".pyc")}
    later = shared.later | {file: text for file, text in games.items() if file not in engine}
    contents = {**loading, "parts": {"extras": shared.extras, "later": sorted(later)}}
    book = own | {"contents.json": json.dumps(contents).encode()}
    parts = shared.files | {"book.bin": xz(packed(book)), "later.bin": compressed(packed(later))}
    # The pages' tables are plain data that the host has checked. One that rolls a rule is in its own trial.
    code = json.dumps(contents | {"given": {**loading["given"], "tables": None}})
    loaded = try_out(parts, engine, trials, checks, fingerprint(shared.files, engine, later, own, code))
    # Whatever the rules import as they load, the first roll has to wait for.
    if wanted := [file for file in (*shared.extras, *later) if is_code_of(file, loaded)]:
        rare = unpacked(lzma.decompress(shared.files["extras.bin"])) | later
        engine |= {file: rare[file] for file in wanted}
    return parts | {"engine.bin": compressed(packed(engine))}


def name_of(file: str) -> str:
    return file.removeprefix(f"{PACKAGE}/")


def without_notes(sources: Files, summaries: Mapping[str, list[tuple[int, str]]]) -> tuple[Files, list[Item]]:
    """Only the docstrings that are needed. `summaries` has each rule's line, and any place that shows it."""

    def reader(*attributes: str) -> str:
        lines = ((file, line_reading(text, *attributes)) for file, text in sources.items())
        return next((f"{name_of(file)}, line {line} may read it" for file, line in lines if line), "")

    of_all, of_rules = reader("__doc__", "getdoc"), reader("summary")
    texts, kept = {}, []
    for file, text in sources.items():
        rules = summaries.get(unit_of(file), ())
        why = {line: f"{place} shows it" if place else of_rules for line, place in rules if place or of_rules}
        texts[file] = text if of_all else without_docstrings(text, tuple(why))
        for name, line in docstrings(texts[file]):
            kept.append(Item("docstring", f"{name_of(file)}: {name}", why.get(line, of_all)))
    return texts, kept


def account_of(own: Files, units: Mapping[str, str], data: Sequence[Any]) -> Iterator[Item]:
    yield from (Item("rule file", name_of(file), units[unit_of(file)]) for file in own)
    yield from (Item("game", title_of(u), why) for u, why in units.items() if not u.startswith(PACKAGE))
    for file, modules, fields in data:
        module = next(each for each in modules if each in units)
        yield Item("data file", file, f"{title_of(module)} reads it, and {units[module]}")
        yield from (Item("field", f"{file}: {name}", why) for name, why in reversed(fields.items()))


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
