"""Who may use the server: its secret key, and the checks on every request."""

import asyncio
import hmac
import json
import os
import re
import secrets
import stat
import sys
import tempfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from solver._defaults import data_folder

JSON_LINES = "application/x-ndjson"
MAX_BODY = 1 << 20
MAX_DECOMPRESSED = 8 << 20  # room for the largest file that the library reads, as JSON
MAX_BACKUP = 96 << 20  # room for the largest backup, as JSON; it replaces both those limits
READ_TIMEOUT = 20.0  # seconds for a request's headers to arrive, and again for its body
LOCK_TIMEOUT = 10.0  # seconds to wait for another server that is making the key file
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers keep one
NO_KEY = (
    "This browser does not have the server's key. Open the address that “solver serve” printed."
)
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
    "Connection": "close",  # one request a connection, so that READ_TIMEOUT bounds every wait
}


class LoopbackKey(NamedTuple):
    key: str
    note: str | None = None  # why bookmarks may stop working


def new_key() -> str:
    """In hex, because terminals leave a final - or _ out of a clickable link."""
    return secrets.token_hex(16)


def loopback_key() -> LoopbackKey:
    """The key that lasts across restarts. A key file that cannot be trusted is replaced."""
    path, key = data_folder() / "server-key", new_key()
    try:
        with FileLock(path.with_suffix(".lock"), LOCK_TIMEOUT):  # this also makes the folder
            if stored := _read_key(path):
                return LoopbackKey(stored)
            existed = os.path.lexists(path)
            _write_key(path, key)
    except OSError as error:
        cause = error.strerror or "another program has locked it"
        return LoopbackKey(key, f"The key is for this run only. {path} cannot be saved: {cause}.")
    note = f"The key is new, since {path} was damaged or was not private to you."
    return LoopbackKey(key, note if existed else None)


def _read_key(path: Path) -> str | None:
    with suppress(FileNotFoundError):
        if _is_private(status := path.lstat()):
            with path.open("rb") as file:
                # Whoever can write to the folder could have swapped the file since the check.
                is_same = os.path.samestat(status, os.fstat(file.fileno()))
                if is_same and re.fullmatch(rb"[0-9a-f]{32}", key := file.read(64).strip()):
                    return key.decode()
    return None


def _write_key(path: Path, key: str) -> None:
    descriptor, temporary = tempfile.mkstemp(dir=path.parent)
    try:
        with open(descriptor, "w", encoding="ascii") as file:
            if not _is_private(os.fstat(descriptor)):
                raise PermissionError(None, "its file system would let other users read it")
            file.write(f"{key}\n")
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def _is_private(status: os.stat_result) -> bool:
    """Whether this is a regular file that belongs to this user and is closed to all others."""
    private = stat.S_ISREG(status.st_mode)
    if sys.platform != "win32":  # there, a file inherits the access list of the user's profile
        private = private and status.st_uid == os.geteuid() and not status.st_mode & 0o077
    return private


class KeyGuard:
    """Middleware that refuses every request without the key.

    The key comes as `?key=` in the printed address, and as a bearer token from the page. A
    bookmark has neither, so a cookie lets a browser that has shown the key load the page's files.
    Browsers send a cookie to every port of a host, where another user may be listening. So the
    cookie is only a hash of the key, and opens no route.
    """

    def __init__(self, app: ASGIApp, key: str, port: int) -> None:
        self._app, self._key = app, key
        self._cookie_name = f"solver-{port}"
        self._cookie_value = hmac.digest(key.encode(), b"page files", "sha256").hex()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Set-Cookie"] = (
                    f"{self._cookie_name}={self._cookie_value}; "
                    f"Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                )
            await send(message)

        if self._allows(request):
            await self._app(scope, receive, send_with_cookie if request.method == "GET" else send)
            return
        with suppress(HTTPException):
            await _receive(request, 0)  # closing on unread bytes would lose the answer to a reset
        if request.method == "GET":  # a browser would download JSON lines, not show them
            await PlainTextResponse(NO_KEY, 403)(scope, receive, send)
        else:
            await error_response(403, NO_KEY)(scope, receive, send)

    def _allows(self, request: Request) -> bool:
        # A wrong key is refused even with the cookie, or the page would store it as the right one.
        if given := request.query_params.getlist("key"):
            return all(_matches(key, self._key) for key in given)
        if _matches(request.headers.get("Authorization", ""), f"Bearer {self._key}"):
            return True
        cookie = request.cookies.get(self._cookie_name, "")
        return request.method == "GET" and _matches(cookie, self._cookie_value)


def _matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def error_response(status: int, message: str) -> Response:
    return Response(json.dumps({"error": message}) + "\n", status, media_type=JSON_LINES)


def check_host(request: Request, hosts: Sequence[str]) -> str:
    """Stops DNS rebinding: any other name may be a foreign site that points at this machine."""
    host = request.headers.get("Host", "").lower()
    if host not in hosts:
        raise HTTPException(403, f"Open http://{hosts[0]}/ instead.")
    return host


def check_origin(request: Request, host: str) -> None:
    if request.headers.get("Origin") != f"http://{host}":
        raise HTTPException(403, "Only this server's own page may ask.")
    if request.headers.get("Content-Type", "").split(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send application/json.")


async def read_body(request: Request) -> bytes:
    limit = MAX_BACKUP if _carries_backup(request) else MAX_BODY
    if len(body := await _receive(request, limit + 1)) > limit:
        raise _too_large(request)
    return body


def _carries_backup(request: Request) -> bool:
    return str(request.scope["path"]).endswith("/import_backup")


def _too_large(request: Request) -> HTTPException:
    limit = MAX_BACKUP if _carries_backup(request) else MAX_BODY
    return HTTPException(413, f"That is too large; the limit is {limit >> 20} MB.")


async def _receive(request: Request, kept: int) -> bytes:
    """The first `kept` bytes of the body."""
    if not {"content-length", "transfer-encoding"} & set(request.headers):
        raise HTTPException(411, "Give the size in bytes, as Content-Length.")
    body = bytearray()
    try:
        async with asyncio.timeout(READ_TIMEOUT):
            # Reads on past the limit: closing on unread bytes would lose the answer to a reset.
            async for chunk in request.stream():
                body += chunk[: kept - len(body)]
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The request never arrived whole.") from None
    return bytes(body)


def decompressed(request: Request, body: bytes) -> bytes:
    """The page gzips a large request, so that a file within the limit stays within it as JSON."""
    if request.headers.get("Content-Encoding") != "gzip":
        return body
    limit = MAX_BACKUP if _carries_backup(request) else MAX_DECOMPRESSED
    try:
        body = zlib.decompressobj(zlib.MAX_WBITS + 16).decompress(body, limit + 1)
    except zlib.error:
        raise HTTPException(400, "The request is not valid gzip.") from None
    if len(body) > limit:
        raise _too_large(request)
    return body
