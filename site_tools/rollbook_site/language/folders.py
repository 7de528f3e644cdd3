"""Where the catalogues are."""

from pathlib import Path

OURS = Path(__file__).parent
TEMPLATE = OURS / "rollbook.pot"
THEIRS = "locales"
"""The folder beside `mkdocs.yml` for a book's own catalogues."""
