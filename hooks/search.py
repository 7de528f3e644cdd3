"""What search is given of each page. The page itself is left alone, since other plugins change it too."""

from collections.abc import Mapping
from copy import copy
from functools import partial
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from rollbook_site.fences.searching import searchable


def narrow(config: MkDocsConfig, in_place_of: Mapping[str, str]) -> None:
    """For MkDocs' search and Material's. Some pages, by their names, have other content to be found by."""

    def add(index: Any, page: Page) -> None:
        seen = copy(page)
        seen.content = searchable(page.content or "")
        if page.file.src_uri in in_place_of and 'class="rb-print"' in (page.content or ""):
            seen.content = searchable(in_place_of[page.file.src_uri])
        type(index).add_entry_from_context(index, seen)

    for plugin in config.plugins.values():
        index: Any = getattr(plugin, "search_index", None)
        if hasattr(index, "add_entry_from_context"):
            index.add_entry_from_context = partial(add, index)
