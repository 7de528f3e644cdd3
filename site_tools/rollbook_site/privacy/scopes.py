"""What an expression in a loaded module can be, as far as its constants, annotations and callers tell.

In `def cast(dice, spell: Spell): return spell.note`, `spell` is a `Spell`, so no `Beast` has its note read.
Whatever is not understood is `Any`, which can be anything.
"""

import ast
import builtins
import sys
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import GenericAlias, ModuleType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from rollbook import Dice
from rollbook.core.rule import Rule

UNKNOWN: Any = object()
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SEQUENCES = (tuple, list, set, frozenset)
_HOW = {"key", "reverse", "prefer", "ask", "rival"}


@dataclass(frozen=True, eq=False)
class Binding:
    """One place where a name gets a value: `how` says what `source` is to that value."""

    how: Literal["type", "annotation", "value", "item", "import", "argument"]
    source: Any


_ANYTHING = Binding("type", Any)


@dataclass
class Scope:
    module: ModuleType
    parent: "Scope | None" = None
    own_class: Any = None
    """In a class's body, the class."""
    names: dict[str, list[Binding]] = field(default_factory=dict)
    rebound: set[str] = field(default_factory=set)
    """Names that some scope in the module sets for another."""

    def _home(self, name: str) -> "Scope":
        scope = self
        while scope.parent and (name not in scope.names or (scope is not self and scope.own_class)):
            scope = scope.parent
        return scope

    def constant(self, node: ast.AST) -> Any:
        """The one value that this always has, or `UNKNOWN`."""
        if isinstance(node, ast.Attribute):
            holder = self.constant(node.value)
            return getattr(holder, node.attr, UNKNOWN) if isinstance(holder, ModuleType | type) else UNKNOWN
        if not isinstance(node, ast.Name) or node.id in self.rebound:
            return UNKNOWN
        home = self._home(node.id)
        first, *others = home.names.get(node.id, [_ANYTHING])
        if others or first.how == "item":
            return UNKNOWN
        if home.parent:
            return _imported(*first.source) if first.how == "import" else UNKNOWN
        return vars(self.module).get(node.id, vars(builtins).get(node.id, UNKNOWN))

    def types(self, node: ast.AST, within: tuple[Binding, ...] = ()) -> list[Any]:
        """Annotations, one of which its value fits."""
        if (value := self.constant(node)) is not UNKNOWN:
            return [_type_of(value)]
        match node:
            case ast.Constant() | ast.JoinedStr():
                return [str]
            case ast.Name(id=name) if name not in self.rebound:
                home = self._home(name)
                found = (home._bound(each, within) for each in home.names.get(name, [_ANYTHING]))
                return [kind for kinds in found for kind in kinds]
            case ast.Attribute(value=holder, attr=name):
                return [_hint(kind, name) for kind in self.types(holder, within)]
            case ast.Subscript(value=holder, slice=ast.Slice()):
                return self.types(holder, within)
            case ast.Subscript(value=holder):
                return [item for kind in self.types(holder, within) for item in _items(kind)]
            case ast.Tuple(elts=parts) if parts:
                return [GenericAlias(tuple, tuple(k for part in parts for k in self.types(part, within)))]
            case ast.IfExp(body=one, orelse=other):
                return self.types(one, within) + self.types(other, within)
            case ast.Call(func=function, args=[items], keywords=named) if {k.arg for k in named} <= _HOW and (
                gives := self._picks_from(function, within)
            ):
                each = [item for kind in self.types(items, within) for item in _items(kind)]
                return each if gives == "one" else [GenericAlias(tuple, tuple(each))]
            case ast.Call(func=function) if (called := self.constant(function)) is not UNKNOWN:
                called = called.function if isinstance(called, Rule) else called
                return [
                    called if isinstance(called, type) and called is not super else _hint(called, "return")
                ]
            case ast.Call(func=ast.Attribute(value=holder, attr=name)):
                return [_hint(getattr(kind, name, None), "return") for kind in self.types(holder, within)]
        return [Any]

    def _picks_from(self, function: ast.AST, within: tuple[Binding, ...]) -> Literal["one", "all", None]:
        """What a call gives of the items that it is handed, if it is known to give nothing else."""
        if isinstance(function, ast.Attribute) and function.attr == "choose":
            return "one" if self.types(function.value, within) == [Dice] else None
        called = self.constant(function)
        if called is min or called is max:
            return "one"
        return "all" if any(called is each for each in (*_SEQUENCES, sorted, reversed)) else None

    def _bound(self, binding: Binding, within: tuple[Binding, ...]) -> list[Any]:
        if binding.how == "type":
            return [binding.source]
        if binding.how == "annotation":
            with suppress(Exception):  # It may name what only a type checker imports.
                kind = eval(ast.unparse(binding.source), vars(self.module))
                return _alternatives(eval(kind, vars(self.module)) if isinstance(kind, str) else kind)
        if binding.how not in ("value", "item", "argument") or binding in within:
            return [Any]
        if binding.how == "argument":
            return [kind for node, scope in binding.source for kind in scope.types(node, (*within, binding))]
        kinds = self.types(binding.source, (*within, binding))
        return kinds if binding.how == "value" else [item for kind in kinds for item in _items(kind)]


def walk(tree: ast.Module, module: ModuleType, rule_lines: Container[int]) -> list[tuple[ast.AST, Scope]]:
    """Each node, with the scope that it is in. A function that starts on one of `rule_lines` is a rule."""
    found: list[tuple[ast.AST, Scope]] = []
    known: dict[ast.AST, Binding] = {}

    def visit(node: ast.AST, scope: Scope) -> None:
        found.append((node, scope))
        known.update(_targets(node))
        if isinstance(node, ast.Global | ast.Nonlocal | ast.NamedExpr):
            scope.rebound.update([node.target.id] if isinstance(node, ast.NamedExpr) else node.names)
        if name := _name_bound(node):
            scope.names.setdefault(name, []).append(known.get(node, _ANYTHING))
        inner = scope
        if isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)):
            inner = Scope(module, scope, rebound=scope.rebound)
        if isinstance(node, ast.ClassDef):
            inner.own_class = UNKNOWN if scope.parent else vars(module).get(node.name, UNKNOWN)
        if isinstance(node, ast.FunctionDef) and (arguments := node.args.posonlyargs + node.args.args):
            is_method = isinstance(scope.own_class, type) and not any(
                scope.constant(each) is staticmethod for each in node.decorator_list
            )
            if is_method or first_line(node) in rule_lines:
                known[arguments[0]] = Binding("type", scope.own_class if is_method else Dice)
        for child in ast.iter_child_nodes(node):
            visit(child, inner)

    visit(tree, Scope(module))
    return found


def first_line(function: ast.FunctionDef) -> int:
    """As its code gives it."""
    return min([function.lineno, *(each.lineno for each in function.decorator_list)])


def _targets(node: ast.AST) -> Iterator[tuple[ast.AST, Binding]]:
    match node:
        case ast.Assign(targets=targets, value=value):
            yield from ((target, Binding("value", value)) for target in targets)
        case ast.AnnAssign(target=target, annotation=annotation):
            yield target, Binding("annotation", annotation)
        case ast.For(target=target, iter=items) | ast.comprehension(target=target, iter=items):
            yield target, Binding("item", items)
        case ast.arguments():
            named = (each for each in (*node.posonlyargs, *node.args, *node.kwonlyargs) if each.annotation)
            yield from ((each, Binding("annotation", each.annotation)) for each in named)
        case ast.Import(names=names):
            modules = ((each, each.name if each.asname else each.name.partition(".")[0]) for each in names)
            yield from ((each, Binding("import", (module, ""))) for each, module in modules)
        case ast.ImportFrom(module=module, names=names, level=0):
            yield from ((each, Binding("import", (module, each.name))) for each in names)


def _name_bound(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.alias(name=imported, asname=alias):
            return alias or imported.partition(".")[0]
    return getattr(node, "name", None) or getattr(node, "rest", None)


def _imported(module: str, name: str) -> Any:
    found = sys.modules.get(module, UNKNOWN)
    return getattr(found, name, UNKNOWN) if name else found


def _type_of(value: Any, depth: int = 5) -> Any:
    """No rule may change a constant, so what one holds once the rules are loaded is all that it will."""
    if type(value) in (*_SEQUENCES, dict) and depth:
        held = [*value, *value.values()] if type(value) is dict else value
        return GenericAlias(tuple, tuple({_type_of(each, depth - 1) for each in held}))
    return type(value)


def _alternatives(kind: Any) -> list[Any]:
    if get_origin(kind) in (Annotated, Union, UnionType):
        parts = get_args(kind)[:1] if get_origin(kind) is Annotated else get_args(kind)
        return [each for part in parts for each in _alternatives(part)]
    return [str if get_origin(kind) is Literal or kind is None else kind]


def _items(kind: Any) -> list[Any]:
    parts = get_args(kind) if get_origin(kind) in _SEQUENCES else ()
    return [each for part in parts if part is not ... for each in _alternatives(part)] or [Any]


def _hint(holder: Any, name: str) -> Any:
    with suppress(Exception):  # It has no annotations, or none that can be read.
        return get_type_hints(holder)[name]
    return Any


def may_be(kind: Any, record: type, unless_known: bool = True) -> bool:
    """Whether a value with this annotation can be one of these records."""
    for each in _alternatives(kind):
        each = get_origin(each) or each
        if each is Any or not isinstance(each, type) or getattr(each, "_is_protocol", False):
            if unless_known:
                return True
        elif issubclass(record, each) or issubclass(each, record):
            return True
    return False
