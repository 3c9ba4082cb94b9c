"""The folder of saved games: one ordinary record each."""

import os
import shutil
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from solver._defaults import IN_BROWSER, data_folder
from solver._errors import InputError
from solver._files import locked
from solver._formats.loading import load
from solver._model.sets import Components, File
from solver._session.file import delete, numbered_paths
from solver._session.session import Session
from solver._text import quote


class SavedGame(NamedTuple):
    name: str
    path: Path
    saved: float  # when, in seconds since 1970


class GameStore:
    """The games in a folder, by name. The default is the user's data folder."""

    def __init__(self, folder: File | None = None, *, components: Components = None) -> None:
        self.folder = _default_folder() if folder is None else Path(folder)
        self._components = components

    def games(self) -> list[SavedGame]:
        """The saved games, the most recently saved first."""
        listed = []
        for name, path in self._paths_by_name().items():
            with suppress(FileNotFoundError):  # it was deleted just now
                if self._is_game(path):
                    listed.append(SavedGame(name, path, path.stat().st_mtime))
        return sorted(listed, key=lambda game: game.saved, reverse=True)

    def path(self, name: str) -> Path:
        """The file of a game, by its name or its file's name. No name leads out of the store."""
        files = self._paths_by_name()
        path = files.get(name) or next((file for file in files.values() if file.name == name), None)
        if path is None or not self._is_game(path):
            place = "this browser" if IN_BROWSER else self.folder
            raise InputError("name", f"no game in {place} is called {quote(name)}")
        return path

    def _paths_by_name(self) -> dict[str, Path]:
        """A game's name is its file's, without `.txt` unless another file would then share it."""
        try:
            # macOS keeps a file's attributes in "._NAME".
            files = {name for name in os.listdir(self.folder) if not name.startswith("._")}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        listed: dict[str, Path] = {}
        for file in sorted(files, reverse=True):  # a.txt before a.TXT
            # Bytes that are not UTF-8 are spelt out, so that the name can go in JSON and in a link.
            name = os.fsencode(file).decode(errors="backslashreplace")
            stem, suffix = os.path.splitext(name)
            by_stem = suffix.lower() == ".txt" and stem not in listed and stem not in files
            listed[stem if by_stem else name] = self.folder / file
        return listed

    def _is_game(self, path: Path) -> bool:
        """A text file counts even if it is faulty, so that the user learns of its fault."""
        if not path.is_file():
            return False
        if path.suffix.lower() == ".txt":
            return True
        with suppress(InputError):
            return not path.name.startswith(".") and bool(load(path, components=self._components))
        return False

    def open(self, name: str) -> Session:
        return Session.open(self.path(name), components=self._components)

    def remove(self, name: str) -> None:
        """Deletes a game's file. No later game gets its name."""
        delete(self.path(name))

    def new_path(self, game: str) -> Path:
        """A file that no game has had. The folder is made, if it can be."""
        with suppress(OSError):  # saving will say why
            self.folder.mkdir(parents=True, exist_ok=True)
        return next(numbered_paths(self.folder / f"{game}-{date.today()}.txt", first=1))

    def add(self, session: Session) -> str:
        """Gives a session a new file here, and returns its name."""
        session.save(self.new_path(session.position.game), renumber=True)
        assert session.path
        return session.path.stem


def _default_folder() -> Path:
    from platformdirs import user_config_path

    folder = data_folder() / "games"
    old_folder = user_config_path("solver", False, roaming=True) / "games"
    if old_folder.is_dir() and old_folder.resolve() != folder.resolve():
        _move_games(old_folder, folder)
    return folder


def _move_games(old_folder: Path, folder: Path) -> None:
    """Moves games out of the settings folder, where 0.1 kept them. A taken name gains "-old"."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        for old in list(old_folder.glob("*.txt")):
            new = folder / old.name
            while os.path.lexists(new):
                new = new.with_stem(f"{new.stem}-old")
            shutil.move(old, new)
        with suppress(OSError):  # it holds other files, or another program has just removed it
            old_folder.rmdir()
