"""A count that a note or a roll's name shows is not kept for that.

    rounds += 1                             Before: every state of the fight, for each round without end.
    dice.note(f"Round {rounds}")            After: the note says "Round 0", which no one reads, and `rounds`
                                            is gone, or is a counter if it is read later.

It takes a variable that is only ever set to a whole constant, or added to, and that stands alone between an
f-string's braces. Writing a whole number has no effect, and the rest of the text is still worked out. That
what is added is whole, and that the method is our own, are tested as the code runs.
"""

import ast
from collections.abc import Iterator
from typing import Any

from rollbook.exact.lowering.building import Context
from rollbook.exact.lowering.form import Call, Form, uses
from rollbook.exact.lowering.runtime import Chain
from rollbook.exact.lowering.syntax import SCOPES, copied, walk, within
from rollbook.exact.reductions.counters import addition, guard_additions

_NAMED = ("draw", "roll", "shuffle")


def leave_out(form: Form, context: Context) -> None:
    blocks = form.blocks()
    if not any(
        type(part) is ast.JoinedStr for block in blocks for node in block.code() for part in walk(node)
    ):
        return
    sure = form.variables - form.cells - form.unsure(form.live()) - {*form.given}
    counts = {each for each in sure if _is_a_count(each, form, context)}
    shown: set[str] = set()

    def blanked(text: Any) -> Any:
        parts = [each for each in getattr(text, "values", ()) if type(text) is ast.JoinedStr]
        for part in parts:
            if (
                type(part) is ast.FormattedValue
                and getattr(part.value, "id", "") in counts
                and not part.format_spec
            ):
                shown.add(part.value.id)  # type: ignore[attr-defined]
                part.value = ast.Constant(0)
        return text

    for block in blocks:
        block.body = list(map(copied, block.body))
        for call, text in (each for statement in block.body for each in _texts(statement)):
            if counts & uses(copied(text)).reads:
                call.func.value = context.guard(form, "our_own", call.func.value, "notes")
                blanked(text)
        if (
            type(end := block.end) is Call
            and type(chain := form.constants.get(getattr(end.parts[0], "value", ""))) is Chain
        ):
            method, count, keywords = chain.methods[0]
            if method in _NAMED and "name" in keywords:
                at = 2 + count + keywords.index("name")
                end.parts[at] = blanked(copied(end.parts[at]))
    for variable in shown:
        guard_additions(blocks, variable, form, context, "notes")
        code = [node for block in blocks for node in block.code()]
        if all(addition(node, variable) for node in code if variable in uses(node).reads):
            for block in blocks:
                block.body = [_unkept(each) if addition(each, variable) else each for each in block.body]


def _texts(statement: ast.stmt) -> Iterator[tuple[Any, ast.expr]]:
    """Each call that shows a text, where no inner function or comprehension could hide a variable."""
    for node in within(statement, SCOPES):
        match node:
            case ast.Call(ast.Attribute(ast.Name(), "note"), [ast.JoinedStr() as text]):
                yield node, text
            case ast.Call(ast.Attribute(ast.Name(), method), _, keywords) if method in _NAMED:
                yield from ((node, each.value) for each in keywords if each.arg == "name")


def _is_a_count(variable: str, form: Form, context: Context) -> bool:
    def keeps_it_whole(node: Any) -> bool:
        is_set = type(node) is ast.Assign and [type(each) for each in node.targets] == [ast.Name]
        return bool(addition(node, variable)) or (is_set and type(getattr(node.value, "value", None)) is int)

    blocks = form.blocks()
    writes = [node for block in blocks for node in block.code() if variable in uses(node).writes]
    is_answer = variable in [block.end.target for block in blocks if type(block.end) is Call]
    return (
        bool(writes)
        and not is_answer
        and context.allows("notes", variable)
        and all(map(keeps_it_whole, writes))
    )


def _unkept(statement: Any) -> ast.stmt:
    return ast.copy_location(ast.Expr(statement.value), statement)
