"""Takes out of Pyodide's wasm what no book can reach: a fifth of its download.

Pyodide exports some 8,000 symbols for compiled extensions, which a book never loads. Without those exports,
much of the C and C++ libraries is never called.
"""

import re
from collections.abc import Iterable

from rollbook_site.browser import encodings, wasm

# In the JavaScript, each export is declared in one long `var`, then assigned in the function that follows.
BINDINGS = re.compile(r"var ([\w$,]+);function assignWasmExports\(wasmExports\)\{([^{}]*)\}")
EXPORT_NAME = re.compile(r'wasmExports\["([^"]+)"\]')
# `call`, `return_call` or `ref.func`, and an index. Other bytes can look like one, which only keeps more.
CALL = re.compile(rb"[\x10\x12\xd2](?=([\x80-\xff]{0,4}[\x00-\x7f]))")
UNREACHABLE = b"\0\0\x0b"
GRAPHICS = re.compile(rb"(?s)(?<=\x08GOT\.func).emscripten_gl\w+")
"""Each function whose address is imported costs a module to compile at each start, so WebGL's become one."""


def trimmed(module: bytes, glue: str, loader: str) -> tuple[bytes, str]:
    """Keep each export whose name is anywhere else in Pyodide's JavaScript, or among the wasm's imports."""
    [bindings] = BINDINGS.finditer(glue)
    before, after = glue[: bindings.start()], glue[bindings.end() :]
    parts = wasm.sections(module)
    parts[wasm.IMPORTS] = GRAPHICS.sub(lambda _: wasm.sized(b"emscripten_err"), parts[wasm.IMPORTS])
    imports = list(wasm.imports(parts[wasm.IMPORTS]))
    words = {*re.findall(r"[\w$]+", f"{before} {after} {loader}"), *(name for name, _ in imports)}

    def is_used(name: str) -> bool:
        return name in words or f"_{name}" in words

    exports = [export for export in wasm.exports(parts[wasm.EXPORTS]) if is_used(export[0])]
    entries = [index for _, kind, index in exports if kind == wasm.FUNCTION] + wasm.table(
        parts[wasm.ELEMENTS]
    )
    first = sum(kind == wasm.FUNCTION for _, kind in imports)
    bodies = dict(enumerate(wasm.bodies(parts[wasm.CODE]), first))
    called = reached(entries, bodies)
    data = without_encodings(parts, bodies)
    parts |= {
        wasm.EXPORTS: wasm.vector(
            [wasm.sized(name.encode()) + wasm.number(kind) + wasm.number(at) for name, kind, at in exports]
        ),
        wasm.CODE: wasm.vector(
            [wasm.sized(body if at in called else UNREACHABLE) for at, body in bodies.items()]
        ),
        wasm.DATA: wasm.vector(data),
        wasm.DATA_COUNT: wasm.number(len(data)),
    }

    assignments = [line for line in bindings[2].split(";") if all(map(is_used, EXPORT_NAME.findall(line)))]
    assigned = set(re.findall(r"[\w$]+", " ".join(assignments)))
    variables = ",".join(name for name in bindings[1].split(",") if name in assigned)
    function = f"function assignWasmExports(wasmExports){{{';'.join(assignments)}}}"
    return wasm.joined(parts), f"{before}var {variables};{function}{after}"


def reached(entries: Iterable[int], bodies: dict[int, bytes]) -> set[int]:
    found = set(entries)
    waiting = list(found)
    while waiting:
        calls = {wasm.Reader(index).number() for index in set(CALL.findall(bodies.get(waiting.pop(), b"")))}
        waiting += calls - found
        found |= calls
    return found


def without_encodings(parts: dict[int, bytes], bodies: dict[int, bytes]) -> list[bytes]:
    """The segments of data. Memory starts as zeros, so none need be written."""
    segments = list(wasm.segments(parts[wasm.DATA]))
    memory = bytearray(max(address + len(content) for address, content in segments))
    for address, content in segments:
        memory[address : address + len(content)] = content
    functions = {name: at for name, kind, at in wasm.exports(parts[wasm.EXPORTS]) if kind == wasm.FUNCTION}
    for table in [*encodings.of_python(memory), *encodings.of_iconv(functions, bodies)]:
        memory[table.start : table.stop] = bytes(len(table))
    left = ((address, bytes(memory[address : address + len(content)])) for address, content in segments)
    return [wasm.segment(address, content.rstrip(b"\0")) for address, content in left if any(content)]
