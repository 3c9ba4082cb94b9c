"""Saves a session's game without ever overwriting text that someone else put in its file."""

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
DELETED_NAMES_FILE = ".deleted"


class GameFile:
    def __init__(self, path: Path, known_text: str | None = None) -> None:
        """`known_text` is what the file holds, or None for a file that is still to be made."""
        self.path, self._known_text = path, known_text

    def write(self, record: Record) -> InputError | None:
        """Saves the record, or else writes nothing and returns the reason."""
        with locked(self.path):
            if os.path.lexists(self.path) and (refusal := self._refusal()):
                return refusal
            record.save(self.path)
            self._known_text = read_text(self.path)
        return None

    def _refusal(self) -> InputError | None:
        """Why the existing file must not be replaced, if there is a reason."""
        if self._known_text is None:
            return _file_exists_error(self.path)
        if cause := protection(self.path):
            return InputError("save", f"{self.path} is left as it is, since {cause}; use a copy")
        with suppress(InputError):
            if read_text(self.path) == self._known_text:
                return None
        advice = "open it again, or save to a new file"
        return InputError("save", f"{self.path} was changed elsewhere; {advice}")

    def successors(self) -> Iterator["GameFile"]:
        """The files to save to if this one is refused: game-2.txt, game-3.txt and so on."""
        return map(GameFile, numbered_paths(self.path, first=2))


def used_names(folder: Path) -> set[str]:
    """The names, without their suffixes, of the files that are there or were deleted there."""
    used: set[str] = set()
    with suppress(OSError):  # saving will say what is wrong with the folder
        used.update(path.stem for path in folder.iterdir())
        used.update(os.fsdecode((folder / DELETED_NAMES_FILE).read_bytes()).splitlines())
    return used


def numbered_paths(path: Path, first: int) -> Iterator[Path]:
    """For game.txt and 1: game-1.txt, game-2.txt and so on, without any name that was ever used."""
    used = used_names(path.parent)
    names = (f"{path.stem}-{number}" for number in count(first))
    return (path.with_stem(name) for name in names if name not in used)


def delete(path: Path) -> None:
    """Deletes a game's file, and notes its name so that `numbered_paths` never gives it again."""
    with locked(path):
        with open(path.parent / DELETED_NAMES_FILE, "ab") as names:
            names.write(os.fsencode(path.stem) + b"\n")
        path.unlink()


def check_free(path: Path) -> None:
    """Raises unless a new game could be saved there."""
    if os.path.lexists(path):
        raise _file_exists_error(path)
    if not path.parent.is_dir():
        raise InputError("save", f"there is no folder {path.parent}")


def _file_exists_error(path: Path) -> InputError:
    return InputError("save", f"{path} exists, and is never overwritten; choose another name")
