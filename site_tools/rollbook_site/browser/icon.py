"""The home-screen icon: a die showing five. It is a PNG, since iOS takes no SVG."""

import math
import struct
import zlib

FACE, PIP = (63, 42, 110), (255, 250, 240)
# As fractions of the side. The pips stay inside the circle that a launcher may crop the icon to.
PIPS = ((0.3, 0.3), (0.7, 0.3), (0.5, 0.5), (0.3, 0.7), (0.7, 0.7))
PIP_RADIUS = 0.085


def die_icon(size: int) -> bytes:
    rows = [bytearray(size) for _ in range(size)]
    radius = PIP_RADIUS * size
    for across, down in PIPS:
        cx, cy = across * size, down * size
        for y in range(int(cy - radius) - 1, int(cy + radius) + 2):
            for x in range(int(cx - radius) - 1, int(cx + radius) + 2):
                cover = radius + 0.5 - math.hypot(x + 0.5 - cx, y + 0.5 - cy)
                rows[y][x] = round(255 * min(1, max(0, cover)))
    blends = bytes(a + (b - a) * step // 255 for step in range(256) for a, b in zip(FACE, PIP, strict=True))
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (
            chunk(b"IHDR", struct.pack(">IIBBBBB", size, size, 8, 3, 0, 0, 0)),
            chunk(b"PLTE", blends),
            chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows))),
            chunk(b"IEND", b""),
        )
    )


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
