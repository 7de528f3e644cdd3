"""`rollbook diff`: what a change did to the book's odds. The old book is unpacked and read elsewhere."""

import io
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from argparse import Namespace
from collections import Counter
from contextlib import suppress
from pathlib import Path

from markdown import Markdown
from pymdownx.snippets import SnippetExtension  # type: ignore[import-untyped]

from rollbook.book.figures import Figure
from rollbook.core.errors import clip
from rollbook_site import project
from rollbook_site.book import ENGINE
from rollbook_site.cli.progress import Progress
from rollbook_site.contents import sources
from rollbook_site.differences import Change, Figures, changes, unmatched, written
from rollbook_site.fences import Page, RollbookExtension
from rollbook_site.privacy.widgets import Asking
from rollbook_site.project import Project, ProjectError
from rollbook_site.rules import Rules

ROWS_SHOWN = 8
_BLOCKS = ["admonition", "def_list", "footnotes", "md_in_html", "tables"]
_BLOCKS += ["pymdownx.details", "pymdownx.superfences", "pymdownx.tabbed"]
Tables = dict[tuple[str, str], Figures]
"""A book's figures, by page and title."""


def _git(folder: Path, *words: str) -> bytes:
    done = subprocess.run(["git", "-C", str(folder), *words], capture_output=True, check=False)
    if done.returncode:
        raise ProjectError(f"git: {done.stderr.decode(errors='replace').strip().removeprefix('fatal: ')}")
    return done.stdout


def _read(book: Project, engine: Path | None, progress: Progress) -> tuple[Tables, list[str]]:
    """Every figure in a book, by page and table, and the faults in its fences."""
    tables: Tables = {}
    errors: list[str] = []
    extension = RollbookExtension(tables=book.tables)
    with Rules.of(book, engine, progress) as rules:
        if error := rules.load():
            raise ProjectError(error)
        for name, source in sources(book).items():
            progress(name)
            extension.page = page = Page(name, source, Asking(rules.ask))
            Markdown(
                extensions=[extension, *_BLOCKS, SnippetExtension(base_path=[book.root, book.docs])]
            ).convert(page.source)
            errors += page.errors
            page.figures += _of_small_rollers(page)
            seen: Counter[tuple[str, str]] = Counter()
            for figure in page.figures:
                seen[key := (figure.table, figure.cell)] += 1
                title = figure.table if seen[key] == 1 else f"{figure.table} ({seen[key]})"
                tables.setdefault((name, title), {})[figure.cell] = figure
    return tables, errors


def _of_small_rollers(page: Page) -> list[Figure]:
    """A roller in a sentence shows no odds, but it has them."""
    assert isinstance(page.ask, Asking)
    specs = [request["spec"] for request, _ in page.ask.asked if request["ask"] == "mark.roll"]
    replies = (page.ask({"ask": "fence.roller", "spec": spec}) for spec in specs)
    return [Figure._make(figure) for reply in replies for figure in reply.get("figures", ())]


def _engine_with_old_games(top: Path, old: Path) -> Path | None:
    """Where the bundled games are in the repository, as in ours, they are part of the change.

    They run on today's engine, as a book's own rules do, since an older one would word its figures otherwise.
    """
    games = ENGINE.resolve() / "games"
    if not games.is_relative_to(top) or not (old / games.relative_to(top)).is_dir():
        return None
    engine = old / ".engine" / ENGINE.name
    shutil.copytree(ENGINE, engine, ignore=shutil.ignore_patterns("__pycache__"))
    for game in (old / games.relative_to(top)).glob("*/__init__.py"):
        shutil.rmtree(copy := engine / "games" / game.parent.name, ignore_errors=True)
        shutil.copytree(game.parent, copy)
    return engine.parent


def _at_ref(book: Project, ref: str, progress: Progress) -> Tables:
    top = Path(_git(book.root, "rev-parse", "--show-toplevel").decode().strip()).resolve()
    try:
        commit = _git(top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    except ProjectError:
        raise ProjectError(f"There is no commit {ref!r} in this repository to compare with.") from None
    with tempfile.TemporaryDirectory() as folder:
        old = Path(folder)
        zipfile.ZipFile(
            io.BytesIO(_git(top, "archive", "--format=zip", "-0", commit.decode().strip()))
        ).extractall(old)
        (old / ".git").mkdir()  # So that the search for mkdocs.yml ends here.
        try:
            then = project.find(old / book.root.resolve().relative_to(top))
            tables, errors = _read(then, _engine_with_old_games(top, old), progress)
        except ProjectError as error:
            raise ProjectError(f"At {ref}: {error}") from None
    for error_text in errors:
        print(f"Left out, at {ref}: {error_text}", file=sys.stderr)
    return tables


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#@!~$])", r"\\\1", " ".join(text.split()))


def _table(title: str, found: list[Change], most: int, markdown: bool) -> str:
    rows = [change.cells() for change in found[:most]]
    more = [f"…and {len(found) - most} smaller changes."] if len(found) > most else []
    if markdown:
        lines = [f"| {' | '.join(map(_plain, row))} |" for row in rows]
        head = [
            f"**{_plain(title)}**",
            "",
            "| Figure | Before | After | Change |",
            "| --- | --: | --: | --: |",
        ]
        return "\n".join([*head, *lines, *(["", *more] if more else [])])
    cell, old, new, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [f"{a:<{cell}}  {b:>{old}} → {c:>{new}}  {d}".rstrip() for a, b, c, d in rows]
    return "\n    ".join([f"  {title}", *lines, *more])


def _changed(before: Tables, after: Tables, most: int, markdown: bool) -> list[str]:
    """A heading for each page and then its tables, the one with the largest change first."""
    changed = {key: found for key in after if key in before and (found := changes(before[key], after[key]))}
    pages: dict[str, list[str]] = {}
    for (page, title), found in sorted(changed.items(), key=lambda item: -item[1][0].size):
        pages.setdefault(page, [f"### {_plain(page)}" if markdown else page])
        pages[page].append(_table(title, found, most, markdown))
    return [part for parts in pages.values() for part in parts]


def _unmatched(word: str, own: Tables, other: Tables) -> list[str]:
    """The tables and the cells that only one of the books has."""
    notes = []
    for (page, title), table in own.items():
        if (page, title) not in other:
            notes.append(f"{word}: {page}, {title}")
        elif alone := unmatched(table, other[page, title]):
            cells = "; ".join(f"{figure.cell} ({written(figure)})" for figure in alone)
            notes.append(f"{word}: {page}, {title}: {clip(cells, 300)}")
    return notes


def _is_estimated(table: Figures) -> bool:
    return any(figure.rolls for figure in table.values())


def _edited(rules: Path, ref: str) -> str:
    """An edit may move only what no page works out, such as a sheet's moves."""
    with suppress(ProjectError):  # The rules are outside the repository.
        names = _git(rules, "diff", "--name-only", "--relative", "-z", "--end-of-options", ref, "--")
        return ", ".join(filter(None, names.decode(errors="replace").split("\0")))
    return ""


def run_diff(arguments: Namespace) -> str:
    book = project.find(Path.cwd())
    if not book.docs.is_dir():
        raise ProjectError("There is no book here. Run this in the folder that holds mkdocs.yml.")
    with Progress() as progress:
        before = _at_ref(book, arguments.ref, progress)
        after, errors = _read(book, None, progress)
    for page, title in [key for key in after if key not in before]:  # It may have moved from another page.
        if old := next((key for key in before if key[1] == title and key not in after), None):
            before[page, title] = before.pop(old)
    parts = _changed(before, after, sys.maxsize if arguments.all else ROWS_SHOWN, arguments.markdown)
    notes = [*_unmatched("New", after, before), *_unmatched("Gone", before, after)]
    notes += [
        f"Now {'estimated' if _is_estimated(table) else 'exact'}: {', '.join(key)}"
        for key, table in after.items()
        if key in before and _is_estimated(table) != _is_estimated(before[key])
    ]
    notes += [f"Now fails the build: {error}" for error in errors]
    parts.append("\n".join(f"- {_plain(note)}" if arguments.markdown else note for note in notes))
    if not any(parts) and book.rules and (edited := _edited(book.rules, arguments.ref)):
        print(
            f"{edited} changed. Only the pages' figures and each roller's first odds were compared.",
            file=sys.stderr,
        )
    return "\n\n".join(filter(None, parts)) or f"No odds have changed since {arguments.ref}."
