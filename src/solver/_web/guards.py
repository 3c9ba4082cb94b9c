"""What a request must be to get an answer, and the headers that every answer carries."""

import asyncio
import zlib
from collections.abc import Sequence

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

MAX_BODY = 1 << 20
MAX_UNPACKED = 8 << 20  # the largest file that the library reads, however JSON escapes it
PATIENCE = 20.0  # seconds for a request's headers to arrive, and again for its body
TOO_LARGE = f"That is too large; the limit is {MAX_BODY >> 20} MB."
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
    "Connection": "close",  # one request a connection, so that PATIENCE bounds every wait
}


def check_host(request: Request, hosts: Sequence[str]) -> str:
    """Any other name may be a foreign site that has pointed its DNS at this machine."""
    host = request.headers.get("Host", "").lower()
    if host not in hosts:
        raise HTTPException(403, f"Open http://{hosts[0]}/ instead.")
    return host


def check_sender(request: Request, host: str) -> None:
    if request.headers.get("Origin") != f"http://{host}":
        raise HTTPException(403, "Only this server's own page may ask.")
    if request.headers.get("Content-Type", "").split(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send application/json.")


async def read_body(request: Request) -> bytes:
    if not {"content-length", "transfer-encoding"} & set(request.headers):
        raise HTTPException(411, "Give the size in bytes, as Content-Length.")
    body = bytearray()
    try:
        async with asyncio.timeout(PATIENCE):
            # Reads on past the limit: closing on unread bytes would lose the answer to a reset.
            async for chunk in request.stream():
                body += chunk[: MAX_BODY + 1 - len(body)]
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The request never arrived whole.") from None
    if len(body) > MAX_BODY:
        raise HTTPException(413, TOO_LARGE)
    return bytes(body)


def unpacked(request: Request, body: bytes) -> bytes:
    """The page packs a large request, so that a file within the limit stays within it as JSON."""
    if request.headers.get("Content-Encoding") != "gzip":
        return body
    try:
        body = zlib.decompressobj(zlib.MAX_WBITS + 16).decompress(body, MAX_UNPACKED + 1)
    except zlib.error:
        raise HTTPException(400, "The request is not valid gzip.") from None
    if len(body) > MAX_UNPACKED:
        raise HTTPException(413, TOO_LARGE)
    return body
