"""Sets of files: read from a folder, fingerprinted, zipped and compressed, always to the same bytes."""

import hashlib
import io
import lzma
import marshal
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

Files = dict[str, bytes]


def read_folder(folder: Path, pattern: str = "*") -> Files:
    paths = (path for path in folder.rglob(pattern) if path.is_file() and "__pycache__" not in path.parts)
    return dict(sorted((path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths))


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def fingerprint(*parts: str | bytes | Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Mapping):
            part = fingerprint(*(item for pair in sorted(part.items()) for item in pair))
        digest.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return digest.hexdigest()[:16]


def stamp(content: bytes) -> str:
    """A fingerprint that ends in a checksum, so that `downloads.js` can check a file against its name."""
    return f"{fingerprint(content)[:8]}{zlib.crc32(content):08x}"


def zipped(files: Mapping[str, bytes]) -> bytes:
    """An uncompressed zip: compressing the whole of it afterwards does better than file by file."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Otherwise Windows writes different bytes.
            archive.writestr(entry, content)
    return buffer.getvalue()


def unzipped(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def packed(files: Mapping[str, bytes]) -> bytes:
    """For the worker, which then needs no `zipfile`. Every Python reads and writes this version alike."""
    return marshal.dumps(dict(sorted(files.items())), 2)


def unpacked(content: bytes) -> Files:
    return dict(marshal.loads(content))


def xz(content: bytes) -> bytes:
    # The reader's browser allocates the dictionary, so it is kept small. Bytecode has no alignment: pb=0.
    settings = {"id": lzma.FILTER_LZMA2, "preset": 9, "dict_size": min(len(content) + 4096, 4 << 20), "pb": 0}
    return lzma.compress(content, check=lzma.CHECK_CRC32, filters=[settings])
