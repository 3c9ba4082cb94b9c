"""The saved games that the page may open, and what it may hear of their faults.

No session outlives its request, so a change that was not saved has not happened.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

import solver
from solver import GameStore, InputError, Record, Session
from solver._web.seats import person_of
from solver.text import command_line


class SavedGames:
    def __init__(self, folder: Path | None, components: Sequence[Path]) -> None:
        self.store, self.components = GameStore(folder, components=components), components
        self._lock = Lock()  # our own requests take turns; `save` catches any other writer

    def add(self, session: Session) -> str:
        with _saving(self.store.folder):
            return self.store.add(session)

    def open(self, name: str) -> Session:
        """A game that the page can play, or one that is over; hidden cards and all."""
        path = self.store.path(name)
        with _saving(path.parent), _discreetly(path):  # opening saves a draw that was due
            session = self.store.open(name)
        if session.over or person_of(session):
            return session
        if session.dealt:
            kind, command = "does not seat one person among bots", ["play", "--resume", str(path)]
        else:
            kind, command = "follows a real table", ["table", str(path)]
        if custom := session.position.components:
            command += ["--components", str(custom)]
        raise InputError(f"{name} {kind}; go on with `solver {command_line(command)}`")

    def finished(self, name: str) -> Record:
        """A game whose secrets may be told. A session would give a seed to one that has none."""
        path = self.store.path(name)
        with _discreetly(path):
            record = solver.load(path, components=self.components)
        if not record.over:
            raise InputError("name", "this game is still being played; finish or resign it first")
        return record

    @contextmanager
    def changing(self, name: str) -> Iterator[Session]:
        with self._lock:
            session = self.open(name)
            session.autosave = False
            yield session
            with _saving(session.path):
                session.save()


@contextmanager
def _discreetly(path: Path) -> Iterator[None]:
    """A cause could name a hidden card or the seed, unless it is about line 1 or the whole file."""
    try:
        yield
    except InputError as error:
        if error.source and error.line in (None, 1):
            raise
        command = "show" if error.line else "play --resume"
        cause = f"it cannot be read; `solver {command}` with this file says why"
        raise InputError(cause, source=path, line=error.line) from None


@contextmanager
def _saving(place: Path | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{place}: {error.strerror or error}; nothing was changed"
        raise InputError("save", cause) from None
