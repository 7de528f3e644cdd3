"""Where a function is cut. A call that is missed is still answered, by replay, so a guess here is safe."""

import ast
import builtins
import inspect
from types import FunctionType, ModuleType
from typing import Any

from rollbook.core.errors import is_authors
from rollbook.core.rule import Rule
from rollbook.exact.compiling.finding import codes_in, is_compiled, source_of
from rollbook.exact.compiling.scope import Scope, called
from rollbook.exact.compiling.syntax import DEFINITIONS, Comprehension, children, walk

QUESTIONS = frozenset(["beats", "count", "faces", "highest", "lowest", "sets", "total"])
_OF_DICE = frozenset(["_combine", "count_steps", "loop", "pick", "take_turns", "throws_to_reach"])
_SIGNS = (QUESTIONS - {"count"}) | _OF_DICE | {"dice", "draw", "roll"}
CONTAINER_METHODS = frozenset(name for kind in (list, dict, set, str) for name in dir(kind))
_VIEWS = frozenset(["drop_highest", "drop_lowest", "keep_highest", "keep_lowest", "only", "without"])
_QUIET = (CONTAINER_METHODS - QUESTIONS) | _VIEWS
_QUIET |= {"chance", "choose", "given", "mean", "median", "most_common", "note", "odds", "of"}
_UNCUT = DEFINITIONS | {ast.Name, ast.Constant}
_WRAPPERS = frozenset(["enumerate", "filter", "iter", "map", "zip"])
UNKNOWN: Any = object()
Assumption = tuple[dict[str, Any], str, Any]


def may_roll(function: object, seen: set[object] | None = None) -> bool:
    """Whether a function's names suggest dice, or those of a function or a method that it names."""
    seen = set() if seen is None else seen
    if type(function) is not FunctionType or not is_compiled(function) or function in seen:
        return isinstance(function, Rule)
    seen.add(function)
    codes = list(codes_in(function.__code__))
    names = {name for code in codes for name in code.co_names}
    if names & _SIGNS or any("dice" in code.co_varnames + code.co_freevars for code in codes):
        return True
    if not names:
        return False
    classes = [c for c in function.__globals__.values() if isinstance(c, type) and is_authors(c.__module__)]
    homes = [function.__globals__, *map(vars, classes)]
    return any(may_roll(home[name], seen) for home in homes for name in names & home.keys())


class Cuts:
    def __init__(self, scope: Scope, home: dict[str, Any], assumed: list[Assumption]) -> None:
        self.scope = scope
        self.home = home
        self.assumed = assumed
        """The globals that the compiled code relies on. If one is replaced, it is compiled again."""
        self._cut: dict[ast.AST, bool] = {}
        self.inner = {
            each.id if isinstance(each, ast.Name) else each.arg
            for each in scope.nodes
            if type(each) is ast.arg or (type(each) is ast.Name and each.ctx.__class__ is ast.Store)
        }
        self.dice = {"dice"} | {
            node.func.value.id  # type: ignore[attr-defined]
            for node in scope.nodes
            if called(node) == "roll"
            and type(node) is ast.Call
            and type(getattr(node.func, "value", 0)) is ast.Name
            and len(node.args) > 1
        }

    def value(self, node: ast.AST | None) -> Any:
        """The global or the built-in that a name means, or a module's attribute."""
        if type(node) is ast.Attribute and type(module := self.value(node.value)) is ModuleType:
            home, key = vars(module), node.attr
        elif type(node) is ast.Name and node.id not in self.scope.locals and node.id not in self.inner:
            home, key = self.home, node.id
        else:
            return UNKNOWN
        self.assumed.append((home, key, home.get(key, UNKNOWN)))
        return home.get(key, vars(builtins).get(key, UNKNOWN) if home is self.home else UNKNOWN)

    def standard(self, node: ast.AST | None) -> str:
        """The name of the built-in, or of the standard library's function, that a call calls."""
        value = self.value(node.func) if type(node) is ast.Call else None
        module = getattr(value, "__module__", None)
        return getattr(value, "__name__", "") if module in _STANDARD else ""

    def is_dice(self, node: ast.AST | None) -> bool:
        return type(node) is ast.Name and node.id in self.dice

    def is_dealer(self, node: ast.AST | None) -> bool:
        """Whether this is the dice, or certainly a deck."""
        made = self.scope.values(node.id) if type(node) is ast.Name else [node]
        return self.is_dice(node) or (bool(made) and all(called(each) == "shuffle" for each in made))

    def is_given_dice(self, node: ast.Call) -> bool:
        return any(map(self.is_dice, [*node.args, *(each.value for each in node.keywords)]))

    def chain(self, node: ast.AST) -> list[ast.Call]:
        """The calls in `dice.roll(…).….question(…)`, first to last, if that is what this is."""
        calls, node = _calls_in(node)
        first = called(calls[0]) if calls else ""
        is_new = first == "roll" or list(map(called, calls[:2])) == ["shuffle", "draw"]
        is_thrown = self.is_dice(node) if is_new else first == "draw" and type(node) is ast.Name
        is_chain = is_thrown and called(calls[-1]) in QUESTIONS
        return calls if is_chain and not QUESTIONS.intersection(map(called, calls[:-1])) else []

    def is_roll(self, node: ast.AST | None, seen: tuple[str, ...] = ()) -> bool:
        """Whether this is certainly a roll, or a variable that only ever holds one."""
        match node:
            case ast.Name(variable):
                values = self.scope.values(variable) if variable not in self.scope.cells else []
                return variable in seen or (
                    bool(values) and all(self.is_roll(v, (*seen, variable)) for v in values)
                )
            case ast.BinOp(left, ast.Add() | ast.Sub()):
                return self.is_roll(left, seen)
            case ast.IfExp(_, then, otherwise):
                return self.is_roll(then, seen) and self.is_roll(otherwise, seen)
            case ast.Call(ast.Attribute(subject, "roll" | "draw")):
                return self.is_dealer(subject)
            case ast.Call(ast.Attribute(subject, method)):
                return method in _VIEWS and self.is_roll(subject, seen)
        return False

    def asking(self, node: ast.AST) -> list[ast.Call]:
        """The calls in `roll.….question(…)`, first to last, where `roll` is a variable that holds one."""
        calls, subject = _calls_in(node)
        names = list(map(called, calls))
        is_asking = names and names[-1] in QUESTIONS and _VIEWS.issuperset(names[:-1])
        return calls if is_asking and type(subject) is ast.Name and self.is_roll(subject) else []

    def is_sure(self, node: ast.Call) -> bool:
        """Whether the call is taken to ask something, without a look at what is called."""
        receiver = getattr(node.func, "value", None)
        return (
            self.is_given_dice(node)
            or bool(self.chain(node))
            or (called(node) in QUESTIONS and self.is_roll(receiver))
            or (self.is_dice(receiver) and called(node) in _OF_DICE)
        )

    def is_cut(self, node: ast.AST) -> bool:
        if type(node) is not ast.Call or type(getattr(node.func, "value", None)) is ast.Constant:
            return False
        if (value := self.value(node.func)) is not UNKNOWN:
            is_class = isinstance(value, type) and is_authors(value.__module__)
            is_ours = is_class or type(value) is FunctionType or is_authors(type(value).__module__)
            return may_roll(value) or (is_ours and self.is_given_dice(node))
        if type(node.func) is not ast.Attribute or self.is_given_dice(node):
            return True
        if self.is_dice(node.func.value):
            return node.func.attr in _OF_DICE
        return node.func.attr not in _QUIET and not self.is_sequence(node.func.value)

    def is_sequence(self, node: ast.AST | None, seen: tuple[str, ...] = ()) -> bool:
        """Whether this is certainly a new list or tuple, or a variable that only ever holds one."""
        if type(node) is ast.Name:
            values = self.scope.values(node.id)
            return node.id in seen or (
                bool(values) and all(self.is_sequence(v, (*seen, node.id)) for v in values)
            )
        if type(node) is ast.BinOp:
            return self.is_sequence(node.left, seen) and isinstance(node.op, ast.Add | ast.Mult)
        if type(node) is ast.IfExp:
            return all(
                type(way) is not ast.Name and self.is_sequence(way, seen) for way in (node.body, node.orelse)
            )
        if type(node) is ast.Subscript:
            return type(node.slice) is ast.Slice and self.is_sequence(node.value, seen)
        is_made = self.standard(node) in ("list", "sorted", "tuple") or self.is_hand(node)
        return is_made or isinstance(node, ast.List | ast.ListComp | ast.Tuple)

    def is_hand(self, node: ast.AST | None) -> bool:
        if type(node) is not ast.Call or called(node) != "faces":
            return False
        return bool(self.chain(node)) or self.is_roll(getattr(node.func, "value", None))

    def is_lazy(self, node: ast.AST | None, seen: tuple[str, ...] = ()) -> bool:
        """Whether this looks like an iterator that rolls dice as it goes."""
        if type(node) is ast.Name and node.id not in seen:
            return any(self.is_lazy(value, (*seen, node.id)) for value in self.scope.values(node.id))
        if type(node) is not ast.Call:
            return type(node) is ast.GeneratorExp and self.has_cut(node)
        if self.standard(node) in _WRAPPERS:
            return any(
                self.is_lazy(each, seen)
                or self.is_dice(each)
                or may_roll(self.value(each))
                or (type(each) is ast.Lambda and self.has_cut(each.body))
                for each in node.args
            )
        if type(node.func) is ast.Name and node.func.id in self.scope.locals:
            parts = (part for each in self.scope.values(node.func.id) if each for part in walk(each))
            return ast.Yield in map(type, parts)
        return inspect.isgeneratorfunction(self.value(node.func)) and self.is_cut(node)

    def draws_on(self, node: ast.AST) -> ast.expr | None:
        """The lazy iterator, if any, that a loop or a call such as `sum` takes from."""
        source = getattr(node, "iter", None)
        if type(node) is ast.Call and node.args and self.standard(node) in CONSUMERS:
            source = node.args[0]
        return source if self.is_lazy(source) else None

    def has_cut(self, node: ast.AST) -> bool:
        if node not in self._cut:
            self._cut[node] = False
            if type(node) not in _UNCUT:
                inner = any([self.has_cut(part) for part in children(node)])  # noqa: C419
                is_own = type(node) is ast.Yield or self.is_cut(node) or self.draws_on(node) is not None
                self._cut[node] = inner or is_own
        return self._cut[node]

    def is_note(self, node: Any) -> bool:
        """Whether a statement only says something beside the dice. What only it reads need not be kept."""
        is_note = type(node) is ast.Expr and called(node.value) == "note"
        return (
            is_note
            and self.is_dice(getattr(node.value.func, "value", None))
            and self.is_wording(*node.value.args)
        )

    def is_wording(self, *nodes: ast.AST, within: tuple[object, ...] = ()) -> bool:
        """Whether these only put values into words, as do any helpers that they call."""
        for part in (part for node in nodes for part in walk(node)):
            changes = isinstance(part, ast.Attribute | ast.Subscript) and type(part.ctx) is not ast.Load
            if changes or isinstance(part, _CHANGING) or self.is_lazy(part) or self.is_dice(part):
                return False
            if type(part) is ast.Call and not self._words(part, within):
                return False
        return True

    def _words(self, node: ast.Call, within: tuple[object, ...]) -> bool:
        if self.standard(node) in _PURE | _WORDING or (
            type(node.func) is ast.Attribute and called(node) in _OF_WORDS
        ):
            return True
        helper = self.value(node.func)
        tree = source_of(helper).node if type(helper) is FunctionType and helper not in within else None
        if not tree or helper.__closure__:
            return False
        inner = Cuts(Scope(tree), helper.__globals__, self.assumed)
        return inner.is_wording(*inner.scope.body, within=(*within, helper))

    def is_inert(self, node: ast.AST, dice: bool = False) -> bool:
        """Whether working this out changes nothing, unless by throwing new `dice`."""
        if dice and (calls := self.chain(node)) and called(calls[0]) == "roll":
            return all(self.is_inert(part, dice) for each in calls for part in (*each.args, *each.keywords))
        if (
            type(node) is ast.Call
            and self.standard(node) not in _PURE
            and called(node) not in ("count", "get")
        ):
            return False
        changes = isinstance(node, ast.NamedExpr | ast.Yield | ast.Lambda | ast.Starred | Comprehension)
        return (
            not changes
            and not self.is_cut(node)
            and all(self.is_inert(part, dice) for part in children(node))
        )


CONSUMERS = frozenset(
    ["Counter", "all", "any", "frozenset", "list", "max", "min", "next", "set", "sorted", "sum", "tuple"]
)
_WORDING = frozenset(["list", "map", "repr", "sorted", "str", "sum", "tuple"])
_OF_WORDS = frozenset(["capitalize", "format", "get", "join", "lower", "title", "upper"])
_STANDARD = ("builtins", "collections", "heapq", "itertools", "math", "statistics")
_CHANGING = (ast.AugAssign, ast.NamedExpr, ast.Raise, ast.Assert, ast.Yield, ast.With)
_PURE = frozenset(["abs", "bool", "int", "len", "max", "min", "range", "round"])


def _calls_in(node: ast.AST) -> tuple[list[ast.Call], ast.AST]:
    """Each call in `subject.first(…).second(…)`, and the subject."""
    calls: list[ast.Call] = []
    while type(node) is ast.Call and type(node.func) is ast.Attribute and not is_spread(node):
        calls.insert(0, node)
        node = node.func.value
    return calls, node


def is_spread(node: ast.Call) -> bool:
    return ast.Starred in map(type, node.args) or any(each.arg is None for each in node.keywords)
