"""A stand-in for GitHub Pages, for tests and benchmarks: a sub-path, gzip, CORS and ten minutes' caching."""

import gzip
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal, Self

from overfitlab.site.server import media_type

Fault = Literal["missing", "truncated", "cut", "stalled"]
SUB_PATH = "/someone/overfit-lab/"
COMPRESSED_TYPES = (".css", ".html", ".js", ".json", ".mjs", ".py", ".svg", ".toml", ".txt", ".wasm")


@cache
def gzipped(content: bytes) -> bytes:
    return gzip.compress(content, 6)


class StaticHost(ThreadingHTTPServer):
    """Serves `files` on loopback while in a `with` block. Its attributes may be changed as it runs."""

    request_queue_size = 64

    def __init__(self, files: Mapping[str, bytes], compress: bool = False) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = dict(files)
        self.compress = compress
        self.headers = {"Access-Control-Allow-Origin": "*", "Cache-Control": "max-age=600"}
        self.faults: dict[str, Fault] = {}
        """What goes wrong with the paths that contain each key."""
        self.sent: list[tuple[str, int]] = []
        """Each path that was asked for, with the size of the answer."""
        self.closed = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.closed.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: StaticHost

    def do_GET(self) -> None:
        host = self.server
        path = self.path.partition("?")[0].removeprefix(SUB_PATH) or "index.html"
        fault = next((fault for part, fault in host.faults.items() if part in path), None)
        if path not in host.files or fault == "missing":
            self._answer(404, "error.txt", b"Not found", {})
            return
        content, headers = host.files[path], {}
        if fault == "truncated":  # The server's own copy is short.
            content = content[: len(content) // 2]
        if host.compress and path.endswith(COMPRESSED_TYPES):
            content, headers = gzipped(content), {"Content-Encoding": "gzip"}
        host.sent.append((path, len(content)))
        if fault in ("cut", "stalled"):
            self._answer(200, path, content[: len(content) // 2], {"Content-Length": str(len(content))})
            host.closed.wait(0 if fault == "cut" else None)
        else:
            self._answer(200, path, content, headers)

    def _answer(self, status: int, path: str, content: bytes, headers: dict[str, str]) -> None:
        self.send_response(status)
        kind = "application/wasm" if path.endswith(".wasm") else media_type(path.replace(".mjs", ".js"))
        usual = {"Content-Type": kind, "Content-Length": str(len(content))}
        for name, value in (usual | self.server.headers | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are recorded in `sent` instead."""
