"""A game's file, which is replaced only while it holds what its session last saw in it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from solver._errors import InputError
from solver._files import locked, read_text
from solver._model.record import Record


class GameFile:
    def __init__(self, path: Path, seen: str | None = None) -> None:
        """`seen` is the file's text, or None for a file that is still to be made."""
        self.path, self._seen = path, seen

    def write(self, record: Record) -> bool:
        """False, with nothing written, if the file is someone else's."""
        with locked(self.path):
            if not self._is_ours():
                return False
            record.save(self.path)
            self._seen = read_text(self.path)
        return True

    def _is_ours(self) -> bool:
        if not os.path.lexists(self.path):
            return True
        with suppress(InputError):
            return self._seen is not None and read_text(self.path) == self._seen
        return False

    def successors(self) -> Iterator["GameFile"]:
        """New files beside this one."""
        for number in count(2):
            yield GameFile(self.path.with_stem(f"{self.path.stem}-{number}"))


def check_free(path: Path) -> None:
    if os.path.lexists(path):
        raise taken(path)
    if not path.parent.is_dir():
        raise InputError("save", f"there is no folder {path.parent}")


def taken(path: Path) -> InputError:
    return InputError("save", f"{path} exists, and is never overwritten; choose another name")
