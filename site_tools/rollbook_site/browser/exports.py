"""Removes the symbols that Pyodide exports only for compiled extensions, which a book never loads.

There are some 8,000, and linking them is a third of a later visit's wait. No code or data is changed.
"""

import re
from collections.abc import Iterator

IMPORT_SECTION, EXPORT_SECTION = 2, 7
HEADER = 8
# In the JavaScript, each export is declared in one long `var`, then assigned in the function that follows.
BINDINGS = re.compile(r"var ([\w$,]+);function assignWasmExports\(wasmExports\)\{([^{}]*)\}")
EXPORT_NAME = re.compile(r'wasmExports\["([^"]+)"\]')


def without_unused_exports(wasm: bytes, glue: str, loader: str) -> tuple[bytes, str]:
    """Keep each export whose name is anywhere else in Pyodide's JavaScript, or among the wasm's imports."""
    [bindings] = BINDINGS.finditer(glue)
    before, after = glue[: bindings.start()], glue[bindings.end() :]
    parts = list(sections(wasm))
    imports = dict(parts)[IMPORT_SECTION]
    words = set(re.findall(r"[\w$]+", f"{before} {after} {loader}"))

    def is_used(name: str) -> bool:
        return name in words or f"_{name}" in words or sized(name.encode()) in imports

    kept = [entry for name, entry in exports(dict(parts)[EXPORT_SECTION]) if is_used(name)]
    section = leb128(len(kept)) + b"".join(kept)
    wasm = wasm[:HEADER] + b"".join(
        bytes([kind]) + sized(section if kind == EXPORT_SECTION else body) for kind, body in parts
    )
    assignments = [line for line in bindings[2].split(";") if all(map(is_used, EXPORT_NAME.findall(line)))]
    assigned = set(re.findall(r"[\w$]+", " ".join(assignments)))
    variables = ",".join(name for name in bindings[1].split(",") if name in assigned)
    function = f"function assignWasmExports(wasmExports){{{';'.join(assignments)}}}"
    return wasm, f"{before}var {variables};{function}{after}"


def sections(wasm: bytes) -> Iterator[tuple[int, bytes]]:
    at = HEADER
    while at < len(wasm):
        size, start = read_leb128(wasm, at + 1)
        yield wasm[at], wasm[start : start + size]
        at = start + size


def exports(section: bytes) -> Iterator[tuple[str, bytes]]:
    """Each export's name, and its whole entry: the name, a byte for its kind, and an index."""
    count, at = read_leb128(section, 0)
    for _ in range(count):
        length, start = read_leb128(section, at)
        _, end = read_leb128(section, start + length + 1)
        yield section[start : start + length].decode(), section[at:end]
        at = end


def read_leb128(data: bytes, at: int) -> tuple[int, int]:
    """A number, and where it ends."""
    if data[at] < 128:
        return data[at], at + 1
    rest, end = read_leb128(data, at + 1)
    return rest * 128 + data[at] - 128, end


def leb128(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([128 + number % 128]) + leb128(number // 128)


def sized(content: bytes) -> bytes:
    return leb128(len(content)) + content
