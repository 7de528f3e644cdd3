"""Lists the modules that starting Python and the engine loads, and those built into the interpreter."""

import importlib
import json
import sys
from contextlib import suppress
from pathlib import Path

# icepool is needed only for large pools, so the first roll should wait neither for it nor for its imports.
sys.modules["icepool"] = None  # type: ignore[assignment]
for name in json.loads(Path("engine.json").read_bytes()):
    with suppress(ImportError):
        importlib.import_module(name)
del sys.modules["icepool"]

importlib.import_module("rollbook_worker").start("book.zip")
Path("out/loaded.json").write_text(json.dumps(sorted(sys.modules)))
Path("out/built-in.json").write_text(json.dumps(sys.builtin_module_names))
