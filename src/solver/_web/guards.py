"""What a request must be to get an answer, and the headers that every answer carries."""

import asyncio
from collections.abc import Sequence

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

MAX_BODY = 1 << 20
PATIENCE = 20.0  # seconds for a request's headers to arrive, and again for its body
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
    """Any other name may be a foreign site that has pointed its DNS at loopback."""
    host = request.headers.get("Host", "").lower()
    if host not in hosts:
        raise HTTPException(403, f"Host: open http://{hosts[0]}/")
    return host


def check_sender(request: Request, host: str) -> None:
    if request.headers.get("Origin") != f"http://{host}":
        raise HTTPException(403, "Origin: only this server's own page may ask")
    if request.headers.get("Content-Type", "").split(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Content-Type: send application/json")


async def read_body(request: Request) -> bytes:
    if not {"content-length", "transfer-encoding"} & set(request.headers):
        raise HTTPException(411, "Content-Length: give the size in bytes")
    body = bytearray()
    try:
        async with asyncio.timeout(PATIENCE):
            # Reads on past the limit: closing on unread bytes would lose the answer to a reset.
            async for chunk in request.stream():
                body += chunk[: MAX_BODY + 1 - len(body)]
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "request: it never arrived whole") from None
    if len(body) > MAX_BODY:
        raise HTTPException(413, f"request: too large; the limit is {MAX_BODY >> 20} MB")
    return bytes(body)
