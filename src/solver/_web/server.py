"""Runs the app with uvicorn, on loopback or on every address of this machine."""

import asyncio
import errno
import os
import socket
from ipaddress import IPv4Address

import ifaddr
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from solver import InputError
from solver._web import guards
from solver._web.app import make_app
from solver._web.routes import Routes

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"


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
        app = make_app(routes, self.hosts)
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
    found = {IPv4Address(ip) for ip in ips if isinstance(ip, str)}

    def rank(ip: IPv4Address) -> tuple[bool, bool, bool, int]:
        # An address that ends in .1 is most often a bridge for containers or virtual machines.
        return ip.is_link_local, ip.packed[-1] == 1, not ip.is_private, -int(ip)

    return [str(ip) for ip in sorted(found, key=rank) if not ip.is_loopback]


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
