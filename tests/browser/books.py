"""Writes and builds books, as their author would."""

import os
import subprocess
import sys
from pathlib import Path

TINY_BOOK = """\
site_name: Tiny book
site_url: {url}
theme:
  name: material
  font: false
  features: [navigation.instant]
plugins: [search, rollbook]
markdown_extensions: [pymdownx.details, pymdownx.superfences, {{pymdownx.tabbed: {{alternate_style: true}}}}]
"""


def build(book: Path, site: Path, url: str) -> str:
    """Gives what the build said."""
    done = subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--site-dir", str(site)],
        cwd=book,
        env=os.environ | {"SITE_URL": url, "NO_MKDOCS_2_WARNING": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stderr


def publish(book: Path, url: str, pages: dict[str, str], rules: dict[str, str], settings: str = "") -> None:
    """Write a tiny book, or a new edition of one, and build it into its `site` folder."""
    files = {"mkdocs.yml": TINY_BOOK.format(url=url) + settings}
    files |= {f"docs/{name}": text for name, text in pages.items()}
    files |= {f"rules/{name}": text for name, text in rules.items()}
    for name, text in files.items():
        (book / name).parent.mkdir(parents=True, exist_ok=True)
        (book / name).write_text(text, encoding="utf-8")
    build(book, book / "site", url)
