"""Proving that the order of a set or a dict, which comes from the order of a list, is never seen."""

import ast

from rollbook.exact.compiling.adding import Ordered
from rollbook.exact.compiling.cuts import Cuts
from rollbook.exact.compiling.matching import counted_in

Descending = bool | None
"""Which way a list is known to be sorted."""


class Tallies:
    def __init__(self, cuts: Cuts) -> None:
        self._cuts = cuts
        self._scope = cuts.scope

    def _check_blind(self, node: ast.AST) -> None:
        raise NotImplementedError

    def _sort_order(self, node: ast.AST) -> Descending:
        """For `sorted(…)` or the `.sort` of a call, with no key."""
        if getattr(node, "attr", "") == "sort":
            node = self._scope.parent[node]
        elif self._cuts.standard(node) != "sorted":
            return None
        match getattr(node, "keywords", None):
            case []:
                return False
            case [ast.keyword("reverse", ast.Constant(bool(reverse)))]:
                return reverse
        return None

    def _check_set(self, node: ast.AST) -> bool:
        """A set's order must not be seen. This gives whether more than its size is."""
        match user := self._scope.parent[node]:
            case ast.Assign([ast.Name(target)]) if (
                type(node) is not ast.Name and target not in self._scope.cells
            ):
                return any([self._check_set(use.node) for use in self._scope.uses[target] if use.reads])  # noqa: C419
            case ast.Call(ast.Attribute(ast.Constant(), "loosened")):
                return self._check_set(user)
            case ast.comprehension() if counted_in(self._cuts, self._scope.parent[user]):
                self._check_blind(self._scope.parent[user])
                return False
            case ast.Compare() | ast.If() | ast.While() | ast.UnaryOp(ast.Not()):
                return True
            case ast.Call(args=[_], keywords=keywords) if all(each.arg != "key" for each in keywords):
                if self._cuts.standard(user) in ("len", "max", "min") or self._sort_order(user) is not None:
                    return self._cuts.standard(user) != "len"
        raise Ordered

    def _check_tally(self, node: ast.AST) -> bool:
        """A dict remembers what came first, so it must only be looked up, or its values used in any order.

        This gives whether it is looked up.
        """
        user = self._scope.parent[node]
        match user:
            case ast.Assign([ast.Name(target)]) if (
                type(node) is not ast.Name and target not in self._scope.cells
            ):
                return any([self._check_tally(use.node) for use in self._scope.uses[target] if use.reads])  # noqa: C419
            case ast.Attribute(attr="most_common"):
                match self._scope.around(user)[1:3]:
                    case [ast.Subscript(_, ast.Constant()), ast.Subscript(_, ast.Constant(1))]:
                        pass
                    case _:
                        raise Ordered
            case ast.Attribute(attr="values"):
                self._check_blind(self._scope.parent[user])
            case ast.Subscript(value) | ast.Attribute(value, "get") | ast.Compare(_, _, [value]) if (
                value is node
            ):
                return True
            case _ if self._cuts.standard(user) != "len":
                raise Ordered
        return False
