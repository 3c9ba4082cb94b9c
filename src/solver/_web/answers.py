"""An answer is JSON lines: any number of {"progress": ...}, then one "result" or one "error"."""

import asyncio
import json
import traceback
from collections.abc import AsyncIterator, Callable
from functools import partial
from threading import Event

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from solver import InputError
from solver._web.messages import sentence
from solver._web.searches import Hooks

JSON_LINES = "application/x-ndjson"


def refusal(status: int, message: str) -> Response:
    return Response(_line("error", message), status, media_type=JSON_LINES)


async def answer(
    work: Callable[[Hooks], object], scope: Scope, receive: Receive, send: Send
) -> None:
    """Does the work on a thread, and cancels it if the page leaves. Line 1 settles the status."""
    queue: asyncio.Queue[tuple[int, str, str]] = asyncio.Queue()
    loop, cancel = asyncio.get_running_loop(), Event()

    def put(status: int, key: str, value: object, **more: object) -> None:
        loop.call_soon_threadsafe(queue.put_nowait, (status, key, _line(key, value, **more)))

    def run() -> None:
        try:
            put(200, "result", work(Hooks(partial(put, 200, "progress"), cancel)))
        except InputError as error:
            put(400, "error", str(error), message=sentence(error), **_parts(error))
        except Exception:
            traceback.print_exc()  # it may name a hidden card, so only the terminal gets it
            put(500, "error", "The engine failed. The terminal that runs it has the details.")

    async def lines(key: str, line: str) -> AsyncIterator[str]:
        yield line
        while key == "progress":
            _, key, line = await queue.get()
            yield line

    async def watch() -> None:
        await receive()  # the body has been read, so the next message is the connection's end
        cancel.set()

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(watch())
        tasks.create_task(run_in_threadpool(run))
        status, *first = await queue.get()
        await StreamingResponse(lines(*first), status, media_type=JSON_LINES)(scope, receive, send)


def _parts(error: InputError) -> dict[str, object]:
    return {"cause": error.cause, "fields": error.fields, "line": error.line}


def _line(key: str, value: object, **more: object) -> str:
    return json.dumps({key: value, **more}, separators=(",", ":")) + "\n"
