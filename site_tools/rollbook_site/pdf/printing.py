"""From a book to its PDF. It is printed until the contents have the right page numbers."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, NamedTuple
from urllib.parse import unquote

from pypdf import PdfReader, PdfWriter
from pypdf.generic import Destination, Fit

from rollbook.core.language import say
from rollbook_site.pdf import chrome, layout, manuscript, outline
from rollbook_site.pdf.outline import Entry

STRAY = 0.16
"""A chapter whose last page holds less than this share of a page is set again."""
TIGHTENINGS = (2, 4, -1)
"""How far to close up its lines, at each try. If that saves no page, they are opened up to fill it better."""


class Printed(NamedTuple):
    pages: int
    remarks: list[str]


def write(
    settings: Path, file: Path, design: layout.Design, left_out: Sequence[str], also: Sequence[str]
) -> Printed:
    """`file` is replaced only by a whole PDF."""
    program = chrome.find()
    # A browser installed as a snap sees no temporary folder but its own. It writes beside `file`.
    with TemporaryDirectory() as site, TemporaryDirectory(dir=file.parent, prefix="rollbook-") as drafts:
        book = manuscript.prepare(settings, Path(site), left_out, also)
        entries = list(outline.entries(book.chapters, book.sections))
        if design.cover:
            shutil.copyfile(design.cover, f"{site}{design.picture}")
        page, draft = Path(book.page.abs_dest_path), Path(drafts, "draft.pdf").resolve()
        blank = page.read_text(encoding="utf-8")
        numbers: dict[str, int] = {}
        tight: dict[int, int] = {}
        with _serving(site) as address:
            for step in (*TIGHTENINGS, 0, 0):
                drawn = layout.draw(book, entries, design, numbers, tight)
                page.write_text(blank.replace(manuscript.SPACE, drawn), encoding="utf-8")
                chrome.print_page(program, f"{address}/{book.page.url}", draft)
                reader = PdfReader(draft)
                chrome.check(program, str(reader.metadata and reader.metadata.producer))
                places = {unquote(name[1:]): place for name, place in reader.named_destinations.items()}
                before, numbers = numbers, {at: _index(reader, place) + 1 for at, place in places.items()}
                strays = list(_strays(places, numbers, reader.pages[0].mediabox.height)) if step else []
                if numbers == before and not strays:
                    break
                tight |= dict.fromkeys(strays, step)
        writer = PdfWriter(reader, incremental=True)
        _add_bookmarks(writer, reader, [Entry(0, say("Contents"), layout.CONTENTS), *entries], places)
        config = book.config
        facts = {
            "/Title": config.site_name,
            "/Author": config.site_author,
            "/Subject": config.site_description,
        }
        writer.add_metadata({key: value for key, value in facts.items() if value} | {"/Creator": "Rollbook"})
        writer.write(draft)
        draft.replace(file)
        return Printed(len(writer.pages), book.remarks)


def _strays(places: dict[str, Destination], pages: dict[str, int], height: float) -> Iterator[int]:
    """The runs that spill a few lines on to a page of their own."""
    for run in count():
        if (end := f"{layout.END}{run}") not in places:
            return
        is_long = pages[end] > pages.get(f"{layout.END}{run - 1}", pages[layout.CONTENTS]) + 1
        if is_long and float(places[end].top or 0) > height * (1 - STRAY):
            yield run


def _index(reader: PdfReader, place: Destination) -> int:
    return reader.get_destination_page_number(place) or 0


def _add_bookmarks(
    writer: PdfWriter, reader: PdfReader, entries: Sequence[Entry], places: dict[str, Destination]
) -> None:
    parents: dict[int, Any] = {}
    for entry in entries:
        if place := places.get(entry.anchor):  # A heading that is not printed has none.
            parents = {depth: item for depth, item in parents.items() if depth < entry.depth}
            parents[entry.depth] = writer.add_outline_item(
                title=entry.title,
                page_number=_index(reader, place),
                parent=parents[max(parents)] if parents else None,
                fit=Fit.xyz(top=place.top),
                is_open=False,
            )
    writer.page_mode = "/UseOutlines"


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        """A missing picture has been reported by the build."""


@contextmanager
def _serving(folder: str) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
