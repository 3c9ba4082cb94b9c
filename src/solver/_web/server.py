"""HTTP on loopback: the guards, the page's files, and the framing of its questions.

A question is a POST of one JSON object to PREFIX + a route's name. The answer is JSON lines: any
number of {"progress": ...}, then one {"result": ...} or {"error": "..."}.
"""

import errno
import json
import os
import socketserver
import traceback
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

from solver._errors import InputError
from solver._web.question import Question, Route
from solver._web.searches import Searches

LOOPBACK = "127.0.0.1"
PREFIX = "/_page/"
MAX_BODY = 1 << 20
STATIC = Path(__file__).with_name("static")
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
JSON_LINES = "application/x-ndjson"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    # On Windows this option would let a second server take a busy port.
    allow_reuse_address = os.name != "nt"

    def __init__(self, port: int, routes: Mapping[str, Route]) -> None:
        self.routes = routes
        self.searches = Searches()
        self.files = _page_files()
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            cause = "is in use" if error.errno == errno.EADDRINUSE else f"fails: {error.strerror}"
            raise InputError(
                "port", f"{port} {cause}; give another with --port, or --port 0 for any free one"
            ) from None
        self.port: int = self.server_address[1]
        suffix = "" if self.port == 80 else f":{self.port}"
        self.hosts = (LOOPBACK + suffix, "localhost" + suffix)
        self.url = f"http://{self.hosts[0]}/"

    def server_close(self) -> None:
        self.searches.stop()
        super().server_close()


def _page_files() -> dict[str, Path]:
    """Every address that can be fetched. No path is ever built from a request."""
    files = {
        "/" + path.relative_to(STATIC).as_posix(): path
        for path in STATIC.rglob("*")
        if path.suffix in MEDIA_TYPES
    }
    return {"/": files["/index.html"], **files}


class _Refusal(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 20  # seconds that a silent connection may hold its thread
    disable_nagle_algorithm = True
    _answering = False

    def handle(self) -> None:
        try:
            super().handle()
        except OSError:
            self.close_connection = True  # the page has left

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal stays quiet."""

    def do_GET(self) -> None:
        try:
            self._check_host()
            path = self.server.files.get(self.path.partition("?")[0])
            if path is None:
                raise _Refusal(HTTPStatus.NOT_FOUND, "path: there is no such file")
        except _Refusal as refusal:
            self._send(refusal.status, {"error": str(refusal)})
            return
        self._begin(HTTPStatus.OK, MEDIA_TYPES[path.suffix])
        self.wfile.write(path.read_bytes())

    def do_POST(self) -> None:
        status, line = HTTPStatus.OK, dict[str, Any]()
        try:
            line["result"] = self._answer()
        except _Refusal as refusal:
            status, line["error"] = refusal.status, str(refusal)
        except InputError as error:
            status, line["error"] = HTTPStatus.BAD_REQUEST, str(error)
        except Exception:
            # The cause may name a hidden card, so only the terminal gets it.
            traceback.print_exc()
            status = HTTPStatus.INTERNAL_SERVER_ERROR
            line["error"] = "The engine failed. The terminal that runs it has the details."
        self._send(status, line)

    def _answer(self) -> Any:
        body = self._read_body()
        host = self._check_host()
        if self.headers.get("Origin") != f"http://{host}":
            raise _Refusal(HTTPStatus.FORBIDDEN, "Origin: only this server's own page may ask")
        if self.headers.get_content_type() != "application/json":
            raise _Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Content-Type: send application/json")
        route = self.server.routes.get(self.path.removeprefix(PREFIX))
        if route is None or not self.path.startswith(PREFIX):
            raise _Refusal(HTTPStatus.NOT_FOUND, "path: there is no such route")
        return route(Question(body, self.server.searches, self._report))

    def _check_host(self) -> str:
        """Any other name may be a foreign site that has pointed its DNS at loopback."""
        hosts = self.headers.get_all("Host", [])
        if len(hosts) != 1 or hosts[0].lower() not in self.server.hosts:
            raise _Refusal(HTTPStatus.FORBIDDEN, f"Host: open {self.server.url}")
        return hosts[0].lower()

    def _read_body(self) -> bytes:
        length = self.headers.get("Content-Length", "")
        if not (length.isascii() and length.isdigit() and len(length) < 20):
            raise _Refusal(HTTPStatus.LENGTH_REQUIRED, "Content-Length: give the size in bytes")
        try:
            if int(length) <= MAX_BODY:
                return self.rfile.read(int(length))
            # Closing on unread bytes resets the connection, and the message would be lost.
            self.rfile.read(min(int(length), 16 * MAX_BODY))
        except TimeoutError:
            raise _Refusal(HTTPStatus.REQUEST_TIMEOUT, "request: it never arrived whole") from None
        limit = f"request: too large; the limit is {MAX_BODY >> 20} MB"
        raise _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)

    def _report(self, progress: Any) -> bool:
        """Whether the page is still listening."""
        try:
            self._send(HTTPStatus.OK, {"progress": progress})
        except OSError:
            return False
        return True

    def _send(self, status: HTTPStatus, line: Mapping[str, Any]) -> None:
        if not self._answering:
            self._begin(status, JSON_LINES)
        self.wfile.write(json.dumps(line, separators=(",", ":")).encode() + b"\n")

    def _begin(self, status: HTTPStatus, media_type: str) -> None:
        self._answering = True
        self.send_response(status)
        for name, value in {"Content-Type": media_type, **HEADERS}.items():
            self.send_header(name, value)
        self.end_headers()
