"""The HTTP server: a Starlette app on uvicorn, on loopback or on every address of this machine.

It answers a GET for each of the page's files, and a POST to PREFIX + a route's name. A route
answers in JSON lines: any number of {"progress": ...}, then one "result" or one "error".
"""

import asyncio
import errno
import inspect
import json
import os
import random
import socket
import traceback
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from ipaddress import IPv4Address
from pathlib import Path
from threading import Event
from typing import Any, get_type_hints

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

import solver
from solver import InputError, _defaults
from solver._web import guards
from solver._web.analysis import AnalysisRoutes
from solver._web.collection import CollectionRoutes
from solver._web.grades import SentGrades
from solver._web.migration import MigrationRoutes
from solver._web.play import PlayRoutes
from solver._web.positions import PositionRoutes
from solver._web.requests import (
    SearchControl,
    Searches,
    SearchRequest,
    error_sentence,
    read_request,
)
from solver._web.reviews import ReviewRoutes
from solver._web.saved import ListRoutes, SavedGames
from solver._web.studies import StudyRoutes
from solver._web.views import STATIC, has_folder

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
PREFIX = "/_page/"
# Not from `mimetypes`: Windows may list .js as plain text, which a browser will not run.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
GAME_STYLES_MARK = "<!-- The server links each game's style sheets here. -->"  # in index.html


class Routes:
    """Every route by name: the public methods of the groups below."""

    def __init__(self, folder: Path | None, components: Sequence[Path], rng: random.Random) -> None:
        """`rng` gives each new game its deal."""
        positions = PositionRoutes(components)
        self.saved, self.searches = SavedGames(folder, components), Searches()
        engine, grades = solver.Engine(threads=_defaults.all_cores()), SentGrades()
        self.play = PlayRoutes(self.saved, engine, rng)
        groups = [
            positions,
            self.play,
            AnalysisRoutes(components, engine, grades),
            CollectionRoutes(self.saved),
            ListRoutes(self.saved),
            MigrationRoutes(self.saved, grades),
            ReviewRoutes(self.saved, grades),
            StudyRoutes(self.saved),
        ]
        self.by_name: dict[str, Callable[..., object]] = {
            name: method
            for group in groups
            for name, method in inspect.getmembers(group, inspect.ismethod)
            if not name.startswith("_")
        }

    def call(self, name: str, body: bytes, control: SearchControl) -> object:
        route = self.by_name[name]
        request = read_request(body, get_type_hints(route)["request"])
        if not isinstance(request, SearchRequest):
            return route(request)
        with self.searches.begin(request.page, request.serial, control.cancel):
            return route(request, control)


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
    files = _page_files()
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
            raise HTTPException(404, "There is no such route.")
        work = partial(routes.call, name, guards.decompressed(request, body))
        return partial(_stream_answer, work)

    handlers: dict[Any, Any] = {
        HTTPException: lambda _, error: guards.error_response(error.status_code, error.detail),
        405: lambda *_: guards.error_response(501, "Use GET or POST."),
    }
    table = [Route("/{path:path}", get), Route("/{path:path}", post, methods=["POST"])]
    return Starlette(routes=table, exception_handlers=handlers)


def _page_files() -> dict[str, Callable[[], bytes | str]]:
    """A function that gives each file's content, by the file's name in a URL.

    Each folder under static/games is linked in here, so no shared file lists the games. The browser
    then loads their scripts and styles with the page's own, before it draws anything.
    A game's style sheets apply in alphabetical order.
    """
    paths = (path for path in STATIC.rglob("*") if path.suffix in MEDIA_TYPES)
    files = {path.relative_to(STATIC).as_posix(): path for path in sorted(paths)}
    games = list(filter(has_folder, solver.GAMES))
    links = "".join(
        f'<link rel="stylesheet" href="{name}">'
        for game in games
        for name in files
        if name.startswith(f"games/{game}/") and name.endswith(".css")
    )
    index = files["index.html"].read_text("utf-8").replace(GAME_STYLES_MARK, links)
    exports = "".join(f'export * as "{game}" from "./{game}/game.js";\n' for game in games)
    return {
        **{name: path.read_bytes for name, path in files.items()},
        "index.html": lambda: index,
        "games/folders.js": lambda: exports,
    }


async def _stream_answer(
    work: Callable[[SearchControl], object], scope: Scope, receive: Receive, send: Send
) -> None:
    """Does the work on a thread, and cancels it if the page disconnects.

    The first line of the answer decides the HTTP status.
    """
    queue: asyncio.Queue[tuple[int, str, str]] = asyncio.Queue()  # status, kind of line, line
    loop, cancel = asyncio.get_running_loop(), Event()

    def put(status: int, kind: str, value: object, **more: object) -> None:
        line = json.dumps({kind: value, **more}, separators=(",", ":")) + "\n"
        loop.call_soon_threadsafe(queue.put_nowait, (status, kind, line))

    def run() -> None:
        try:
            put(200, "result", work(SearchControl(partial(put, 200, "progress"), cancel)))
        except InputError as error:
            details = {"cause": error.cause, "fields": error.fields, "line": error.line}
            put(400, "error", str(error), message=error_sentence(error), **details)
        except Exception:
            traceback.print_exc()  # it may name a hidden card, so only the terminal gets it
            put(500, "error", "The engine failed. The terminal that runs it has the details.")

    async def lines(kind: str, line: str) -> AsyncIterator[str]:
        yield line
        while kind == "progress":
            _, kind, line = await queue.get()
            yield line

    async def cancel_on_disconnect() -> None:
        await receive()  # the body has been read, so the next message is the disconnect
        cancel.set()

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(cancel_on_disconnect())
        tasks.create_task(run_in_threadpool(run))
        status, *first = await queue.get()
        response = StreamingResponse(lines(*first), status, media_type=guards.JSON_LINES)
        await response(scope, receive, send)
