"""Runs the app on loopback, or with a key on every address."""

import asyncio
import errno
import os
import socket

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from solver import InputError
from solver._web import guards, lan
from solver._web.app import make_app
from solver._web.routes import Routes

LOOPBACK = "127.0.0.1"


class Server(uvicorn.Server):
    """Listens at once, and answers during `run([server.socket])`."""

    def __init__(
        self, port: int, routes: Routes, key: str | None = None, address: str = LOOPBACK
    ) -> None:
        assert key or address == LOOPBACK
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
        names = [] if address == LOOPBACK else lan.addresses()
        self.hosts = [name + suffix for name in (*names, LOOPBACK, "localhost")]
        urls = [f"http://{host}/" + (f"?key={key}" if key else "") for host in self.hosts]
        self.url, self.lan_urls, self.searches = urls[0], urls[: len(names)], routes.searches
        app = make_app(routes, self.hosts)
        config = uvicorn.Config(
            lan.KeyGuard(app, key, self.port) if key else app,
            http=_Connection,
            ws="none",
            lifespan="off",
            headers=list(guards.HEADERS.items()),
            log_config=None,
            log_level="error",
        )
        super().__init__(config)


class _Connection(H11Protocol):
    """The guards that must act before a request reaches the app."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.loop.call_later(guards.PATIENCE, lambda: None if self.cycle else transport.close())

    def send_400_response(self, msg: str) -> None:
        """Uvicorn's own leaves out the headers that it was given."""
        headers = "".join(f"{name}: {value}\r\n" for name, value in guards.HEADERS.items())
        body = '{"error":"The request is not valid HTTP."}\n'
        self.transport.write(f"HTTP/1.1 400 Bad Request\r\n{headers}\r\n{body}".encode())
        self.transport.close()

    def shutdown(self) -> None:
        """Waits for no page, and so cancels its search."""
        self.transport.abort()
