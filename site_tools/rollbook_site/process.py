"""Starting the child process. It imports the engine before it is told anything, so the sooner the better."""

import os
import subprocess
import sys

_early: "list[subprocess.Popen[str]]" = []


def start_early() -> None:
    """For the next `started`. If there is none, the child ends when this process does."""
    _early.append(started())


def started(engine: os.PathLike[str] | None = None) -> "subprocess.Popen[str]":
    """`engine` is a folder to import `rollbook` from, in place of the installed one."""
    if _early and not engine:
        return _early.pop()
    paths = [str(path) for path in (engine, os.environ.get("PYTHONPATH")) if path]
    return subprocess.Popen(
        [sys.executable, "-P", os.path.join(os.path.dirname(__file__), "child.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(paths)},
    )
