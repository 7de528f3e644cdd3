"""`rollbook pdf`: the book as one file, to print or to sell."""

import os
from argparse import Namespace
from pathlib import Path

from rollbook_site.project import CONFIGS, ProjectError, find

PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".svg")


def run_pdf(arguments: Namespace) -> str:
    file, cover = Path(arguments.file), arguments.cover and Path(arguments.cover)
    root = find(Path.cwd()).root
    settings = next((root / name for name in CONFIGS if (root / name).is_file()), None)
    if settings is None:
        raise ProjectError("There is no mkdocs.yml here. Run this inside a book's folder.")
    if file.suffix.lower() != ".pdf" or file.is_dir():
        raise ProjectError(f"Name the PDF to write, such as book.pdf, and not {str(file)!r}.")
    if cover and not (cover.is_file() and cover.suffix.lower() in PICTURES):
        raise ProjectError(f"The cover must be a PNG, JPEG, WebP or SVG file, and {str(cover)!r} is not.")
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    from rollbook_site.pdf.layout import Design
    from rollbook_site.pdf.printing import write

    file.parent.mkdir(parents=True, exist_ok=True)
    design = Design(arguments.paper, arguments.columns, cover)
    printed = write(settings, file, design, arguments.left_out, arguments.also)
    return "\n".join([f"Wrote {file}: {printed.pages} pages of {arguments.paper.title()}.", *printed.remarks])
