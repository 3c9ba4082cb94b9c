"""Keeps searches from piling up: a page has one, and its next request cancels it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

MAX_SEARCHES = 4  # for all pages together; one more cancels the oldest
_STOP_SECONDS = 5.0


class Searches:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        # (page, serial, cancel), oldest first.
        self._running: list[tuple[str, int, threading.Event]] = []

    def __len__(self) -> int:
        return len(self._running)

    @contextmanager
    def begin(self, page: str, serial: int) -> Iterator[threading.Event]:
        """Yields the event that cancels this search.

        Requests can overtake one another, so the page numbers them, and the highest survives.
        """
        cancel = threading.Event()
        search = page, serial, cancel
        with self._changed:
            for other_page, other_serial, other in self._running:
                if other_page == page:
                    (other if other_serial <= serial else cancel).set()
            self._running.append(search)
            live = [event for _, _, event in self._running if not event.is_set()]
            for event in live[:-MAX_SEARCHES]:
                event.set()
        try:
            yield cancel
        finally:
            with self._changed:
                self._running.remove(search)
                self._changed.notify_all()

    def stop(self) -> None:
        """Cancels every search, and waits for native code to return."""
        with self._changed:
            for _, _, cancel in self._running:
                cancel.set()
            self._changed.wait_for(lambda: not self._running, _STOP_SECONDS)
