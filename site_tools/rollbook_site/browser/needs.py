"""Which of a book's rule files, and which of our games, its widgets need. Nothing else is published."""

import json
import subprocess
import sys
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from rollbook.book.library import GAMES
from rollbook.book.rule_files import PACKAGE
from rollbook.core.errors import RollbookError
from rollbook_site.browser.archive import Files, fingerprint
from rollbook_site.browser.source import imports, module_name

Graph = Mapping[str, Collection[str]]


def unit_of(file: str) -> str:
    """What is published whole or not at all: one of a book's modules, or one of our games."""
    return _unit(module_name(file))


def _unit(module: str) -> str:
    return ".".join(module.split(".")[:3]) if module.startswith(f"{GAMES}.") else module


def title_of(unit: str) -> str:
    """A rule file by its path in the rules folder, or a game by its name."""
    return (
        f"{unit.partition('.')[2].replace('.', '/')}.py" if unit.startswith(PACKAGE) else unit.split(".")[-1]
    )


def needed(sources: Files, uses: Mapping[str, str] | None, loading: Mapping[str, Any]) -> dict[str, str]:
    """The units in `uses`, those that they import, and those that fill a slot or change a value in them.

    Each has its reason, there and here. `loading` is what `changes.py` needs in order to load the rules.
    """
    imported = import_graph(sources)
    starts = dict.fromkeys(imported, "") if uses is None else {_unit(name): uses[name] for name in uses}
    roots = {unit: why for unit, why in starts.items() if unit in imported}
    needs, found = graph(sources, loading, reached(imported, roots)), dict(roots)
    for unit in (waiting := list(roots)):
        for other in sorted(needs[unit] - found.keys()):
            how = "{} imports it" if other in imported[unit] else "it adds to {}"
            roots[other] = roots[unit]
            found[other] = f"{how.format(title_of(unit))}, and {roots[unit]}"
            waiting.append(other)
    return found


def graph(sources: Files, loading: Mapping[str, Any], known: Collection[str] = ()) -> dict[str, set[str]]:
    """For each unit, those that it imports and those that change it, if they are not among the `known`."""
    imported = import_graph(sources)
    # A file can change only what it imports.
    suspects = [unit for unit in imported if unit not in known and unit.startswith(PACKAGE)]
    reach = {unit: others for unit in suspects if (others := reached(imported, [unit])[:-1])}
    needs = {unit: set(others) for unit, others in imported.items()}
    if reach:
        subclasses = any(b"__subclasses__" in source for source in sources.values())
        job = {"order": reached(imported, reach), "reach": reach, "subclasses": subclasses, **loading}
        for changer, changed in changes(json.dumps(job), fingerprint(sources)):
            needs[changed].add(changer)
    return needs


def import_graph(sources: Files) -> Graph:
    """What each unit imports. A rule file may call its neighbour `helpers` or `rules.helpers`."""
    graph: dict[str, set[str]] = {unit_of(file): set() for file in sources}
    for file, source in sources.items():
        unit = unit_of(file)
        names = [name for _, name in imports(file, source)]
        if unit.startswith(PACKAGE):
            names += [f"{PACKAGE}.{n}" for n in names if n.partition(".")[0] not in sys.stdlib_module_names]
        for parts in (name.split(".") for name in [unit, *names]):
            graph[unit] |= {".".join(parts[: end + 1]) for end in range(len(parts))} & graph.keys() - {unit}
    return graph


def reached(graph: Graph, starts: Iterable[str]) -> list[str]:
    """All that can be reached, each after those that it leads to."""
    seen: set[str] = set()
    order = []

    def visit(unit: str) -> None:
        if unit not in seen:
            seen.add(unit)
            for other in sorted(graph[unit]):
                visit(other)
            order.append(unit)

    for start in starts:
        visit(start)
    return order


@lru_cache(maxsize=1)
def changes(job: str, _version: str) -> list[tuple[str, str]]:
    """Each file that changes another. A preview asks again only when the rules have a new version."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("changes.py"))]
    done = subprocess.run(command, input=job.encode(), capture_output=True, check=False)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RollbookError(f"A rule file does not load without others that it does not import. {cause}")
    return list(json.loads(done.stdout))
