"""Takes the place of `asyncio` and `pyodide.webloop`, which Pyodide imports and no rule needs.

With the sockets, processes and logging that they import, they are a third of the bytecode loaded.
"""

from collections.abc import Callable
from typing import NoReturn


def _initialize_event_loop() -> None:
    """Hold the JavaScript object that the real loop holds, without which Pyodide makes no snapshot."""
    global scheduleCallback
    from pyodide_js._api import scheduleCallback  # type: ignore[import-not-found]


def __getattr__(name: str) -> Callable[..., NoReturn]:
    if name.startswith("__"):
        raise AttributeError(name)

    def refuse(*arguments: object) -> NoReturn:
        raise NotImplementedError(f"asyncio.{name} is not available in the browser")

    return refuse
