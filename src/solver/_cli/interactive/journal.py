"""Keeps a record on disk as a game goes on, and never in place of another file."""

import os
from collections.abc import Iterator
from datetime import date
from itertools import count
from pathlib import Path

from solver._errors import InputError
from solver._files import read_text, write_atomically
from solver._formats.records import Record, read_record


class Journal:
    """A record and its file. The file is replaced only while it holds what we last saw in it."""

    def __init__(self, record: Record, path: Path | None = None) -> None:
        """A new game. Without a path, it takes a free name in the working folder."""
        self.record = record
        self.path = path
        self._on_disk: str | None = None  # None until the file is ours
        self._written = ""  # the record's own text when it was last saved

    @classmethod
    def begin(cls, record: Record, path: Path | None) -> "Journal":
        check_free(path)
        return cls(record, path)

    @classmethod
    def resume(cls, path: Path, components: Path | None) -> "Journal":
        text = read_text(path)
        journal = cls(read_record(text, components, str(path)), path)
        journal._written = journal.record.text()
        # Writing the record afresh would drop a person's comments, so theirs is left alone.
        journal._on_disk = None if "#" in text else text
        return journal

    @property
    def saved(self) -> bool:
        return self._written == self.record.text()

    def save(self) -> None:
        """Writes the record, under a new name if its file has come to hold something else."""
        if self.saved:
            return
        if self.path and self._is_ours(self.path):
            self._write(self.path)
            return
        for path in self._names():
            try:
                return self._create(path)
            except FileExistsError:
                continue

    def save_as(self, path: Path) -> None:
        """Moves on to another file, which must be new."""
        if self.path and os.path.realpath(path) == os.path.realpath(self.path):
            return self.save()
        try:
            self._create(path)
        except FileExistsError:
            raise _taken(path) from None

    def _is_ours(self, path: Path) -> bool:
        try:
            return self._on_disk is not None and read_text(path) == self._on_disk
        except InputError:
            return False

    def _names(self) -> Iterator[Path]:
        wanted = self.path or Path(f"{self.record.start.game}-{date.today()}.txt")
        yield wanted
        for number in count(2):
            yield wanted.with_stem(f"{wanted.stem}-{number}")

    def _create(self, path: Path) -> None:
        path.touch(exist_ok=False)  # claims the name, even against a game begun at this moment
        try:
            self._write(path)
        except BaseException:
            if not path.stat().st_size:
                path.unlink()
            raise

    def _write(self, path: Path) -> None:
        text = self.record.text()
        write_atomically(path, text)
        self.path, self._on_disk, self._written = path, text, text


def check_free(path: Path | None) -> None:
    if path and os.path.lexists(path):
        raise _taken(path)
    if path and not path.parent.is_dir():
        raise InputError("save", f"there is no folder {path.parent}")


def _taken(path: Path) -> InputError:
    return InputError("save", f"{path} exists, and is never overwritten; choose another name")
