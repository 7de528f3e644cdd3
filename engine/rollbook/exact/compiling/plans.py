"""For each list, dict or card that a function holds: how much of it is ever read."""

import ast
from typing import Any, NamedTuple

from rollbook.exact.compiling.adding import Ordered
from rollbook.exact.compiling.cuts import CONTAINER_METHODS, Cuts
from rollbook.exact.compiling.readings import ITEMS, Readings, bag
from rollbook.exact.compiling.scope import called
from rollbook.exact.compiling.syntax import (
    LOAD,
    call,
    changed,
    children,
    copied,
    name,
    ours,
    within,
)
from rollbook.exact.compiling.tallies import Descending


class Plan(NamedTuple):
    readings: list[ast.expr]
    descending: Descending
    is_single: bool = False
    """Whether it holds only for a hand of one card."""

    @property
    def is_every_item(self) -> bool:
        """Whether the order is all that is forgotten."""
        return ast.dump(bag(name(ITEMS))) in map(ast.dump, self.readings)


class Plans(Readings):
    """With `may_hope`, a plan may rest on something that is only checked as the rule runs."""

    def __init__(self, cuts: Cuts, may_hope: bool) -> None:
        super().__init__(cuts)
        self._may_hope = may_hope

    def of_variable(self, variable: str) -> Plan | None:
        values = self._scope.values(variable)
        if values and all(map(self._is_new_tally, values)):
            return self._of_values(variable) or self._of_tally(variable)
        if not values or not all(
            self._cuts.is_sequence(each) and type(each) is not ast.Name for each in values
        ):
            return None
        ways = {self._sort_order(self._scope.parent[use.node]) for use in self._scope.uses[variable]} - {None}
        try:
            return (
                Plan(self._variable(variable, name(ITEMS), None), next(iter(ways), None))
                if len(ways) < 2
                else None
            )
        except Ordered:
            return None

    def _is_new_tally(self, node: ast.AST | None) -> bool:
        return isinstance(node, ast.Dict | ast.DictComp) or self._cuts.standard(node) in (
            "Counter",
            "defaultdict",
            "dict",
        )

    def _of_values(self, variable: str) -> Plan | None:
        """A dict that is only given new keys, and whose values are read together, is read as a list."""
        uses, readings = self._scope.uses[variable], []
        if not self._may_hope or variable in self._scope.cells:
            return None
        try:
            for user in (self._scope.parent[use.node] for use in uses if use.reads):
                outer = self._scope.parent[user]
                if getattr(user, "attr", "") == "values" and type(outer) is ast.Call:
                    readings += self._read(outer, name(ITEMS), None)
                elif (
                    type(user) is not ast.Subscript
                    or type(user.ctx) is not ast.Store
                    or type(outer) is not ast.Assign
                ):
                    return None
        except Ordered:
            return None
        plan = Plan(readings, None)
        is_followed = not any(self._scope.outlasts(scope) for use in uses for scope in use.inside)
        return plan if readings and is_followed and not plan.is_every_item else None

    def _of_tally(self, variable: str) -> Plan | None:
        """A dict whose order is never seen has a plan with no readings. It is kept in order of its keys."""
        uses = self._scope.uses[variable]
        if variable in self._scope.cells or any(self._scope.outlasts(s) for use in uses for s in use.inside):
            return None
        try:
            for use in uses:
                if use.reads:
                    self._check_tally(use.node)
        except Ordered:
            return None
        return Plan([], None)

    def of_value(self, node: ast.expr) -> Plan | None:
        """How a comprehension's list is read, or whatever a call gives."""
        try:
            return Plan(self._read(node, name(ITEMS), False if self._cuts.is_hand(node) else None), None)
        except Ordered:
            return None

    def of_hand(self, node: ast.expr) -> Plan | None:
        """The same for `faces()`, which is often asked of one card, only to look at that."""
        card = ast.Subscript(name(ITEMS), ast.Constant(0), LOAD)
        try:
            match user := self._scope.parent[node]:
                case ast.Subscript(_, ast.Constant(0)):
                    return Plan(self._item(user, card), None, is_single=True)
                case ast.Assign([ast.Tuple([only]) | ast.List([only])]):
                    return Plan(self._bound(only, card), None, is_single=True)
        except Ordered:
            return None
        return self.of_value(node)

    def _item(self, node: ast.AST, item: ast.expr) -> list[ast.expr]:
        """The readings of whatever uses one item."""
        user = self._scope.parent[node]
        if self._is_noted(node):
            return []
        match user:
            case ast.Assign([target]) if type(node) is not ast.Name or type(target) is not ast.Name:
                return self._bound(target, item)
            case ast.Call(ast.Attribute(target, "append"), [_]):
                return self._added_to(target, ast.List([item], LOAD))
            case ast.Attribute() if getattr(self._scope.parent[user], "func", None) is user:
                user = self._scope.parent[user]
        if not isinstance(user, ast.Attribute | ast.Subscript | ast.Compare | ast.Call):
            raise Ordered
        reading = _with(user, node, name(ITEMS))
        is_pure = type(getattr(user, "ctx", LOAD)) is ast.Load and not self._cuts.is_cut(user)
        changes = called(user) in CONTAINER_METHODS - {"get", "count", "index", "startswith", "endswith"}
        if (
            changes
            or not is_pure
            or any(
                self._cuts.has_cut(part)
                for part in children(user)
                if part is not node and node not in within(part)
            )
        ):
            raise Ordered
        if not self._is_steady([reading], [ITEMS]) or any(
            isinstance(s, ast.Is | ast.IsNot) for s in getattr(user, "ops", ())
        ):
            raise Ordered
        return [copied(reading, {ITEMS: item})]

    def _bound(self, target: ast.expr, item: ast.expr) -> list[ast.expr]:
        if isinstance(target, ast.Tuple) and all(type(each) is ast.Name for each in target.elts):
            uses = (self._scope.uses[each.id] for each in target.elts)  # type: ignore[attr-defined]
            read = [
                at for at, own in enumerate(uses) if any(u.reads and not self._is_noted(u.node) for u in own)
            ]
            return [call(ours("len"), item), *(ast.Subscript(item, ast.Constant(at), LOAD) for at in read)]
        if type(target) is not ast.Name or target.id in self._scope.cells:
            raise Ordered
        return [
            each for use in self._scope.uses[target.id] if use.reads for each in self._item(use.node, item)
        ]


def _with(node: Any, part: ast.AST, other: ast.expr) -> Any:
    """A copy, with another expression in place of one part."""
    if node is part or not isinstance(node, ast.AST | list):
        return other if node is part else node
    if isinstance(node, list):
        return [_with(each, part, other) for each in node]
    return changed(node, **{field: _with(value, part, other) for field, value in ast.iter_fields(node)})
