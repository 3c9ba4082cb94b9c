"""Serving other devices: this machine's addresses, and the key without which nothing is served."""

import secrets
from contextlib import suppress
from ipaddress import IPv4Address

import ifaddr
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from solver._web import guards
from solver._web.answers import refusal

EVERY_ADDRESS = "0.0.0.0"
COOKIE_SECONDS = 30 * 24 * 3600  # a phone forgets a cookie without one when it closes the browser
NO_KEY = "Open the address that “solver serve” printed, or scan its code. Its key is new each time."


def new_key() -> str:
    """In hex, since a key that ended in - or _ would be cut short by whatever makes it a link."""
    return secrets.token_hex(16)


def addresses() -> list[str]:
    """Those that another device might reach, the likeliest first."""
    ips = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    found = {IPv4Address(ip) for ip in ips if isinstance(ip, str)}

    def rank(ip: IPv4Address) -> tuple[bool, bool, bool, int]:
        # An address that ends in .1 is most often a bridge for containers or virtual machines.
        return ip.is_link_local, ip.packed[-1] == 1, not ip.is_private, -int(ip)

    return [str(ip) for ip in sorted(found, key=rank) if not ip.is_loopback]


class KeyGuard:
    """Stands before the whole app. The key comes as `?key=`, and from then on as a cookie."""

    def __init__(self, app: ASGIApp, key: str, port: int) -> None:
        # A browser shares cookies among a host's ports, so each server names its own.
        self._app, self._key, self._cookie = app, key, f"solver-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                terms = f"Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message)["Set-Cookie"] = f"{self._cookie}={self._key}; {terms}"
            await send(message)

        if self._fits(request.query_params.get("key")):
            await self._app(scope, receive, send_with_cookie)
        elif self._fits(request.cookies.get(self._cookie)):
            await self._app(scope, receive, send)
        else:
            with suppress(HTTPException):
                await guards.read_body(request)  # or the refusal might be lost to a reset
            page = PlainTextResponse(NO_KEY, 403)  # a browser would download JSON lines
            await (page if request.method == "GET" else refusal(403, NO_KEY))(scope, receive, send)

    def _fits(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self._key.encode())
