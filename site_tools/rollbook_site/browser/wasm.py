"""As much of WebAssembly's binary format as `trimming.py` needs."""

from collections.abc import Iterator, Mapping, Sequence

HEADER = b"\0asm\1\0\0\0"
IMPORTS, EXPORTS, ELEMENTS, CODE, DATA, DATA_COUNT = 2, 7, 9, 10, 11, 12
FUNCTION, GLOBAL = 0, 3
"""Kinds of import and export."""


class Reader:
    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data = data
        self.at = at

    def take(self, size: int) -> bytes:
        self.at += size
        return self.data[self.at - size : self.at]

    def expect(self, known: bytes) -> None:
        if self.take(len(known)) != known:
            raise ValueError(f"Expected {known!r} before byte {self.at}")

    def number(self) -> int:
        """In LEB128. This also reads a signed number, unless it is negative."""
        [byte] = self.take(1)
        return byte if byte < 128 else byte - 128 + 128 * self.number()

    def sized(self) -> bytes:
        return self.take(self.number())


def number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([128 + value % 128]) + number(value // 128)


def sized(content: bytes) -> bytes:
    return number(len(content)) + content


def vector(items: Sequence[bytes]) -> bytes:
    return number(len(items)) + b"".join(items)


def sections(module: bytes) -> dict[int, bytes]:
    reader, found = Reader(module), {}
    reader.expect(HEADER)
    while reader.at < len(module):
        kind = reader.number()
        found[kind] = reader.sized()
    return found


def joined(parts: Mapping[int, bytes]) -> bytes:
    return HEADER + b"".join(number(kind) + sized(body) for kind, body in parts.items())


def _items(section: bytes) -> Iterator[Reader]:
    """One reader, once for each item of a vector."""
    reader = Reader(section)
    return (reader for _ in range(reader.number()))


def imports(section: bytes) -> Iterator[tuple[str, int]]:
    """Each import's name and kind."""
    for reader in _items(section):
        reader.sized()  # Its module.
        name, kind = reader.sized().decode(), reader.number()
        for _ in range({FUNCTION: 1, GLOBAL: 2}[kind]):
            reader.number()
        yield name, kind


def exports(section: bytes) -> list[tuple[str, int, int]]:
    """Each export's name, kind and index."""
    return [(reader.sized().decode(), reader.number(), reader.number()) for reader in _items(section)]


def table(section: bytes) -> list[int]:
    """The functions that can be called through a pointer."""
    reader = Reader(section)
    reader.expect(b"\1\0\x41\1\x0b")  # One segment, which fills the table from 1.
    return [item.number() for item in _items(section[reader.at :])]


def bodies(section: bytes) -> list[bytes]:
    return [reader.sized() for reader in _items(section)]


def segments(section: bytes) -> Iterator[tuple[int, bytes]]:
    """Each segment of data, after its address."""
    for reader in _items(section):
        reader.expect(b"\0\x41")
        address = reader.number()
        reader.expect(b"\x0b")
        yield address, reader.sized()


def segment(address: int, content: bytes) -> bytes:
    signed = number(address)
    if signed[-1] & 64:  # It would be taken for a negative number.
        signed = signed[:-1] + bytes([signed[-1] | 128, 0])
    return b"\0\x41" + signed + b"\x0b" + sized(content)
