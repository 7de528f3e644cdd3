"""Compiles sources.zip to bytecode. It runs in Pyodide, since bytecode suits only the Python that made it."""

import sys
from pathlib import Path

sys.path += map(str, sorted(Path("/packages").iterdir()))

from pyodide_build._py_compile import _compile  # type: ignore[import-untyped]

_compile(Path("sources.zip"), Path("out/bytecode.zip"), verbose=False, compression_level=0)
