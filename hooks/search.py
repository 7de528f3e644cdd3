"""What search is given of each page. The page itself is left alone, since other plugins change it too."""

from collections.abc import Callable, Mapping
from copy import copy, deepcopy
from functools import partial
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from rollbook_site.fences.searching import searchable
from rollbook_site.privacy.widgets import still_shown

_indexed: dict[str, tuple[str, list[Any]]] = {}
"""For the next build: by a page's address, all that Material's search read, and the entries it made."""


def narrow(
    config: MkDocsConfig, in_place_of: Mapping[str, str], written: Callable[[Page], str]
) -> list[Callable[[], None]]:
    """For MkDocs' search and Material's. Some pages, by their names, have other content to be found by.

    A hook may yet hide a page's words. So each is added by a call in the list, once all are written.
    """
    waiting: list[Callable[[], None]] = []

    def add(index: Any, seen: Page) -> None:
        content = seen.content or ""
        if seen.file.src_uri in in_place_of and 'class="rb-print"' in content:
            content = in_place_of[seen.file.src_uri]
        # That plugin has its own setting for what search may find, and sees to it.
        is_seen_to = hasattr(seen, "encryptcontent")
        seen.content = searchable(content if is_seen_to else still_shown(content, written(seen)))
        if type(index).__module__ != "material.plugins.search.plugin":
            type(index).add_entry_from_context(index, seen)
            return
        read = repr((seen.content, seen.title, seen.meta, str(seen.toc), index.config))
        if _indexed.get(seen.url, [""])[0] != read:
            alone = type(index)(**index.config)
            alone.add_entry_from_context(seen)
            _indexed[seen.url] = read, alone.entries
        index.entries += deepcopy(_indexed[seen.url][1])

    def put_off(index: Any, page: Page) -> None:
        waiting.append(partial(add, index, copy(page)))

    for plugin in config.plugins.values():
        index: Any = getattr(plugin, "search_index", None)
        if hasattr(index, "add_entry_from_context"):
            index.add_entry_from_context = partial(put_off, index)
    return waiting
