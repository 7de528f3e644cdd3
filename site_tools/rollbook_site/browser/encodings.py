"""Finds the tables of East Asian encodings in Pyodide's memory. They are an eighth of its download."""

import re
import struct
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from rollbook_site.browser import wasm

# `i32.const`, and a number large enough to be an address.
CONSTANT = re.compile(rb"\x41(?=([\x80-\xff]{2,3}[\x00-\x3f]))")
LEAST_ROWS = 8
LEAST_BYTES = 4000


def of_python(memory: bytes | bytearray) -> Iterator[range]:
    """Those of CPython's codecs, whose modules are left out.

    Each has an index, which gives every row's address and its first and last column. A cell is two bytes,
    and a row starts where the one before it ends. No other data keeps that up for long.
    """
    start = end = rows = 0
    for address, first, last, padding in struct.iter_unpack("<IBBH", memory[: len(memory) // 8 * 8]):
        if not address:  # An empty row.
            continue
        if address != end or padding or last < first:
            if rows >= LEAST_ROWS and end - start >= LEAST_BYTES:
                yield range(start, end)
            start, rows = address, 0
        end, rows = address + 2 * (last - first + 1), rows + 1


def of_iconv(exported: Mapping[str, int], bodies: Mapping[int, bytes]) -> Iterator[range]:
    """Those of the C library: whatever lies between two addresses that only its `iconv` knows."""

    def known_to(functions: Iterable[int]) -> set[int]:
        return {wasm.Reader(each).number() for at in functions for each in set(CONSTANT.findall(bodies[at]))}

    own = range(exported["iconv_open"], exported["iconv_close"] + 1)
    others = sorted(known_to(at for at in bodies if at not in own))
    for start, end in pairwise(sorted(known_to(own))):
        if end - start >= LEAST_BYTES and bisect(others, start - 1) == bisect(others, end):
            yield range(start, end)
