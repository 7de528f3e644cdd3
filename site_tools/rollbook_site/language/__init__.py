"""A book's language, from our gettext catalogues and the book's own. An English book loads no Babel here."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from rollbook_site.language.folders import OURS, TEMPLATE, THEIRS

if TYPE_CHECKING:  # The command line starts without the engine.
    from rollbook.core.language import Catalogue

__all__ = ["OURS", "TEMPLATE", "THEIRS", "catalogue", "into_script"]


def catalogue(root: Path, code: str | None) -> "Catalogue":
    """The language `code`, such as `fr` or `pt-BR`, for the book whose `mkdocs.yml` is in `root`."""
    code = (code or "en").replace("_", "-")
    if code == "en" and not (root / THEIRS).is_dir():
        return {}
    from rollbook_site.language.catalogues import read

    return read(code, [OURS, root / THEIRS])


def into_script(source: bytes, language: "Catalogue") -> bytes:
    """`page/language.js`, with the part of the catalogue that scripts use written in."""
    if not language:
        return source
    from rollbook_site.language.catalogues import template

    used = [
        key for key, message in template().items() if any(f.endswith(".js") for f, _ in message.locations)
    ]
    messages = {key: language["messages"][key] for key in used if key in language["messages"]}
    written = json.dumps({**language, "messages": messages}, ensure_ascii=False).encode()
    return source.replace(b"const CATALOGUE = {};", b"const CATALOGUE = %b;" % written)
