"""What all routes share: reading a request, controlling its search, and wording its error.

A route is a public method of one of the classes that routes.Routes lists. It takes the request
that it is annotated with. One that may take long is an `async def`, which pauses between slices of
its work, as _jobs.py describes. Limits that depend on the game are left to the library.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock
from typing import Annotated, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from solver import InputError
from solver._defaults import IN_BROWSER

MAX_SECONDS = 60
MAX_SEARCHES = 4  # for all pages together; one more cancels the oldest

# An error's fields that only name what the user asked for, and so are left out of its sentence.
# Other fields, such as "p1", are places in a text.
_OBVIOUS_FIELD = re.compile(
    "best|data|file|game|level|move|name|new|node|old|players|position|record|redo|request|resign"
    "|rules|save|seat|slot|text|undo|components"
)


class Request(Struct):
    pass


class UploadRequest(Request):
    data: bytes  # a file's content, in base 64


class SearchRequest(Request, kw_only=True):
    """Its route also gets a SearchControl. It cancels the same page's searches of lower serial."""

    page: str = ""
    serial: Annotated[int, Meta(ge=0, le=2**53)] = 0
    time: Annotated[float, Meta(gt=0, le=MAX_SECONDS)] | None = None


class SearchControl(NamedTuple):
    progress: Callable[[object], object]  # sends a line of progress to the page
    cancel: Event


R = TypeVar("R", bound=Request)


def read_request(body: bytes, request_type: type[R]) -> R:
    """Converts one field at a time, since msgspec names the faulty one only in its prose."""
    try:
        given = json.loads(body)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InputError("request", "send one JSON object")
    values = {}
    for field in msgspec.structs.fields(request_type):
        if field.required or field.name in given:
            try:
                values[field.name] = msgspec.convert(given.get(field.name), field.type)
            except (msgspec.ValidationError, UnicodeError) as error:
                raise InputError(field.name, str(error)) from None
    return request_type(**values)


class Searches:
    """The running searches. A page has at most one, so that they do not pile up."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._running: dict[Event, tuple[str, int]] = {}  # page and serial, oldest first

    def __len__(self) -> int:
        return len(self._running)

    @contextmanager
    def begin(self, page: str, serial: int, cancel: Event) -> Iterator[None]:
        """Requests can overtake one another, so the page numbers them, and the highest survives."""
        with self._lock:
            for other, (other_page, other_serial) in self._running.items():
                if other_page == page:
                    (other if other_serial <= serial else cancel).set()
            self._running[cancel] = page, serial
            for event in [event for event in self._running if not event.is_set()][:-MAX_SEARCHES]:
                event.set()
        try:
            yield
        finally:
            with self._lock:
                del self._running[cancel]


def error_sentence(error: InputError) -> str:
    """An error as the page shows it: "There is no card 9z (in L3, line 1).", for example."""
    # A visitor to the static build has no folders, and knows a file only by its name.
    source = error.source and error.source.rpartition("/")[2] if IN_BROWSER else error.source
    places = [name for name in (*error.fields, source) if name]
    places = [name for name in places if not _OBVIOUS_FIELD.fullmatch(name)]
    places += [f"line {error.line}"] if error.line else []
    text = error.cause + (f" (in {', '.join(places)})" if places else "")
    # A path or a quoted word keeps its spelling.
    text = text[0].upper() + text[1:] if re.match(r"[a-z]+\d?[ ,]", text) else text
    return text if text.endswith((".", "?")) else f"{text}."
