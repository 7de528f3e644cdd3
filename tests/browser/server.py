"""A loopback web server that behaves like GitHub Pages: static files, ETags, ten minutes of caching."""

import gzip
import hashlib
import mimetypes
import threading
import time
from contextlib import suppress
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

COMPRESSIBLE = {".css", ".html", ".js", ".json", ".mjs", ".svg", ".wasm", ".xml"}
PACKET = 16_384


class Server(ThreadingHTTPServer):
    """Serves `directory` under `prefix` while it is entered. Its attributes may be changed meanwhile."""

    request_queue_size = 64

    def __init__(self, directory: Path, prefix: str = "/") -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.directory = directory
        self.prefix = prefix
        self.url = f"http://127.0.0.1:{self.server_port}{prefix}"
        self.reachable = True
        self.has_index = True
        """Without it, as on itch.io, a folder's address is forbidden, and so is a missing file."""
        self.drops_html = False
        """As on Cloudflare Pages, `/a.html` redirects to `/a`, and `/a/index.html` to `/a/`."""
        self.lost: dict[str, int] = {}
        """How many more requests for each path are to get no answer."""
        self.cut_off: dict[str, int] = {}
        """How many more requests for each file, by its name, are to get only half of it, as if that were all."""
        self.gzip = False
        self.bits_per_second: float | None = None
        self.requested: list[str] = []
        self.bytes_sent = 0
        self._line = threading.Lock()
        self._line_free_at = 0.0

    def __enter__(self) -> "Server":
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()

    def transmit(self, size: int) -> None:
        """Wait for `size` bytes to cross the one line that all connections share."""
        with self._line:
            self.bytes_sent += size
            if self.bits_per_second is None:
                return
            # A little slack, as in a router's buffer, so that a late wake-up does not idle the line.
            start = max(self._line_free_at, time.monotonic() - 0.02)
            arrival = self._line_free_at = start + size * 8 / self.bits_per_second
        time.sleep(max(0, arrival - time.monotonic()))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        server, path = self.server, unquote(urlsplit(self.path).path)
        if server.lost.get(path):
            server.lost[path] -= 1
            self.close_connection = True
        elif server.reachable:
            server.requested.append(path)
            self.answer(path)
        else:
            self.close_connection = True

    def answer(self, path: str) -> None:
        server = self.server
        file = server.directory / path.removeprefix(server.prefix)
        if path.endswith("/") and server.has_index:
            file /= "index.html"
        elif server.drops_html and Path(f"{file}.html").exists():
            file = Path(f"{file}.html")
        if path == "/favicon.ico":
            self.reply(204, {})
        elif not server.has_index and not file.is_file():
            self.reply(403, {})
        elif not path.startswith(server.prefix) or ".." in file.parts or not file.exists():
            self.reply(404, {})
        elif file.is_dir():
            self.reply(301, {"Location": quote(f"{path}/")})
        elif server.drops_html and path.endswith(".html"):
            self.reply(308, {"Location": quote(path.removesuffix("index.html").removesuffix(".html"))})
        else:
            self.send_file(file)

    def send_file(self, file: Path) -> None:
        body = file.read_bytes()
        headers = {
            "Content-Type": mimetypes.guess_type(file.name)[0] or "application/octet-stream",
            "Cache-Control": "max-age=600",
            "ETag": f'"{hashlib.sha1(body).hexdigest()}"',
        }
        if self.server.cut_off.get(file.name):
            self.server.cut_off[file.name] -= 1
            self.reply(200, headers, body[: len(body) // 2])
        elif self.headers["If-None-Match"] == headers["ETag"]:
            self.reply(304, headers)
        elif self.server.gzip and file.suffix in COMPRESSIBLE:
            self.reply(200, headers | {"Content-Encoding": "gzip"}, compressed(body))
        else:
            self.reply(200, headers, body)

    def reply(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        for start in range(0, len(body), PACKET):
            packet = body[start : start + PACKET]
            self.server.transmit(len(packet))
            self.wfile.write(packet)

    def log_message(self, format: str, *args: object) -> None:
        """Stay quiet: `Server.requested` is the log."""


@lru_cache(maxsize=256)
def compressed(body: bytes) -> bytes:
    return gzip.compress(body, 6)
