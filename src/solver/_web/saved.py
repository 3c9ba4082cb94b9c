"""The saved games that the page may open, and what it may hear of their faults.

No session outlives its request, so a change that was not saved has not happened.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock

import solver
from solver import GameStore, InputError, Record, Session
from solver._text import command_line
from solver._web.seats import person_of


class SavedGames:
    def __init__(self, folder: Path | None, components: Sequence[Path]) -> None:
        self.store, self.components = GameStore(folder, components=components), components
        self._lock = Lock()  # our own requests take turns; `save` catches any other writer

    def add(self, session: Session) -> str:
        with _saving(self.store.folder):
            return self.store.add(session)

    def holding(self, record: Record) -> str | None:
        """The name of a game whose file is this very record."""
        data = str(record).encode(errors="replace")
        for name, path, _ in self.store.games():
            with suppress(OSError):
                if path.stat().st_size == len(data) and path.read_bytes() == data:
                    return name
        return None

    def delete(self, name: str, saved: float) -> None:
        """Only as it was when it was listed: another program may have changed it since."""
        with self._lock, _saving(self.store.folder):
            if self.store.path(name).stat().st_mtime != saved:
                raise InputError("name", "that game has changed since it was listed, so it is kept")
            self.store.remove(name)

    def read(self, name: str) -> Session:
        """Any game, hidden cards and all."""
        path = self.store.path(name)
        with _without_secrets(path):
            return self.store.open(name)

    def open(self, name: str) -> Session:
        """A game that the page can play, or one that is over."""
        session = self.read(name)
        if error := elsewhere(name, session):
            raise error
        return session

    def study(self, name: str) -> Session:
        """A game that nothing deals for, and that so keeps no secret."""
        session = self.read(name)
        if session.dealt:
            raise InputError("name", f"the game {name} is no study; open it in Play")
        return session

    def finished(self, name: str) -> Record:
        """A game whose secrets may be told. Read as a record, since a session adds tags."""
        path = self.store.path(name)
        with _without_secrets(path):
            record = solver.load(path, components=self.components)
        if not record.over and self.read(name).dealt:
            raise InputError("name", "this game is still being played; finish or resign it first")
        return record

    @contextmanager
    def changing(
        self, name: str, opener: Callable[[str], Session] | None = None
    ) -> Iterator[Session]:
        with self._lock:
            session = (opener or self.open)(name)
            session.autosave = False
            yield session
            with _saving(session.path):
                session.save()


def elsewhere(name: str, session: Session) -> InputError | None:
    """For a game that Play cannot go on with, what can."""
    if session.over or person_of(session):
        return None
    if not session.dealt:
        return InputError(f"the game {name} follows a real table; open it in Study")
    command = ["solver", "play", "--resume", str(session.path)]
    if custom := session.position.components:
        command += ["--components", str(custom)]
    cause = f"the game {name} does not seat one person among bots"
    return InputError(f"{cause}; go on with `{command_line(command)}`")


@contextmanager
def _without_secrets(path: Path) -> Iterator[None]:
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
        cause = f"nothing was changed, since {place} cannot be written: {error.strerror or error}"
        raise InputError("save", cause) from None
