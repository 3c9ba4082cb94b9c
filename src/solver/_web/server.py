"""The HTTP server: a Starlette app on uvicorn, on loopback or on every address of this machine.

It answers a GET for each of the page's files, and a POST to PREFIX + a route's name. Both come
from routes.py.
"""

import asyncio
import errno
import os
import socket
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from functools import partial
from ipaddress import IPv4Address
from pathlib import Path
from threading import Event
from typing import Any

import ifaddr
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from solver import InputError
from solver._web import guards
from solver._web.routes import MEDIA_TYPES, NO_SUCH_ROUTE, Line, Routes, page_files

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
PREFIX = "/_page/"


class Server(uvicorn.Server):
    """Listens at once, and answers during `run([server.socket])`."""

    def __init__(self, port: int, routes: Routes, key: str, address: str = LOOPBACK) -> None:
        try:
            self.socket = socket.create_server((address, port))
        except OSError as error:
            code = error.errno or 0
            cause = "is in use" if code == errno.EADDRINUSE else f"fails: {os.strerror(code)}"
            advice = "give another with --port, or --port 0 for any free one"
            raise InputError("port", f"{port} {cause}; {advice}") from None
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.port: int = self.socket.getsockname()[1]
        suffix = "" if self.port == 80 else f":{self.port}"
        names = [] if address == LOOPBACK else _lan_addresses()
        self.hosts = [name + suffix for name in (*names, LOOPBACK, "localhost")]
        urls = [f"http://{host}/?key={key}" for host in self.hosts]
        self.url, self.lan_urls, self.searches = urls[0], urls[: len(names)], routes.searches
        app = _make_app(routes, self.hosts)
        config = uvicorn.Config(
            guards.KeyGuard(app, key, self.port),
            http=_Connection,
            ws="none",
            lifespan="off",
            headers=list(guards.HEADERS.items()),
            log_config=None,
            log_level="error",
        )
        super().__init__(config)


def _lan_addresses() -> list[str]:
    """The addresses that another device might reach, the likeliest first."""
    ips = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    addresses = {IPv4Address(ip) for ip in ips if isinstance(ip, str)}

    def rank(ip: IPv4Address) -> tuple[bool, bool, bool, int]:
        # An address that ends in .1 is most often a bridge for containers or virtual machines.
        return ip.is_link_local, ip.packed[-1] == 1, not ip.is_private, -int(ip)

    return [str(ip) for ip in sorted(addresses, key=rank) if not ip.is_loopback]


class _Connection(H11Protocol):
    """The guards that must act before a request reaches the app."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.loop.call_later(guards.READ_TIMEOUT, self._close_if_silent)

    def _close_if_silent(self) -> None:
        if not self.cycle:  # no complete headers have arrived
            self.transport.close()

    def send_400_response(self, msg: str) -> None:
        """Uvicorn's own version leaves out the security headers."""
        headers = "".join(f"{name}: {value}\r\n" for name, value in guards.HEADERS.items())
        body = '{"error":"The request is not valid HTTP."}\n'
        self.transport.write(f"HTTP/1.1 400 Bad Request\r\n{headers}\r\n{body}".encode())
        self.transport.close()

    def shutdown(self) -> None:
        """Drops the connection without waiting for its answer, which cancels its search."""
        self.transport.abort()


def _make_app(routes: Routes, hosts: Sequence[str]) -> Starlette:
    # Requests only select from these tables, so no file's path is ever built from one.
    files = page_files()
    names = {PREFIX + name: name for name in routes.by_name}

    def get(request: Request) -> Response:
        guards.check_host(request, hosts)
        if (name := request.path_params["path"] or "index.html") not in files:
            raise HTTPException(404, "There is no such file.")
        return Response(files[name](), media_type=MEDIA_TYPES[Path(name).suffix])

    async def post(request: Request) -> ASGIApp:
        body = await guards.read_body(request)
        guards.check_origin(request, guards.check_host(request, hosts))
        if not (name := names.get(request.scope["path"])):
            raise HTTPException(404, NO_SUCH_ROUTE)
        answer = partial(routes.answer, name, guards.decompressed(request, body))
        return partial(_stream_answer, answer)

    handlers: dict[Any, Any] = {
        HTTPException: lambda _, error: guards.error_response(error.status_code, error.detail),
        405: lambda *_: guards.error_response(501, "Use GET or POST."),
    }
    table = [Route("/{path:path}", get), Route("/{path:path}", post, methods=["POST"])]
    return Starlette(routes=table, exception_handlers=handlers)


async def _stream_answer(
    answer: Callable[[Event], Iterable[Line | None]], scope: Scope, receive: Receive, send: Send
) -> None:
    """Makes the answer on a thread, and cancels its search if the page disconnects."""
    queue: asyncio.Queue[Line] = asyncio.Queue()
    loop, cancel = asyncio.get_running_loop(), Event()

    def run() -> None:
        for line in filter(None, answer(cancel)):
            loop.call_soon_threadsafe(queue.put_nowait, line)

    async def texts(line: Line) -> AsyncIterator[str]:
        yield line.text
        while not line.last:
            line = await queue.get()
            yield line.text

    async def cancel_on_disconnect() -> None:
        await receive()  # the body has been read, so the next message is the disconnect
        cancel.set()

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(cancel_on_disconnect())
        tasks.create_task(run_in_threadpool(run))
        first = await queue.get()
        response = StreamingResponse(texts(first), first.status, media_type=guards.JSON_LINES)
        await response(scope, receive, send)
