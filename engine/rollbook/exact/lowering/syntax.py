"""Reading, copying and writing syntax trees."""

import ast
from collections.abc import Container, Iterable, Mapping
from functools import cache
from types import CodeType
from typing import Any, TypeVar, get_args

N = TypeVar("N")
Function = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef

MARK = "·rollbook·"
"""Begins each name and placeholder of our own. No name that an author can write does."""

LOAD, STORE = ast.Load(), ast.Store()
DEFINITIONS, COMPREHENSIONS = frozenset(get_args(Definition)), frozenset(get_args(Comprehension))
SCOPES = DEFINITIONS | COMPREHENSIONS
_LEAVES = frozenset(["arg", "attr", "ctx", "id", "kind", "op", "ops", "type_comment"])


@cache
def _branches(kind: type[ast.AST]) -> tuple[str, ...]:
    """The fields that may hold nodes, other than signs such as `+`."""
    return () if kind is ast.Constant else tuple([each for each in kind._fields if each not in _LEAVES])


def children(node: ast.AST) -> list[ast.AST]:
    found = []
    for field in _branches(type(node)):  # type: ignore[arg-type]
        value = getattr(node, field, None)
        if type(value) is list:
            for each in value:
                if isinstance(each, ast.AST):
                    found.append(each)
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


def within(node: ast.AST, closed: Container[type] = DEFINITIONS) -> list[ast.AST]:
    """The node and all that is in it, but for the insides of the functions and classes that it defines."""
    found = [node]
    for each in found:
        if (kind := type(each)) is not ast.Name and kind is not ast.Constant and kind not in closed:
            found += children(each)
    return found


def walk(node: ast.AST) -> list[ast.AST]:
    """As `ast.walk`, without the signs, and quicker."""
    return within(node, ())


def parents(node: ast.AST) -> dict[ast.AST, ast.AST]:
    return {part: each for each in walk(node) for part in children(each)}


def copied(node: N) -> N:
    kind: Any = type(node)
    if kind is list:
        return list(map(copied, node))  # type: ignore[call-overload, return-value]
    if not isinstance(node, ast.AST):
        return node
    copy: N = kind.__new__(kind)
    (fields := copy.__dict__).update(node.__dict__)
    for field in _branches(kind):
        if (value := fields.get(field)) is not None:
            fields[field] = copied(value)
    return copy


def changed(node: N, **fields: Any) -> N:
    """A node like this one, with other fields. The tree itself stays as it is."""
    other = type(node).__new__(type(node))
    vars(other).update(vars(node), **fields)
    return other


def name(text: str) -> ast.Name:
    return ast.Name(text, LOAD)


def assign(target: str | ast.expr, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(target, STORE) if isinstance(target, str) else target], value)


def is_(left: ast.expr, right: ast.expr) -> ast.expr:
    return ast.Compare(left, [ast.Is()], [right])


def equals(variable: str, number: int) -> ast.expr:
    return ast.Compare(name(variable), [ast.Eq()], [ast.Constant(number)])


def unpack(variables: Iterable[str], value: ast.expr) -> ast.Assign:
    return assign(ast.Tuple([ast.Name(each, STORE) for each in variables], STORE), value)


def row(items: Iterable[ast.expr]) -> ast.Tuple:
    return ast.Tuple(list(items), LOAD)


def call(function: ast.expr, *args: ast.expr) -> ast.Call:
    return ast.Call(function, list(args), [])


def method(receiver: ast.expr, attribute: str, *args: ast.expr) -> ast.Call:
    return call(ast.Attribute(receiver, attribute, LOAD), *args)


def ours(attribute: str) -> ast.Attribute:
    """Something from the module that `built` is given. No name of an author's can hide it."""
    return ast.Attribute(ast.Constant(MARK), attribute, LOAD)


def parameters(names: Iterable[str]) -> ast.arguments:
    return ast.arguments([], [ast.arg(each) for each in names], None, [], [], None, [])


def bare(arguments: ast.arguments) -> ast.arguments:
    """The same parameters, without their defaults and annotations."""
    only, named, keyed = (
        [ast.arg(e.arg) for e in each]
        for each in (arguments.posonlyargs, arguments.args, arguments.kwonlyargs)
    )
    spare, spare_named = (ast.arg(each.arg) if each else None for each in (arguments.vararg, arguments.kwarg))
    return ast.arguments(only, named, spare, keyed, [None] * len(keyed), spare_named, [])


def define(title: str, arguments: ast.arguments, body: list[ast.stmt]) -> ast.FunctionDef:
    made = ast.FunctionDef(title, arguments, body, [])
    vars(made)["type_params"] = []  # Later Pythons have them.
    return made


def _place(node: ast.AST, like: dict[str, int]) -> None:
    """As `ast.fix_missing_locations` does, but quicker."""
    fields = node.__dict__
    if "lineno" in fields:
        like = fields
    elif node._attributes:
        fields["lineno"], fields["end_lineno"] = like["lineno"], like["end_lineno"]
        fields["col_offset"], fields["end_col_offset"] = like["col_offset"], like["end_col_offset"]
    if type(node) is not ast.Name:
        for part in children(node):
            _place(part, like)


def built(
    functions: list[ast.FunctionDef], like: CodeType, outer: Iterable[str], constants: Mapping[str, object]
) -> list[CodeType]:
    """The code of some functions, which see the `outer` variables, with objects for marked constants."""
    titles = sorted({each.name for each in functions}.difference(outer))  # Their own names stay global.
    home = define("_", parameters(outer), [*([ast.Global(titles)] if titles else []), *functions])
    home.lineno = home.end_lineno = like.co_firstlineno
    home.col_offset = home.end_col_offset = 0
    _place(home, {})
    module = ast.Module([home], [])
    flags = like.co_flags & 0x1000000  # `from __future__ import annotations`

    def filled(value: Any) -> Any:
        if type(value) is CodeType:
            return value.replace(co_consts=filled(value.co_consts))
        if type(value) is tuple:
            return tuple(map(filled, value))
        return constants.get(value, value) if type(value) is str else value

    code = filled(compile(module, like.co_filename, "exec", flags, dont_inherit=True))
    made = next(each for each in code.co_consts if type(each) is CodeType)
    return [each for each in made.co_consts if type(each) is CodeType]


def asked_once(test: Any, is_kept: bool = False) -> Any:
    """Python asks each part of `if a and b` for its truth once, so a part that is kept is made a bool."""
    match test:
        case ast.BoolOp(_, [*earlier, last]):
            return changed(test, values=[*(asked_once(e, True) for e in earlier), asked_once(last, is_kept)])
        case ast.UnaryOp(ast.Not(), operand):
            return changed(test, operand=asked_once(operand))
        case ast.IfExp(_, then, otherwise):
            return changed(test, body=asked_once(then, is_kept), orelse=asked_once(otherwise, is_kept))
    return ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), test)) if is_kept or type(test) is ast.Name else test
