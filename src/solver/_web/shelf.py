"""The folder of games played in the browser: one ordinary record each."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path

from solver._errors import InputError
from solver._files import read_text
from solver._formats.records import Record
from solver._web.seats import person_of
from solver._web.sets import Sets
from solver.text import quote

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}")


class Shelf:
    """The files are the truth. A change that cannot be saved has not happened."""

    def __init__(self, folder: Path, sets: Sets) -> None:
        self.folder, self._sets = folder, sets
        self._lock = threading.RLock()
        self._read: dict[str, tuple[str, Record]] = {}  # spares replaying a file's every move

    def names(self) -> list[tuple[str, float]]:
        """Each game with the time of its last move, newest first."""
        paths = (path for path in self.folder.glob("*.txt") if _NAME.fullmatch(path.stem))
        found = [(path.stem, path.stat().st_mtime) for path in paths if path.is_file()]
        return sorted(found, key=lambda game: game[1], reverse=True)

    def add(self, record: Record) -> str:
        """Saves a new game, and returns its name."""
        with self._saving():
            self.folder.mkdir(parents=True, exist_ok=True)
            for number in count(1):
                name = f"{record.start.game}-{date.today()}-{number}"
                try:
                    self._path(name).touch(exist_ok=False)  # claims it, against other servers too
                except FileExistsError:
                    continue
                try:
                    self._save(name, record)
                except OSError:
                    self._path(name).unlink()
                    raise
                break
        return name

    def open(self, name: str) -> Record:
        """A copy of the game, hidden cards and all."""
        path = self._path(name)
        with self._lock:
            if not path.is_file():
                raise InputError("name", f"no game in {self.folder} is called {quote(name)}")
            text = read_text(path)
            if name not in self._read or self._read[name][0] != text:
                self._read[name] = text, self._parse(text, path)
            record = self._read[name][1]
        return replace(record, entries=list(record.entries), tags=dict(record.tags))

    def finished(self, name: str) -> Record:
        """A game whose secrets may be told."""
        record = self.open(name)
        if not record.over:
            raise InputError("name", "this game is still being played; finish or resign it first")
        return record

    @contextmanager
    def changing(self, name: str) -> Iterator[Record]:
        with self._lock:
            record = self.open(name)
            yield record
            if record != self._read[name][1]:
                with self._saving():
                    self._save(name, record)

    def _parse(self, text: str, path: Path) -> Record:
        try:
            record = self._sets.record(text)
        except InputError as error:
            # The cause could name a hidden card, unless it is about the first line.
            place, _, cause = str(error).partition(": ")
            if place != "line 1":
                cause = "it cannot be read; `solver show` with this file says why"
            raise InputError(f"{path}, {place}: {cause}") from None
        if person_of(record) is None:
            raise InputError(f"{path}: its tags do not seat one person among bots")
        return record

    def _path(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise InputError("name", f"no game is called {quote(name)}")
        return self.folder / f"{name}.txt"

    def _save(self, name: str, record: Record) -> None:
        record.save(self._path(name))
        self._read[name] = record.text(), record

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                "save", f"{self.folder}: {error.strerror or error}; nothing was changed"
            ) from None
