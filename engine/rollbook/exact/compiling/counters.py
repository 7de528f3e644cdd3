"""A variable that a loop only adds to, such as `rounds`, is left out of the loop's states.

Each step says what it added, as a tick on an edge of the graph. A pause that settles is given the sum.
"""

import ast
from collections.abc import Iterator

from rollbook.exact.compiling.cuts import Cuts
from rollbook.exact.compiling.pauses import Pause
from rollbook.exact.compiling.scope import Mention, mentions
from rollbook.exact.compiling.syntax import MARK, assign, blocks_in, name

Block = list[ast.stmt]
BASE, SUM = f"{MARK}base", f"{MARK}sum"


def statements_in(block: Block, through: tuple[type, ...] = (ast.stmt,)) -> Iterator[ast.stmt]:
    for statement in block:
        yield statement
        for inner in blocks_in(statement) if isinstance(statement, through) else ():
            yield from statements_in(inner, through)


def built_up(body: Block, bindings: list[Mention], given: set[str], kind: type) -> set[str]:
    """The variables that are only ever set to a constant of this kind, and added to."""
    allowed = set()
    for statement in statements_in(body):
        match statement:
            case ast.Assign(targets, ast.Constant(value)) if type(value) is kind:
                allowed.update(targets)
            case ast.AugAssign(target, ast.Add() | ast.Sub()):
                allowed.add(target)
    return (
        {each.name for each in bindings}
        - {each.name for each in bindings if each.node not in allowed}
        - given
    )


def harmless_additions(body: Block, whole: set[str], texts: set[str], cuts: Cuts) -> set[ast.stmt]:
    found: set[ast.stmt] = set()
    for statement in statements_in(body):
        match statement:
            case ast.AugAssign(ast.Name(variable), _, ast.Constant(int())) if variable in whole:
                found.add(statement)
            case ast.AugAssign(ast.Name(variable), _, value) if variable in texts and cuts.is_wording(value):
                found.add(statement)
    return found


def count_beside(block: Block, whole: set[str], body: Block) -> None:
    """Give each outermost loop in a part of the body one counter, if it has any."""
    for statement in list(block):
        if type(statement) is ast.If:
            count_beside(statement.body, whole, body)
            count_beside(statement.orelse, whole, body)
        elif type(statement) is ast.While and (counter := _counter(statement, whole, body)):
            _settle_returns(statement.body, counter)
            for each in statements_in(statement.body):
                if type(each) is Pause:
                    each.tick = name(counter)
            at = block.index(statement)
            start = [assign(BASE, name(counter)), assign(counter, ast.Constant(0))]
            block[at : at + 1] = _placed([*start, statement, *_settling(counter)], statement)


def _counter(loop: ast.While, whole: set[str], body: Block) -> str | None:
    inside = list(statements_in(loop.body))
    if Pause not in map(type, inside):
        return None
    added = [each for each in inside if type(each) is ast.AugAssign and type(each.target) is ast.Name]
    targets: set[ast.AST] = {each.target for each in statements_in(body) if type(each) is ast.AugAssign}
    returns = [each for each in statements_in(loop.body, (ast.If, ast.While)) if type(each) is ast.Return]
    allowed = targets | {each.node for each in mentions(returns) if not each.inside}
    used = {each.name for each in mentions([loop]) if each.node not in allowed}
    read = {each.name for each in mentions(body) if each.reads and each.node not in targets}
    names = [each.target.id for each in sorted(added, key=lambda each: type(each.value) is ast.Constant)]  # type: ignore[union-attr]
    return next((each for each in names if each in (whole & read) - used), None)


def _settle_returns(block: Block, counter: str) -> None:
    for statement in list(block):
        if type(statement) is ast.Return and counter in [each.name for each in mentions([statement])]:
            at = block.index(statement)
            block[at:at] = _placed(_settling(counter), statement)
        for inner in blocks_in(statement):
            _settle_returns(inner, counter)


def _settling(counter: str) -> Block:
    pause = Pause(SUM, [], kind="settle")
    pause.tick = name(counter)
    return [pause, assign(counter, ast.BinOp(name(BASE), ast.Add(), name(SUM)))]


def _placed(statements: Block, like: ast.stmt) -> Block:
    return [ast.copy_location(each, like) for each in statements]
