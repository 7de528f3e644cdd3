"""Python source on its way to the browser: what it imports, and its text without the author's notes."""

import ast
import io
import re
import tokenize
from functools import lru_cache
from importlib.util import decode_source

from rollbook_site.privacy.scopes import first_line

remembered = lru_cache(maxsize=1000)
"""A preview publishes again at each save, when most files are as they were."""


def module_name(file: str) -> str:
    return file.rpartition(".")[0].removesuffix("/__init__").replace(".", "_").replace("/", ".")


@remembered
def imports(file: str, source: bytes) -> tuple[tuple[int, str], ...]:
    """Each name that is imported anywhere, with its line. `from a import b` gives both `a` and `a.b`."""
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found += [(node.lineno, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = file.split("/")[: -node.level] if node.level else []
            module = ".".join(filter(None, [*start, node.module]))
            found += [(node.lineno, name) for name in (module, *(f"{module}.{a.name}" for a in node.names))]
    return tuple(found)


@remembered
def without_comments(source: bytes) -> bytes:
    """In UTF-8, with all code on the line where it was."""
    text = decode_source(source)
    lines = text.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            line, column = token.start
            lines[line - 1] = lines[line - 1][:column].rstrip()
    return "\n".join(lines).encode()


@remembered
def without_docstrings(source: bytes, rule_lines: tuple[int, ...] = ()) -> bytes:
    """Empty each string that stands alone, but for the first paragraph of each rule on one of these lines."""
    lines = source.split(b"\n")
    nodes = list(ast.walk(ast.parse(source)))
    summaries = {
        node.body[0] for node in nodes if isinstance(node, ast.FunctionDef) and first_line(node) in rule_lines
    }
    notes = [
        (node.value, re.split(r"\n\s*\n", node.value.value.strip())[0] if node in summaries else "")
        for node in nodes
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if isinstance(node.value.value, str)
    ]
    for note, kept in sorted(notes, key=lambda pair: (pair[0].lineno, pair[0].col_offset), reverse=True):
        first, last = note.lineno - 1, (note.end_lineno or 0) - 1
        before, after = lines[first][: note.col_offset], lines[last][note.end_col_offset :]
        text = b"%b(%b%b)%b" % (before, repr(kept).encode(), b"\n" * (last - first), after)
        lines[first : last + 1] = text.split(b"\n")
    return b"\n".join(lines)


@remembered
def docstrings(source: bytes) -> tuple[tuple[str, int], ...]:
    """The name of whatever has one, with its first line if it is a function."""
    nodes = ast.walk(ast.parse(source))
    owners = (node for node in nodes if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef))
    return tuple(
        (
            getattr(node, "name", "the file's own"),
            first_line(node) if isinstance(node, ast.FunctionDef) else 0,
        )
        for node in owners
        if ast.get_docstring(node)
    )


@remembered
def line_reading(source: bytes, *attributes: str) -> int | None:
    """The first that takes one of these from anything."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(attr=name, ctx=ast.Load()) | ast.alias(name=name) if name in attributes:
                return node.lineno
            case ast.Name(id="__doc__") | ast.Constant(value="__doc__") if "__doc__" in attributes:
                return node.lineno
    return None
