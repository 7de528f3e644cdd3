"""The `rollbook` command. Each subcommand imports only what it needs, and only `pdf` imports MkDocs."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

from rollbook_site import process

_MODULES = {"odds": "ask", "strategy": "ask", "roll": "ask", "list": "ask"}
"""Any other command has a module of its own name."""


def _write_any_letter() -> None:
    """Windows gives a pipe or a file an old code page, which has no minus sign and no bars."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def main(argv: Sequence[str] | None = None) -> int:
    _write_any_letter()
    words = sys.argv[1:] if argv is None else argv
    if words and words[0] in _MODULES:
        process.start_early()
    from rollbook_site.cli.arguments import parse
    from rollbook_site.project import ProjectError

    if isinstance(arguments := parse(words), str):
        print(arguments)
        return 0
    module = importlib.import_module(f"rollbook_site.cli.{_MODULES.get(words[0], words[0])}")
    try:
        print(getattr(module, f"run_{words[0]}")(arguments), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ProjectError, OSError) as error:
        print(f"rollbook: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
