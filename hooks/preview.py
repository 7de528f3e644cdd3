"""What makes a save show sooner under `mkdocs serve`."""

from types import CodeType

from jinja2.bccache import Bucket, BytecodeCache
from mkdocs.livereload import LiveReloadServer

POLL_SECONDS = 0.1
FEW_FILES = 1_000


class Templates(BytecodeCache):
    """The theme's compiled templates, kept from one build to the next while their source is unchanged."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[str, CodeType | None]] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        checksum, code = self._kept.get(bucket.key, ("", None))
        bucket.code = code if checksum == bucket.checksum else None

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._kept[bucket.key] = bucket.checksum, bucket.code


def poll_often(server: LiveReloadServer, files: int) -> None:
    """MkDocs looks at every file twice a second, and has no setting for it. A small site can afford more."""
    if files <= FEW_FILES:
        for emitter in server.observer.emitters:
            emitter._timeout = POLL_SECONDS
