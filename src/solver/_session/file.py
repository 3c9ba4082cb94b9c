"""A game's file, which is replaced only while it holds what its session last saw in it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from solver._errors import InputError
from solver._files import locked, protection, read_text
from solver._model.record import Record

# A hidden file in a folder of games. It lists those that were deleted, one name a line, so that a
# bookmark or a command that names one can never open another game.
DELETED = ".deleted"


class GameFile:
    def __init__(self, path: Path, seen: str | None = None) -> None:
        """`seen` is the file's text, or None for a file that is still to be made."""
        self.path, self._seen = path, seen

    def write(self, record: Record) -> InputError | None:
        """Saves the record, or else writes nothing and returns the reason."""
        with locked(self.path):
            if os.path.lexists(self.path) and (refusal := self._refusal()):
                return refusal
            record.save(self.path)
            self._seen = read_text(self.path)
        return None

    def _refusal(self) -> InputError | None:
        if self._seen is None:
            return _taken(self.path)
        if cause := protection(self.path):
            return InputError("save", f"{self.path} is left as it is, since {cause}; use a copy")
        with suppress(InputError):
            if read_text(self.path) == self._seen:
                return None
        advice = "open it again, or save to a new file"
        return InputError("save", f"{self.path} was changed elsewhere; {advice}")

    def successors(self) -> Iterator["GameFile"]:
        """New files beside this one."""
        return map(GameFile, numbered_paths(self.path, first=2))


def numbered_paths(path: Path, first: int) -> Iterator[Path]:
    """For game.txt and 1: game-1.txt, game-2.txt and so on, without any name that was ever used."""
    used: set[str] = set()
    with suppress(OSError):  # saving will say what is wrong with the folder
        used.update(other.stem for other in path.parent.iterdir())
        used.update(os.fsdecode((path.parent / DELETED).read_bytes()).splitlines())
    names = (f"{path.stem}-{number}" for number in count(first))
    return (path.with_stem(name) for name in names if name not in used)


def delete(path: Path) -> None:
    with locked(path):
        with open(path.parent / DELETED, "ab") as names:
            names.write(os.fsencode(path.stem) + b"\n")
        path.unlink()


def check_free(path: Path) -> None:
    if os.path.lexists(path):
        raise _taken(path)
    if not path.parent.is_dir():
        raise InputError("save", f"there is no folder {path.parent}")


def _taken(path: Path) -> InputError:
    return InputError("save", f"{path} exists, and is never overwritten; choose another name")
