"""Which variables may still be read after each pause. Only those are part of a state."""

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

from rollbook.exact.compiling.pauses import Pause
from rollbook.exact.compiling.scope import Mention, mentions
from rollbook.exact.compiling.syntax import within

Names = frozenset[str]
_NONE: Names = frozenset()


class _Exits(NamedTuple):
    """What is live where a `break` goes, where a `continue` does, and where an exception may."""

    broken: Names = _NONE
    continued: Names = _NONE
    raised: Names = _NONE


class Liveness:
    """`harmless` are additions that cannot fail. One to a variable that is never read again is `idle`."""

    def __init__(self, harmless: set[ast.stmt]) -> None:
        self.idle: set[ast.stmt] = set()
        self.after: dict[ast.stmt, Names] = {}
        self.exits: dict[ast.stmt, _Exits] = {}
        self._harmless = harmless
        self._mentions: dict[ast.AST, list[Mention]] = {}

    def before(self, block: Sequence[ast.stmt], after: Names = _NONE, exits: _Exits = _Exits()) -> Names:
        for statement in reversed(block):
            self.after[statement], self.exits[statement] = after | exits.raised, exits
            after = self._statement(statement, self.after[statement], exits)
        return after | exits.raised

    def _through(self, nodes: Sequence[Any], after: Names) -> Names:
        live = set(after)
        for node in filter(None, reversed(nodes)):
            if node not in self._mentions:
                self._mentions[node] = _certain(node)
            for each in self._mentions[node]:
                if each.reads:
                    live.add(each.name)
                else:
                    live.discard(each.name)
        return frozenset(live)

    def _statement(self, node: ast.stmt, after: Names, exits: _Exits) -> Names:
        match node:
            case Pause():
                node.live = after - {node.target.id}
                return self._through([*node.call, node.tick], node.live)
            case ast.AugAssign(ast.Name(variable)) if node in self._harmless:
                if variable not in after:
                    self.idle.add(node)
                    return after
                self.idle.discard(node)
            case ast.Return() | ast.Raise():
                after = exits.raised
            case ast.Break():
                return exits.broken
            case ast.Continue():
                return exits.continued
            case ast.If(test, body, orelse):
                return self._through(
                    [test], self.before(body, after, exits) | self.before(orelse, after, exits)
                )
            case ast.While() | ast.For():
                return self._loop(node, after, exits)
            case ast.Try() | ast.TryStar():
                return self._try(node, after, exits)
            case ast.With(items, body):  # It may swallow an exception from anywhere in its body.
                return self._through(
                    items, self.before(body, after, exits._replace(raised=exits.raised | after))
                )
            case ast.Match(subject, cases):
                ways = [self._through([c.pattern, c.guard], self.before(c.body, after, exits)) for c in cases]
                return self._through([subject], after.union(*ways))
        return self._through([node], after)

    def _loop(self, node: ast.While | ast.For, after: Names, exits: _Exits) -> Names:
        is_endless = type(node) is ast.While and type(node.test) is ast.Constant and node.test.value
        head = ended = _NONE if is_endless else self.before(node.orelse, after, exits)
        while True:
            body = self.before(node.body, head, exits._replace(broken=after, continued=head))
            if isinstance(node, ast.For):
                wider = head | self._through([node.target], body)
            else:
                wider = head | self._through([node.test], body | ended)
            if wider == head:
                return self._through([getattr(node, "iter", None)], head)
            head = wider

    def _try(self, node: ast.Try | ast.TryStar, after: Names, exits: _Exits) -> Names:
        if node.finalbody:  # It may be reached from anywhere in the rest, and lead anywhere that they do.
            exits = exits._replace(raised=self.before(node.finalbody, after.union(*exits), exits))
        handled = [
            self._through([each.type], self.before(each.body, after, exits) - {each.name})
            for each in node.handlers
        ]
        inner = exits._replace(raised=exits.raised.union(*handled))
        return self.before(node.body, self.before(node.orelse, after, exits), inner)


def _certain(node: ast.AST) -> list[Mention]:
    """Its reads, and the assignments that are sure to happen, last first."""
    used = mentions([node])[::-1]
    if all([each.reads for each in used]):  # noqa: C419
        return used
    parts = within(node)
    named = [each.target for each in parts if type(each) is ast.NamedExpr]
    may_skip = named and any(
        isinstance(p, ast.BoolOp | ast.IfExp | ast.Assert) or getattr(p, "ops", "")[1:] for p in parts
    )
    unsure = named if may_skip else ()
    return [each for each in used if each.reads or not (each.inside or each.node in unsure)]
