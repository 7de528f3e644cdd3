"""A number in an object's field is forgotten, as a loop begins, if nothing seems to read that field again.

    ogre.initiative = d20(dice)                 Before: every state of the fight, for each of 400 initiatives.
    order = sorted(sides, key=initiative_of)    After: for each of the two orders.
    while ogre.alive and hero.alive: ...

Names only suggest which fields those are. What stands in the field is a trap: any use of it starts the work
again without this pass. Only `type` could look at it unnoticed, so it is not set where any code names that,
or reaches fields without naming them.
"""

import ast
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NoReturn

from rollbook.core.values import Token
from rollbook.exact.lowering.form import Block, Call, Form, reached
from rollbook.exact.lowering.syntax import name, walk

REFLECTION = frozenset(
    ["__dict__", "__getattribute__", "asdict", "astuple", "attrgetter", "getattr", "type", "vars"]
)


class Forgotten:
    """No two fields share one, since a tuple takes what is the same for equal without asking it."""

    __slots__ = ("_spring",)

    def __init__(self, spring: Callable[[], NoReturn]) -> None:
        object.__setattr__(self, "_spring", spring)

    def __getattribute__(self, *_: Any) -> NoReturn:
        object.__getattribute__(self, "_spring")()
        raise AssertionError


for _name in {*vars(int), "__str__", "__setattr__"} - {"__new__", "__doc__"}:
    if _name.startswith("__"):
        setattr(Forgotten, _name, Forgotten.__getattribute__)


class Forgetting(Token):
    """What the loop's entrance calls, with the variables. `read` are the fields still to be read."""

    def __init__(self, read: set[str]) -> None:
        self.read = read

    def apply(self, objects: Iterable[Any], read: set[str], trap: Callable[[Hashable], Forgotten]) -> None:
        """`read` are those that other functions do. `trap` gives the same one for the same key."""
        for number, fields in enumerate(each.__dict__ for each in objects):
            for field in fields.keys() - read - self.read:
                if type(fields[field]) is int:
                    fields[field] = trap((self, number, field))


def fields_read(nodes: Iterable[ast.AST]) -> set[str]:
    found = set()
    for node in nodes:
        if type(node) is ast.AugAssign:
            found.add(getattr(node.target, "attr", ""))
        elif type(node) is ast.Attribute and type(node.ctx) is ast.Load:
            found.add(node.attr)
    return found


def forget(form: Form) -> None:
    """Only where the function has read some field, and so may have finished with one."""
    live = form.live()

    def read_from(block: Block) -> set[str]:
        return fields_read(
            n for each in reached([block], Block.onward) for code in each.code() for n in walk(code)
        )

    for loop, blocks in form.loops().items():
        if len(loop.head.loops) > 1 or not any(type(block.end) is Call for block in blocks) or loop.left:
            continue
        if read_from(form.start) == (read := read_from(loop.head)):
            continue
        variables = sorted(live[loop.head] - form.unsure(live) - form.cells)
        form.put_before(blocks, entrance := loop.head.like())
        entrance.end = Call(form.fresh(), [form.constant(Forgetting(read)), *map(name, variables)], loop.head)
