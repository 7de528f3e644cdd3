"""What calling a plain class does, written out so that an `__init__` which rolls dice can be lowered."""

from typing import Any


def construct(kind: Any, /, *args: Any, **kwargs: Any) -> Any:
    made = object.__new__(kind)
    if kind.__init__(made, *args, **kwargs) is not None:
        raise TypeError("__init__() should return None")
    return made
