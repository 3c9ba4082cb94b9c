"""Keeps searches from piling up: a page has one, and its next request cancels it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock
from typing import NamedTuple

MAX_SEARCHES = 4  # for all pages together; one more cancels the oldest


class Hooks(NamedTuple):
    """A search's link to the page that asked for it."""

    progress: Callable[[object], object]
    cancel: Event


class Searches:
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
            for event in [one for one in self._running if not one.is_set()][:-MAX_SEARCHES]:
                event.set()
        try:
            yield
        finally:
            with self._lock:
                del self._running[cancel]
