"""The MkDocs plugin `rollbook`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from rollbook import RollbookError
from rollbook.core import language
from rollbook_site import browser, fences, house, look, screens, whole_book
from rollbook_site.book import ENGINE, Book, is_of_the_rules
from rollbook_site.browser.assets import ASSETS
from rollbook_site.fences.extension import RollbookExtension
from rollbook_site.fences.searching import retitled
from rollbook_site.fences.shielding import shielded, unshielded
from rollbook_site.language import THEIRS, catalogue
from rollbook_site.privacy.account import in_a_line
from rollbook_site.privacy.widgets import is_locked
from rollbook_site.project import ProjectError, rules_folder

from . import preview, search
from .templates import Templates

if TYPE_CHECKING:  # A build does without the server.
    from mkdocs.livereload import LiveReloadServer

_LOG = get_plugin_logger("rollbook")
_LAST = -200
"""After the plugins that settle a book's language and its pages, as mkdocs-static-i18n and the blog do."""


@contextmanager
def failing_the_build() -> Iterator[None]:
    try:
        yield
    except (RollbookError, ProjectError) as error:
        raise PluginError(str(error)) from None


def _written(page: Page) -> str:
    """A page as every plugin has left it. One of them may have kept it from being written."""
    file = Path(page.file.abs_dest_path)
    return file.read_bytes().decode() if file.is_file() else ""


def _take_back(config: MkDocsConfig) -> None:
    """A book in several languages is built once for each, with the same configuration."""
    config.markdown_extensions[:] = [
        each for each in config.markdown_extensions if not isinstance(each, RollbookExtension)
    ]
    for paths in (config.extra_css, config.extra_javascript):
        paths[:] = [path for path in paths if not str(path).startswith(ASSETS)]


class Settings(base.Config):
    rules = config_options.Optional(config_options.Type(str))
    storage = config_options.Optional(config_options.Type(str))
    tables = config_options.Type(bool, default=True)
    dice_in_prose = config_options.Type(bool, default=False)
    roll_when_locked = config_options.Type(bool, default=False)


class RollbookPlugin(BasePlugin[Settings]):
    def __init__(self) -> None:
        self.book = Book(_LOG.error)
        self.pages: list[Page] = []
        self.server: LiveReloadServer | None = None
        self.watched: set[Path] = set()
        self.templates = Templates()
        self.conversions = preview.Conversions()
        self.file_count = 0
        self.print_pages: dict[str, str] = {}
        """Each page with a `whole-book` fence, as search is to see it."""
        self.drawn: dict[str, Page] = {}
        self.unindexed: list[Callable[[], None]] = []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.book.serving = command == "serve"
        self.book.printing = command == "pdf"

    @event_priority(_LAST)
    def on_config(self, config: MkDocsConfig) -> None:
        _take_back(config)
        root = Path(config.config_file_path or "mkdocs.yml").parent
        settings = {**self.config, **config.extra.get("rollbook", {})}
        with failing_the_build():
            self.folder = rules_folder(root, settings.get("rules"))
            language.choose(catalogue(root, config.theme.get("language") or str(config.theme.locale)))
            self.look = look.dress(config)
        self.book.open(self.folder)
        self.book.storage = str(settings.get("storage") or "").strip()
        self.book.rolls_when_locked = settings.get("roll_when_locked") is True
        self.locales = root / THEIRS
        custom = config.mdx_configs.get("pymdownx.superfences", {}).get("custom_fences", [])
        self.extension = RollbookExtension(
            [fence["name"] for fence in custom],
            settings.get("tables", True),
            settings.get("dice_in_prose", False),
        )
        config.markdown_extensions.append(self.extension)  # type: ignore[arg-type]

    @event_priority(_LAST)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self.file_count = len(files)
        self._watch()
        for file in files.media_files():  # A rules folder inside docs/ would be copied whole.
            if self.folder and is_of_the_rules(
                Path(file.abs_src_path or ""), self.folder, Path(config.docs_dir)
            ):
                files.remove(file)
        for file in files.documentation_pages():  # Even under --dirty, as its rules may have changed.
            file.is_modified = lambda: True  # type: ignore[method-assign]
        texts = (file.content_bytes.decode("utf-8-sig", "replace") for file in files.documentation_pages())
        self.scripts = browser.scripts(bool(house.offering(texts)))  # Afresh, for whoever is editing them.
        config.extra_css.insert(0, f"{self.scripts.folder}/rollbook.css")
        script = config_options.ExtraScriptValue(f"{self.scripts.folder}/rollbook.js")
        script.type = "module"
        config.extra_javascript.append(script)
        scripts = {f"{self.scripts.folder}/{path}": content for path, content in self.scripts.files.items()}
        for path, content in (self.look | scripts).items():
            files.append(File.generated(config, path, content=content))

    @event_priority(_LAST)
    def on_nav(self, nav: Navigation, /, *, files: Files, config: MkDocsConfig) -> None:
        self.pages = nav.pages
        is_built = InclusionLevel.is_in_serve if self.book.serving else InclusionLevel.is_included
        # MkDocs has its own error for a page that is not UTF-8.
        sources = {
            file.src_uri: file.content_bytes.decode("utf-8-sig", "replace")
            for file in files.documentation_pages(inclusion=is_built)
        }
        with failing_the_build():
            is_working = self.book.begin(sources, self.extension.tables, self.extension.fences)
        if is_working:
            self.templates.compile_ahead(nav, files, config)
        if self.book.serving:
            self.conversions.begin(config, files, self.book.is_fresh)

    @event_priority(100)
    def _open_page(self, markdown: str, /, *, page: Page, config: MkDocsConfig, **_: Any) -> str:
        self.extension.page = self.book.page(page.file.src_uri, page.file.content_string, page.url)
        return shielded(markdown, config.plugins, self.extension.page.neighbours)

    @event_priority(-100)
    def _ready_page(self, markdown: str, /, *, page: Page, **_: Any) -> str:
        assert self.extension.page
        self.conversions.reuse(page, self.extension.page)
        return unshielded(markdown)

    on_page_markdown = CombinedEvent(_open_page, _ready_page)

    def on_env(self, env: Any, /, *, files: Files, config: MkDocsConfig) -> None:
        self.extension.page, self.extension.page_of = None, lambda text: self._page_again(text, files)
        env.bytecode_cache = env.bytecode_cache or self.templates
        with failing_the_build():
            self.book.check()
            self._gather([file.page for file in files.documentation_pages() if file.page])
        for remark in self.book.estimates:
            _LOG.info(remark)
        for warning in self.book.warnings:
            _LOG.warning(warning)
        self.print_pages, self.drawn = {}, {}
        self.unindexed = search.narrow(config, self.print_pages, _written)
        for file in files.documentation_pages():
            if file.page and file.page.content and whole_book.MARK.search(file.page.content):
                self.print_pages[file.src_uri] = retitled(file.page.content, str(file.page.title))
                files.remove(file)  # It goes last, to show each page as other plugins have left it.
                files.append(file)

    def _gather(self, pages: list[Page]) -> None:
        chapters = [whole_book.Chapter(p.file.src_uri, p.url, str(p.title), p.content or "") for p in pages]
        for page, chapter in zip(pages, chapters, strict=True):
            if screens.MARK.search(chapter.content):
                page.content = self.book.gathered(chapter, chapters)

    def _page_again(self, text: str, files: Files) -> fences.Page:
        """For Markdown that is converted a second time, as a blog's post is for its excerpt."""
        ending = text.split()[-200:]
        pages = (file.page for file in files.documentation_pages() if file.page and file.page.markdown)
        same = (
            page for page in pages if (words := str(page.markdown).split()[-200:]) == ending[-len(words) :]
        )
        return self.book.scrap(next((page.file.src_uri for page in same), ""), text)

    @event_priority(100)
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        self.drawn[page.file.src_uri] = page
        if page.file.src_uri in self.print_pages:
            others = [each for each in self.pages if each.file.src_uri not in self.print_pages]
            locked = [each.file.src_uri for each in others if is_locked(each.content or "", _written(each))]
            if locked:
                _LOG.info(
                    f"{page.file.src_uri} leaves out what a plugin or the theme hides: {', '.join(locked)}"
                )
            chapters = [
                whole_book.Chapter(each.file.src_uri, each.url, str(each.title), each.content or "")
                for each in others
                if each.file.src_uri not in locked
            ]
            page.content = whole_book.assemble(page.content or "", page.url, chapters)

    @event_priority(200)  # Before a plugin starts on another language, or packs or signs the pages.
    def _write_rules(self, *, config: MkDocsConfig) -> None:
        """Only now is it known which widgets reach the reader, and so which rules each page is to name."""
        outputs = {name: _written(page) for name, page in self.drawn.items()}
        for index in self.unindexed:
            index()
        with failing_the_build():
            self.book.publish(outputs)
        for name, page in self.drawn.items():
            if output := outputs[name]:
                finished = self.book.finish_page(output, get_relative_url(".", page.url), self.scripts)
                Path(page.file.abs_dest_path).write_bytes(finished.encode())
        self.book.write(Path(config.site_dir))
        # For `rollbook published`. A book in several languages is built once for each.
        vars(config).setdefault("rollbook", []).append((self.book.account, self.book.remarks))
        for line in (in_a_line(self.book.account), *self.book.remarks):
            _LOG.info(line)

    @event_priority(_LAST)  # The offline copy lists every file, so other plugins must have written theirs.
    def _write_offline(self, *, config: MkDocsConfig) -> None:
        self.book.write_offline(Path(config.site_dir), config.site_name, config.site_url or "")

    on_post_build = CombinedEvent(_write_rules, _write_offline)

    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        self.server = server
        self._watch()
        preview.poll_often(server, self.file_count)

    def _watch(self) -> None:
        """At every build, as the rules folder may be made later. An engine checkout has rules too."""
        engine = None if "site-packages" in ENGINE.parts else ENGINE
        for folder in {self.folder, self.locales, engine} - self.watched:
            if folder and folder.is_dir() and self.server:
                self.server.watch(str(folder))
                self.watched.add(folder)

    def on_shutdown(self) -> None:
        self.book.close()
