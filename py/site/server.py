"""A loopback server that holds the site in memory, and so can serve nothing else."""

import os
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from typing import Any

from ..dataset import InputError

# Not `mimetypes`, which on Windows asks the registry and may be told that scripts are plain text.
MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".webmanifest": "application/manifest+json",
}


def media_type(path: str) -> str:
    return MEDIA_TYPES.get(PurePosixPath(path).suffix, "application/octet-stream")


class SiteServer(ThreadingHTTPServer):
    """Serves what `find` returns for each path."""

    allow_reuse_address = os.name != "nt"  # On Windows it would share a port that is in use.
    request_queue_size = 64

    def __init__(self, find: Callable[[str], bytes | None], port: int) -> None:
        self.find = find
        super().__init__(("127.0.0.1", port), _Handler)

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer

    def do_GET(self) -> None:
        path = self.path.partition("?")[0].removeprefix("/") or "index.html"
        try:
            content = self.server.find(path)
        except InputError as error:
            # Status 200, or the service worker would hide the fault behind its saved copy.
            path, content = "error.txt", str(error).encode()
        if content is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", media_type(path))
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "max-age=31536000" if path.startswith("assets/") else "no-cache")
        # As on GitHub Pages, so that a draft of a blog post can embed the lab.
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET

    def handle(self) -> None:
        with suppress(ConnectionError):  # A reload drops whatever was still downloading.
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is kept for the address and for faults."""
