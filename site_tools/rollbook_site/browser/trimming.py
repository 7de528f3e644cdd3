"""Takes out of Pyodide's wasm what no book can reach: a fifth of its download.

Pyodide exports some 8,000 symbols for compiled extensions, which a book never loads. Without those exports,
much of the C and C++ libraries is never called.
"""

import re
from collections.abc import Iterable

from rollbook_site.browser import wasm

# In the JavaScript, each export is declared in one long `var`, then assigned in the function that follows.
BINDINGS = re.compile(r"var ([\w$,]+);function assignWasmExports\(wasmExports\)\{([^{}]*)\}")
EXPORT_NAME = re.compile(r'wasmExports\["([^"]+)"\]')
# `call`, `return_call` or `ref.func`, and an index. Other bytes can look like one, which only keeps more.
CALL = re.compile(rb"[\x10\x12\xd2](?=([\x80-\xff]{0,4}[\x00-\x7f]))")
UNREACHABLE = b"\0\0\x0b"
FOR_EXTENSIONS = ("updateGOT(origExports);", "updateTableMap(0,wasmTable.length)")
"""At each start, these find the address of every function, in case an extension comes to link to it."""

UNUSED_DATA = (range(802_000, 1_388_000), range(2_824_000, 2_961_000))
"""Tables of East Asian encodings: Python's, whose modules are left out, and those of the C library's `iconv`.

The addresses are those of the one wasm whose hash is pinned. Code that refers to them shows where they are.
"""


def trimmed(module: bytes, glue: str, loader: str) -> tuple[bytes, str]:
    """Keep each export whose name is anywhere else in Pyodide's JavaScript, or among the wasm's imports."""
    [bindings] = BINDINGS.finditer(glue)
    before, after = glue[: bindings.start()], glue[bindings.end() :]
    parts = wasm.sections(module)
    imports = list(map(without_graphics, wasm.imports(parts[wasm.IMPORTS])))
    words = {*re.findall(r"[\w$]+", f"{before} {after} {loader}"), *(each.name for each in imports)}

    def is_used(name: str) -> bool:
        return name in words or f"_{name}" in words

    exports = [export for export in wasm.exports(parts[wasm.EXPORTS]) if is_used(export[0])]
    entries = [index for _, kind, index in exports if kind == wasm.FUNCTION] + wasm.table(
        parts[wasm.ELEMENTS]
    )
    first = sum(each.kind == wasm.FUNCTION for each in imports)
    bodies = dict(enumerate(wasm.bodies(parts[wasm.CODE]), first))
    called = reached(entries, bodies)
    data = [entry for addresses, entry in wasm.segments(parts[wasm.DATA]) if not is_unused(addresses)]
    parts |= {
        wasm.IMPORTS: wasm.vector(list(map(bytes, imports))),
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
    glue = f"{before}var {variables};{function}{after}"
    for call in FOR_EXTENSIONS:
        head, tail = glue.split(call)
        glue = head + tail
    return wasm.joined(parts), glue


def without_graphics(wanted: wasm.Import) -> wasm.Import:
    """Each function whose address is imported costs a module to compile, so WebGL's 260 become one."""
    is_graphics = wanted.module == "GOT.func" and wanted.name.startswith("emscripten_gl")
    return wanted._replace(name="emscripten_err") if is_graphics else wanted


def reached(entries: Iterable[int], bodies: dict[int, bytes]) -> set[int]:
    found = set(entries)
    waiting = list(found)
    while waiting:
        calls = {wasm.Reader(index).number() for index in set(CALL.findall(bodies.get(waiting.pop(), b"")))}
        waiting += calls - found
        found |= calls
    return found


def is_unused(addresses: range) -> bool:
    return any(addresses.start in unused and addresses.stop in unused for unused in UNUSED_DATA)
