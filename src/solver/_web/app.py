"""The Starlette app: a GET for each of the page's files, and a POST to PREFIX + a route's name.

A route answers in JSON lines: any number of {"progress": ...}, then one "result" or one "error".
"""

import asyncio
import json
import traceback
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from solver import InputError
from solver._web import guards
from solver._web.messages import sentence
from solver._web.routes import Routes
from solver._web.searches import Hooks

PREFIX = "/_page/"
STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`: Windows may list .js as plain text, which a browser will not run.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def make_app(routes: Routes, hosts: Sequence[str]) -> Starlette:
    # No path is ever built from a request.
    paths = (path for path in STATIC.rglob("*") if path.suffix in MEDIA_TYPES)
    files = {path.relative_to(STATIC).as_posix(): path for path in paths}
    names = {PREFIX + name: name for name in routes.by_name}

    def get(request: Request) -> Response:
        guards.check_host(request, hosts)
        if not (path := files.get(request.path_params["path"] or "index.html")):
            raise HTTPException(404, "There is no such file.")
        return Response(path.read_bytes(), media_type=MEDIA_TYPES[path.suffix])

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


async def _stream_answer(
    work: Callable[[Hooks], object], scope: Scope, receive: Receive, send: Send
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
            put(200, "result", work(Hooks(partial(put, 200, "progress"), cancel)))
        except InputError as error:
            parts = {"cause": error.cause, "fields": error.fields, "line": error.line}
            put(400, "error", str(error), message=sentence(error), **parts)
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
