"""One request from the page, with its fields checked as they are read."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from solver._engine.settings import DEFAULT_SECONDS, Settings
from solver._errors import InputError, check_whole
from solver._web.searches import Searches

MAX_SECONDS = 60


class Question:
    def __init__(self, body: bytes, searches: Searches, send: Callable[[Any], bool]) -> None:
        try:
            fields = json.loads(body)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise InputError("request", "send one JSON object")
        self._fields: dict[str, Any] = fields
        self._searches = searches
        self._send = send
        self._cancel = threading.Event()

    def has(self, field: str) -> bool:
        return self._fields.get(field) is not None

    def text(self, field: str, default: str | None = None) -> str:
        value = self._fields.get(field, default)
        if not isinstance(value, str):
            raise InputError(field, "give it as text")
        return value

    def whole(self, field: str, least: int, most: int, default: int | None = None) -> int:
        value: Any = self._fields.get(field, default)
        check_whole(field, value, least, most)
        return int(value)

    def settings(self, most: float = MAX_SECONDS, *, cut_to: float = MAX_SECONDS) -> Settings:
        """A search on one thread, for the `time` asked. More than `most` seconds is refused."""
        time = Settings(time=self._fields.get("time")).time or DEFAULT_SECONDS
        if time > most:
            raise InputError("time", f"give at most {most:g} s")
        return Settings(time=min(time, cut_to))

    @contextmanager
    def searching(self) -> Iterator[threading.Event]:
        """Replaces this page's search. The event is set when this one is no longer wanted."""
        page, serial = self.text("page", ""), self.whole("serial", 0, 2**53, 0)
        with self._searches.begin(page, serial) as self._cancel:
            yield self._cancel

    def report(self, progress: Any) -> None:
        if not self._send(progress):
            self._cancel.set()


Route: TypeAlias = Callable[[Question], Any]
