"""The part of a rule file that one rule rests on, as a file that runs by itself."""

import ast
from collections.abc import Iterator


def needed_for(source: str, name: str) -> str:
    """The statements of a file that the variable `name` rests on, with its imports cut down to suit."""
    body, lines = ast.parse(source).body, source.split("\n")
    own = {each for node in body if not _is_import(node) for each in _bound(node)}
    wanted, kept = {name, "*"}, set[ast.stmt]()
    while found := [
        n for n in body if n not in kept and wanted & {*_bound(n), *own.intersection(_changed(n))}
    ]:
        kept.update(found)
        wanted.update(each.id for node in found for each in ast.walk(node) if isinstance(each, ast.Name))
    text, last = "", None
    for node in body:
        if node in kept or getattr(node, "module", "") == "__future__":
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            if isinstance(node, ast.ImportFrom) and node in kept:
                node.names = [each for each in node.names if (each.asname or each.name) in wanted]
            written = "\n".join(lines[first - 1 : node.end_lineno])
            text += _gap(last, node, first) + (_import(node) if isinstance(node, ast.ImportFrom) else written)
            last = node
    return text + "\n"


def _import(node: ast.ImportFrom) -> str:
    start, _, names = ast.unparse(node).partition(" import ")
    if len(start + names) < 72:
        return f"{start} import {names}"
    return f"{start} import (\n    {names},\n)"


def _gap(last: ast.stmt | None, node: ast.stmt, first: int) -> str:
    if last is None:
        return ""
    if any(isinstance(each, ast.FunctionDef | ast.ClassDef) for each in (last, node)):
        return "\n\n\n"
    return "\n" if first <= (last.end_lineno or 0) + 1 else "\n\n"


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _bound(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield (node.asname or node.name).partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _bound(child)


def _changed(node: ast.AST) -> Iterator[str]:
    """The names in `TABLE[1] = …` and `SLOT.add(…)`, outside any function."""
    match node:
        case ast.Expr(ast.Call(part)) | (
            ast.Subscript(part, ctx=ast.Store()) | ast.Attribute(part, ctx=ast.Store())
        ):
            yield from (each.id for each in ast.walk(part) if isinstance(each, ast.Name))
        case ast.FunctionDef() | ast.ClassDef():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _changed(child)
