"""A list of plain values is known only by what is read of it.

    rolls = [d6(dice) for _ in range(8)]        Before: 6**8 lists.
    rolls.sort()                                After: 1,287, as the list is put in order each time it grows.
    return sum(rolls[-3:])                      Were it only summed, there would be one for each sum.

It takes a variable that only ever holds a new `list`, at a place where nothing else can hold that list, and
from which every use is on a short list that cannot see its order. If all of those are folds, such as a sum,
lists with equal folds and lengths stay equal whatever is appended. That the items are all `int`, all `bool`
or all `str`, and so run no code of their own, is tested before each use.
"""

import ast
from collections.abc import Iterator
from enum import IntEnum
from types import FunctionType
from typing import Any, NamedTuple

from rollbook.core.cache import COUNTED
from rollbook.core.values import Token, identity
from rollbook.exact.lowering.building import Context
from rollbook.exact.lowering.form import Block, Call, Form, Names, reached, uses, written_in
from rollbook.exact.lowering.names import mentions
from rollbook.exact.lowering.syntax import (
    assign,
    built,
    copied,
    define,
    method,
    name,
    parameters,
    parents,
    row,
    walk,
)
from rollbook.exact.signals import Restart, Shortcut

_PLAIN: tuple[set[type], ...] = (set(), {int}, {bool}, {str})
_ARITHMETIC = (ast.Name, ast.Constant, ast.Compare, ast.BoolOp, ast.IfExp, ast.UnaryOp, ast.BinOp, ast.Tuple)


class _Sees(IntEnum):
    """How much a use sees of the list."""

    NOTHING = 0
    FOLD = 1
    ITEMS = 2
    ORDER = 3
    ITSELF = 4


class _Use(NamedTuple):
    """`reader` is the expression that reads the list. After a final use, its order so far is lost."""

    sees: _Sees
    reader: ast.AST | None = None
    is_final: bool = False


class _Canonical(Token):
    def __init__(self, shortcut: Shortcut, folds: Any = None) -> None:
        self._shortcut, self._folds = shortcut, folds

    def check(self, items: list[Any], *others: Any) -> None:
        if set(map(type, items)) not in _PLAIN or not _are_plain(others):
            raise Restart(self._shortcut)

    def like(self, items: list[Any], *others: Any) -> list[Any]:
        """The rule may never get as far as a fold, so one that cannot be worked out is no fault yet."""
        self.check(items)
        if not self._folds or not items or not _are_plain(others):
            return sorted(items)
        try:
            key: Any = self, len(items), type(items[0]), identity(others), self._folds(items, *others)
        except Exception:
            return sorted(items)
        return list(COUNTED.get(key) or COUNTED.keep(key, tuple(items), 1 + len(items) // 20))


def _are_plain(values: tuple[Any, ...]) -> bool:
    return {int, bool, str}.issuperset(map(type, values))


def abstract(form: Form, context: Context) -> None:
    live = form.live()
    held = frozenset[str]().union(*[live[block.end.to] for block in live if type(block.end) is Call])
    unsure = form.unsure(live) | form.cells
    for variable in sorted((form.lists & held) - unsure):
        if context.allows("lists", variable):
            _List(variable, form, context, unsure).abstract()


class _List:
    """`unsure` are the variables that cannot be tested ahead of a use: they may have no value, or change."""

    def __init__(self, variable: str, form: Form, context: Context, unsure: Names) -> None:
        self._variable, self._form, self._context, self._unsure = variable, form, context, unsure
        self._shortcut = Shortcut("lists", context.code, variable)
        self._bound = form.variables
        self._steady = ({*form.given} - written_in(form.blocks())) | (context.home.keys() - self._bound)
        """The inputs and globals that have one value throughout."""
        self._uses = {
            node: self._uses_in(node)
            for block in form.blocks()
            for node in block.code()
            if variable in uses(node).reads | uses(node).writes
        }

    def abstract(self) -> None:
        blocks = self._form.blocks()
        places = [
            (block, at, node)
            for block in blocks
            for at, node in enumerate(block.code())
            if node in self._uses
        ]
        escapes = [
            (b, at) for b, at, node in places if _Sees.ITSELF in [use.sees for use in self._uses[node]]
        ]
        shared = {node for place in escapes for node in self._after(*place, through_sorts=True)}
        added: dict[ast.AST, ast.stmt] = {}
        checked: set[ast.AST] = set()
        for block, at, node in places:
            own = self._uses[node]
            is_made = type(node) is ast.Assign and not own and self._is_new(node.value)
            if not is_made and (node in shared or [use.sees for use in own] != [_Sees.NOTHING]):
                continue
            later = list(self._after(block, at))
            found = [use for each in later for use in self._uses[each]]
            if all(use.sees < _Sees.ORDER for use in found):
                added[node] = assign(self._variable, self._like(found))
                checked.update(later)
        for block in blocks:
            code: list[Any] = []
            for at, node in enumerate(block.code()):
                code += self._checks(node) if node in checked else []
                code += [node] if at < len(block.body) else []
                code += [added[node]] if node in added else []
            block.body = [
                each if hasattr(each, "lineno") else ast.copy_location(each, block.source) for each in code
            ]

    @staticmethod
    def _is_new(value: ast.expr) -> bool:
        """Not if it was built in a variable of our own, which is abstracted for the uses of that one."""
        return type(value) is not ast.Name and getattr(value, "elts", None) != []

    def _after(self, block: Block, at: int, through_sorts: bool = False) -> Iterator[ast.AST]:
        """The code that may use the same list from here on, until it is replaced or sorted."""
        found: list[ast.AST] = []

        def onward(block: Block, start: int = 0) -> list[Block]:
            for node in block.code()[start:]:
                if node in self._uses:
                    found.append(node)
                    is_sorted = not through_sorts and any(use.is_final for use in self._uses[node])
                    if is_sorted or (type(node) is ast.Assign and self._variable in uses(node).sets):
                        return [block.handler] if block.handler else []
            return block.onward()

        reached(onward(block, at + 1), onward)
        return iter(found)

    def _checks(self, node: ast.AST) -> list[ast.stmt]:
        """Before a use, that the items are plain, and so is whatever they are compared with."""
        if not (readers := [use.reader for use in self._uses[node] if use.reader]):
            return []
        others = map(name, sorted({each for reader in readers for each in self._others(reader)}))
        canonical = self._form.constant(_Canonical(self._shortcut))
        return [ast.Expr(method(canonical, "check", name(self._variable), *others))]

    def _others(self, reader: ast.AST) -> set[str]:
        return {n for n in uses(reader).reads if n != self._variable and not self._is_builtin(n)}

    def _is_builtin(self, function: str) -> bool:
        return function in self._context.builtins and function not in self._bound

    def _like(self, found: list[_Use]) -> ast.expr:
        """The one list that stands for all that these uses cannot tell from it."""
        given, folds = [self._variable], None
        if all(use.sees <= _Sees.FOLD for use in found):
            readers: list[Any] = [copied(use.reader) for use in found if use.reader]
            given += sorted({each for reader in readers for each in self._others(reader)})
            function = define("folds", parameters(given), [ast.Return(row(readers))])
            folds = FunctionType(built([function], self._context.code, (), {})[0], {})
        return method(self._form.constant(_Canonical(self._shortcut, folds)), "like", *map(name, given))

    def _uses_in(self, node: ast.AST) -> list[_Use]:
        if type(node) is ast.AugAssign and self._variable in uses(node).writes:
            return [_Use(_Sees.ITSELF if self._variable in uses(node.value).reads else _Sees.NOTHING)]
        user = parents(node)
        reads = [each for each in mentions([node]) if each.name == self._variable and each.reads]
        is_simple = isinstance(node, ast.expr | ast.Expr | ast.Assign | ast.AugAssign)
        found = [
            self._use(each.node, user) if is_simple and not each.inside else _Use(_Sees.ITSELF)
            for each in reads
        ]
        changes = any(use.sees is _Sees.NOTHING for use in found)  # Then the check would come too soon.
        return (
            [max(use, _Use(_Sees.ORDER), key=lambda u: u.sees) for use in found]
            if changes and found[1:]
            else found
        )

    def _use(self, node: ast.AST, user: dict[Any, Any]) -> _Use:
        above = user.get(node)
        outer: Any = user.get(above)
        is_statement = type(user.get(outer)) is ast.Expr
        if type(above) is ast.Attribute and getattr(outer, "func", None) is not above:
            return _Use(_Sees.ITSELF)  # A method that is not called here holds the list.
        match above, outer:
            case ast.Attribute(attr="append"), ast.Call(keywords=[]) if is_statement:
                return _Use(_Sees.NOTHING)
            case ast.Attribute(attr="sort"), ast.Call(args=[]) if is_statement and self._has_no_key(outer):
                return _Use(_Sees.ITEMS, node, is_final=True)
            case ast.Attribute(attr="count" | "remove" as called), ast.Call(args=[item]) if self._is_plain(
                item
            ):
                return self._reading(outer, is_fold=called == "count")
            case ast.Compare(item, [ast.In() | ast.NotIn()]), _ if item is not node and self._is_plain(item):
                return self._reading(above)
            case ast.Call(ast.Name(function), [_]), _ if self._is_builtin(function) and self._has_no_key(
                above
            ):
                if function in ("all", "any", "len", "max", "min", "sorted", "sum"):
                    return self._reading(above, is_fold=function != "sorted")
            case ast.comprehension(target=ast.Name(), iter=items), ast.ListComp() | ast.GeneratorExp() if (
                items is node
            ):
                return self._comprehension(outer, user.get(outer))
            case ast.UnaryOp(ast.Not()), _:
                return self._reading(above)
            case ast.IfExp(test), _ if test is node:
                return self._reading(ast.UnaryOp(ast.Not(), test))
            case ast.Subscript(value=items), _ if items is node:
                return _Use(_Sees.ORDER)
        return _Use(_Sees.ITSELF)

    def _comprehension(self, node: Any, consumer: Any) -> _Use:
        function = getattr(getattr(consumer, "func", None), "id", "")
        is_folded = self._is_builtin(function) and function in ("all", "any", "len", "sum")
        if not is_folded or consumer.args != [node] or consumer.keywords or node.generators[1:]:
            return _Use(_Sees.ORDER if type(node) is ast.ListComp else _Sees.ITSELF)
        parts = [part for each in (node.elt, *node.generators[0].ifs) for part in walk(each)]
        return self._reading(consumer) if all(map(_is_arithmetic, parts)) else _Use(_Sees.ORDER)

    def _reading(self, reader: ast.AST, is_fold: bool = True) -> _Use:
        """A fold is worked out ahead of time, so all else that it mentions must be steady."""
        if not self._unsure.isdisjoint(self._others(reader)):
            return _Use(_Sees.ORDER)
        is_alone = len([each for each in mentions([reader]) if each.name == self._variable]) == 1
        is_steady = self._others(reader) <= self._steady
        return _Use(_Sees.FOLD if is_fold and is_alone and is_steady else _Sees.ITEMS, reader)

    def _is_plain(self, item: ast.AST) -> bool:
        """Whether it is a variable, which can be tested, a constant, or the list's own least or greatest."""
        match item:
            case ast.Call(ast.Name("min" | "max" as function), [ast.Name(variable)], []):
                return self._is_builtin(function) and variable == self._variable
        return type(item) is ast.Constant or (type(item) is ast.Name and not self._is_builtin(item.id))

    @staticmethod
    def _has_no_key(call: ast.Call) -> bool:
        return all(each.arg == "reverse" and type(each.value) is ast.Constant for each in call.keywords)


def _is_arithmetic(node: Any) -> bool:
    """Whether, on plain values, it gives a plain value, and any error that it raises is a `TypeError`."""
    if type(node) is ast.BinOp and type(node.op) in (ast.FloorDiv, ast.Mod):
        return type(node.right) is ast.Constant and type(node.right.value) is int and node.right.value != 0
    if type(node) is ast.BinOp:
        return type(node.op) in (ast.Add, ast.Sub, ast.Mult)
    if type(node) is ast.Compare:
        return not any(isinstance(sign, ast.Is | ast.IsNot) for sign in node.ops)
    return isinstance(node, _ARITHMETIC) and type(getattr(node, "value", 0)) in (int, bool, str)
