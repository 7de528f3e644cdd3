"""What a build published for its widgets, and why: the build's own line, and `rollbook published`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

Kind = Literal["rule file", "game", "docstring", "data file", "field", "table"]
_NAMED = ("rule file", "game", "data file")
IN_DOUBT = "may read it: the build cannot tell"
"""In the reason for a field that may have no need to be published."""


class Item(NamedTuple):
    kind: Kind
    name: str
    why: str


def in_a_line(items: Sequence[Item]) -> str:
    parts = []
    for kind in get_args(Kind):
        if names := [item.name for item in items if item.kind == kind]:
            counted = f"{len(names)} {kind}{'s' * (len(names) > 1)}"
            parts.append(f"{counted} ({', '.join(names)})" if kind in _NAMED else counted)
    if not parts:
        return "Published no rule file, data or table beside the pages."
    doubted = ", ".join(item.name for item in items if IN_DOUBT in item.why)
    doubt = doubted and f" Some only because the build cannot tell what a line reads ({doubted})."
    return f"Published beside the pages: {', '.join(parts)}.{doubt} 'rollbook published' says why."


def in_full(items: Sequence[Item]) -> str:
    parts = []
    for kind in get_args(Kind):
        if own := [item for item in items if item.kind == kind]:
            width = min(40, max(len(item.name) for item in own))
            parts.append(
                "\n".join([f"{kind.capitalize()}s", *(f"  {i.name:<{width}}  {i.why}" for i in own)])
            )
    return "\n\n".join(parts) or in_a_line(items)
