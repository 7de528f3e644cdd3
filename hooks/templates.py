"""Compiling the theme's templates ahead of need, and only once."""

from contextlib import suppress
from types import CodeType

from jinja2 import Environment
from jinja2.bccache import Bucket, BytecodeCache
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation


class Templates(BytecodeCache):
    """Compiled templates. Each is used while its source and all that its compiler reads are unchanged."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, CodeType | None]] = {}
        self._made_from: dict[str, object] = {}

    def get_bucket(self, environment: Environment, name: str, filename: str | None, source: str) -> Bucket:
        """A plugin may change the environment, and Jinja calls filters and tests as it compiles."""
        functions = [*environment.filters.items(), *environment.tests.items()]
        settings = environment.lexer, environment.autoescape, environment.finalize, [*environment.extensions]
        bucket = Bucket(environment, self.get_cache_key(name, filename), "")
        self._made_from[bucket.key] = source, settings, [pair for pair in functions if pair[0] in source]
        self.load_bytecode(bucket)
        return bucket

    def load_bytecode(self, bucket: Bucket) -> None:
        made_from, code = self._kept.get(bucket.key, (None, None))
        bucket.code = code if made_from == self._made_from[bucket.key] else None

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._kept[bucket.key] = self._made_from[bucket.key], bucket.code

    def compile_ahead(self, nav: Navigation, files: Files, config: MkDocsConfig) -> None:
        """Only drawing a page shows which templates it takes, so draw the first, as yet without its text."""
        environment = config.theme.get_env()
        environment.bytecode_cache = self
        with suppress(Exception):  # It may need a plugin's filter. The build itself reports any real fault.
            environment.get_template("main.html").render(get_context(nav, files, config, nav.pages[0]))
