"""The addresses: a GET for each of the page's files, and a POST to PREFIX + each route's name."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from solver._web import guards
from solver._web.answers import answer, refusal
from solver._web.routes import Routes

PREFIX = "/_page/"
STATIC = Path(__file__).with_name("static")
# The system's own table may call a script plain text, which a browser will not run.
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
        guards.check_sender(request, guards.check_host(request, hosts))
        if not (name := names.get(request.scope["path"])):
            raise HTTPException(404, "There is no such route.")
        return partial(answer, partial(routes.call, name, guards.unpacked(request, body)))

    handlers: dict[Any, Any] = {
        HTTPException: lambda _, error: refusal(error.status_code, error.detail),
        405: lambda *_: refusal(501, "Use GET or POST."),
    }
    table = [Route("/{path:path}", get), Route("/{path:path}", post, methods=["POST"])]
    return Starlette(routes=table, exception_handlers=handlers)
