"""What makes a save show sooner under `mkdocs serve`."""

import json
import logging
import re
from copy import deepcopy
from typing import TYPE_CHECKING, Any, NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler

from rollbook_site import fences

if TYPE_CHECKING:  # A build does without the server.
    from mkdocs.livereload import LiveReloadServer

POLL_SECONDS = 0.1
FEW_FILES = 1_000

_SELF_CONTAINED = re.compile(
    r"(markdown\.extensions\.)?(abbr|admonition|attr_list|codehilite|def_list|extra|fenced_code|footnotes"
    r"|md_in_html|meta|nl2br|sane_lists|smarty|tables|toc|wikilinks)"
    r"|pymdownx\.(?!snippets|b64)[\w.]+|material\.extensions\.emoji"
)
"""The Markdown extensions that read nothing but the page and their settings."""
_RENDERED = ("content", "toc", "_title_from_render", "present_anchor_ids")
"""What `Page.render` sets, apart from the page's links."""


class _Conversion(NamedTuple):
    text: tuple[str | None, str]
    rendered: dict[str, Any]
    links: dict[str, dict[str, str]]
    ours: fences.Page


class Conversions:
    """Each page's Markdown as the last build converted it, for as long as that must come out the same."""

    def __init__(self) -> None:
        self._kept: dict[str, _Conversion] = {}
        self._surroundings: str | None = None

    def begin(self, config: MkDocsConfig, files: Files, has_new_rules: bool) -> None:
        settings = [config.mdx_configs, dict(config.validation.links), config.use_directory_urls]
        targets = [(file.src_uri, file.url, file.inclusion.name) for file in files]
        extensions = config.markdown_extensions
        try:
            if not all(_SELF_CONTAINED.fullmatch(each) for each in extensions if isinstance(each, str)):
                raise TypeError
            surroundings = json.dumps([extensions, settings, targets], default=_described)
        except TypeError:
            surroundings = None
        if has_new_rules or surroundings != self._surroundings:
            self._kept.clear()
        self._surroundings = surroundings

    def reuse(self, page: Page, ours: fences.Page) -> None:
        """Take effect when MkDocs comes to convert the page, after every plugin has had its Markdown."""
        if self._surroundings and "render" not in vars(page) and type(page).render is Page.render:
            page.render = lambda config, files: self._render(page, ours, config, files)  # type: ignore[method-assign]

    def _render(self, page: Page, ours: fences.Page, config: MkDocsConfig, files: Files) -> None:
        del page.render
        text, kept = (page.markdown, ours.source), self._kept.get(page.file.src_uri)
        if kept and kept.text == text:
            vars(ours).update(vars(kept.ours))
            vars(page).update(deepcopy(kept.rendered))
            page.links_to_anchors = {files.src_uris[file]: links for file, links in kept.links.items()}
            return
        log, messages = logging.getLogger("mkdocs"), CountHandler()
        log.addHandler(messages)
        try:
            page.render(config, files)
        finally:
            log.removeHandler(messages)
        # A page with a broken link is converted each time, so that its warning is given each time.
        if not messages.get_counts() and page.links_to_anchors is not None:
            rendered = deepcopy({name: vars(page)[name] for name in _RENDERED})
            links = {file.src_uri: links for file, links in page.links_to_anchors.items()}
            self._kept[page.file.src_uri] = _Conversion(text, rendered, links, ours)


def _described(setting: Any) -> object:
    """Anyone else's extension or function might read anything."""
    if isinstance(setting, fences.RollbookExtension):
        return setting.fences, setting.tables, setting.dice_in_prose
    if _SELF_CONTAINED.fullmatch(getattr(getattr(setting, "func", setting), "__module__", "")):
        return repr(setting)
    raise TypeError


def poll_often(server: "LiveReloadServer", files: int) -> None:
    """MkDocs looks at every file twice a second, and has no setting for it. A small site can afford more."""
    if files <= FEW_FILES:
        for emitter in server.observer.emitters:
            emitter._timeout = POLL_SECONDS
